import json
import textwrap

import pytest


@pytest.fixture
def write(tmp_path):
    def write(name, text):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(text).lstrip("\n"), "utf-8")
        return path

    return write


@pytest.fixture
def configure(write):
    """Makes `tmp_path` a project of the small package `demo`, which starts far sooner than Paddle."""
    write("demo/__init__.py", "from demo import maths\n__version__ = '1.0'\nclass Tensor(list): pass\n")
    write("demo/maths.py", "import math\nSCALE = 2\ndef double(x):\n    return x + x + 1\n")

    def configure(settings=""):
        write("rfckit.toml", f'package = "demo"\n[doctest]\n{settings}\n')

    configure()
    return configure


@pytest.fixture
def results_of(run_cli):
    def results_of(*arguments):
        status, out, err = run_cli("doctest", "--format", "json", *arguments)
        assert status in (0, 1), err
        results = json.loads(out)["results"]
        assert status == any(result["status"] == "failed" for result in results)
        return results

    return results_of


@pytest.fixture
def verdicts(write, results_of):
    """For blocks of Python, put into one document: "passed", or the status and the reason."""

    def verdicts(*blocks, arguments=(), head=""):
        fences = [textwrap.dedent(block).strip("\n") for block in blocks]
        fences = [block if "```" in block else f"```python\n{block}\n```" for block in fences]
        write("rfc.md", "\n\n".join([head, *fences]) + "\n")
        results = results_of("rfc.md", *arguments)
        return [": ".join(filter(None, [result["status"], result["reason"]])) for result in results]

    return verdicts
