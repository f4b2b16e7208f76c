"""Scenes without noise: recorded from rcssserver, then replayed on `serve` command for command."""

import json
import lzma
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import zip_longest
from pathlib import Path
from typing import Any

from benchmarks.fidelity.director import Director, Theme
from benchmarks.fidelity.fullstate import State, state_in, things_seen, wrapped
from benchmarks.fidelity.lockstep import (
    RIGHT_COACH,
    STAFF,
    TRAINER,
    Lockstep,
    on_rcssserver,
    on_serve,
)
from benchmarks.fidelity.occasions import ShootOutDirector, StaffDirector
from evoleven.agent.rules.pitch import TEAM_SIZE
from evoleven.base.files import write_atomically

TOLERATED_METRES = 0.01
TOLERATED_STAMINA = 1.0
_PLAIN_DRIFT = 0.001  # metres; ten times the last digit of a place

_ANYTHING = dict.fromkeys(("shoot", "post", "pass", "back", "touchline", "end", "dribble"), 1.0)
_SHOOT_OUT: dict[str, float] = {"half_time": 1, "nr_normal_halfs": 1, "penalty_shoot_outs": 1}
THEMES = {
    "mixed": Theme(_ANYTHING, team_size=5),
    "full": Theme(_ANYTHING, team_size=11, crowding=0.6),
    "goals": Theme({"shoot": 5, "dribble": 1}, goalie_range=5),
    "posts": Theme({"post": 1}, goalie_range=0, crowding=0.9, team_size=4),
    "lines": Theme({"touchline": 1, "end": 3, "dribble": 1}),
    "offside": Theme({"pass": 5, "dribble": 1}, team_size=4, crowding=0),
    "goalies": Theme({"back": 3, "shoot": 2}, goalie_range=24, team_size=2),
    "back-passes": Theme({"back": 1}, goalie_range=14, team_size=2),
    "tackles": Theme(_ANYTHING | {"shield": 6}, tackling=0.3, crowding=0.8, team_size=4),
    "unseen-fouls": Theme(
        {"shield": 3, "dribble": 1}, tackling=0.3, options={"foul_detect_probability": 0}
    ),
    "cards": Theme({"shield": 20, "dribble": 1}, 2, tackling=0, stalking=True, fouling=0.8),
    "waiting": Theme(_ANYTHING | {"wait": 3}),
    "halves": Theme(_ANYTHING, own_half=True, cycles=400, options={"half_time": 15}),
    "sprints": Theme(_ANYTHING, team_size=2, chasing=False, own_half=True),
    "two-legs": Theme(_ANYTHING, tackling=0.1, two_legged=0.6),
    "extra-time": Theme(
        {"wait": 0.01},
        chasing=False,
        own_half=True,
        cycles=400,
        options={"half_time": 7, "extra_half_time": 8, "nr_extra_halfs": 2},
    ),
    "shoot-out": Theme({}, team_size=6, cycles=3000, options=_SHOOT_OUT),
    "staff": Theme(_ANYTHING, team_size=4, options={"coach_w_referee": 1}),
    **{
        f"version-{version}": Theme(
            _ANYTHING | {"shield": 3},
            tackling=0.1,
            version=version,
            options={"coach_w_referee": 1, "fullstate_r": 1},
        )
        for version in (7, 8, 9, 11, 12, 13, 14, 15, 17, 18)
    },
}
# Long enough to use up the reserve of stamina.
MARATHON = Theme(
    {"wait": 0.01}, 2, chasing=False, own_half=True, cycles=4000, options={"half_time": 900}
)

# Exponents this large make every tackle a sure success or a sure failure.
_NO_NOISE = {
    "player_rand": 0,
    "ball_rand": 0,
    "kick_rand": 0,
    "tackle_exponent": 10**6,
    "foul_exponent": 10**6,
    "foul_detect_probability": 1,
}
# Whose messages are kept. The first also gets the full state.
_WITNESSES = (0, TEAM_SIZE + 1, RIGHT_COACH, TRAINER)
# What a welcome says of these has no bearing on the game.
_LOCAL = re.compile(r"\((?:\w*port|synch_micro_sleep|game_log_dir|random_seed) [^)]*\)")
_TOSS = re.compile("referee penalty_(?:onfield|setup)_.")

Recording = dict[str, Any]


def kick_off(table: Lockstep, line_up: list[dict[int, str]]) -> State:
    for commands in line_up:
        state = state_in(table.cycle(commands)[0])
    if state.mode != "before_kick_off":
        raise TimeoutError("the game began before the players had lined up")
    while state.mode == "before_kick_off":
        state = state_in(table.cycle({})[0])
    return state


def _director(theme: Theme, seed: int) -> Director:
    if "penalty_shoot_outs" in theme.options:
        return ShootOutDirector(theme, seed)
    return (StaffDirector if "coach_w_referee" in theme.options else Director)(theme, seed)


def record(theme: Theme, seed: int) -> Recording:
    options = [f"server::{name}={value}" for name, value in (_NO_NOISE | theme.options).items()]
    options += [f"player::random_seed={seed}", "player::kick_rand_delta_factor=0"]
    director = _director(theme, seed)
    members = director.players + director.staff
    line_up, cycles = director.line_up(), []
    with on_rcssserver(options) as table:
        welcomes = table.join(members, theme.version)
        state = kick_off(table, line_up)
        for _ in range(theme.cycles):
            commands = director.commands(state)
            told = table.cycle(commands)
            state = state_in(told[0])
            cycles.append({"commands": commands, "told": [told.get(w, []) for w in _WITNESSES]})
            if state.mode == "time_over":
                break
    return {
        "options": options,
        "members": members,
        "version": theme.version,
        "welcomes": {index: welcomes[index] for index in _WITNESSES[1:] if index in welcomes},
        "line_up": line_up,
        "cycles": cycles,
    }


def save(recording: Recording, path: Path) -> None:
    write_atomically(path, lzma.compress(json.dumps(recording).encode(), preset=2))


def load(path: Path) -> Recording:
    def numbered(members: dict[str, Any]) -> dict[Any, Any]:
        return {int(key) if key.isdigit() else key: value for key, value in members.items()}

    return json.loads(lzma.decompress(path.read_bytes()), object_hook=numbered)


@dataclass
class Agreement:
    metres: float = 0.0  # the largest error of any place or velocity
    stamina: float = 0.0
    cycles: int = 0  # replayed before the two parted, if they did
    drift: float = 0.0  # `metres` a cycle before that
    state_fault: str | None = None  # the first difference of any other kind in the full state
    messages: int = 0  # other than the full state
    message_faults: list[str] = field(default_factory=list)
    covered: Counter[str] = field(default_factory=Counter)

    @property
    def holds(self) -> bool:
        close = self.metres <= TOLERATED_METRES and self.stamina <= TOLERATED_STAMINA
        return close and not self.state_fault


def replay(recording: Recording) -> Agreement:
    """A shoot-out's end and first taker are drawn by lot, so seeds are tried until those agree."""
    return next(filter(None, (_replay(recording, seed) for seed in range(64))))


def _replay(recording: Recording, seed: int) -> Agreement | None:
    agreement = Agreement()
    with on_serve([f"server::random_seed={seed}", *recording["options"]]) as table:
        welcomes = table.join(recording["members"], recording["version"])
        for index, real in recording["welcomes"].items():
            one, other = (
                [_LOCAL.sub("", text) for text in told] for told in (real, welcomes[index])
            )
            _compare(agreement, -1, one, other)
        present = kick_off(table, recording["line_up"]).players
        for number, cycle in enumerate(recording["cycles"]):
            commands = cycle["commands"].items()
            told = table.cycle({i: text for i, text in commands if i in present or i in STAFF})
            tosses = [_TOSS.findall("".join(heard)) for heard in (cycle["told"][0], told[0])]
            if len(tosses[0]) == len(tosses[1]) == 2 and tosses[0] != tosses[1]:
                return None
            present = state_in(told[0]).players
            _note_coverage(agreement.covered, cycle)
            agreement.cycles, agreement.drift = number, agreement.metres
            _measure(agreement, state_in(cycle["told"][0]), state_in(told[0]))
            for witness, real in zip(_WITNESSES, cycle["told"], strict=False):
                _compare(agreement, number, real, told.get(witness, []))
            if not agreement.holds:
                break
    return agreement


def _measure(agreement: Agreement, real: State, ours: State) -> None:
    errors = [real.ball - ours.ball, real.ball_vel - ours.ball_vel]
    for index in real.players.keys() & ours.players.keys():
        one, other = real.players[index], ours.players[index]
        errors += [one.pos - other.pos, one.vel - other.vel]
        agreement.stamina = max(agreement.stamina, abs(one.stamina - other.stamina))
    agreement.metres = max(agreement.metres, *map(abs, errors))


def _compare(agreement: Agreement, cycle: int, real: list[str], ours: list[str]) -> None:
    for one, other in zip_longest(_in_order(real), _in_order(ours), fillvalue=""):
        is_state = one.startswith("(fullstate")
        agreement.messages += not is_state
        if not (_same_sight if one.startswith("(see ") else _same_text)(one, other):
            fault = f"cycle {cycle}:\nrcssserver {one}\nserve      {other}"
            if is_state:
                agreement.state_fault = agreement.state_fault or fault
            else:
                agreement.message_faults.append(fault)


def _in_order(messages: list[str]) -> list[str]:
    """Each kind in the order sent, with the full state first."""
    return sorted(
        messages, key=lambda text: (not text.startswith("(full"), text[:5], " our " in text)
    )


_NUMBER = re.compile(r"(?<= )-?\d[\d.e+-]*")
_SPEED = re.compile(r"\(speed (\S+) (\S+)\)")


def _same_text(real: str, ours: str) -> bool:
    if (speed := _SPEED.search(real)) and (other := _SPEED.search(ours)):
        # This angle is truncated, and often a whole number give or take a rounding.
        close = float(speed[1]) == 0 or abs(wrapped(int(speed[2]) - int(other[2]))) <= 2
        ours = ours.replace(other[0], f"(speed {other[1]} {speed[2]})") if close else ours
    return _NUMBER.sub("", real) == _NUMBER.sub("", ours) and all(
        round(abs(float(one) - float(other)), 9) <= TOLERATED_METRES
        for one, other in zip(_NUMBER.findall(real), _NUMBER.findall(ours), strict=True)
    )


def _same_sight(real: str, ours: str) -> bool:
    """Whether far numbers and velocities show is random, and so is an arm's direction."""

    def in_order(message: str) -> list[tuple[str, list[str]]]:
        things = things_seen(message)
        players = [thing for thing in things if thing[0][0] in "pP"]
        return players + sorted(thing for thing in things if thing not in players)

    if len(things := in_order(real)) != len(others := in_order(ours)):
        return False
    for (name, values), (other_name, other_values) in zip(things, others, strict=True):
        if name == other_name and len(values) == len(other_values):
            arm = {3: 2, 7: 6}.get(len([value for value in values if not value.isalpha()]))
            pairs = [
                pair for n, pair in enumerate(zip(values, other_values, strict=True)) if n != arm
            ]
        elif _may_fade(values, name, other_name) and (name in other_name or other_name in name):
            pairs = list(zip(values[:2], other_values[:2], strict=True))
        else:
            return False
        if not all(_same_text(" " + one, " " + other) for one, other in pairs):
            return False
    return True


def _may_fade(values: list[str], *names: str) -> bool:
    """A sight of low quality gives no distance. Before version 18 a team's name fades too."""
    return len(values) == 1 or (
        40 < float(values[0]) < 60 if "p" in names else 20 < float(values[0]) < 40
    )


_EVENTS = re.compile(r"referee (\w+?)(?:_[lr](?:_\d+)?)?\)|\((ball|player|post)\)|(too_many_moves)")
CALLS = (
    *("kick_off", "play_on", "kick_in", "corner_kick", "goal_kick", "goal", "offside"),
    *("free_kick", "indirect_free_kick", "free_kick_fault", "back_pass", "catch_fault"),
    *("goalie_catch_ball", "foul_charge", "yellow_card", "red_card", "drop_ball", "half_time"),
    *(
        "before_kick_off",
        "time_up",
        "time_over",
        "time_extended",
        "penalty_onfield",
        "penalty_setup",
    ),
    *("penalty_ready", "penalty_taken", "penalty_miss", "penalty_score", "penalty_foul"),
    "penalty_winner",
)
COMMANDS = (
    *("dash", "turn", "turn_neck", "kick", "tackle", "catch", "move", "say", "change_view"),
    *("change_focus", "pointto", "attentionto", "ear", "clang", "synch_see", "l", "r"),
    *("change_player_type", "freeform", "look", "check_ball", "change_mode", "recover"),
)
MUST_COVER = (*CALLS, *COMMANDS, "ball", "player", "post", "too_many_moves", "exhaustion")


def _note_coverage(covered: Counter[str], cycle: dict[str, Any]) -> None:
    """Referee's calls are counted once, and collisions when a witness is in them."""
    first, second, *_ = cycle["told"]
    heard = [*first, *(text for text in second if not text.startswith("(hear"))]
    covered.update("".join(groups) for groups in _EVENTS.findall("".join(heard)))
    sent = re.findall(r"\((\w+)", "".join(cycle["commands"].values()))
    covered.update(name for name in sent if name in COMMANDS)
    covered["exhaustion"] += any(p.stamina < 60 for p in state_in(first).players.values())


def scene_files(folder: Path, count: int) -> list[Path]:
    """Record those of `count` scenes, and the marathon, that the folder does not hold yet."""
    names = list(THEMES)
    plan = {f"{n:03}-{names[n % len(names)]}": THEMES[names[n % len(names)]] for n in range(count)}
    paths = []
    for seed, (name, theme) in enumerate({**plan, "marathon": MARATHON}.items()):
        paths.append(path := folder / f"{name}.json.xz")
        if not path.exists():
            save(record(theme, seed), path)
    return paths


def report(folder: Path, count: int) -> Iterator[tuple[str, bool]]:
    results = {path.name: replay(load(path)) for path in scene_files(folder, count)}
    for name, result in results.items():
        if not result.holds:
            # Bounces magnify rounding errors step by step, while a wrong rule shows at once.
            how = f"{result.drift * 1000:.2f} mm apart, then {result.metres * 1000:.2f} mm"
            yield f"{name} parts at cycle {result.cycles}: {how}", result.drift > _PLAIN_DRIFT
    held = [result for result in results.values() if result.holds]
    yield (
        f"{len(held)} of {len(results)} scenes agree throughout: at worst by "
        f"{max(result.metres for result in held) * 1000:.2f} mm and "
        f"{max(result.stamina for result in held):.2f} of stamina",
        len(held) >= 0.9 * len(results),
    )
    faults, messages = sum(len(r.message_faults) for r in held), sum(r.messages for r in held)
    yield f"In those, {faults} of {messages} other messages differ", faults <= messages / 1000
    covered = sum((result.covered for result in held), Counter())
    yield (
        "They cover " + ", ".join(f"{name} {covered[name]}" for name in MUST_COVER),
        all(covered[name] for name in MUST_COVER),
    )
