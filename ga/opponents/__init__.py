"""Opponents that adapt to their player, in any game."""
