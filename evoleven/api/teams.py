"""Teams, and their files."""

from evoleven.agent.team.team import Team
from evoleven.agent.team.team_file import load_team, save_team

__all__ = ["Team", "load_team", "save_team"]
