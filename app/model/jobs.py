"""Computing happens off the event loop, so that one visitor's job never freezes the rest."""

import asyncio
import contextvars
from bisect import bisect_left
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any, Protocol

from hclust_core.interruption import interruptible

from ..reading.dataset import Dataset


class Superseded(Exception):
    """Ends a job whose result nobody wants any more."""


class _GaveWay(Exception):
    """Ends a background job for now, because somebody is waiting for its lane."""


class Lane:
    """Jobs of about one cost, of which `width` may run at once."""

    def __init__(self, name: str, width: int) -> None:
        self.name, self.width = name, width
        self.urgent_jobs = 0


# Small jobs run side by side. The others may each hold hundreds of megabytes, so they take turns,
# but only with jobs of about their own cost.
LANES = (Lane("small", 16), Lane("medium", 1), Lane("large", 1), Lane("huge", 1))
_LANE_LIMITS = (1500**2 * 10, 5000**2 * 10, 10_000**2 * 20)
_COST_OF_A_BYTE = 100
_MISSING_VALUES_FACTOR = 10  # such pairs are measured row by row, without matrix products


class Runner(Protocol):
    """How jobs get their turn on the processor."""

    async def run[T](self, work: Callable[[], T], lane: Lane) -> T:
        """Do the work when its lane has room."""

    def pause(self) -> None:
        """Let other things happen, from the middle of a job."""


class _Threads:
    def __init__(self) -> None:
        self._pools = {lane: ThreadPoolExecutor(lane.width, f"{lane.name}-job") for lane in LANES}

    async def run[T](self, work: Callable[[], T], lane: Lane) -> T:
        return await asyncio.get_running_loop().run_in_executor(self._pools[lane], work)

    def pause(self) -> None:
        pass  # threads take turns by themselves


runner: Runner = _Threads()
"""A host that has no threads replaces this. It is not in `Host`, since all visitors share it."""


def estimate_distances_cost(row_count: int, column_count: int = 0) -> int:
    """Return the approximate operation count of one pass over all pairs of rows."""
    return row_count**2 * max(column_count, 10)


def cost_of(dataset: Dataset) -> int:
    """Roughly the arithmetic in one pass over all the distances."""
    return estimate_distances_cost(dataset.n, len(dataset.features))


def estimate_measuring_cost(dataset: Dataset) -> int:
    """Return the approximate operation count of computing the distances for the first time."""
    return cost_of(dataset) * (_MISSING_VALUES_FACTOR if dataset.gaps else 1)


def cost_of_reading(size: int) -> int:
    """Roughly the arithmetic in reading this many bytes."""
    return size * _COST_OF_A_BYTE


def is_slow(cost: int) -> bool:
    """Return whether a job of this cost is queued, and not run beside the small ones."""
    return cost > _LANE_LIMITS[0]


def is_large(dataset: Dataset) -> bool:
    """Whether work on these data takes long enough to be announced."""
    return is_slow(cost_of(dataset))


async def run[T](job: Callable[[], T], *, cost: int = 0, background: bool = False) -> T:
    """The job's result. It stops at its next checkpoint if this is cancelled or the loop ends.

    A `background` job gives way to any other that wants its lane, and then starts again.
    """
    loop, lane = asyncio.get_running_loop(), LANES[bisect_left(_LANE_LIMITS, cost)]
    wanted = True

    def check() -> None:
        runner.pause()
        if not (wanted and loop.is_running()):
            raise Superseded
        if background and lane.urgent_jobs and lane is not LANES[0]:
            raise _GaveWay

    def work() -> T:
        check()
        try:
            with interruptible(check):
                return job()
        except StopIteration as error:  # a future cannot hold it, and would never finish
            raise RuntimeError("A job ran out of items.") from error

    lane.urgent_jobs += not background
    try:
        while True:
            with suppress(_GaveWay):
                return await runner.run(work, lane)
            await asyncio.sleep(0.05)
    finally:
        wanted = False
        lane.urgent_jobs -= not background


def reporter(show: Callable[[float], None]) -> Callable[[float], None]:
    """What a job may call, from its own thread, to have its progress shown on the event loop."""
    # Not in the job's context, or all that follows from `show` would stop when the job does.
    loop, context = asyncio.get_running_loop(), contextvars.copy_context()

    def report(fraction: float) -> None:
        loop.call_soon_threadsafe(show, fraction, context=context)

    return report


class Latest:
    """Does one piece of work at a time. Starting another cancels the one before."""

    def __init__(self) -> None:
        self._task: asyncio.Future[Any] | None = None

    @property
    def is_running(self) -> bool:
        """Whether any work is in hand."""
        return self._task is not None

    def cancel(self) -> None:
        """Stop the work in hand, if any."""
        if self._task:
            self._task.cancel()
        self._task = None

    async def run[T](self, work: Awaitable[T]) -> T:
        """Raises `Superseded` if the work was replaced or cancelled, however it ended."""
        self.cancel()
        task = asyncio.ensure_future(work)
        self._task = task
        try:
            return await task
        finally:
            if self._task is not task:
                raise Superseded from None
            self._task = None
