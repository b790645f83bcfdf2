"""The commands that only read, in a checkout in which every Python file leaves a mark when it runs."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

SHADOWED = ["msgspec", "yaml", "argparse", "pathlib", "docutils", "griffe", "pygls", "sphinx", "multiprocessing"]
RFC = """\
# shop.total

| API name | shop.total |
|---|---|
| Author | Mei Lin |
| Reference | [total.py](total.py) |

`shop.total(x)` is like `shop.avreage`.

```python
>>> import total
```
"""
STARTS = {"module": [sys.executable, "-m", "rfckit"], "script": [Path(sys.executable).with_name("rfckit")]}
SPAWNING = "from rfckit import parallel; parallel.START_METHOD = 'spawn'; print(parallel.map_on_cores(abs, [-1, 2], 2))"


@pytest.fixture
def checkout(tmp_path):
    """Its package is on the path, as after `pip install -e .`."""
    root, mark = tmp_path / "checkout", f"open({str(tmp_path / 'marks')!r}, 'a').write(__file__ + ' ')\n"
    files = {f"{name}.py": mark for name in (*SHADOWED, "conf", "setup", "conftest", "rfcs/conf", "rfcs/total")}
    files |= {"src/shop/__init__.py": f"{mark}def average(x): ...\n", "rfcs/a.md": RFC, ".git/HEAD": ""}
    files["rfckit.toml"] = 'package = "shop"\npaths = ["rfcs"]\n'
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    yield root
    assert [file.read_text() for file in tmp_path.glob("marks")] == []


def started(command, root):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    return subprocess.Popen(command, cwd=root, env=os.environ | {"PYTHONPATH": str(root / "src")}, **pipes)


@pytest.mark.parametrize(
    ("start", "arguments", "shown"),
    [
        ("script", ["lint", "--no-cache"], "shop.average"),
        ("module", ["lint", "--module", "shop", "rfcs"], "shop.average"),
        ("module", ["init"], "rfckit.yml"),
        ("module", ["html", "rfcs", "out"], "out"),
    ],
)
def test_a_command(checkout, start, arguments, shown):
    with started([*STARTS[start], *arguments], checkout) as process:
        assert shown in process.communicate()[0].decode()


def test_the_server(checkout):
    document = {"uri": (checkout / "rfcs/a.md").as_uri(), "languageId": "markdown", "version": 1, "text": RFC}
    messages = [
        {"id": 1, "method": "initialize", "params": {"capabilities": {}}},
        {"method": "textDocument/didOpen", "params": {"textDocument": document}},
    ]
    with started([*STARTS["module"], "server"], checkout) as process:
        for body in (json.dumps({"jsonrpc": "2.0", **message}).encode() for message in messages):
            process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        process.stdin.flush()
        said = b""
        while b"diagnostics" not in said and (more := process.stdout.read1()):
            said += more
        assert b"shop.average" in said + process.communicate()[0]


def test_the_processes_that_windows_and_macos_spawn(checkout, tmp_path):
    (tmp_path / "main.py").write_text(f"if __name__ == '__main__':\n    {SPAWNING}\n")
    with started([sys.executable, tmp_path / "main.py"], checkout) as process:
        assert process.communicate()[0].strip() == b"[1, 2]"
