import gzip
import shutil
from pathlib import Path

import pytest

import evoleven
from evoleven.agent.mind.table import situations
from evoleven.arena.job import MatchJob, Rules, fixtures
from evoleven.arena.logs.reader import read_log
from evoleven.arena.play import play_job
from evoleven.arena.replay.match import write_match_replay

RECORDING = Path(__file__).parents[1] / "logs" / "rcssserver_goal.rcg.gz"
MARKUP = "</script><img/src=x/onerror=document.title=1>"


@pytest.fixture
def show(browser):
    page, faults = browser.new_page(), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: message.type != "error" or faults.append(message.text))
    page.on("request", lambda request: request.is_navigation_request() or faults.append(request))

    def show(path):
        page.goto(path.as_uri())
        page.locator("#clock:not(:empty)").wait_for()
        return page

    yield show
    page.close()
    assert not faults


def on_screen(page, place):
    box = page.locator("#pitch").bounding_box()
    x, y = 0.5 + place.real / 115, 0.5 + place.imag / 76
    return {"x": x * box["width"], "y": y * box["height"]}


def colour_at(page, place):
    read = "(canvas, at) => [...canvas.getContext('2d').getImageData(at.x, at.y, 1, 1).data]"
    return page.locator("#pitch").evaluate(read, on_screen(page, place))[:3]


def test_a_real_log_plays_and_obeys_the_controls(show, tmp_path):
    page, log = show(evoleven.replay(RECORDING, tmp_path / "game.html")), read_log(RECORDING)
    assert page.inner_text("#score") == "0 \N{EN DASH} 1"
    assert page.inner_text("#status").split("\n") == ["1:38", "Play on", "cycle 985"]
    assert "incomplete" in page.inner_text(".notice")

    page.locator("#scrub").fill("35")
    page.keyboard.press("ArrowRight")
    assert page.inner_text("#cycle") == "cycle 1021"
    assert colour_at(page, log.ball[36]) == [255, 255, 255]

    grass = colour_at(page, log.ball[23])
    page.keyboard.press("h")
    assert grass[0] < 60 < 200 < colour_at(page, log.ball[23])[0]

    page.keyboard.press("ArrowUp")
    assert page.input_value("#speed") == "4"
    page.click("#goals button")
    page.get_by_label("Pause", exact=True).wait_for()
    page.get_by_label("Play", exact=True).wait_for()  # it stops at the end
    assert page.inner_text("#score") == "1 \N{EN DASH} 1"
    assert page.inner_text("#mode") == "Goal · Reds"

    page.keyboard.press("Home")
    page.keyboard.press("ArrowDown")
    page.keyboard.press(" ")
    page.locator("#cycle", has_not_text="985").wait_for()
    page.keyboard.press(" ")
    assert page.get_attribute("#play", "aria-label") == "Play"


def test_markup_in_a_name_stays_text_and_fits_a_phone(show, tmp_path):
    log = tmp_path / "game.rcg"
    log.write_bytes(gzip.decompress(RECORDING.read_bytes()).replace(b"Reds", MARKUP.encode()))
    page = show(evoleven.replay(log))
    page.set_viewport_size({"width": 360, "height": 740})
    page.keyboard.press("End")
    assert page.inner_text("#left-name") == MARKUP
    assert page.inner_text("#mode") == f"Goal · {MARKUP}"
    assert page.title().startswith(MARKUP)
    assert page.locator("img").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_clicking_our_player_shows_what_they_perceived_and_chose(show, tmp_path):
    team = evoleven.load_team("scripted")
    [result] = play_job(MatchJob(team, team, fixtures(1, 0), Rules(half_time=10), tmp_path))
    page, log = show(evoleven.replay(result.log)), read_log(result.log)
    frame, player = (log.cell[:, 14] >= 0).nonzero()[0][30], 14
    cell = log.cell[frame, player]
    page.locator("#scrub").fill(str(frame))
    facing = 1j ** ((log.body[frame, player] + log.neck[frame, player]) / 90)
    ahead, behind = (log.place[frame, player] + 4 * way * facing for way in (1, -1))
    before = colour_at(page, ahead), colour_at(page, behind)

    page.click("#pitch", position=on_screen(page, log.place[frame, player]))
    assert colour_at(page, ahead)[0] > before[0][0]
    assert colour_at(page, behind) == before[1]
    action = team.actions[team.tables[0][cell]]
    assert page.inner_text("#action") == action.replace("_", " ").capitalize()
    situation = situations(team.features)[cell]
    assert page.locator("#facts dd").all_inner_texts()[:6] == [*situation.values(), str(cell)]


def test_two_teams_give_a_page_and_nothing_else(tmp_path):
    teams = map(evoleven.load_team, ("scripted", "swarm"))
    write_match_replay(*teams, tmp_path / "game.html", Rules(half_time=2))
    [page] = tmp_path.iterdir()
    assert '<span id="right-name">swarm</span>' in page.read_text()


def test_the_command_replaces_only_its_own_pages(cli, tmp_path):
    log = shutil.copy(RECORDING, tmp_path / "game.rcg.gz")
    evoleven.replay(log)
    assert "game.html" in cli("replay", log).stdout
    with pytest.raises(evoleven.EvolevenError, match="did not draw it"):
        evoleven.replay(log, log)
    assert log.read_bytes() == RECORDING.read_bytes()
