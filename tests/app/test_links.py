"""Links that users have saved must go on opening. Add to the samples, and never change one."""

import base64
import html
import json
import re
import zlib

import numpy as np
import pytest

from app.data.links import from_base64
from app.model import cache, jobs
from app.reading import MAX_BYTES
from app.state import State
from app.views import scene

from .support import act, download, give, opened, tab_html, workbook

VERSION_1 = [
    (
        "?v=1&data=own&linkage=single&cut=6#own=eNqrVspLzE1VslJS0lHKLyjJzM8rVrKqrq3lAglbV1hXckXlH15pbWBtwOWUn2RtqGNqbcTle3hPTk5qkbUJkGfG5ecIZhgacxkYmAMpCBsA868ZoA",
        "{Zoé, Bob, Müller} {NA} {007}",
        [2.5, 5, 7, 9],
    ),
    (
        "?v=1&data=own&linkage=complete&step=2#own=eNodissKgzAQRff5jFlfJMZKqb8iIlaHEoiZENOn-O8OXZ1zLnenOK1MHYXpXs3bi0CSipe4UbdTlsAqfe9A_hElMw0DaMmSRh9nWVPgwmOWt75KfvJxGL_ggy9-pobFDdY4ONQwDVpcNS86NsoWzv7lBA7TJlI",
        "{1, 3, 4} {5}",
        [4, 9, 20],
    ),
    (
        "?v=1&data=own&linkage=average&step=1#own=eNodiDEOgCAQBPt7xtYXI3bymwMpLggYoSP8XbCYZGY6sqQACzDK07TkCtsRNV9zVk16y6tNQ8UYxMKOPQkb3rdzYsj9tvogv84yNvQBxNEYDg",
        "{a, b} {c}",
        [0.1, 0.85],
    ),
    (
        "?v=1&data=four-profiles&linkage=average&ties=2.2.4&tab=working&flips=3&step=2",
        "{A, B, C} {D}",
        [2, 4, 20 / 3],
    ),
    (
        "?v=1&data=blobs&n=100&seed=7&linkage=ward&scale=scipy&cut=12&zoom=0.5_0.5_0_1_0_1_0_1",
        "{1 and 32 more} {34 and 32 more} {67 and 33 more}",
        [47.67398190410085, 49.65564057030375],
    ),
    (
        "?v=1&data=practice-points-ties&seed=4&linkage=single&step=2",
        "{A, D} {B, C} {E}",
        [5**0.5, 5**0.5, 10**0.5, 26**0.5],
    ),
    ("?lesson=cutting&stop=3", "{1, 2, 4} {8} {11, 12}", [1, 1, 2, 3, 4]),
]


VERSION_2 = [
    (
        "?v=2&data=own&linkage=single&step=2#own=eNqrVkrLL8pNLFGyMtJRykvMTVWyUspJTNJLLi5T0lFKzs8pzc0rVrKKrlYqySzJAckGZ5akAqWK8sE8sBagwtScHJAypaj8wyuBfGUjIOGbmpgHpAwMzJVia3UQJoRnppRkIIxIS00sKS1CMcUAyDHUMwWSJnASxQiX1AIijAA5wgxklDGqbu_MvBSE5uScxOJiZK2JQA4IJ4FxbG1sLQD-GlYa",
        "{Zoé, #2, Mean} {007}",
        [2.5, 5, 7],
    ),
    (
        "?v=2&data=own&linkage=single&step=1#own=eNp9jk0KhDAMhe_y1mGgOi6mVxm6qBJhILVQW1HEu5uK4G4Wgff3QXaMMQWfYRvC5APDQnz_GuYFhCFKCdMM-92Rf1lqu2qe4iVH9rkkrkMWqTMYNZ3eB-6gB9r-Qs0NGYWcvlFCz6k2hlp6u-MEfyExcQ",
        "{1, 3} {4}",
        [5, 32**0.5],
    ),
    (
        "?v=2&data=own&linkage=single&step=1#own=eNqrVkrLL8pNLFGyMtJRykvMTVWyUspJTNJLLi5TgggUK1lFKyUCOUlAnKwUq6OUkllckpiXDJEx0DOwRAUWQHUGepZg0kIpthYAp0AauA",
        "{a, b} {c}",
        [0.1, 0.8],
    ),
]
SAVED = VERSION_1 + VERSION_2


def follow(link):
    """As the browser does: the fragment in chunks, and then the query."""
    state, (query, _, packed) = State(), link.partition("#own=")
    if packed:
        act(state, "chunk", upload="link", offset=0, data=packed)
    act(state, "visit", address=query, **{"upload": "link"} if packed else {})
    return state


@pytest.mark.parametrize(("link", "clusters", "last_heights"), SAVED, ids=range(len(SAVED)))
def test_a_saved_link_opens_whole(link, clusters, last_heights):
    state = follow(link)
    shown = state.clustering
    assert state.notice == ""
    in_row_order = dict.fromkeys(shown.tree.ids_at(state.cut.step))
    assert " ".join(shown.names[each] for each in in_row_order) == clusters
    assert shown.heights[-len(last_heights) :] == pytest.approx(last_heights)


def packed(content):
    return base64.urlsafe_b64encode(zlib.compress(content, 1)).decode()


def table(also=None, **column):
    columns = [{"title": "x", "role": "feature"} | column]
    return packed(json.dumps({"format": 2, "name": "", "columns": columns} | (also or {})).encode())


@pytest.mark.parametrize(
    ("fragment", "reason"),
    [
        (lambda: VERSION_1[0][0].partition("#own=")[2][:-12], "cut short"),
        (lambda: "AAAA", "damaged"),
        (lambda: packed(b"[1]\n1 2 3"), "damaged"),
        (lambda: packed(b'{"name":"","options":{"kind":7}}\n1 2 3'), "kind"),
        (lambda: packed(b'{"name":"","options":{}}\n' + b"0" * 2 * MAX_BYTES), "too large"),
        (lambda: packed(b'{"name":"","options":{}}\nname,x\np,1'), "two"),
        (lambda: packed(b'{"format":3}'), "newer release"),
        (lambda: table(cells=["1", "2"], role="boss"), "damaged"),
        (lambda: table(cells=[1, 2]), "damaged"),
        (lambda: table(cells="12"), "damaged"),
        (lambda: table(cells=[]), "damaged"),
        (lambda: table(cells=["1", "\ud800"]), "damaged"),
        (lambda: table(cells=["1", "two"]), "not a number"),
        (lambda: table(cells=["1", "2"], also={"numbers": [1, 1]}), "damaged"),
        (
            lambda: packed(b'{"format":2,"name":"","names":["a","b"],"distances":["-1"]}'),
            "negative",
        ),
    ],
)
def test_bad_data_in_a_link_fall_back_with_the_reason(fragment, reason):
    state = follow(f"?v=1&data=own#own={fragment()}")
    assert reason in state.notice
    assert state.clustering.recipe.data == "twenty-points"


def test_a_link_from_a_later_release_is_not_guessed_at():
    state = follow("?v=3&data=iris")
    assert ("newer release" in state.notice, state.clustering.recipe.data) == (
        True,
        "twenty-points",
    )


def test_forgetting_a_dataset_frees_all_that_was_made_from_it():
    opened()
    before = cache.shared.bytes
    state = give(opened(), "3 14 15 92 65")
    for tab in ("working", "distances", "compare", "where"):
        act(state, "choose", tab=tab)
        tab_html(state), scene.scene(state.snapshot)
    assert cache.shared.bytes > before
    cache.shared.forget({state.clustering.dataset.id})
    assert cache.shared.bytes == before


def link_of(state):
    act(state, "choose", tab="export")
    parts = re.search(r'data-query="(.*?)" data-fragment="(.*?)"', tab_html(state))
    return html.unescape(parts[1] + parts[2])


def test_a_link_holds_what_is_in_use_of_a_workbook_and_nothing_else():
    values = np.random.default_rng(0).normal(size=(50, 4)).round(2).tolist()
    rows = [[f"site {at}", *row, "ab"[at % 2], f"secret {at}"] for at, row in enumerate(values)]
    rows.append(["secret row", 1, 2, 3, None, "a", "secret"])
    top = ["name", *"wxyz", "class", "remark"]
    book = workbook(Data=[top, *rows], Marks=[["secret sheet", 1]], hidden=["Marks"])
    state = give(opened(), book, "lab.xlsx")
    act(state, "reread", fix='{"drop_incomplete_rows": true}')
    link = link_of(state)
    assert link.startswith("?v=2&data=own")
    assert b"secret" not in zlib.decompress(base64.urlsafe_b64decode(link.split("#own=")[1] + "=="))
    assert follow(link).clustering.dataset.id == state.clustering.dataset.id


@pytest.mark.parametrize(
    "text",
    [
        "x,y\n1,2\n3,\n5,5\n9,1e-7",
        ",a,b,c\na,1,0.9,0.1\nb,0.9,1,0.2\nc,0.1,0.2,1",
        'name;x\n"#1";1,5\nTotal;2\n"=A1";50%\n007;4',
    ],
)
def test_a_link_gives_the_same_merges_and_labels(text):
    state = give(opened(), text)
    if state.refused:
        act(state, "reread", fix='{"drop_incomplete_rows": true}')
    assert download(follow(link_of(state)), "merges.csv") == download(state, "merges.csv")


def test_a_link_to_an_edited_example_brings_its_points():
    state = opened()
    act(state, "add_point", x=5, y=5)
    assert follow(link_of(state)).clustering.dataset.labels[-1] == "U"


def test_a_links_work_is_judged_by_what_it_unpacks_to(monkeypatch):
    costs, run = [], jobs.run
    monkeypatch.setattr(jobs, "run", lambda job, cost=0: costs.append(cost) or run(job, cost=cost))
    follow("?data=own#own=" + packed(b'{"name":"","options":{}}\n1 2 4' + b" " * 10**7))
    assert max(costs) >= jobs.cost_of_reading(10**7)


@pytest.mark.parametrize(
    ("text", "shape", "classes"),
    [
        ("\n".join(f"{at + 1},{at * at % 7}.5" for at in range(9)), (9, 2), None),
        ("\n".join(f"{at}.5,{at * at % 7}.5,{at // 3}" for at in range(9)), (9, 3), None),
        ("gene,tissue,v\ng,leaf,1\ng,root,2\nh,leaf,4\nh,root,8", (4, 1), tuple("gghh")),
        ("B 2\nC 6 5", (3, 3), None),
        ("x,y,ill,old\n1,2,yes,no\n3,4,no,no\n5,9,no,yes", (3, 2), ("yes", "no", "no")),
        ("name,x\nA,1\nB,2\nC,6\nTotal,4", (3, 1), None),
        ("name,x\nA,1\nB,2\nC,6\nMedian,2", (4, 1), None),
        ("Roll No,a,b\n1,5,1\n2,4,9\n3,6,2", (3, 3), None),
        ("from,to,km\nA,B,2\nA,C,6\nB,C,5", (3, 1), tuple("BCC")),
    ],
)
def test_a_link_of_format_1_draws_no_question_that_its_maker_was_not_asked(text, shape, classes):
    packed = zlib.compress(b'{"name": "", "options": {}}\n' + text.encode())
    state = follow(f"?v=1&data=own#own={base64.urlsafe_b64encode(packed).decode()}")
    dataset = state.clustering.dataset
    assert (dataset.values.shape, dataset.classes, state.notice) == (shape, classes, "")


@pytest.mark.parametrize("text", ["+/+/+w==", "+/+/+w", "-_-_-w==", "-_-_-w"])
def test_from_base64_decodes_both_alphabets_without_a_warning(text):
    assert from_base64(text) == b"\xfb\xff\xbf\xfb"
