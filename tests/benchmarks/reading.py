"""Reading a CSV file beside pandas.read_csv, and refusing input that is past a limit."""

import csv
import gc
import io
import time
import tracemalloc
from contextlib import suppress

import numpy as np
import pandas as pd

from app.reading import MAX_BYTES, ReadError, Source, read

from .report import median_ms, print_table


def named(values, **options):
    return pd.DataFrame(values).add_prefix("v").add_prefix("item ", axis=0).to_csv(**options)


def files(random):
    for n, d in [(100, 4), (1000, 10), (10_000, 4), (10_000, 50), (64, 6830)]:
        yield f"{n:,} × {d:,}, named", named(random.normal(size=(n, d)).round(4))
    yield "10,000 × 10, all digits", named(random.normal(size=(10_000, 10)), index=False)
    quoting = csv.QUOTE_NONNUMERIC
    yield "10,000 × 20, quoted", named(random.normal(size=(10_000, 20)).round(4), quoting=quoting)
    yield "10,000 × 20 integers", named(random.integers(100, size=(10_000, 20)), index=False)
    line = random.random(1500)
    yield "matrix of 1,500", named(abs(line - line[:, None]).round(4))


def traced(content):
    """The bytes that a reading keeps, and those at the peak."""
    tracemalloc.start()
    kept = [Source("data.csv", content)]
    with suppress(ReadError):
        kept.append(read(kept[0]))
    gc.collect()
    sizes = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return sizes


def measure(name, text):
    content = text.encode()
    ours = median_ms(lambda: read(Source("data.csv", content)), repeats=7)
    theirs = median_ms(lambda: pd.read_csv(io.BytesIO(content)), repeats=7)
    return name, ours, theirs, ours / theirs, traced(content)[0] / len(content)


def refusal(name, piece, lines=1):
    content = (piece * (MAX_BYTES // len(piece) // lines - 1) + b"\n") * lines
    start = time.perf_counter()
    with suppress(ReadError):
        read(Source("", content))
        raise AssertionError(f"{name} was not refused")
    return name, (time.perf_counter() - start) * 1000, traced(content)[1] / 1e6


def main():
    rows = [measure(*each) for each in files(np.random.default_rng(0))]
    print_table("Reading CSV", ["Data", "Reader, ms", "pandas, ms", "Ratio", "Kept / file"], rows)
    past = [("One line", b"1,"), ("Two lines", b"1 ", 2), ("Rows", b"12\n"), ("Pairs", b"(1,2),")]
    print_table("Refusing 25 MB", ["Data", "ms", "Peak, MB"], [refusal(*each) for each in past])


if __name__ == "__main__":
    main()
