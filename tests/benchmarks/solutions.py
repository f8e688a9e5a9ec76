"""The worked solution at its largest, against the command that only cuts the same file."""

import tempfile
from pathlib import Path

from .interfaces import csv_of, python_ms
from .report import print_table


def main():
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "data.csv")
        file.write_text(csv_of(30))
        cut, page, slides = (
            python_ms("from app.cli import main; main()", *words, file, "--k", "3")
            for words in (["cut"], ["solve"], ["solve", "--slides"])
        )
    rows = (
        [name, f"{each:,.0f} ms", f"{each / cut:.1f}×"]
        for name, each in (("`solve`", page), ("`solve --slides`", slides))
    )
    print_table("Worked solution of 30 observations", ["Command", "Time", "Of `cut`’s time"], rows)


if __name__ == "__main__":
    main()
