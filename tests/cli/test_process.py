import subprocess
import sys

import platformdirs
import pytest

from rfckit.cache import cache_dir
from rfckit.reports.terminal import harmless, harmless_characters

WITH_A_HANDLER = """
import atexit, sys
from rfckit.cli import lint, main

def run(options):
    atexit.register(print, "handled")
    return 1

lint.run = run
sys.exit(main.start())
"""


def test_lint_leaves_with_its_status_after_the_exit_handlers_of_plug_ins(monkeypatch):
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    done = subprocess.run([sys.executable, "-c", WITH_A_HANDLER, "lint"], capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr) == (1, "handled\n", "")


@pytest.mark.parametrize("chosen", [None, "", "relative", "/elsewhere"])
def test_the_cache_is_where_platformdirs_puts_it(monkeypatch, tmp_path, chosen):
    monkeypatch.setenv("HOME", str(tmp_path))
    for name in ("RFCKIT_CACHE_DIR", "XDG_CACHE_HOME"):
        monkeypatch.delenv(name, raising=False)
    if chosen is not None:
        monkeypatch.setenv("XDG_CACHE_HOME", chosen)
    assert cache_dir() == platformdirs.user_cache_path("rfckit", appauthor=False)


def test_no_harmful_character_is_printed_as_it_is():
    characters = "".join(map(chr, range(0x10000)))
    assert list(map(harmless, characters)) == harmless_characters(characters)
