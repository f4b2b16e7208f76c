import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

from tests import browsers

ROOT = Path(__file__).parent.parent

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")

# Processes that the tests start run this checkout, whatever else is installed.
os.environ["PYTHONPATH"] = str(ROOT)
# A shell's background job ignores Ctrl-C, and so would every process that the tests interrupt.
if signal.getsignal(signal.SIGINT) == signal.SIG_IGN:
    signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_runtest_setup(item):
    if item.get_closest_marker("rcssserver") and not shutil.which("rcssserver"):
        pytest.skip("rcssserver is not on PATH")


@pytest.fixture(scope="module", params=[browsers.chromium, browsers.firefox])
def engine(request, tmp_path_factory):
    with request.param(tmp_path_factory.mktemp("browser")) as opened:
        yield opened


@pytest.fixture
def tab(engine):
    """A tab in each browser in turn, whose pages must raise no error."""
    engine.faults.clear()
    yield engine
    engine.navigate("about:blank")
    assert not engine.faults


@pytest.fixture
def evoleven_command():
    return [sys.executable, "-P", "-m", "evoleven"]


@pytest.fixture
def cli(evoleven_command, tmp_path):
    """Runs `evoleven ...` in the test's own folder, and expects success unless `status` is set."""

    def run(*arguments, status=0, **options):
        done = subprocess.run(
            [*evoleven_command, *map(str, arguments)],
            capture_output=True,
            text=True,
            **{"cwd": tmp_path, "timeout": 600, **options},
        )
        assert done.returncode == status, done.stderr
        assert "Traceback" not in done.stderr, done.stderr
        return done

    return run
