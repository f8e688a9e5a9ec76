"""Measuring what a block of code allocates."""

import tracemalloc
from contextlib import contextmanager
from types import SimpleNamespace


@contextmanager
def measure_peak_memory():
    """Yield an object whose `bytes` is set on exit to the peak of Python's and numpy's heap."""
    peak = SimpleNamespace(bytes=None)
    tracemalloc.start()
    try:
        yield peak
    finally:
        peak.bytes = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
