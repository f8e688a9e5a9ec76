"""Many distances, at the engine's speed and a strip at a time, so that memory stays small."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from .arrays import Floats, Ints
from .distances import Distances
from .engine import Progress, tuning
from .engine.pairwise import Strips, pairwise
from .engine.threads import in_threads

Span = tuple[Ints, slice]
"""Some places in a list of rows, and the run of that list to measure them against."""


class Strip(NamedTuple):
    """The (len(places), length of the run) distances of some places in the span of this number."""

    span: int
    places: Ints
    values: Floats


def cross_strips(distances: Distances, rows: Ints, spans: Iterable[Span]) -> Iterator[Strip]:
    """The distances that each span asks for, in order. The rows are prepared once for them all."""
    strips = None
    # Preparing and starting threads would outlast the whole of a small job.
    if distances.metric and len(rows) ** 2 * distances.values.shape[1] > 16 * tuning.BLOCK:
        strips = Strips(distances.values[rows], distances.metric)

    def tasks() -> Iterator[tuple[int, Ints, slice]]:
        for span, (places, run) in enumerate(spans):
            width = len(rows[run])
            height = strips.height(width) if strips else -(-tuning.BLOCK // width)
            for start in range(0, len(places), height):
                yield span, places[start : start + height], run

    def measure(task: tuple[int, Ints, slice]) -> Strip:
        span, places, run = task
        if strips:
            return Strip(span, places, strips.measure(places, run))
        return Strip(span, places, distances.between(rows[places], rows[run]))

    return in_threads(measure, tasks()) if strips else map(measure, tasks())


def among(distances: Distances, rows: Ints | list[int]) -> Floats:
    """(len(rows), len(rows)) the distances among some observations, each pair measured once.

    >>> among(Distances.of_points([0, 2, 5, 9]), [3, 1]).tolist()
    [[0.0, 7.0], [7.0, 0.0]]
    """
    if distances.metric is None:
        return distances.between(rows, rows)
    return pairwise(distances.values[rows], distances.metric, Progress(None))
