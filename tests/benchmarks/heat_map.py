"""How soon the heat map appears, beside seaborn's `clustermap`, and a drag with it shown."""

import io

import matplotlib
import numpy as np
import pandas as pd
from playwright.sync_api import sync_playwright

from hclust_core import agglomerate

from ..browser.cutter import Cutter
from ..browser.harness import launch, serve
from .painting import drag_ms
from .report import median_ms, print_table

SIZES = ((150, 8), (10_000, 50), (64, 6830))
# From the click to the last of the paints that follow it, as the panes take their new sizes.
_STOPWATCH = """() => {
    window.lap = {}
    addEventListener("click", (event) => (lap.start = event.timeStamp), {capture: true, once: true})
    for (const name of ["dendrogram", "scatter"]) {
        const view = Bokeh.index.find_one(Bokeh.documents[0].get_model_by_name(name))
        view.repainted.connect(() => (lap.end = performance.now()))
    }
}"""


def table_of(n, features, seed):
    rng = np.random.default_rng(seed)
    centres = rng.normal(size=(6, features))[rng.integers(6, size=n)]
    return pd.DataFrame(centres + rng.normal(size=(n, features))).round(2).add_prefix("gene ")


def clustermap_ms(table, merges):
    """Drawing alone: seaborn is given the tree."""
    matplotlib.use("agg")
    import matplotlib.pyplot as plt
    import seaborn

    def draw():
        grid = seaborn.clustermap(table, row_linkage=merges, col_cluster=False, figsize=(12.8, 6))
        grid.figure.savefig(io.BytesIO(), format="raw")
        plt.close(grid.figure)

    return median_ms(draw, 3)


def appearing_ms(cutter, table):
    """From the click until it is painted, for data whose heat map has not yet been made."""
    cutter.open("?second=scatter").upload("table.csv", table.to_csv(index=False).encode())
    cutter.expect_address(data="own")
    cutter.visit("?data=own&second=scatter").settle()
    cutter.page.locator("#scatter-menu summary").click()

    cutter.page.evaluate(_STOPWATCH)
    cutter.press("Heat map")
    cutter.page.wait_for_selector("#app[data-second=heat]")
    cutter.page.wait_for_timeout(500)
    return cutter.page.evaluate("lap.end - lap.start")


def measure(cutter, n, features):
    tables = [table_of(n, features, seed) for seed in range(3)]
    ours = float(np.median([appearing_ms(cutter, table) for table in tables]))
    tree = agglomerate(tables[-1])
    heights = [float(tree.ruler.lines[n - k]) for k in (2, 6, 3, 5, 1, 6) * 5]
    drag = drag_ms(cutter, tree, heights)
    peer = clustermap_ms(tables[-1], tree.to_scipy())
    return f"{n:,} × {features:,}", ours, peer, f"{peer / ours:.1f}×", drag


def main():
    header = ["Data", "Appears, ms", "clustermap, ms", "Faster by", "Drag, ms"]
    with serve() as (url, _), sync_playwright() as playwright:
        cutter = Cutter(launch(playwright).new_page(viewport={"width": 1280, "height": 720}), url)
        print_table("The heat map", header, (measure(cutter, *size) for size in SIZES))


if __name__ == "__main__":
    main()
