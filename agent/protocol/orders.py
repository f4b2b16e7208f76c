"""What a player sends."""

import re
import unicodedata
from base64 import b64encode

from evoleven.agent.rules.command import Verb
from evoleven.agent.rules.vision import NARROW, NORMAL, WIDE
from evoleven.base.errors import EvolevenError

PROTOCOL_VERSION = 18
MAX_NAME_LENGTH = 15

END = b"\0"
DONE = b"(done)\0"
BYE = b"(bye)\0"
DEAF_TO_RIVALS = b"(ear (off opp))"

# No meaningful argument comes near this, and larger ones would lengthen the text without end.
LARGEST_ARGUMENT = 1e6
_BODY_FORMS = {
    Verb.WAIT.value: (b"", slice(0)),
    Verb.DASH.value: (b"(dash %.2f %.2f)", slice(0, 2)),
    Verb.TURN.value: (b"(turn %.2f)", slice(1, 2)),
    Verb.KICK.value: (b"(kick %.2f %.2f)", slice(0, 2)),
    Verb.CATCH.value: (b"(catch %.2f)", slice(1, 2)),
    Verb.TACKLE.value: (b"(tackle %.2f)", slice(1, 2)),
    Verb.MOVE.value: (b"(move %.2f %.2f)", slice(2, 4)),
}
CHANGE_VIEW = {
    NARROW: b"(change_view narrow)",
    NORMAL: b"(change_view normal)",
    WIDE: b"(change_view wide)",
}


def wire_name(name: str) -> str:
    """The nearest name that rcssserver accepts, and that is safe in the name of its log."""
    plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
    return "_".join(re.findall(r"[A-Za-z0-9+-]+", plain))[:MAX_NAME_LENGTH] or "Evoleven"


def checked_name(name: str) -> str:
    if not re.fullmatch(rf"[A-Za-z0-9_.+-]{{1,{MAX_NAME_LENGTH}}}", name):
        raise EvolevenError(
            f"the server would refuse the name {name!r}: it takes up to {MAX_NAME_LENGTH} "
            f"letters, digits and _.+-, such as {wire_name(name)}"
        )
    return name


def init_text(name: str, goalie: bool) -> bytes:
    return f"(init {name} (version {PROTOCOL_VERSION}){' (goalie)' * goalie})\0".encode()


def reconnect_text(name: str, number: int) -> bytes:
    return f"(reconnect {name} {number})\0".encode()


def body_text(verb: int, power: float, angle: float, place: complex) -> bytes:
    """Nothing, if the command is to wait or holds a number that must not be sent."""
    if not abs(power) + abs(angle) + abs(place.real) + abs(place.imag) < LARGEST_ARGUMENT:
        return b""
    if power and verb == Verb.TACKLE:
        return b"(tackle %.2f on)" % angle
    if place.real and verb == Verb.DASH:
        left, right = min(place.real, 0.0), max(place.real, 0.0)
        return b"(dash (l %.2f %.0f) (r %.2f %.0f))" % (power, left, power, right)
    form, arguments = _BODY_FORMS[verb]
    return form % (power, angle, place.real, place.imag)[arguments]


def neck_text(moment: float) -> bytes:
    return b"(turn_neck %.2f)" % (moment if abs(moment) < LARGEST_ARGUMENT else 0.0)


def say_text(message: int) -> bytes:
    """The server carries ten letters, and takes all those of base 64."""
    return b'(say "%s")' % b64encode((message << 12).to_bytes(9))[:10]


def heed_text(number: int) -> bytes:
    return b"(attentionto our %d)" % number if number else b"(attentionto off)"


def coach_init_text(name: str) -> bytes:
    return f"(init {name} (version {PROTOCOL_VERSION}))\0".encode()


def substitution_text(number: int, type_id: int) -> bytes:
    return b"(change_player_type %d %d)\0" % (number, type_id)
