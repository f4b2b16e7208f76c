"""Teams, and their files."""

from agent.team import Team
from agent.team_file import load_team, save_team

__all__ = ["Team", "load_team", "save_team"]
