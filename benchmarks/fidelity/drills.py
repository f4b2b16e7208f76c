"""Directors that give many samples of one action, with one player at the ball in each cycle."""

from agent.pitch import TEAM_SIZE
from benchmarks.fidelity.director import Director
from benchmarks.fidelity.fullstate import Player, State


class KickingDrill(Director):
    def commands(self, state: State) -> dict[int, str]:
        commands = dict.fromkeys(state.players, "")
        runners = [index for index in state.players if index % TEAM_SIZE]
        acted = False
        for index in self.random.sample(runners, len(runners)):
            player = state.players[index]
            if not acted and (action := self._act(index, player, state)):
                commands[index], acted = action, True
            elif abs(state.ball - player.pos) > self._gap(index, state):
                commands[index] = self._run(player, state.ball + 3 * state.ball_vel)
            elif abs(player.bearing(state.ball)) > 25:
                commands[index] = f"(turn {player.bearing(state.ball):.3f})"
        return commands

    def _gap(self, index: int, state: State) -> float:
        return 0.9

    def _act(self, index: int, player: Player, state: State) -> str:
        if abs(state.ball - player.pos) > 1.05:
            return ""
        angle = player.bearing(complex(self._between(-20, 20), self._between(-20, 20)))
        return f"(kick {self._between(12, 45)} {angle:.3f})"


class TacklingDrill(KickingDrill):
    """The left team stands by the ball, and the right team tackles it gently."""

    def _gap(self, index: int, state: State) -> float:
        return 0.9 if index < TEAM_SIZE or state.mode != "play_on" else 1.2 + 0.25 * (index % 5)

    def _act(self, index: int, player: Player, state: State) -> str:
        distance = abs(state.ball - player.pos)
        if state.mode != "play_on":
            return f"(kick 3 {player.bearing(0j):.3f})" if distance < 1.05 else ""
        ready = index > TEAM_SIZE and "t" not in player.marks and abs(state.ball_vel) < 0.3
        if ready and distance < self._gap(index, state) and abs(player.bearing(state.ball)) < 40:
            return f"(tackle {self._between(170, 180)} {self._chance(self.theme.fouling)})".lower()
        return ""
