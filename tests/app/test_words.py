"""Every sentence is true of the state shown."""

import html
import itertools
import re
import subprocess
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from app.cli import main
from app.data.examples import EXAMPLES
from app.model.hiding import as_shown
from app.views import controls, lesson, modes, scatter, scene, ties
from app.views.tabs import TABS, annotations_of, content
from hclust_core import LINKAGES, METRICS, InputError
from hclust_core.linkages import MAIN_LINKAGES
from hclust_core.ties import TieEffect

from ..programs import needs_r
from .placeholders import find_placeholders
from .support import act, download, evaluate, give, opened, tab_html, text_of


def note(state):
    drawn = scene.scene(state.snapshot)
    return drawn["notes"][drawn["note"][state.cut.step]]


REPRESENTATIVE_EXAMPLES = {"six-values", "nine-points", "islr", "blobs", "penguins", "dune"}


@pytest.mark.parametrize(
    "data",
    [
        key if key in REPRESENTATIVE_EXAMPLES else pytest.param(key, marks=pytest.mark.exhaustive)
        for key in EXAMPLES
    ],
)
def test_every_view_renders_under_every_linkage_and_metric(data):
    state = opened(f"?data={data}&n=50&k=3" if EXAMPLES[data].default_n else f"?data={data}&k=3")
    tabs = list(TABS)
    metrics = METRICS if state.clustering.dataset.features else ["euclidean"]
    rendered = 0
    for metric, linkage in itertools.product(metrics, LINKAGES):
        try:
            act(state, "choose", metric=metric)
            act(state, "choose", linkage=linkage)
        except InputError:
            continue
        snapshot = state.snapshot
        for view in (scene.scene, scene.cut_message, scatter.points, ties.ties, lesson.bar):
            view(snapshot)
        pages = [controls.region(snapshot, name) for name in controls.REGIONS]
        for tab in tabs:
            shown = replace(snapshot, display=replace(snapshot.display, tab=tab))
            pages.append(content(shown))
            annotations_of(shown)
        for mode in ("flip", "measure", "edit", "guess", "hidden"):
            shown = replace(
                snapshot,
                display=replace(snapshot.display, mode=mode, picked=(0, 1), tab="distances"),
            )
            pages += [modes.bar(as_shown(shown)), content(shown)]
            annotations_of(shown), scene.scene(as_shown(shown))
        assert not find_placeholders(" ".join(pages))
        rendered += 1
    assert rendered >= 4


def test_the_best_silhouette_is_not_said_to_be_among_the_widest_gaps():
    words = text_of(tab_html(opened("?data=rings&tab=where")))
    assert "From K = 2 to 12, the silhouette is highest at 9" in words


def test_no_tie_is_blamed_before_any_merge():
    assert note(opened("?data=iris&step=0")).startswith("The first merge is at height 0")


@pytest.mark.parametrize(
    "query", ["data=penguins&linkage=centroid", "data=iris&linkage=median", "data=nine-points"]
)
def test_the_note_on_a_cut_that_no_line_gives_is_true_at_every_step(query):
    state = opened("?" + query)
    heights = state.clustering.heights.round(9)
    for step in range(1, len(heights)):
        state.cut = state.clustering.cut_at_step(step)
        words, coming = note(state), heights[step]
        assert bool(words) == (coming <= heights[:step].max())
        assert ("just as high" in words) == (coming == heights[step - 1] and bool(words))
        is_inverted = coming <= heights[:step].max() and coming != heights[step - 1]
        assert words.startswith("An inversion") == is_inverted


@pytest.mark.parametrize("values", ["1 2 4 8 11 12", "0 1.00001 2.00003 3.00006 9"])
def test_each_range_of_heights_gives_its_k_or_is_said_not_to_exist(values):
    state = give(opened("?linkage=single"), values)
    act(state, "choose", tab="where")
    titles = re.findall(r'title="(.*? gives (\d+) clusters)', tab_html(state))
    assert len(titles) == state.clustering.tree.n - 1
    for title, k in titles:
        heights = [float(each) for each in re.findall(r"[\d.]+(?= up| gives \d)", title)]
        reachable = state.clustering.ruler.reachable[-int(k)]
        assert title.startswith("A line") == reachable == (len(set(heights)) == 2)


def test_the_table_names_the_pair_that_was_chosen_at_a_tie():
    state = opened("?data=four-profiles&linkage=average&ties=2.2.4&step=1&tab=distances")
    assert "among equals, you chose {C} and {A, B}" in text_of(tab_html(state))


def test_the_closest_pairs_lead_with_the_one_that_merges_next():
    state = give(opened("?linkage=single"), " ".join(map(str, range(20))))
    act(state, "choose", ties="1.7.8", tab="distances")
    act(state, "cut_into", k=20)
    assert "merges next. {7} and {8}" in text_of(tab_html(state))


def test_a_large_root_fits_beside_its_small_tree():
    page = tab_html(opened("?data=penguins&standardise=0&tab=compare"))
    assert "top at 1.59e8" in page


def test_the_cross_table_and_the_member_lists_leave_nobody_out():
    rows = [f"item {at},{at * at},c{at % 14}" for at in range(70)]
    state = give(opened(), "\n".join(["name,x,class", *rows]))
    for k in (2, 40):
        act(state, "choose", tab="clusters")
        act(state, "cut_into", k=k)
        members, _, table = tab_html(state).partition('id="classes"')
        assert Counter(re.findall(r'"col">(c\d+)<', table)) == {f"c{at}": 1 for at in range(14)}
        assert sum(map(int, re.findall(r"<td[^>]*>(\d+)</td>", table))) == 70
        assert k > 25 or len(set(re.findall(r"item \d+", members))) == 70


def format_rounded_points():
    """Points whose cut into 3 depends on a tie for which the search finds no witness."""
    points = np.random.default_rng(7).normal(size=(1500, 3)).round(2).tolist()
    return "\n".join(",".join(map(str, row)) for row in [list("abc"), *points])


def survey():
    answers = np.random.default_rng(3).integers(1, 6, (300, 6)).tolist()
    return "\n".join(",".join(map(str, row)) for row in [list("abcdef"), *answers])


@pytest.mark.parametrize(
    ("make", "verb"),
    [
        (lambda: opened("?data=iris&linkage=complete&k=5"), "decided"),
        (lambda: opened("?data=four-profiles&linkage=average&k=2"), "decided"),
        (lambda: give(opened(), survey()), "decided"),
        (lambda: give(opened("?linkage=complete"), format_rounded_points()), "may have decided"),
        (lambda: opened("?data=iris&linkage=average&k=2"), ""),
        (lambda: opened(), ""),
    ],
)
def test_the_page_and_the_exports_say_when_ties_decided_the_clusters(make, verb):
    state = make()
    act(state, "choose", tab="export")
    message = ties.ties(state.snapshot)
    page_note = message["notes"][message["effects"][state.cut.step]]
    exports = [download(state, name) for name in ("clusters.py", "clusters.R")]
    for text in (page_note, tab_html(state), *exports):
        assert "".join(re.findall(r"Ties ([a-z ]+) these clusters", text)) == verb


@pytest.mark.parametrize("data", EXAMPLES)
def test_no_example_leaves_the_effect_of_ties_unknown(data):
    state = opened(f"?data={data}")
    for linkage in MAIN_LINKAGES:
        if not (linkage == "ward" and state.clustering.distances.not_euclidean):
            act(state, "choose", linkage=linkage)
            assert TieEffect.POSSIBLE not in state.clustering.get_tie_effects()


def test_cluster_numbers_in_sentences_are_those_of_the_cut_on_screen():
    state = opened("?data=us-arrests")
    assert scene.scene(state.snapshot)["sentences"][47].count(" more}") == 2
    for k in (2, 3, 5, 12):
        act(state, "cut_into", k=k)
        texts = list(scene.scene(state.snapshot)["sentences"])  # any join can be hovered
        for tab in ("working", "distances"):
            act(state, "choose", tab=tab)
            texts.append(tab_html(state))
        sizes = Counter(map(str, state.clustering.tree.cut(k=k)))
        named = re.findall(r"cluster (\d+) \((\d+) members", " ".join(texts))
        assert named and all(sizes[number] == int(size) for number, size in named)


def test_newick_and_the_table_follow_wards_scale():
    state = opened("?data=four-profiles&linkage=ward&scale=scipy&step=1&tab=distances")
    assert download(state, "tree.nwk").startswith("((A:2,B:2):6.485281374239,")
    page = tab_html(state)
    assert re.search(r"<td data-pointed><mark>(.*?)<", page)[1] == "4"
    sums = [re.split(" [=≈] ", html.unescape(each)) for each in re.findall(r'"sum">(.*?)<', page)]
    worked = [evaluate(side) for each in sums for side in each]
    assert worked == pytest.approx(np.repeat([4, 8], 2) * (4 / 3) ** 0.5, rel=1e-3)


@needs_r
def test_r_reads_a_name_with_an_underscore_as_it_is():
    text = download(give(opened(), "name,x\nHomo_sapiens,1\nPan,2\nMus_musculus,9"), "tree.nwk")
    script = "cat(ape::read.tree(file('stdin'))$tip.label)"
    read = subprocess.run(["Rscript", "-e", script], input=text, capture_output=True, text=True)
    assert read.stdout == "Homo_sapiens Pan Mus_musculus"


def test_the_methods_sentence_has_whole_names():
    state = opened("?data=us-arrests&tab=export")
    assert ", ".join(state.clustering.dataset.features) in text_of(tab_html(state))


@pytest.mark.parametrize("n", [50, 197, 10_000])
def test_the_count_of_drawings_is_in_standard_form(n):
    bar = modes.bar(opened(f"?data=noise&n={n}&mode=flip&linkage=single").snapshot)
    leading, power = re.search(r"≈ ([\d.]+) × 10<sup>([\d,]+)", bar).groups()
    assert 1 <= float(leading) < 10
    logarithm = np.log10(float(leading)) + int(power.replace(",", ""))
    assert logarithm == pytest.approx((n - 1) * np.log10(2), abs=0.03)


@pytest.mark.parametrize("data", ["us-arrests", "noise", "practice-points"])
def test_a_downloaded_page_names_no_control_that_it_lacks(data):
    snapshot = opened(f"?data={data}").snapshot
    control_names = re.compile(r"\bStandardise\b|New sample|Learn →")
    assert control_names.search(controls.region(snapshot, "context"))
    assert not control_names.search(controls.stored_regions(snapshot)["context"])


@pytest.mark.parametrize("data", EXAMPLES)
def test_example_opens_with_its_hint(data):
    context = controls.region(opened(f"?data={data}").snapshot, "context")
    assert EXAMPLES[data].hint in text_of(context)


@pytest.mark.parametrize(
    "query",
    [
        "rings&metric=cosine",
        "rings&standardise=1",
        "iris&transform=log",
        "iris&root=1",
        "iris&linkage=complete",
        "us-arrests&linkage=single",
        "six-values&scale=half",
        "four-profiles&linkage=average&ties=2.2.4",
        "bridge&n=50&seed=20",
    ],
)
def test_hint_gives_way_to_the_title_when_it_is_not_true_of_the_screen(query):
    example = EXAMPLES[query.partition("&")[0]]
    context = text_of(controls.region(opened(f"?data={query}").snapshot, "context"))
    assert example.hint not in context and context.startswith(example.title)


def test_measuring_tells_nothing_of_a_merge_that_is_hidden():
    query = "?data=six-values&mode=measure&picked=0.5&step=1&future="
    hidden, shown = opened(query + "0").snapshot, opened(query + "1").snapshot
    assert ("height" in modes.bar(shown), "meeting" in annotations_of(shown)) == (True, True)
    assert ("height" in modes.bar(hidden), "meeting" in annotations_of(hidden)) == (False, False)


@pytest.mark.parametrize(
    ("query", "typed", "height"),
    [
        ("data=penguins&standardise=0", "14,804,258", 14_804_258),
        ("data=penguins&standardise=0", "1,250", 1250),
        ("data=six-values", "1,250", 1.25),
        ("data=islr", "0,125", 0.125),
        ("data=nine-points", "2√2", 8**0.5),
    ],
)
def test_the_height_box_reads_what_the_checker_reads(query, typed, height):
    state = opened("?" + query)
    act(state, "cut_at", height=typed)
    assert state.cut.height == pytest.approx(height)


def test_predicts_lists_keep_their_choices_in_either_order():
    state = opened("?data=five-values&mode=guess&step=0")
    for side, cluster in (("b", 2), ("a", 2), ("a", 1)):
        act(state, "name_cluster", **{side: cluster})
    act(state, "guess", height="")
    assert state.revealed.verdict.is_right


@pytest.mark.parametrize(
    ("arguments", "note"),
    [(["cut", "--k", "3"], "Ties may have decided these"), (["merges"], "Ties decided some")],
)
def test_command_line_reports_possible_and_certain_ties(tmp_path, capfd, arguments, note):
    (file := tmp_path / "points.csv").write_text(format_rounded_points())
    main([*arguments, str(file), "--linkage", "complete"])
    assert note in capfd.readouterr().err
