"""Sharing array work among a few threads."""

import os
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import copy_context

_MOST_THREADS = 4


def in_threads[Task, Result](
    work: Callable[[Task], Result], tasks: Iterable[Task]
) -> Iterator[Result]:
    """Like `map`. It works only a little ahead, so a reader that stops early wastes little."""
    if sys.platform == "emscripten":  # Python in a browser cannot start a thread
        yield from map(work, tasks)
        return
    threads = min(os.cpu_count() or 1, _MOST_THREADS)
    pool = ThreadPoolExecutor(threads)
    started: deque[Future[Result]] = deque()
    try:
        for task in tasks:
            # The context holds the caller's check for interruption, which a thread would not see.
            started.append(pool.submit(copy_context().run, work, task))
            if len(started) > 2 * threads:
                yield started.popleft().result()
        while started:
            yield started.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)
