"""Opponents that adapt to their player, in a game of your own."""

from evoleven.ga.opponents.learner import OpponentLearner

__all__ = ["OpponentLearner"]
