import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import evoleven.base

SOURCES = {
    "__init__.py": "",
    "constants.py": "STEP = 1\n",
    "callee.py": (
        "from evoleven.agent.constants import (\n    STEP,\n)\n"
        "from evoleven.base.jit import kernel\n"
        "@kernel\ndef bump(x):\n    return x + STEP\n"
    ),
    "entry.py": (
        "from evoleven.agent import callee\nfrom evoleven.base.jit import entry_point\n"
        "@entry_point\ndef run(x):\n    return 10 * callee.bump(x)\n"
    ),
    "unrelated.py": "",
}


@pytest.fixture
def project(tmp_path):
    """A copy of the plumbing beside a tiny package, which the test can edit."""
    shutil.copytree(Path(evoleven.base.__file__).parent, tmp_path / "evoleven/base")
    (tmp_path / "evoleven/__init__.py").touch()
    (tmp_path / "evoleven/agent").mkdir()
    for name, text in SOURCES.items():
        (tmp_path / "evoleven/agent" / name).write_text(text)
    return tmp_path


def run(project, cache="cache", first=""):
    script = f"{first}\nfrom evoleven.agent.entry import run; print(run(1))"
    return subprocess.run(
        [sys.executable, "-B", "-c", script],
        env={**os.environ, "PYTHONPATH": str(project), "EVOLEVEN_CACHE": str(project / cache)},
        cwd=project,
        capture_output=True,
        text=True,
    )


def test_compiled_code_is_reused_until_anything_that_it_imports_changes(project):
    first = run(project)
    assert (first.stdout, "Compiling" in first.stderr) == ("20\n", True)

    (project / "evoleven/agent/unrelated.py").write_text("EDITED = True\n")
    again = run(project)
    assert (again.stdout, again.stderr) == ("20\n", "")

    constants = project / "evoleven/agent/constants.py"
    before = constants.stat()
    constants.write_text("STEP = 2\n")
    os.utime(constants, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert run(project).stdout == "30\n"
    assert not list((project / "evoleven/agent").rglob("*.nb?"))


def test_a_cache_that_cannot_be_written_is_explained(project):
    (project / "file").write_text("")
    done = run(project, cache="file/cache")
    assert done.stdout == "20\n" and "set EVOLEVEN_CACHE" in done.stderr


# Permissions do not bind root, so this stands for a read-only disk.
READ_ONLY = """
import os, sys
def refuse(event, arguments):
    if event == "os.mkdir" or (event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)):
        raise OSError(30, "Read-only file system")
sys.addaudithook(refuse)
"""


def test_damaged_code_is_compiled_again_and_then_needs_no_writing(project):
    run(project)
    for file in (project / "cache").glob("*/*"):
        content = bytearray(file.read_bytes())
        content[len(content) // 4] ^= 0xFF
        file.write_bytes(content)
    mended = run(project)
    assert (mended.stdout, "Compiling" in mended.stderr) == ("20\n", True)
    again = run(project, first=READ_ONLY)
    assert (again.stdout, again.stderr) == ("20\n", "")


@pytest.mark.parametrize(
    ("file", "name"),
    [("linking.py", "_linking_libraries"), ("linking.py", "core.codegen"), ("*.py", "_reduce")],
)
def test_numba_may_lack_an_internal_name(project, file, name):
    sources = [each for each in (project / "evoleven/base").glob(file) if name in each.read_text()]
    for source in sources:
        source.write_text(source.read_text().replace(name, f"{name}_gone"))
    assert sources and run(project).stdout == "20\n"
