"""A run of football, with the teams that it holds."""

from dataclasses import dataclass

from evoleven.agent.extend.extension import UserModule
from evoleven.agent.team.team import Team
from evoleven.agent.team.team_file import load_team, team_from_json
from evoleven.ga.football.evolve.tuning import genome_for
from evoleven.ga.runs import Run


@dataclass(frozen=True, repr=False)
class FootballRun(Run):
    """It stands for its champion wherever a team is asked for."""

    modules: tuple[UserModule, ...] = ()  # that its teams need

    @property
    def champion(self) -> Team:
        return load_team(self)

    @property
    def population(self) -> list[Team]:
        """As last saved, with the leader first."""
        if not (state := self.checkpoint.state):
            return []
        template = team_from_json(state["inputs"]["template"], self.path, self.modules)
        genome = genome_for(template, self.settings.get("genes", "table"))
        return [genome.team(it["genes"], f"member-{it['number']}") for it in state["population"]]
