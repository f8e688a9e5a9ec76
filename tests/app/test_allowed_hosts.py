"""A request with a foreign Host header gets no page and no data. Every server is on loopback."""

import json
import re
import shlex
from pathlib import Path
from types import SimpleNamespace
from urllib.error import HTTPError
from urllib.parse import urlsplit

import pytest
from bokeh.util.token import generate_jwt_token, generate_session_id
from tornado.httpclient import HTTPRequest
from tornado.websocket import websocket_connect

from app.hosts.allowed_hosts import is_allowed_host, reject_foreign_host

from ..benchmarks.visitor import close_websocket
from ..browser.harness import serve
from .test_server import ONLINE, address, classroom, fetch, run  # noqa: F401

ROOT = Path(__file__).parents[2]
FOREIGN_HOSTS = ("elsewhere.invalid", "localhost.elsewhere.invalid", "192.0.2.5")
PROXY_HOST = "stats.example.invalid"
SCRIPT = """
import panel as pn
from dendrogram_cutter import DendrogramCutter
pn.Column(DendrogramCutter([1, 2, 4])).servable()
"""


def assert_foreign_hosts_are_refused(url):
    for name in FOREIGN_HOSTS:
        for host in (name, f"{name}:{urlsplit(url).port}"):
            with pytest.raises(HTTPError, match="403") as refusal:
                fetch(url, {"Host": host})
            with refusal.value as response:
                body = response.read().decode()
            assert "--allow-websocket-origin" in body
            assert "<script" not in body


async def fetch_roots(url, host, origin):
    """Open a new session by websocket alone, and return its document's root models."""
    request = HTTPRequest(
        f"ws{url.removeprefix('http').rstrip('/')}/ws", headers={"Host": host, "Origin": origin}
    )
    token = generate_jwt_token(generate_session_id())
    socket = await websocket_connect(request, subprotocols=["bokeh", token])
    try:
        assert "ACK" in await socket.read_message()
        for frame in ('{"msgid": "1", "msgtype": "PULL-DOC-REQ"}', "{}", "{}"):
            await socket.write_message(frame)
        while '"roots"' not in (frame := await socket.read_message()):
            pass
        return json.loads(frame)["doc"]["roots"]
    finally:
        await close_websocket(socket)


def test_command_refuses_foreign_hosts(address):  # noqa: F811
    assert_foreign_hosts_are_refused(address)
    with pytest.raises(HTTPError, match="403") as refusal:
        fetch(address, {"Host": ONLINE["wlan0"]})
    refusal.value.close()
    origin = address.rstrip("/")
    assert "ReactiveESM" in str(run(fetch_roots(address, "localhost", origin)))
    assert "ReactiveESM" not in str(run(fetch_roots(address, FOREIGN_HOSTS[0], origin)))


def test_classroom_accepts_only_this_machines_names(classroom):  # noqa: F811
    url, _ = classroom
    assert_foreign_hosts_are_refused(url)
    for name in ("Lectern", "lectern.local", ONLINE["wlan0"]):
        assert b"matrix-square.csv" in fetch(url, {"Host": f"{name}:{urlsplit(url).port}"})


@pytest.mark.parametrize("is_own_script", [False, True])
def test_panel_serve_accepts_only_loopback_and_allowed_origins(tmp_path, is_own_script):
    (script := tmp_path / "mine.py").write_text(SCRIPT)
    app = str(script) if is_own_script else "app"
    with serve(app=app, options=["--allow-websocket-origin", PROXY_HOST]) as (url, _):
        assert_foreign_hosts_are_refused(url)
        for host in (PROXY_HOST, urlsplit(url).netloc):
            assert b'"token"' in fetch(url, {"Host": host})
        origin = f"https://{PROXY_HOST}"
        assert "ReactiveESM" in str(run(fetch_roots(url, PROXY_HOST, origin)))
        assert "ReactiveESM" not in str(run(fetch_roots(url, FOREIGN_HOSTS[0], origin)))


@pytest.mark.parametrize(
    ("host", "origins", "expected"),
    [
        ("localhost:8000", [], True),
        ("[::1]:5006", [], True),
        ("", [], False),
        ("[", [], False),
        ("a.invalid", [], False),
        ("A.invalid:443", ["a.INVALID:5006"], True),
        ("b.a.invalid", ["a.invalid"], False),
        ("b.a.invalid", ["*.a.invalid"], True),
        ("a.invalid", ["*"], True),
    ],
)
def test_is_allowed_host(host, origins, expected):
    assert is_allowed_host(host, origins) == expected


def test_session_without_an_http_request_is_accepted():
    request = SimpleNamespace(arguments={}, cookies={}, headers={})  # as in JupyterLab's preview
    assert not reject_foreign_host(
        SimpleNamespace(session_context=SimpleNamespace(request=request))
    )


def test_documented_commands_name_the_address_that_they_listen_on():
    commands = [
        shlex.split(command.replace("\\\n", ""), comments=True)
        for path in (ROOT / "README.md", *ROOT.glob("docs/*.md"))
        for block in re.findall(r"```sh\n(.*?)```", path.read_text("utf-8"), re.S)
        for command in re.findall(r"(?:panel serve|http\.server)(?:\\\n|.)*", block)
    ]
    assert len(commands) >= 5
    assert [words for words in commands if not {"--address", "-b"} & set(words)] == []
