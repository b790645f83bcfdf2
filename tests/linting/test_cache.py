"""The cache never alters a result. The judge is a run with `--no-cache`, after each of many generated edits."""

import json
import os
import random
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import rfckit
from rfckit import cache, parallel
from rfckit.cli.reporting import FORMATS
from rfckit.linting import cache as linting_cache
from rfckit.linting import quickly
from rfckit.linting.files import FileLinter

BOM = "\ufeff"
LONG = "Words of a line that is long for some. " * 2 + "End."


def rfc(api, params="x, axis=None", row="", body=""):
    head = f"# paddle.{api}\n\n| API名称 | paddle.{api} |\n|-|-|\n{row}\n## 命名与参数设计\n\n"
    return f"{head}`paddle.{api}({params})`\n\n- x: 输入\n- axis: 轴\n\n{body}"


def index(*names):
    apis = {f"paddle.{name}": {"name": f"paddle.{name}", "kind": "function", "params": []} for name in names}
    members = {"paddle": " ".join(names)}
    return json.dumps({"format": 1, "package": "paddle", "version": "1.0", "apis": apis, "members": members})


def settings(more=""):
    return f'index = "index.json"\npaths = ["rfcs"]\n{more}\n'


LINKS = "[a](notes.md#plan) ![b](img/plot.png) [c](../code/spread.py#L3) [d](sub#plan) [e](Notes.md)\n"
REFERENCE = "| Reference | ../code/spread.py |\n"
CODE = 'import paddle\ndef spread(x, axis=None):\n    """A.\n\n    Args:\n        x: B.\n        axis: C.\n    """\n'
# What each file may hold. None is no file, and a path is a symbolic link.
VERSIONS = {
    "rfckit.toml": [
        settings(),
        settings('lint.ignore = ["markup"]'),
        settings('lint.severity = {param = "hint"}'),
        settings('lint.ignore = ["no-such-rule"]'),
        settings('exclude = ["twin.md", "spread.py"]'),
        settings('templates = ["own.md"]'),
        settings('profile.vocabulary.template.todo = ["输入"]'),
    ],
    "index.json": [index("other"), index("spread"), index("other", "gather")],
    "own.md": ["# T\n\n## 命名与参数设计\n\n## Plan\n", "# T\n\n## 命名与参数设计\n", "No headings.\n"],
    "doc8.ini": [None, "[doc8]\nmax-line-length = 99\n", "[doc8]\nmax-line-length = 19\n", "[doc8\n"],
    "rfcs/a.md": [*(rfc("spread", f"x, {name}=None", REFERENCE, LINKS) for name in ("axis", "axsi")), rfc("spread")],
    "rfcs/b.md": [rfc("gather", body=LINKS + "`paddle.other(x)`"), rfc("spread", body=LINKS), None],
    "rfcs/twin.md": [rfc("spread"), rfc("sprout"), "\n" + rfc("spread"), Path("b.md"), None, b"\xff"],
    "rfcs/notes.md": ["# Plan\n", "# Plot\n", None, b"\xb0\xa1"],
    "rfcs/Notes.md": [None, "# Plan\n"],
    "rfcs/img/plot.png": [b"\x89", None, Path("gone.png")],
    "rfcs/img/Plot.png": [None, b"\x89"],
    "rfcs/sub/README.md": ["# Plan\n", "# Plot\n", None],
    "rfcs/sub/deep.md": [None, rfc("widen"), rfc("widen", "x, axis=0")],
    "rfcs/0007-one.md": ["# One\n\n- Status: Final\n- Replaces: 8\n"],
    "rfcs/0008-two.md": ["# Two\n", None],
    "rfcs/numbered.md": [None, "- Number: 7\n- Status: Final\n", "- Number: 8\n- Status: Final\n"],
    "rfcs/page.rst": [
        f"{start}.. py:function:: paddle.widen(x, axis=0){end}{end}{LONG}{end}"
        for start in ("", BOM)
        for end in ("\n", "\r\n")
    ],
    "code/spread.py": [CODE, CODE.replace("axis=", "axes="), "def (", None, Path("kept.py"), Path("../../outside.py")],
    "code/kept.py": [CODE.replace("x: B", "y: B"), CODE],
    "../outside.py": [CODE.replace("x: B", "y: B")],
}
pytestmark = pytest.mark.filterwarnings("ignore:.*multi-threaded:DeprecationWarning")


def put(path, content):
    """Changes a file in place, and keeps its time."""
    before = path.stat() if path.is_file() and not path.is_symlink() else None
    if not before or not isinstance(content, str | bytes):
        path.unlink(missing_ok=True)
    path.parent.mkdir(parents=True, exist_ok=True)
    if isinstance(content, Path):
        os.name == "nt" or path.symlink_to(content)
    elif content is not None:
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        if before:
            os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


@pytest.fixture
def root(tmp_path, monkeypatch):
    monkeypatch.setenv("RFCKIT_CACHE_DIR", str(tmp_path / "cache"))
    for name, versions in VERSIONS.items():
        put(tmp_path / "project" / name, versions[0])
    return tmp_path / "project"


@pytest.fixture
def lint(run_cli, root):
    return lambda *arguments, cwd=root: run_cli("lint", *arguments, cwd=cwd)


@pytest.fixture
def linted(monkeypatch):
    """The names of the files that were really linted in this process."""
    names, real = [], FileLinter.lint
    monkeypatch.setattr(FileLinter, "lint", lambda self, path: names.append(path.name) or real(self, path))
    return names


@pytest.fixture
def many_cores(monkeypatch):
    monkeypatch.setattr(quickly, "_WORK_OF_A_FILE", 25_000)
    monkeypatch.setattr(quickly, "_WORK_WORTH_A_PROCESS", {"fork": 1, "spawn": 1})
    monkeypatch.setattr(parallel, "cores", lambda: 2)


def entries(root):
    return list((root.parent / "cache/findings").iterdir())


@pytest.mark.parametrize("seed", range(2))
def test_it_gives_what_a_run_without_it_gives_after_any_edits(lint, root, linted, seed):
    rng, outputs, spared = random.Random(seed), set(), 0
    edits = [(name, content) for name, versions in VERSIONS.items() for content in versions]
    for name, content in rng.sample(edits, len(edits)):
        put(root / name, content)
        arguments = ["--format", rng.choice(FORMATS), "--lang", rng.choice(["en", "zh"])]
        arguments += rng.choice([[]] * 9 + [["--fail-on", "error"], ["--select", "api"], [".", "../outside.py"]])
        folder = rng.choice([root] * 9 + [root / "rfcs"])
        linted.clear()
        judged, cold = lint(*arguments, "--no-cache", cwd=folder), len(linted)
        assert lint(*arguments, cwd=folder) == judged, (name, content)
        outputs.add(judged)
        spared += 2 * cold - len(linted)
        if name in ("rfckit.toml", "index.json", "doc8.ini", "own.md") and rng.random() < 0.7:
            put(root / name, VERSIONS[name][0])
    assert len(outputs) > 30
    assert spared > 50


@pytest.mark.parametrize("name", VERSIONS)
def test_each_edit_of_one_file_is_noticed(lint, root, name):
    put(root / "rfcs/sub/deep.md", rfc("widen"))
    for content in VERSIONS[name]:
        put(root / name, content)
        assert lint("--format", "sarif") == lint("--format", "sarif", "--no-cache"), content


def test_a_neighbour_that_another_document_had_read_counts_with_all_that_it_read(lint, root):
    """The page is held to the RFC's implementation, which was read for the first page only."""
    put(root / "rfcs/a.md", "# paddle.widen\n\n| API名称 | paddle.widen |\n|-|-|\n" + REFERENCE)
    shutil.copy(root / "rfcs/page.rst", root / "rfcs/second.rst")
    counts = []
    for default in ("0", "1"):
        put(root / "code/spread.py", f"def widen(x, axis={default}): ...\n")
        counts.append(lint("--select", "param-differs-from-rfc")[1].count("[param-differs-from-rfc]"))
    assert counts == [0, 2]


@pytest.mark.skipif(os.name == "nt", reason="needs symbolic links")
def test_a_copy_in_place_of_a_link_is_noticed(lint, root):
    """An RFC's own implementation is not held to it as another file is, so it matters whether two paths are one."""
    put(root / "code/kept.py", CODE.replace("axis=None", "axis=0"))
    counts = []
    for content in (Path("kept.py"), (root / "code/kept.py").read_bytes()):
        put(root / "code/spread.py", content)
        put(root / "rfcs/twin.md", None)
        counts.append(lint("code/kept.py")[1].count("[param-differs-from-rfc]"))
    assert counts == [0, 1]


def test_only_what_an_edit_concerns_is_linted_again(lint, root, linted):
    first = lint()
    linted.clear()
    assert (lint(), linted) == (first, [])
    put(root / "rfcs/sub/README.md", "# Plot\n")
    assert "sub#plan" in lint()[1]
    assert {"a.md", "b.md", "README.md"} <= set(linted)
    assert not {"notes.md", "twin.md", "0007-one.md"} & set(linted)


def test_without_it_nothing_is_read_or_kept(lint, root, linted):
    lint("--no-cache")
    assert not (root.parent / "cache").exists()
    lint()
    linted.clear()
    lint("--no-cache")
    assert "a.md" in linted


@pytest.mark.parametrize("flag", ["--fix", "--diff"])
def test_fixes_are_the_same_after_a_cached_run(lint, root, flag):
    results = []
    for more in (["--no-cache"], []):
        for name in ("a", "b"):
            put(root / f"rfcs/{name}.md", rfc("spread", body="[e](Notes.md)\n"))
        results.append((lint(*more), lint(flag, *more), (root / "rfcs/a.md").read_bytes(), lint(*more)))
    assert results[0] == results[1]
    assert ("(notes.md)" in results[0][2].decode()) == (flag == "--fix")


def test_a_damaged_cache_costs_only_time(lint, root, linted):
    rng, expected = random.Random(0), lint()
    [file] = entries(root)
    for _ in range(8):
        content = bytearray(file.read_bytes())
        content[rng.randrange(len(content))] ^= 1 << rng.randrange(8)
        file.write_bytes(rng.choice([content, content[: rng.randrange(len(content))], b""]))
        assert lint() == expected
    linted.clear()
    assert (lint(), linted) == (expected, [])


@pytest.mark.parametrize("obstacle", ["a file", "a full disk"])
def test_a_cache_that_cannot_be_written_costs_only_time(lint, root, monkeypatch, obstacle):
    def fill(path, content):
        path.touch()
        raise OSError(28, "No space left on device")

    if obstacle == "a file":
        (root.parent / "cache").write_text("in the way")
    else:
        monkeypatch.setattr(Path, "write_bytes", fill)
    assert lint() == lint() == lint("--no-cache")
    assert obstacle == "a file" or not entries(root)


def test_it_is_bounded_and_deletes_only_its_own_files(lint, root, monkeypatch, linted):
    monkeypatch.setattr(cache, "MOST_ENTRIES", 2)
    newest = linting_cache._newest

    def with_one_byte_too_few(entries):  # their size depends on the length of `root`
        monkeypatch.setattr(linting_cache, "MOST_BYTES", sum(map(len, entries.values())) - 1)
        return newest(entries)

    monkeypatch.setattr(linting_cache, "_newest", with_one_byte_too_few)
    put(root.parent / "cache/findings/mine.txt", "Mine.")
    for rule in ("api", "param", "markup", "template"):
        lint("--ignore", rule)
    assert sorted(file.suffix for file in entries(root)) == [".rfckit", ".rfckit", ".txt"]
    linted.clear()
    lint("--ignore", "template")
    assert 0 < len(linted) < 8
    monkeypatch.setattr(cache, "MOST_BYTES", 10)
    lint()
    assert [file.name for file in entries(root)] == ["mine.txt"]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_a_name_that_is_no_text_is_linted_each_time(lint, root):
    put(root / os.fsdecode(b"rfcs/\xff.md"), "[a](gone.md)\n")
    assert lint() == lint() == lint("--no-cache")


@pytest.mark.parametrize("method", [parallel.START_METHOD, "spawn"], ids=["usual", "spawn"])
def test_several_processes_give_the_same_and_fill_it(lint, root, linted, many_cores, monkeypatch, method):
    monkeypatch.setattr(parallel, "START_METHOD", method)
    put(root / "rfcs/notes.md", b"\xff")
    put(root / "rfcs/a.md", VERSIONS["rfcs/a.md"][1])
    expected = lint("--format", "sarif", "--no-cache", "--jobs", "1")
    linted.clear()
    assert (lint("--format", "sarif"), linted) == (expected, ["spread.py"])
    assert (lint("--format", "sarif"), linted) == (expected, ["spread.py", "notes.md"])


def command(root, *arguments, **more):
    return subprocess.Popen(
        [sys.executable, "-m", "rfckit", "lint", *arguments], cwd=root, stdout=subprocess.PIPE, text=True, **more
    )


@pytest.mark.skipif(not Path("/dev/stdin").exists(), reason="needs /dev/stdin")
def test_standard_input_is_read_once_and_never_stale(root):
    for name in ("one", "two", "two"):
        assert f"`{name}.md`" in command(root, "/dev/stdin", stdin=subprocess.PIPE).communicate(f"[a]({name}.md)")[0]


def test_runs_at_once_agree(lint, root):
    runs = [command(root, encoding="utf-8") for _ in range(3)]
    assert {run.communicate()[0] for run in runs} == {lint("--no-cache")[1]}
    assert len(entries(root)) == 1


def test_a_change_to_our_code_or_data_or_to_a_library_is_noticed(root, tmp_path):
    import markdown_it

    for package in (rfckit, markdown_it):
        shutil.copytree(Path(package.__file__).parent, tmp_path / "code" / package.__name__)
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "code")}
    put(
        root / "rfcs/a.md",
        rfc("spread", row="| 提交作者 | A |\n| 版本号 | V1.0 |\n| 提交时间 | UNDONE |\n", body=LINKS),
    )
    outputs = [command(root, "rfcs/a.md", env=environment, encoding="utf-8").communicate()[0]]
    for name, old, new in [
        ("rfckit/rules/markup/links.py", "there is no", "we found no"),
        ("rfckit/profiles/vocabulary/template.toml", "TODO", "UNDONE"),
        ("markdown_it/rules_inline/link.py", "    if state.src[state.pos] !=", "    if state.src[state.pos] and"),
    ]:
        file = tmp_path / "code" / name
        file.write_text(file.read_text("utf-8").replace(old, new), "utf-8")
        outputs.append(command(root, "rfcs/a.md", env=environment, encoding="utf-8").communicate()[0])
    assert len(set(outputs)) == 4
