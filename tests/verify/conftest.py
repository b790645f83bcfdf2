import json
import textwrap
from pathlib import Path

import pytest

TABLE = "# {title}\n\n| API name | {names} |\n|---|---|\n| Author | A |\n"


@pytest.fixture
def write(tmp_path):
    def write(name, text):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(text).lstrip("\n"), "utf-8")
        return path

    return write


@pytest.fixture
def write_rfc(write):
    """An RFC for NumPy, which starts far sooner than Paddle. `code` is its reference implementation's file."""

    def write_rfc(names, body="", code=None, block=None, name="rfc.md", settings='package = "numpy"'):
        write("rfckit.toml", settings)
        row = "| Reference | own.py |\n" if code is not None else ""
        if code is not None:
            write("own.py", code)
        toml = f"\n<!-- rfckit: verify -->\n```toml\n{block}\n```\n" if block else ""
        head = TABLE.format(title=names.partition(",")[0], names=names)
        return write(name, f"{head}{row}\n# 5. Design and implementation\n\n{textwrap.dedent(body)}\n{toml}")

    return write_rfc


@pytest.fixture
def verify(run_cli):
    """The results by law, of the last API."""

    def verify(*arguments):
        status, out, err = run_cli("verify", "--format", "json", "--no-cache", *arguments)
        results = json.loads(out)["results"]
        statuses = {each["status"] for each in results if "known" not in each} | {
            "passed" for each in results if "known" in each
        }
        assert status == (1 if "failed" in statuses else 0 if "passed" in statuses else 2), err
        return {each["law"]: each for each in results}

    return verify


@pytest.fixture
def library(write):
    """Makes one of the modules in libraries/ the project's package."""

    def library(name, settings=""):
        write(f"{name}.py", (Path(__file__).with_name("libraries") / f"{name}.py").read_text("utf-8"))
        write("rfckit.toml", f'package = "{name}"\n{settings}')
        return name

    return library
