"""Timing, and tables in Markdown."""

import statistics
import time

from app.views import tabs

TABS = {tab.key: tab.title for tab in tabs.TABS.values() if tab.place == "bar"}


def median_ms(work, repeats=5):
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times) * 1000


def print_table(title, header, rows):
    print(f"\n### {title}\n")
    for row in (header, ["---"] * len(header)):
        print("| " + " | ".join(row) + " |")
    for row in rows:
        print("| " + " | ".join(map(_cell, row)) + " |", flush=True)


def _cell(value):
    if isinstance(value, float):
        return f"{value:,.0f}" if value >= 10 else f"{value:.1f}"
    return f"{value:,}" if isinstance(value, int) else value
