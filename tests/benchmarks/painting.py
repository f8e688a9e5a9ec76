"""From a real gesture to both plots painted, beside a SciPy + matplotlib redraw of the same cut."""

import statistics

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from playwright.sync_api import sync_playwright
from scipy.cluster import hierarchy

from app.data.examples import EXAMPLES
from hclust_core import agglomerate

from ..browser.cutter import Cutter
from ..browser.harness import launch, serve
from .report import median_ms, print_table

# The clock starts at the input event's own timestamp. It stops when each canvas has been painted
# and a pixel read back from it, which forces the browser to finish rasterising.
_STOPWATCH = """(type) => {
    const views = ["dendrogram", "scatter"].map((name) =>
        Bokeh.index.find_one(Bokeh.documents[0].get_model_by_name(name)))
    const painted = (view) => new Promise((resolve) => {
        const done = () => { view.repainted.disconnect(done); resolve() }
        view.repainted.connect(done)
    })
    window.lap = new Promise((resolve) => addEventListener(type, async (event) => {
        await Promise.all(views.map(painted))
        for (const view of views) view.canvas_view.primary.ctx.getImageData(0, 0, 1, 1)
        resolve(performance.now() - event.timeStamp)
    }, {capture: true, once: true}))
}"""


def lap(cutter, event, gesture):
    cutter.painted()
    cutter.page.evaluate(_STOPWATCH, event)
    gesture()
    return cutter.page.evaluate("lap")


def drag_ms(cutter, tree, heights):
    """Every move timed changes the number of clusters, so both plots must repaint."""
    cutter.grab_line()
    laps = [lap(cutter, "pointermove", lambda h=h: cutter.move_line(h, steps=1)) for h in heights]
    cutter.page.mouse.up()
    cutter.expect_clusters(tree.n - tree.step_for(height=cutter.line))
    return statistics.median(laps)


def step_ms(cutter):
    cutter.type_into("K", "30")
    return statistics.median(lap(cutter, "click", lambda: cutter.press("Step")) for _ in range(25))


def matplotlib_ms(points, merges, heights):
    canvas = FigureCanvasAgg(Figure(figsize=(12.8, 5), dpi=100))
    left, right = canvas.figure.subplots(1, 2)
    heights = iter(heights)

    def redraw():
        height = next(heights)
        left.clear()
        right.clear()
        hierarchy.dendrogram(merges, color_threshold=height, no_labels=True, ax=left)
        left.axhline(height)
        right.scatter(*points.T, c=hierarchy.fcluster(merges, height, "distance"), s=9)
        canvas.draw()

    return median_ms(redraw, repeats=9)


def measure(cutter, n):
    points = EXAMPLES["blobs"].load(n, 11).points
    tree = agglomerate(points)
    heights = (np.array([0.1, 0.9, 0.2, 0.03, 0.5] * 6) * tree.heights[-1]).tolist()
    cutter.open(f"?data=blobs&n={n}&seed=11")
    drag, step = drag_ms(cutter, tree, heights), step_ms(cutter)
    peer = matplotlib_ms(points, tree.to_scipy(), heights)
    return n, drag, peer, f"{peer / drag:.1f}×", step, f"{step / drag:.1f}×"


def main():
    header = [
        "Points",
        "Drag, ms",
        "SciPy + matplotlib, ms",
        "Faster by",
        "Step, ms",
        "Step / drag",
    ]
    with serve() as (url, _), sync_playwright() as playwright:
        cutter = Cutter(launch(playwright).new_page(viewport={"width": 1280, "height": 720}), url)
        print_table("Gesture to painted", header, (measure(cutter, n) for n in (150, 2000, 10_000)))


if __name__ == "__main__":
    main()
