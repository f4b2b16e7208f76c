import pytest

from evoleven.base.errors import EvolevenError
from evoleven.base.files import read_json, write_atomically


def test_a_byte_order_mark_and_crlf_read_like_a_clean_file(tmp_path):
    path = tmp_path / "a.json"
    path.write_bytes('\ufeff{\r\n"name": "Málaga"\r\n}\r\n'.encode())
    assert read_json(path) == {"name": "Málaga"}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b'{"a": 1,\n}', "line [12]"),
        (b'{"a": 1, "a": 2}', "'a' appears twice"),
        ('"é"'.encode("cp1252"), "not UTF-8"),
        (b"[" * 500_000, "nested too deeply"),
        (b" " * (2**20 + 1), "limit of 1 MB"),
    ],
    ids=["syntax", "repeat", "encoding", "nesting", "size"],
)
def test_a_bad_file_is_named_with_the_cause(tmp_path, content, cause):
    path = tmp_path / "bad.json"
    path.write_bytes(content)
    with pytest.raises(EvolevenError, match=f"bad.json: .*{cause}"):
        read_json(path, limit=2**20)


def test_a_failed_write_leaves_nothing_behind(tmp_path):
    (tmp_path / "taken").mkdir()
    with pytest.raises(EvolevenError, match="cannot write"):
        write_atomically(tmp_path / "taken", "text")
    assert [path.name for path in tmp_path.iterdir()] == ["taken"]
