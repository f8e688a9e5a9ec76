"""Input past a limit is refused before it is split into cells."""

import io
import random
import re
import sys
from types import SimpleNamespace

import pytest

from app.cli import main
from app.reading import Options, ReadError, Source, read
from app.reading.splitting import text
from tests.memory import measure_peak_memory

FILE_SIZE = 5_000_000


def repeat_text(unit, prefix="", suffix=""):
    return (prefix + unit * (FILE_SIZE // len(unit)) + suffix).encode()


@pytest.mark.parametrize("max_rows", [10_000, None])
@pytest.mark.parametrize(
    ("parts", "message"),
    [
        (("[",), "more than 131,072 characters"),
        (("7", "x,y\n1,2\n3,4\n5,6."), "more than 131,072 characters"),
        (("1 ",), "rows, which is the limit"),
        (("1|",), "rows, which is the limit"),
        (("1 ", "1;"), "rows, which is the limit"),
        (("1,", "[[", "]]"), "rows, which is the limit"),
        (("1 ", "[1] 1\n[2] "), "rows, which is the limit|columns, which is the limit"),
        (("1,", "@relation r\n@attribute x numeric\n@data\n"), "20,000 columns"),
    ],
)
def test_oversized_text_is_refused_in_a_few_times_its_size(parts, message, max_rows):
    source = Source("large.txt", repeat_text(*parts))
    with measure_peak_memory() as peak, pytest.raises(ReadError, match=message):
        read(source, max_rows=max_rows)
    assert peak.bytes < 6 * FILE_SIZE


def test_the_limit_on_a_cell_is_exact():
    table = "name,x\n{},1\nb,2\nc,4"
    assert read(Source("", table.format("a" * 131_072).encode())).dataset.n == 3
    with pytest.raises(ReadError, match="131,072 characters"):
        read(Source("", table.format("a " * 65_536 + "a").encode()))


def test_too_many_columns_to_swap_are_refused_as_rows():
    with pytest.raises(ReadError, match="more than 10,000 rows"):
        read(Source("", repeat_text("1,", "x,y\n")), Options(transpose=True))


def test_a_command_refuses_more_rows_than_its_linkage_can_take(capsys, monkeypatch):
    monkeypatch.setattr(sys, "stdin", SimpleNamespace(buffer=io.BytesIO(repeat_text("1 "))))
    with measure_peak_memory() as peak, pytest.raises(SystemExit) as exit_info:
        main(["cut", "-", "--k", "2"])
    message = f"{exit_info.value} {capsys.readouterr().err}"
    assert "more than 20,000 rows" in message
    assert "single or Ward" in message
    assert peak.bytes < 10 * FILE_SIZE


@pytest.mark.parametrize("seed", range(20))
def test_blank_lines_collapse_alike_across_chunks(seed, monkeypatch):
    monkeypatch.setattr(text, "_CHUNK_LENGTH", seed % 7 + 1)
    lines = random.Random(seed).choices(["", " ", ",,", "1,2", "3,4"], k=60)
    expected = "\n".join(line if "2" in line or "4" in line else "" for line in lines)
    expected = re.sub("\n\n+", "\n\n", expected).strip("\n")
    sheet = text.split_text("\n".join(lines), Options(separator=","), 100)
    assert "\n".join(",".join(row) for row in sheet.rows) == expected
