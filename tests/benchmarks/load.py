"""A class on one server, over loopback: what each costs, and how a large job slows the rest."""

import asyncio
import contextlib
import io
import statistics
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import psutil

from ..browser.harness import ROOT, free_port, wait_for_port
from .report import print_table
from .student import N, Student
from .visitor import Visitor

VISITORS = 100
BYSTANDERS = 5
LARGE_JOBS = 30
ROWS = 10_000
WIDE = 8  # columns; with this many, the engine holds the whole matrix of distances
PAUSE = 0.12  # seconds between a bystander's steps: the fastest that the page sends them
FORGETTING = 45  # seconds until the server has dropped an empty session and collected it

APP = "from app.cli import main; main(['--no-browser', '--port', '{port}'])"
BARE = (
    "from runpy import run_path; from app.hosts.server import listen; "
    f"page = lambda: run_path({str(Path(__file__).with_name('bare_page.py'))!r}) and None; "
    "listen(page, {port}).io_loop.start()"
)


class Server:
    def __init__(self, url, process):
        self.url = url
        self._process = psutil.Process(process.pid)

    def cpu_ms(self):
        return sum(self._process.cpu_times()[:2]) * 1000

    def megabytes(self):
        return self._process.memory_info().rss / 1e6

    async def cost(self, tasks):
        """Runs the tasks together: the failures, the CPU for each in ms, and the seconds in all."""
        cpu, start = self.cpu_ms(), time.perf_counter()
        results = await asyncio.gather(*tasks, return_exceptions=True)
        failures = [each for each in results if isinstance(each, BaseException)]
        for failure in failures[:1]:
            print(f"A visitor failed: {failure!r}", file=sys.stderr)
        return len(failures), (self.cpu_ms() - cpu) / len(results), time.perf_counter() - start


@contextlib.contextmanager
def running(code):
    port = free_port()
    command = [sys.executable, "-c", code.replace("{port}", str(port))]
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.DEVNULL) as process:
        try:
            wait_for_port(port, process)
            yield Server(f"http://127.0.0.1:{port}/", process)
        finally:
            process.kill()


async def warm_up(server):
    """The first visitor pays for imports and templates, once for all."""
    async with Student(server.url, seat=VISITORS) as student:
        await student.arrive()
        await student.work()


async def bare_arrival(server):
    first, *visitors = (Visitor(server.url) for _ in range(VISITORS + 1))
    await first.connect()
    cost = await server.cost(each.connect() for each in visitors)
    for each in (first, *visitors):
        each.leave()
    return cost


async def wave(server):
    """A class comes, works and goes: the two costs, the wrong answers, and the memory when full."""
    students = [Student(server.url, seat) for seat in range(VISITORS)]
    arrival = await server.cost(each.arrive() for each in students)
    work = await server.cost(each.work() for each in students)
    full = server.megabytes()
    for each in students:
        each.leave()
    return arrival, work, sum(bool(each.wrong_answers()) for each in students), full


async def classes():
    with running(BARE) as server:
        bare_failures, bare_cpu, bare_seconds = await bare_arrival(server)
    costs = [["Bare page: arrive", bare_failures, "", bare_seconds, bare_cpu, "1.00"]]
    memory = []
    with running(APP) as server:
        await warm_up(server)
        empty = server.megabytes()
        # The second asks for the same trees, so that the cache's growth cannot pass for a leak.
        for title in ("First class", "The same again"):
            before = server.megabytes()
            arrival, work, wrong, full = await wave(server)
            both = map(sum, zip(arrival, work, strict=True))
            for doing, (failures, cpu, seconds), checked in (
                ("arrive", arrival, ""),
                ("arrive, step, cut, switch", both, wrong),
            ):
                ratio = f"{cpu / bare_cpu:.2f}"
                costs.append([f"{title}: {doing}", failures, checked, seconds, cpu, ratio])
            await asyncio.sleep(FORGETTING)
            each = f"{(full - empty) / VISITORS:.2f}"
            memory.append([title, before, full, server.megabytes(), each])
    print_table(
        f"{VISITORS} visitors at once",
        ["", "Failed", "Wrongly answered", "Seconds for all", "CPU each, ms", "× bare page"],
        costs,
    )
    print_table(
        "The server's memory, MB",
        ["", "Before", "All present", "After leaving", "Each, over the empty server"],
        memory,
    )


async def steps_during(bystanders, job):
    """The job's seconds, and the count, median and worst in ms of the others' round trips."""
    laps = []

    async def keep_stepping(student, delay):
        await asyncio.sleep(delay)
        while not task.done():
            start = time.perf_counter()
            await student.move_cut(step=(int(student.settings["step"]) + 1) % N)
            laps.append((time.perf_counter() - start) * 1000)
            await asyncio.sleep(PAUSE)

    start = time.perf_counter()
    task = asyncio.ensure_future(job)
    delays = np.linspace(0, PAUSE, len(bystanders), endpoint=False)
    await asyncio.gather(task, *map(keep_stepping, bystanders, delays, strict=False))
    return time.perf_counter() - start, len(laps), statistics.median(laps), max(laps)


def random_csv(columns, seed=0):
    text = io.BytesIO()
    np.savetxt(text, np.random.default_rng(seed).normal(size=(ROWS, columns)), "%.5f", ",")
    return text.getvalue()


async def large_jobs():
    with running(APP) as server:
        await warm_up(server)
        owner, *bystanders = (Student(server.url, seat) for seat in range(BYSTANDERS + 1))
        await asyncio.gather(*(each.arrive() for each in (owner, *bystanders)))
        rows = [["Nothing", *await steps_during(bystanders, asyncio.sleep(2))]]
        for seed, linkage in enumerate(("single", "average", "ward", "centroid"), start=1000):
            job = owner.choose(n=str(ROWS), seed=str(seed), linkage=linkage)
            rows.append([f"Clusters, {linkage}", *await steps_during(bystanders, job)])
        await owner.choose(n=str(N), linkage="average")
        for columns in (2, 50):
            job = owner.upload("rows.csv", random_csv(columns))
            rows.append([f"Uploads, {columns} columns", *await steps_during(bystanders, job)])
        print_table(
            f"Step to the server and back, while one visitor works on {ROWS:,} rows",
            ["That visitor", "Seconds", "Others' steps", "Median, ms", "Worst, ms"],
            rows,
        )


async def queue():
    with running(APP) as server:
        await warm_up(server)
        visitors = [Visitor(server.url) for _ in range(LARGE_JOBS)]
        await asyncio.gather(*(each.visit() for each in visitors))
        files = [random_csv(WIDE, seed) for seed in range(LARGE_JOBS)]
        before = peak = server.megabytes()
        jobs = asyncio.ensure_future(
            server.cost(
                each.upload("rows.csv", file) for each, file in zip(visitors, files, strict=True)
            )
        )
        while not jobs.done():
            peak = max(peak, server.megabytes())
            await asyncio.sleep(0.01)
        failures, _, seconds = jobs.result()
        print_table(
            f"{LARGE_JOBS} different uploads of {ROWS:,} × {WIDE} at once",
            ["Failed", "Seconds for all", "MB before", "MB at the peak", "MB after"],
            [[failures, seconds, before, peak, server.megabytes()]],
        )


def main():
    for part in (classes, large_jobs, queue):
        asyncio.run(part())


if __name__ == "__main__":
    main()
