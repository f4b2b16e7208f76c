"""Each page's `sh` and `python` blocks run in order, as typed. Other blocks need more set-up."""

import os
import re
import runpy
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

ROOT = Path(__file__).parent.parent
PAGES = sorted((ROOT / "docs").rglob("*.md"))


def blocks(page):
    return re.findall(r"^```(sh|python)\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page)], ids=lambda page: page.stem
)
def test_the_examples_run(page, tmp_path, evoleven_command):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    prelude = f'evoleven() {{ {shlex.join(evoleven_command)} "$@"; }}\n'
    for language, code in blocks(page):
        (tmp_path / "example.py").write_text(code)
        shell = ["bash", "-ec", prelude + code]
        done = subprocess.run(
            shell if language == "sh" else [sys.executable, "example.py"],
            cwd=tmp_path,
            env={**os.environ, "SDL_VIDEODRIVER": "dummy"},
            capture_output=True,
            text=True,
            timeout=600,
        )
        assert done.returncode == 0, code + done.stderr


def test_the_notebook_runs_in_a_kernel():
    notebook = nbformat.read(ROOT / "examples" / "own_algorithm.ipynb", as_version=4)
    check = (
        "games = evoleven.Evaluator(1).play([team, best], 'scripted', 60, half_time=30)\n"
        "assert games.in_rival_half[1].mean() > games.in_rival_half[0].mean()"
    )
    notebook.cells.append(nbformat.v4.new_code_cell(check))
    NotebookClient(notebook, timeout=600, startup_timeout=300).execute()


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_links_lead_somewhere():
    for page in [*ROOT.glob("*.md"), *PAGES]:
        for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / path if path else page
            assert target.exists(), (page.name, path)
            assert not anchor or anchor in anchors(target), (page.name, path, anchor)


def test_the_reference_is_current():
    script = "scripts/write_reference.py"
    expected = runpy.run_path(ROOT / script)["reference"]()
    is_current = (ROOT / "docs/reference/python-api.md").read_text(encoding="utf-8") == expected
    assert is_current, f"a public name or its docstring has changed: run python {script}"
    assert "### evoleven.evolve\n" in expected and "### class evoleven.deadend.Game\n" in expected
