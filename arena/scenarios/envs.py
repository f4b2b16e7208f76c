"""The faces of PettingZoo and Gymnasium on `Batch`."""

import secrets
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
from gymnasium.spaces import Box, Discrete, MultiDiscrete
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from pettingzoo import ParallelEnv

from evoleven.agent.rules.params import CYCLES_PER_SECOND
from evoleven.arena.scenario import Scenario
from evoleven.arena.scenarios.batch import ENDINGS, Batch, BatchState
from evoleven.arena.scenarios.compiled import COMMAND_SIZE, CompiledScenario, Controls
from evoleven.arena.scenarios.learner import LARGEST_FEATURE, LARGEST_VARIABLE
from evoleven.arena.scenarios.task import Ending
from evoleven.base.errors import EvolevenError
from evoleven.base.paths import user_path
from evoleven.base.seeds import derive_seed

MAX_GAMES = 16_384
_METADATA = {"render_modes": ["rgb_array"], "render_fps": CYCLES_PER_SECOND}
_ENDING_NAMES = np.array(ENDINGS, object)
_CUT_SHORT = np.arange(len(Ending)) >= Ending.UNTOUCHED
_DECIDED = ~_CUT_SHORT & (np.arange(len(Ending)) > Ending.NONE)


class _Env:
    """What the three kinds share. Each can be copied and pickled, at any moment."""

    def __init__(
        self, scenario: Scenario, controls: Controls, render_mode: str | None, count: int = 1
    ) -> None:
        if render_mode not in (None, "rgb_array"):
            raise EvolevenError(f"render_mode is 'rgb_array' or None, not {render_mode!r}")
        self.scenario, self.render_mode = scenario, render_mode
        self._made_of = scenario, controls, render_mode, count
        self._compiled = CompiledScenario(scenario, controls)
        self._batch = Batch(self._compiled, count)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), self._made_of, self.get_state() if self._batch.started else None

    def get_state(self) -> BatchState:
        return self._batch.get_state()

    def set_state(self, state: BatchState) -> None:
        self._batch.set_state(state)

    def __setstate__(self, state: BatchState) -> None:
        self.set_state(state)

    def action_names(self, agent: str | None = None) -> tuple[str, ...]:
        return self._compiled.action_names(agent or self._batch.seats[0])

    def observation_names(self, agent: str | None = None) -> tuple[str, ...]:
        return self._compiled.observation_names(agent or self._batch.seats[0])

    def _start(self, seeds: Sequence[int] | None) -> None:
        if seeds is None and not self._batch.started:
            seeds = [secrets.randbits(64) for _ in self._batch.matches]
        self._batch.start(seeds and [derive_seed("env", int(seed)) for seed in seeds])

    def _observation_space(self, *seats: int) -> Box:
        keeps, shape = self._compiled.holds_or_passes, (*seats, self._batch.observations.shape[-1])
        low, high = (0, LARGEST_VARIABLE) if keeps else (-LARGEST_FEATURE, LARGEST_FEATURE)
        return Box(low, high, shape, np.float32)

    def _action_space(self, choices: Any) -> Any:
        if self._compiled.by_commands:
            return Box(-1, 1, (*choices.shape, COMMAND_SIZE), np.float32)
        return MultiDiscrete(choices) if choices.shape else Discrete(int(choices))

    def _picture(self, game: int) -> Any:
        from evoleven.arena.scenarios.picture import draw_game

        if not self._batch.started:
            raise EvolevenError("call reset() before render()")
        return draw_game(self._batch.matches[game].game, self.scenario)


class _OneGame(_Env):
    def render(self) -> Any:
        return self._picture(0)

    def _step(self) -> tuple[float, bool, bool]:
        batch = self._batch
        batch.step()
        ending = batch.endings[0]
        return float(batch.rewards[0]), bool(_DECIDED[ending]), bool(_CUT_SHORT[ending])

    def _check_running(self) -> None:
        if not self._batch.started or self._batch.endings[0]:
            raise EvolevenError("no episode is under way; call reset()")

    def _info(self, mask: Any) -> dict[str, Any]:
        batch = self._batch
        info = {"cycles": int(batch.cycles[0]), "ending": ENDINGS[batch.endings[0]]}
        return info if self._compiled.by_commands else info | {"action_mask": mask.copy()}

    def save_replay(self, out: str | Path) -> Path:
        """Write the episode so far as a page, or as a game log if `out` ends in .rcg or .gz."""
        self._batch.save_replay(path := user_path(out))
        return path


class ScenarioEnv(_OneGame, ParallelEnv):
    """Each learner is an agent."""

    metadata = _METADATA | {"name": "evoleven"}

    def __init__(self, *made_of: Any) -> None:
        super().__init__(*made_of)
        batch = self._batch
        self.possible_agents = list(batch.seats)
        self.agents: list[str] = []
        self.observation_spaces = {agent: self._observation_space() for agent in batch.seats}
        spaces = map(self._action_space, batch.choices)
        self.action_spaces = dict(zip(batch.seats, spaces, strict=True))
        self.state_space = Box(-360, 360, (1 + len(self.scenario.players), 5), np.float32)

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: Any = None) -> tuple[Any, Any]:
        self._start(None if seed is None else [seed])
        self.agents = list(self.possible_agents)
        return self._seen()

    def step(self, actions: Mapping[str, Any]) -> tuple[Any, Any, Any, Any, Any]:
        self._check_running()
        batch, agents = self._batch, self.possible_agents
        if not isinstance(actions, Mapping) or actions.keys() != set(agents):
            raise EvolevenError(f"the actions are a dictionary with the keys {', '.join(agents)}")
        for row, agent in enumerate(agents):
            try:
                checked = self._compiled.checked(actions[agent], (), batch.choices[row])
            except EvolevenError as error:
                raise EvolevenError(f"{agent}: {error}") from None
            batch.actions[0, row] = checked
        reward, decided, cut_short = self._step()
        if decided or cut_short:
            self.agents = []
        observations, infos = self._seen()
        rewards = {agent: reward * sign for agent, sign in zip(agents, batch.signs, strict=True)}
        terminations, truncations = dict.fromkeys(agents, decided), dict.fromkeys(agents, cut_short)
        return observations, rewards, terminations, truncations, infos

    def _seen(self) -> tuple[Any, Any]:
        batch = self._batch
        return dict(zip(batch.seats, batch.observations[0].copy(), strict=True)), {
            agent: self._info(batch.masks[0, row, : batch.choices[row]])
            for row, agent in enumerate(batch.seats)
        }

    def set_state(self, state: BatchState) -> None:
        super().set_state(state)
        self.agents = [] if self._batch.endings[0] else list(self.possible_agents)

    def state(self) -> Any:
        """The true x, y, velocity and body direction of the ball and then of each player."""
        game = self._batch.matches[0].game
        players = game.players[["pos", "vel", "body"]][list(self.scenario.players.values())]
        rows = [(game.ball.pos, game.ball.vel, 0.0), *players.tolist()]
        return np.array([(p.real, p.imag, v.real, v.imag, body) for p, v, body in rows], np.float32)


class _OnePolicy(_Env):
    """All the learners' rows in one array, which for a single seat has no axis for them."""

    def __init__(self, *made_of: Any) -> None:
        super().__init__(*made_of)
        batch = self._batch
        seats: Any = 0 if len(batch.seats) == 1 else slice(None)
        self._choices = batch.choices[seats]
        self._observations, self._masks = batch.observations[:, seats], batch.masks[:, seats]
        self._actions = batch.actions[:, seats, slice(None) if self._compiled.by_commands else 0]
        for row, choices in enumerate(batch.choices):
            if choices < batch.masks.shape[-1]:
                raise EvolevenError(
                    f"{batch.seats[row]} has fewer skills than another learner, so one array "
                    "cannot hold their masks; use evoleven.env"
                )
        self._spaces = (
            self._observation_space(*self._choices.shape),
            self._action_space(self._choices),
        )


class GymEnv(_OnePolicy, _OneGame, gymnasium.Env):
    metadata = _METADATA.copy()

    def __init__(self, *made_of: Any) -> None:
        super().__init__(*made_of)
        self.observation_space, self.action_space = self._spaces

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[Any, Any]:
        gymnasium.Env.reset(self, seed=seed)
        self._start(None if seed is None else [seed])
        return self._observations[0].copy(), self._info(self._masks[0])

    def step(self, action: Any) -> tuple[Any, float, bool, bool, Any]:
        self._check_running()
        self._actions[0] = self._compiled.checked(action, self._choices.shape, self._choices)
        reward, decided, cut_short = self._step()
        observation, info = self._observations[0].copy(), self._info(self._masks[0])
        return observation, reward * self._batch.signs[0], decided, cut_short, info

    def action_masks(self) -> Any:
        """As maskable learners ask for them."""
        return self._masks[0].astype(bool).ravel()


class ScenarioVectorEnv(_OnePolicy, VectorEnv):
    metadata = _METADATA | {"autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(self, scenario: Scenario, controls: Controls, render_mode: Any, count: int):
        if (
            type(count) is bool
            or not isinstance(count, int | np.integer)
            or not 0 < count <= MAX_GAMES
        ):
            raise EvolevenError(f"num_envs is a whole number from 1 to {MAX_GAMES}, not {count!r}")
        super().__init__(scenario, controls, render_mode, count)
        self.num_envs = int(count)
        self.single_observation_space, self.single_action_space = self._spaces
        self.observation_space, self.action_space = (batch_space(it, count) for it in self._spaces)

    def reset(self, *, seed: Any = None, options: Any = None) -> tuple[Any, Any]:
        if options and "reset_mask" in options:
            raise EvolevenError("games start again by themselves, so there is no reset_mask")
        if isinstance(seed, int | np.integer):
            VectorEnv.reset(self, seed=int(seed))
            seed = range(seed, seed + self.num_envs)
        if seed is not None and len(seed) != self.num_envs:
            raise EvolevenError(f"give one seed, or one for each of the {self.num_envs} games")
        self._start(None if seed is None else list(seed))
        return self._observations.copy(), self._infos()

    def step(self, actions: Any) -> tuple[Any, Any, Any, Any, Any]:
        batch, shape = self._batch, (self.num_envs, *self._choices.shape)
        self._actions[:] = self._compiled.checked(actions, shape, self._choices)
        batch.step()
        rewards, endings = batch.rewards * batch.signs[0], batch.endings
        observations = self._observations.copy()
        return observations, rewards, _DECIDED[endings], _CUT_SHORT[endings], self._infos()

    def _infos(self) -> dict[str, Any]:
        batch = self._batch
        infos = {"cycles": batch.cycles.copy(), "ending": _ENDING_NAMES[batch.endings]}
        if not self._compiled.by_commands:
            infos["action_mask"] = self._masks.copy()
        # Gymnasium's way to say which games have each key
        return infos | {f"_{key}": np.ones(self.num_envs, bool) for key in infos}

    def render(self) -> Any:
        return tuple(map(self._picture, range(self.num_envs)))
