import json

import pytest

HEAD = """\
# {package}.twice

| API name | {package}.twice |
|---|---|
| Author | A |
| Reference | [twice.py](twice.py) |

`{package}.twice(x)`

<!-- rfckit: bench -->
```toml
"""


@pytest.fixture
def write_rfc(tmp_path):
    """An RFC for `twice`, whose block opens on line 11. For NumPy by default, which imports quickly."""

    def write(declaration, package="numpy", settings="", name="rfc.md"):
        (tmp_path / "rfckit.toml").write_text(f'package = "{package}"\n[bench]\nrepeat = 3\nwarmup = 1\n{settings}')
        (tmp_path / "twice.py").write_text("def twice(x):\n    return x * 2\n")
        (tmp_path / name).write_text(HEAD.format(package=package) + declaration.strip() + "\n```\n", "utf-8")
        return tmp_path / name

    return write


@pytest.fixture
def bench(run_cli, tmp_path):
    """(status, the saved measurements of the last case by implementation, standard output)"""

    def run(*arguments):
        status, out, err = run_cli("bench", "--save", "report.json", *arguments)
        assert (tmp_path / "report.json").exists(), err
        case = json.loads((tmp_path / "report.json").read_text())["cases"][-1]
        return status, {one["implementation"]: one for one in case["measurements"]}, out

    return run
