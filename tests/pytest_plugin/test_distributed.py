"""pytest as a user runs it, with every installed plug-in. The local run judges the others."""

import json
import os
import re
import shutil
import subprocess
import sys

import pytest
from execnet.script import socketserver

FILES = {
    "rfckit.toml": 'package = "numpy"\n[doctest]\nstyle = "sphinx"\n',
    "rfcs/a.rst": ">>> x = 1\n\nText.\n\n>>> x\n1\n\nText.\n\n>>> x\n2\n",
    "rfcs/b.md": "# numpy.twice\n\n## API\n\n`numpy.twice(x)`\n\n```python\n>>> numpy.twice(numpy.ones(2))\n```\n\n"
    "<!-- rfckit: reference -->\n```python\ndef twice(x):\n    x *= 2\n    return x\n```\n",
    "rfcs/c.md": "# numpy.unwritten\n\n## API\n\n`numpy.unwritten(x)`\n",
    "conftest.py": """
import os, pathlib, signal
import msgspec
from rfckit.pytest_plugin import verify
from rfckit.reasons import in_own_words

def with_an_error(target, *arguments, real=verify.verify_api):
    cells, error = real(target, *arguments), in_own_words("a bug in a law")
    return [msgspec.structs.replace(cell, error=error) for cell in cells] if target.path == "rfcs/c.md" else cells

verify.verify_api = with_an_error

def pytest_runtest_call(item):
    once = pathlib.Path(os.environ.get("DIE_ONCE", "absent"))
    if item.nodeid == "rfcs/a.rst::example-1[cpu]" and once.exists():
        once.unlink()
        os.kill(os.getpid(), signal.SIGKILL)
""",
}
COPY = ["--rsyncdir", ".", "--rsyncignore=*/site-packages/*"]  # xdist would also copy pytest, which is slow
# Runs in a network namespace of its own. It gives each of two servers another, and then runs its arguments.
TWO_MACHINES = """
set -e
for n in 1 2; do
    mkdir "$MACHINES/$n"
    (cd "$MACHINES/$n"; exec unshare -n "$PYTHON" -u "$SERVER" :8888 >log 2>&1) &
    servers="$servers $!"
    trap "kill $servers 2>/dev/null || true" EXIT
    until grep -qs "Entering Accept loop" "$MACHINES/$n/log"; do kill -0 $!; sleep 0.1; done
    ip link add near$n type veth peer name far netns $!
    ip address add 10.0.$n.1/24 dev near$n
    ip link set near$n up
    nsenter -t $! -n sh -c "ip address add 10.0.$n.2/24 dev far; ip link set far up; ip link set lo up"
done
"$@"
"""


def run(folder, *arguments, through=(), **variables):
    """The summary's line for each item, and the saved verdicts."""
    asked = ["--rfckit", "--rfckit-verify", "--rfckit-save=../report.json", "-rA", "--tb=line", "rfcs"]
    command = [*through, sys.executable, "-m", "pytest", *asked, *arguments]
    environment = os.environ | {"COLUMNS": "300"} | variables
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, timeout=300)
    assert done.returncode == 1, done.stdout + done.stderr
    results = json.loads((folder.parent / "report.json").read_text("utf-8"))["results"]
    lines = re.findall(r"(?m)^(?:PASSED|FAILED|SKIPPED|ERROR) .*", done.stdout)
    return sorted(lines), sorted((result["path"], result["line"], result["status"]) for result in results)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("distributed") / "project"
    (folder / "rfcs").mkdir(parents=True)
    for name, text in FILES.items():
        (folder / name).write_text(text)
    return folder


@pytest.fixture(scope="module")
def local(folder):
    return run(folder)


def test_it_runs_beside_every_plug_in(local):
    lines, results = local
    assert [status for path, _, status in results if path == "rfcs/a.rst"] == ["passed", "passed", "failed"]
    assert any(line.startswith("FAILED rfcs/b.md::verify-numpy.twice[cpu]") for line in lines)
    assert any(line.startswith("FAILED rfcs/c.md::") and "a bug in a law" in line for line in lines)
    assert any(line.startswith("SKIPPED [1] rfcs/b.md:8: Sphinx runs only") for line in lines)


def test_a_worker_in_another_folder(folder, local, tmp_path):
    assert run(folder, "-d", "--tx", f"popen//chdir={tmp_path}", *COPY) == local


def test_workers_on_other_machines_of_which_one_dies(folder, local, tmp_path):
    probe = ["unshare", "-rn", "ip", "link", "add", "near", "type", "veth", "peer", "name", "far"]
    if not all(map(shutil.which, ("unshare", "nsenter", "ip"))) or subprocess.run(probe).returncode:
        pytest.skip("network namespaces cannot be made here")
    (once := tmp_path / "once").touch()
    workers = [f"--tx=socket=10.0.{number}.2:8888" for number in (1, 2)]
    variables = {"MACHINES": tmp_path, "PYTHON": sys.executable, "SERVER": socketserver.__file__, "DIE_ONCE": once}
    through = ["unshare", "-rn", "sh", "-c", TWO_MACHINES, "sh"]
    assert run(folder, "-d", *workers, *COPY, through=through, **variables) == local
    assert not once.exists()
