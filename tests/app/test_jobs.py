"""Jobs wait only for their like, and stop when nobody wants them."""

import asyncio
import threading

import numpy as np
import pytest

from app.model import jobs
from app.reading.dataset import Dataset
from hclust_core.interruption import checkpoint

PATIENCE = 30  # seconds; reached only when something hangs


class Endless:
    """A job that runs until it is interrupted or let go."""

    def __init__(self):
        self.started, self.stopped, self.let_go = (threading.Event() for _ in range(3))

    def __call__(self, *_, **named):
        self.started.set()
        try:
            while not self.let_go.wait(0.005):
                checkpoint()
        finally:
            self.stopped.set()


def happens(event):
    return asyncio.to_thread(event.wait, PATIENCE)


def cost(n, columns):
    return jobs.cost_of(Dataset("", np.zeros((n, columns)), features=("x",) * columns))


@pytest.mark.parametrize("smaller", [(150, 4), (2000, 2), (10_000, 2)])
def test_lighter_work_never_queues_behind_heavy_work(smaller):
    async def scene():
        heavy = Endless()
        task = asyncio.create_task(jobs.run(heavy, cost=cost(10_000, 500)))
        assert await happens(heavy.started)
        assert await asyncio.wait_for(jobs.run(lambda: 7, cost=cost(*smaller)), PATIENCE) == 7
        task.cancel()
        assert await happens(heavy.stopped)

    asyncio.run(scene())


def test_a_background_job_gives_way_and_then_finishes():
    async def scene():
        slow, lane = Endless(), cost(10_000, 2)
        task = asyncio.create_task(jobs.run(slow, cost=lane, background=True))
        assert await happens(slow.started)
        await asyncio.wait_for(jobs.run(slow.let_go.set, cost=lane), PATIENCE)
        await asyncio.wait_for(task, PATIENCE)

    asyncio.run(scene())


def test_a_job_stops_when_the_server_does():
    job, loop = Endless(), asyncio.new_event_loop()
    task = loop.create_task(jobs.run(job))
    loop.run_until_complete(happens(job.started))  # the loop then stops, as it does on Ctrl-C
    assert job.stopped.wait(PATIENCE)
    with pytest.raises(jobs.Superseded):
        loop.run_until_complete(task)
    loop.close()


def test_a_job_that_runs_out_of_items_fails_instead_of_hanging():
    with pytest.raises(RuntimeError):
        asyncio.run(asyncio.wait_for(jobs.run(lambda: next(iter(()))), PATIENCE))
