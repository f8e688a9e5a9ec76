"""Marking a class of 300 beside marking one student, from the command line, start-up included."""

import subprocess
import sys
import tempfile
from pathlib import Path

from app.homework.documents import as_text

from ..app.homework import assignment, record, worked
from .report import median_ms, print_table

CLASS = 300
VIEWS = {
    "6 values, single": "data=six-values&linkage=single",
    "6 values, average": "data=six-values&linkage=average",
    "Matrix of 5, average": "data=bacteria&linkage=average",
    "9 points, average": "data=nine-points&linkage=average",
    "9 points, Ward": "data=nine-points&linkage=ward&scale=scipy",
    "20 points, average": "data=twenty-points&linkage=average",
}


def mark(*files):
    command = [sys.executable, "-c", "from app.cli import main; main()", "mark", *files]
    done = subprocess.run(command, check=True, capture_output=True, cwd=Path(__file__).parents[2])
    assert len(done.stdout.splitlines()) == len(files)


def measure(title, view):
    """Everything is asked, on personal numbers. Heights are rounded, and a third of them slip."""
    given = assignment(f"?{view}&k=3", cut=True, join=True, written=True, personal=True)
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, f"{at}.json") for at in range(CLASS + 1)]
        files[0].write_text(as_text(given.document), "utf-8")
        for at, file in enumerate(files[1:]):
            linkage = "complete" if at % 3 == 2 else None
            file.write_bytes(record(given, worked(given, f"Student {at}", linkage, digits=3)))
        one = median_ms(lambda: mark(*files[:2]))
        whole = median_ms(lambda: mark(*files), repeats=3)
    return title, one, whole, whole / one


def main():
    rows = (measure(*each) for each in VIEWS.items())
    print_table("Marking", ["Assignment", "1 record, ms", f"{CLASS} records, ms", "Ratio"], rows)


if __name__ == "__main__":
    main()
