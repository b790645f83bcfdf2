"""The commands on Windows CPython with Paddle's Windows wheel, under Wine. This is for `make wine`.

Where it can, a test holds what Windows gives to what Linux does. Its folder has a Chinese name with a space, and its
files have the line ends that git gives them on Windows.
"""

import json
import os
import shutil
import subprocess
import tempfile
import textwrap
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).parents[2]
WINE = CHECKOUT / ".ci/wine"
DRIVE_C = CHECKOUT / ".venv-wine/prefix/drive_c"
RFC = """
    # paddle.twice 设计文档

    | API名称 | paddle.twice |
    |---|---|
    | 提交作者 | 作者 |
    | 参考实现 | [twice.py](twice.py) |

    # 五、设计思路与实现方案

    `paddle.twice(x)`

    ```python
    >>> import paddle
    >>> paddle.twice(paddle.to_tensor([1.0, 2.0]))
    Tensor(shape=[2], dtype=float32, place=Place(cpu), stop_gradient=True,
           [2., 4.])
    ```
"""
TWICE = "def twice(x):  # 两倍\n    return x + x\n"
EXAMPLES = {
    '>>> print("中文\\nlines")\n中文\nlines': "passed",
    ">>> 1 + 1\n3": "failed: expected `3`, got `2`",
    ">>> import multiprocessing\n>>> def square(x): return x * x\n>>> print('once')\nonce\n"
    ">>> with multiprocessing.Pool(1) as pool: pool.map(square, [3])\n[9]": "passed",
    ">>> import os\n>>> status = os.system('exit 3')": "failed: a child process exited with status 3",
    ">>> import os\n>>> os._exit(5)": "failed: exited with status 5",
    ">>> input()": "failed: read from standard input",
    ">>> data = b'x' * 2**29\n>>> while True: pass": "failed: used more than 300 MiB of memory",
    ">>> import time\n>>> time.sleep(999)": "failed: timed out after 20 s",
    """>>> import subprocess\n>>> child = subprocess.Popen('python -c "import time; time.sleep(999)"')""": (
        "failed: left 1 child process running"
    ),
}


@pytest.fixture
def home(tmp_path):
    (home := tmp_path / "我的 RFC").mkdir()
    return home


@pytest.fixture
def write(home):
    def write(files):
        for name, text in files.items():
            (home / name).parent.mkdir(parents=True, exist_ok=True)
            (home / name).write_text(textwrap.dedent(text).lstrip("\n"), "utf-8", newline="\r\n")

    return write


@pytest.fixture
def windows(home):
    """What `python -m rfckit` prints on Windows, where it must end with `status`."""

    def run(*arguments, status=0, cwd=home, python="python"):
        command = [WINE, python, "-m", "rfckit", *arguments]
        done = subprocess.run(command, cwd=cwd, input="", capture_output=True, encoding="utf-8", timeout=900)
        assert (done.returncode, "Traceback" in done.stderr) == (status, False), done.stdout + done.stderr
        return done.stdout

    return run


@pytest.fixture
def both(windows, run_cli, home):
    """The JSON reports of Windows and of Linux."""

    def run(*arguments, status):
        here = run_cli(*arguments, "--format", "json", cwd=home)
        assert here[0] == status, here
        return json.loads(windows(*arguments, "--format", "json", status=status)), json.loads(here[1])

    return run


def verdicts(report):
    return [": ".join(filter(None, [each["status"], each["reason"]])) for each in report["results"]]


def test_lint_finds_the_links_that_are_dead_on_github(write, both):
    dead = ["图/PLOT.png", "图\\plot.png", "Sub/b.md", "sub/b.md.", "sub./b.md", "nul", "lost.md"]
    links = "\n\n".join(f"[Link]({address})" for address in ["图/plot.png", "sub/b.md#b", *dead])
    write({"设计.md": links, "图/plot.png": "", "sub/b.md": "# B\n"})
    theirs, ours = both("lint", "*.md", status=1)
    assert [finding["found"] for finding in theirs["findings"]] == dead
    assert theirs == ours


def test_lint_fixes_a_file_on_another_drive_and_keeps_its_line_ends(write, windows, home):
    text = "# paddle.optimizer.lr.WaveDecay\n\n中文\n\n`paddle.optimizer.lr.WaveDecay(leaning_rate, period)`\n"
    write({"rfcs/设计.md": text})
    path = f"Z:{home}/rfcs/*.md".replace("/", "\\")
    with tempfile.TemporaryDirectory(dir=DRIVE_C) as project:
        Path(project, "rfckit.toml").write_text('exclude = ["old"]\ntemplates = ["template.md"]\n')
        Path(project, "template.md").write_text("# A template\n\n## Design\n")
        assert "应为" in windows("lint", path, "--lang", "zh", status=1, cwd=project)
        windows("lint", "--fix", "--select", "param", path, cwd=project)
    assert (home / "rfcs/设计.md").read_bytes() == text.replace("leaning", "learning").replace("\n", "\r\n").encode()


@pytest.mark.parametrize("python", ["python", "env\\Scripts\\python.exe"], ids=["plain", "venv"])
def test_doctest_survives_whatever_an_example_does(write, windows, home, python):
    """In a venv, python.exe is a launcher, so each interpreter is two processes."""
    subprocess.run(
        [WINE, "python", "-m", "venv", "--system-site-packages", "--without-pip", "env"],
        cwd=home,
        input=b"",
        capture_output=True,
        check=True,
    )
    page = "".join(f"```python\n{example}\n```\n\n" for example in EXAMPLES)
    write({"a.md": page, "rfckit.toml": 'package = ""\n[doctest]\ntimeout = 20\nmemory-limit = 300\n'})
    report = json.loads(windows("doctest", "a.md", "--format", "json", status=1, python=python))
    assert verdicts(report) == list(EXAMPLES.values())


def test_doctest_updates_an_example_on_paddle(write, windows, home):
    write({"twice.md": RFC, "twice.py": TWICE})
    right = (home / "twice.md").read_bytes()
    write({"twice.md": RFC.replace("4.]", "5.]")})
    assert "0 passed, 1 failed" in windows("doctest", "twice.md", status=1)
    windows("doctest", "twice.md", "--update")
    assert (home / "twice.md").read_bytes() == right


def test_verify_finds_a_wrong_gradient(write, both):
    write({"twice.md": RFC, "twice.py": TWICE.replace("+ x", "+ x.detach()")})
    theirs, ours = (
        {each["law"]: each["status"] for each in report["results"]} for report in both("verify", "twice.md", status=1)
    )
    assert (theirs["gradient"], theirs["crash"], theirs["static"]) == ("failed", "passed", "passed")
    assert theirs == ours


def test_html_builds_the_same_site(windows, run_cli, home):
    def files(site):
        names = (path.relative_to(site) for path in site.rglob("*") if path.is_file())
        return sorted(name for name in names if not name.parts[0].startswith("."))

    shutil.copytree(CHECKOUT / "rfcs", home / "rfcs", ignore=shutil.ignore_patterns("__pycache__"))
    assert run_cli("html", "rfcs", "ours", "--strict", cwd=home)[0] == 0
    for _ in ("cold", "again"):
        windows("html", "rfcs", "theirs", "--strict")
        assert files(home / "theirs") == files(home / "ours")
        for name in files(home / "ours"):
            if name.suffix in (".html", ".json"):
                assert (home / "theirs" / name).read_text("utf-8") == (home / "ours" / name).read_text("utf-8"), name


def test_check_reports_only_what_the_branch_brings(write, both, home, monkeypatch):
    def git(*arguments):
        author = ["-c", "user.name=A", "-c", "user.email=a@example.com", "-c", "core.autocrlf=true"]
        subprocess.run(["git", *author, *arguments], cwd=home, check=True, capture_output=True)

    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    old = "[Old](lost.md)\n\n```python\n>>> 1\n2\n```\n"
    write({"rfcs/twice.md": RFC, "rfcs/twice.py": TWICE, "旧.md": old})
    git("init", "--initial-branch", "main")
    git("config", "core.autocrlf", "true")
    git("add", "--all")
    git("commit", "--message", "The base")
    write({"rfcs/twice.py": TWICE.replace("+ x", "+ x + x"), "旧.md": f"[New](RFCS/twice.md)\n\n{old}"})
    theirs, ours = both("check", "--base", "main", "--fail-on", "error", "--doctest", status=1)
    assert [finding["found"] for finding in theirs["findings"]] == ["RFCS/twice.md"]
    assert verdicts(theirs) == [
        "skipped: fails in the base too: expected `2`, got `1`",
        "failed: expected `2.`, got `3.`",
    ]
    assert (theirs["findings"], verdicts(theirs)) == (ours["findings"], verdicts(ours))
