"""Simulated cycles a CPU second, through each interface and on rcssserver, in one run.

Every interface plays the same policy, and its time includes the policy's. rcssserver's time is the
server's and its clients' together, less that of starting them.
"""

import os
import shutil
import time

import numpy as np

import evoleven

CYCLES = 200_000
GAMES = (32, 320)
SERVER_EPISODES = 25


def keep(observations, masks):
    """Hold until a taker is near, and then pass to the more open mate."""
    mate = 1 + (observations[..., 12] > observations[..., 11])
    return np.where(observations[..., 3] > 5, 0, mate)


def attack(observations, masks):
    """Shoot with the ball, run to it without, and look for it if it is lost."""
    return np.where(masks[..., 3], 3, masks[..., 1])


def vector_speed(scenario, policy, games):
    env = evoleven.vector_env(scenario, num_envs=games)
    observations, infos = env.reset(seed=1)
    began, finished = time.process_time(), 0
    while finished + infos["cycles"].sum() < CYCLES:
        observations, _, decided, cut_short, infos = env.step(
            policy(observations, infos["action_mask"])
        )
        over = decided | cut_short
        finished += infos["cycles"][over].sum()
        infos["cycles"][over] = 0
    return (finished + infos["cycles"].sum()) / (time.process_time() - began)


def single_speed(scenario, policy, cycles):
    env = evoleven.env(scenario)
    env.reset(seed=1)
    began, finished = time.process_time(), 0
    while finished < cycles:
        observations, infos = env.reset()
        while env.agents:
            actions = {it: policy(observations[it], infos[it]["action_mask"]) for it in env.agents}
            observations, *_, infos = env.step(actions)
        finished += infos[env.possible_agents[0]]["cycles"]
    return finished / (time.process_time() - began)


def on_server(scenario, policy, episodes):
    began = np.array(os.times()[:4])
    played = evoleven.play_scenario(scenario, policy, episodes=episodes, server="rcssserver")
    own_user, own_system, *servers = np.array(os.times()[:4]) - began
    return np.array([played.cycles.sum(), own_user + own_system + sum(servers), sum(servers)])


def main():
    for scenario, policy in ("keepaway-3v2", keep), ("offense-1v1", attack):
        speeds = {f"vector_env, {n} games": vector_speed(scenario, policy, n) for n in GAMES}
        for cycles in (CYCLES // 100, CYCLES // 10):
            speeds[f"env, {cycles:,} cycles"] = single_speed(scenario, policy, cycles)
        baseline = None
        if shutil.which("rcssserver"):
            on_server(scenario, policy, 1)  # to load the compiled code
            start_up = on_server(scenario, policy, 1)
            cycles, seconds, server_seconds = (
                on_server(scenario, policy, SERVER_EPISODES) - start_up
            )
            speeds["rcssserver and its clients"] = baseline = cycles / seconds
            speeds["rcssserver's process alone"] = cycles / server_seconds
        print(scenario)
        for name, speed in speeds.items():
            print(f"  {name:28}{speed:10,.0f}" + (f"{speed / baseline:8.1f}x" if baseline else ""))


if __name__ == "__main__":
    main()
