"""Every number in a worked solution, against the tree, SciPy and the linkages' definitions."""

import re

import numpy as np
import pytest
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist, squareform
from scipy.stats import zscore

from app.cli import main
from app.model.clustering import cluster
from app.model.settings import Recipe
from app.reading.dataset import Dataset
from app.study import practice
from app.study.solution import Solution
from app.study.solution_tables import points_table
from app.views.slides import slides
from app.views.solution import solution_page
from hclust_core import LINKAGES, InputError

from .solutions import cells, is_written_as, parsed, tables_by_definition, value
from .support import act, download, evaluate, give, opened, tab_html

FROM_SCIPY = {
    "distance": lambda d: d,
    "scipy": lambda d: d,
    "half": lambda d: d / 2,
    "similarity": lambda d: 1 - d,
    "delta": lambda d: d**2 / 2,
}
RULES = [(name, scale.name) for name, each in LINKAGES.items() for scale in each.scales]
GRID = np.array([(0, 0), (1, 0), (2, 0), (0, 1), (1, 1), (5, 0), (6, 0), (5, 3)]) / 8


def clustered(points, names=None, **settings):
    features = tuple(f"f{at}" for at in range(points.shape[1]))
    names = names or tuple(f"p{row}" for row in range(len(points)))
    return cluster(Dataset("Test", points, features=features, names=names), Recipe(**settings))


def scattered(n, features=2):
    return np.random.default_rng(n).random((n, features)).round(3)


class Checker:
    """Holds a solution's parts against tables that were worked out from the points alone."""

    def __init__(self, clustering, k=3):
        self.clustering, self.tree, self.k = clustering, clustering.tree, k
        self.cut = clustering.cut_into(k)
        self.pairs = [tuple(each) for each in self.tree.children.tolist()]
        self.tables = list(
            tables_by_definition(clustering.dataset.points, self.pairs, clustering.recipe.linkage)
        )
        self.on_scale = FROM_SCIPY[clustering.recipe.scale]
        self.heights = [
            self.on_scale(table[pair]) for table, pair in zip(self.tables, self.pairs, strict=True)
        ]
        self.names = [*clustering.dataset.labels, *clustering.names[self.tree.n :]]
        self.ids = {name: id_ for id_, name in enumerate(self.names)}
        np.testing.assert_allclose(self.heights, clustering.shown_heights, atol=1e-12)

    def page(self, page):
        given, *distances = page.all(".given")
        points = self.clustering.dataset.points
        assert [value(cell.text) for _, cell in sorted(cells(given).items(), key=self.place)] == [
            *points.ravel()
        ]
        for table in distances:
            between = squareform(pdist(points))
            for (a, b), cell in cells(table).items():
                assert is_written_as(cell.text, between[self.ids[a], self.ids[b]])
        tables, merges = page.all(".table"), page.all("section.merge")
        assert len(tables) == len(merges) == self.tree.n - 1
        for step, (table, merge) in enumerate(zip(tables, merges, strict=True)):
            self.table(step, table)
            self.merge(step, merge, most_ties=12)
        self.result(page.one(".result"))

    def slides(self, deck):
        merges = deck.all(".slide.merge")
        assert len(merges) == self.tree.n - 1
        for step, slide in enumerate(merges):
            self.merge(step, slide, most_ties=3)
            self.drawing(slide.one("svg"), step + 1)
            [table] = slide.all(".table") + slide.all(".part")
            (self.part if "part" in table.classes else self.table)(step, table)
            for after in slide.all(".after"):
                self.table(step + 1, after)
        self.result(deck.one(".result"))

    def place(self, item):
        return self.ids[item[0][0]], int(item[0][1][1:])

    def closest(self, step):
        least = min(self.tables[step].values())
        return [pair for pair, each in self.tables[step].items() if each <= least + 1e-11]

    def table(self, step, node):
        found = {(self.ids[a], self.ids[b]): cell for (a, b), cell in cells(node).items()}
        assert {pair for pair in found if pair[0] != pair[1]} == self.tables[step].keys()
        for pair, cell in found.items():
            assert is_written_as(cell.text, self.on_scale(self.tables[step].get(pair, 0)))
            is_new = step > 0 and pair[0] != pair[1] == self.tree.n + step - 1
            assert ("new" in cell.classes) == is_new
        boxed, dashed = (
            [pair for pair in found if mark in found[pair].classes] for mark in ("closest", "tied")
        )
        assert (boxed, sorted(boxed + dashed)) == ([self.pairs[step]], self.closest(step))
        assert found[boxed[0]].text == self.written(step)

    def part(self, step, node):
        for (a, b), cell in cells(node).items():
            pair = tuple(sorted((self.ids[a], self.ids[b])))
            if "sum" in cell.classes:
                self.sum(cell.text, self.on_scale(self.tables[step + 1][pair]))
            else:
                assert is_written_as(cell.text, self.on_scale(self.tables[step][pair]))
        assert len(cells(node)) == 3 * (self.tree.n - step - 2)

    def written(self, step):
        return self.headings[step].rpartition(" ")[2]

    def merge(self, step, node, most_ties):
        named = [self.ids[each.text] for each in node.all("h2 bdi")]
        assert tuple(sorted(named)) == self.pairs[step]
        assert is_written_as(self.written(step), self.heights[step])
        assert node.one(".entry b").text == self.written(step)
        best = "largest" if self.clustering.recipe.scale == "similarity" else "smallest"
        assert (best in node.one(".entry").text) == (step < self.tree.n - 2)
        for total in node.all(".definition .sum"):
            self.sum(total.text, self.heights[step])
            assert total.text.endswith(f" {self.written(step)}")

        tied = [pair for pair in self.closest(step) if pair != self.pairs[step]]
        said = [tuple(self.ids[x.text] for x in pair.all("bdi")) for pair in node.all(".tie .pair")]
        assert said == tied[:most_ties]
        for note in node.all(".tie"):
            assert ("was chosen" in note.text) == (self.pairs[step] != self.closest(step)[0])
            assert (f"and {len(tied) - most_ties} more" in note.text) == (len(tied) > most_ties)
        assert bool(node.all(".inversion")) == (step in self.tree.inversions)

        lines = node.all(".sums li")
        assert len(lines) == self.tree.n - step - 2 or node.all(".part")
        for line in lines:
            pair = self.ids[line.one("bdi").text], self.tree.n + step
            self.sum(line.one(".sum").text, self.on_scale(self.tables[step + 1][pair]))

    def sum(self, text, wanted):
        for each in text.split("; "):
            left, sign, right = re.fullmatch(r"(.*) ([=≈]) (\S+)", each).groups()
            if not re.match(r"[ds]\(", left):
                # Terms of four digits leave an error that follows the terms, and not the result.
                within = 1e-9 if sign == "=" else 5e-3 * max(1, abs(value(right)))
                assert evaluate(left) == pytest.approx(value(right), abs=within), each
        assert is_written_as(right, wanted), text

    def drawing(self, svg, made):
        """The joins, the axis and the line all lie on one scale, and each join is on its parts."""
        assert [each.text for each in svg.all("text.height")] == [*map(self.written, range(made))]
        leaves = svg.all("text.leaf")
        assert [self.ids[each.text] for each in leaves] == self.tree.leaf_order.tolist()
        up = int(leaves[0].attributes["y"] == leaves[1].attributes["y"])
        ends = [corners(each)[1] for each in svg.all("path.leader")]
        tops = {self.ids[leaf.text]: end for leaf, end in zip(leaves, ends, strict=True)}
        marks = [(self.on_scale(0), ends[0][up])]
        for step, join in enumerate(svg.all("path.join")):
            left, *bar, right = corners(join)
            parts = sorted((tops[each] for each in self.pairs[step]), key=lambda at: at[1 - up])
            np.testing.assert_allclose([left, right], parts, atol=0.02)
            tops[self.tree.n + step] = np.mean(bar, axis=0)
            marks.append((self.heights[step], bar[0][up]))
        labels = svg.all("text.tick") + svg.all("text.cut")
        paths = svg.all("path.axis")[1:] + svg.all("path.cut")
        for label, path in zip(labels, paths, strict=True):
            marks.append((value(label.text.removeprefix("cut at ")), corners(path)[0][up]))
        numbers, places = np.transpose(marks)
        drawn = np.abs(numbers - numbers[0]) ** (0.5 if "square-root" in svg.text else 1)
        unit = (places[drawn.argmax()] - places[0]) / drawn.max()
        np.testing.assert_allclose(places, places[0] + unit * drawn, atol=0.03)

    def result(self, node):
        self.drawing(node.one("svg"), self.tree.n - 1)
        numbers = self.tree.cut(k=self.k)
        listed = [[self.ids[x.text] for x in each.all("bdi")] for each in node.all(".clusters li")]
        assert listed == [np.flatnonzero(numbers == at + 1).tolist() for at in range(self.k)]
        *line, count = (each.text for each in node.all("p.cut b"))
        assert count == f"{self.k} clusters"
        assert bool(line) == self.clustering.ruler.reachable[self.cut.step]
        for each in line:
            rises = np.maximum.accumulate(np.abs(np.subtract(self.heights, self.on_scale(0))))
            assert np.sum(rises <= abs(value(each) - self.on_scale(0))) == self.cut.step
            assert node.one("text.cut").text == f"cut at {each}"

    def check(self):
        page = parsed(solution_page(self.clustering, self.cut))
        self.headings = [each.text for each in page.all(".merge h2")]
        self.page(page)
        deck = parsed(slides(self.clustering, self.cut))
        assert [each.text for each in deck.all(".merge h2")] == self.headings
        self.slides(deck)
        return page, deck


def corners(path):
    return np.array(re.findall(r"[ML](\S+) ([^L]+)", path.attributes["d"]), dtype=float)


@pytest.mark.parametrize(("linkage", "scale"), RULES)
@pytest.mark.parametrize("n", [3, 5, 12])
def test_every_number_is_scipys(linkage, scale, n):
    points = scattered(n)
    checker = Checker(clustered(points, linkage=linkage, scale=scale), k=2)
    checker.check()
    power = 0.5 if linkage == "ward.D" else 1
    theirs = hierarchy.linkage(pdist(points) ** power, linkage.removesuffix(".D"))
    assert checker.pairs == [tuple(each) for each in theirs[:, :2].tolist()]
    np.testing.assert_allclose(checker.heights, FROM_SCIPY[scale](theirs[:, 2] ** (1 / power)))


@pytest.mark.parametrize(("linkage", "scale"), RULES)
@pytest.mark.parametrize("ties", [(), (1, 5, 6, 2, 1, 4)])
def test_every_number_is_right_at_ties_whichever_pair_is_taken(linkage, scale, ties):
    page, _ = Checker(clustered(GRID, linkage=linkage, scale=scale, ties=ties), k=7).check()
    assert page.text.count("was chosen") == len(ties) // 3
    assert "No line across the tree" in page.text


@pytest.mark.parametrize("linkage", ["average", "weighted", "ward"])
def test_a_height_that_ends_in_5_is_rounded_the_same_way_everywhere(linkage):
    scale = LINKAGES[linkage].scales[0].name
    for seed in range(15):
        values = np.random.default_rng(seed).integers(400, size=(6, 2)) / [200, 8]
        Checker(clustered(values, linkage=linkage, scale=scale)).check()


def test_thirty_observations_go_in_blocks_and_lose_no_entry():
    names = tuple(f"Station {row}" for row in range(30))
    page, deck = Checker(clustered(scattered(30, 5), names, linkage="ward"), k=4).check()
    assert len(page.all(".first .block")) > 1 and deck.all(".part") and deck.all(".table")


def test_an_inversion_is_pointed_out():
    points = np.array([(0, 0), (1, 0), (0.5, 0.9)])
    page, _ = Checker(clustered(points, linkage="centroid", scale="distance"), k=2).check()
    assert len(page.all(".inversion")) == 1


def page_of(text, query=""):
    return parsed(download(give(opened(query), text), "solution.html"))


def test_entries_that_only_look_tied_are_told_apart():
    page = page_of("0 1.00001 5 6.00002")
    assert "they have 1.00002 against 1.00001" in page.one(".nearly").text
    assert page.all(".tie") == []


def test_equal_values_and_a_tree_of_no_height_are_solved():
    page = page_of("4 4 4 4")
    assert [each.text for each in page.all("text.leaf")] == [f"4 (#{at})" for at in range(1, 5)]
    assert [each.text for each in page.all("text.height")] == ["0"] * 3


def test_a_matrix_is_given_once_and_to_all_its_digits():
    assert page_of("A,B,C\n0,1,4\n1,0,2\n4,2,0").all(".given") == []
    page = page_of("A,B,C\n0,1.234567,4\n1.234567,0,2\n4,2,0")
    assert cells(page.one(".given"))["A", "B"].text == "1.234567"


def test_standardised_values_are_shown_after_the_data():
    clustering = clustered(points := scattered(5), standardise=True)
    table = parsed(solution_page(clustering, clustering.cut_into(2))).all(".given")[1]
    texts = [cell.text for cell in cells(table).values()]
    assert [*map(is_written_as, texts, zscore(points, ddof=1).ravel(), strict=True)] == [True] * 10


def test_wide_data_are_cut_short_and_say_so():
    clustering = clustered(scattered(4, 3000))
    data = parsed(solution_page(clustering, clustering.cut_into(2))).one(".data")
    assert (len(cells(data)), "The first 12 of the 3,000 features" in data.text) == (48, True)


def test_a_missing_cell_is_blank():
    clustering = clustered(scattered(2))
    table = points_table(Solution(clustering, clustering.cut_into(1)), np.array([[1, np.nan]] * 2))
    assert table.texts == ["1", "", "1", ""]


@pytest.mark.parametrize("make", [solution_page, slides])
def test_names_stay_text(make):
    names = ("<script>x()</script>", "</svg><img src=x>", '"><b a="', "{{ 7 * 7 }} &amp;")
    dataset = Dataset("</title><i>", scattered(4), features=("<u>", "</style>"), names=names)
    clustering = cluster(dataset, Recipe())
    page = parsed(make(clustering, clustering.cut_into(2)))
    assert {each.tag for each in page.walk()}.isdisjoint({"script", "img", "i", "u"})
    assert {each.text for each in page.all(".result text.leaf")} == set(names)
    assert page.one("title").text == "Worked solution: </title><i>"


def test_a_shortened_name_is_given_in_full_once():
    names = ("The Most Serene Republic of San Marino", "Peru", "Chad")
    clustering = clustered(scattered(3), names)
    assert solution_page(clustering, clustering.cut_into(2)).count(names[0]) == 1


@pytest.mark.parametrize("file", ["solution.html", "slides.html"])
@pytest.mark.parametrize(
    ("query", "why"), [("data=iris", "up to 30 .* have 150"), ("mode=hidden", "tree is shown")]
)
def test_share_offers_no_solution_of_large_data_or_hidden_merges(file, query, why):
    assert file in tab_html(opened("?tab=export"))
    state = opened(f"?tab=export&{query}")
    assert file not in tab_html(state)
    with pytest.raises(InputError, match=why):
        download(state, file)


@pytest.mark.parametrize(("linkage", "scale"), RULES)
def test_a_practice_key_is_the_solution_with_the_answers(linkage, scale):
    state = opened(f"?data=practice-points-ties&seed=7&linkage={linkage}&scale={scale}")
    key = parsed(act(state, "print_out", page="key")["file"]["text"])
    problem = key.all(".problem")[0]
    cut, joining = practice.questions(state.clustering)
    assert [each.text for each in problem.all(".question b")] == [cut.reason, joining.reason]
    state.cut = state.clustering.cut_at_shown(value(cut.text.split()[-2]))
    page = parsed(download(state, "solution.html"))
    assert problem.one(".working").text == page.one(".working").text
    assert (len(key.all(".working")), len(problem.all(".clusters li"))) == (4, cut.answer)


@pytest.fixture
def solve(tmp_path, capsys):
    def run(text, *flags):
        (file := tmp_path / "data.csv").write_text(text)
        main(["solve", str(file), *flags])
        return parsed(capsys.readouterr().out)

    return run


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ([], "height 2.5 keeps the first 3 merges, and leaves 3 clusters"),
        (["--k", "1"], "keeps the first 5 merges, and leaves 1 cluster."),
        (["--height", "3"], "height 3 keeps the first 4 merges, and leaves 2 clusters"),
        (["--height", "1e9"], "height 1,000,000,000 keeps the first 5"),
        (["--height", "0.7", "--scale", "half"], "height 0.7 keeps the first 2 merges"),
        (["--height", "0", "--slides"], "height 0 keeps no merge, and leaves 6 clusters"),
    ],
)
def test_the_command_cuts_where_it_is_asked_to(solve, flags, words):
    page = solve("1 2 4 8 11 12", "--linkage", "single", *flags)
    assert words in page.one("p.cut").text
    assert len(page.all(".slide")) == 7 * ("--slides" in flags)


def test_the_command_gives_similarities_as_they_were_given(solve):
    page = solve(",A,B,C\nA,1,0.9,0.2\nB,0.9,1,0.3\nC,0.2,0.3,1")
    given, first = (cells(page.one(each))["A", "B"].text for each in (".given", ".first"))
    assert (given, first) == ("0.9", "0.1")


@pytest.mark.parametrize(
    ("n", "flags", "why"),
    [
        (31, [], "up to 30 observations. These data have 31."),
        (5, ["--height", "-1"], "0 or more"),
        (5, ["--height", "inf"], "finite"),
        (5, ["--k", "6"], "1..5"),
    ],
)
def test_the_command_refuses_in_words(solve, capsys, n, flags, why):
    with pytest.raises(SystemExit, match=why):
        solve(" ".join(str(each**2) for each in range(n)), *flags)
    assert capsys.readouterr().out == ""


def test_any_distances_under_wards_update_are_scipys_too():
    points = scattered(7, 3)
    recipe = Recipe(metric="manhattan", linkage="ward", scale="scipy", assume_euclidean=True)
    clustering = cluster(clustered(points).dataset, recipe)
    heights = parsed(solution_page(clustering, clustering.cut_into(2))).all("text.height")
    theirs = hierarchy.linkage(pdist(points, "cityblock"), "ward")[:, 2]
    assert [is_written_as(x.text, y) for x, y in zip(heights, theirs, strict=True)] == [True] * 6


def test_categories_are_printed_as_words(solve):
    text = "name,age,colour\nA,30,red\nB,,blue\nC,41,red\nD,25,blue\nE,60,red"
    flags = "--metric", "gower", "--missing", "pairwise", "--feature", "colour"
    data = cells(solve(text, *flags).one(".given"))
    assert (data["B", "colour"].text, ("B", "age") in data) == ("blue", False)
