"""`--serve` survives what editors and git do to files."""

import base64
import mimetypes
import re
import shutil
import subprocess
import sys
import threading
from functools import partial
from urllib.request import urlopen

import pytest
from playwright.sync_api import expect

from rfckit.site.serve import Watch, _Handler, _Server

expect.set_options(timeout=60_000)


def image(width):
    """A GIF that says it is `width` pixels wide."""
    dot = base64.b64decode("R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7")
    return dot[:6] + bytes([width]) + dot[7:]


def test_an_open_page_follows_its_files(tmp_path, browser):
    rfcs = tmp_path / "rfcs"

    def check_out(title, width):
        shutil.rmtree(rfcs, ignore_errors=True)
        rfcs.mkdir()
        (rfcs / "rfc.md").write_text(f"# {title}\n\n![a](a.gif)")
        (rfcs / "a.gif").write_bytes(image(width))

    check_out("Before", 5)
    settings = tmp_path / "rfckit.toml"
    settings.write_text('package = ""\n[site]\ntitle = "Ours"')
    command = [sys.executable, "-m", "rfckit", "html", "rfcs", "out", "--serve", "--port", "0"]
    with (
        subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as server,
        browser.new_page() as page,
    ):
        try:
            address = next(filter(None, (re.search(r"http://\S+", line) for line in server.stdout)))[0]
            page.goto(f"{address}rfc.html")
            expect(page.locator("article img")).to_have_js_property("naturalWidth", 5)
            settings.write_text("[site]\ntitel = '<b>'")
            expect(page.get_by_role("alert")).to_contain_text("titel")
            settings.unlink()  # as on a branch that has none
            check_out("After", 9)
            expect(page.locator("h1")).to_have_text("After")
            expect(page.locator("article img")).to_have_js_property("naturalWidth", 9)
            expect(page.get_by_role("alert")).to_have_count(0)
            (rfcs / "rfc.md").unlink()  # the last one
            expect(page.get_by_role("link", name="All RFCs")).to_be_visible()
            check_out("Back", 9)
            expect(page.locator("h1")).to_have_text("Back")
        finally:
            server.terminate()


@pytest.mark.parametrize(
    ("name", "kind"),
    [("a.js", "text/javascript"), ("a.css", "text/css"), ("a.SVG", "image/svg+xml"), ("a.html", "text/html")],
)
def test_a_files_type_does_not_come_from_the_registry_of_windows(tmp_path, monkeypatch, name, kind):
    for guess in ("guess_type", "guess_file_type"):  # the second is new in Python 3.13
        monkeypatch.setattr(mimetypes, guess, lambda *_, **__: ("text/plain", None), raising=False)
    (tmp_path / name).touch()
    with _Server(("127.0.0.1", 0), partial(_Handler, directory=tmp_path)) as server:
        threading.Thread(target=server.handle_request, daemon=True).start()
        with urlopen(f"http://127.0.0.1:{server.server_port}/{name}") as reply:
            assert reply.headers.get_content_type() == kind


def save_by_rename(file):
    file.with_name(".draft").write_text("new")
    file.with_name(".draft").replace(file)


@pytest.mark.parametrize("name", ["rfcs/rfc.md", "rfckit.toml"])
def test_each_save_by_rename_is_noticed_and_the_sites_own_files_are_not(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "rfcs/site").mkdir(parents=True)
    watch = Watch(lambda: [tmp_path / "rfcs", tmp_path / "rfckit.toml"], tmp_path / "rfcs/site")
    for _ in range(2):
        waiter = threading.Thread(target=watch.wait, daemon=True)
        waiter.start()
        save_by_rename(tmp_path / "rfcs/site/index.html")
        waiter.join(0.5)
        assert waiter.is_alive()
        save_by_rename(tmp_path / name)
        waiter.join(30)
        assert not waiter.is_alive()
