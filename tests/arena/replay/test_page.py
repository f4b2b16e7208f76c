import gzip
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import evoleven
from evoleven.agent.beliefs.world import PASS
from evoleven.agent.mind.table import situations
from evoleven.arena.filming import write_match_replay
from evoleven.arena.job import Rules
from evoleven.arena.logs.game_log import State
from evoleven.arena.logs.reader import read_log
from evoleven.arena.logs.thoughts import WEIGHING_MESSAGE
from evoleven.arena.replay.page import replay_page
from tests.browsers import SIZES, until

RECORDING = Path(__file__).parents[1] / "logs" / "rcssserver_goal.rcg.gz"
FIRST_VERSION = Path(__file__).parents[1] / "logs" / "evoleven_v1.rcg.gz"
MARKUP = "</script><img/src=x/onerror=document.title=1>"


@pytest.fixture(scope="module")
def game(tmp_path_factory):
    """The page and log of a game between two experts' files, which hold the same name."""
    folder = tmp_path_factory.mktemp("game")
    files = folder / "first.json", folder / "second.json"
    for file, name in zip(files, ("expert", "champion"), strict=True):
        evoleven.save_team(replace(evoleven.load_team(name), name="evolved"), file)
    [result] = evoleven.match(*files, half_time=40, log=folder, workers=1).results
    return evoleven.replay(result.log), read_log(result.log)


def show(tab, page, fragment="", size="desktop"):
    tab.open(page, fragment, size)
    until(lambda: tab.one("#clock"))


def page_of(log, folder):
    (folder / "game.html").write_text(replay_page(log), encoding="utf-8")
    return folder / "game.html"


def on_pitch(place):
    return 0.5 + place.real / 115, 0.5 + place.imag / 76


def colour_at(tab, place):
    x, y = on_pitch(place)
    pixel = f"it.getContext('2d').getImageData({x} * it.width, {y} * it.height, 1, 1)"
    return tab.one("#pitch", f"[...{pixel}.data]")[:3]


def set_control(tab, selector, value, event="change"):
    tab.one(selector, f"(it.focus(), it.value = '{value}', it.dispatchEvent(new Event('{event}')))")


def frame_shown(tab):
    return tab.one("#scrub", "it.valueAsNumber")


def is_playing(tab):
    return tab.one("#play", "it.ariaLabel") == "Pause"


def a_long_pass(log):
    """Its frame, and the passer's weighing."""
    frames, weighed = log.thoughts[WEIGHING_MESSAGE]
    passes = weighed["options"][:, PASS]
    made = (weighed["played"] == PASS) & (weighed["touches"] == 1) & (passes["receiver"] >= 0)
    made &= (log.cell[frames, weighed["player"]] >= 0) & (weighed["player"] >= 11)
    best = (made * abs((passes["x"] + 1j * passes["y"]) / 10 - log.ball[frames])).argmax()
    assert made[best]
    return int(frames[best]), weighed[best]


def test_a_real_log_plays_and_obeys_the_controls(tab, tmp_path):
    log = read_log(RECORDING)
    show(tab, evoleven.replay(RECORDING, tmp_path / "game.html"))
    assert tab.one("#score") == "0 \N{EN DASH} 1"
    assert tab.each("#status span") == ["1:38", "Play on", "cycle 985"]
    assert "incomplete" in tab.one(".notice")

    set_control(tab, "#scrub", 35, "input")
    tab.press("ArrowRight")
    assert tab.one("#cycle") == "cycle 1021"
    assert colour_at(tab, log.ball[36]) == [255, 255, 255]

    grass = colour_at(tab, log.ball[23])
    assert not tab.one("#heat-key", "it.offsetWidth")
    tab.press("h")
    assert grass[0] < 60 < 200 < colour_at(tab, log.ball[23])[0]
    assert tab.one("#heat-key", "it.offsetWidth")

    set_control(tab, "#heat", "left")
    tab.press("ArrowUp")
    assert tab.each("#speed, #heat", "it.value") == ["4", "left"]
    tab.click("#goals button")
    until(lambda: frame_shown(tab) == len(log.time) - 1 and not is_playing(tab))
    assert (tab.one("#score"), tab.one("#mode")) == ("1 \N{EN DASH} 1", "Goal · Reds")

    tab.press("Home")
    tab.press("ArrowDown")
    tab.press(" ")
    until(lambda: frame_shown(tab))
    tab.press(" ")
    assert not is_playing(tab)


def test_a_kick_is_named_and_explained_in_the_cycle_in_which_it_is_drawn(tab, game):
    page, log = game
    frame, weighed = a_long_pass(log)
    player, option = int(weighed["player"]), weighed["options"][PASS]
    assert log.state[frame + 1, player] & State.KICK
    show(tab, page)
    set_control(tab, "#scrub", frame, "input")
    halfway = (log.ball[frame] + complex(option["x"], option["y"]) / 10) / 2
    before = colour_at(tab, halfway)

    tab.click("#pitch", *on_pitch(log.place[frame, player]))
    name = f"Pass to {option['receiver'] - 10}"
    assert tab.one("#action") == name
    assert tab.each("#options .played td")[:2] == [name, f"{option['chance']}%"]
    assert len(tab.each("#options tr")) == (weighed["options"]["chance"] >= 0).sum()
    assert colour_at(tab, halfway)[1] > max(before[1], 230)
    assert "I have the ball" in tab.each("#reasons li")
    assert tab.one("#outcome") and "believe it to be" in tab.one("#belief")

    tab.click("#step-back")
    tab.click("#next-kick")
    assert (frame_shown(tab), tab.one("#action")) == (frame, name)


def test_a_player_off_the_ball_gives_their_reasons_also_from_a_log_of_version_one(tab, tmp_path):
    log, player = read_log(FIRST_VERSION), 14
    frame = int(np.flatnonzero(log.cell[:, player] >= 0)[-1])
    situation = situations(log.legends[1].features)[log.cell[frame, player]]
    assert (situation["place"], situation["closest"]) == ("own", "mate")
    show(tab, page_of(log, tmp_path), f"#cycle={log.time[frame]}")
    facing = 1j ** ((log.body[frame, player] + log.neck[frame, player]) / 90)
    ahead, behind = (log.place[frame, player] + 4 * way * facing for way in (1, -1))
    before = colour_at(tab, ahead), colour_at(tab, behind)

    tab.click("#pitch", *on_pitch(log.place[frame, player]))
    assert colour_at(tab, ahead)[0] > before[0][0] and colour_at(tab, behind) == before[1]
    assert tab.one("#action") == "Go back to my place"
    assert tab.each("#reasons li")[2:4] == [
        "I am in our end",
        "the one going for the ball is a mate",
    ]
    assert not tab.one("#belief")
    assert tab.each("header bdi") == ["scripted (left)", "scripted (right)"]


def test_the_address_keeps_the_moment_the_player_and_the_heat_map(tab, game, tmp_path):
    _, log = game
    page = page_of(replace(log, time=np.arange(len(log.time)) // 3), tmp_path)
    show(tab, page, "#cycle=soon&player=<b>&heat=9&stopped=-4")
    assert frame_shown(tab) == 0
    set_control(tab, "#chosen", 15)
    set_control(tab, "#heat", "player")
    set_control(tab, "#scrub", 302, "input")
    address = "#cycle=100&stopped=2&player=right-5&heat=player"
    until(lambda: tab.run("location.hash") == address)
    show(tab, page, address)
    assert tab.each("#scrub, #heat, #chosen", "it.value") == ["302", "player", "15"]
    assert [Path(name).name for name in tab.each("header bdi")] == ["first.json", "second.json"]


def test_every_goal_offence_and_card_can_be_reached(tab, game, tmp_path):
    _, log = game
    goals, state = np.zeros_like(log.goals), log.state.copy()
    mode = np.full(len(log.time), "play_on", object)
    goals[300:, 0], goals[600:, 1], mode[100:110], mode[200:210] = 1, 1, "offside_l", "foul_push_r"
    state[201:, 13] |= State.YELLOW_CARD
    show(tab, page_of(replace(log, goals=goals, mode=mode, state=state), tmp_path))
    set_control(tab, "#speed", 0.25)
    set_control(tab, "#scrub", 290, "input")
    for goal in 300, 600:
        tab.click("#next-goal")
        assert goal - 50 <= frame_shown(tab) < goal - 10

    tab.click("summary")
    assert tab.each("#offences b") == ["Offside", "Foul", "Yellow card, 3"]
    assert tab.each("#offences button", "it.className") == ["left", "right", "right"]
    rows = "[it.cells[1].innerText, parseFloat(it.style.getPropertyValue('--share'))]"
    shares = dict(tab.each("#statistics tr", rows))
    assert (shares["Offsides"], shares["Fouls"], shares["Yellow cards"]) == (100, 0, 0)
    left, right = tab.each("#statistics tr:nth-child(6) td", "parseFloat(it.innerText)")
    assert shares["Distance to ball"] == pytest.approx(100 * right / (left + right), abs=0.7)


def test_the_pitch_and_every_control_are_in_view_at_every_size(tab, game):
    page, log = game
    frame, weighed = a_long_pass(log)
    show(tab, page, f"#cycle={log.time[frame]}&player=right-{weighed['player'] - 10}&heat=ball")
    for size, (width, height) in SIZES.items():
        tab.resize(size)
        tab.keep_picture(f"replay-{size}")
        assert not tab.overflows()
        for box in tab.boxes("#pitch, #scrub, #controls > *, #choosing > *, #action"):
            assert 0 <= box["left"] < box["right"] <= width, size
            assert 0 <= box["top"] < box["bottom"] <= height, size
        assert tab.boxes("#pitch")[0]["width"] > 320 and tab.boxes("#heat")[0]["width"] > 125


def test_markup_in_a_name_stays_text_and_fits_a_phone(tab, tmp_path):
    log = tmp_path / "game.rcg"
    log.write_bytes(gzip.decompress(RECORDING.read_bytes()).replace(b"Reds", MARKUP.encode()))
    show(tab, evoleven.replay(log), size="phone")
    tab.press("End")
    assert tab.each("#left-name, #mode") == [MARKUP, f"Goal · {MARKUP}"]
    assert tab.run("document.title").startswith(MARKUP)
    assert not tab.each("img") and not tab.overflows()


def test_two_teams_give_a_page_and_nothing_else(tmp_path):
    teams = map(evoleven.load_team, ("scripted", "swarm"))
    write_match_replay(*teams, tmp_path / "game.html", Rules(half_time=2))
    [page] = tmp_path.iterdir()
    assert '<bdi id="right-name">swarm</bdi>' in page.read_text()


def test_the_command_replaces_only_its_own_pages(cli, tmp_path):
    log = shutil.copy(RECORDING, tmp_path / "game.rcg.gz")
    evoleven.replay(log)
    assert "game.html" in cli("replay", log).stdout
    with pytest.raises(evoleven.EvolevenError, match="did not draw it"):
        evoleven.replay(log, log)
    assert log.read_bytes() == RECORDING.read_bytes()
