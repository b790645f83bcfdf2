"""`make` on a Python for which Paddle has no wheel."""

import shutil
import subprocess
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).parents[2]


def install_with(version, python, folder):
    """`make install`, where `python` gives its version and writes down whatever else it is asked to do."""
    for name in ("Makefile", "pyproject.toml", "constraints.txt"):
        shutil.copy(CHECKOUT / name, folder)
    python.parent.mkdir(parents=True, exist_ok=True)
    python.write_text(f'#!/bin/sh\nif [ "$1" = -c ]; then echo {version}; else echo "$@" > asked; exit 1; fi\n')
    python.chmod(0o755)
    return subprocess.run(["make", "install", "PYTHON=./python"], cwd=folder, capture_output=True, text=True)


@pytest.mark.parametrize("version", ["3.1", "3.10", "3.14"])
@pytest.mark.parametrize(("python", "cure"), [("python", ": make"), (".venv/bin/python", ": rm -r .venv; make")])
def test_it_says_which_python_to_use(tmp_path, version, python, cure):
    done = install_with(version, tmp_path / python, tmp_path)
    assert done.returncode
    assert f"is Python {version}, " in done.stderr
    assert f"{cure} PYTHON=python3.13" in done.stderr
    assert not (tmp_path / "asked").exists()


def test_it_goes_on_with_a_python_that_has_one(tmp_path):
    install_with("3.12", tmp_path / "python", tmp_path)
    assert (tmp_path / "asked").read_text() == "-m venv .venv\n"
