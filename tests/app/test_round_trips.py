"""Random tables and matrices, written in every layout, are read back as they were."""

import random
from itertools import combinations, product

import numpy as np
import pytest

from app.reading import Options, Question, Source, read

from .support import workbook

WORDS = ["Ash", "Bay", "Cox", "Dee", "Elm", "Fir", "Gum", "Hop", "Ivy", "Oak", "Rye", "Yew"]
SEEDS = range(150)


def names_of(chance, n):
    return chance.choice(
        [
            chance.sample(WORDS, n),
            list("ABCDEFGHIJKL"[:n]),
            [f"s{at + 1}" for at in range(n)],
            [f"Old {word}" for word in chance.sample(WORDS, n)],
        ]
    )


def saved(chance, rows):
    """The rows as a file, in one of the ways that people save them."""
    separator = chance.choice([",", ";", "\t", "  ", "|", "xlsx"])
    caption = [[chance.choice(["Exercise data", "Table 3: our results"])], []]
    if separator == "  " and any(cell == "" for row in rows[1:] for cell in row[:1]):
        separator = "\t"
    rows = caption * chance.randint(0, 1) + rows
    if separator == "xlsx":
        return workbook(Data=[[None if cell == "" else cell for cell in row] for row in rows])
    mark = chance.choice(".,") if separator in ";\t" else "."

    def text(cell):
        return cell if isinstance(cell, str) else f"{cell:g}".replace(".", mark)

    lines = [separator.join(map(text, row)) for row in rows]
    end = chance.choice(["\n", "\r\n"])
    return end.join(lines).encode(chance.choice(["utf-8", "utf-8-sig", "utf-16"]))


def is_read_as(content, is_right, **options):
    """At once, or else by one of the answers to a question. A wrong reading is never silent."""

    def follow(options, questions):
        try:
            return is_right(read(Source("", content), options).dataset)
        except Question as question:
            assert questions, question
            return any(follow(fix.options, questions - 1) for fix in question.fixes[:2])

    return follow(Options(**options), 2)


def points(chance, names):
    rows = [[round(chance.uniform(-50, 99), 2) for _ in range(3)] for _ in names]
    return [row[: len(names) % 2 + 2] for row in rows]


@pytest.mark.parametrize(("has_names", "has_titles"), [*product([False, True], repeat=2)])
def test_points(has_names, has_titles):
    for seed in SEEDS:
        chance = random.Random(seed)
        names = names_of(chance, chance.randint(2, 12))
        values = points(chance, names)
        rows = [[name] * has_names + row for name, row in zip(names, values, strict=True)]
        titles = ["name"] * has_names + ["length", "width", "mass"][: len(values[0])]
        content = saved(chance, [titles] * has_titles + rows)
        dataset = read(Source("", content)).dataset
        assert dataset.points.tolist() == values, content
        assert dataset.names == (tuple(names) if has_names else None), content


def long_table(names, values):
    cells = product(enumerate(names), enumerate(["length", "width", "mass"][: len(values[0])]))
    return [["plant", "trait", "value"], *([a, b, values[i][j]] for (i, a), (j, b) in cells)]


def arff(names, values):
    attributes = "".join(f"@attribute v{at} numeric\n" for at in range(len(values[0])))
    rows = (f"'{name}',{str(row)[1:-1]}" for name, row in zip(names, values, strict=True))
    return "@relation r\n@attribute who string\n" + attributes + "@data\n" + "\n".join(rows)


def orange(names, values):
    width = len(values[0])
    rows = [["who", *"abc"[:width]], ["string", *"c" * width], ["meta", *[""] * width]]
    rows += [[name, *map(str, row)] for name, row in zip(names, values, strict=True)]
    return "\n".join(map("\t".join, rows))


@pytest.mark.parametrize("layout", [long_table, arff, orange])
def test_other_layouts_of_points(layout):
    for seed in SEEDS:
        chance = random.Random(seed)
        names = names_of(chance, chance.randint(2, 12))
        values = points(chance, names)
        made = layout(names, values)
        content = made.encode() if isinstance(made, str) else saved(chance, made)

        def is_right(dataset, expected=(tuple(names), values)):
            return (dataset.names, dataset.points.tolist()) == expected

        assert is_read_as(content, is_right), content


def half(matrix, at, part):
    row, blanks = matrix[at], [""] * at
    return {
        "square": row,
        "square, blank diagonal": [*row[:at], "", *row[at + 1 :]],
        "lower": row[: at + 1],
        "lower, no diagonal": row[:at],
        "lower, zeros above": row[:at] + [0] * (len(row) - at),
        "upper": blanks + row[at:],
        "upper, no diagonal": [*blanks, "", *row[at + 1 :]],
    }[part]


def distances(chance, n):
    matrix, digits = np.zeros((n, n)), chance.choice([0, 2])
    for i, j in combinations(range(n), 2):
        matrix[i, j] = matrix[j, i] = round(chance.uniform(2, 60), digits)
    return matrix.tolist()


def matches(matrix, names):
    def is_right(dataset):
        is_same = dataset.matrix is not None and dataset.matrix.shape == np.shape(matrix)
        return is_same and np.allclose(dataset.matrix, matrix) and dataset.names == names

    return is_right


PARTS = ["square", "square, blank diagonal", "lower", "lower, no diagonal", "lower, zeros above"]


@pytest.mark.parametrize("part", [*PARTS, "upper", "upper, no diagonal"])
@pytest.mark.parametrize(("has_labels", "has_titles"), [*product([False, True], repeat=2)])
def test_matrices(part, has_labels, has_titles):
    for seed in SEEDS[:60]:
        chance = random.Random(seed)
        names = names_of(chance, chance.randint(4, 9))
        matrix = distances(chance, len(names))
        is_percent = part in ("square", "lower", "upper") and seed % 3 == 0
        given = (100 - np.array(matrix)).round(2).tolist() if is_percent else matrix
        rows = [[name] * has_labels + half(given, at, part) for at, name in enumerate(names)]
        content = saved(chance, [[""] * has_labels + names] * has_titles + rows)
        expected = tuple(names) if has_labels or has_titles else None
        assert is_read_as(content, matches(matrix, expected)), content


def pair_list(names, matrix):
    pairs = combinations(enumerate(names), 2)
    return [["from", "to", "distance"], *([a, b, matrix[i][j]] for (i, a), (j, b) in pairs)]


def strict_phylip(names, matrix):
    rows = (f"{name:10}" + " ".join(map(str, row)) for name, row in zip(names, matrix, strict=True))
    return f"{len(names):5}\n" + "\n".join(rows)


def mega(names, matrix):
    rows = (f"[{at + 1}] " + " ".join(map(str, row[:at])) for at, row in enumerate(matrix))
    return "\n".join(["#mega", "!Title: t;", *(f"#{name}" for name in names), *rows])


def condensed(names, matrix):
    return ", ".join(str(matrix[i][j]) for i, j in combinations(range(len(names)), 2))


@pytest.mark.parametrize("layout", [pair_list, strict_phylip, mega, condensed])
def test_other_layouts_of_distances(layout):
    for seed in SEEDS:
        chance = random.Random(seed)
        names = names_of(chance, chance.randint(3, 9))
        names = [name.replace(" ", "_") for name in names] if layout is mega else names
        matrix = distances(chance, len(names))
        made = layout(names, matrix)
        content = made.encode() if isinstance(made, str) else saved(chance, made)
        is_right = matches(matrix, None if layout is condensed else tuple(names))
        assert is_read_as(content, is_right, kind="distances" * (layout is condensed)), content
