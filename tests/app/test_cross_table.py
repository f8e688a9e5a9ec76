"""Cross-tables of clusters against very many classes."""

import numpy as np

from app.views.cross_table import cross_table
from tests.memory import measure_peak_memory

from .support import act, give, opened, tab_html, text_of


def test_ten_thousand_classes_are_pooled_before_they_are_counted():
    numbers = np.arange(10_000) // 2 + 1
    classes = tuple(f"class {row:05}" for row in range(10_000))
    with measure_peak_memory() as peak:
        table = cross_table(numbers, classes)
    assert (table.other_rows, table.other_columns) == (4975, 9900)
    assert table.counts[0] == [1, 1, *[0] * 99]
    assert table.counts[25] == [*[0] * 50, *[1] * 50, 9900]
    assert peak.bytes < 5e6


def test_the_clusters_tab_survives_thousands_of_classes_and_clusters():
    rows = (f"r{row},{row**1.5:.3f},c{row}" for row in range(5200))
    state = give(opened("?linkage=single"), "\n".join(["name,x,class", *rows]), name="classes.csv")
    act(state, "reread", **{"2": "class"})
    act(state, "cut_into", k=5000)
    act(state, "choose", tab="clusters")
    text = text_of(tab_html(state))
    assert "What the 5,000 clusters are" in text
    assert "5,100 others" in text
