"""Every rule's docstring is its test: the bad example is reported, the good one is not, and a fix mends it.

expected/FAMILY/RULE.txt holds the place, the suggestion and the fix for each bad example. To write it, run this file
with RFCKIT_WRITE_EXPECTED=1 and `-k RULE`, and read the result.
"""

import difflib
import os
from pathlib import Path

import pytest

from rfckit.documents.source import Source
from rfckit.linting.fixing import fix_source
from rfckit.linting.manual import fixtures
from rfckit.rules.registry import all_rules

FAMILIES = {"param", "api", "template", "code", "markup", "metadata", "config", "pr", "shipped"}
FILE_NAMES = {"markdown": "rfc.md", "rst": "page.rst", "python": "module.py", "yaml": "config.yaml"}
EXPECTED = Path(__file__).with_name("expected")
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
def lint_as(rule, lint_text, tmp_path):
    """The findings of `rule` alone, for a text in the place of one of its fixtures."""
    for beside in fixtures(rule):
        if beside.role == "file":
            (tmp_path / beside.file_name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / beside.file_name).write_text(beside.text, "utf-8")

    def lint(fixture, text):
        name = fixture.file_name or FILE_NAMES[fixture.language]
        return [finding for finding in lint_text(text, name) if finding.rule == rule.name]

    return lint


@pytest.fixture
def lint(fixture, lint_as):
    return lambda text: lint_as(fixture, text)


def marked(source, span):
    """The lines of `span`, with «» around it."""
    first, last = (source.position(offset).line for offset in span)
    before, after = (
        source.text[source.line_span(first).start : span.start],
        source.text[span.end : source.line_span(last).end],
    )
    return f"line {first}: {before}«{source[span]}»{after}"


def described(finding):
    yield marked(finding.source, finding.span)
    for place in finding.related:
        yield f"  also {marked(place.source or finding.source, place.span)}"
    if finding.suggestion is not None:
        yield f"  suggests {finding.suggestion!r}"
    if finding.fix:
        yield f"  {'safe' if finding.fix.safe else 'unsafe'} fix"
        before, after = (
            source.text.split("\n") for source in (finding.source, finding.source.edited(finding.fix.edits))
        )
        yield from (f"    {line[2:]!r}" for line in difflib.ndiff(before, after) if line.startswith("+"))


@pytest.mark.parametrize("rule", [rule for rule in RULES if rule.kinds], ids=lambda rule: rule.name)
def test_the_bad_examples_give_the_expected_place_suggestion_and_fix(rule, lint_as):
    bad = [fixture for fixture in fixtures(rule) if fixture.role == "bad"]
    lines = (line for fixture in bad for finding in lint_as(fixture, fixture.text) for line in described(finding))
    shown, file = "".join(f"{line}\n" for line in lines), EXPECTED / rule.family / f"{rule.name}.txt"
    if os.environ.get("RFCKIT_WRITE_EXPECTED"):
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(shown, "utf-8")
    assert shown == file.read_text("utf-8")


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
