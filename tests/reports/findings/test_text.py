import json

import pytest

from rfckit.findings import Text
from rfckit.reports.findings import json as json_format
from rfckit.reports.findings.text import render


def test_a_finding_in_full(finding, report):
    shown = render(report(finding(evidence=Text("used by 15 of 18", "18 个中有 15 个"))), "en")
    assert shown.split("\n") == [
        "a.md:2:4: error [markup-link-dead] `leaning` is misspelt",
        "  2 | 参数 leaning 是",
        "    |      ^^^^^^^",
        "    = fix: write `learning`",
        "    = evidence: used by 15 of 18",
        "",
        "Checked 2 files against the index of paddle 3.3.1 (packaged with rfckit). Found 1 error. "
        "`rfckit lint --fix` can fix 1.",
    ]


@pytest.mark.parametrize(
    ("word", "right", "fix"),
    [("b", "", "remove `b`"), ("", "c", "add `c`"), ("  ", "", "correct the white space"), ("", " ", "correct the")],
)
def test_each_kind_of_edit_is_put_in_words(finding, report, word, right, fix):
    assert f"= fix: {fix}" in render(report(finding("a b  ", word, right=right)), "en")


def test_in_chinese(finding, report):
    shown = render(report(finding(evidence=Text("used", "常用"))), "zh")
    assert all(words in shown for words in ("错误", "拼写有误", "修复：改为 `learning`", "依据：常用", "检查 2 个文件"))


@pytest.mark.parametrize(
    ("text", "word", "line", "caret"),
    [
        ("（全角）名字 x", "名字", "（全角）名字 x", "        ^^^^"),
        ("\te\u0301 x", "x", "    e\u0301 x", "      ^"),
        ("\x1b[2J\u202e x", "x", "\\x1b[2J\\u202e x", "              ^"),
        ("a\x0c\u2028 x", "x", "a\\x0c\\u2028 x", "            ^"),
        ("\ufeffa x\r\nb", "x\nb", "a x", "  ^"),
        ("##[error] x", "x", "##\\[error] x", "           ^"),
        ("a" * 500 + "x" + "b" * 500, "x", "..." + "a" * 60 + "x" + "b" * 60 + "...", " " * 63 + "^"),
    ],
)
def test_the_caret_stands_under_the_word(finding, report, text, word, line, caret):
    assert render(report(finding(text, word)), "en").split("\n")[1:3] == [f"  1 | {line}", f"    | {caret}"]


def test_no_line_is_a_workflow_command(finding, report, examples):
    hostile = finding(path=" ::add-mask::x.md", message="a\n::error::b\r::error::c ##[group]")
    for line in render(report(hostile, examples=examples), "en").splitlines():
        assert not line.lstrip().startswith("::")
        assert "##[" not in line


def test_exit_status(finding, report, examples):
    reports = [report(finding(severity=severity)) for severity in ("hint", "warning", "error")]
    reports += [report(), report(examples=examples), report(errors=["b.md: not UTF-8"])]
    assert [each.status("warning") for each in reports] == [0, 1, 1, 0, 1, 2]
    assert [each.status("error") for each in reports] == [0, 0, 1, 0, 1, 2]


def test_json(finding, report, examples):
    written = json_format.render(report(finding(message="##[a]"), examples=examples, errors=["b.md: bad"]), "en")
    read = json.loads(written)
    assert "##[" not in written
    assert read["findings"] == [
        {"path": "a.md", "line": 2, "column": 4, "end_line": 2, "end_column": 11, "rule": "markup-link-dead"}
        | {"severity": "error", "message": "##[a]", "found": "leaning", "suggestion": "learning", "evidence": None}
        | {"related": []}
    ]
    assert (read["checked"], read["errors"], read["index"]["origin"]) == (2, ["b.md: bad"], "packaged")
    assert [(each["line"], each["device"], each["status"]) for each in read["results"]][1] == (3, "sim", "failed")
