import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

from evoleven.base.errors import EvolevenError
from evoleven.ga.workers import open_workers

SCRIPT = """
import multiprocessing, os, pathlib, sys, time
from evoleven.ga.workers import open_workers

def hold(number):
    try:
        pathlib.Path(f"started-{os.getpid()}").touch()
        time.sleep(600)
    finally:
        pathlib.Path(f"cleaned-{os.getpid()}").touch()

def die_once(number):
    if number == 3 and not os.path.exists("died"):
        pathlib.Path("died").touch()
        os.kill(os.getpid(), 9)
    return number * number

if __name__ == "__main__":
    multiprocessing.set_start_method(sys.argv[1])
    with open_workers(2) as workers:
        print(list(workers.map(globals()[sys.argv[2]], range(6))))
"""


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def is_gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.fixture
def start(tmp_path):
    (tmp_path / "script.py").write_text(SCRIPT)
    options = {"cwd": tmp_path, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return lambda *arguments: subprocess.Popen([sys.executable, "script.py", *arguments], **options)


@pytest.mark.parametrize("count", [1, 2])
def test_results_keep_their_order_and_errors_come_through(count):
    with open_workers(count) as workers:
        assert list(workers.map(abs, range(0, -20, -1))) == list(range(20))
        assert workers.submit(divmod, 7, 2).result() == (3, 1)
        with pytest.raises(ValueError, match="invalid literal"):
            list(workers.map(int, ["1", "x"]))


@pytest.mark.parametrize("method", ["fork", "spawn", "forkserver"])
@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGINT])
def test_workers_clean_up_and_end_with_their_parent(start, tmp_path, method, ending):
    parent = start(method, "hold")
    wait_until(lambda: len(list(tmp_path.glob("started-*"))) == 2)
    pids = [int(file.name.split("-")[1]) for file in tmp_path.glob("started-*")]
    os.kill(parent.pid, ending)
    parent.communicate(timeout=120)
    wait_until(lambda: all(map(is_gone, pids)))
    assert all((tmp_path / f"cleaned-{pid}").exists() for pid in pids)


def test_a_killed_workers_jobs_are_done_again(start, tmp_path):
    output, _ = start("fork", "die_once").communicate(timeout=120)
    assert (tmp_path / "died").exists()
    assert output == "[0, 1, 4, 9, 16, 25]\n"


def test_a_job_that_always_kills_its_worker_is_reported():
    with open_workers(2) as workers, pytest.raises(EvolevenError, match="keep dying"):
        list(workers.map(os._exit, [1]))


def test_a_bad_scheduler_address_is_reported():
    with pytest.raises(EvolevenError, match="cannot reach"), open_workers(scheduler="odd://x"):
        pass
