"""`python -m tests.benchmarks [NAME...]` prints the tables of docs/performance.md."""

import importlib
import sys

NAMES = (
    "engine",
    "first_paint",
    "painting",
    "heat_map",
    "following",
    "tabs",
    "reading",
    "interfaces",
    "load",
    "site",
    "solutions",
    "marking",
)

if unknown := set(sys.argv[1:]) - set(NAMES):
    sys.exit(f"No benchmark is named {unknown.pop()}. There are: {', '.join(NAMES)}.")
for name in sys.argv[1:] or NAMES:
    importlib.import_module(f"{__package__}.{name}").main()
