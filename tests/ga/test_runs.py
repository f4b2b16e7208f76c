import random
import re
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from deap import tools

from evoleven.base.errors import EvolevenError
from evoleven.ga import loop, runs
from evoleven.ga.journals import csv_text
from evoleven.ga.loop import run_generations
from evoleven.ga.runs import default_folder, load_run, open_run
from evoleven.ga.settings import RunSettings, load_settings
from evoleven.ga.toolbox import Individual, seeded


class WalkSettings(RunSettings):
    seed: int = 1
    generations: int = 9
    name: str = "walk"


class Walk:
    def __init__(self, folder, before_step=lambda generation: None):
        self.folder, self.before_step, self.place = folder, before_step, 0.0

    def step(self, generation):
        self.before_step(generation)
        with seeded(generation):
            self.place += random.random()
        self.folder.record("steps", [{"generation": generation, "place": self.place}])
        return {"place": self.place}

    def finished(self, generation):
        return generation > 9

    def state(self):
        return self.place

    def restore(self, state):
        self.place = state


def walk(path, resume=False, before_step=lambda generation: None, **settings):
    with open_run(path, "walk", WalkSettings(**settings), resume) as folder:
        return run_generations(Walk(folder, before_step), folder)


def contents(path):
    return {file.name: file.read_bytes() for file in path.glob("[!.]*")}


@pytest.fixture(autouse=True)
def checkpoint_every_generation(monkeypatch):
    monkeypatch.setattr(loop, "CHECKPOINT_SECONDS", 0)
    monkeypatch.setattr(loop, "WORK_PER_CHECKPOINT", 0)


def interrupt_at_five(generation):
    if generation == 5:
        raise KeyboardInterrupt


def test_resuming_drops_what_was_written_after_the_checkpoint(tmp_path):
    walk(tmp_path / "whole")
    with pytest.raises(KeyboardInterrupt):
        walk(tmp_path / "cut", before_step=interrupt_at_five)
    with (tmp_path / "cut/steps.csv").open("a") as journal:
        journal.write("5,0.12")
    partial = load_run(tmp_path / "cut")
    assert isinstance(partial.logbook, tools.Logbook)
    assert partial.logbook.select("generation") == [0, 1, 2, 3, 4]
    assert len(partial.journal("steps")) == 5
    walk(tmp_path / "cut", resume=True)
    assert contents(tmp_path / "cut") == contents(tmp_path / "whole")


@pytest.mark.parametrize("room", [20, 200])  # too little for the journal, or for the checkpoint
def test_a_write_that_finds_no_room_loses_no_checkpoint(tmp_path, room):
    script = (
        "import resource, runpy, sys, pathlib\n"
        f"test = runpy.run_path({__file__!r})\n"
        "test['loop'].CHECKPOINT_SECONDS = test['loop'].WORK_PER_CHECKPOINT = 0\n"
        f"fill = lambda g: g == 5 and resource.setrlimit(resource.RLIMIT_FSIZE, [{room}] * 2)\n"
        "test['walk'](pathlib.Path('full'), before_step=fill)"
    )
    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True)
    assert b"EvolevenError: cannot write" in done.stderr
    assert len(load_run(tmp_path / "full").logbook) == 5
    walk(tmp_path / "full", resume=True)
    walk(tmp_path / "whole")
    assert contents(tmp_path / "full") == contents(tmp_path / "whole")


def test_nothing_is_overwritten(tmp_path):
    walk(tmp_path / "run")
    before = contents(tmp_path / "run")
    with pytest.raises(EvolevenError, match="already holds a run"):
        walk(tmp_path / "run")
    with pytest.raises(EvolevenError, match="started with seed = 1"):
        walk(tmp_path / "run", resume=True, seed=2)
    with pytest.raises(EvolevenError, match="holds other files"):
        walk(tmp_path, resume=True)
    assert contents(tmp_path / "run") == before


def test_a_run_has_one_writer(tmp_path, monkeypatch):
    monkeypatch.setattr(runs, "LOCK_WAIT_SECONDS", 0)
    first = open_run(tmp_path, "walk", WalkSettings())
    with first, pytest.raises(EvolevenError, match="another process"):
        walk(tmp_path, resume=True)


def test_default_folders_count_up(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(EvolevenError, match="no run to resume"):
        default_folder("walk", resume=True)
    for number in 2, 10:
        walk(tmp_path / f"runs/walk-{number}")
    assert default_folder("walk", resume=False).name == "walk-11"
    assert default_folder("walk", resume=False).name == "walk-12"
    assert default_folder("walk", resume=True).name == "walk-10"


def test_a_default_folder_that_cannot_be_made_is_explained(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "runs").symlink_to("gone")
    with pytest.raises(EvolevenError, match="cannot keep a run in runs/football-1"):
        default_folder("football", resume=False)


def test_flags_override_a_file_as_windows_saves_it(tmp_path):
    file = tmp_path / "settings.toml"
    file.write_bytes('\ufeffseed = 5\r\ngenerations = 3\r\nname = "Málaga"\r\n'.encode())
    settings = load_settings(WalkSettings, {"seed": 7, "generations": None}, file)
    assert settings == WalkSettings(seed=7, generations=3, name="Málaga")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("generatoins = 3", "did you mean 'generations'"),
        ("seed 3", "line 1"),
        ("seed='x'", "seed"),
        ("generations = true", "generations.*a number"),
    ],
)
def test_a_wrong_settings_file_is_named_with_its_cause(tmp_path, text, message):
    (tmp_path / "bad.toml").write_text(text)
    with pytest.raises(EvolevenError, match=f"bad.toml: .*{message}"):
        load_settings(WalkSettings, {}, tmp_path / "bad.toml")


def test_text_cannot_pass_for_a_formula():
    assert csv_text([["=1+1", -2, "a,b"]]) == '\'=1+1,-2,"a,b"\n'


@pytest.mark.parametrize("score", [float("nan"), float("inf")])
def test_an_individual_refuses_a_score_that_is_not_finite(score):
    with pytest.raises(EvolevenError, match="finite"):
        Individual([1], score)


def test_seeding_leaves_the_callers_stream_alone():
    before = random.getstate()
    with seeded(1):
        random.random()
    assert random.getstate() == before


def test_seeded_threads_do_not_disturb_each_other():
    def draw(seed):
        with seeded(seed):
            time.sleep(0.01)
            return random.random()

    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(draw, range(4))) == list(map(draw, range(4)))


def resave(file, change):
    file.write_bytes(change(file.read_text()).encode())


def interrupted(path):
    with pytest.raises(KeyboardInterrupt):
        walk(path, before_step=interrupt_at_five)
    return path


@pytest.mark.parametrize(
    "change",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.rstrip(),
        lambda text: text + ",\n\n",
        lambda text: re.sub(r"[^,\n]+", r'"\g<0>"', text),
        lambda text: text.replace(",", ";").replace(".", ","),
    ],
    ids=["windows", "no last newline", "empty rows", "quoted", "european"],
)
def test_a_journal_that_was_saved_again_reads_and_resumes_the_same(tmp_path, change):
    walk(tmp_path / "whole")
    rows = load_run(interrupted(tmp_path / "cut")).journal("steps")
    resave(tmp_path / "cut/steps.csv", change)
    assert load_run(tmp_path / "cut").journal("steps") == rows
    walk(tmp_path / "cut", resume=True)
    assert contents(tmp_path / "cut") == contents(tmp_path / "whole")


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("steps.csv", lambda text: re.sub(r"(\.\d\d)\d+", r"\1", text)),
        ("steps.csv", lambda text: "".join(sorted(text.splitlines(True), reverse=True))),
        ("steps.csv", lambda text: re.sub(r"\n2,.*", "", text)),
        ("steps.csv", lambda text: text + "Total,7\n"),
        ("checkpoint.json", lambda text: text.replace('"state":', '"state":1')),
        ("run.json", lambda text: text.replace('"name": "walk"', '"name": "stroll"')),
    ],
    ids=["rounded", "sorted", "row deleted", "row added", "state", "relabelled"],
)
def test_a_file_whose_content_was_changed_is_refused_and_left_alone(tmp_path, name, change):
    resave(interrupted(tmp_path) / name, change)
    before = contents(tmp_path)
    with pytest.raises(EvolevenError, match=name):
        walk(tmp_path, resume=True, name="stroll" if name == "run.json" else "walk")
    assert contents(tmp_path) == before


def test_a_run_goes_on_without_a_journal_but_not_without_its_checkpoint(tmp_path):
    (interrupted(tmp_path) / "steps.csv").unlink()
    walk(tmp_path, resume=True)
    assert [row["generation"] for row in load_run(tmp_path).journal("steps")] == list("56789")
    (tmp_path / "checkpoint.json").unlink()
    with pytest.raises(EvolevenError, match="lost its checkpoint"):
        walk(tmp_path, resume=True)


def test_a_run_replaces_its_own_leader_and_keeps_an_edited_one(tmp_path):
    with open_run(tmp_path, "walk", WalkSettings()) as folder:
        folder.write_best("first")
        folder.write_best("second")
        (tmp_path / "best.json").write_text("mine")
        folder.write_best("third")
    assert (tmp_path / "best.json").read_text() == "third"
    assert contents(tmp_path / "earlier") == {"best.json": b"mine"}
