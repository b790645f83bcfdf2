"""Every rule's docstring is its test: the bad example is reported, the good one is not, and a fix mends it."""

import pytest

from rfckit.documents.source import Source
from rfckit.linting.fixing import fix_source
from rfckit.linting.manual import fixtures
from rfckit.rules.registry import all_rules

FAMILIES = {"param", "api", "template", "code", "markup", "config", "pr", "shipped"}
FILE_NAMES = {"markdown": "rfc.md", "rst": "page.rst", "python": "module.py", "yaml": "config.yaml"}
RULES = all_rules().values()


def examples(role):
    """Rules that read no file, such as those on a pull request's description, are tested with the gate."""
    return pytest.mark.parametrize(
        ("rule", "fixture"),
        [
            pytest.param(rule, each, id=rule.name)
            for rule in RULES
            if rule.kinds
            for each in fixtures(rule)
            if each.role == role
        ],
    )


@pytest.fixture
def lint(rule, fixture, lint_text, tmp_path):
    """The findings of `rule` alone, for a text in the fixture's place."""
    for beside in fixtures(rule):
        if beside.role == "file":
            (tmp_path / beside.file_name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / beside.file_name).write_text(beside.text, "utf-8")
    name = fixture.file_name or FILE_NAMES[fixture.language]
    return lambda text: [finding for finding in lint_text(text, name) if finding.rule == rule.name]


@pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule.name)
def test_a_rule_documents_itself(rule):
    assert rule.family in FAMILIES
    assert rule.summary.endswith(".")
    assert {fixture.role for fixture in fixtures(rule)} >= {"bad", "good"}


@examples("bad")
def test_the_bad_example_is_reported_in_both_languages(fixture, lint):
    findings = lint(fixture.text)
    assert findings
    for finding in findings:
        assert 0 <= finding.span.start <= finding.span.end <= len(fixture.text)
        assert any("一" <= character <= "鿿" for character in finding.message.zh)


@examples("good")
def test_the_good_example_is_not_reported(fixture, lint):
    assert [finding.message.en for finding in lint(fixture.text)] == []


@examples("bad")
def test_fixes_mend_the_bad_example_the_same_way_as_windows_saves_it(fixture, lint):
    def windows(text):
        return "\ufeff" + text.replace("\n", "\r\n")

    def outcome(text):
        findings = lint(text)
        fixed = fix_source(
            Source(findings[0].source.path, text), findings, lambda source: lint(source.saved), unsafe=True
        )
        assert not any(finding.fix for finding in fixed.findings)
        return [(finding.span, finding.message) for finding in findings], fixed.source.saved

    findings, fixed = outcome(fixture.text)
    assert outcome(windows(fixture.text)) == (findings, windows(fixed))
