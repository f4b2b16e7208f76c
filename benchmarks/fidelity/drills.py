"""Directors that give many samples of one action, with one player at the ball in each cycle."""

import cmath

from benchmarks.fidelity.director import Director
from benchmarks.fidelity.fullstate import Player, State
from evoleven.agent.rules.pitch import TEAM_SIZE


class KickingDrill(Director):
    def commands(self, state: State) -> dict[int, str]:
        commands = dict.fromkeys(state.players, "")
        runners = [index for index in state.players if index % TEAM_SIZE]
        acted = False
        for index in self.random.sample(runners, len(runners)):
            player, gap = state.players[index], self._gap(index, state)
            if not acted and (action := self._act(index, player, state)):
                commands[index], acted = action, True
            elif not 0 < gap - abs(state.ball - player.pos) < 0.4:
                ball = state.ball + 3 * state.ball_vel
                place = ball + cmath.rect(gap - 0.2, cmath.phase(player.pos - ball))
                power = min(100, 80 * abs(place - player.pos))
                facing = abs(player.bearing(state.ball)) < 40
                dash = f"(dash {power:.3f} {player.bearing(place):.3f})"
                commands[index] = dash if facing else f"(turn {player.bearing(state.ball):.3f})"
            elif abs(player.bearing(state.ball)) > 25:
                commands[index] = f"(turn {player.bearing(state.ball):.3f})"
        return commands

    def _gap(self, index: int, state: State) -> float:
        return 1.0

    def _act(self, index: int, player: Player, state: State) -> str:
        if abs(state.ball - player.pos) > 1.05:
            return ""
        angle = player.bearing(complex(self._between(-20, 20), self._between(-20, 20)))
        return f"(kick {self._between(12, 45)} {angle:.3f})"


class TacklingDrill(KickingDrill):
    """The left team stands by the ball, and the right team tackles it gently."""

    def _gap(self, index: int, state: State) -> float:
        if state.mode != "play_on":
            return 1.0
        if index < TEAM_SIZE:
            return 1.0 if self.theme.fouling else 5.0
        return 1.5 + 0.15 * (index % 4)

    def _act(self, index: int, player: Player, state: State) -> str:
        distance = abs(state.ball - player.pos)
        if state.mode != "play_on":
            return f"(kick 3 {player.bearing(0j):.3f})" if distance < 1.05 else ""
        ready = index > TEAM_SIZE and "t" not in player.marks and abs(state.ball_vel) < 0.3
        if ready and distance < self._gap(index, state) and abs(player.bearing(state.ball)) < 40:
            return f"(tackle {self._between(170, 180)} {self._chance(self.theme.fouling)})".lower()
        return ""
