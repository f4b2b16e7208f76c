import itertools
import multiprocessing
import os
import pickle
import signal
import subprocess
import sys
import threading
import time

import psutil
import pytest

from benchmarks.evolution.common import dask_cluster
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

multiprocessing.set_start_method(sys.argv[1])
with open_workers(2) as workers:
    print(list(workers.map(hold, range(6))))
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


@pytest.mark.parametrize("method", ["fork", "spawn"])
@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGINT])
def test_workers_clean_up_and_end_with_their_parent(start, tmp_path, method, ending):
    parent = start(method)
    wait_until(lambda: len(list(tmp_path.glob("started-*"))) == 2)
    pids = [int(file.name.split("-")[1]) for file in tmp_path.glob("started-*")]
    os.kill(parent.pid, ending)
    parent.communicate(timeout=120)
    wait_until(lambda: all(map(is_gone, pids)))
    assert all((tmp_path / f"cleaned-{pid}").exists() for pid in pids)


def test_a_job_is_done_again_when_its_worker_dies_halfway_through_answering(tmp_path):
    def large_answer():
        if not (tmp_path / "died").exists():
            (tmp_path / "died").touch()
            # A pipe holds less than the answer, so the limit on time falls while it is sent.
            sys.setprofile(die_while_sending)
        return bytes(2**26)

    def die_while_sending(frame, event, function):
        if event == "c_call" and function is pickle.dump:
            signal.signal(signal.SIGALRM, signal.SIG_DFL)
            signal.setitimer(signal.ITIMER_REAL, 0.001)

    with open_workers(2) as workers:
        first = {child.pid for child in psutil.Process().children()}
        assert len(workers.submit(large_answer).result()) == 2**26
        assert {child.pid for child in psutil.Process().children()} != first
        assert list(workers.map(abs, [-1, -2, -3])) == [1, 2, 3]


def test_workers_outlive_a_job_that_cannot_be_sent():
    with open_workers(2) as workers:
        with pytest.raises(EvolevenError, match=r"cannot send.*lock"):
            workers.submit(print, threading.Lock())
        assert workers.submit(lambda: 7).result() == 7


@pytest.mark.parametrize("count", [1, 2])
def test_map_takes_jobs_only_as_they_are_needed(count):
    with open_workers(count) as workers:
        assert list(itertools.islice(workers.map(abs, itertools.count()), 200)) == list(range(200))


def where_jobs_run(_):
    with open_workers() as workers:
        return os.getpid(), workers.submit(os.getpid).result()


def test_jobs_stay_in_a_worker_of_the_users_own_pool():
    with multiprocessing.get_context("fork").Pool(1) as pool:
        [(users, ours)] = pool.map(where_jobs_run, [None])
    assert users == ours


def test_a_job_that_always_kills_its_worker_is_reported():
    with open_workers(2) as workers, pytest.raises(EvolevenError, match="keep dying"):
        list(workers.map(os._exit, [1]))


def test_a_bad_scheduler_address_is_reported():
    with pytest.raises(EvolevenError, match="cannot reach"), open_workers(scheduler="odd://x"):
        pass


def test_a_cluster_that_loses_its_last_worker_says_so_and_then_its_scheduler(capsys):
    with dask_cluster(1) as (address, [scheduler, worker]), open_workers(None, address) as workers:
        assert workers.submit(abs, -1).result() == 1
        worker.kill()
        said = []

        def end_scheduler_once_told():
            wait_until(lambda: said.append(capsys.readouterr().err) or "Waiting" in said[-1])
            scheduler.kill()

        threading.Thread(target=end_scheduler_once_told, daemon=True).start()
        for _ in range(2):
            with pytest.raises(EvolevenError, match="lost the Dask scheduler"):
                workers.submit(abs, -1).result()
