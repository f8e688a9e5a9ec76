"""Letting a caller stop long work part-way, wherever in the package that work is."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_check: ContextVar[Callable[[], None] | None] = ContextVar("check", default=None)


@contextmanager
def interruptible(check: Callable[[], None]) -> Iterator[None]:
    """Have long work inside this block call `check` often. It stops the work by raising.

    >>> with interruptible(lambda: print("still wanted?")):
    ...     checkpoint()
    still wanted?
    """
    token = _check.set(check)
    try:
        yield
    finally:
        _check.reset(token)


def checkpoint() -> None:
    """Give the caller a chance to stop the work. Every loop that can run for long calls this."""
    if check := _check.get():
        check()
