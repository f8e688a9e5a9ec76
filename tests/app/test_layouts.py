"""Files of each layout, as courses and programs write them, and how each must be read."""

from pathlib import Path

import pytest

from app.reading import Options, Question, ReadError, Source, plain_table, read
from hclust_core import agglomerate

from .support import workbook

FILES = Path(__file__).parent / "files" / "layouts"


def source(data):
    if isinstance(data, str) and "\n" not in data and (FILES / data).is_file():
        return Source(data, (FILES / data).read_bytes())
    return Source("", data.encode() if isinstance(data, str) else data)


def heights(dataset, **arguments):
    given = {"points": dataset.points} if dataset.features else {"distances": dataset.matrix}
    return agglomerate(**given, **arguments).heights


def raised(data, error=ReadError, **options):
    with pytest.raises(error) as caught:
        read(source(data), Options(**options))
    return caught.value


def answered(data, label):
    [fix] = [each for each in raised(data, Question).fixes if label in each.label]
    return read(source(data), fix.options).dataset


@pytest.mark.parametrize(
    ("name", "expected", "first_name"),
    [
        ("titles-numeric.csv", [2.449, 13.42, 26.19], "fern"),
        ("typed-two-word-names.txt", [2.236, 4.123, 6.628], "Point A"),
        ("typed-colons.txt", [2.236, 4.123, 6.628], "A"),
        ("names-awkward.csv", [2.236, 3.606, 5.224, 5.570, 8.028], "#1 hit"),
        ("notes-beside.csv", [1, 1, 3.643, 9.523], None),
        ("id-hash.csv", [1, 1, 1.207, 1.5, 8.791], "1"),
        ("id-code.csv", [0.1414, 0.2236, 4.539, 7.624], "Ash"),
        ("feature-called-no.csv", [3.606, 6.768, 29.20], None),
        ("pairs-named.csv", [2, 4, 7.5], "A"),
        ("triangle-percent.txt", [2, 4, 15.5], "A"),
        ("matrix-space-then-tabs.txt", [2, 4, 7.5], "A"),
        ("matrix-under-a-title.txt", [1, 3], None),
        ("matrix-blank-diagonal.txt", [0.3, 0.45, 0.6], None),  # the second merge is tied
        ("triangle-numbered.txt", [2, 5, 7, 8.167], "1"),
        ("phylip-strict.dist", [0.2, 0.55], "Salamander"),
        ("mega.meg", [0.02, 0.04, 0.075], "Ash"),
        ("orange.tab", [0.2236, 0.5099, 5.125], None),
        ("weka.arff", [1, 1, 7.202], None),
    ],
)
def test_files_that_are_read_at_once(name, expected, first_name):
    dataset = read(source(name)).dataset
    assert heights(dataset) == pytest.approx(expected, rel=1e-3)
    assert (dataset.names and dataset.names[0]) == first_name
    assert dataset.classes == (tuple("xxyy") if name in ("orange.tab", "weka.arff") else None)


@pytest.mark.parametrize(
    ("name", "label", "expected"),
    [
        ("pairs-numbered.txt", "pairs", [2, 4, 7.5]),
        ("long-table.csv", "each gene", [1, 1, 10.48]),
        ("triangle-odd-diagonal.txt", "Ignore", [20, 40, 75]),
        ("square-odd-diagonal.tsv", "ignoring", [20, 40, 75]),
        ("1\n2 9\n3 3 7\n4 6 5 8", "labels", [3, 5, 7.5]),
        ("Percent identity\nA\nB 98\nC 85 86\nD 84 83 96", "similarities", [2, 4, 15.5]),
        ("a,b,weight\nA,B,0.9\nA,C,0.1\nB,C,0.3", "A similarity", [0.1, 0.8]),
    ],
)
def test_files_that_draw_a_question(name, label, expected):
    assert heights(answered(name, label)) == pytest.approx(expected, rel=1e-3)


def test_what_only_the_user_can_say():
    for text, kind, expected in (
        ("condensed.txt", "distances", [2, 4, 7.5]),
        ("98\n85 86\n84 83 96", "percent", [2, 4, 15.5]),
        ("98%\n85% 86%\n84% 83% 96%", "percent", [2, 4, 15.5]),
        ("1 2 2\n1 3 6\n2 3 5", "distances", [2, 5.5]),
    ):
        assert heights(read(source(text), Options(kind=kind)).dataset) == pytest.approx(expected)
    assert "4 items have 6 pairs" in str(raised("1 2 3 4 5 6 7", kind="distances"))


def test_awkward_names_stay_whole():
    names = ("#1 hit", "#trend", "// draft", "Wait ... what", "Mean", 'say "hi" , ok')
    assert read(source("names-awkward.csv")).dataset.names == names


def test_yes_and_no_are_one_and_zero():
    dataset = read(source("yes-no.csv")).dataset
    assert heights(dataset, metric="hamming") == pytest.approx([0, 1 / 3, 1 / 3, 5 / 6])
    for text in ("Y,N\nN,N\nY,Y", "a;b\nYes;no\nNO;no\nyes;yes", "No,a,b\n1,y,n\n2,n,n\n3,y,y"):
        assert read(source(text)).dataset.points.tolist() == [[1, 0], [0, 0], [1, 1]]


IDS = "ID#|Customer No|Serial No.|Sl_No|Case|X|Roll No|id|CustomerID|No.|Nr|S.No|Unnamed: 0|Code"


@pytest.mark.parametrize("title", IDS.split("|"))
def test_an_id_needs_its_title_and_its_values(title):
    text = (FILES / "id-hash.csv").read_text().replace("ID#", title)
    assert read(source(text)).dataset.features == ("visits", "spend")
    measured = text.replace("\n10,", "\n10.5,")
    assert read(source(measured)).dataset.features == (title, "visits", "spend")


@pytest.mark.parametrize(
    "text",
    [
        "1 2\n2 4\n3 1\n4 8\n5 5",
        "X,Y\n1,2\n2,4\n3,1\n4,8\n5,5",
        "1,2,3\n4,1,7\n9,9,2\n5,5,5",
        "A,1,2,3\nB,4,1,7\nC,9,9,2\nD,5,5,5",
        "1 2\n1 3\n2 3",
        "1 1\n2 1\n3 1\n8 5\n9 5\n10 5",
        "x,y\n" + "\n".join(f"{at},{at * at % 7}" for at in range(1, 13)),
        ", ".join(f"({at}, {at * at % 7})" for at in range(1, 13)),
        "NO,NO2,O3\n2,30,41\n5,18,60\n12,33,39\n20,15,66",
        "No of rooms,price\n1,50\n2,70\n3,85\n5,130",
        "group,x,y\na,1,5\na,2,6\nb,7,7\nb,8,3",
        "\n".join(f"{x} {y} {x * x + 3 * y}" for x in (1, 2, 3, 4) for y in (1, 2, 3, 4))[6:],
    ],
)
def test_plain_homework_draws_no_question_and_loses_nothing(text):
    reading = read(source(text))
    assert "ignore" not in reading.grid.roles
    assert len(reading.dataset.features) >= 2
    assert reading.dataset.n == (
        text.count("\n") + 1 - bool(reading.grid.titles) if "\n" in text else 12
    )


MEASURED = [f"{5 + at * 37 % 11 / 10},{3 + at * 17 % 7 / 10}" for at in range(12)]


@pytest.mark.parametrize(
    ("rows", "label"),
    [
        ([f"{at + 1},{row}" for at, row in enumerate(MEASURED)], "ID"),
        ([f"{840_000 + at * 7919 % 1000},{row}" for at, row in enumerate(MEASURED)], "ID"),
        (["id,a,b", *(f"{at // 2},{row}" for at, row in enumerate(MEASURED))], "ID"),
        ([f"{row},{at // 4}" for at, row in enumerate(MEASURED)], "classes"),
        ([f"{at // 4 + 1},{row}" for at, row in enumerate(MEASURED)], "classes"),
    ],
)
def test_a_doubtful_column_draws_a_question(rows, label):
    text = "\n".join(rows)
    assert answered(text, label).points.shape == (12, 2)
    assert answered(text, "feature").points.shape == (12, 3)


def test_a_class_code_draws_a_question():
    assert answered("class-code-last.txt", "classes").classes == tuple("111122223333")


POINTS = [[1, 2], [2, 0], [6, 3]]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Point 1 1 2\nPoint 2 2 0\nPoint 3 6 3", ("Point 1", "Point 2", "Point 3")),
        ("Ann Lee 1 2\nBob Ray 2 0\nCy Fox 6 3", ("Ann Lee", "Bob Ray", "Cy Fox")),
        ("name x y\nPoint A 1 2\nPoint B 2 0\nPoint C 6 3", ("Point A", "Point B", "Point C")),
        ("A: 1,2\nB: 2,0\nC: 6,3", ("A", "B", "C")),
        ("P1 = 1 2\nP2 = 2 0\nP3 = 6 3", ("P1", "P2", "P3")),
        ("A 1, 2\nB 2, 0\nC 6, 3", ("A", "B", "C")),
        ("Plot 1,1,2\nPlot 2,2,0\nPlot 3,6,3", ("Plot 1", "Plot 2", "Plot 3")),
        ("name,x,y\n,cm,kg\nA,1,2\nB,2,0\nC,6,3", ("A", "B", "C")),
        ("name,x,y\n,-,-\nA,１,２．０\nB,2,0\nC,6,3", ("A", "B", "C")),
        ("x,y\n(cm),(kg)\n1,2\n2,0\n6,3", None),
        (
            "Lab 3\nDate,2024\n\nname,x,y\nA,1,2\nB,2,0\nC,6,3\n\nSource: our own, 2024",
            ("A", "B", "C"),
        ),
        ("# made by hand\n# x y\n1 2\n# halfway\n2 0\n6 3", None),
        ("name,x,y\nA,1,2\nB,2,0\nC,6,3\nTotal,9,5\nMean,3,1.67", ("A", "B", "C")),
        ("name,x,y\nA,1,2\nB,2,0\nC,6,3\n,9,5", ("A", "B", "C")),
        ("name,x,y\nA,1,2\nB,2,0\nMean,6,3", ("A", "B", "Mean")),
        ("Site,1990,2000\nA,1,2\nB,2,0\nC,6,3", ("A", "B", "C")),
        (
            "| name | x | y |\n|---|---|---|\n| A | 1 | 2 |\n| B | 2 | 0 |\n| C | 6 | 3 |",
            ("A", "B", "C"),
        ),
        ("mS#name,C#x,C#y\nA,1,2\nB,2,0\nC,6,3", ("A", "B", "C")),
        (
            "% note\n@RELATION r\n@ATTRIBUTE 'a b' REAL\n@ATTRIBUTE c REAL\n@DATA\n1,2\n{0 2}\n6,3",
            None,
        ),
    ],
)
def test_points_as_people_write_them(text, names):
    dataset = read(source(text)).dataset
    assert (dataset.points.tolist(), dataset.names) == (POINTS, names)


def test_a_total_that_does_not_add_up_draws_a_question():
    text = "name,x,y\nA,1,2\nB,2,0\nC,6,3\nTotal,4,4"
    assert (answered(text, "Leave").n, answered(text, "Keep").n) == (3, 4)


def test_typed_pairs_are_x_and_y():
    assert read(source("A(1, 2), B(2, 0)")).dataset.features == ("x", "y")


@pytest.mark.parametrize(
    ("text", "names"),
    [
        (",C,A,B\nA,6,0,2\nB,5,2,0\nC,0,6,5", ("A", "B", "C")),
        ("id,30,10,20\n10,6,0,2\n20,5,2,0\n30,0,6,5", ("10", "20", "30")),
        (",New.York,X2,C\nNew York,0,2,6\n2,2,0,5\nC,6,5,0", ("New York", "2", "C")),
        (
            "3\nStrain 1  0 2 6\nStrain 2  2 0 5\nStrain 3  6 5 0",
            ("Strain 1", "Strain 2", "Strain 3"),
        ),
        ("3\nStrain 1\nStrain 2  2\nStrain 3  6 5", ("Strain 1", "Strain 2", "Strain 3")),
        ("#MEGA\n!Format DataFormat=UpperRight;\n#A\n#B_{g}\n#C\n2 6\n5", ("A", "B", "C")),
        ("A B 2\nA C 6\nB C 5", ("A", "B", "C")),
        ("C,B,A,name\n6,2,0,A\n5,0,2,B\n0,5,6,C", ("A", "B", "C")),
        ("name,kind,A,B,C\nA,old,0,,\nB,new,2,0,\nC,old,6,5,0", ("A", "B", "C")),
        (",A,B,C\n,km,km,km\nA,0,2,6\nB,2,0,5\nC,6,5,0", ("A", "B", "C")),
        ("a,b,d\nA,A,0\nA,B,2\nA,C,6\nB,A,2\nB,B,0\nB,C,5\nC,A,6\nC,B,5\nC,C,0", ("A", "B", "C")),
        ("Ash\nBay 2\nCox 6 5", ("Ash", "Bay", "Cox")),
        ("Distances\nAsh 0\nBay 2 0\nCox 6 5 0", ("Ash", "Bay", "Cox")),
        (",A,B,C,\nA,0,2,6,in km\nB,2,0,5,\nC,6,5,0,", ("A", "B", "C")),
    ],
)
def test_matrices_as_people_write_them(text, names):
    dataset = read(source(text)).dataset
    assert (dataset.matrix.tolist(), dataset.names) == ([[0, 2, 6], [2, 0, 5], [6, 5, 0]], names)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("triangle-short-row.txt", "row Elm has 3 values and should have 4"),
        ("from,to,km\nA,B,2\nA,C,6\nA,D,10\nB,C,5\nB,D,9", "C and D is not listed"),
        ("from,to,km\nA,B,2\nA,C,6\nB,C,5\nA,B,3", "Rows 1 and 4 give different values"),
        (",A,B,C\nA,0,2,6\nB,2,0,5", "The column C has no row"),
        ("#mega\n#A\n#B\n#C\n1 2", "need 3 distances, but it has 2"),
        ("name,x,y\nA,,\nB,2,0\nC,6,3", "Row A, column x is missing"),
        ("Distances\nBay 20\nCox 60 50\nDee 100 90 40", "its diagonal is not 0"),
    ],
)
def test_the_place_where_the_nearest_fit_broke_is_named(data, cause):
    assert cause in str(raised(data))


@pytest.mark.parametrize(
    ("data", "right", "expected", "options"),
    [
        ("Lab\n\n,name,x,y\n,A,1,2\n,B,2,o\n,C,6,3", "0", (1, 1), {}),
        ("x,1,2,6\ny,2,,3", "0", (1, 1), {"transpose": True}),
        (
            workbook(
                S={"C3": "x", "D3": "y", "C4": 1, "D4": 2, "C5": 2, "D5": "o", "C6": 6, "D6": 3}
            ),
            "0",
            (1, 1),
            {},
        ),
        ("triangle-short-row.txt", "3", (4, 3), {}),
        (",C,A,B\nA,6,0,2\nB,5,2,0\nC,0,six,5", "6", (2, 0), {}),
        ("Ash\nBay 2\nCox 6 5o\nDee 1 2 3", "5", (2, 1), {}),
        ("a,b,km\nA,B,2\nA,C,?\nB,C,5", "6", (0, 2), {}),
    ],
)
def test_a_bad_cell_can_be_retyped_where_it_is(data, right, expected, options):
    grid = raised(data, **options).grid
    [fault] = grid.faults
    retyped = Options(**options, retyped=((*grid.places.of(*fault), right),))
    reading = read(source(data), retyped)
    assert reading.dataset.values[expected] == float(right)
    assert "1 cell retyped" in reading.summary


def test_a_long_table_with_absent_pairs_offers_zeros():
    text = "site,species,n\na,ant,3\na,bee,1\nb,ant,2\nb,fly,4\nc,bee,5\nc,fly,6"
    fix = raised(text, kind="long").fixes[0]
    assert read(source(text), fix.options).dataset.points.tolist() == [
        [3, 1, 0],
        [2, 0, 4],
        [0, 5, 6],
    ]


def test_many_rows_are_no_fault_when_they_make_few_items():
    pairs = [f"item {i},item {j},{j - i}" for i in range(400) for j in range(i + 1, 400)]
    assert read(source("\n".join(pairs))).dataset.n == 400
    long = [f"gene {i},tissue {j},{i + j}.5" for j in range(6) for i in range(9000)]
    assert answered("\n".join(long), "each column 1").points.shape == (9000, 6)


def test_a_workbooks_numbers_stay_numbers_beside_text_with_a_decimal_comma():
    reading = read(source(workbook(S=[["a", "b"], [2.25, "1,5"], [1.234, "2,5"], [1000.5, 3]])))
    assert reading.dataset.points.tolist() == [[2.25, 1.5], [1.234, 2.5], [1000.5, 3]]
    assert plain_table(reading).rows[1] == ["1.234", "2.5"]


def test_the_names_can_be_moved_to_a_column_on_either_side():
    text, options = "a,b,c\n1,5,7\n2,6,9\n4,8,3", Options()
    for column, names in ((2, "793"), (0, "124"), (1, "568")):
        options = options.with_role(column, "name")
        dataset = read(source(text), options).dataset
        assert (dataset.names, len(dataset.features)) == (tuple(names), 2)


def test_a_change_of_role_does_not_split_the_file_again():
    data = source("id-hash.csv")
    assert (
        data.sheet(Options(), None).rows is data.sheet(Options().with_role(0, "class"), None).rows
    )


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("1. 1, 2\n2. 2, 0\n3. 6, 3", None),
        ("1: 1 2\n2: 2 0\n3: 6 3", None),
        ("- A (1, 2)\n- B (2, 0)\n- C (6, 3)", ("A", "B", "C")),
        ("A:1,2\nB:2,0\nC:6,3", ("A", "B", "C")),
        ("Site 1: (1, 2)\nSite 2: (2, 0)\nSite 3: (6, 3)", ("Site 1", "Site 2", "Site 3")),
        ("Cluster these 3 points: (1,2), (2,0) and (6,3)", None),
        ("1, 2;\n2, 0;\n6, 3;", None),
        ("1\t2\n2\t\t0\n6\t3", None),
        ("   | a  b |\n   |------|\n1. | 1  2 |\n2. | 2  0 |\n3. | 6  3 |", None),
        ("S#1,S#2\n1,2\n2,0\n6,3", None),
        ("@relation r\n@attribute a real\n@attribute b real\n@data\n1,2 % odd\n2,0\n6,3", None),
    ],
)
def test_punctuation_is_neither_a_value_nor_part_of_a_name(text, names):
    dataset = read(source(text)).dataset
    assert (dataset.points.tolist(), dataset.names) == (POINTS, names)


def test_what_only_resembles_punctuation_stays():
    assert read(source("1. 2.\n2. 0.\n3. 3.")).dataset.points.shape == (3, 2)
    assert "is missing" in str(raised("1\t2\t3\n2\t\t0\n6\t3\t1"))


@pytest.mark.parametrize(
    "text",
    [
        "Exercise 3\n1 2\n2 0\n6 3",
        "3\n1 2\n2 0\n6 3",
        "> d\n  a b\nA 1 2\nB 2 0\nC 6 3\n> ",
        "!table_begin\nID_REF\ta\tb\nA\t1\t2\nB\t2\t0\nC\t6\t3\n!table_end",
        " name | a | b\n------+---+---\n A | 1 | 2\n B | 2 | 0\n C | 6 | 3\n(3 rows)",
    ],
)
def test_lines_around_a_table_are_no_rows(text):
    assert read(source(text)).dataset.points.tolist() == POINTS


def test_a_first_row_like_the_others_is_not_taken_for_titles_or_a_caption():
    rows = ",5.1,3.5,1.4\nBay,4.9,3.0,1.3\nCox,6.2,2.9,4.3\nDee,5.9,3.1,5.1"
    assert read(source("St. Louis" + rows)).dataset.n == 4
    assert answered("Sample" + rows, "data").n == 4
    assert read(source("Task 4\nTask 7\nTask 9\nTask 20")).dataset.n == 4


def test_a_note_wider_than_the_table_is_no_crash():
    raised("Site 1 0\nSite 2 2 0\nSite 3 6 5 0\nSite 4 10 9 4\n\nSite 5 9 8 5 3 0")


@pytest.mark.parametrize(
    ("text", "features"),
    [
        ("Cases,rate\n417,5.1\n23,4.9\n905,6.2", ("Cases", "rate")),
        ("Points,a,b\n1,5,1\n2,4,9\n3,6,2", ("a", "b")),
        ("i x y\n1 5 1\n2 4 9\n3 6 2", ("x", "y")),
        ("i,v\n1,5\n2,9\n3,16", ("i", "v")),
        (",X,a,b\n1,1,5,1\n2,2,4,9\n3,3,6,2", ("a", "b")),
        ("id,X,Y\n1,1,5\n2,2,4\n3,3,6", ("X", "Y")),
        ("name,sex,a\nA,F,1\nB,F,3\nC,F,7\nD,M,1", ("a",)),
    ],
)
def test_counts_are_features_and_indices_are_not(text, features):
    assert read(source(text)).dataset.features == features


@pytest.mark.parametrize(
    ("titles", "rows", "label"),
    [
        ("", [f"{at + (at > 4)},{row}" for at, row in enumerate(MEASURED)], "ID"),
        ("name,line,a,b", [f"n{at},{at},{row}" for at, row in enumerate(MEASURED)], "ID"),
        ("a,b,Outcome", [f"{row},{at % 2}" for at, row in enumerate(MEASURED * 2)], "classes"),
        ("a,b,Total", ["1,2,3", "4,1,5", "7,7,14"], "total"),
    ],
)
def test_columns_that_would_distort_the_tree_draw_a_question(titles, rows, label):
    text = "\n".join([titles, *rows])
    assert answered(text, label).points.shape == (len(rows), 2)
    assert answered(text, "feature").points.shape == (len(rows), 3)


@pytest.mark.parametrize(
    ("last_rows", "n"),
    [
        ("Sum,9,5\nCount,3,3", 3),
        ("Mean,3,1.67\nVariance,7,2.33\nSE,1.53,0.88\nN,3,3", 3),
        ("All sites,9,5", 3),
        ("Total Recall,4,4", 4),
        ("SE,4,4\nTotal,13,9", 4),
    ],
)
def test_summary_rows_go_only_if_their_numbers_bear_them_out(last_rows, n):
    assert read(source(f"name,x,y\nA,1,2\nB,2,0\nC,6,3\n{last_rows}")).dataset.n == n


@pytest.mark.filterwarnings("error")
def test_a_summary_of_one_value_draws_no_warning():
    raised("name,x,y\nA,1,\nB,2,\nC,6,3\nSD,1,1")


MATRIX = [[0, 2, 6], [2, 0, 5], [6, 5, 0]]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("New York Bay San Jose\nNew York 0\nBay 2 0\nSan Jose 6 5 0", "New York|Bay|San Jose"),
        (" 1 2 3\n1\n2 2\n3 6 5", "1|2|3"),
        ("\tDistance\nCase\t1\t2\t3\n1:A\t0\t2\t6\n2:B\t2\t0\t5\n3:C\t6\t5\t0", "1:A|2:B|3:C"),
        ("# Percent Identity\n 1: A 100 98 94\n 2: B 98 100 95\n 3: C 94 95 100", "A|B|C"),
        (",A,B,C\nA,ID,2,6\nB,2,ID,5\nC,6,5,ID", "A|B|C"),
    ],
)
def test_a_matrix_keeps_its_items_and_gains_none(text, names):
    dataset = read(source(text)).dataset
    assert (dataset.matrix.tolist(), "|".join(dataset.names)) == (MATRIX, names)


def test_a_triangle_that_lost_its_last_row_says_so():
    assert "column D has no row" in str(raised(",A,B,C,D\nA,0\nB,2,0\nC,6,5,0"))


def test_a_square_of_points_printed_by_r_is_points():
    text = "     [,1] [,2] [,3]\n[1,]    5    3    1\n[2,]    4    3    2\n[3,]    6    2    4"
    assert read(source(text)).dataset.points.shape == (3, 3)
    assert read(source(text + "\n[4,]    7    1    1")).dataset.points.shape == (4, 3)


@pytest.mark.parametrize("form", ["{}{} = {}", "{}-{},{}", "d({},{}) = {}"])
def test_pairs_in_one_name_draw_a_question(form):
    text = "\n".join(form.format(*each) for each in ("AB2", "AC6", "BC5"))
    assert answered(text, "pairs").matrix.tolist() == MATRIX
    assert answered(text, "a row").points.shape == (3, 1)


@pytest.mark.parametrize(
    "text", ["x 1 2 6\ny 2 0 3", "X = [1, 2, 6]\nY = [2, 0, 3]", ",A,B,C\nx,1,2,6\ny,2,0,3"]
)
def test_rows_named_as_axes_draw_a_question(text):
    assert answered(text, "Swap").points.tolist() == POINTS
    assert answered(text, "a row").n == 2


def test_a_mark_on_the_diagonal_is_no_part_of_the_first_name():
    dataset = read(source("Ash x\nBay 2 x\nCox 6 5 x\nDee 10 9 4 x")).dataset
    assert dataset.names == ("Ash", "Bay", "Cox", "Dee")
