import json

import pytest

from rfckit.documents.source import Edit, Span
from rfckit.findings import Fix
from rfckit.reports.findings.rdjson import render


def diagnostics(report):
    return json.loads(render(report, "en"))["diagnostics"]


def accepted(saved, suggestion):
    """What a click on the suggestion does to the file's bytes."""
    lines = saved.encode().split(b"\n")
    start, end = (
        sum(len(line) + 1 for line in lines[: place["line"] - 1]) + place["column"] - 1
        for place in suggestion["range"].values()
    )
    return (saved.encode()[:start] + suggestion["text"].encode() + saved.encode()[end:]).decode()


@pytest.mark.parametrize("text", ["参数😀 leaning 是\n", "\ufeff参数 leaning", "\ufeffa\r\n\xa0é\tleaning\r\n"])
def test_a_suggestion_does_what_the_fix_does(finding, report, text):
    [diagnostic] = diagnostics(report(finding(text)))
    [suggestion] = diagnostic["suggestions"]
    assert accepted(text, suggestion) == text.replace("leaning", "learning")
    assert diagnostic["location"] == {"path": "a.md", "range": suggestion["range"]}
    assert (diagnostic["severity"], diagnostic["code"]) == ("ERROR", {"value": "markup-link-dead"})


def test_a_fix_of_several_edits_is_one_click_or_none(finding, report):
    def rename(text):
        fix = Fix(tuple(Edit(Span(at, at + 1), "axis") for at in (text.rindex("x"), text.index("x"))))
        return diagnostics(report(finding(text, "x", fix=fix)))[0]["suggestions"]

    [suggestion] = rename("f(x)\xa0中\n- x: 轴")
    assert accepted("f(x)\xa0中\n- x: 轴", suggestion) == "f(axis)\xa0中\n- axis: 轴"
    assert rename("x" + "\n" * 100 + "x") == []


def test_a_message_is_no_markup(finding, report, examples):
    ours, failed = diagnostics(report(finding(message="<img src=x> [a](b)"), examples=examples))
    assert ours["message"].startswith("\\<img src=x\\> \\[a\\](b)")
    assert failed["location"] == {"path": "a|b.md", "range": {"start": {"line": 5}}}
