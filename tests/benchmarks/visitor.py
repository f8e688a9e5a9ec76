"""A visitor with no browser: it fetches the page, then says to the server what wire.mjs says."""

import asyncio
import base64
import itertools
import json
import re
from urllib.parse import parse_qsl, urljoin

from tornado.httpclient import AsyncHTTPClient, HTTPRequest
from tornado.websocket import websocket_connect

from ..app.support import decoded

PATIENCE = 180  # seconds; reached only when something hangs
_CHUNK = 2**19 // 4 * 3  # bytes in one message, before base64


async def close_websocket(socket):
    """Wait for the closing handshake, without which the TCP socket is left open."""
    socket.close()
    async with asyncio.timeout(PATIENCE):
        while await socket.read_message() is not None:
            pass


class Visitor:
    def __init__(self, url):
        self.url = url
        self.now = {}  # the latest of each part that the server has sent
        self.heard = []  # every message
        self._ids, self._places = itertools.count(), itertools.count()
        self._socket = None

    async def __aenter__(self):
        return self

    async def __aexit__(self, *_):
        if self._socket and self._socket.protocol:
            await close_websocket(self._socket)

    async def connect(self):
        """All that a first visit to any Panel page does: page, scripts, websocket, document."""
        http = AsyncHTTPClient(force_instance=True)
        try:
            page = (await http.fetch(self.url, request_timeout=PATIENCE)).body.decode()
            for script in re.findall(r'<script[^>]* src="(/?static/[^"]+)"', page):
                await http.fetch(
                    urljoin(self.url, script),
                    headers={"Accept-Encoding": "gzip"},
                    decompress_response=False,  # the server needs the processor more
                    request_timeout=PATIENCE,
                )
        finally:
            http.close()
        request = HTTPRequest(
            f"ws{self.url.removeprefix('http').rstrip('/')}/ws",
            headers={"Origin": urljoin(self.url, "/").rstrip("/")},
            connect_timeout=PATIENCE,
            request_timeout=PATIENCE,
        )
        token = re.search(r'"token":\s*"([^"]+)"', page)[1]
        self._socket = await websocket_connect(request, subprotocols=["bokeh", token])
        self._socket.protocol.set_nodelay(True)  # as browsers do
        await self._read()  # the server's greeting
        await self._write("PULL-DOC-REQ", {})
        while "doc" not in (reply := await self._read()):
            pass
        self._roots = reply["doc"]["roots"]

    async def visit(self, query=""):
        await self.connect()
        await self.send("visit", {"address": query, "arriving": ""})
        await self.until(lambda: "scene" in self.now)

    async def move_cut(self, **place):
        """Commit a `step` or a `height`, and wait until the server's address has it."""
        [(name, value)] = place.items()
        await self.send("cut", place | {"future": "1"}, scene=self.now["scene"]["id"])
        key = "cut" if name == "height" else name
        await self.until(lambda: float(self.settings.get(key, "nan")) == value)

    async def choose(self, **choices):
        await self.send("choose", choices)
        await self.until(lambda: choices.items() <= self.settings.items())

    async def upload(self, name, content):
        size, before = str(len(content)), self.now["scene"]["id"]
        for offset in range(0, len(content), _CHUNK):
            data = base64.b64encode(content[offset : offset + _CHUNK]).decode()
            await self.send("chunk", {"upload": "1", "offset": str(offset), "data": data})
        await self.send("load", {"upload": "1", "size": size, "name": name})
        await self.until(lambda: self.now["scene"]["id"] != before)

    def leave(self):
        if self._socket:
            self._socket.close()

    @property
    def settings(self):
        return dict(parse_qsl(self.now["address"].removeprefix("?")))

    async def send(self, action, fields, **tags):
        [wire] = (root["id"] for root in self._roots if "ReactiveESM" in root["name"])
        if action != "chunk":
            tags["number"] = next(self._ids)
        text = json.dumps({"action": action, "fields": fields, **tags})
        data = {"connection": "1", "place": next(self._places), "text": text}
        values = {"model": {"id": wire}, "data": data}
        event = {"type": "event", "name": "data_event", "values": values}
        sent = {"kind": "MessageSent", "msg_type": "bokeh_event", "msg_data": event}
        await self._write("PATCH-DOC", {"events": [sent]})

    async def until(self, condition):
        async with asyncio.timeout(PATIENCE):
            while not condition():
                for event in (await self._read()).get("events", ()):
                    if event["kind"] == "MessageSent":
                        self.heard.append(decoded(event["msg_data"]["values"]["data"]["text"]))
                        self.now |= self.heard[-1]

    async def _write(self, kind, content):
        for part in ({"msgid": str(next(self._ids)), "msgtype": kind}, {}, content):
            await self._socket.write_message(json.dumps(part))

    async def _read(self):
        """One of Bokeh's messages: a header, metadata and content."""
        header, _, content = [await self._frame() for _ in range(3)]
        header = json.loads(header)
        if header["msgtype"] == "ERROR":
            raise ConnectionError(content)
        return json.loads(content, object_hook=_plain)

    async def _frame(self):
        frame = await asyncio.wait_for(self._socket.read_message(), PATIENCE)
        if frame is None:
            raise ConnectionError("The server closed the connection.")
        return frame


def _plain(item):
    """Undoes Bokeh's encoding of dictionaries."""
    return dict(item.get("entries", ())) if item.get("type") == "map" else item
