"""Runs jobs on the event loop's own thread, for a Python that has no other."""

import asyncio
import time
from collections.abc import Callable

from hclust_core import InputError

from ..model.jobs import LANES, Lane

_TURN = 0.05  # seconds for which a job runs between pauses
_PAUSE = 0.003  # long enough for a quick action to be carried out whole
_NO_MEMORY = "This browser has no memory left for that. Try fewer rows, or the installed app."


class InLine:
    """A `jobs.Runner`.

    Args:
        wait: suspends a job for some seconds, while the event loop runs. Without it, a job holds
            up everything until it ends.
    """

    def __init__(self, wait: Callable[[float], None] | None) -> None:
        self._wait = wait
        self._room = {lane: asyncio.Semaphore(lane.width) for lane in LANES}
        self._turn_ends = 0.0

    async def run[T](self, work: Callable[[], T], lane: Lane) -> T:
        """Do the work when its lane has room."""
        loop = asyncio.get_running_loop()
        async with self._room[lane]:
            if not self._wait and lane is not LANES[0]:
                await asyncio.sleep(_TURN)  # the last chance to send the page its Cancel button
            result: asyncio.Future[T] = loop.create_future()
            loop.call_soon(self._do, work, result)  # outside this task, which can then be cancelled
            return await result

    def pause(self) -> None:
        """Let the event loop run, if the job has had its turn."""
        if self._wait and time.monotonic() > self._turn_ends:
            self._wait(_PAUSE)
            self._turn_ends = time.monotonic() + _TURN

    def _do[T](self, work: Callable[[], T], result: asyncio.Future[T]) -> None:
        if result.cancelled():
            return
        self._turn_ends = time.monotonic() + _TURN
        try:
            value = work()
        except Exception as error:
            if not result.cancelled():
                is_memory = isinstance(error, MemoryError)
                result.set_exception(InputError(_NO_MEMORY) if is_memory else error)
        else:
            if not result.cancelled():
                result.set_result(value)
