import json
import os
import subprocess
import sys

import pytest

BROKEN, MENDED = "\ufeff##背景\r\n\r\n类型 unit8".encode(), "\ufeff## 背景\r\n\r\n类型 uint8".encode()
COMMAND = [sys.executable, "-m", "rfckit", "lint"]


@pytest.fixture
def rfc(tmp_path, catalogue):
    path = tmp_path / "设计 稿.MD"
    path.write_bytes(BROKEN)
    return path


def test_fix_mends_the_file_once(run_cli, rfc):
    assert (run_cli("lint")[0], rfc.read_bytes()) == (1, BROKEN)
    status, out, _ = run_cli("lint", "--fix")
    assert (status, rfc.read_bytes()) == (0, MENDED)
    assert "Fixed 2." in out
    before = rfc.stat()
    assert run_cli("lint", "--fix")[0] == 0
    assert (rfc.stat().st_ino, rfc.stat().st_mtime_ns) == (before.st_ino, before.st_mtime_ns)


def test_diff_writes_nothing_and_git_applies_it(run_cli, rfc):
    status, patch, _ = run_cli("lint", "--diff", "--fix")
    assert (status, rfc.read_bytes()) == (1, BROKEN)
    subprocess.run(["git", "apply"], input=patch.encode(), cwd=rfc.parent, check=True, capture_output=True)
    assert rfc.read_bytes() == MENDED
    assert run_cli("lint", "--diff")[:2] == (0, "")


def test_findings_after_a_fix_point_into_the_fixed_file(run_cli, rfc):
    rfc.write_text("Done.\n---\n[a](gone)\n")
    (finding,) = json.loads(run_cli("lint", "--fix", "--unsafe-fixes", "--format", "json")[1])["findings"]
    assert rfc.read_text().splitlines()[finding["line"] - 1] == "[a](gone)"


@pytest.mark.parametrize("arguments", [["--unsafe-fixes"], ["--diff", "--format", "json"], ["gone.md"]])
def test_a_command_that_cannot_be_meant_is_refused(run_cli, rfc, arguments):
    status, out, err = run_cli("lint", *arguments)
    assert (status, out) == (2, "")
    assert arguments[0] in err


def test_one_bad_file_does_not_stop_the_rest(run_cli, rfc, tmp_path):
    gbk = "##背景".encode("gbk")
    (tmp_path / "a.md").write_bytes(gbk)
    (tmp_path / "b.md").symlink_to("b.md")
    status, _, err = run_cli("lint", "--fix")
    assert status == 2
    assert "a.md:1: not UTF-8" in err
    assert "b.md: " in err
    assert ((tmp_path / "a.md").read_bytes(), rfc.read_bytes()) == (gbk, MENDED)


def test_a_file_that_cannot_be_written_keeps_its_findings(run_cli, rfc, monkeypatch):
    monkeypatch.setattr(os, "access", lambda *_: False)  # root may write anything
    status, out, err = run_cli("lint", "--fix")
    assert (status, rfc.read_bytes()) == (2, BROKEN)
    assert "read-only" in err
    assert "markup-heading-broken" in out
    assert "Fixed" not in out


def test_python_is_read_only_where_it_is_asked_for(run_cli, tmp_path, catalogue):
    def checked(*arguments):
        return json.loads(run_cli("lint", "--format", "json", *arguments, cwd=project)[1])["checked"]

    project = tmp_path / "project"
    project.mkdir()
    for path in (project / "own.py", project / "other.py", tmp_path / "outside.py"):
        path.write_text("x = 1\n")
    for name, reference in (("a.md", "own.py"), ("b.md", "./own.py"), ("c.md", "../outside.py")):
        (project / name).write_text(f"| API name | paddle.foo |\n|---|---|\n| Reference | {reference} |\n")
    assert checked() == 4
    assert checked(".", "own.py", "other.py") == 5
    assert checked("--module", "json.decoder") == 1


def test_a_plain_locale_and_a_read_only_tree(rfc):
    plain = os.environ | {"LANG": "C", "LC_ALL": "C", "PYTHONCOERCECLOCALE": "0"}
    for path in (rfc, rfc.parent):
        path.chmod(0o555)
    before = rfc.parent.stat().st_mtime_ns
    done = subprocess.run([*COMMAND, "--lang", "zh"], cwd=rfc.parent, env=plain, capture_output=True)
    rfc.parent.chmod(0o755)
    assert (done.returncode, done.stderr) == (1, b"")
    assert "设计 稿.MD:1:1: 警告" in done.stdout.decode()
    assert rfc.parent.stat().st_mtime_ns == before


def test_output_piped_to_head(rfc):
    rfc.write_text("unit8\n\n" * 3000)
    with subprocess.Popen(COMMAND, cwd=rfc.parent, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert b"code-dtype-misspelt" in process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == b""


def test_an_unreadable_subfolder_costs_only_that_folder(run_cli, tmp_path, monkeypatch):
    for name in ("locked", "excluded", "open"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "a.md").write_text("[a](gone.md)\n")
    (tmp_path / "rfckit.toml").write_text('exclude = ["excluded"]\n')
    scandir = os.scandir

    def refusing(path):  # permissions would not stop root
        if str(path).endswith(("locked", "excluded")):
            raise PermissionError(13, "Permission denied", str(path))
        return scandir(path)

    monkeypatch.setattr(os, "scandir", refusing)
    status, out, err = run_cli("lint")
    assert status == 2
    assert "open/a.md" in out
    assert "locked: Permission denied" in err
    assert "excluded" not in err
