"""The error that every function raises for bad input."""

from evoleven.base.errors import EvolevenError

__all__ = ["EvolevenError"]
