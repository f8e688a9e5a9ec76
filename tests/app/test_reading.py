import json
import random
from contextlib import suppress
from itertools import product
from pathlib import Path

import numpy as np
import pytest

from app.reading import MAX_BYTES, MAX_COLUMNS, Options, ReadError, Source, read
from hclust_core import InputError, agglomerate

from .support import workbook

FILES = Path(__file__).parent / "files"
NAMES = ("Zoé", "Bob", "Müller", "NA", "007")
POINTS = [[0, 0], [1.5, 2], [4.5, 6], [4.5, 13], [13.5, 13]]
MATRIX = [[0, 2.5, 6], [2.5, 0, 5], [6, 5, 0]]


def source(data):
    if isinstance(data, Path):
        return Source(data.name, data.read_bytes())
    return Source("", data.encode() if isinstance(data, str) else data)


def refusal(data, **arguments):
    with pytest.raises(ReadError) as caught:
        read(source(data), **arguments)
    return caught.value


HEIGHTS = {
    "points-*": [2.5, 5, 7, 9],
    "matrix-*": [2, 4, 5],
    "values-*": [1, 1, 2, 3, 4],
    "similarity.csv": [0.1, 0.8],
    "printed-upper.txt": [2, 3, 4],
    "printed-wrapped.txt": [300, 500, 700, 900, 1100, 1300, 1500],
}


@pytest.mark.parametrize(
    ("name", "heights"),
    [
        (path.name, heights)
        for glob, heights in HEIGHTS.items()
        for path in sorted(FILES.glob(glob))
    ],
)
def test_files(name, heights):
    data = read(source(FILES / name)).dataset
    given = {"points": data.points} if data.matrix is None else {"distances": data.matrix}
    assert agglomerate(**given, linkage="single").heights == pytest.approx(heights)
    if name.startswith("points"):
        assert data.points.tolist() == POINTS
        assert data.names == NAMES or b"Bob" not in (FILES / name).read_bytes().replace(b"\0", b"")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (FILES / "problem-missing-cell.csv", "Row q, column y is missing"),
        (FILES / "problem-typo.csv", "Row r, column y holds “8o”"),
        (FILES / "problem-asymmetric.csv", "a and b is 2 one way and 9"),
        (FILES / "problem-one-row.csv", "two rows"),
        ("name,x\np,1\nq,NA\nr,2", "Row q, column x is missing"),
        ("1, 2, x, 4", "Row 3"),
        ("1,,4", "Row 2"),
        ("x,y\n1,5,2,5\n3,5,4,5", "has 4 cells"),
        ('x,y\n1,"a\n2,b\n3,c', "quotation mark"),
        (",a,b\na,5,2\nb,3,7", "diagonal"),
        (",a,b\na,0,2\nb,2,0\nTotal,2,2", "share their names"),
        ("0 2 6 1\n2 0 5 3\n6 5 0 2\n1 3 7 0", "not symmetric"),
        ("     x\n0    1\n..  ...\n99   4", "cut short"),
        ("", "no data"),
    ],
)
def test_faults_are_named(data, cause):
    assert cause in str(refusal(data))


@pytest.mark.parametrize(
    ("text", "points"),
    [
        ("1,5 2,5 4", [[1.5], [2.5], [4]]),
        ("1,5; −2; 50%", [[1.5], [-2], [0.5]]),
        ("−1, 2", [[-1], [2]]),
        ("1 000, 2 500", [[1000], [2500]]),
        ("1,5\n2,5\n7,5", [[1, 5], [2, 5], [7, 5]]),
        ("c(1, 2, 4)", [[1], [2], [4]]),
        ("A(1,1), B(2,1) and C(5,5).", [[1, 1], [2, 1], [5, 5]]),
        ("[[0, 1], [2, 3]]", [[0, 1], [2, 3]]),
        ("x <- c(1,2,3)\ny <- c(4,5,9)", [[1, 4], [2, 5], [3, 9]]),
        ("x,y\n1,7\n2,8\n3,5", [[1, 7], [2, 8], [3, 5]]),
        ("No.,y\n1,7\n2,8\n3,5", [[7], [8], [5]]),
        ("land,2019,2020\nA,1,2\nB,3,5\nTotal,4,7", [[1, 2], [3, 5]]),
        ("sep=;\nx;y\n1.200,5;2\n3;4.000", [[1200.5, 2], [3, 4000]]),
        ("name x y\nNew York 1 2\nBob 3 4", [[1, 2], [3, 4]]),
        ("          mpg cyl\nFiat 128 32.4   4\nValiant  18.1   6", [[32.4, 4], [18.1, 6]]),
        ("0    1.5\n1    2.5\ndtype: float64", [[1.5], [2.5]]),
        ("0 1 2\n3 0 4\n5 6 0", [[0, 1, 2], [3, 0, 4], [5, 6, 0]]),
    ],
)
def test_points(text, points):
    assert read(source(text)).dataset.points.tolist() == points


@pytest.mark.parametrize(
    "text", ["2.5\n6 5", "0\n2.5 0\n6 5 0", "0 2.5 6\n  0 5\n    0", "-,2.5,6\n2.5,-,5\n6,5,-"]
)
def test_matrix_layouts(text):
    assert read(source(text)).dataset.matrix.tolist() == MATRIX


@pytest.mark.parametrize(
    ("text", "results"),
    [
        ("a\t1,234\nb\t2,500", [[[1.234], [2.5]], [[1234], [2500]]]),
        ("x,y\n0,0\n3,\n6,8", [[[0, 0], [6, 8]], [[0], [3], [6]], [[0, 0], [3, np.nan], [6, 8]]]),
        ("1,5, 2,5", [[[1.5], [2.5]], [[1], [5], [2], [5]]]),
        (",a,b\na,5,2\nb,2,5", [[[0, 3], [3, 0]], [[5, 2], [2, 5]]]),
    ],
)
def test_each_fix_leads_to_its_result(text, results):
    datasets = [read(source(text), fix.options).dataset for fix in refusal(text).fixes]
    np.testing.assert_equal([each.values.tolist() for each in datasets], results)


@pytest.mark.parametrize(("separator", "mark"), [(",", "."), *product(";\t |", ".,")])
@pytest.mark.parametrize("values", [POINTS, MATRIX])
def test_copies_read_alike(values, separator, mark):
    for encoding, end, title in product(
        ["utf-8", "utf-8-sig", "utf-16", "cp1252"], ["\n", "\r\n", "\r", "\n\n"], ["", "Results"]
    ):
        order = random.Random(encoding + end).sample(range(len(values)), len(values))
        columns = order if values is MATRIX else [0, 1]
        expected = np.array(values)[np.ix_(order, columns)]
        names = tuple(NAMES[i] for i in order)
        rows = [["name", *(names if values is MATRIX else "xy")]]
        for name, row in zip(names, expected, strict=True):
            rows.append([name, *(f"{value:g}".replace(".", mark) for value in row)])
        data = read(source(end.join([title, *map(separator.join, rows)]).encode(encoding))).dataset
        assert data.names == names
        assert np.array_equal(data.matrix if values is MATRIX else data.points, expected)


def test_classes_roles_and_swapping():
    data = source(FILES / "points-row-numbers.csv")
    assert read(data).dataset.classes == tuple("aaabb")
    assert read(data, Options().with_role(1, "ignore")).dataset.features == ("y",)
    swapped = read(source(FILES / "points-clean.csv"), Options(transpose=True))
    assert swapped.dataset.features == NAMES


def test_dropped_rows_stay_in_file_order():
    reading = read(source(FILES / "problem-typo.csv"), Options(drop_incomplete_rows=True))
    assert reading.kept == (0, 1, 3, 4)
    assert list(reading.grid.rows[2]) == ["r", "6", "8o"]
    assert "dropped 1 incomplete row (r)" in reading.summary


def test_a_cover_sheet_is_passed_over_unless_it_is_chosen():
    cover = [["Lab report"], ["Version", 2], ["Year", 2024], ["Course", "Ecology"]]
    book = workbook(Notes={"A1": "hello"}, Cover=cover, Data={"B2": "x", "B3": 1.5, "B4": 4})
    reading = read(source(book))
    assert (reading.sheets, reading.sheet) == (("Notes", "Cover", "Data"), 2)
    assert reading.dataset.points.tolist() == [[1.5], [4]]
    assert [fix.options.sheet for fix in refusal(book, options=Options(sheet=0)).fixes] == [1, 2]


def test_limits():
    assert "25 MB" in str(refusal(b"1" * (MAX_BYTES + 1)))
    assert "columns" in str(refusal(("1," * MAX_COLUMNS + "1\n") * 2))
    assert "cells" in str(refusal(workbook(Far={"A1": 1, "CA1000000": 2})))


@pytest.mark.parametrize("n", [11, 500])
def test_too_many_rows_are_sampled_by_seed(n):
    text = "\n".join(map(str, range(n)))
    (fix,) = refusal(text, max_rows=10).fixes
    first, second = (read(source(text), fix.options, max_rows=10) for _ in range(2))
    assert first.kept == second.kept == tuple(first.dataset.points[:, 0])
    assert (len(first.kept), len(first.grid.rows)) == (10, n)


def test_options_survive_json_and_refuse_nonsense():
    options = Options(header=False, roles=((1, "name"),), sample_seed=0)
    assert Options.from_dict(json.loads(json.dumps(options.to_dict()))) == options
    assert Options().to_dict() == {}
    for bad in ([], {"kind": "x"}, {"sheet": -1}, {"roles": [[0]]}, {"other": 1}):
        with pytest.raises(InputError):
            Options.from_dict(bad)


def test_mangled_text_gives_a_result_or_an_input_error():
    chance = random.Random(0)
    samples = [path.read_bytes() for path in sorted(FILES.glob("[mps]*"))]
    samples += [b"A(1,1), B(2,1)", b"[[0, 1], [2, 3]]", b"1, 2, 4"]
    pieces = [b"", b"1e999", b"NA", b"\xc2\xb2", *(bytes([c]) for c in b',;\t\n "#()[]-.01x\xff')]
    choices = [Options(), Options(transpose=True), Options(header=True), Options(header=False)]
    choices += [Options(kind="distances"), Options(kind="similarities")]
    for _ in range(3000):
        content = bytearray(chance.choice(samples))
        for _ in range(chance.randint(1, 5)):
            start = chance.randint(0, len(content))
            content[start : start + chance.choice([0, 1, 1, 4, 30])] = chance.choice(pieces)
        with suppress(InputError):
            assert read(source(bytes(content)), chance.choice(choices)).dataset.n >= 2


def test_a_name_column_can_come_last_and_hold_a_number():
    dataset = read(Source("", "x,y,name\n0,0,Zoé\n3,4,NA\n6,8,007\n7,8,Bob".encode())).dataset
    assert (dataset.features, dataset.names) == (("x", "y"), ("Zoé", "NA", "007", "Bob"))
