"""Predicting, checking working, and practice."""

import itertools
from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.distance import squareform

from app.data.examples import EXAMPLES
from app.model.clustering import cluster, load_example, suited
from app.model.hiding import as_shown
from app.model.settings import Recipe
from app.reading.dataset import Dataset
from app.study import answers, practice
from app.study.feedback import check
from app.text.wording import number
from app.views import modes, scene
from app.views.printout import printout
from hclust_core import LINKAGES, METRICS, InputError, direct_method

from .support import act, opened, tab_html, text_of


def form(*rows):
    cells = (
        (merge, zip(("a", "b", "height"), row, strict=False)) for merge, row in enumerate(rows, 1)
    )
    return {f"{part}{merge}": text for merge, parts in cells for part, text in parts}


def test_while_predicting_the_browser_is_sent_the_same_whatever_comes_next():
    start = opened("?linkage=single&mode=guess&step=1").snapshot
    sent = []
    for values in ([0, 1, 5, 20, 22], [0, 1, 30, 3, 70]):
        dataset = Dataset("", np.array(values)[:, None], features=("x",), names=tuple("ABCDE"))
        clustering = cluster(dataset, start.clustering.recipe)
        snapshot = replace(start, clustering=clustering, cut=clustering.cut_at_step(1))
        shown = as_shown(snapshot)
        sent.append(scene.scene(shown) | scene.cut_message(shown) | {"id": None})
    np.testing.assert_equal(*sent)


@pytest.mark.parametrize(
    ("tab", "signs"),
    [
        ("working", ["This merge was tied", "Take this pair"]),
        ("distances", ["<td data-pointed><mark>", '<svg class="heat']),
        ("compare", ["<figure", 'id="agreement"']),
        ("clusters", ['id="means"', "silhouette"]),
        ("where", ["widest gaps", "Cophenetic"]),
        ("export", ["merges.csv", "tree.nwk", "dendrogram.html", "data-picture", 'id="methods"']),
    ],
)
def test_while_predicting_no_panel_tells(tab, signs):
    shown, hidden = (
        tab_html(opened(f"?data=nine-points&step=1&tab={tab}{mode}"))
        for mode in ("", "&mode=guess")
    )
    assert [sign for sign in signs if sign in shown] == signs
    assert [sign for sign in signs if sign in hidden] == []


def predicted(query, action, **fields):
    state = opened(f"?mode=guess&{query}")
    act(state, action, **fields)
    return text_of(modes.bar(state.snapshot).partition("</form>")[2])


@pytest.mark.parametrize("action", ["reveal", "guess"])
def test_a_tie_for_the_closest_is_named(action):
    words = predicted("data=five-values&step=0&picked=0.1", action, height="")
    assert "{3} and {4}" in words and "tied for the closest: {9} and {10}." in words
    assert "The closest" not in words
    words = predicted("data=four-profiles&step=0&picked=0.2", action, height="")
    assert "The closest" in words and "tied" not in words


def test_a_long_tie_says_that_there_are_more():
    assert "and more besides" in predicted("data=iris&metric=hamming&step=3", "reveal")


def test_a_guessed_height_is_marked_as_working_is():
    query = "data=islr&linkage=complete&step=1&picked=2.3"
    assert predicted(query, "guess", height="0,45").startswith("Right.")
    assert "not the right height" in predicted(query, "guess", height="0.4")


def test_a_tied_guess_is_right_and_is_followed():
    state = opened("?data=four-profiles&linkage=average&mode=guess&step=1")
    act(state, "pick", id=2)
    act(state, "pick", id=0)
    act(state, "guess", height="4")
    assert state.revealed.verdict.is_right
    assert state.clustering.tree.cut(k=state.snapshot.k).tolist() == [1, 1, 1, 2]


def test_a_wrong_guess_gets_both_pairs_working():
    state = opened("?data=four-profiles&linkage=complete&mode=guess&step=1&picked=2.4")
    act(state, "guess", height="")
    verdict = state.revealed.verdict
    assert [total for _, total in verdict.pairs] == ["max(5, 3) = 5", "d(C, D) = 4"]
    assert "Single linkage" in verdict.slip


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        ([("A", "B", "2"), ("c", "d", "4"), ("AB", "{C, D}", "6.0")], "All right"),
        ([("A", "B"), ("A B", "C", "4"), ("D", "A", "20/3")], "another pair"),
        ([("A", "B", "2"), ("C", "A", "4"), ("D", "A", "6,67")], "All right"),
        ([("A", "B", "2"), ("C", "A", "4"), ("D", "A", "6")], "average of averages"),
        ([("A", "B", "4")], "squared"),
        ([("A", "C", "5"), ("A", "C", "2")], "Merge 1: Another pair"),
        ([("A", "B", "2,000")], "2 merges to go"),
        ([("A", "B", "2")], "2 merges to go"),
        ([("A", "B", "2"), ("A", "D", "8")], "Merge 2: Another pair is closer"),
    ],
)
def test_working_is_read_as_students_write_it(rows, words):
    verdict = check(opened("?data=four-profiles&linkage=average").clustering, form(*rows))
    assert words in verdict.headline + verdict.slip


@pytest.mark.parametrize(
    ("row", "words"),
    [(("A", "B"), "already one"), (("A", "Z"), "names no"), (("A C", "D"), "no cluster"),
     (("C", ""), "both"), (("C", "D", "four"), "not a number")],
)  # fmt: skip
def test_working_that_cannot_be_read_says_where(row, words):
    with pytest.raises(InputError, match=f"Merge 2: .*{words}"):
        list(answers.attempts("ABCD", form(("A", "B"), row)))


@pytest.mark.parametrize(
    ("linkage", "rows", "headline", "slip"),
    [
        ("single", [("12", "3", "0.4"), ("123", "4", "0.4")], "3: The right pair, but not", ""),
        ("single", [("12", "3", "0.4"), ("123", "4", "0.5")], "3: The right pair, but not", ""),
        ("complete", [("3", "4", "0.4"), ("12", "34", "0.8")], "2: The right pair, but not", ""),
        ("average", [("12", "3", "0.45"), ("1", "4", "0.6")], "3: The right", "looks like an aver"),
        ("complete", [("3", "4", "0.45"), ("12", "34", "0.6")], "3: The right", "fits Average"),
        ("complete", [("12", "3", "0.5")], "2: Another pair is closer", ""),
    ],
)
def test_rounding_hides_no_mistake_in_the_islr_exercise(linkage, rows, headline, slip):
    clustering = opened(f"?data=islr&linkage={linkage}").clustering
    verdict = check(clustering, form(("1", "2", "0.3"), *rows))
    assert verdict.headline.startswith(f"Merge {headline}")
    assert slip in verdict.slip and bool(slip) == bool(verdict.slip)


def test_a_height_too_rough_to_tell_is_told_how_to_do_better():
    state = opened("?data=islr&tab=check")
    for height, helped in (("0.4", True), ("0.7", False)):
        act(state, "answer", **form(("1", "2", "0.3"), ("3", "4", height)))
        assert ("give more digits" in tab_html(state)) == helped


@pytest.mark.parametrize("gap", [1250, 1.25])
def test_a_comma_is_read_whichever_way_is_right(gap):
    dataset = Dataset("", np.array([[0], [gap], [9000.0]]), features=("x",), names=tuple("ABC"))
    assert check(cluster(dataset, Recipe()), form(("A", "B", "1,250"))).is_right


@pytest.mark.parametrize("key", ["twenty-points", "us-arrests", "iris"])
@pytest.mark.parametrize(
    "settings", ["linkage=average", "linkage=ward", "linkage=ward&scale=scipy"]
)
def test_working_copied_from_the_page_is_right(key, settings):
    clustering = opened(f"?data={key}&{settings}").clustering
    rows = [
        (clustering.names[a], clustering.names[b], number(height))
        for (a, b), height in zip(clustering.tree.children, clustering.heights, strict=True)
    ]
    assert check(clustering, form(*rows)).headline.startswith("All right")


def test_a_label_that_could_be_two_others_is_explained_when_it_is_wrong():
    clustering = opened("?data=six-values").clustering
    start = [("1", "2"), ("11", "12")]
    assert check(clustering, form(*start)).is_right
    assert "write {1, 2}" in check(clustering, form(*start, ("12", "4"))).note


def test_repeated_labels_find_their_own_clusters():
    found = answers.attempts(["4", "4", "4", "9"], form(("4", "4"), ("4, 4", "4"), ("4", "9")))
    assert [each[:2] for each in found] == [(0, 1), (4, 2), (5, 3)]


@pytest.mark.parametrize("key", [key for key in EXAMPLES if key.startswith("practice")])
def test_a_problem_is_seeded_friendly_and_tied_only_if_it_says_so(key):
    first, again, other = (EXAMPLES[key].load(0, seed) for seed in (5, 5, 6))
    assert first.id == again.id != other.id
    values = first.points if first.features else squareform(first.matrix)
    assert (values == values.round()).all() and values.max() < 40
    usual, _ = direct_method(first.distances(), "average")
    choices = ({merge: pair} for merge in range(3) for pair in itertools.combinations(range(8), 2))
    others = (direct_method(first.distances(), "average", each)[0] for each in choices)
    assert any((tree.children != usual.children).any() for tree in others) == key.endswith("ties")


def test_the_key_answers_the_sheet_and_the_sheet_gives_nothing_away():
    state = opened("?data=practice-values&seed=3&linkage=single&tab=practice")
    sheet, key = (
        text_of(act(state, "print_out", page=page)["file"]["text"]) for page in ("sheet", "key")
    )
    gaps = np.diff(state.clustering.dataset.points[:, 0])
    assert all(f", at height {gap:g} " in key.partition("Problem 4")[0] for gap in gaps)
    for question in practice.questions(state.clustering):
        assert (question.text in sheet, question.reason in sheet, question.reason in key) == (
            True,
            False,
            True,
        )


def test_a_blank_first_row_gets_a_verdict_in_practice():
    state = opened("?data=practice-values&tab=practice")
    act(state, "answer", **form(("", "", ""), ("A", "B", "1")))
    assert "Merge 1: Name both clusters." in tab_html(state)


def test_a_joining_height_is_marked_as_working_is():
    state = opened("?data=practice-matrix&seed=1&tab=practice")
    answer = practice.questions(state.clustering)[1].answer
    entry = round(answer)
    assert entry != answer and entry in state.clustering.dataset.matrix
    for given, words in ((f"{answer:.3f}", "Right."), (entry, f"“{entry}” is not right. ")):
        act(state, "answer", joining=given)
        assert words in text_of(tab_html(state))
    assert "give more digits" in tab_html(state)


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize("data", ["practice-values", "practice-points", "practice-points-ties"])
def test_every_problem_that_has_distances_has_questions(data, metric):
    for seed, linkage, standardise in itertools.product(range(6), LINKAGES, (False, True)):
        recipe = Recipe(data, 0, seed, standardise, metric, linkage)
        dataset = load_example(recipe)
        try:
            clustering = cluster(dataset, suited(dataset, recipe)[0])
        except InputError:
            continue
        cut, _ = practice.questions(clustering)
        line = float(cut.text.split()[-2])
        assert cut.answer == 5 - np.sum(np.maximum.accumulate(clustering.heights) <= line + 1e-9)


def test_sheet_refuses_settings_that_make_the_metric_meaningless():
    with pytest.raises(InputError, match="cannot be standardised"):
        printout(Recipe("practice-points", standardise=True, metric="jaccard"), key=True)


def test_a_sheet_names_the_problem_whose_distance_is_undefined():
    recipes = (Recipe("practice-points", seed=seed, metric="correlation") for seed in range(3, 99))
    bad = next(each for each in recipes if not np.ptp(load_example(each).points, axis=1).all())
    with pytest.raises(InputError, match=r"problem \d+, which cannot be done.*undefined"):
        printout(replace(bad, seed=bad.seed - 1), key=True)


def test_the_questions_follow_the_tie_rule_whatever_pair_was_chosen():
    clustering = opened("?data=four-profiles&linkage=average").clustering
    chosen = cluster(clustering.dataset, replace(clustering.recipe, ties=(2, 2, 4)))
    assert practice.questions(chosen) == practice.questions(clustering)


@pytest.mark.parametrize(("metric", "stated"), [("euclidean", False), ("jaccard", True)])
def test_the_tie_rule_is_stated_whenever_it_is_needed(metric, stated):
    html = tab_html(opened(f"?data=practice-points&tab=practice&metric={metric}"))
    assert ("give a tie to the first pair" in html) == stated
