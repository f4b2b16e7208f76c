import evoleven
from evoleven import deadend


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
