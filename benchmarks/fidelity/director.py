"""Invents commands from the full state, so that a scene runs into the rules on purpose."""

import cmath
import random
from dataclasses import dataclass, field

from benchmarks.fidelity.fullstate import Player, State
from evoleven.agent.rules.pitch import HALF_LENGTH, TEAM_SIZE

_POST = complex(HALF_LENGTH - 0.06, 7.07)
_WITHIN_REACH = 0.98  # of every player type
_WAITING_FOR_KICK_OFF = {1: ("kick_off_r", "before_kick_off"), -1: ("kick_off_l",)}


@dataclass(frozen=True)
class Theme:
    plays: dict[str, float]  # what is done with the ball, by weight
    team_size: int = 3
    tackling: float = 0.03  # the chance in each cycle near the ball
    fouling: float = 0.3  # the share of tackles
    crowding: float = 0.15  # the share of runs that are at the ball or a post
    goalie_range: float = 16.0
    stalking: bool = False  # the right team only tackles, from behind
    chasing: bool = True
    own_half: bool = False
    two_legged: float = 0.0  # the share of dashes
    version: int = 19  # of everyone but the first player
    cycles: int = 300
    options: dict[str, float] = field(default_factory=dict)


def _side(index: int) -> int:
    return 1 if index < TEAM_SIZE else -1


class Director:
    def __init__(self, theme: Theme, seed: int) -> None:
        self.theme = theme
        self.random = random.Random(seed)
        self.players = [first + n for first in (0, TEAM_SIZE) for n in range(theme.team_size)]
        self.staff: list[int] = []
        self._targets: dict[int, complex] = {}
        self._resting = dict.fromkeys(self.players, 0)
        self._mode = ""
        self._taker: int | None = None  # of the last restart

    def _between(self, low: float, high: float) -> float:
        return round(self.random.uniform(low, high), 3)

    def _chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def line_up(self) -> list[dict[int, str]]:
        """Narrow views make sights fall in step, however long the wait for the kick-off."""
        moves = {index: self._move_home(index) + "(change_view narrow)" for index in self.players}
        moves[1] = f"(move {self._between(-3, -0.2)} {self._between(-1, 1)})(change_view narrow)"
        for index in self.players[1:] if self.theme.version < 18 else ():
            moves[index] += "(change_view narrow low)"
        return [moves, {index: f"(turn {self._between(-180, 180)})" for index in self.players}]

    def _move_home(self, index: int, limit: float = -0.1) -> str:
        """Before a half, the server scatters at random those who stand in the other half."""
        if index % TEAM_SIZE == 0:
            return f"(move {self._between(-51, -44)} {self._between(-6, 6)})"
        return f"(move {self._between(-25, limit)} {self._between(-20, 20)})"

    def commands(self, state: State) -> dict[int, str]:
        if state.mode != self._mode and self._chance(self.theme.plays.get("wait", 0) / 5):
            self._resting = dict.fromkeys(self.players, 110)
        if kickers := [i for i, p in state.players.items() if "k" in p.marks and state.ball_vel]:
            self._taker = (
                min(kickers, key=lambda i: i % TEAM_SIZE)
                if self._mode != "play_on"
                else self._taker
            )
        self._mode = state.mode
        order = self.random.sample(list(state.players), len(state.players))
        speaker = self.random.choice(order) if self._chance(0.3) else None
        return {
            index: self._body(index, state) + self._head(index) + self._speech(index == speaker)
            for index in order
        }

    def _speech(self, speaking: bool) -> str:
        words = "".join(self.random.choices("ab1()<>+*/?_.-", k=self.random.randint(1, 12)))
        return f'(say "{words}")' if speaking else ""

    def _head(self, index: int) -> str:
        pick, number = self.random.choice, self._between
        choices = [
            lambda: f"(turn_neck {number(-200, 200)})",
            lambda: f"(turn_neck {number(-40, 40)})(turn_neck 7)",
            lambda: (
                f"(change_view {pick(['narrow', 'normal', 'wide'])}{pick(['', ' high', ' low'])})"
            ),
            lambda: f"(change_focus {number(-15, 20)} {number(-60, 60)})",
            lambda: pick(["(pointto off)", f"(pointto {number(1, 60)} {number(-180, 180)})"]),
            lambda: f"(attentionto {pick(['our', 'opp', 'l', 'R'])} {pick(range(5))})",
            lambda: pick(["(attentionto off)", "(clang (ver 7 8))", "(synch_see)"]),
            lambda: (
                f"(ear ({pick(['on', 'on', 'off'])}{pick(['', ' our', ' opp c', ' X', ' p'])}))"
            ),
        ]
        return pick(choices)() if self._chance(0.2) else ""

    def _body(self, index: int, state: State) -> str:
        player = state.players[index]
        distance = abs(state.ball - player.pos)
        self._resting[index] -= 1
        if state.mode in ("goal_l", "goal_r", "before_kick_off") and self._chance(0.1):
            return self._move_home(index, -0.1 if state.mode == "before_kick_off" else 5)
        scored = state.mode == ("goal_l" if index < TEAM_SIZE else "goal_r")
        if scored or (abs(player.pos) < 11 and state.mode in _WAITING_FOR_KICK_OFF[_side(index)]):
            # On the centre circle, one rounding error decides whether they keep their speed.
            return ""
        if state.mode.startswith("goalie_catch") and distance < 0.5 and self._chance(0.7):
            return f"(move {self._between(-52, -34)} {self._between(-21, 21)})"
        if index and self._chance(0.03):
            return self._whim()
        if self._resting[index] > 0:
            return ""
        if index % TEAM_SIZE == 0 and state.mode == "play_on" and distance < 1.3:
            if index == self._taker:
                # A catch ends just touching the ball, and a rounding error then decides the call.
                return self._play(index, state)
            return f"(catch {player.bearing(state.ball) + self._between(-20, 20):.3f})"
        if self.theme.stalking and index > TEAM_SIZE:
            return self._stalk(player, state)
        if distance < 2.4 and index and self._chance(self.theme.tackling):
            foul = " on" if self._chance(self.theme.fouling) else self.random.choice(["", " off"])
            return f"(tackle {self._between(-190, 190)}{foul})"
        if distance < _WITHIN_REACH or (distance < 2.4 and self._chance(0.04)):
            return self._play(index, state)
        return self._run(player, self._destination(index, state))

    def _whim(self) -> str:
        number = self._between
        return self.random.choice(
            [
                f"(dash {number(-50, 130)} {number(-200, 200)})",
                f"(dash {number(0, 100)} {number(-180, 180)})(turn 30)",
                f"(turn {number(-200, 200)})(dash 100)",
                f"(kick {number(-120, 120)} {number(-200, 200)})",
                f"(catch {number(-100, 100)})",
                f"(move {number(-50, -20)} {number(-30, 30)})",
                "",
            ]
        )

    def _stalk(self, player: Player, state: State) -> str:
        victim = state.players[1]
        if state.mode != "play_on":
            return ""
        behind = victim.pos + cmath.rect(0.7, cmath.phase(victim.pos - state.ball))
        if abs(player.pos - behind) > 0.3 or abs(victim.pos - state.ball) > _WITHIN_REACH:
            return self._run(player, behind) if abs(player.pos - behind) > 0.3 else ""
        if abs(player.bearing(state.ball)) > 20:
            return f"(turn {player.bearing(state.ball):.3f})"
        return f"(tackle {self._between(-180, 180)} {self._chance(self.theme.fouling)})".lower()

    def _play(self, index: int, state: State) -> str:
        plays, player, side = self.theme.plays, state.players[index], _side(index)
        [play] = self.random.choices(list(plays), list(plays.values()))
        if play == "wait":
            return ""
        if play == "dribble":
            return self._kick(player, state, state.ball + side, self._between(0.3, 0.8))
        if play == "shield":
            return f"(dash {self._between(1, 10)} {player.bearing(state.ball):.3f})"
        mates = [p.pos for i, p in state.players.items() if _side(i) == side and i != index]
        target = {
            "shoot": complex(side * HALF_LENGTH, self._between(-9, 9)),
            "post": complex(side * _POST.real, _POST.imag + self._between(-0.1, 0.1)),
            "pass": max(mates, key=lambda pos: pos.real * side, default=0j),
            "back": state.players[0 if side > 0 else TEAM_SIZE].pos + 0.1,
            "touchline": state.ball + complex(self._between(-9, 9), 40 * (state.ball.imag or 1)),
            "end": complex(
                HALF_LENGTH * (1 if state.ball.real > 0 else -1), self._between(-30, 30)
            ),
        }[play]
        self._resting[index] = self.random.randint(0, 15)
        return self._kick(player, state, target, min(3.0, 0.8 + abs(target - state.ball) / 16))

    def _kick(self, player: Player, state: State, target: complex, speed: float) -> str:
        accel = cmath.rect(speed, cmath.phase(target - state.ball)) - state.ball_vel
        gap = abs(state.ball - player.pos) - 0.385
        rate = 0.027 * max(0.3, 1 - abs(player.bearing(state.ball)) / 720 - gap / 2.8)
        return f"(kick {abs(accel) / rate:.3f} {player.bearing(player.pos + accel):.3f})"

    def _destination(self, index: int, state: State) -> complex:
        theme, side = self.theme, _side(index)
        ball = state.ball + state.ball_vel * min(8, abs(state.ball - state.players[index].pos))
        goal = -side * HALF_LENGTH
        if index % TEAM_SIZE == 0:
            return ball if abs(ball - goal) < theme.goalie_range else goal * 0.92
        runners = [i for i in state.players if _side(i) == side and i % TEAM_SIZE]
        nearest = min(
            runners, key=lambda i: abs(state.players[i].pos - ball) + (self._resting[i] > 0) * 99
        )
        ours = state.mode == ("kick_off_l" if side > 0 else "kick_off_r")
        if index == nearest and theme.chasing and (ours or not theme.own_half):
            return ball
        arrived = abs(self._targets.get(index, 0) - state.players[index].pos) < 0.7
        if index not in self._targets or arrived or self._chance(0.015):
            self._targets[index] = self._new_target(side, state)
        return self._targets[index]

    def _new_target(self, side: int, state: State) -> complex:
        if self.theme.own_half:
            return complex(-side * self._between(8, 60), self._between(-42, 42))
        if self._chance(self.theme.crowding):
            return self.random.choice([state.ball, state.ball, _POST, -_POST])
        return complex(side * self._between(-35, 60), self._between(-42, 42))

    def _run(self, player: Player, target: complex) -> str:
        bearing = player.bearing(target)
        if abs(bearing) > 15 and (abs(target - player.pos) > 2 or self._chance(0.3)):
            return f"(turn {bearing * (1 + 5 * abs(player.vel)):.3f})"
        power = min(self._between(80, 110), 20 + 120 * abs(target - player.pos))
        if self.theme.two_legged and self._chance(self.theme.two_legged):
            return self._stride(power, bearing)
        return f"(dash {power:.3f} {bearing:.3f})"

    def _stride(self, power: float, bearing: float) -> str:
        left, right = (
            f"({leg} {power + self._between(-30, 10):.3f} {bearing + self._between(-20, 20):.3f})"
            for leg in "lr"
        )
        odd = [
            *(f"(dash {left})", f"(dash {right})", f"(dash {right})(dash {left})"),
            *(f"(kick 20 0)(dash {left} {right})", f"(turn 5)(dash {left} {right})"),
            *(f"(dash {left})(turn 5)", f"(dash {left})(dash {left})(dash 9)"),
        ]
        return self.random.choice(odd) if self._chance(0.2) else f"(dash {left} {right})"
