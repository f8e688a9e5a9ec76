"""The panes, the heat map, the search and the saved pictures."""

import io
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from app.data.examples import EXAMPLES
from hclust_core import agglomerate, standardise

ARRESTS = EXAMPLES["us-arrests"].load(0, 0)
ORDER = agglomerate(standardise(ARRESTS.points), "complete").leaf_order
HIGHLIGHT = "#ffe878"


def width_of(cutter, selector):
    return cutter.page.locator(selector).bounding_box()["width"]


def cell(cutter, place, feature):
    """The middle of a cell of the heat map of US arrests, level with its leaf in the tree."""
    left = cutter.on_screen("scatter", 0, 0)[0]
    across = (cutter.model("scatter", "x_range.end") - 58) / 4
    return left + (feature + 0.5) * across, cutter.on_screen("dendrogram", place, 0)[1]


def gaps(cutter):
    """The places among the leaves at which the heat map is parted."""
    ys = {line["ys"][0] for line in cutter.layer("scatter", "lines") if line["width"] < 8}
    top, below = (cutter.on_screen("dendrogram", place, 0)[1] for place in (0, 1))
    return sorted(
        round((cutter.on_screen("scatter", 0, y)[1] - top) / (below - top) + 0.5) for y in ys
    )


@pytest.mark.parametrize("tab", ["working", "distances", "where", "clusters"])
def test_all_fifty_states_are_level_and_whole_beside_a_tab(cutter, tab):
    cutter.open(f"?data=us-arrests&tab={tab}").idle().settle()
    names = cutter.layer("dendrogram", "texts")[:50]
    assert [each["text"] for each in names] == [ARRESTS.labels[row] for row in ORDER]
    assert {each["angle"] for each in names} == {0}
    assert min(float(each["size"].removesuffix("px")) for each in names) >= 10


def test_a_sideways_line_is_dragged_across(cutter):
    cutter.open("?data=six-values&linkage=single").menu("tree", "On its side")
    cutter.drag_line(1.5)
    cutter.expect_clusters(4)
    assert cutter.line == pytest.approx(1.5, abs=0.02)
    assert cutter.numbers_drawn("dendrogram", [(x, 0) for x in range(6)]) == [1, 1, 4, 3, 2, 2]


def test_a_pane_is_enlarged_put_away_and_brought_back(cutter):
    usual = width_of(cutter.open(), "#dendrogram")
    cutter.menu("tree", "Enlarge the dendrogram")
    assert width_of(cutter, "#dendrogram") > 1150
    cutter.reload().press("Bring back the observations")
    cutter.idle().menu("tree", "Put the dendrogram away")
    assert width_of(cutter, "#scatter") > 1150
    cutter.press("Step", "Bring back the dendrogram")
    cutter.idle().settle()
    assert width_of(cutter, "#dendrogram") == usual
    assert set(cutter.numbers_drawn("dendrogram", [(x, 0) for x in range(20)])) == {1, 2}


@pytest.mark.parametrize(
    ("pane", "item"), [("scatter", "Enlarge the scatter"), ("tree", "Put the dendrogram away")]
)
def test_the_heat_map_stands_alone_with_its_own_row_names(cutter, pane, item):
    cutter.open("?data=us-arrests&second=heat").menu(pane, item)
    assert width_of(cutter, "#dendrogram") < 40 < 900 < width_of(cutter, "#scatter")
    names = cutter.layer("scatter", "texts")[:50]
    assert [each["text"] for each in names] == [ARRESTS.labels[row] for row in ORDER]
    x, y = cutter.on_screen("scatter", names[7]["x"], names[7]["y"])
    cutter.page.mouse.move(x + 200, y)
    expected = f"{ARRESTS.labels[ORDER[7]]}, Murder arrests (per 100k): "
    expect(cutter.page.locator("#tooltip")).to_contain_text(expected)
    cutter.press("Bring back the dendrogram")
    cutter.idle().settle()
    assert "Wyoming" in cutter.texts("dendrogram")
    assert "Wyoming" not in cutter.texts("scatter")


def test_a_narrow_pane_keeps_its_search_and_zoom_controls(visitor):
    cutter = visitor(viewport={"width": 1024, "height": 768})
    cutter.open("?data=penguins&tab=working").idle().settle()
    for name in ("Names", "Zoom into the dendrogram", "Zoom out of the dendrogram"):
        expect(cutter.button(name)).to_be_visible()
    cutter.page.keyboard.press("/")
    cutter.page.keyboard.type("no such penguin")
    expect(cutter.page.get_by_text("No name matches")).to_be_visible()
    cutter.page.locator("#find").fill("17")
    expect(cutter.page.get_by_text("No name matches")).to_be_hidden()


def test_left_and_right_move_a_sideways_line_that_way(cutter):
    cutter.open("?data=us-arrests").page.get_by_role("slider", name="Cut line").focus()
    for key, direction in ("ArrowLeft", -1), ("ArrowRight", 1):
        before = cutter.on_screen("dendrogram", 0, cutter.line)[0]
        cutter.page.keyboard.press(key)
        assert np.sign(cutter.on_screen("dendrogram", 0, cutter.line)[0] - before) == direction


def test_a_valid_k_clears_the_error_even_if_it_is_the_current_k(cutter):
    cutter.open("?k=3").type_into("K", "99")
    expect(cutter.status).to_contain_text("K must be a whole number")
    cutter.type_into("K", "03")
    expect(cutter.status).not_to_contain_text("K must be")


def test_focus_moves_to_a_lesson_that_opens_and_returns_from_a_closed_tab(cutter):
    cutter.open().open_tab("Working")
    cutter.press("Close the panel")
    expect(cutter.page.get_by_role("tab", name="Working")).to_be_focused()
    cutter.choose("Learn")
    cutter.page.locator("#panel [value^='?lesson=building']").first.press("Enter")
    expect(cutter.page.locator("#lesson")).to_be_focused()


def test_a_question_about_an_upload_is_in_view_on_a_phone(visitor):
    cutter = visitor(viewport={"width": 390, "height": 664}).open()
    panel = cutter.upload("gap.csv", b"name,x,y\np,0,0\nq,3,\nr,6,8\ns,1,1\n")
    expect(panel.get_by_text("gap.csv was not used")).to_be_in_viewport(ratio=1)
    expect(cutter.button("Drop row q")).to_be_in_viewport(ratio=1)


def test_a_lessons_text_stays_in_view_on_a_phone_when_its_stop_opens_a_tab(visitor):
    cutter = visitor(viewport={"width": 390, "height": 664}).open("?lesson=linkages&stop=2")
    cutter.press("Skip")
    expect(cutter.page.locator("#panel h2")).to_be_visible()
    expect(cutter.idle().page.locator(".lesson")).to_be_in_viewport(ratio=1)


@pytest.mark.parametrize("unit", [1e6, 1e-7])
def test_an_axis_has_one_notation(cutter, unit):
    cutter.show(" ".join(f"{value * unit:.10f}" for value in (0, 3, 9, 31)))
    axis = "Bokeh.documents[0].get_model_by_name('dendrogram').left[0]"
    labels = cutter.page.evaluate(f"{axis}.formatter.doFormat({axis}.ticker.ticks)")
    assert labels[0] == "0" and len(labels) > 3
    assert all("e" in label for label in labels[1:])


def test_saved_pictures_have_long_names_whole(cutter):
    names = [f"Northern transect of the upper catchment, sampling point {row}" for row in range(9)]
    cutter.show("site;x;y\n" + "\n".join(f"{x};{row**2};{row % 3}" for row, x in enumerate(names)))
    for turn, plot in ("On its side", "Heat map"), ("Upright", "Dendrogram"):
        if not cutter.menu("tree", turn).button(f"{plot} as SVG").is_visible():
            cutter.choose("Share")
        svg = ElementTree.fromstring(cutter.download(f"{plot} as SVG").decode())
        assert set(names) <= set(svg.itertext())


def test_a_tie_has_a_short_height_and_its_picture_claims_no_cut(cutter):
    cutter.show("name,x,y\np,0,0\nq,1,1\nr,5,5\ns,6,6\nt,20,20").type_into("K", "4")
    expect(cutter.page.locator("#handle-height")).to_have_text("1.414")
    cutter.choose("Share")
    texts = ElementTree.fromstring(cutter.download("Dendrogram as SVG").decode()).itertext()
    assert "4 clusters, after 1 merge; no line gives this cut" in texts


def test_a_search_ignores_accents_and_names_only_its_matches_on_the_scatter(cutter):
    cutter.show("name,x,y\nSão Paulo,0,0\nSão Luís,9,1\nLima,5,5\nQuito,1,8")
    cutter.page.locator("#find").fill("sao")
    cutter.idle().page.wait_for_function("cutter['store.mjs'].now.annotations.found.length")
    assert [text for text in cutter.texts("scatter") if len(text) > 1] == ["São Paulo", "São Luís"]


def test_the_data_are_in_view_with_the_question_when_predicting_on_a_phone(visitor):
    cutter = visitor(viewport={"width": 390, "height": 664})
    cutter.open("?data=nine-points&mode=guess&step=0")
    expect(cutter.page.locator("#scatter")).to_be_in_viewport(ratio=1)


def test_the_split_is_dragged(cutter):
    before = width_of(cutter.open(), "#dendrogram")
    box = cutter.page.get_by_role("separator", name="Width of the dendrogram").bounding_box()
    cutter.page.mouse.move(box["x"] + 6, box["y"] + 200)
    cutter.page.mouse.down()
    cutter.page.mouse.move(box["x"] + 156, box["y"] + 200, steps=3)
    cutter.page.mouse.up()
    assert width_of(cutter, "#dendrogram") == pytest.approx(before + 150, abs=8)


@pytest.mark.also_in_firefox
@pytest.mark.also_on_the_site
def test_the_heat_map_has_each_states_values_beside_its_leaf(cutter):
    cutter.open("?data=us-arrests").menu("scatter", "Heat map")
    screen = Image.open(io.BytesIO(cutter.page.screenshot())).convert("RGB")
    for feature in range(4):
        colours = np.array([screen.getpixel(cell(cutter, place, feature)) for place in range(50)])
        scores = standardise(ARRESTS.points)[ORDER, feature]
        is_plain = abs(scores) > 0.4
        assert ((colours[:, 0] > colours[:, 2]) == (scores > 0))[is_plain].all()
    cutter.page.mouse.move(*cell(cutter, 0, 1))
    expect(cutter.page.locator("#tooltip")).to_have_text(
        "Alabama, Assault arrests (per 100k): 0.7828 when standardised; 236 as given"
    )


def test_the_heat_maps_gaps_follow_a_drag_with_no_message(cutter):
    cutter.open("?data=us-arrests&second=heat").idle().settle()
    assert gaps(cutter) == [8, 19]
    cutter.sent.clear()
    cutter.grab_line()
    cutter.move_line(5)
    cutter.expect_clusters(2)
    assert (gaps(cutter), cutter.sent) == ([19], [])


def test_features_are_put_in_the_order_of_their_own_tree(cutter):
    rows = np.random.default_rng(0).normal(size=(12, 2))
    table = np.column_stack([rows, rows + 0.1 * rows[::-1]]).round(2)
    cutter.show("a,b,A,B\n" + "\n".join(",".join(map(str, row)) for row in table))
    cutter.menu("scatter", "Heat map", "By their own tree")
    assert "".join(cutter.texts("scatter")[:4]).lower() in ("aabb", "bbaa")


def test_a_search_zooms_to_a_name_and_finds_it_in_a_tab(cutter):
    cutter.show("\n".join(["name,x", *(f"site {at},{at**1.5:.2f}" for at in range(400))]))
    assert "site 271" not in cutter.texts("dendrogram")
    panel = cutter.open_tab("Clusters")
    cutter.page.keyboard.press("/")
    cutter.page.keyboard.type("TE 271", delay=20)
    expect(panel.locator(".found")).to_have_text(["site 271"])
    expect(panel.locator(".found")).to_be_in_viewport()
    cutter.idle().settle()
    bold = [each["text"] for each in cutter.layer("dendrogram", "texts") if each["style"] == "bold"]
    assert "site 271" in bold


def test_joins_show_their_order_or_their_heights(cutter):
    cutter.open("?data=four-profiles&linkage=complete")
    assert {"1st", "2nd", "3rd"} <= set(cutter.texts("dendrogram"))
    cutter.menu("tree", "Heights")
    assert cutter.texts("dendrogram")[-3:] == ["9", "4", "2"]


def test_wards_axis_is_stretched_and_says_so(cutter):
    cutter.open().choose("Ward")
    assert "square-root axis" in cutter.model("dendrogram", "left[0].axis_label.text")
    floor, one, four = (cutter.on_screen("dendrogram", 0, height)[1] for height in (0, 25, 100))
    assert floor - four == pytest.approx(2 * (floor - one))


def test_the_newest_merge_is_highlighted_only_when_stepping(cutter):
    def is_highlighted():
        return HIGHLIGHT in [line["colour"] for line in cutter.layer("dendrogram", "lines")]

    cutter.open()
    assert not is_highlighted()
    cutter.press("Back")
    assert is_highlighted()
    cutter.drag_line(2)
    assert not is_highlighted()


def test_an_outline_that_would_take_in_another_cluster_is_left_out(cutter):
    cutter.open("?data=rings&linkage=single&k=2")
    assert len(cutter.layer("scatter", "areas")) == 1


@pytest.mark.also_on_the_site
@pytest.mark.parametrize("plot", ["Dendrogram", "Scatter", "Heat map"])
def test_a_saved_picture_is_light_titled_and_plain(visitor, url, plot):
    cutter = visitor(color_scheme="dark").open("?data=us-arrests")
    cutter.press("Back")
    cutter.choose("Share")
    svg = cutter.download(f"{plot} as SVG").decode()
    words = " ".join(ElementTree.fromstring(svg).itertext())
    assert "US arrests" in words and "4 clusters" in words
    assert ("Component 1" if plot == "Scatter" else "Wyoming") in words
    assert HIGHLIGHT not in svg
    pixels = np.array(Image.open(io.BytesIO(cutter.download(f"{plot} as PNG"))).convert("RGB"))
    assert pixels.shape[1] == 2250
    is_white = (pixels == 255).all(axis=2)
    assert is_white.mean() > 0.3
    assert (is_white[:, 1200:1900].mean() < 0.4) == (plot == "Heat map")


def test_a_point_cannot_be_dragged_out_of_view(cutter):
    cutter.open("?data=nine-points&standardise=1").menu("scatter", "Edit points")
    cutter.page.mouse.move(*cutter.on_screen("scatter", 4, 4))
    cutter.page.mouse.down()
    cutter.page.mouse.move(cutter.on_screen("scatter", 4, 4)[0], 715, steps=4)
    cutter.page.mouse.up()
    cutter.expect_address(data="nine-points-edited")
    x, y = cutter.idle().page.evaluate("(({x, y}) => [x[8], y[8]])(cutter['store.mjs'].now.points)")
    assert x == pytest.approx(4, abs=0.1)
    assert cutter.model("scatter", "y_range.start") <= y < 2
