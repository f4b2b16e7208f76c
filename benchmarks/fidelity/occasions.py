"""Directors for what ordinary play does not reach: a shoot-out, and the staff's commands."""

import cmath

from benchmarks.fidelity.director import Director, Theme
from benchmarks.fidelity.fullstate import State
from benchmarks.fidelity.lockstep import LEFT_COACH, RIGHT_COACH, STAFF, TRAINER
from evoleven.agent.rules.pitch import HALF_LENGTH, TEAM_SIZE


class ShootOutDirector(Director):
    """Takers dribble and shoot, goalies come out, and now and then someone breaks a rule."""

    _taker_of_penalty = 0
    _goal = 0j

    def commands(self, state: State) -> dict[int, str]:
        if not state.mode.startswith("penalty"):
            return dict.fromkeys(state.players, "")
        if state.mode.startswith("penalty_setup") and state.mode != self._mode:
            first = 0 if state.mode.endswith("l") else TEAM_SIZE
            self._taker_of_penalty = first + self.random.randrange(1, self.theme.team_size)
            self._goal = complex(HALF_LENGTH if state.ball.real > 0 else -HALF_LENGTH)
        self._mode = state.mode
        return {index: self._part(index, state) for index in state.players}

    def _part(self, index: int, state: State) -> str:
        player = state.players[index]
        distance = abs(state.ball - player.pos)
        attacks = (index < TEAM_SIZE) == state.mode.endswith("l")
        if index % TEAM_SIZE == 0:
            aside = self._run(player, self._goal + 25j) if abs(player.pos.imag) < 3 else ""
            return aside if attacks else self._keep_goal(index, state)
        eager = self._chance(0.003) or not state.mode.startswith("penalty_setup")
        if attacks and distance < 0.98 and eager:
            if abs(self._goal - state.ball) > self._between(12, 22):
                return self._kick(player, state, self._goal, 1.1)
            return self._kick(player, state, self._goal + 1j * self._between(-9, 9), 2.5)
        if attacks and (index == self._taker_of_penalty or abs(player.pos) > 12 > distance):
            return self._run(player, state.ball + 2 * state.ball_vel) if distance > 0.9 else ""
        # On the circle's edge, one rounding error decides whether a player is out of place.
        return self._run(player, cmath.rect(5, index)) if abs(player.pos) > 6 else ""

    def _keep_goal(self, index: int, state: State) -> str:
        player = state.players[index]
        distance = abs(state.ball - player.pos)
        if distance < 1.15:
            bearing = player.bearing(state.ball)
            return self.random.choice([f"(catch {bearing:.3f})", "(kick 50 0)", "(tackle 0 on)"])
        comes_out = state.mode.startswith("penalty_taken") and self._taker_of_penalty % 2
        return self._run(player, state.ball if comes_out else 0.9 * self._goal)


class StaffDirector(Director):
    """Ordinary play, in which the coaches or the trainer now and then send a command."""

    def __init__(self, theme: Theme, seed: int) -> None:
        super().__init__(theme, seed)
        self.staff = list(STAFF)

    def line_up(self) -> list[dict[int, str]]:
        first, second = super().line_up()
        first |= {LEFT_COACH: "(change_player_type 2 1)", TRAINER: "(ear on)"}
        second |= {LEFT_COACH: "(change_player_type 3 1)", RIGHT_COACH: "(change_player_type 3 1)"}
        return [first, second]

    def commands(self, state: State) -> dict[int, str]:
        """The staff go first, as rcssserver puts off a dash until the step, unlike `serve`."""
        commands = {}
        if self._chance(0.1 if state.mode == "play_on" else 0.4):
            commands[self.random.choice([LEFT_COACH, RIGHT_COACH])] = self._coach()
        if self._chance(0.1):
            commands[TRAINER] = self._trainer()
        return commands | super().commands(state)

    def _coach(self) -> str:
        number, kind = self.random.randint(2, 5), self.random.randint(-1, 18)
        return self.random.choice(
            [
                *[f"(change_player_type {number} {kind})"] * 3,
                *('(say (freeform "go (on)"))', "(say (freeform go))", "(say (meta (ver 7)))"),
                *(
                    "(look)",
                    "(check_ball)",
                    "(eye maybe)",
                    "(foo)",
                    "(change_player_type 2 goalie)",
                ),
            ]
        )

    def _trainer(self) -> str:
        def place() -> str:
            return f"{self._between(-45, 45)} {self._between(-30, 30)}"

        team, number = self.random.choice("LR"), self.random.randint(2, 3)
        mode = self.random.choice(["play_on", "free_kick_l", "kick_in_r", "corner_kick_l", "x"])
        return self.random.choice(
            [
                *(f"(move (ball) {place()})", f"(move (ball) {place()} 0 1 -0.5)"),
                f"(move (player {team} {number}) {place()})",
                f"(move (player {team} {number}) {place()} {self._between(-180, 180)} 0.2 0.1)",
                *(f"(change_mode {mode})", f"(change_player_type {team} {number} 17)"),
                *("(recover)", "(look)", "(say well done)", "(move (thing) 1 2)"),
            ]
        )
