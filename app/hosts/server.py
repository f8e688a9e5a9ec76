"""Serves the page to this machine, or to the room."""

import errno
import gc
import signal
import socket
import sys
import threading
import webbrowser
from collections.abc import Callable
from dataclasses import replace

import segno
from panel.io.server import Server, get_server

from ..commands.invitation import invite
from ..data.own_data import OwnData
from ..data.publication import restrict_to_used
from ..model.host import Host
from .component import DendrogramCutter
from .network import own_hosts, reachable_interfaces

_LOOPBACK = "127.0.0.1"
_EVERY_INTERFACE = "0.0.0.0"


def serve(
    port: int,
    *,
    open_browser: bool,
    classroom: bool = False,
    data: OwnData | None = None,
) -> None:
    """Serve until Ctrl-C. Port 0 stands for any free port."""
    own = data and restrict_to_used(data)  # once, and not for each visitor
    port = port or _free_port()
    interfaces = reachable_interfaces() if classroom else []
    addresses = {f"http://{each.address}:{port}/": each.name for each in interfaces}

    join = next(iter(addresses), "")
    host = Host(join=join, qr_code=join and segno.make_qr(join).svg_data_uri(light="#fff"))
    if not join:
        host = replace(
            host, link_reaches="The link opens only on this computer, so share the file."
        )

    def page() -> None:
        DendrogramCutter(own, whole_page=True, host=host).servable()

    server = listen(page, port, classroom=classroom)
    loop = server.io_loop.asyncio_loop
    signal.signal(signal.SIGINT, lambda *_: loop.call_soon_threadsafe(loop.stop))
    address = f"http://{_LOOPBACK}:{port}/"
    print(f"Dendrogram cutter is at {address} (Ctrl-C stops it)")
    if classroom:
        invite(addresses)
    sys.stdout.flush()
    if open_browser:
        # Some browsers return only when they are closed.
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
    server.io_loop.start()


def listen(page: Callable[[], None], port: int, *, classroom: bool = False) -> Server:
    """A server that calls `page` for each visitor, once its loop is started."""
    hosts = ["localhost", _LOOPBACK, *(own_hosts() if classroom else ())]
    try:
        server = get_server(
            {"/": page, "/app": page},  # links made under `panel serve app` end in /app
            address=_EVERY_INTERFACE if classroom else _LOOPBACK,
            port=port,
            websocket_origin=[f"{host}:{port}" for host in hosts],
            include_cookies=[],  # they would travel again in the websocket's headers
            # When a class comes at once, a page may take this long to load and connect.
            unused_session_lifetime_milliseconds=30_000,
            check_unused_sessions_milliseconds=5_000,
        )
    except OSError as error:
        cause = "it is in use" if error.errno == errno.EADDRINUSE else error.strerror
        raise SystemExit(f"Cannot serve on port {port}: {cause}. Try --port 0.") from None
    gc.freeze()  # or each full collection, which stops everyone, would go through the libraries
    server.start()
    return server


def _free_port() -> int:
    """The allowed origins name the port, so it must be known before the server is made."""
    with socket.create_server((_LOOPBACK, 0)) as probe:
        return int(probe.getsockname()[1])
