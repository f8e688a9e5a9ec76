"""Everything but the engine and the painting, through library, command line and page."""

import io
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from playwright.sync_api import expect, sync_playwright
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist
from sklearn.metrics import silhouette_score

from hclust_core import Distances, agglomerate, diagnostics

from ..browser.cutter import Cutter
from ..browser.harness import ROOT, launch, serve
from .report import TABS, median_ms, print_table

SIZES = (10, 1000, 10_000)
HEADER = ["Work", "Peer", *(f"{n:,} rows" for n in SIZES)]

_SCIPY_SCRIPT = """
import sys, pandas
from scipy.cluster.hierarchy import fcluster, linkage
table = pandas.read_csv(sys.argv[1])
table["cluster"] = fcluster(linkage(table, "average"), 3, "maxclust")
table.to_csv(sys.stdout)
"""


def points_of(n):
    rng = np.random.default_rng(n)
    return (rng.normal(size=(n, 4)) + 4 * rng.integers(3, size=(n, 1))).round(3)


def csv_of(n):
    text = io.StringIO()
    pd.DataFrame(points_of(n), columns=list("abcd")).to_csv(text, index=False)
    return text.getvalue()


def against(ours, peer):
    return f"{ours:,.1f} ms, {peer / ours:.1f}×"


def library_cells(n):
    points = points_of(n)
    tree, distances = agglomerate(points), Distances.of_points(points)
    merges = tree.to_scipy()
    pairs = [
        (lambda: tree.cut(k=3), lambda: hierarchy.fcluster(merges, 3, "maxclust")),
        (
            lambda: diagnostics.silhouettes(distances, tree, 3),
            lambda: [silhouette_score(points, tree.cut(k=k)) for k in (2, 3)],
        ),
        (
            lambda: diagnostics.cophenetic_correlation(distances, tree),
            lambda: hierarchy.cophenet(merges, pdist(points)),
        ),
    ]
    return [against(median_ms(ours, 3), median_ms(peer, 3)) for ours, peer in pairs]


def python_ms(*arguments):
    command = [sys.executable, "-c", *arguments]
    return median_ms(lambda: subprocess.run(command, cwd=ROOT, capture_output=True, check=True), 3)


def command_line_cells(n):
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "data.csv")
        file.write_text(csv_of(n))
        ours = python_ms("from app.cli import main; main()", "cut", file, "--k", "3")
        return [against(ours, python_ms(_SCIPY_SCRIPT, file))]


def once_ms(work):
    start = time.perf_counter()
    work()
    return (time.perf_counter() - start) * 1000


def page_cells(cutter, n):
    page = cutter.page

    def upload():
        page.set_input_files("#file", {"name": "a.csv", "mimeType": "text/csv", "buffer": content})
        page.wait_for_function(
            "(text) => sentence.textContent.includes(text)", arg=f"of {n - 1:,}:"
        )
        cutter.painted()

    def open_tab(title):
        page.get_by_role("tab", name=title).click()
        page.wait_for_selector("#panel:not(:has(progress)) .panel-head")

    content = csv_of(n).encode()
    cutter.open().choose("Your data")
    expect(cutter.button("Cluster this")).to_be_visible()
    times = [once_ms(upload)]
    for title in TABS.values():
        cutter.press("Close the panel")
        page.wait_for_selector("#panel .panel-head", state="detached")
        times.append(once_ms(lambda title=title: open_tab(title)))
    cutter.choose("Share")
    times += [once_ms(lambda name=name: cutter.download(name)) for name in _DOWNLOADS]
    return [f"{each:,.0f} ms" for each in times]


_DOWNLOADS = ("Data with clusters", "Newick", "Python", "Dendrogram as SVG")


def table(title, works, columns):
    print_table(
        title, HEADER, ([*work, *cells] for work, *cells in zip(works, *columns, strict=True))
    )


def main():
    works = [
        ("Cut", "fcluster"),
        ("Silhouettes", "scikit-learn"),
        ("Cophenetic correlation", "SciPy"),
    ]
    table("Library", works, map(library_cells, SIZES))
    imports = against(python_ms("import hclust_core"), python_ms("import scipy.cluster.hierarchy"))
    print(f"\nStarting Python and importing, against `scipy.cluster.hierarchy`: {imports}")
    table("Command line", [("`cut`", "pandas + SciPy script")], map(command_line_cells, SIZES))
    works = [("Upload to painted", "")]
    works += [(f"Open {title}", "") for title in TABS.values()]
    works += [(f"Save {name}", "") for name in _DOWNLOADS]
    with serve() as (url, _), sync_playwright() as playwright:
        cutter = Cutter(launch(playwright).new_page(viewport={"width": 1280, "height": 720}), url)
        table("Page", works, [page_cells(cutter, n) for n in SIZES])


if __name__ == "__main__":
    main()
