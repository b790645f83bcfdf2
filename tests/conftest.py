import contextlib
import io
import os
import signal
import sys
from pathlib import Path

import pytest

from rfckit.cli.main import main
from rfckit.documents.source import Source
from rfckit.documents.tree import DiskTree
from rfckit.project import load_project


def pytest_configure():
    """A run in a shell's background ignores Ctrl-C, and so would the processes to which tests send it."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session", autouse=True)
def cache_folder(request):
    """Tests keep out of the user's cache, but each environment keeps one between runs: an index takes seconds."""
    folder = request.config.rootpath / ".pytest_cache" / f"rfckit{Path(sys.prefix).name.removeprefix('.venv')}"
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RFCKIT_CACHE_DIR", str(folder))
        for name in [name for name in os.environ if name.startswith("GITHUB_")]:
            patch.delenv(name)
        yield folder


@pytest.fixture(scope="session")
def catalogue(cache_folder, tmp_path_factory):
    from rfckit.api.store import load_catalogue

    return load_catalogue(load_project(start=tmp_path_factory.mktemp("empty")))


@pytest.fixture
def run_cli(tmp_path):
    """Run the command in this process, from `tmp_path` unless told otherwise: (status, stdout, stderr)."""

    def run(*arguments, cwd=None):
        out, err = io.StringIO(), io.StringIO()
        with contextlib.chdir(cwd or tmp_path), contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
            try:
                status = main([str(argument) for argument in arguments])
            except SystemExit as stop:
                status = stop.code
        return status, out.getvalue(), err.getvalue()

    return run


@pytest.fixture
def lint_text(tmp_path, catalogue):
    """The findings for a text, as if it were the file `name` in `tmp_path`."""
    from rfckit.linting.linter import Linter

    def lint(text, name="rfc.md"):
        return Linter(load_project(start=tmp_path), catalogue, DiskTree()).lint(Source(tmp_path / name, text))

    return lint
