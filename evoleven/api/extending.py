"""The decorators with which a user's module adds to the table or to evolution."""

from evoleven.agent.extend.extension import action, feature, fitness

__all__ = ["action", "feature", "fitness"]
