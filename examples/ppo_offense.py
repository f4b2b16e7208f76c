"""Stable-Baselines3's PPO learns to score, with nothing but dashes, turns and kicks."""

from stable_baselines3 import PPO
from stable_baselines3.common.env_util import make_vec_env

import evoleven

# Goals are too rare at first, so getting near the ball and moving it to the goal pay too.
reward = {"goal": 3, "ball_to_goal": 0.1, "player_to_ball": 0.05}
task = evoleven.load_scenario("offense-1v0", reward=reward)
games = make_vec_env(lambda: evoleven.gym_env(task, actions="commands"), n_envs=32, seed=1)
settings = {"n_steps": 128, "batch_size": 512, "n_epochs": 5, "learning_rate": 1e-3}
model = PPO("MlpPolicy", games, gamma=0.98, policy_kwargs={"log_std_init": -1}, seed=1, **settings)
model.learn(1_000_000)
model.save("striker")


def striker(observation, mask):
    return model.predict(observation, deterministic=True)[0]


print(evoleven.play_scenario("offense-1v0", striker, actions="commands", episodes=300))
