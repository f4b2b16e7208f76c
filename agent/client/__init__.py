"""A team on rcssserver: eleven players in one process, each with a UDP socket of their own.

The players share the server's set-up and their error counts, and nothing that they see or hear
of the game.
"""

from evoleven.agent.client.event_loop import run
from evoleven.agent.client.minds import prepare
from evoleven.agent.client.network import play_team
from evoleven.agent.client.report import TeamReport

__all__ = ["TeamReport", "play_team", "prepare", "run"]
