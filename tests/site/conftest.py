import contextlib
import functools
import http.server
import io
import json
import os
import shutil
import threading
from pathlib import Path
from typing import NamedTuple

import pytest
from bs4 import BeautifulSoup

from rfckit.cli.main import main


class Built(NamedTuple):
    status: int
    errors: str
    folder: Path

    def page(self, name="rfc"):
        return BeautifulSoup((self.folder / f"{name}.html").read_text("utf-8"), "html.parser")

    def prose(self, name="rfc"):
        return self.page(name).article

    def entries(self):
        return {rfc["path"]: rfc for rfc in json.loads((self.folder / "api/rfcs.json").read_bytes())["rfcs"]}

    def files_with(self, text):
        return [file for file in self.folder.rglob("*") if file.is_file() and text.encode() in file.read_bytes()]


def write_and_build(root, files, *arguments, output="out"):
    """`files` are named from `root`, where the RFCs are in rfcs/. A text alone is rfcs/rfc.md."""
    for name, content in ({"rfcs/rfc.md": files} if isinstance(files, str) else files).items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(content.encode() if isinstance(content, str) else content)
    errors = io.StringIO()
    with contextlib.chdir(root), contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(errors):
        status = main(["html", "rfcs", output, *arguments])
    return Built(status, errors.getvalue(), root / output)


@pytest.fixture
def publish(tmp_path):
    return functools.partial(write_and_build, tmp_path)


@pytest.fixture(scope="module")
def publish_once(tmp_path_factory):
    return lambda *arguments: write_and_build(tmp_path_factory.mktemp("site"), *arguments)


@pytest.fixture(scope="module")
def browser():
    executable = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if executable is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("chromium is not on PATH")
    from playwright.sync_api import sync_playwright

    offline = ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND , EXCLUDE 127.0.0.1"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=executable, args=offline)


class QuietHandler(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture
def visit(browser):
    """Opens a page of a built site, served below a prefix. `page.outside` lists what it asked of other hosts."""
    with contextlib.ExitStack() as stack:
        faults = []

        def open_page(built, address, **options):
            handler = functools.partial(QuietHandler, directory=built.folder.parent)
            server = stack.enter_context(http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler))
            threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
            stack.callback(server.shutdown)
            origin = f"http://127.0.0.1:{server.server_port}/"
            page = stack.enter_context(browser.new_context(**options)).new_page()
            page.outside = []

            def refuse(route):
                page.outside.append(route.request.url)
                route.abort()

            page.route(lambda url: not url.startswith(origin), refuse)
            page.on("pageerror", faults.append)
            page.on("response", lambda reply: reply.status == 404 and faults.append(reply.url))
            page.goto(f"{origin}{built.folder.name}/{address}")
            return page

        yield open_page
        assert faults == []
