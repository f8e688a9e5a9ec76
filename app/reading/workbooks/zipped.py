"""Guard xlsx and ods, which are zipped XML: calamine gets a copy of only the rows that fit."""

import io
import posixpath
import re
from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import islice
from xml.etree.ElementTree import Element, TreeBuilder, tostring
from xml.parsers import expat
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

from python_calamine import CalamineWorkbook

from hclust_core import InputError
from hclust_core.interruption import checkpoint

from ..limits import MAX_BYTES, MAX_UNPACKED_BYTES
from .extent import WIDEST, Extent, Sheets, Worksheet, letters, require

# A whole element with one of the given names, or as much of it as has been unpacked.
_ELEMENT = rb"<((?:\w++:)?(?:%b))(?=[\s/>])(?:[^<>]*+(?<=/)>|(?:[^<]*+<)+?/\1\s*>|.*)"
_ODS_TAG = rb"<(?:table:table|style:style|style:table-properties)\s[^<]*"
_ODS_LINE = _ELEMENT % b"table-row|table-column" + rb"|<table:table\s"
_ODS = b"application/vnd.oasis.opendocument.spreadsheet"
_ACROSS, _DOWN = "table:number-columns-repeated", "table:number-rows-repeated"
_BOOK = b'<workbook><workbookPr date1904="%d"/><sheet name="S" r:id="a"/></workbook>'
_LINK = (
    b'<Relationships><Relationship Id="a" Target="%b" Type="http://schemas.openxmlformats.org'
    b'/officeDocument/2006/relationships/%b"/></Relationships>'
)
_COLUMNS = {letters(column): column for column in range(1, WIDEST + 1)}
_TRUE = ("1", "true")


def sheets(content: bytes) -> Sheets:
    """Yield the name of each visible worksheet, and the function that reads it."""
    require(content.count(b"PK\1\2"), 20_000, "parts")  # zipfile makes an object for each
    archive = ZipFile(io.BytesIO(content))
    if any(part.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for part in archive.infolist()):
        raise ValueError("zipfile unpacks other methods without a bound")
    return (_ods_sheets if "content.xml" in archive.namelist() else _xlsx_sheets)(archive)


def _find(archive: ZipFile, part: str, pattern: bytes, at: int = 0) -> Iterator[tuple[int, bytes]]:
    """Yield the place and bytes of each match in a part, which is unpacked a piece at a time."""
    with archive.open(part) as stream:
        xml, at = b"", stream.seek(at)
        while piece := stream.read(2**19):
            checkpoint()
            require(stream.tell(), MAX_UNPACKED_BYTES, "bytes in one part when it unpacks")
            require(len(xml), 2**22, "bytes in one row or tag")
            xml += piece
            done = max(0, xml.rfind(b"<"))
            for match in re.finditer(pattern, xml, re.DOTALL):
                if match.end() == len(xml):  # it may go on in the next piece
                    done = match.start()
                else:
                    done = max(done, match.end())
                    yield at + match.start(), match[0]
            xml, at = xml[done:], at + done
        if re.match(pattern, xml):
            raise ValueError("unfinished")


def _parse(xml: bytes, is_whole: bool = True) -> Element:
    """Parse one element. ElementTree's own parser would need its prefixes to be declared."""
    builder, parser = TreeBuilder(), expat.ParserCreate()
    parser.StartElementHandler, parser.EndElementHandler = builder.start, builder.end
    parser.CharacterDataHandler = builder.data
    parser.Parse(xml, is_whole)
    return builder.close()


def _checked(xml: bytes, names: bytes) -> tuple[Element, bytes]:
    """Parse a row, and make sure that calamine will find the same cells in it as expat has."""
    row = _parse(xml)
    if b"<!" in xml or b"<?" in xml or b"&#" in xml:
        xml = tostring(row)  # the same, in plain spelling
    tags = re.findall(rb"<((?:[^\s<>:/]*+:)?(?:%b))[\s/>]" % names, xml)
    if b" ".join(tags[1:]).decode() != " ".join(cell.tag for cell in row):
        raise ValueError("cells or rows in the wrong place")
    return row, xml


def _elements(archive: ZipFile, part: str, names: bytes) -> Iterator[Element]:
    return (_parse(xml) for _, xml in islice(_find(archive, part, _ELEMENT % names), 20_000))


def _text(element: Element) -> bytes:
    return "".join(element.itertext()).encode()


def _read(parts: dict[str, bytes], extent: Extent) -> Worksheet:
    """Have calamine read a workbook of one sheet, made of these parts."""
    with ZipFile(packed := io.BytesIO(), "w", ZIP_DEFLATED, compresslevel=1) as archive:
        while parts:  # each is freed before calamine needs the memory
            archive.writestr(*parts.popitem())
    packed.seek(0)
    sheet = CalamineWorkbook.from_filelike(packed).get_sheet_by_index(0, load_merged_cells=False)
    return extent.worksheet(sheet.iter_rows(preserve_errors=True))


def _links(archive: ZipFile, part: str) -> dict[str, str]:
    """Give the parts that one points to: worksheets under their ids, others under their kinds."""
    (folder, file), links = posixpath.split(part), {}
    names = {name.lower(): name for name in archive.namelist()}  # some programs mix the case
    for link in _elements(archive, f"{folder}/_rels/{file}.rels".lstrip("/"), b"Relationship"):
        kind = posixpath.basename(link.attrib["Type"])
        target = posixpath.normpath(posixpath.join(folder, link.attrib["Target"])).lstrip("/")
        links[link.attrib["Id"] if kind == "worksheet" else kind] = names.get(target.lower(), "")
    return links


def _xlsx_sheets(archive: ZipFile) -> Sheets:
    def read(part: str, extent: Extent) -> Worksheet:
        uses: Counter[int] = Counter()  # how many cells show each shared string
        parts = {
            "_rels/.rels": _LINK % (b"xl/workbook.xml", b"officeDocument"),
            "xl/_rels/workbook.xml.rels": _LINK % (b"worksheets/a.xml", b"worksheet"),
            "xl/workbook.xml": _BOOK % from_1904,
            "xl/worksheets/a.xml": _xlsx_rows(archive, part, extent, uses),
        }
        if uses:
            parts["xl/sharedStrings.xml"] = _strings(archive, links["sharedStrings"], extent, uses)
        if links.get("styles"):  # only they tell dates from numbers
            parts["xl/styles.xml"] = archive.open(links["styles"]).read(MAX_BYTES)
        return _read(parts, extent)

    main = _links(archive, "")["officeDocument"]
    if main.endswith(".bin"):
        raise InputError("Excel's binary format, xlsb, cannot be read. Save the workbook as xlsx.")
    links = _links(archive, main)
    from_1904 = any(x.get("date1904") in _TRUE for x in _elements(archive, main, b"workbookPr"))
    for sheet in _elements(archive, main, b"sheet"):
        key = next((value for name, value in sheet.items() if name.endswith(":id")), "")
        if key in links and sheet.get("state", "visible") == "visible":
            yield sheet.attrib["name"], partial(read, links[key])


def _xlsx_rows(archive: ZipFile, part: str, extent: Extent, uses: Counter[int]) -> bytes:
    """Copy the rows that hold data, measuring them and counting their shared strings."""
    copy, number = bytearray(), 0
    for _, xml in _find(archive, part, _ELEMENT % b"row|col"):
        row, xml = _checked(xml, b"row|c")
        is_hidden = row.get("hidden") in _TRUE
        if row.tag.endswith("col"):
            if is_hidden:
                extent.hide(int(row.attrib["min"]), int(row.attrib["max"]))
            continue
        number, column, columns, has_data = int(row.get("r", number + 1)), 0, [], False
        for cell in row:
            start = (address := cell.get("r", "")).rstrip("0123456789")
            line = int(address[len(start) :] or number)
            if column and line != number:
                raise ValueError("a cell in the wrong row")
            number, column = line, _COLUMNS[start] if address else column + 1
            for value in cell:
                columns.append(column)
                has_data = has_data or (not value.tag.endswith("f") and _text(value) != b"")
                if cell.get("t") == "s" and value.tag.endswith("v") and value.text:
                    is_plain = value.text.isascii() and value.text.isdigit()  # or calamine guesses
                    uses[int(value.text) if is_plain else -1] += 1
        if has_data:
            if not extent.add(number, columns, is_hidden):
                break
            extent.add_text(len(_text(row)))
            # Cells need not have addresses, and empty rows are left out, so say where this one is.
            copy += b'<row r="%d"/>' % (number - 1) + xml if number > 1 else xml
    return b"".join([b"<sheetData>", copy, b"</sheetData>"])


def _strings(archive: ZipFile, part: str, extent: Extent, uses: Counter[int]) -> bytes:
    """Copy the shared strings that the sheet uses, and leave the others empty."""
    require(max(uses), 2_000_000, "different texts")
    copy = bytearray()
    for index, (_, xml) in enumerate(islice(_find(archive, part, _ELEMENT % b"si"), max(uses) + 1)):
        if times := uses.pop(index, 0):
            string = _parse(xml)
            if sum(inner.tag.endswith("si") for inner in string.iter()) > 1:
                raise ValueError("a string within a string")
            extent.add_text(times * len(_text(string)))
        copy += xml if times else b"<si/>"
    if uses:
        raise ValueError("no such string")
    return b"".join([b"<sst>", copy, b"</sst>"])


def _ods_sheets(archive: ZipFile) -> Sheets:
    def read(at: int, extent: Extent) -> Worksheet:
        extent.most_cells //= 2  # calamine takes twice the memory for a cell of ods
        parts = {"mimetype": _ODS, "META-INF/manifest.xml": b""}
        parts["content.xml"] = _ods_rows(archive, at, extent)
        return _read(parts, extent)

    if archive.open("mimetype").read(len(_ODS)) != _ODS:
        raise ValueError("not a spreadsheet")
    style, hidden = "", set()
    for at, xml in _find(archive, "content.xml", _ODS_TAG):
        tag = _parse(xml, is_whole=False)
        style = tag.get("style:name", style)
        if tag.tag == "style:table-properties" and tag.get("table:display") == "false":
            hidden.add(style)
        elif tag.tag == "table:table" and tag.get("table:style-name") not in hidden:
            yield tag.get("table:name", ""), partial(read, at + 1)


def _ods_rows(archive: ZipFile, at: int, extent: Extent) -> bytes:
    """Copy and measure the rows that hold data, of the table that begins at a place."""
    copy, number, described = bytearray(), 1, 0
    for _, xml in _find(archive, "content.xml", _ODS_LINE, at):
        if extent.is_cut_short or xml.rstrip() == b"<table:table":  # which begins the next sheet
            break
        row, xml = _checked(xml, b"table-row|table-cell|covered-table-cell")
        is_hidden = row.get("table:visibility", "visible") != "visible"
        if row.tag == "table:table-column":
            first, described = described + 1, described + int(row.get(_ACROSS, 1))
            if is_hidden:
                extent.hide(first, described)
            continue
        times, gap = int(row.get(_DOWN, 1)), number - extent.bottom - 1
        columns, filled, size = _ods_cells(row)
        if columns and (wanted := extent.add(number, columns, is_hidden, times)):
            extent.add_text(size * wanted)
            if gap and copy:
                copy += tostring(Element("table:table-row", {_DOWN: str(gap)}))
            # Calamine allocates the empty cells that end a row, except for one run of plain ones.
            rest = [set(cell.keys()) - {_ACROSS, "table:style-name"} for cell in row[filled:]]
            if wanted < times or len(rest) > 1 or any(rest):
                del row[filled:]
                row.set(_DOWN, str(wanted))
                xml = tostring(row)
            copy += xml
        number += times
    return b"".join([b'<table:table table:name="S">', copy, b"</table:table>"])


def _ods_cells(row: Element) -> tuple[list[int], int, int]:
    """Give a row's columns with data, how many elements reach them, and its bytes of text."""
    columns, column, filled, size, kept = [], 0, 0, 0, 0
    for count, cell in enumerate(row, 1):
        times = abs(int(cell.get(_ACROSS, 1)))
        column += times
        values = "".join([value for key, value in cell.items() if key.endswith("value")])
        text = "".join([values, cell.get("table:formula", ""), *cell.itertext()])
        spaces = sum([abs(int(run.get("text:c", 1))) for run in cell.iter("text:s")])
        size += times * (spaces + len(text.encode()))
        if values or any(_text(inner).strip() for inner in cell if inner.tag == "text:p"):
            columns += [*range(column - times + 1, min(column, WIDEST)), column]
            filled, kept = count, size
    return columns, filled, kept
