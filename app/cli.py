"""The `dendrogram-cutter` command."""

import argparse
import shlex
import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import NoReturn

from hclust_core import InputError

from .commands import clustering, files, mark, solve, tables
from .data.own_data import OwnData
from .data.publication import describe_used
from .reading import MAX_ROWS

# These import Panel, Bokeh or every view, which is slow, and which most commands do not need.
lazy from .hosts.course import add_course
lazy from .hosts.server import serve
lazy from .static_site import write_site

DEFAULT_PORT = 5006
_HIGHEST_PORT = 65_535
_PROGRAM = "dendrogram-cutter"
_COMMANDS = {
    "merges": "Print the merges of a file's tree as CSV.",
    "cut": "Print a file's data with a cluster column, as CSV.",
    "profile": "Print each cluster's size and feature means, as CSV.",
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        """One line, without the usage before it."""
        self.exit(2, f"{self.prog}: {message}. See --help.\n")


def main(arguments: Sequence[str] | None = None) -> None:
    """Run the command that the arguments name, or serve the app."""
    words = list(sys.argv[1:] if arguments is None else arguments)
    try:
        if words and words[0] in _COMMANDS:
            tables.run(_table_parser(words[0]).parse_args(words[1:]))
        elif words and words[0] == "mark":
            mark.run(_mark_parser().parse_args(words[1:]))
        elif words and words[0] == "solve":
            parser = _Parser(prog=f"{_PROGRAM} solve", description=solve.DESCRIPTION)
            solve.add_flags(parser)
            solve.run(parser.parse_args(words[1:]))
        elif words and words[0] == "site":
            _write_site(_with_data(_site_parser(), words[1:]))
        else:
            _serve(_with_data(_server_parser(), words))
    except InputError as error:
        raise SystemExit(" ".join(str(error).split())) from None
    except MemoryError:
        raise SystemExit("There is not enough memory for this file. Try --sample 1.") from None
    except KeyboardInterrupt:
        raise SystemExit(130) from None


def _serve(flags: argparse.Namespace) -> None:
    data = _data(flags)
    _course(flags)
    serve(flags.port, open_browser=not flags.no_browser, classroom=flags.classroom, data=data)


def _write_site(flags: argparse.Namespace) -> None:
    size = write_site(flags.folder, _data(flags), partial(print, file=sys.stderr), _course(flags))
    print(f"Wrote {flags.folder} ({size / 1e6:.1f} MB). Copy it to any web server, or try it with:")
    print(shlex.join(["python3", "-m", "http.server", "-b", "127.0.0.1", "-d", str(flags.folder)]))


def _data(flags: argparse.Namespace) -> OwnData | None:
    if flags.file is None:
        return None
    data = OwnData(*files.read_file(flags, MAX_ROWS))
    print(files.account(data.reading), describe_used(data), file=sys.stderr)
    return data


def _course(flags: argparse.Namespace) -> dict[str, bytes]:
    if flags.lessons is None:
        return {}
    used = add_course(flags.lessons)
    print(f"Added from {flags.lessons}: {', '.join(used)}.", file=sys.stderr)
    return used


def _with_data(parser: argparse.ArgumentParser, words: Sequence[str]) -> argparse.Namespace:
    parser.add_argument(
        "--data",
        dest="file",
        metavar="FILE",
        help="open the app on the rows and columns in use of this file",
    )
    parser.add_argument(
        "--lessons",
        type=Path,
        metavar="DIR",
        help="list this folder's lessons and assignments under Learn",
    )
    files.add_flags(parser)
    flags = parser.parse_args(words)
    if flags.file is None and files.has_reader_flags(flags):
        parser.error("the flags for reading a file need --data FILE")
    return flags


def _server_parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog=_PROGRAM,
        usage="%(prog)s [options]\n"
        "       %(prog)s merges FILE [options]\n"
        "       %(prog)s cut FILE (--k N | --height H) [options]\n"
        "       %(prog)s profile FILE (--k N | --height H) [options]\n"
        "       %(prog)s solve FILE [options]\n"
        "       %(prog)s mark ASSIGNMENT RECORD...\n"
        "       %(prog)s site DIR [options]",
        description="Serve the dendrogram cutter to this machine and open it in the browser. "
        "The commands merges, cut and profile print CSV instead, solve prints a worked solution, "
        "mark marks a class's homework, and site writes the app as static files; "
        "each has its own --help.",
    )
    parser.add_argument(
        "--port",
        type=_port,
        default=DEFAULT_PORT,
        metavar="N",
        help="the port to listen on; 0 picks a free one (default: %(default)s)",
    )
    parser.add_argument(
        "--classroom",
        action="store_true",
        help="let anyone on the local network join, and show them the address",
    )
    parser.add_argument("--no-browser", action="store_true", help="only print the address")
    return parser


def _site_parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog=f"{_PROGRAM} site",
        description="Write the whole app as static files, which need no Python server. "
        "This needs npm, and the first time also the network.",
    )
    parser.add_argument("folder", type=Path, metavar="DIR", help="a new folder, or an earlier site")
    return parser


def _mark_parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog=f"{_PROGRAM} mark",
        description="Mark the files that students handed in, and print a row of CSV for each. "
        "Anyone can compute the answers with the app, so this suits practice and not exams.",
    )
    mark.add_flags(parser)
    return parser


def _table_parser(command: str) -> argparse.ArgumentParser:
    parser = _Parser(prog=f"{_PROGRAM} {command}", description=_COMMANDS[command])
    parser.set_defaults(command=command)
    if command != "merges":
        clustering.add_cut_flags(parser)
    if command == "cut":
        parser.add_argument("--leaf-order", action="store_true", help="rows as the tree has them")
    clustering.add_flags(parser)
    return parser


def _port(text: str) -> int:
    if not text.isdecimal() or int(text) > _HIGHEST_PORT:
        raise argparse.ArgumentTypeError(f"{text!r} is not a number from 0 to {_HIGHEST_PORT}")
    return int(text)
