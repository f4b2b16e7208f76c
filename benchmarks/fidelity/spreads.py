"""With noise on: do movement, kicks, tackles and sightings scatter alike on both servers?

Each sample is what happened less what the rules predict, scaled by the size that its noise should
have. The same arithmetic is applied to both servers, and none of it is the engine's.
"""

import cmath
import json
import math
import random
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy import stats

from benchmarks.fidelity.director import Director, Theme
from benchmarks.fidelity.drills import KickingDrill, TacklingDrill
from benchmarks.fidelity.fullstate import Player, State, state_in, things_seen, wrapped
from benchmarks.fidelity.lockstep import SERVERS, TRAINER
from benchmarks.fidelity.scenes import THEMES, kick_off
from evoleven.agent.rules.flags import flags
from evoleven.base.files import write_atomically

Samples = defaultdict[str, list[float]]

_DRILLS = (
    (Director, replace(THEMES["mixed"], cycles=1500)),
    (KickingDrill, Theme({}, team_size=2, cycles=2000)),
    (TacklingDrill, Theme({}, team_size=5, fouling=0.0, cycles=1500)),
    (TacklingDrill, Theme({}, team_size=3, fouling=1.0, cycles=2500)),
)
_FLAGS = flags()
_FIRST_COMMAND = re.compile(r"\((dash|turn|kick|tackle|catch|move) ([^)]*)\)")
# With a dozen measures, a lower p-value than this is a real difference.
_LEAST_P = 0.001
_LEAST_SAMPLES = 50
_CATCHES = 200
_SPARE_ROUNDS = 4  # for when red cards cut the fouling drill short


def _is_alone(state: State, place: complex, but: int | None = None) -> bool:
    things = [p.pos for index, p in state.players.items() if index != but]
    things += [state.ball] * (but is not None)
    inside = abs(place.real) < 51 and abs(place.imag) < 38
    return inside and all(abs(thing - place) > 0.61 for thing in things)


def _sample_player(samples: Samples, old: Player, new: Player, verb: str, values: list) -> None:
    step = new.pos - old.pos
    if verb in ("", "turn") and abs(old.vel) > 0.1:
        samples["player's movement"].append(abs(step - old.vel) / abs(old.vel))
    if verb == "turn" and 20 < abs(moment := float(values[0])) <= 180 and new.body != old.body:
        expected = moment / (1 + 5 * abs(old.vel))
        samples["turn"].append(wrapped(new.body - old.body - expected) / abs(expected))


def _sample_kick(samples: Samples, old: State, new: State, kicker: Player, values: list) -> None:
    power, angle = (
        max(-top, min(top, float(v))) for v, top in zip(values, (100, 180), strict=True)
    )
    gap = abs(old.ball - kicker.pos) - 0.385
    awkward = abs(kicker.bearing(old.ball)) / 720 + gap / 2.8
    accel = cmath.rect(power * 0.027 * (1 - awkward), math.radians(kicker.body + angle))
    if gap < 0.69 and power > 10 and abs(old.ball_vel + accel) < 2.7:
        error = abs(new.ball - old.ball - old.ball_vel - accel)
        scale = power / 1000 * (1 + awkward + abs(old.ball_vel) / 5.64)
        samples["kick"].append(error / (scale + 0.05 * abs(old.ball_vel + accel)))


def _sample_tackle(samples: Samples, old: State, new: State, index: int, values: list) -> None:
    tackler = old.players[index]
    offset = cmath.rect(abs(old.ball - tackler.pos), math.radians(tackler.bearing(old.ball)))
    rivals = [p for i, p in old.players.items() if i // 11 != index // 11]
    foul = values[-1] in ("on", "true") and any(abs(p.pos - old.ball) <= 1.085 for p in rivals)
    exponent = 10 if foul else 6
    risk = (offset.real / 2) ** exponent + (offset.imag / 1.25) ** exponent
    called = new.mode.startswith("foul")
    won = called or abs(new.ball - old.ball - old.ball_vel) > 0.051 * abs(old.ball_vel) + 0.001
    if offset.real > 0 and 0.02 < risk < 1 and _is_alone(new, old.ball + old.ball_vel):
        samples["rate: tackles won, less the chance"].append(won - (1 - risk))
    if foul and won and offset.real > 0 and risk < 1:
        samples["rate: fouls noticed"].append(called)


def _sample_motion(samples: Samples, old: State, new: State, commands: dict[int, str]) -> None:
    touches = []
    for index, player in old.players.items():
        command = _FIRST_COMMAND.match(commands[index])
        verb, values = (command[1], command[2].split()) if command else ("", [])
        if new.mode == "play_on" and _is_alone(new, new.players[index].pos, but=index):
            _sample_player(samples, player, new.players[index], verb, values)
        if verb in ("kick", "tackle", "catch") and abs(player.pos - old.ball) < 2.5:
            touches.append((verb, index, values))
    flies = new.mode == "play_on" and new.ball_vel and _is_alone(new, new.ball)
    if not touches and flies and abs(old.ball_vel) > 0.2:
        samples["ball's movement"].append(abs((new.ball - old.ball) / old.ball_vel - 1))
    if len(touches) == 1 and not {"t", "f"} & set(old.players[touches[0][1]].marks):
        [(verb, index, values)] = touches
        if verb == "kick" and flies and "k" in new.players[index].marks:
            _sample_kick(samples, old, new, old.players[index], values)
        elif verb == "tackle":
            _sample_tackle(samples, old, new, index, values)


def _sample_sight(samples: Samples, state: State, eye: Player, message: str) -> None:
    for name, values in things_seen(message):
        distance, kind = float(values[0]), {"b": "ball", "p": "player"}.get(name[0], "flag")
        if name[0] in "bpf" and 20 < distance < 40:
            shown = len(values) > (4 if kind == "player" else 2)
            samples[f"rate: {kind}'s detail seen, less the chance"].append(
                shown - (40 - distance) / 20
            )
        place = state.ball if name == "b" else _FLAGS.get(name)
        if place is not None and abs(place - eye.pos) > 5 and abs(eye.vel) > 0.1:
            samples[f"{kind}'s distance"].append(distance / abs(place - eye.pos) - 1)
            bearing = eye.bearing(place) - eye.neck
            samples[f"{kind}'s direction"].append(wrapped(float(values[1]) - bearing))


def _drill(samples: Samples, server: str, director: Director) -> None:
    options = ["player::allow_mult_default_type=true", "server::half_time=9000"]
    options += ["server::use_offside=false"]
    with SERVERS[server](options) as table:
        table.join(director.players)
        state = kick_off(table, director.line_up())
        for cycle in range(director.theme.cycles):
            commands = {
                # A focus point would make the error of a distance depend on the run of play.
                index: re.sub(r"\(change_focus[^)]*\)", "", text)
                for index, text in director.commands(state).items()
            }
            told = table.cycle(commands)
            old, state = state, state_in(told[0])
            if old.players.keys() != state.players.keys():
                return
            whistled = any(" referee " in text for text in told[0])
            if old.mode == "play_on" and (not whistled or state.mode.startswith("foul")):
                _sample_motion(samples, old, state, commands)
            # Sights close in time are much alike, and would count as more evidence than they are.
            for index, player in state.players.items() if cycle % 10 == 0 else ():
                for message in told[index]:
                    if message.startswith("(see "):
                        _sample_sight(samples, state, player, message)


def _catching_drill(samples: Samples, server: str, seed: int) -> None:
    """The trainer gives the goalie a long reach, and rolls balls to where a catch is uncertain."""
    chance, goal = random.Random(seed), -45.0
    with SERVERS[server](["server::coach_w_referee=true", "server::half_time=9000"]) as table:
        welcome = "".join(table.join([0, TRAINER])[TRAINER])
        stretches = list(map(float, re.findall(r"catchable_area_l_stretch ([\d.]+)", welcome)))
        sure, possible = 1.2 * (2 - max(stretches)), 1.2 * max(stretches)
        table.cycle({TRAINER: f"(change_player_type L 1 {stretches.index(max(stretches))})"})
        kick_off(table, [{}])
        for _ in range(_CATCHES):
            distance = round(chance.uniform(sure, possible), 3)
            table.cycle({TRAINER: f"(move (player L 1) {goal} 0 0 0 0)"})
            table.cycle({TRAINER: "(move (ball) 0 0)"})
            table.cycle({TRAINER: "(change_mode play_on)"})
            table.cycle({})
            roll = f"(move (ball) {goal + distance:.3f} 0 0 -0.3 0)"
            state = state_in(table.cycle({TRAINER: roll, 0: "(catch 0)"})[0])
            held, likelihood = state.mode != "play_on", (possible - distance) / (possible - sure)
            samples["rate: stretched catches held, less the chance"].append(held - likelihood)
            if not held:
                samples["a beaten ball's speed away"].append(state.ball_vel.real / 0.3 / 0.94 - 1)


def _samples(server: str, rounds: int) -> Samples:
    samples: Samples = defaultdict(list)
    for seed in range(rounds):
        _catching_drill(samples, server, seed)
    for seed, (director, theme) in enumerate(_DRILLS * (rounds + _SPARE_ROUNDS)):
        if seed >= len(_DRILLS) * rounds and min(map(len, samples.values())) >= _LEAST_SAMPLES:
            break
        _drill(samples, server, director(theme, seed))
    return samples


def report(folder: Path, rounds: int) -> Iterator[tuple[str, bool]]:
    path = folder / f"spreads-{rounds}.json"
    if not path.exists():
        write_atomically(path, json.dumps(_samples("rcssserver", rounds)))
    real, ours = json.loads(path.read_text()), _samples("serve", rounds)
    for name in sorted(real):
        one, other = np.array(real[name], float), np.array(ours[name], float)
        if name.startswith("rate"):
            measure, sizes = "mean", (one.mean(), other.mean())
        else:
            one, other = one**2, other**2
            measure, sizes = "rms", (one.mean() ** 0.5, other.mean() ** 0.5)
        p = stats.ttest_ind(one, other, equal_var=False).pvalue
        yield (
            f"{name:<45} {measure} {sizes[0]:.4f} of {len(one)} on rcssserver, "
            f"{sizes[1]:.4f} of {len(other)} on serve, p = {p:.3f}",
            p >= _LEAST_P and min(len(one), len(other)) >= _LEAST_SAMPLES,
        )
