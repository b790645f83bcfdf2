import subprocess
import sys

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


def test_ctrl_c_while_a_command_is_imported_prints_nothing(monkeypatch, run_cli):
    def interrupt(_):
        raise KeyboardInterrupt

    monkeypatch.setattr("rfckit.cli.main.build_parser", interrupt)
    assert run_cli("doctest") == (130, "", "")


def test_no_harmful_character_is_printed_as_it_is():
    characters = "".join(map(chr, range(0x10000)))
    assert list(map(harmless, characters)) == harmless_characters(characters)
