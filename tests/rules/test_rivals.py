"""Where a statement may be a quotation, an excerpt or a design that was weighed, nothing is an error."""

import pytest

from rfckit.linting.fixing import fix_source


def code(text):
    return f"```python\n{text}\n```\n\n"


HEAD = "# paddle.spread\n\n## Naming and parameters\n\n"
SIGNATURE = "`paddle.spread(x, axis=None, name=None)`\n\n"
LIST = "- x: the values\n- axis: where\n- name: its name\n\n"
DEFINITION = code("def spread(x, axis=None, name=None):\n    return paddle.abs(x)")
RIVALS = [
    code("paddle.spread(x, along=0, trim=0.1, name=None)"),
    code("def spread(x, dims, keep_dim):\n    return paddle.abs(x)"),
    "For comparison:\n\n- x: a\n- axis: b\n- unbiased (bool): c\n- name: d\n\n",
]


@pytest.fixture
def brief(lint_text):
    def lint(text):
        return [(one.severity, one.rule, one.found) for one in lint_text(HEAD + text) if one.severity != "hint"]

    return lint


@pytest.mark.parametrize("rival", RIVALS)
@pytest.mark.parametrize("place", range(4))
def test_a_rival_statement_gives_no_error_and_no_renaming_wherever_it_stands(lint_text, rival, place):
    parts = [SIGNATURE, LIST, DEFINITION]
    findings = lint_text(HEAD + "Next comes this.\n\n".join([*parts[:place], rival, *parts[place:]]))
    assert [finding.message.en for finding in findings if finding.severity == "error"] == []
    assert not any(finding.fix for finding in findings if finding.rule == "param-mismatch")


def test_a_slip_of_the_keys_is_an_error_in_a_second_signature_too(brief):
    text = "`paddle.spread(x, offset, name=None)`\n\n`paddle.spread(x, ofset, name=None)`\n"
    assert brief(text) == [("error", "param-misspelt", "ofset")]


@pytest.mark.parametrize(("line", "severity"), [("...", "warning"), ("x = paddle.abs(x)", "error")])
def test_lines_that_are_left_out_may_bind_a_name(brief, line, severity):
    text = SIGNATURE + code(f"def spread(x, axis=None, name=None):\n    {line}\n    return paddle.max(x, dim)")
    assert brief(text) == [(severity, "param-undefined", "dim")]


@pytest.mark.parametrize(("item", "severity"), [("the left one", "warning"), ("Default: 0.", "error")])
def test_a_further_item_without_a_default_may_be_a_result_or_a_value(brief, item, severity):
    text = SIGNATURE + LIST.replace("- name", f"- left: {item}\n- name")
    assert brief(text) == [(severity, "param-not-in-signature", "left")]


@pytest.mark.parametrize(
    ("text", "severities"),
    [
        ("## Design\n\nThe `trim_ratios` hold one value for each row.", ["warning"]),
        ("## Current state\n\n2.0 版本时已有 `paddle.midrange`。", ["warning"]),
        ("## Current state\n\n已有 `paddle.midrange`。", ["error"]),
        (code("# 迁移前\ny = spread(x, ratio=0.1)"), []),
        ("## Tests\n\n覆盖每个维度（dim）。", []),
    ],
)
def test_a_name_may_be_a_plural_a_gloss_or_of_another_time(brief, text, severities):
    signature = "`paddle.spread(x, axis=None, trim_ratio=0.0, name=None)`\n\n"
    survey = "\n\n## Survey\n\n`torch.spread(input, dim=None)`\n"
    assert [severity for severity, rule, _ in brief(signature + text + survey) if rule != "api-prior-art"] == severities


@pytest.mark.parametrize("pattern", ["[_, *rest]", "{1: _, **rest}", "[_] as rest"])
def test_a_pattern_binds_its_names(brief, pattern):
    body = f"match axis:\n        case {pattern}:\n            return paddle.max(x, rest)"
    assert brief(SIGNATURE + code(f"def spread(x, axis=None, name=None):\n    {body}")) == []


def test_the_fix_for_a_missing_name_keeps_the_signature_and_the_code_alike(lint_text):
    text = HEAD + SIGNATURE + DEFINITION
    [finding] = (one for one in lint_text(text.replace(", name=None", "")) if one.rule == "param-missing-name")
    assert fix_source(finding.source, [finding], lambda source: [], unsafe=True).source.text == text
