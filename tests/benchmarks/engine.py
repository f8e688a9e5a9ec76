"""The engine beside its peers: `python -m tests.benchmarks.engine [--seed N] [table ...]`.

Times are the best of a few runs, taken in turn with the peer's. A ratio above 1 is in our favour.
"""

import argparse
import multiprocessing
import statistics
import time
from functools import partial

import fastcluster
import numpy as np
import psutil
import quitefastmst
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist
from scipy.stats import rankdata
from sklearn.datasets import load_digits

from hclust_core import METRICS, agglomerate
from hclust_core.linkages import MAIN_LINKAGES

from ..core.samples import CHAINS, DATED, blobs, lattice
from .report import print_table

TIMES = ["Ours, ms", "Peer, ms", "Ratio"]
SECONDS_PER_CASE = 2.5


def uniform(rng, n, columns=2):
    return rng.random((n, columns))


def rings(rng, n, columns=2):
    directions = rng.normal(size=(n, columns))
    radii = rng.integers(1, 4, (n, 1)) + rng.normal(0, 0.08, (n, 1))
    return directions / np.linalg.norm(directions, axis=1, keepdims=True) * radii


def best_ms(*works, clock=time.perf_counter):
    """The best time of each, from up to five turns."""
    best, began = [np.inf] * len(works), time.perf_counter()
    for _ in range(5):
        for index, work in enumerate(works):
            start = clock()
            work()
            best[index] = min(best[index], (clock() - start) * 1000)
        if time.perf_counter() - began > SECONDS_PER_CASE:
            break
    return best


def race(ours, *peers):
    """Our time, the quickest peer's, and their ratio."""
    our_ms, *peer_ms = best_ms(ours, *peers)
    return [our_ms, min(peer_ms), min(peer_ms) / our_ms]


def race_fastcluster(points, linkage):
    peers = [fastcluster.linkage] if len(points) <= 10_000 else []
    if linkage == "single" or (linkage == "ward" and points.shape[1] <= 10):
        peers.append(fastcluster.linkage_vector)
    return race(*(partial(cluster, points, linkage) for cluster in (agglomerate, *peers)))


def scipy_distances(points, metric):
    if metric == "gower":
        return pdist(points / np.ptp(points, axis=0) / points.shape[1], "cityblock")
    if metric == "spearman":
        return pdist(rankdata(points, axis=1), "correlation")
    return pdist(points, "cityblock" if metric == "manhattan" else metric)


def race_scipy(points, linkage, metric="euclidean"):
    return race(
        partial(agglomerate, points, linkage, metric),
        lambda: hierarchy.linkage(scipy_distances(points, metric), linkage),
    )


def _work_when_told(work, pipe):
    pipe.send("ready")
    pipe.recv()
    work()
    pipe.send("done")


def peak_mb(work):
    """How far the work raises the resident memory of a fresh process that holds its input."""
    ours, theirs = multiprocessing.Pipe()
    spawn = multiprocessing.get_context("spawn")
    worker = spawn.Process(target=_work_when_told, args=(work, theirs))
    worker.start()
    theirs.close()
    ours.recv()
    process = psutil.Process(worker.pid)
    before = peak = process.memory_info().rss
    ours.send("go")
    while not ours.poll(0.001):
        peak = max(peak, process.memory_info().rss)
    worker.join()
    return (peak - before) / 1e6


def plane(rng):
    data = {make.__name__: make(rng, 10_000) for make in (blobs, uniform, rings)}
    data["blobs, to 2 decimals"] = data["blobs"].round(2)
    rows = (
        [name, linkage, *race_fastcluster(points, linkage)]
        for name, points in data.items()
        for linkage in MAIN_LINKAGES
    )
    print_table("10,000 × 2 against fastcluster", ["Data", "Linkage", *TIMES], rows)


def wide(rng):
    data = {
        f"{make.__name__} {n:,} × {columns:,}": make(rng, n, columns)
        for n, columns in [(5000, 50), (1000, 2000)]
        for make in (blobs, uniform)
    }
    rows = [
        [name, linkage, *race_fastcluster(points, linkage)]
        for name, points in data.items()
        for linkage in MAIN_LINKAGES
    ]
    rows.append(
        [
            "geometric mean of the above",
            "",
            "",
            "",
            statistics.geometric_mean(row[-1] for row in rows),
        ]
    )
    digits = load_digits().data
    rows += (
        ["handwritten digits 1,797 × 64", linkage, *race_fastcluster(digits, linkage)]
        for linkage in MAIN_LINKAGES
    )
    print_table("Many columns against fastcluster", ["Data", "Linkage", *TIMES], rows)


def homework(rng):
    shapes = [(500, 10), (2000, 3), (2000, 5), (2000, 10), (2000, 50), (64, 6830)]

    def rows():
        for n, columns in shapes:
            data = {make.__name__: make(rng, n, columns) for make in (blobs, uniform)}
            data["blobs, to 1 decimal"] = data["blobs"].round(1)
            for name, points in data.items():
                races = (race_fastcluster(points, linkage) for linkage in MAIN_LINKAGES)
                cells = (f"{ms:.1f} ({ratio:.2f})" for ms, _, ratio in races)
                yield [f"{n:,} × {columns:,}", name, *cells]

    title = "Homework sizes: our ms, and the ratio to fastcluster"
    print_table(title, ["Shape", "Data", *MAIN_LINKAGES], rows())


def large(rng):
    points = blobs(rng, 100_000)
    rows = (
        [name, *race_fastcluster(points, name), peak_mb(partial(agglomerate, points, name))]
        for name in ("single", "ward")
    )
    print_table("100,000 × 2 against fastcluster", ["Linkage", *TIMES, "Our peak, MB"], rows)


def scipy(rng):
    def rows():
        small, points, many_columns = blobs(rng, 2000), blobs(rng, 5000), blobs(rng, 2000, 50)
        condensed = pdist(points)
        for linkage in MAIN_LINKAGES:
            yield ["2,000 × 2", linkage, *race_scipy(small, linkage)]
        for linkage in MAIN_LINKAGES:
            ours = partial(agglomerate, distances=condensed, linkage=linkage)
            peer = partial(hierarchy.linkage, condensed, linkage)
            yield ["matrix of 5,000", linkage, *race(ours, peer)]
        for linkage in ("weighted", "centroid", "median"):
            yield ["5,000 × 2", linkage, *race_scipy(points, linkage)]
        for metric in list(METRICS)[1:]:
            data = many_columns > 0 if metric in ("hamming", "jaccard") else many_columns
            data = data if METRICS[metric].takes_negatives else abs(data)
            for linkage in ("single", "average"):
                yield [f"2,000 × 50, {metric}", linkage, *race_scipy(data, linkage, metric)]

    print_table("Against SciPy", ["Data", "Linkage", *TIMES], rows())


AWKWARD = {
    "blobs": blobs,
    "evenly spaced": lambda rng, n: np.arange(n),
    "lattice": lattice,
    "equal rows": lambda rng, n: np.ones((n, 2)),
    **CHAINS,
    **DATED,
}


def awkward(rng):
    def times(make, n, linkages):
        points = make(rng, n)
        works = (partial(agglomerate, points, linkage) for linkage in linkages)
        return np.array(best_ms(*works, clock=time.process_time))

    def multiples():
        many_columns = {
            "blobs, 20 columns": partial(blobs, columns=20),
            "0/1, 20 columns": lambda rng, n: rng.integers(2, size=(n, 20)),
        }
        for name, make in (AWKWARD | many_columns).items():
            ours = times(make, 5000, MAIN_LINKAGES)
            if name.startswith("blobs"):
                usual = ours
            yield [name, *map("{:.0f} ({:.1f}×)".format, ours, ours / usual, strict=False)]

    def growth(linkages, n):
        for name, make in AWKWARD.items():
            small, big = times(make, 5000, linkages), times(make, n, linkages)
            yield [name, *map("{:.0f} ({:.0f}×)".format, big, big / small, strict=False)]

    title = "5,000 awkward rows: CPU ms, and the multiple of our time on blobs"
    print_table(title, ["Data", *MAIN_LINKAGES], multiples())
    for linkages, n in [(("single", "ward"), 100_000), (("complete", "average"), 20_000)]:
        title = f"{n:,} awkward rows: CPU ms, and the growth from 5,000 rows"
        print_table(title, ["Data", *linkages], growth(linkages, n))


def memory(rng):
    def row(name, given, ours):
        our_mb = peak_mb(ours) + given.nbytes / 1e6
        peer_mb = peak_mb(partial(hierarchy.linkage, given, "average")) + given.nbytes / 1e6
        return [name, our_mb, peer_mb, f"{our_mb / peer_mb:.2f}"]

    flat, many_columns = blobs(rng, 10_000), blobs(rng, 5000, 50)
    condensed = pdist(many_columns)
    rows = [
        row("10,000 × 2", flat, partial(agglomerate, flat)),
        row("5,000 × 50", many_columns, partial(agglomerate, many_columns)),
        row("condensed matrix of 5,000", condensed, partial(agglomerate, distances=condensed)),
    ]
    title = "Peak memory of average linkage, input included"
    print_table(title, ["Data", "Ours, MB", "SciPy, MB", "Ours / SciPy"], rows)


def losses(rng):
    def rows():
        for n in (10, 100, 500):
            yield [f"average, {n} × 2", "SciPy", *race_scipy(blobs(rng, n), "average")]
        points = blobs(rng, 10_000)
        times = race(
            partial(agglomerate, points, "single"), partial(quitefastmst.mst_euclid, points)
        )
        yield ["single, 10,000 × 2", "quitefastmst (spanning tree only)", *times]

    precise = ([*row[:2], *(f"{value:.2f}" for value in row[2:])] for row in rows())
    print_table("Where we lose", ["Work", "Peer", *TIMES], precise)


TABLES = {
    table.__name__: table
    for table in (plane, wide, homework, large, scipy, awkward, memory, losses)
}


def main(tables=(), seed=2027):
    for name in tables or TABLES:
        TABLES[name](np.random.default_rng(seed))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="*", metavar="table", help=", ".join(TABLES))
    parser.add_argument("--seed", type=int, default=2027)
    main(**vars(parser.parse_args()))
