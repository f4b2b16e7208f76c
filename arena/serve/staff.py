"""What coaches, the trainer and monitors have in common: one command a datagram."""

from evoleven.agent.rules.params import PLAYER_TYPES
from evoleven.agent.rules.pitch import HALF_LENGTH
from evoleven.arena.engine.spots import ball_is_out
from evoleven.arena.serve import grammar
from evoleven.arena.serve.grammar import Refusal
from evoleven.arena.serve.peers import LETTERS, Coach
from evoleven.arena.serve.session import Session

_GOAL_DEPTH = 2.44
_COMMON_FORMS: dict[str, str | None] = {"check_ball": "", "compression": " WHOLE"}


def checked_type(kind: int) -> int:
    if not 0 <= kind < PLAYER_TYPES:
        raise Refusal("out_of_range_player_type")
    return kind


def is_on(switch: str) -> bool:
    if switch not in ("on", "off"):
        raise Refusal("illegal_command_form")
    return switch == "on"


class StaffSession(Session):
    """`forms` gives the form of each command's arguments, or None for their text as it came.

    The method of the same name carries the command out, and returns the reply if there is one.
    """

    forms: dict[str, str | None] = _COMMON_FORMS
    unknown = "unknown_command"

    def obey(self, text: str) -> None:
        name, rest = grammar.staff_command(text)
        if name not in self.forms:
            raise Refusal(self.unknown)
        form = self.forms[name]
        if reply := getattr(self, name)(
            *([rest] if form is None else grammar.arguments(form, rest))
        ):
            self.reply(reply)

    def check_ball(self) -> str:
        game = self.stadium.game
        ball, place = game.ball.pos, "out_of_field" if ball_is_out(game) else "in_field"
        depth = abs(ball.real) - HALF_LENGTH - game.server.ball_size
        if 0.0 <= depth <= _GOAL_DEPTH and abs(ball.imag) <= game.server.goal_width / 2:
            place = "goal_l" if ball.real < 0.0 else "goal_r"
        return f"(ok check_ball {game.time} {place})"

    def compression(self, level: int) -> str:
        return "(warning compression_unsupported)"


class WatchingSession(StaffSession):
    """Of a coach or the trainer, who see the whole pitch without noise."""

    peer: Coach
    forms = StaffSession.forms | {"look": "", "team_names": "", "eye": " WORD", "done": ""}

    def look(self) -> str:
        # This answer has the form that `see_global` had some versions earlier.
        version = 8 if self.peer.version >= 13 else 7
        return f"(ok look {self.stadium.overview().from_above(version)})"

    def team_names(self) -> str:
        names = "".join(f" (team {LETTERS[s]} {name})" for s, name in self.stadium.names.items())
        return f"(ok team_names{names})\n"

    def eye(self, switch: str) -> str:
        self.peer.watching = is_on(switch)
        return f"(ok eye {switch})"

    def done(self) -> None:
        self.peer.done = True
