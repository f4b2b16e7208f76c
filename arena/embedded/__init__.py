"""Matches in which the engine and all 22 minds share one compiled loop."""
