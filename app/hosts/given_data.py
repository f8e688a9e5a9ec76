"""The data that a program gives to the component: a DataFrame, an array, a path or a matrix."""

from collections.abc import Iterable, Mapping
from os import PathLike
from typing import Any

from hclust_core import InputError
from hclust_core.checks import checked_matrix, checked_points

from ..data.own_data import OwnData
from ..reading import MAX_ROWS, Options, ReadError, Source, table_of_dataset
from ..reading.dataset import Dataset, untitled_features
from ..reading.phrases import label

_TITLE = "Your data"


def given_data(
    data: Any, distances: Any, labels: Iterable[object] | None, reading: Mapping[str, Any]
) -> OwnData | None:
    """None if nothing was given. Raises `InputError`, which names any `reading` that would do."""
    if data is not None and distances is not None:
        raise InputError("Give either data or distances, and not both.")
    is_table = hasattr(data, "index") and hasattr(data, "to_numpy")
    is_path = isinstance(data, str | PathLike)
    if labels is not None and (is_path or (data is None and distances is None)):
        raise InputError("Labels go with an array, a DataFrame or a matrix of distances.")
    if data is None and distances is None:
        return None
    names = None if labels is None else tuple(label(str(each)) for each in labels)
    options = Options.from_dict(dict(reading))
    try:
        if is_path:
            return OwnData.read(Source.of_file(data), options)
        if is_table:
            return OwnData.read(_cells_of(data, names), options)
        return OwnData.read(table_of_dataset(_dataset(data, distances, names, options)), options)
    except ReadError as error:
        ways = (f"{fix.label}: pass reading={fix.options.to_dict()!r}." for fix in error.fixes)
        raise InputError(" ".join([str(error), *ways])) from None


def _cells_of(frame: Any, names: tuple[str, ...] | None) -> Source:
    """The index is the first column. It is the names, unless it merely counts the rows."""
    frame = frame.to_frame() if frame.ndim == 1 else frame
    index = [_text(each) for each in frame.index]
    if names is not None and len(names) != len(index):
        raise InputError(f"There are {len(names)} labels for {len(index)} observations.")
    is_count = names is None and index == [str(at) for at in range(len(index))]
    titles = ["" if is_count else _text(frame.index.name or "name"), *map(_text, frame.columns)]
    cells = frame.astype(object).where(frame.notna(), "").to_numpy().tolist()
    rows = ([name, *map(_text, row)] for name, row in zip(names or index, cells, strict=True))
    declared = Options(header=True, roles=() if is_count else ((0, "name"),))
    return Source.of_cells(_TITLE, [titles, *rows], declared)


def _text(cell: object) -> str:
    return " ".join(map(str, cell)) if isinstance(cell, tuple) else str(cell).replace("\0", "")


def _dataset(
    points: Any, distances: Any, names: tuple[str, ...] | None, options: Options
) -> Dataset:
    if points is None:
        if names is None and hasattr(distances, "columns"):
            names = tuple(map(_text, distances.index))
        dataset = Dataset(_TITLE, matrix=checked_matrix(distances, names), names=names)
    else:
        values = checked_points(points, names, options.keep_gaps)
        dataset = Dataset(_TITLE, values, features=untitled_features(values.shape[1]), names=names)
    if dataset.n > MAX_ROWS:
        raise InputError(f"There are {dataset.n:,} observations, and the limit is {MAX_ROWS:,}.")
    return dataset
