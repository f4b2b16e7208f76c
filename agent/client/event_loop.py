"""Running a coroutine from ordinary code."""

import asyncio
import sys
from collections.abc import Coroutine
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeVar

Result = TypeVar("Result")


def run(coroutine: Coroutine[Any, Any, Result]) -> Result:
    """As asyncio.run, on the fastest event loop that this system has, and from a notebook too."""
    if _inside_a_loop():
        return _run_in_thread(coroutine)
    if sys.platform == "win32":
        return asyncio.run(coroutine)
    import uvloop

    return uvloop.run(coroutine)


def _inside_a_loop() -> bool:
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        return False
    return True


def _run_in_thread(coroutine: Coroutine[Any, Any, Result]) -> Result:
    started: Future[Any] = Future()

    async def announced() -> Result:
        started.set_result(asyncio.current_task())
        return await coroutine

    with ThreadPoolExecutor(1) as thread:
        try:
            return thread.submit(run, announced()).result()
        except KeyboardInterrupt:
            task = started.result()
            task.get_loop().call_soon_threadsafe(task.cancel)
            raise
