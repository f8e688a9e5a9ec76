"""The painted plots depend on the address and the panes' sizes, and never on the path to them."""

import base64
import io
import random

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

PLOTS = ("dendrogram", "scatter")
WINDOW_SIZES = [(1280, 720), (1024, 768), (900, 600), (390, 664)]
EXAMPLES = ["six-values", "nine-points", "islr", "iris", "us-arrests", "dune", "penguins"]
LONG_NAMES = "site,depth,pH\n" + "\n".join(
    f"Northern transect sampling point {row},{row**2 * 250_000},{row % 3}" for row in range(9)
)


def wait_until_stable(cutter):
    """Wait until Python has answered, the address has caught up, and the plots are painted."""
    cutter.page.mouse.move(0, 0)
    cutter.page.evaluate("document.activeElement.blur()")
    cutter.page.wait_for_timeout(200)  # steps and zooms reach the address after at most 150 ms
    cutter.wait_for_panel().settle()


def read_canvases(cutter, plot):
    """The pixels of each of a plot's canvases. There are none if its pane is put away."""
    canvases = cutter.page.locator(f"#{plot} canvas").filter(visible=True)
    urls = canvases.evaluate_all("(all) => all.map((canvas) => canvas.toDataURL())")
    images = (Image.open(io.BytesIO(base64.b64decode(url.partition(",")[2]))) for url in urls)
    return [np.asarray(image, dtype=int) for image in images]


def assert_same_as_fresh_page(cutter, visitor, history=()):
    wait_until_stable(cutter)
    fresh = visitor(cutter.page.url, beside=cutter)
    fresh.page.set_viewport_size(cutter.page.viewport_size)
    fresh.open()
    split = cutter.page.locator("main").get_attribute("style") or ""
    fresh.page.locator("main").evaluate("(main, css) => main.style.cssText = css", split)
    wait_until_stable(fresh)
    context = f"at {cutter.page.url} in {cutter.page.viewport_size}, after {history}"
    for plot in PLOTS:
        actual, expected = read_canvases(cutter, plot), read_canvases(fresh, plot)
        assert [each.shape for each in actual] == [each.shape for each in expected], context
        assert not expected or np.ptp(expected[0][..., :3]) > 100, f"{plot} is blank {context}"
        differing = [int((abs(a - b) > 8).sum()) for a, b in zip(actual, expected, strict=True)]
        assert not any(differing), f"{plot} differs {context}"
    for selector in ("#count", "#handle-height"):
        expect(cutter.page.locator(selector)).to_have_text(
            fresh.page.locator(selector).text_content()
        )
    fresh.page.close()


class RandomUser:
    """Each gesture returns a description of itself, or None if the page does not offer it now."""

    def __init__(self, cutter, seed):
        self.cutter, self.page, self.rng = cutter, cutter.page, random.Random(seed)

    def click_one(self, selector):
        if not (controls := self.page.locator(selector).filter(visible=True).all()):
            return None
        control = self.rng.choice(controls)
        name = control.get_attribute("aria-label") or control.inner_text()
        control.click()
        return name

    def point_at_plot(self, plot):
        surface = self.page.locator(f"#{plot} .surface")
        if not surface.is_visible():
            return None
        surface.evaluate("(surface) => surface.scrollIntoView({block: 'center'})")
        box = surface.bounding_box()
        x = box["x"] + self.rng.uniform(0.3, 0.7) * box["width"]
        y = box["y"] + self.rng.uniform(0.3, 0.7) * box["height"]
        self.page.mouse.move(x, y)
        return x, y

    def drag_by(self, selector, distance):
        if not (handles := self.page.locator(selector).filter(visible=True).all()):
            return None
        handle = self.rng.choice(handles)
        handle.hover()
        box = handle.bounding_box()
        offset = self.rng.randint(-distance, distance)
        self.page.mouse.down()
        x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        self.page.mouse.move(x + offset, y + offset, steps=2)
        self.page.mouse.up()
        return f"drag {selector} by {offset}"

    def open_tab(self):
        return self.click_one("[role=tab]")

    def close_tab(self):
        return self.click_one("#close-tab")

    def restore_pane(self):
        return self.click_one("button.rail")

    def use_pane_menu(self):
        if not self.click_one("#tree-menu summary, #scatter-menu summary"):
            return None
        return self.click_one(".tools .menu[open] button")

    def resize_window(self):
        width, height = self.rng.choice(WINDOW_SIZES)
        self.page.set_viewport_size({"width": width, "height": height})
        return f"resize to {width}×{height}"

    def choose_data(self):
        key = self.rng.choice([*EXAMPLES, "own"])
        self.page.get_by_label("Data", exact=True).select_option(key)
        return key

    def choose_linkage(self):
        return self.click_one(".segments > [name=linkage]:not([aria-disabled=true], :disabled)")

    def step(self):
        return self.click_one(":is(#step, #back, #restart):not([aria-disabled=true])")

    def drag_line(self):
        return self.drag_by("#knob", 60)

    def drag_split(self):
        return self.drag_by("[data-split]", 120)

    def zoom(self):
        if not self.point_at_plot(plot := self.rng.choice(PLOTS)):
            return None
        self.page.keyboard.down("Control")
        self.page.mouse.wheel(0, self.rng.choice([-300, -200, 200]))
        self.page.keyboard.up("Control")
        return f"zoom {plot}"

    def click_plot(self):
        if not (position := self.point_at_plot(plot := self.rng.choice(PLOTS))):
            return None
        self.page.mouse.click(*position)
        return f"click {plot}"

    def search(self):
        if not self.page.locator("#find").is_visible():
            return None
        self.page.locator("#find").fill(text := self.rng.choice(["", "7", "Ohio"]))
        return f"find {text}"

    def generate_gestures(self):
        """Make every kind of gesture that the page offers, in a new order each time round."""
        gestures = [self.open_tab, self.open_tab, self.close_tab, self.close_tab, self.restore_pane]
        gestures += [self.use_pane_menu, self.use_pane_menu, self.resize_window, self.choose_data]
        gestures += [self.choose_linkage, self.step, self.drag_line, self.drag_split, self.zoom]
        gestures += [self.click_plot, self.search]
        while True:
            self.rng.shuffle(gestures)
            yield from filter(None, (gesture() for gesture in gestures))


@pytest.mark.parametrize(
    "seed", [0, *(pytest.param(seed, marks=pytest.mark.exhaustive) for seed in range(1, 20))]
)
def test_plots_match_a_fresh_page_after_each_random_gesture(cutter, visitor, seed):
    cutter.show(LONG_NAMES)
    history = []
    for gesture in RandomUser(cutter, seed).generate_gestures():
        history.append(gesture)
        assert_same_as_fresh_page(cutter, visitor, history)
        if len(history) == 20:
            break


@pytest.mark.also_in_firefox(always=True)
@pytest.mark.also_on_the_site
def test_plots_follow_the_controls_after_every_tab_on_an_uploaded_file(cutter):
    cutter.open("?linkage=single").upload("line.csv", b"name,x\np,0\nq,1\nr,3\ns,5.5\nt,9\n")
    cutter.expect_address(data="own")
    for name in ("Working", "Distances", "Compare", "Where to cut", "Clusters"):
        cutter.open_tab(name)
        cutter.press("Close the panel")
        wait_until_stable(cutter)
    points = [(x, 0) for x in (0, 1, 3, 5.5, 9)]

    def assert_clusters(expected):
        for plot, positions in ("dendrogram", [(x, 0) for x in range(5)]), ("scatter", points):
            numbers = cutter.numbers_drawn(plot, positions)
            assert None not in numbers
            assert sorted(map(numbers.count, set(numbers))) == expected

    cutter.drag_line(1.5)
    assert cutter.line == pytest.approx(1.5, abs=0.05)
    assert_clusters([1, 1, 1, 2])
    cutter.press("Step")
    assert_clusters([1, 1, 3])
    cutter.choose("Complete")
    assert_clusters([1, 2, 2])


def test_heat_map_is_level_with_its_leaves_after_a_tab_has_covered_it(cutter, visitor):
    cutter.open("?data=dune&second=heat").open_tab("Clusters")
    cutter.press("Close the panel")
    assert_same_as_fresh_page(cutter, visitor)


def test_view_that_editing_holds_still_is_restored_from_the_address(cutter, visitor):
    cutter.open("?data=nine-points&mode=edit")
    x_range = cutter.model("scatter", "x_range.start")
    cutter.page.mouse.click(*cutter.on_screen("scatter", 0.6, 4))
    cutter.expect_address(data="nine-points-edited")
    assert_same_as_fresh_page(cutter, visitor)
    assert cutter.model("scatter", "x_range.start") == x_range
