"""Workbooks of every format are read truly, and none can take unbounded memory."""

import datetime
import io
import os
import random
import subprocess
import sys
import zipfile
from contextlib import suppress
from pathlib import Path
from struct import pack

import openpyxl
import pytest

from app.reading.limits import MAX_UNPACKED_BYTES
from app.reading.workbooks import Workbook, is_workbook
from hclust_core import InputError
from hclust_core.interruption import interruptible

FILES = Path(__file__).parent / "files" / "workbooks"


def zipped(parts, method=zipfile.ZIP_DEFLATED, declared=None):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", method, compresslevel=1) as archive:
        for name, data in parts.items():
            archive.writestr(name, data)
        if declared is not None:
            archive.infolist()[-1].file_size = declared
    return packed.getvalue()


def links(*targets):
    each = (f'<Relationship Id="{to}" Type="x/{kind}" Target="{to}"/>' for kind, to in targets)
    return f"<Relationships>{''.join(each)}</Relationships>"


def excel_package(ending, book, sheets, strings, styles, **options):
    named = {f"s{at}": sheet for at, sheet in enumerate(sheets)}
    targets = [("sharedStrings", "texts"), ("styles", "styles")]
    parts = {
        "_rels/.rels": links(("officeDocument", f"book.{ending}")),
        f"_rels/book.{ending}.rels": links(*targets, *(("worksheet", name) for name in named)),
        f"book.{ending}": book,
        "texts": strings,
        "styles": styles,
    }
    return zipped(parts | named, **options)


def raw_xlsx(*sheets, strings="", before="", styles="", **options):
    book = "".join(f'<sheet name="S{at}" r:id="s{at}"/>' for at in range(len(sheets)))
    sheets = [f"<worksheet>{before}<sheetData>{rows}</sheetData></worksheet>" for rows in sheets]
    book, strings = f"<workbook>{book}</workbook>", f"<sst>{strings}</sst>"
    styles = f"<styleSheet>{styles}</styleSheet>"
    return excel_package("xml", book, sheets, strings, styles, **options)


def xlsx(*sheets):
    def row(at, cells):
        letter = openpyxl.utils.get_column_letter
        return "".join(
            f'<c r="{letter(column + 1)}{at + 1}"' + ("/>" if x is None else f"><v>{x}</v></c>")
            for column, x in cells.items()
        )

    return raw_xlsx(*("".join(f"<row>{row(*r)}</row>" for r in s.items()) for s in sheets))


def raw_ods(*sheets):
    tables = (f'<table:table table:name="S{at}">{x}</table:table>' for at, x in enumerate(sheets))
    kind = "application/vnd.oasis.opendocument.spreadsheet"
    return zipped({"mimetype": kind, "content.xml": f"<body>{''.join(tables)}</body>"})


def ods_cell(value=None, times=1, more="", inside=""):
    more += "" if value is None else f' office:value="{value}"'
    opening = f'<table:table-cell table:number-columns-repeated="{times}"{more}>'
    return f"{opening}{inside}</table:table-cell>" if times else ""


def ods_text(text, times=1):
    return ods_cell(None, times, ' office:value-type="string"', f"<text:p>{text}</text:p>")


def ods_row(cells="", times=1):
    opening = f'<table:table-row table:number-rows-repeated="{times}">'
    return f"{opening}{cells}</table:table-row>" if times else ""


def ods(*sheets):
    def spaced(things, make):
        gaps = [b - a - 1 for a, b in zip([-1, *things], things, strict=False)]
        return "".join(make(times=g) + make(x) for g, x in zip(gaps, things.values(), strict=True))

    return raw_ods(
        *(spaced({at: spaced(row, ods_cell) for at, row in s.items()}, ods_row) for s in sheets)
    )


def old_record(kind, data=b""):
    return pack("<HH", kind, len(data)) + data


def section(records, kind=0x10):
    return old_record(0x809, pack("<HH12x", 0x600, kind)) + records + old_record(0x0A)


def compound_file(stream, is_circular=False):
    # Sectors of 512 bytes: the directory, the stream, the table that chains them, and its index.
    count, end = len(stream) // 512 + 1, -2
    table = pack(f"<{count + 1}i", end, *range(2, count + 1), end)
    places = range(count + 1, count + 2 + len(table) // 512)
    index = pack(f"<{len(places)}i", *places).ljust(436, b"\xff")
    more = [index[at : at + 508].ljust(508, b"\xff") for at in range(436, len(index), 508)]
    chain = [*range(places.stop, places.stop + len(more)), end]
    header = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + pack("<20xHHH14xi4x", 0xFFFE, 9, 6, 0)
    short = (4096, count, 1) if is_circular else (0, end, 0)  # the last sector's zeros loop
    header += pack("<5i", *short, chain[0], len(more)) + index[:436]

    def entry(name, kind, child, *place):
        name = name.encode("utf-16-le")
        return pack("<64sHBx3i36x2i4x", name, len(name) + 2, kind, -1, -1, child, *place)

    if is_circular:
        directory = entry("Root", 5, 1, 1, 512) + entry("Workbook", 2, -1, 0, 512)
        table = pack(f"<{count + 1}i", *[end] * (count + 1))
    else:
        directory = entry("Root", 5, 1, end, 0) + entry("Workbook", 2, -1, 1, count * 512)
    body = b"".join(part + bytes(512 - len(part) % 512) for part in (directory, stream, table))
    return header + body + b"".join(x + pack("<i", n) for x, n in zip(more, chain[1:], strict=True))


STYLE = old_record(0xE0, bytes(20))


def raw_xls(*sheets, settings=b""):
    def head(starts):
        names = (pack("<I2xBx", s, len(f"S{at}")) + b"S%d" % at for at, s in enumerate(starts))
        return section(STYLE + settings + b"".join(old_record(0x85, x) for x in names), kind=5)

    bodies, starts = [section(sheet) for sheet in sheets], [len(head([0] * len(sheets)))]
    for body in bodies[:-1]:
        starts.append(starts[-1] + len(body))
    return compound_file(head(starts) + b"".join(bodies))


def xls_texts(count, data):
    return old_record(0xFC, pack("<ii", count, count) + data)


def xls(*sheets):
    def cell(row, column, x):
        place = pack("<HH2x", row, column)
        return old_record(0x201, place) if x is None else old_record(0x203, place + pack("<d", x))

    return raw_xls(
        *(b"".join(cell(r, *c) for r, row in s.items() for c in row.items()) for s in sheets)
    )


# Each takes sheets as {row: {column: number}}, where None is a cell with only a format.
every_format = pytest.mark.parametrize("make", [xlsx, xls, ods])
SMALL = {1: {1: 1, 2: 2}, 3: {2: 0}}
SMALL_ROWS = [[1, 2], ["", ""], ["", 0]]
DATE_STYLE = '<cellXfs><xf numFmtId="14"/></cellXfs>'
STRAY = {0: {0: 1}, 65535: {255: 2}}


def rows(content, index=0, most_rows=None):
    return list(Workbook(content).sheet(index, most_rows).rows)


@pytest.mark.parametrize("ending", ["xlsx", "xls", "ods"])
def test_every_kind_of_cell_as_libreoffice_saves_it(ending):
    content = (FILES / f"kinds.{ending}").read_bytes()
    book = Workbook(content)
    assert is_workbook(content)
    assert book.names == ("Zoé & <co>", "Long")
    sheet = book.sheet(0, None)
    # Only in xlsx do the libraries make out a duration of more than a day.
    duration = {"xlsx": "1 day, 6:00:00", "xls": "1900-01-01 06:00:00", "ods": "PT30H00M00S"}
    assert list(sheet.rows) == [
        ["name", "rich", "a  & <b>\nc", "007"],
        ["Ω", 1.5, -3, 0.07],
        ["", "", "", ""],
        ["TRUE", "FALSE", "#N/A", "#DIV/0!"],
        ["2024-02-29", "2024-02-29 13:30:05", "06:15:00", duration[ending]],
        ["xy", 0.25, "", 0],
    ]
    assert (sheet.is_cut_short, sheet.hidden_rows, sheet.hidden_columns) == (False, 1, 1)
    assert rows(content, 1) == [["é" * 9000], ["Ω" * 5000], ["end"]]


def test_xlsb_is_refused_in_plain_words():
    with pytest.raises(InputError, match=r"xlsb, cannot be read\. Save the workbook as xlsx"):
        Workbook(excel_package("bin", "", [], "", ""))


def test_dates_from_1904_and_sheets_that_are_only_charts():
    book = openpyxl.Workbook()
    book.epoch = openpyxl.utils.datetime.MAC_EPOCH
    book.active.append([datetime.date(2024, 2, 29), 3e6])
    book.active["B1"].number_format = "yyyy"
    book.create_chartsheet("Chart", 0)
    book.save(saved := io.BytesIO())
    assert Workbook(saved.getvalue()).names == ("Sheet",)
    assert rows(saved.getvalue()) == [["2024-02-29", 3e6]]


@every_format
def test_only_the_chosen_sheet_counts(make):
    content = make(STRAY, SMALL, {})
    assert rows(content, 1) == SMALL_ROWS
    assert type(rows(content, 1)[0][0]) is float
    assert rows(content, 2) == []
    with pytest.raises(InputError, match=r"“S0”.*IV65536.*Delete any stray"):
        rows(content, 0)
    with pytest.raises(InputError, match="no sheet 4"):
        rows(content, 3)


def test_stray_cells_in_saved_files():
    assert len(rows((FILES / "stray-on-hidden-sheet.xlsx").read_bytes())) == 6
    with pytest.raises(InputError, match="Z1048576"):
        rows((FILES / "stray-far-cell.ods").read_bytes())


@every_format
def test_a_far_cell_with_only_a_format_is_ordinary(make):
    assert rows(make(SMALL | {65535: {255: None}})) == SMALL_ROWS


@every_format
@pytest.mark.parametrize(("most_rows", "height", "is_cut"), [(0, 0, 1), (1, 1, 1), (2, 3, 0)])
def test_most_rows_counts_rows_with_data(make, most_rows, height, is_cut):
    sheet = Workbook(make(SMALL | {9: {0: None}})).sheet(0, most_rows)
    assert (list(sheet.rows), sheet.is_cut_short) == (SMALL_ROWS[:height], is_cut)


@every_format
def test_a_long_sheet_is_read_exactly_and_can_be_cancelled(make):
    rng = random.Random(1)
    table = [[rng.gauss(0, 1) for _ in range(20)] for _ in range(1000)]
    content = make({at: dict(enumerate(row)) for at, row in enumerate(table)})
    assert rows(content) == table

    def cancel():
        raise TimeoutError

    book = Workbook(content)
    with interruptible(cancel), pytest.raises(TimeoutError):
        book.sheet(0, None)


def test_repeats_in_ods():
    content = raw_ods(ods_row(ods_cell(7, 2), 3) + ods_row(ods_cell(None, 16384), 1_000_000))
    assert rows(content) == [[7, 7]] * 3
    sheet = Workbook(raw_ods(ods_row(ods_cell(7), 10**9))).sheet(0, 2)
    assert (list(sheet.rows), sheet.is_cut_short) == ([[7], [7]], True)


def test_xls_cells_in_any_order_but_not_those_of_a_chart():
    assert rows(xls({3: {2: 0}, 1: {2: 2, 1: 1}})) == SMALL_ROWS
    one, two = (old_record(0x203, pack("<6xd", x)) for x in (1, 2))
    assert rows(raw_xls(one + section(two, kind=0x20))) == [[1]]


@pytest.mark.parametrize(
    "spelling",
    [
        "<row><c><v>1</v></c><c/><c t='str'><v>a&lt;b</v></c></row>",
        "<x:row r='4'><x:c s='0' r='B4' >\n<x:v>1</x:v></x:c>"
        "<x:c t='s'\nr = 'D4'><x:v>0</x:v></x:c></x:row>",
        '<row><c r="A1"><f>2>1</f><v>1</v></c><!-- <c r="B1"><v>9</v></c> -->'
        '<c r="C1" t="inlineStr"><is><t>a<![CDATA[<]]>_x0062_</t></is></c></row>',
    ],
)
def test_xml_in_other_spellings(spelling):
    strings = "<si><r><t>a&#60;</t></r><r><t>b</t></r><rPh><t>guide</t></rPh></si>"
    false_size = '<dimension ref="A1:XFD1048576"/>'
    assert rows(raw_xlsx(spelling, strings=strings, before=false_size)) == [[1, "", "a<b"]]


def test_xml_may_be_cut_into_pieces_anywhere():
    row = '<row><c t="inlineStr"><is><t>é<![CDATA[<c>]]><!-- <c> -->z</t></is></c></row>'
    for padding in range(2**19 - 130, 2**19):
        assert rows(raw_xlsx(row, before=" " * padding)) == [["é<c>z"]]
    for padding in range(2**19 - 130, 2**19):
        assert rows(raw_ods(" " * padding, ods_row(ods_cell(1))), 1) == [[1]]


def test_blank_texts_do_not_end_an_xls_sheet_early():
    blanks = b"".join(old_record(0xFD, pack("<H8x", row)) for row in range(9))
    content = raw_xls(
        blanks + old_record(0x203, pack("<H4xd", 9, 1)), settings=xls_texts(1, bytes(3))
    )
    assert rows(content, most_rows=1) == [[1]]


def test_formulas_that_show_nothing_are_not_rows_of_data():
    blank = '<row><c t="str"><f>""</f><v></v></c></row>'
    sheet = Workbook(raw_xlsx(blank + "<row><c><v>1</v></c></row>" + blank * 5)).sheet(0, 1)
    assert (list(sheet.rows), sheet.is_cut_short) == ([[1]], False)


@pytest.mark.parametrize(
    "content",
    [
        b"",
        b"PK\x03\x04 and no more",
        b"\xd0\xcf\x11\xe0" + bytes(2000),
        zipped({"notes.txt": "hello"}),
        zipped({"content.xml": random.Random(1).randbytes(500)}),
        raw_xls(b"", settings=old_record(0x2F)),
        raw_xlsx("<row><c><v>1</v></c></row>", declared=30),
        raw_xlsx("", method=zipfile.ZIP_BZIP2),
        raw_xlsx('<row><c t="s"><v>0</v></c></row>'),
        xlsx({3: {0: 1}, 1: {0: 1}}),
        raw_xlsx("<row><c><v>1</v></c>"),
        raw_xlsx("<row><c s='0'><v>-1e300</v></c></row>", styles=DATE_STYLE),
    ],
    ids=range(12),
)
def test_damaged_or_locked_files_are_refused(content):
    with pytest.raises(InputError, match="damaged, protected by a password or not a workbook"):
        rows(content)


@pytest.mark.parametrize("ending", ["xlsx", "xls", "ods"])
def test_mangled_files_give_rows_or_an_input_error(ending):
    rng = random.Random(1)
    content = (FILES / f"kinds.{ending}").read_bytes()

    def mangled(data):
        data = bytearray(data)
        for _ in range(rng.randrange(4) if data else 0):
            data[rng.randrange(len(data))] = rng.choice(b'\0\xff<>"/19')
        return bytes(data)

    for _ in range(100):
        with suppress(InputError):
            rows(mangled(content))
        if ending != "xls":
            with zipfile.ZipFile(io.BytesIO(content)) as archive, suppress(InputError):
                rows(zipped({name: mangled(archive.read(name)) for name in archive.namelist()}))


def greedy_workbooks():
    """Yield files that ask for a great deal, each with part of what reading it should say."""
    one, shared = "<c><v>1</v></c>", '<c t="s"><v>{}</v></c>'
    yield xlsx({0: {0: 1}, 1048575: {16383: 1}}), "XFD1048576"
    yield ods({0: {0: 1}, 1048575: {16383: 1}}), "XFD1048576"
    yield raw_xlsx(f"<row>{one}</row><row r='999999'>{'<c/>' * 999}{one}</row>"), "ALL999999"
    yield raw_xlsx(f"<row>{one * 30_000}</row>"), "ARIV1"
    yield raw_ods(ods_row(ods_cell(1, 16384), 1048576)), "XFD1048576"
    yield raw_ods(ods_row(ods_cell(1, 10**12))), "within A1:XFD1048576"
    yield raw_ods(ods_row(ods_cell(1), 10**7)), "A1048577"
    yield xls(SMALL, *[STRAY] * 500), "3 rows read"
    long_text = f"<si><t>{'x' * 30_000}</t></si>"
    yield raw_xlsx(f"<row>{shared.format(0) * 100}</row>" * 999, strings=long_text), "bytes of text"
    many_texts = "<si/>" * 3_000_000
    yield raw_xlsx(f"<row>{shared.format(2_999_999)}</row>", strings=many_texts), "different texts"
    yield raw_xlsx(f"<row>{one}{shared.format(0)}</row>", strings=many_texts), "1 rows read"
    yield raw_xlsx(("<a/>" + " " * 1020) * (MAX_UNPACKED_BYTES // 1024 + 1)), "unpacks"
    yield raw_xlsx(f"<row>{one * 10**6}</row>"), "one row"
    far = '<c r="XFD999999"><v>1</v></c>'
    yield raw_xlsx(f"<row>{one}{far}</row>"), "damaged"
    yield raw_xlsx(f"<row>{one}<c><is><c><is/></c>{far}</is></c></row>"), "damaged"
    odd_index = f"<row>{shared.format(0)}{shared.format('0<!---->1') * 100}</row>" * 999
    yield raw_xlsx(odd_index, strings=long_text + "<si><t>y</t></si>"), "999 rows read"
    formatted = ods_cell(None, 8000) * 2 + ods_cell()
    yield raw_ods(ods_row(ods_cell(1) + formatted) * 5000), "5000 rows read"
    formula = ods_cell(None, 16000, ' table:formula="1"')
    yield raw_ods(ods_row(ods_cell(1) + formula) * 5000), "5000 rows read"
    yield raw_ods(ods_row(ods_text("x" * 30_000, 100), 999)), "bytes of text"
    yield raw_ods(ods_row(ods_text('x<text:s text:c="2000000000"/>'))), "bytes of text"
    yield raw_ods(ods_row(ods_text("x" * 25, 1000), 2000)), "2000 rows read"
    yield raw_xls(b"", settings=STYLE * 10**6), "texts and styles"
    read_again = pack("<HBi", 8000, 4, -8007) + bytes(8000)
    yield raw_xls(b"", settings=xls_texts(2**31 - 1, read_again)), "texts and styles"
    labels = b"".join(old_record(0xFD, pack("<H8x", row)) for row in range(9999))
    yield raw_xls(labels, settings=xls_texts(1, pack("<H8001x", 8000))), "bytes of text"
    yield compound_file(bytes(512), is_circular=True), "damaged"
    yield raw_xlsx(" " * 10**7, declared=100), "damaged"


CAPPED = """
import pathlib, resource, sys
from app.reading.workbooks import Workbook
from hclust_core import InputError
resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))
for name in sys.argv[1:]:
    try:
        print(len(list(Workbook(pathlib.Path(name).read_bytes()).sheet(0, None).rows)), "rows read")
    except InputError as error:
        print(ascii(error))
"""


@pytest.mark.skipif(sys.platform == "darwin", reason="macOS does not cap the address space")
def test_no_workbook_exhausts_memory(tmp_path):
    pytest.importorskip("resource")
    expected = {}
    for number, (content, phrase) in enumerate(greedy_workbooks()):
        (path := tmp_path / str(number)).write_bytes(content)
        expected[path] = phrase
    done = subprocess.run(
        [sys.executable, "-c", CAPPED, *expected],
        cwd=Path(__file__).parents[2],
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    for phrase, line in zip(expected.values(), done.stdout.splitlines(), strict=True):
        assert phrase in line
