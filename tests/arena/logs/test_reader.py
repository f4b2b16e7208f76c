import gzip
import json
import re
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from evoleven.agent.rules.modes import NUMBERED_MODES
from evoleven.arena.logs import reader
from evoleven.arena.logs.reader import read_log
from evoleven.arena.logs.stats import log_stats
from evoleven.arena.replay.page import replay_page
from evoleven.base.errors import EvolevenError

# The last 40 cycles before a goal, as rcssserver 19 logged them.
RECORDING = Path(__file__).with_name("rcssserver_goal.rcg.gz")
TEXT = gzip.decompress(RECORDING.read_bytes())
# The same nine cycles without noise, as rcssserver 19 logged them in each form.
FORMS = {
    form: gzip.decompress(RECORDING.with_name(f"rcssserver_{form}.rcg.gz").read_bytes())
    for form in ("text", "json", "binary")
}


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("logs") / "game.rcg"

    def read(content):
        path.write_bytes(content)
        return read_log(path)

    return read


def test_a_recording_of_rcssserver_is_read():
    log = read_log(RECORDING)
    assert (log.names, log.score, log.complete) == (("Reds", "Blues"), (1, 1), False)
    assert log.time.tolist() == [*range(985, 1025), 1024, 1024, 1024]
    assert list(log.mode[log.mode_changes()]) == ["play_on", "goal_l"]
    assert log.goals[38:40].tolist() == [[0, 1], [1, 1]]
    assert (log.ball[0], log.ball_velocity[0]) == (25.9414 - 24.3684j, 0.9878 - 1.0464j)
    assert (log.state[0, :2].tolist(), log.place[0, 1]) == ([0x9, 0x1], 0.4649 - 15.4865j)
    posture = [track[0, 1] for track in (log.body, log.neck, log.view_width, log.stamina)]
    assert posture == pytest.approx([-163.862, 89, 120, 7971.68])


def version_5(text):
    return re.sub(rb" \(fp [^)]*\)| \d+(?=\)\))", b"", text).replace(b"ULG6", b"ULG5")


def version_4(text):
    return re.sub(rb"(\(s \S+ \S+ \S+) [^)]+", rb"\1", version_5(text)).replace(b"ULG5", b"ULG4")


@pytest.mark.parametrize(
    "save",
    [
        version_5,
        version_4,
        lambda text: b"\xef\xbb\xbf" + text.replace(b"\n", b"\r\n"),
        lambda text: text.replace(b"\n", b"\n\n").rstrip(),
        lambda text: text.replace(b" (v h", b" 12.5 -3e-05 (v h"),  # everyone points
        lambda text: text.replace(b"(f l ", b"(fl ").replace(
            b"(f r ", b"(fr "
        ),  # as librcsc writes it
        lambda text: text.replace(b"(show 990", b'(msg 9 1 "(hi "x")")\n(draw 9 (x))\n(show 990'),
    ],
)
def test_other_versions_and_savings_read_the_same(read, save):
    clean, saved = read(TEXT), read(save(TEXT))
    for field in ("time", "ball", "state", "place", "neck", "view_width", "stamina"):
        assert np.array_equal(getattr(saved, field), getattr(clean, field))


@pytest.mark.parametrize(
    "content",
    [
        FORMS["binary"],
        FORMS["json"],
        FORMS["json"] + b"\n]\n",
        b"\xef\xbb\xbf" + json.dumps(json.loads(FORMS["json"] + b"]"), indent=2).encode(),
        json.dumps(json.loads(FORMS["json"] + b"]")).encode(),
    ],
    ids=["binary", "json", "closed", "indented", "one line"],
)
def test_every_form_gives_the_same_game(read, content):
    text, other = read(FORMS["text"]), read(content)
    assert (other.names, other.ball_decay, list(other.mode)) == (("L", "R"), 0.94, list(text.mode))
    assert len(text.time) == 9 and text.ball[-1] and text.neck.any()
    for field in (
        "time",
        "ball",
        "ball_velocity",
        "state",
        "place",
        "body",
        "neck",
        "view_width",
        "stamina",
    ):
        assert getattr(other, field) == pytest.approx(getattr(text, field), abs=0.01)


@pytest.mark.parametrize("form", ["json", "binary"])
@given(share=st.floats(0.5, 1), junk=st.binary(max_size=3))
def test_other_forms_cut_short_are_read_and_damaged_ones_do_no_harm(read, form, share, junk):
    content = FORMS[form]
    cut = int(share * len(content))
    log = read(content[:cut])
    assert np.array_equal(log.place, read(content).place[: len(log.time)])
    assert len(log.time) >= 9 * share - 3
    with suppress(EvolevenError):
        log_stats(read(content[:cut] + junk + content[cut + 1 :]))


def test_a_binary_log_has_its_penalties_counted_and_no_yellow_cards(read):
    modes = [
        "setup_l",
        "taken_l",
        "score_l",
        "setup_r",
        "score_r",
        "setup_l",
        "miss_l",
        "setup_r",
        "taken_r",
    ]
    numbers = [NUMBERED_MODES.index(f"penalty_{mode}") for mode in modes] + [2]  # then time_over
    stats = log_stats(read(FORMS["binary"] + b"".join(b"\0\5%c" % each for each in numbers)))
    assert (stats.left.shoot_out_goals, stats.right.shoot_out_goals) == (1, 2)
    assert stats.left.yellow_cards is None


def test_a_shoot_out_is_not_counted_as_play(read):
    before, after = TEXT.split(b"(show 1000 ")
    shoot_out = b"(playmode 1000 penalty_setup_l)\n(show 1000 " + after
    whole, play = log_stats(read(before + shoot_out)), log_stats(read(before))
    assert whole.cycles == 1000
    assert replace(whole.left, goals=0) == play.left != replace(log_stats(read(TEXT)).left, goals=0)


def test_a_player_left_out_of_a_line_is_absent(read):
    log = read(re.sub(rb" \(\(r 3\).*?\)\)", b"", TEXT))
    assert log_stats(log).absence == "right player 3 was missing at cycle 985"
    assert np.array_equal(log.place[:, 14:], read(TEXT).place[:, 14:])


@given(st.integers(TEXT.index(b"(show 986"), len(TEXT)))
def test_a_log_cut_anywhere_keeps_its_whole_cycles(read, length):
    whole = len(re.findall(rb"\(show .*\)\)\)$", TEXT[:length], re.MULTILINE))
    log = read(TEXT[:length])
    assert (len(log.time), log.complete) == (whole, False)


def test_a_gzip_file_cut_short_is_read_as_far_as_it_goes(read):
    packed = RECORDING.read_bytes()
    assert 10 < len(read(packed[: len(packed) // 2]).time) < 30


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "not a game log"),
        (b"ULG\x03\x00\x77", "record 1 is damaged"),
        (FORMS["json"].replace(b'"x":', b'"x"', 1), "entry 25 of the JSON array is damaged"),
        (FORMS["json"].replace(b'"unum":3', b'"unum":13', 1), "entry 25 of the JSON array"),
        (b'JSON\n[{"type":"header"}', "JSON game log from before rcssserver 19"),
        (b"ULG\x02\x00\x07", "binary game log of version 2"),
        (b"\x00\x01\x00\x00", "binary game log of version 1"),
        (b"ULG7\n", "unknown version"),
        (b"[1, 2]", "this is JSON, but not"),
        (gzip.compress(b"0,0\tRecv A_1: (init A)\n"), r"commands \(.rcl\)"),
        (b"ULG6\n", "ends before the first cycle"),
        (b"\x1f\x8b" + TEXT, "damaged gzip"),
        (TEXT.replace(b"(show 986 ((b) ", b"(show 986 ((b) x"), "line 25: damaged"),
        (TEXT.replace(b"((r 5)", b"((r 4)"), "line 24: damaged"),
        (TEXT.replace(b"((r 5)", b"((r 5"), "line 24: damaged"),
        (TEXT.replace(b"(v h 180)", b"(v h nan)"), "cycle 985: an impossible number"),
        (gzip.compress(b"ULG6\n" + b"(" * 10**6), "line 2: longer than the limit"),
        (gzip.compress(b"ULG6\n" + b"\n" * 10**6), "larger than the limit"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_read_is_refused_by_name(read, content, message):
    with pytest.raises(EvolevenError, match=f"game.rcg: .*{message}"):
        read(content)


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_the_size_limit_counts_decompressed_bytes(read, monkeypatch, pack):
    monkeypatch.setattr(reader, "MAX_BYTES", len(TEXT) // 2)
    with pytest.raises(EvolevenError, match="larger than the limit"):
        read(pack(TEXT))


SHORT = b"\n".join([b"ULG6", *TEXT.split(b"\n")[-9:]])
JUNK = [b"", b" ", b"\n", b"(", b")", b"-", b"e99", b"9" * 30, b"\xff", b"\0", b"f" * 7]


@given(st.lists(st.tuples(st.integers(0, len(SHORT)), st.integers(0, 9), st.sampled_from(JUNK))))
def test_a_damaged_log_is_refused_or_usable(read, edits):
    content = bytearray(SHORT)
    for start, length, junk in edits[:3]:
        content[start : start + length] = junk
    with suppress(EvolevenError):
        assert not re.search(r"\b(NaN|nan|Infinity) ?[%m,]", replay_page(read(content)))
