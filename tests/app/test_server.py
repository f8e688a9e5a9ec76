"""The `dendrogram-cutter` command, run as a process of its own."""

import asyncio
import errno
import gzip
import io
import os
import re
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urljoin, urlsplit
from urllib.request import ProxyHandler, Request, build_opener

import pytest
import segno
from bokeh.util.token import generate_jwt_token, generate_session_id
from tornado.httpclient import HTTPClientError, HTTPRequest
from tornado.websocket import websocket_connect

from app.cli import main

from ..benchmarks.student import Student
from ..benchmarks.visitor import Visitor, close_websocket

ROOT = Path(__file__).parents[2]
PATIENCE = 60  # seconds; reached only when something hangs

# The real command, with a browser that reports the address that it is given.
COMMAND = """
import webbrowser
webbrowser.open = lambda address: print("Opened", address, flush=True)
from app.cli import main
main()
"""

# A made-up machine. Its addresses only ever appear in Origin headers: tests connect to loopback.
MACHINE = """
import psutil, socket, types
addresses = {addresses}
socket.gethostname = lambda: "Lectern.school.invalid"
psutil.net_if_addrs = lambda: {{
    name: [types.SimpleNamespace(family=socket.AF_INET6, address="fe80::1"),
           types.SimpleNamespace(family=socket.AF_INET, address=address)]
    for name, address in addresses.items()
}}
psutil.net_if_stats = lambda: {{
    name: types.SimpleNamespace(isup=name != "unplugged") for name in addresses
}}
"""
OFFLINE = {"lo": "127.0.0.1", "en5": "169.254.7.7", "unplugged": "192.0.2.9"}
ONLINE = OFFLINE | {
    "docker0": "192.0.2.1",
    "utun3": "192.0.2.2",
    "eth0": "192.0.2.3",
    "wlan0": "192.0.2.4",
}


@contextmanager
def command(*arguments, machine=ONLINE):
    with subprocess.Popen(
        [sys.executable, "-c", MACHINE.format(addresses=machine) + COMMAND, *arguments],
        cwd=ROOT,
        env=os.environ | {"PYTHONIOENCODING": "utf-8"},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
    ) as process:
        try:
            yield process
        finally:
            process.kill()


def printed_address(process):
    line = process.stdout.readline()
    assert line, process.stderr.read()
    return re.search(r"http://\S+", line)[0]


def fetch(address, headers=None):
    direct = build_opener(ProxyHandler({}))
    with direct.open(Request(address, headers=headers or {}), timeout=PATIENCE) as response:
        return response.read()


async def first_message(address, origin):
    request = HTTPRequest(address.replace("http", "ws") + "ws", headers={"Origin": origin})
    token = generate_jwt_token(generate_session_id())
    connection = await websocket_connect(request, subprotocols=["bokeh", token])
    try:
        return await asyncio.wait_for(connection.read_message(), PATIENCE)
    finally:
        await close_websocket(connection)


def run(coroutine):
    # Playwright may hold this thread's event loop.
    with ThreadPoolExecutor() as threads:
        return threads.submit(asyncio.run, coroutine).result()


def greeting(address, host):
    """What the server first says to a page from `host`."""
    return run(first_message(address, f"http://{host}:{urlsplit(address).port}"))


def first_sight(address, query=""):
    """The messages that draw a new visitor's plots and side panel."""

    async def look():
        async with Visitor(address) as visitor:
            await visitor.visit(query)
            await visitor.until(lambda: "annotations" in visitor.now)
            return visitor.heard

    return run(look())


@pytest.fixture(scope="module")
def address():
    with command("--port", "0", "--no-browser") as process:
        yield printed_address(process)


@pytest.fixture(scope="module")
def classroom():
    """The address on loopback, and the rest of what is printed, of a class with a file."""
    file = ROOT / "tests/app/files/matrix-square.csv"
    with command("--classroom", "--port", "0", "--data", file, "--as", "points") as process:
        address = printed_address(process)
        yield address, "".join(iter(process.stdout.readline, f"Opened {address}\n"))


@pytest.mark.parametrize("path", ["", "app"])
def test_the_page_is_served_compressed(address, path):
    page = gzip.decompress(fetch(address + path, {"Accept-Encoding": "gzip"})).decode()
    assert "Dendrogram cutter" in page
    assert "Bokeh.embed" in page


def test_scripts_come_compressed_and_whole_on_first_and_later_requests(address):
    scripts = re.findall(r'<script[^>]* src="([^"]+)"', fetch(address).decode())
    assert scripts
    for script in (urljoin(address, each) for each in scripts * 2):
        plain, packed = fetch(script), fetch(script, {"Accept-Encoding": "gzip"})
        assert gzip.decompress(packed) == plain
        assert len(packed) < len(plain) / 2


def test_there_is_a_favicon(address):
    assert fetch(address + "favicon.ico")


@pytest.mark.parametrize("host", ["localhost", "127.0.0.1"])
def test_a_page_from_this_machine_may_connect(address, host):
    assert "ACK" in greeting(address, host)


@pytest.mark.parametrize("host", ["elsewhere.invalid", "lectern", ONLINE["wlan0"]])
def test_any_other_page_may_not(address, host):
    with pytest.raises(HTTPClientError, match="403"):
        greeting(address, host)


@pytest.mark.parametrize(
    "host", ["localhost", "lectern", "lectern.local", "lectern.school.invalid", *ONLINE.values()]
)
def test_a_class_may_use_any_name_or_address_of_the_machine(classroom, host):
    assert "ACK" in greeting(classroom[0], host)


@pytest.mark.parametrize("host", ["elsewhere.invalid", "lectern.elsewhere.invalid", "192.0.2.5"])
def test_a_classroom_refuses_pages_from_elsewhere(classroom, host):
    with pytest.raises(HTTPClientError, match="403"):
        greeting(classroom[0], host)


def test_the_likeliest_address_is_offered_first_and_as_a_qr_code(classroom):
    address, printed = classroom
    port = urlsplit(address).port
    offered = [f"http://{ONLINE[name]}:{port}/" for name in ("wlan0", "eth0", "docker0", "utun3")]
    assert re.findall(r"http://\S+", printed) == offered
    drawing = io.StringIO()
    segno.make_qr(offered[0]).terminal(drawing, compact=True)
    assert drawing.getvalue() in printed
    assert offered[0] in str(first_sight(address, "?tab=join"))


def test_a_classroom_with_no_network_says_so_and_serves_this_machine():
    with command("--classroom", "--port", "0", "--no-browser", machine=OFFLINE) as process:
        address = printed_address(process)
        assert "no network" in process.stdout.readline()
        assert "ACK" in greeting(address, "localhost")


def test_a_visitor_starts_on_the_served_file_as_the_flags_read_it(classroom):
    [seen] = (message for message in first_sight(classroom[0]) if "scene" in message)
    assert "data=own" in seen["address"]
    assert seen["scene"]["y"][4] == pytest.approx(10**0.5)  # as distances it would be 2
    assert "matrix-square.csv" in "".join(seen["regions"].values())


def test_visitors_who_come_together_each_see_only_their_own_state(address):
    students = [Student(address, seat) for seat in range(5)]

    async def attend(student):
        async with student:
            await student.arrive()
            await student.work()

    async def lesson():
        await asyncio.gather(*map(attend, students))

    run(lesson())
    assert [each.wrong_answers() for each in students] == [[]] * len(students)
    students[0].heard += students[1].heard
    assert students[0].wrong_answers()


@pytest.mark.parametrize(("flags", "host"), [([], "127.0.0.1"), (["--classroom"], "0.0.0.0")])
def test_only_a_classroom_listens_beyond_loopback(monkeypatch, flags, host):
    bound = []

    def refuse(listener, address):
        listener.close()  # Tornado does not, after this error
        bound.append(address[0])
        raise PermissionError(errno.EACCES, "Permission denied")

    monkeypatch.setattr(socket.socket, "bind", refuse)
    with pytest.raises(SystemExit, match="port 80: Permission denied"):
        main(["--port", "80", *flags])
    assert bound == [host]


def test_the_browser_is_opened_at_the_printed_address():
    with command("--port", "0") as process:
        address = printed_address(process)
        assert process.stdout.readline() == f"Opened {address}\n"


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot send Ctrl-C to one process")
def test_without_a_browser_it_runs_quietly_until_ctrl_c():
    with command("--port", "0", "--no-browser") as process:
        fetch(printed_address(process))
        process.send_signal(signal.SIGINT)
        assert process.wait(PATIENCE) == 0
        assert (process.stdout.read(), process.stderr.read()) == ("", "")


def test_a_busy_port_gets_one_line(address):
    port = urlsplit(address).port
    with command("--port", str(port)) as process:
        output, errors = process.communicate(timeout=PATIENCE)
    assert (process.returncode, output) == (1, "")
    assert errors == f"Cannot serve on port {port}: it is in use. Try --port 0.\n"


@pytest.mark.parametrize("port", ["-1", "65536", "http", "80.5"])
def test_a_bad_port_is_refused(port, capsys):
    with pytest.raises(SystemExit):
        main(["--port", port])
    assert f"{port!r} is not a number from 0 to 65535" in capsys.readouterr().err


@pytest.mark.parametrize("flags", ["--as points", "--sheet 1", "--no-header", "--sample 0"])
def test_reader_flags_without_a_file_are_refused(flags, capsys):
    with pytest.raises(SystemExit):
        main(flags.split())
    assert "need --data FILE" in capsys.readouterr().err


def test_reading_the_arguments_does_not_import_panel():
    code = "import sys, app.cli; print('panel' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True) == "False\n"
