"""Scenarios: small tasks to play, to evolve on, or to step through as a learner."""

from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any, Literal

from evoleven.agent.rules.pitch import PLAYERS
from evoleven.agent.team.team import Team
from evoleven.arena.job import Rules, ServerName
from evoleven.arena.scenario import Scenario
from evoleven.arena.scenarios.compiled import Controls
from evoleven.arena.scenarios.episodes import Episodes, play_embedded
from evoleven.arena.scenarios.files import ScenarioSpec, load_scenario, save_scenario
from evoleven.arena.scenarios.policy import Policy, PolicyPlayer
from evoleven.base.errors import EvolevenError
from evoleven.base.paths import optional_path

if TYPE_CHECKING:
    from evoleven.arena.scenarios.envs import GymEnv, ScenarioEnv, ScenarioVectorEnv

__all__ = [
    "Episodes",
    "Scenario",
    "env",
    "gym_env",
    "load_scenario",
    "play_scenario",
    "policy_team",
    "save_scenario",
    "vector_env",
]

MAX_EPISODES = 10_000_000

Actions = Literal["skills", "commands"]
Observations = Literal["beliefs", "truth"]


def _envs() -> ModuleType:
    try:
        from evoleven.arena.scenarios import envs
    except ModuleNotFoundError as error:
        raise EvolevenError(f"{error.name} is missing: pip install 'evoleven[rl]'") from None
    return envs


def env(
    scenario: ScenarioSpec,
    *,
    actions: Actions = "skills",
    observations: Observations = "beliefs",
    render_mode: str | None = None,
    **changes: Any,
) -> "ScenarioEnv":
    """A PettingZoo parallel environment. `changes` are as for `load_scenario`."""
    controls = Controls(actions, observations, one_policy=False)
    return _envs().ScenarioEnv(load_scenario(scenario, **changes), controls, render_mode)


def gym_env(
    scenario: ScenarioSpec,
    *,
    actions: Actions = "skills",
    observations: Observations = "beliefs",
    render_mode: str | None = None,
    **changes: Any,
) -> "GymEnv":
    """One game as a Gymnasium environment, in which one policy acts for all the learners."""
    controls = Controls(actions, observations)
    return _envs().GymEnv(load_scenario(scenario, **changes), controls, render_mode)


def vector_env(
    scenario: ScenarioSpec,
    num_envs: int = 1,
    *,
    actions: Actions = "skills",
    observations: Observations = "beliefs",
    render_mode: str | None = None,
    **changes: Any,
) -> "ScenarioVectorEnv":
    """A Gymnasium vector environment, which steps all its games in one compiled call."""
    loaded, controls = load_scenario(scenario, **changes), Controls(actions, observations)
    return _envs().ScenarioVectorEnv(loaded, controls, render_mode, num_envs)


def play_scenario(
    scenario: ScenarioSpec,
    policy: Policy | None = None,
    *,
    episodes: int = 100,
    seed: int = 1,
    server: ServerName = "embedded",
    actions: Actions = "skills",
    observations: Observations = "beliefs",
    replay: str | Path | None = None,
    **changes: Any,
) -> Episodes:
    """Play episodes with the scenario's teams, and `policy(observation, mask)` for its learners."""
    loaded, controls = load_scenario(scenario, **changes), Controls(actions, observations)
    if type(episodes) is not int or not 1 <= episodes <= MAX_EPISODES:
        raise EvolevenError(f"episodes is a whole number, 1 to {MAX_EPISODES:,}, not {episodes!r}")
    if policy is not None and not callable(policy):
        raise EvolevenError("a policy is a function; to field a team, give it as team=")
    if Rules(server).server == "embedded":
        return play_embedded(loaded, policy, controls, episodes, seed, optional_path(replay))
    if replay:
        raise EvolevenError("a replay is made of an embedded episode, not of one on rcssserver")
    from evoleven.arena.scenarios.trainer import play_on_rcssserver

    return play_on_rcssserver(loaded, policy, controls, episodes, seed)


def policy_team(
    policy: Policy, scenario: ScenarioSpec = "match", *, actions: Actions = "skills", **changes: Any
) -> Team:
    """The learners' team, with the learners played by `policy`, for `match` and `connect`."""
    loaded = load_scenario(scenario, **changes)
    if len(loaded.players) != PLAYERS or loaded.game != "football":
        raise EvolevenError(
            f"{loaded.name} is not football for 22, so its policy cannot play a whole game; "
            "use play_scenario"
        )
    return (
        PolicyPlayer(loaded, loaded.side, policy, Controls(actions))
        .as_team()
        .replace(name="policy")
    )
