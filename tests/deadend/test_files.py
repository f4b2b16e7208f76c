import json
import re
from pathlib import Path

import pytest

from evoleven import EvolevenError, deadend

SAMPLE = Path(__file__).with_name("dogs_v1.json")
GENOME = [0.5] * 47


def test_a_stored_file_plays_as_it_did():
    assert deadend.evaluate(SAMPLE, player="cb", games=200).kills == 139


def test_a_file_of_format_2_keeps_its_stage_and_effort():
    dogs = deadend.load_dogs(SAMPLE.with_name("dogs_v2.json"))
    assert (dogs.effort, len(dogs.stage.exits), dogs.stage.steps_per_second) == (0.6, 2, 60)
    assert dogs.as_text() == SAMPLE.with_name("dogs_v2.json").read_text()


def test_a_file_saved_on_windows_reads_the_same(tmp_path):
    file = tmp_path / "chiens é.json"
    file.write_text(SAMPLE.read_text(), encoding="utf-8-sig", newline="\r\n")
    assert deadend.load_dogs(file) == deadend.load_dogs(SAMPLE)


def test_dogs_bring_their_stage_along(tmp_path):
    stage = {"width": 20, "dog_count": 3, "hidden": 2}
    dogs = deadend.train(generations=1, stage=stage).dogs
    dogs.save(tmp_path / "dogs.json")
    assert deadend.load_dogs(tmp_path / "dogs.json") == dogs
    game = deadend.Game(tmp_path / "dogs.json", stage={"dog_count": 5})
    assert (game.stage.width, len(game.dogs)) == (20, 5)
    with pytest.raises(EvolevenError, match="2 hidden neurons, not 5"):
        deadend.Game(dogs, stage={"hidden": 5})


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "not valid JSON"),
        ([GENOME], "not a dogs file"),
        ({"genomes": [GENOME], "effort": 2}, "effort"),
        ({"table": []}, "not a dogs file"),
        ({"genomes": []}, "genomes: List should have at least 1"),
        ({"genomes": [GENOME, GENOME[1:]]}, "genome 2 has 46 weights"),
        ({"genomes": [[*GENOME[1:], "1"]]}, "genomes.0.46: Input should be a valid number"),
        ({"genomes": [[*GENOME[1:], float("nan")]]}, "genomes.0.46"),
        ({"genomes": [GENOME] * 33}, "at most 32"),
        ({"genomes": [GENOME], "format": 3}, "newer Evoleven"),
        ({"genomes": [GENOME], "stage": {"widht": 3}}, "did you mean 'width'"),
    ],
)
def test_a_malformed_file_is_named_with_its_fault(tmp_path, content, cause):
    file = tmp_path / "dogs.json"
    file.write_text(content and json.dumps(content))
    with pytest.raises(EvolevenError, match=rf"\A{re.escape(str(file))}: .*{cause}.*\Z"):
        deadend.load_dogs(file)


@pytest.mark.parametrize(
    ("stage", "cause"),
    [
        ({"width": 1}, "too small"),
        ({"width": -1}, "width: Input should be greater than 0"),
        ({"height": float("inf")}, "height"),
        ({"height": 3}, "on the row where the player starts"),
        ({"exit_width": 17}, "does not fit"),
        ({"exit_width": 0.2, "exit_x": 0.1}, "cannot reach"),
        ({"dog_count": 0}, "dog_count"),
        ({"dog_count": 33}, "dog_count"),
        ({"dog_starts": [[8, 8]]}, "1 places, but dog_count is 8"),
        ({"dog_count": 1, "dog_starts": [[8, 16]]}, "not wholly on the stage"),
        ({"dog_count": 2, "dog_starts": [[8, 8], [9, 8]], "dogs_block": True}, "on top of"),
        ({"grid": 0.001}, "make grid coarser"),
        ({"cell": 0.1}, "make cell larger"),
        ({"player_speed": 0.01}, "player_speed is less than one grid square"),
        ({"step_limit": 2}, "above shortest_life"),
        ({"interest_weights": [0, 0, 0]}, "all zero"),
    ],
)
def test_an_impossible_stage_is_refused(stage, cause):
    with pytest.raises(EvolevenError, match=rf"\A.*{cause}.*\Z"):
        deadend.evaluate(stage=stage, preset="paper")
