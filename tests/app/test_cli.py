import csv
import io
import re
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from app.cli import main
from app.reading import MAX_ROWS, Options, Source

ROOT = Path(__file__).parents[2]
FILES = Path(__file__).parent / "files"
COMMAND = [sys.executable, "-c", "from app.cli import main; main()"]


@pytest.fixture
def run(capsys, monkeypatch):
    """Run a command on a sample file or on text, for its table by column and its remarks."""

    def run(command, data, *flags):
        if isinstance(data, str):
            monkeypatch.setattr(sys, "stdin", SimpleNamespace(buffer=io.BytesIO(data.encode())))
        main([command, "-" if isinstance(data, str) else str(data), *flags])
        output, remarks = capsys.readouterr()
        columns = zip(*csv.reader(io.StringIO(output)), strict=True)
        return {heading: cells for heading, *cells in columns}, remarks

    return run


@pytest.fixture
def refusal(run, capsys):
    def refusal(*arguments):
        with pytest.raises(SystemExit) as stop:
            run(*arguments)
        output, errors = capsys.readouterr()
        assert stop.value.code and not output
        (line,) = (errors + (stop.value.code if stop.value.code != 2 else "")).splitlines()
        return line

    return refusal


@pytest.mark.parametrize(
    ("file", "heights", "remark"),
    [
        ("points-semicolon-cp1252.csv", ["2.5", "5", "7", "9"], "5 rows, 2 features"),
        ("values-one-line.txt", ["1", "1", "2", "3", "4"], "6 "),
        ("matrix-printed-by-r.txt", ["2", "4", "5"], "distance"),
        ("similarity.csv", ["0.1", "0.8"], "1 − s"),
    ],
)
def test_merges_prints_heights_and_says_how_it_read(run, file, heights, remark):
    table, remarks = run("merges", FILES / file, "--linkage", "single")
    assert table["height"] == heights
    assert remark in remarks


def test_cut_leaves_names_as_they_were(run):
    table, _ = run("cut", FILES / "points-semicolon-cp1252.csv", "--k", "5")
    assert ["Zoé", "Bob", "Müller", "NA", "007"] in table.values()
    assert sorted(table["cluster"]) == list("12345")


def test_a_cut_on_a_merge_includes_it(run):
    table, _ = run("cut", "0, 3, 10", "--height", "3")
    assert table["cluster"] == list("112")


def test_a_cut_that_a_tie_decided_says_so(run):
    table, remarks = run("cut", "0, 2, 10, 12", "--k", "3")
    assert len(set(table["cluster"])) == 3
    assert "No height gives 3 clusters. Ties decided these clusters" in remarks


@pytest.mark.parametrize(("flags", "decided"), [("complete --k 5", True), ("average --k 2", False)])
def test_ties_far_below_the_cut_are_mentioned_only_if_they_decide_it(run, flags, decided):
    _, remarks = run("cut", ROOT / "assets/data/iris.csv", "--linkage", *flags.split())
    assert ("SciPy and R may give others" in remarks) == decided


@pytest.mark.parametrize(
    ("flags", "height"),
    [
        ("", "13"),
        ("--metric manhattan", "19"),
        ("--linkage ward", "84.5"),
        ("--standardise --metric sqeuclidean", "6"),
        ("--columns x,y", "5"),
        ("--columns 3", "12"),
        ("--ignore :3", "5"),
        ("--names z", "5"),
    ],
)
def test_flags_reach_the_clustering(run, flags, height):
    table, _ = run("merges", "x,y,z\n1,1,1\n4,5,13\n", *flags.split())
    assert table["height"] == [height]


def test_as_overrules_the_reader(run):
    assert run("merges", "0 3\n3 0\n")[0]["height"] == ["3"]
    assert run("merges", "0 3\n3 0\n", "--as", "points")[0]["height"] == ["4.24264068712"]


def test_a_fault_in_a_column_that_was_not_chosen_does_not_matter(run):
    table, _ = run("cut", FILES / "problem-typo.csv", "--columns", "x", "--k", "1")
    assert "8o" in table["y"]
    assert set(table["cluster"]) == {"1"}


@pytest.mark.parametrize(
    "data",
    [
        FILES / "problem-typo.csv",
        FILES / "problem-missing-cell.csv",
        "x\ty\n1,234\t5\n2,345\t6\n",
        ",a,b,c\na,9,5,1\nb,5,9,2\nc,1,2,9\n",
        "1,5, 2, 7",
    ],
    ids=["typo", "missing", "decimal-mark", "large-similarities", "separator"],
)
def test_each_flag_that_an_error_offers_gets_past_it(run, refusal, data):
    offers = re.findall(r": add (--[^.]+)\.", refusal("merges", data))
    assert offers
    for flags in offers:
        assert run("merges", data, *flags.split())[0]["height"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("merges", FILES / "absent.csv"), "Cannot read .*absent.csv"),
        (("merges", FILES), "Cannot read"),
        (("merges", FILES / "problem-typo.csv"), "8o"),
        (("merges", FILES / "problem-one-row.csv"), "two|2"),
        (("merges", FILES / "matrix-square.csv", "--standardise"), "do not apply"),
        (("merges", FILES / "matrix-square.csv", "--columns", "1"), "--as points"),
        (("merges", "x,y\n1,2\n3,5\n", "--columns", "w"), "no column “w”.*x, y"),
        (("merges", "1 2 4", "--linkage", "ward", "--metric", "manhattan"), "Euclidean"),
        (("merges", "1 2 4", "--linkage", "nearest"), "single"),
        (("merges", "1 2 4", "--sheet", "0"), "from 1"),
        (("merges", "x\n1\n2\n", "--transpose"), "leave out --transpose"),
        (("cut", "1 2 4", "--k", "5"), r"1\.\.3"),
        (("cut", "1 2 4", "--k", "0"), r"1\.\.3"),
        (("cut", "1 2 4", "--height", "nan"), "must be a number"),
        (("cut", "1 2 4"), "--k --height"),
        (("--data", FILES / "problem-typo.csv"), "8o"),
    ],
)
def test_bad_input_gets_one_line_that_names_the_cause(refusal, arguments, cause):
    assert re.search(cause, refusal(*arguments))


def test_the_app_opens_on_the_file_with_its_options(monkeypatch):
    served = {}
    monkeypatch.setattr("app.cli.serve", lambda port, **others: served.update(others))
    path = FILES / "matrix-square.csv"
    main(["--data", str(path), "--as", "points"])
    assert served["data"].origin == Source(path.name, path.read_bytes())
    assert served["data"].options == Options(kind="points")


def test_the_tables_are_made_without_panel_or_bokeh():
    code = f"{COMMAND[-1]}; import sys; assert not {{'panel', 'bokeh'}} & set(sys.modules)"
    arguments = ["cut", FILES / "points-clean.csv", "--k", "2"]
    assert b"cluster" in subprocess.check_output([*COMMAND[:-1], code, *arguments], cwd=ROOT)


def test_more_rows_than_the_app_takes_go_quietly_into_a_closed_pipe():
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([*COMMAND, "merges", "-"], cwd=ROOT, **pipes) as process:
        process.stdout.close()
        _, errors = process.communicate(b"x\n" + b"1\n" * (MAX_ROWS + 1))
    assert process.returncode == 0
    assert re.fullmatch(rb"Read [^\n]*10,001[^\n]*\n", errors)


@pytest.mark.parametrize(
    ("file", "advice", "merges"),
    [
        ("long-table.csv", "--as long", 3),
        ("class-code-last.txt", "--classes :3", 11),
        ("pairs-numbered.txt", "--as distances", 3),
        ("triangle-odd-diagonal.txt", "--as distances --diagonal ignore", 3),
        ("name,x\nA,1\nB,2\nC,6\nTotal,4", "--skip-row 4", 2),
    ],
)
def test_a_question_names_the_flags_that_answer_it(run, refusal, file, advice, merges):
    data = file if "\n" in file else FILES / "layouts" / file
    assert f"add {advice}." in refusal("merges", data)
    assert len(run("merges", data, *advice.split())[0]["height"]) == merges


def test_choosing_the_columns_answers_a_question_about_them(run):
    _, remarks = run("merges", FILES / "layouts" / "class-code-last.txt", "--columns", "1,2")
    assert "12 rows, 2 features" in remarks


def test_a_feature_that_swamps_the_rest_gets_the_pages_warning(run):
    text = "age,income\n20,30000\n45,31000\n22,90000"
    assert "income dominates: over 99% of the variance" in run("merges", text)[1]
    assert "dominates" not in run("merges", text, "--standardise")[1]
