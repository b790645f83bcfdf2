import json

from rfckit.reports.findings import sarif


def run_of(report):
    log = json.loads(sarif.render(report, "en"))
    assert log["version"] == "2.1.0"
    [run] = log["runs"]
    return run


def test_a_result_with_its_rule_and_its_fix(finding, report):
    run = run_of(report(finding("\ufeff😀 leaning\r\n", path="设计 a#b:c.md", severity="hint", right="x\ny")))
    [result], [rule] = run["results"], run["tool"]["driver"]["rules"]
    artifact = {"uri": "%E8%AE%BE%E8%AE%A1%20a%23b%3Ac.md", "uriBaseId": "%SRCROOT%"}
    region = {"startLine": 1, "startColumn": 3, "endLine": 1, "endColumn": 10}
    assert (run["columnKind"], result["level"], result["ruleId"]) == ("unicodeCodePoints", "note", rule["id"])
    assert result["locations"] == [{"physicalLocation": {"artifactLocation": artifact, "region": region}}]
    replacement = {"deletedRegion": region, "insertedContent": {"text": "x\r\ny"}}
    assert result["fixes"] == [{"artifactChanges": [{"artifactLocation": artifact, "replacements": [replacement]}]}]
    assert all(rule[field]["text"] for field in ("shortDescription", "fullDescription", "help"))


def test_text_is_no_placeholder_and_no_link(finding, report):
    [result] = run_of(report(finding(message="{0} [a](https://b)", fix=None, suggestion=None)))["results"]
    assert result["message"] == {"text": "{{0}} \\[a\\](https://b)"}


def test_unreadable_files_and_failed_examples(report, examples):
    run = run_of(report(errors=["b.md: not UTF-8"], examples=examples))
    notification = {"level": "error", "message": {"text": "b.md: not UTF-8"}}
    assert run["invocations"] == [{"executionSuccessful": False, "toolExecutionNotifications": [notification]}]
    assert [result["ruleId"] for result in run["results"]] == [rule["id"] for rule in run["tool"]["driver"]["rules"]]


def test_past_the_limit_the_least_severe_go(finding, report, monkeypatch):
    monkeypatch.setattr(sarif, "MAX_RESULTS", 2)
    run = run_of(report(finding(severity="hint"), finding(severity="warning"), finding()))
    assert [result["level"] for result in run["results"]] == ["error", "warning"]
    assert "left out" in run["invocations"][0]["toolExecutionNotifications"][0]["message"]["text"]
