import evoleven
from evoleven import deadend
from evoleven.base.code_cache import cache_folder


def test_a_tilde_is_the_home_folder(tmp_path, monkeypatch):
    [game] = evoleven.match("swarm", "swarm", half_time=1, log=tmp_path).results
    dogs = deadend.Dogs(genomes=[[0.5] * 47])
    evoleven.draw_formation("4-4-2", tmp_path / "first.svg")  # while fonts are cached at home
    monkeypatch.setenv("HOME", str(tmp_path))
    assert evoleven.stats(f"~/{game.log.name}").complete
    assert evoleven.replay(f"~/{game.log.name}") == game.log.with_suffix(".html")
    assert evoleven.draw_formation("4-4-2", "~/shape.svg") == tmp_path / "shape.svg"
    dogs.save("~/dogs.json")
    assert deadend.load_dogs("~/dogs.json") == dogs


def test_a_tilde_reaches_settings_and_run_folders(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("EVOLEVEN_CACHE", str(cache_folder()))
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / "tiny.toml").write_text("population = 2\noffspring = 2\nhalf_time = 1")
    quick = ("--no-report", "--workers=1", "--out=~/run")
    cli("evolve", "--config=~/tiny.toml", "--generations=0", "--test-games=2", *quick)
    cli("evolve", "--resume", "--generations=1", *quick)
    assert len(evoleven.load_run(tmp_path / "run").logbook) == 2
