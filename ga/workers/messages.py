"""Jobs and their answers as bytes. cloudpickle also carries functions from a notebook or script."""

import pickle
import traceback
from collections.abc import Callable
from typing import Any

import cloudpickle

from evoleven.base.errors import EvolevenError


def packed(function: Callable[..., Any], arguments: tuple[Any, ...]) -> bytes:
    try:
        return cloudpickle.dumps((function, arguments))
    except Exception as error:
        raise EvolevenError(f"cannot send a job to the workers: {error}") from None


def answer_to(job: bytes) -> bytes:
    """The job's own error is part of the answer, so it is never taken for a failing worker."""
    try:
        function, arguments = pickle.loads(job)
        return cloudpickle.dumps((function(*arguments), None))
    except (Exception, SystemExit) as error:
        if not isinstance(error, EvolevenError):
            error.add_note("In a worker:\n" + "".join(traceback.format_tb(error.__traceback__)))
        # With Dask imported, these would be pickled too, and a deep traceback cannot be.
        error.__traceback__ = error.__context__ = error.__cause__ = None
        try:
            pickle.loads(answer := cloudpickle.dumps((None, error)))
        except Exception:
            return pickle.dumps((None, EvolevenError(f"{type(error).__name__}: {error}")))
        return answer


def unpacked(answer: bytes) -> Any:
    value, error = pickle.loads(answer)
    if error is not None:
        raise error
    return value
