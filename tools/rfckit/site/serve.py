"""Serves the site on this machine, builds it again when a file is saved, and has open pages reload."""

import os
import sys
import threading
import time
from collections.abc import Callable, Sequence
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from watchfiles import Change, DefaultFilter, watch

from rfckit.errors import RfckitError

_RELOADER = """
setInterval(async () => {
  const latest = await fetch("/_rfckit/build").then((reply) => reply.text(), () => null);
  if (latest && latest !== document.querySelector("script[data-build]").dataset.build) location.reload();
}, 500);
"""


class _Server(ThreadingHTTPServer):
    build = ""

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exception(), ConnectionError):  # as when a browser moves on in mid-page
            super().handle_error(request, client_address)


class _Handler(SimpleHTTPRequestHandler):
    server: _Server

    def do_GET(self) -> None:
        file = Path(self.translate_path(self.path))
        page = file / "index.html" if self.path.partition("?")[0].endswith("/") else file
        if self.path == "/_rfckit/build":
            self._send("text/plain", self.server.build.encode())
        elif self.path == "/_rfckit/reload.js":
            self._send("text/javascript", _RELOADER.encode())
        elif page.suffix == ".html" and page.is_file():
            script = f'<script src="/_rfckit/reload.js" data-build="{self.server.build}"></script>'
            self._send("text/html", page.read_bytes() + script.encode())
        else:
            super().do_GET()

    def _send(self, kind: str, content: bytes) -> None:
        self.send_response(200)
        self.send_header("Content-Type", f"{kind}; charset=utf-8")
        self.send_header("Content-Length", str(len(content)))
        self.send_header("Cache-Control", "no-store")
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, format: str, *args: Any) -> None:
        """The terminal is for the builds."""


def serve(output: Path, port: int, watched: Sequence[Path], rebuild: Callable[[], object]) -> None:
    """Runs until it is interrupted."""
    try:
        server = _Server(("127.0.0.1", port), partial(_Handler, directory=str(output)))
    except (OSError, OverflowError) as error:
        raise RfckitError(f"cannot serve on port {port}: {error}; choose another with --port") from None
    own_output, usual = os.path.realpath(output), DefaultFilter()

    def matters(change: Change, path: str) -> bool:
        return usual(change, path) and not Path(os.path.realpath(path)).is_relative_to(own_output)

    with server:
        server.build = str(time.time_ns())
        threading.Thread(target=server.serve_forever, daemon=True).start()
        # The first, empty batch says that the watch is set, so no save after the announcement is missed.
        batches = watch(*watched, watch_filter=matters, yield_on_timeout=True, rust_timeout=200)
        for number, changes in enumerate(batches):
            if number == 0:
                print(f"rfckit: serving http://127.0.0.1:{server.server_port}/ until Ctrl-C", file=sys.stderr)
            if changes:
                rebuild()
                server.build = str(time.time_ns())
