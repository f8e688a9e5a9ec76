"""Data that trip up other tools, as they are drawn."""

import pytest
from playwright.sync_api import expect

LABELS = ["a", "b", "a", "NA", "007", "<b>x</b>", "$$x$$", "=1+1", "a(b):c"]


def test_labels_stay_text(cutter):
    rows = [f"{label},{2**row},0" for row, label in enumerate(LABELS)]
    cutter.show("\n".join(["name,$$u$$,<i>v</i>", *rows]))
    assert cutter.texts("dendrogram")[:9] == LABELS
    cutter.page.mouse.move(*cutter.on_screen("dendrogram", 5, 0))
    expect(cutter.page.locator("#tooltip")).to_contain_text("<b>x</b>")
    expect(cutter.open_tab("Clusters")).to_contain_text("<b>x</b>")


@pytest.mark.parametrize("values", ["4, 4, 4, 9", "4, 4, 4, 4"])
def test_duplicates_keep_their_leaves_and_a_usable_axis(cutter, values):
    cutter.show(values).type_into("K", "4")
    cutter.expect_clusters(4)
    assert len({leaf["fill"] for leaf in cutter.layer("dendrogram", "markers")[:4]}) == 4
    assert cutter.model("dendrogram", "y_range.end") > 0.1


@pytest.mark.parametrize(
    ("values", "height"),
    [
        ("x,y\n0,0\n3,4", "5"),
        ("0 1e100 3e100", "2e+100"),
        ("1700000000 1700000001 1700000005", "4"),
    ],
)
def test_tiny_and_extreme_data_are_drawn(cutter, values, height):
    cutter.show(values, "?linkage=single&k=1")
    expect(cutter.status).to_contain_text(f"at height {height}")
    assert cutter.numbers_drawn("dendrogram", [(0, 0), (1, 0)]) == [1, 1]


def test_twelve_clusters_can_be_told_apart(cutter):
    cutter.show(" ".join(f"{10 * pair} {10 * pair + 1}" for pair in range(12)), "?k=12")
    leaves = cutter.layer("dendrogram", "markers")[:24]
    assert len({(leaf["fill"], leaf["shape"]) for leaf in leaves}) == 12


def test_a_smaller_dataset_clamps_the_cut(cutter):
    cutter.show("1 2 4 8", "?k=15").expect_clusters(4)


@pytest.mark.parametrize(
    "values", [[i * i for i in range(5000)], [7] * 5000], ids=["chain", "equal"]
)
def test_a_deep_tree_is_drawn_and_cut(cutter, values):
    cutter.show(" ".join(map(str, values))).type_into("K", "2500")
    expect(cutter.status).to_contain_text("Merge 2,500 of 4,999")
    assert cutter.layer("dendrogram", "lines")
