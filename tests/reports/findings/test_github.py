import re
from urllib.parse import unquote

from rfckit.reports.findings.github import render


def commands(output):
    """As the runner reads them."""
    read = []
    for line in re.split("\r|\n", output):
        head, message = line.removeprefix("::").split("::", 1)
        level, properties = head.split(" ", 1)
        pairs = (pair.split("=", 1) for pair in properties.split(","))
        read.append((level, {name: unquote(value) for name, value in pairs}, unquote(message)))
    return read


def test_an_annotation(finding, report):
    assert render(report(finding(severity="hint")), "en") == (
        "::notice file=a.md,line=2,endLine=2,col=4,endColumn=11,title=rfckit markup-link-dead::"
        "a.md:2:4: `leaning` is misspelt%0Afix: write `learning`"
    )


def test_text_cannot_start_a_command_or_a_property(finding, report):
    path = "a,line=9::100%0A 设计.md"
    [(_, properties, message)] = commands(render(report(finding(path=path, message="%0A\n::stop-commands::x")), "en"))
    assert (properties["file"], properties["line"]) == (path, "2")
    assert "%0A\\n::stop-commands::x" in message


def test_several_lines_have_no_columns_and_a_description_no_file(finding, report):
    spread, description = commands(render(report(finding("a\nb", "a\nb"), finding(rule="pr-description-empty")), "en"))
    assert spread[1] == {"file": "a.md", "line": "1", "endLine": "2", "title": "rfckit markup-link-dead"}
    assert description[1] == {"title": "rfckit pr-description-empty"}


def test_the_limits(finding, report):
    assert len(commands(render(report(*[finding()] * 10), "en"))) == 10
    note, *rest = commands(render(report(*[finding(message="😀" * 3000)] * 11), "en"))
    assert (note[0], "job summary" in note[2], len(rest)) == ("notice", True, 11)
    assert 4090 < len(rest[0][2].encode("utf-16-le")) // 2 <= 4096


def test_unreadable_files_and_failed_examples(report, examples):
    unreadable, failed = commands(render(report(errors=["b.md: not UTF-8"], examples=examples), "en"))
    assert unreadable == ("error", {"title": "rfckit"}, "b.md: not UTF-8")
    assert failed[:2] == ("error", {"file": "a|b.md", "line": "5", "title": "rfckit doctest"})


def test_the_command_adds_to_the_job_summary(run_cli, tmp_path, monkeypatch):
    (tmp_path / "a.md").write_text("[Dead](lost.md)\n")
    (summary := tmp_path / "summary").write_text("Earlier.\n")
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(summary))
    status, out, err = run_cli("lint", "a.md", "--format", "github", "--lang", "zh")
    assert (status, len(commands(out.strip())), "检查 1 个文件" in err) == (1, 1, True)
    assert summary.read_text("utf-8").startswith("Earlier.\n## rfckit\n")
    assert "文件 `lost.md` 不存在" in summary.read_text("utf-8")
