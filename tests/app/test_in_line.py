"""Jobs where there are no threads."""

import asyncio
import threading

import pytest

from app.hosts.in_line import InLine
from app.model import jobs
from hclust_core import InputError


@pytest.fixture(autouse=True)
def in_line(monkeypatch):
    monkeypatch.setattr(jobs, "runner", InLine(wait=None))


def test_a_job_runs_on_the_loops_own_thread():
    assert asyncio.run(jobs.run(threading.get_ident)) == threading.get_ident()


def test_a_job_that_is_cancelled_before_its_turn_never_runs():
    async def scene():
        task = asyncio.create_task(jobs.run(lambda: done.append("first")))
        asyncio.get_running_loop().call_soon(task.cancel)  # once the task has queued its job
        await jobs.run(lambda: done.append("second"))

    done = []
    asyncio.run(scene())
    assert done == ["second"]


def test_running_out_of_memory_is_put_in_words():
    with pytest.raises(InputError, match="This browser has no memory left"):
        asyncio.run(jobs.run(lambda: bytearray(2**62)))
