import json
import os
import re
import subprocess
import sys
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.interpolate import LinearNDInterpolator

from evoleven.agent.beliefs.positioning import required_place
from evoleven.agent.team.formation import MAX_SAMPLES
from evoleven.agent.team.formation_file import (
    BUILTIN_FORMATIONS,
    formation_from_json,
    formation_to_json,
    load_formation,
)
from evoleven.agent.team.triangles import positioning_of
from evoleven.base.errors import EvolevenError

STORED = Path(__file__).with_name("formation_v1.json")

NAMES = ["Goalie", *["SideBack"] * 3, *["DefensiveHalf"] * 5, *["CenterForward"] * 2]
ROLES = (0, 0, 0, 0, 1, 1, 1, 1, 1, 2, 2)
BALLS = (0j, 40 + 30j, 40 - 30j)
LINEUPS = tuple(tuple(complex(7 * n - 50, n - 5) + b / 10 for n in range(11)) for b in BALLS)


def xy(place):
    return f"{place.real:g} {place.imag:g}"


def numbered(rows):
    return "".join(f"{number} {row}\n" for number, row in enumerate(rows, 1))


def point(place):
    return {"x": place.real, "y": place.imag}


def helios(names=NAMES):
    return {
        "method": "DelaunayTriangulation",
        "role": [{"number": n, "name": name, "type": "Unknown"} for n, name in enumerate(names, 1)],
        "data": [
            {"ball": point(ball), **{str(n): point(p) for n, p in enumerate(lineup, 1)}}
            for ball, lineup in zip(BALLS, LINEUPS, strict=True)
        ],
    }


def blocks(version, roles):
    samples = "".join(
        f"----- {n} -----\nBall {xy(BALLS[n])}\n{numbered(map(xy, LINEUPS[n]))}" for n in range(3)
    )
    return (
        f"# saved today\nFormation DelaunayTriangulation {version}\n"
        f"Begin Roles\n{numbered(roles)}End Roles\nBegin Samples 2 3\n{samples}End Samples\nEnd\n"
    )


def cells(places):
    return ",".join(xy(place).replace(" ", ",") for place in places)


CSV_ROLES = f"RoleNumber,1,2,3,4,5,6,7,8,9,10,11\nRoleName,{','.join(NAMES)}\n"
CSV = (
    f"# today\nMethod,DelaunayTriangulation\n{CSV_ROLES}Marker{',0' * 11}\n"
    + "SampleData\nSize,3\nidx,ballX\n"
    + "".join(f"{n},{cells((BALLS[n], *LINEUPS[n]))}\n" for n in range(3))
)
SAMPLED = {
    "helios": json.dumps(helios(), indent=1),
    "text 1": f"Formation DelaunayTriangulation\n{' 0 '.join(NAMES)} 0\n"
    + "".join(" ".join(map(xy, (BALLS[n], *LINEUPS[n]))) + "\n" for n in range(3)),
    "text 2": blocks(2, [f"{name} 0" for name in NAMES]),
    "text 3": blocks(3, ["G A 0 x x", *(f"{('DF', 'MF', 'FW')[r]} A 0 x x" for r in ROLES[1:])]),
    "csv": CSV,
    "csv from a spreadsheet": re.sub(r"(?m)$", ";;", CSV.replace(",", ";")).replace(
        "Size", '"Size"'
    ),
}
STATIC = "Formation Static\n" + numbered(f"{NAMES[n]} {xy(LINEUPS[0][n])}" for n in range(11))
ATTRACTION = STATIC.replace("Static", "UvA // remark") + "".join(
    f"{name} 0.5 0.25 {int(name == 'SideBack')} -50 30\n" for name in dict.fromkeys(NAMES)
)
# One hidden unit follows the ball's y, and moves the player's y.
WEIGHTS = [0, 4, -2, *[0] * 27, *[0] * 11, 2, *[0] * 9, -1]
NETWORK = (
    f"Formation BPN\nplayer 1 -1\nRole Goalie\n{' '.join(map(str, WEIGHTS[:-1]))} -2\n"
    + "".join(f"player {n} 1\n" for n in range(2, 12))
    + "End\n"
)
TEXTS = [*SAMPLED.values(), STATIC, ATTRACTION, NETWORK, STORED.read_text()]


@pytest.fixture(scope="module")
def load(tmp_path_factory):
    path = tmp_path_factory.mktemp("formations") / "shape.conf"

    def load(text):
        path.write_bytes(text.encode())
        return load_formation(path)

    return load


def test_a_stored_file_opens():
    formation = load_formation(STORED)
    assert formation.name == "wedge"
    assert formation.roles == (0, 0, 0, 0, 0, 1, 1, 1, 2, 2, 2)
    assert (formation.start[1], formation.balls[0]) == (-22 - 6j, -36)
    assert formation.lineups[2][10] == 42 + 6j


@pytest.mark.parametrize("name", BUILTIN_FORMATIONS)
def test_built_ins_have_the_shape_they_name_and_survive_json(name):
    formation = load_formation(name)
    assert "-".join(str(formation.roles[1:].count(role)) for role in range(3)) == name
    assert (
        formation_from_json(json.loads(json.dumps(formation_to_json(formation))), "") == formation
    )


@pytest.mark.parametrize("form", SAMPLED)
def test_outside_forms_give_their_samples_and_a_legal_kick_off(load, form):
    formation = load(SAMPLED[form])
    assert (formation.roles, formation.balls) == (ROLES, BALLS)
    assert np.allclose(formation.lineups, LINEUPS)
    assert all(-52.5 < place.real < 0 and abs(place) > 9.15 for place in formation.start)
    assert len(set(formation.start)) == 11


@pytest.mark.parametrize("text", TEXTS, ids=range(len(TEXTS)))
def test_a_file_saved_on_windows_reads_the_same(load, text):
    assert load("\ufeff\r\n" + text.replace("\n", " \r\n")) == load(text)


def test_players_without_telling_names_get_roles_by_depth(load):
    formation = load(numbered(map(xy, LINEUPS[0])))
    assert formation.roles == (0, 0, 0, 0, 1, 1, 1, 2, 2, 2, 2)
    assert formation.lineups == load(STATIC).lineups == LINEUPS[:1]


def test_a_static_csv_file_reads_like_a_static_text_file(load):
    assert load(f"Method,Static\n{CSV_ROLES}Position,{cells(LINEUPS[0])}\n") == load(STATIC)


def test_a_goalie_with_another_number_becomes_player_one():
    formation = formation_from_json(helios([*NAMES[1:3], "Goalie", *NAMES[3:]]), "")
    assert formation.lineups[0][:3] == (LINEUPS[0][2], *LINEUPS[0][:2])


def test_formulas_are_sampled(load):
    attracted = positioning_of(load(ATTRACTION))
    assert required_place(attracted, 8, 20 + 8j) == pytest.approx(6 + 10 + 3j + 2j, abs=0.01)
    assert required_place(attracted, 10, 45) == pytest.approx(30 + 5j)  # held at its limit
    assert required_place(attracted, 3, -52.5).real == pytest.approx(-50)
    network = positioning_of(load(NETWORK))
    # On the long axis the hidden unit gives 1/2, so the output is sigmoid(-1) of 78 m.
    assert required_place(network, 0, 0) == pytest.approx(-18.02j)
    assert required_place(network, 1, 17j) == pytest.approx(required_place(network, 0, -17j) * -1)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "not a formation file"),
        ("[]", "a formation is a JSON object"),
        ("Formation Magic", "line 1: unknown method 'Magic'"),
        ("Method,KNN", "line 1: unknown method 'KNN'"),
        (CSV.replace("Size,3", "Size,4"), "ends where .*'3'"),
        (CSV.replace("Size,3", "Size,2"), "line 11: text after the end"),
        ("# X_pos\n0\n-50 -16", "this is UvA Trilearn's"),
        (STATIC.replace("-43", "nan"), "line 3: 'nan' is not a number"),
        (STATIC.replace("-43", "-430"), r"player 2 at \(-430, -4\) is off the pitch"),
        (STATIC + STATIC, "line 13: text after the end"),
        (SAMPLED["text 2"][:-20], "shape.conf: line 55"),
        (SAMPLED["text 2"].replace("End Samples\nEnd\n", ""), "ends where .*'End Samples'"),
        (SAMPLED["text 2"].replace("Ball 40 30", "Ball 0 0"), "samples 0 and 1 .* same place"),
        (SAMPLED["helios"].replace('"7"', '"17"'), "data.0.7: Field required"),
        (SAMPLED["helios"].replace('"number": 7', '"number": 8'), "must appear once"),
        (TEXTS[-1].replace("[-22, -6], ", ""), "start: 10 players instead of 11"),
        (TEXTS[-1].replace("[-22, -6]", "[22, -6]"), "player 2 is in the rival half"),
        (TEXTS[-1].replace("[-36, 0]", "[NaN, 0]"), "sample 0: the ball .* off the pitch"),
        (TEXTS[-1].replace('"forward"', '"foward"'), "player 9 .* did you mean 'forward'"),
        (TEXTS[-1].replace('"version": 1', '"version": 2'), "needs a newer Evoleven"),
    ],
    ids=lambda value: value[:20],
)
def test_a_wrong_file_gets_the_place_and_the_cause(load, text, message):
    with pytest.raises(EvolevenError, match=message) as caught:
        load(text)
    assert "shape.conf" in str(caught.value)


def test_a_misspelt_name_gets_a_suggestion():
    with pytest.raises(EvolevenError, match="did you mean '4-4-2'"):
        load_formation("442")


def test_more_samples_than_the_record_holds_are_refused():
    count = MAX_SAMPLES + 1
    balls = tuple(complex(n / 20) for n in range(count))
    with pytest.raises(EvolevenError, match="1 to 512"):
        replace(load_formation("4-4-2"), balls=balls, lineups=LINEUPS[:1] * count)


@given(st.data())
def test_a_damaged_file_is_refused_or_safe_to_use(load, data):
    words = data.draw(st.sampled_from(TEXTS)).split(" ")
    junk = st.sampled_from(["", "\n", "1e999", "-1e308", "9" * 400, "null", "[", "End", "\0", "0"])
    for index in data.draw(st.lists(st.integers(0, len(words) - 1), min_size=1, max_size=3)):
        words[index] = data.draw(junk)
    with suppress(EvolevenError):
        assert abs(required_place(positioning_of(load(" ".join(words))), 10, 3 + 4j)) < 70


def with_samples(balls):
    places = np.random.default_rng(0).uniform(-30, 30, (len(balls), 22)).view(complex)
    lineups = tuple(map(tuple, places.tolist()))
    return replace(load_formation("4-4-2"), balls=tuple(balls), lineups=lineups)


# Samples on a coarse lattice are often in a row or on a circle, which is the hard case.
lattice = st.builds(lambda x, y: complex(10.5 * x, 11 * y), st.integers(-5, 5), st.integers(-3, 3))


@given(st.lists(lattice, min_size=1, max_size=40, unique=True))
def test_each_sample_gives_its_own_places(balls):
    formation = with_samples(balls)
    for ball, lineup in zip(balls, formation.lineups, strict=True):
        assert required_place(positioning_of(formation), 4, ball) == pytest.approx(lineup[4])


@pytest.mark.parametrize("count", [3, 20, MAX_SAMPLES])
def test_lookup_is_linear_inside_and_nearest_outside(count):
    random = np.random.default_rng(count)
    corners = random.uniform([-50, -34], [50, 34], (count, 2))
    balls = corners.view(complex).ravel()
    formation = with_samples(balls.tolist())
    positioning, places = positioning_of(formation), np.array(formation.lineups)[:, 7]
    linear = LinearNDInterpolator(corners, places)
    for x, y in random.uniform(-70, 70, (300, 2)):
        expected = linear(x, y)
        if np.isnan(expected):
            expected = places[abs(balls - complex(x, y)).argmin()]
        assert required_place(positioning, 7, complex(x, y)) == pytest.approx(expected)


def test_kept_triangles_spare_an_import_and_damaged_ones_are_made_again(tmp_path):
    program = (
        "import sys, zlib, evoleven; from evoleven.agent.team.triangles import positioning_of;"
        "mesh = positioning_of(evoleven.load_formation('4-4-2'))['triangles'];"
        "print(zlib.crc32(mesh.tobytes()), 'scipy.spatial' in sys.modules)"
    )

    def start():
        environment = os.environ | {"EVOLEVEN_CACHE": str(tmp_path)}
        return subprocess.check_output([sys.executable, "-c", program], env=environment).split()

    made, imported = start()
    assert imported == b"True" and start() == [made, b"False"]
    [kept] = tmp_path.glob("*/triangles-*")
    damaged = bytearray(kept.read_bytes())
    damaged[300] ^= 1
    kept.write_bytes(damaged)
    assert start() == [made, b"True"]


def test_the_command_draws_converts_and_spares_other_files(cli, tmp_path):
    (tmp_path / "theirs.conf").write_text(SAMPLED["helios"])
    printed = cli("formation", "theirs.conf", "--out", "shape.svg", "--json").stdout
    assert formation_from_json(json.loads(printed), "") == load_formation(tmp_path / "theirs.conf")
    assert ">theirs</text>" in (tmp_path / "shape.svg").read_text()
    (tmp_path / "photo.png").write_text("mine")
    assert "did not draw it" in cli("formation", "4-4-2", "--out", "photo.png", status=1).stderr
    assert (tmp_path / "photo.png").read_text() == "mine"
