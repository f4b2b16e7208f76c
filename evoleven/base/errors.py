"""The error that users are meant to read."""

from collections.abc import Iterable
from difflib import get_close_matches


class EvolevenError(Exception):
    """Something the user can put right. The message names the cause, and needs no traceback."""


def suggestion(word: str, choices: Iterable[str]) -> str:
    """The end of a message about a misspelt word: the likeliest choice, or else all of them."""
    known = list(choices)
    close = get_close_matches(word, known, n=1)
    return f"did you mean {close[0]!r}?" if close else f"choose from {', '.join(known)}"
