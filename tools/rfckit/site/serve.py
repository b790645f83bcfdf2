"""Serves the site on this machine, builds it again when a file is saved, and has open pages reload."""

import contextlib
import os
import sys
import threading
import time
from collections.abc import Callable, Iterable
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any, ClassVar

from rfckit.dependencies import stamps_of
from rfckit.documents.discovery import walk_files
from rfckit.errors import RfckitError
from rfckit.findings import Language
from rfckit.language import Text
from rfckit.site.output import holds_a_site
from rfckit.site.templating import render

_RELOADER = """
setInterval(async () => {
  const latest = await fetch("/_rfckit/build").then((reply) => reply.text(), () => null);
  if (latest && latest !== document.querySelector("script[data-build]").dataset.build) location.reload();
}, 500);
"""


class _Server(ThreadingHTTPServer):
    build = ""
    language: Language = "en"
    failure = ""  # HTML that says why the last build failed

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exception(), ConnectionError):  # as when a browser moves on in mid-page
            super().handle_error(request, client_address)


class _Handler(SimpleHTTPRequestHandler):
    server: _Server
    # The registry of Windows may call these plain text.
    extensions_map: ClassVar = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}  # type: ignore[misc]

    def do_GET(self) -> None:
        file = Path(self.translate_path(self.path))
        page = file / "index.html" if self.path.partition("?")[0].endswith("/") else file
        if self.path == "/_rfckit/build":
            self._send(200, "text/plain", self.server.build.encode())
        elif self.path == "/_rfckit/reload.js":
            self._send(200, "text/javascript", _RELOADER.encode())
        elif page.suffix == ".html":
            script = f'<script src="/_rfckit/reload.js" data-build="{self.server.build}"></script>'.encode()
            try:
                status, content = 200, page.read_bytes()
            except (OSError, ValueError):
                status, content = 404, render("gone.html", self.server.language).encode()
            self._send(status, "text/html", content + self.server.failure.encode() + script)
        else:
            super().do_GET()

    def _send(self, status: int, kind: str, content: bytes) -> None:
        self.send_response(status)
        self.send_header("Content-Type", f"{kind}; charset=utf-8")
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    def end_headers(self) -> None:
        self.send_header("Cache-Control", "no-store")  # or a replaced image would stay as it was
        super().end_headers()

    def log_message(self, format: str, *args: Any) -> None:
        """The terminal is for the builds."""


class Watch:
    """Notices changes by looking at the files again and again.

    The system's own notices follow a file and not its name, so they end when an editor saves by renaming or git makes
    a folder anew.
    """

    def __init__(self, inputs: Callable[[], Iterable[Path]], output: Path) -> None:
        self._inputs, self._output, self._home = inputs, output.absolute(), Path.cwd()
        self._built = self._state()

    def wait(self) -> None:
        """Returns once a file has changed and all are at rest, or the site has been deleted."""
        had_site, before = holds_a_site(self._output), self._built
        while True:
            started = time.process_time()
            now = self._state()
            if now == before and (now != self._built or (had_site and not holds_a_site(self._output))):
                self._built = now
                return
            before = now
            time.sleep(max(0.15, 5 * (time.process_time() - started)))

    def _state(self) -> str:
        with contextlib.suppress(OSError):
            os.chdir(self._home)  # it may have been made anew too
            found = (walk_files(path, []) if path.is_dir() else [path] for path in self._inputs())
            output = f"{os.path.realpath(self._output)}{os.sep}"
            return stamps_of(file for files in found for file in files if not str(file).startswith(output))
        return ""


def serve(output: Path, port: int, watch: Watch, rebuild: Callable[[], str], language: Language) -> None:
    """Runs until it is interrupted. `rebuild` returns the errors of a build that failed."""
    try:
        server = _Server(("127.0.0.1", port), partial(_Handler, directory=str(output.absolute())))
    except (OSError, OverflowError) as error:
        raise RfckitError(
            f"cannot serve on port {port}: {error}; choose another with --port",
            f"无法使用端口 {port}：{error}；请用 --port 换一个",
        ) from None
    with server:
        server.build, server.language = str(time.time_ns()), language
        threading.Thread(target=server.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}/"
        notice = Text(f"serving {address} until Ctrl-C", f"站点位于 {address} ，按 Ctrl-C 结束")
        print(f"rfckit: {notice.localized()}", file=sys.stderr)
        while True:
            watch.wait()
            errors = rebuild()
            server.failure = errors and render("build-failed.html", language, errors=errors)
            server.build = str(time.time_ns())
