"""`serve` against recordings of rcssserver 19, made by benchmarks/fidelity/scenes.py."""

from collections import Counter
from dataclasses import replace
from functools import cache
from pathlib import Path

import pytest

from benchmarks.fidelity.scenes import MUST_COVER, THEMES, load, record, replay

SCENES = sorted(Path(__file__).with_name("scenes").glob("*.json.xz"))


@cache
def replayed(path):
    return replay(load(path))


@pytest.mark.parametrize("path", SCENES, ids=lambda path: path.name)
def test_the_same_commands_give_the_same_messages(path):
    result = replayed(path)
    assert result.holds, (result.metres, result.state_fault)
    # A catch ends just touching the ball, and a rounding error decides whether that is a collision.
    assert not [fault for fault in result.message_faults if fault.count("(collision (ball))") != 1]
    assert len(result.message_faults) <= result.covered["goalie_catch_ball"]


def test_the_recordings_cover_every_command_and_call():
    covered = sum((replayed(path).covered for path in SCENES), Counter())
    assert [name for name in MUST_COVER if not covered[name]] == []


def test_other_player_types_would_be_noticed():
    recording = load(SCENES[0])
    recording["options"].append("player::random_seed=999")
    assert not replay(recording).holds


@pytest.mark.rcssserver
def test_a_new_recording_agrees():
    assert replay(record(replace(THEMES["mixed"], cycles=80), seed=1)).holds
