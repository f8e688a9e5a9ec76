"""Telling the caller how far the work has come."""

from collections.abc import Callable
from dataclasses import dataclass

from ..interruption import checkpoint


@dataclass(frozen=True)
class Progress:
    """Reports the fraction done of one stage as a fraction of the whole."""

    listener: Callable[[float], None] | None
    start: float = 0.0
    end: float = 1.0

    def __call__(self, fraction: float) -> None:
        """Report the fraction of this stage that is done. The work can be interrupted here."""
        checkpoint()
        if self.listener:
            self.listener(self._overall(fraction))

    def stage(self, start: float, end: float) -> Progress:
        """The part of this stage between two fractions."""
        return Progress(self.listener, self._overall(start), self._overall(end))

    def _overall(self, fraction: float) -> float:
        return self.start + (self.end - self.start) * fraction
