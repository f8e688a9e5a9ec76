"""`mark`: mark a class's records, and print CSV."""

import argparse
from collections.abc import Iterator
from pathlib import Path

from hclust_core import InputError

from ..data.links import from_base64, inflate
from ..homework.assignment import Assignment
from ..homework.documents import MOST_BYTES, plain
from ..homework.marks import marked, marks_csv
from ..homework.opening import FRAGMENT, opened
from ..model.homework import Marks
from ..text.wording import count
from . import output


def add_flags(parser: argparse.ArgumentParser) -> None:
    """Add the assignment and the records."""
    parser.add_argument(
        "assignment", metavar="ASSIGNMENT", help="its file, its link in quotes, or a record of it"
    )
    parser.add_argument(
        "records",
        nargs="+",
        type=Path,
        metavar="RECORD",
        help="a student's file, or a folder of them",
    )


def run(flags: argparse.Namespace) -> None:
    """Print a row for each student, and on standard error the slips and the files left out."""
    assignment, files, unread = _assignment(flags.assignment), [], []
    for path in _paths(flags.records):
        try:
            files.append((str(path), _content(path)))
        except InputError as error:
            unread.append((plain(str(path)), str(error)))
    marks = marked(files, assignment)
    left_out = [f"Not marked: {file}. {why}" for file, why in (*unread, *marks.left_out)]
    output.write(marks_csv(marks), ["\n".join([*_summary(marks), *left_out])])
    if not marks.results:
        raise SystemExit(1)


def _assignment(given: str) -> Assignment:
    if FRAGMENT in given:
        return opened(inflate(from_base64(given.partition(FRAGMENT)[2].strip())), "The link")[0]
    try:
        content = _content(Path(given))
    except InputError as error:
        raise InputError(f"{given} could not be opened. {error}") from None
    return opened(content, given)[0]


def _paths(given: list[Path]) -> Iterator[Path]:
    """A course site's download often has a folder for each student."""
    for path in given:
        if path.is_dir():
            yield from (each for each in sorted(path.rglob("[!.]*")) if each.is_file())
        else:
            yield path


def _content(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(MOST_BYTES + 1)  # one more gets it refused
    except OSError as error:
        raise InputError(f"{error.strerror}.") from None


def _summary(marks: Marks) -> Iterator[str]:
    shared_count = sum(1 for result in marks.results if result.same_name)
    noun = "file" if shared_count else "student"
    yield f"Marked {count(len(marks.results), noun)} for “{marks.title}”."
    if shared_count:
        yield f"{shared_count:,} files share a name with another. See the column same_name."
    if slips := marks.commonest_slips:
        yield "Commonest slips:"
        yield from (f"{students:5,}  {slip}" for slip, students in slips)
