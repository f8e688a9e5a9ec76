"""A real server and a real browser, for the browser tests and the benchmarks."""

import contextlib
import functools
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import threading
import time
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from playwright.sync_api import Error

ROOT = Path(__file__).parents[2]
NO_BROWSER = {
    "chromium": "No Chromium or Chrome was found. Install one (on Debian: apt-get install "
    "chromium), or run: playwright install chromium",
    "firefox": "No Firefox was found. On Debian: apt-get install firefox-esr",
}
# Each new context would start renderers for a toolbar that nobody sees, at a third of a test's CPU
# time. This list replaces Playwright's, so it repeats those of its entries that the tests rely on.
_DISABLED_FEATURES = [
    *("InitialWebUI", "PreloadTopChromeWebUI", "SpareRendererForSitePerProcess"),
    *("WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "WebUIOmniboxFullPopup"),
    *("AvoidUnnecessaryBeforeUnloadCheckSync", "DestroyProfileOnBrowserClose", "PaintHolding"),
    *("HttpsUpgrades", "ThirdPartyStoragePartitioning", "AimEnabled", "LensOverlay", "Translate"),
    *("DialMediaRouteProvider", "MediaRouter", "NetworkTimeServiceQuerying", "OptimizationHints"),
]
_CHROMIUM_ARGS = ["--disable-gpu", f"--disable-features={','.join(_DISABLED_FEATURES)}"]
_OWN_WARNING = re.compile(
    rf"^{re.escape(str(ROOT))}.(?:app|hclust_core)\b.*:\d+: \w*Warning: .*", re.M
)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextlib.contextmanager
def serve(port=None, app="app", options=()):
    """Run `panel serve` on loopback. Yields the page's address and the process.

    Raises AssertionError afterwards if the project's own code gave a warning in that process.
    """
    port = port or free_port()
    command = [sys.executable, "-W", "default", "-m", "panel", "serve", app]
    command += ["--address", "127.0.0.1", "--port", str(port), "--log-level", "warning", *options]
    with (
        tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace") as log,
        subprocess.Popen(command, cwd=ROOT, stdout=subprocess.DEVNULL, stderr=log) as process,
    ):
        try:
            wait_for_port(port, process)
            yield f"http://localhost:{port}/{Path(app).stem}", process
        finally:
            process.terminate()
            process.wait()
            log.seek(0)
            print(output := log.read(), end="", file=sys.stderr)
    assert _OWN_WARNING.findall(output) == []


def wait_for_port(port, process):
    deadline = time.monotonic() + 120
    while process.poll() is None and time.monotonic() < deadline:
        with contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", port)):
            return
        time.sleep(0.05)
    raise RuntimeError("The server did not start.")


def launch(playwright, name="chromium"):
    """A headless Chromium, Chrome or Firefox from this machine, or None."""
    args = _CHROMIUM_ARGS if name == "chromium" else []
    for place in places_of(name):
        with contextlib.suppress(Error):
            return getattr(playwright, name).launch(args=args, **place)
    return None


def places_of(name):
    if name == "firefox":  # the ordinary build, driven by WebDriver BiDi
        paths = filter(None, map(shutil.which, ("firefox-esr", "firefox")))
        return [{"channel": "moz-firefox", "executable_path": path} for path in paths]
    paths = filter(None, map(shutil.which, ("chromium", "chromium-browser")))
    return [*({"executable_path": path} for path in paths), {"channel": "chrome"}, {}]


class Server:
    """A server that a test can stop and start again at one address."""

    def __init__(self):
        self._port, self._running = free_port(), contextlib.ExitStack()

    def start(self):
        self.url, self.process = self._running.enter_context(serve(self._port))

    def stop(self):
        self.process.kill()
        self._running.close()


class _Files(SimpleHTTPRequestHandler):
    def guess_type(self, path):
        known = not self.server.is_old or Path(path).suffix in (".html", ".js", ".txt")
        return super().guess_type(path) if known else "application/octet-stream"

    def copyfile(self, source, destination):
        self.server.sent.append(Path(source.name))
        with contextlib.suppress(ConnectionError):
            super().copyfile(source, destination)

    def do_GET(self):
        if self.path.endswith(".bin"):
            self.server.python_may_come.wait()
        super().do_GET()

    def log_message(self, *_):
        pass


class _Server(ThreadingHTTPServer):
    request_queue_size = 128  # a browser opens more connections at once than the usual five


class FileServer:
    """A plain file server on loopback, for a static site. The site's folder is its `url`'s path.

    `sent` lists the files whose contents it has sent. Clearing `python_may_come` holds Python back.
    One that `is_old` knows no type for .mjs or .wasm.
    """

    def __init__(self, folder, *, is_old=True):
        handler = functools.partial(_Files, directory=folder.parent)
        self._server = _Server(("127.0.0.1", 0), handler)
        self._server.is_old = is_old
        self.sent = self._server.sent = []
        self.python_may_come = self._server.python_may_come = threading.Event()
        self.python_may_come.set()
        self.url = f"http://localhost:{self._server.server_port}/{folder.name}/"
        threading.Thread(target=self._server.serve_forever, daemon=True).start()

    def stop(self):
        self.python_may_come.set()
        self._server.shutdown()
        self._server.server_close()
