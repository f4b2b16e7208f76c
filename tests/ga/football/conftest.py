import pytest

import evoleven

TINY = {"population": 6, "offspring": 6, "rescored": 2, "generations": 4, "half_time": 10}


@pytest.fixture
def evolve(tmp_path):
    """Runs a tiny evolution in this process, in a folder of the test's own."""

    def run(name="run", **options):
        defaults = {**TINY, "test_games": 4, "workers": 1, "report": False}
        if options.get("genes", "table") != "table" or options.get("resume"):
            del defaults["population"]
        return evoleven.evolve(tmp_path / name, **defaults | options)

    return run


@pytest.fixture
def tiny_toml(tmp_path):
    file = tmp_path / "tiny.toml"
    file.write_text("".join(f"{name} = {it}\n" for name, it in {**TINY, "test_games": 4}.items()))
    return file


@pytest.fixture
def outcome():
    """The files of a run that must not depend on how it was run."""
    names = ("best.json", "logbook.csv", "matches.csv", "final_matches.csv", "result.json")
    return lambda folder: {name: (folder / name).read_text() for name in names}
