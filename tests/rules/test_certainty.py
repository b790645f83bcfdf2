"""An error is never wrong, and findings never contradict each other."""

import itertools
from pathlib import Path

import pytest

from rfckit.linting.fixing import fix_source

INPUTS = Path(__file__).with_name("inputs")
HEAD = "# paddle.spread\n\n## Naming and parameters\n\n"
SIGNATURE = "`paddle.spread(x, axis=None, name=None)`\n\n"


def code(text):
    return f"```python\n{text}\n```\n\n"


@pytest.fixture
def brief(lint_text):
    def lint(text, name="rfc.md"):
        findings = (finding for finding in lint_text(text, name) if finding.severity != "hint")
        return [(finding.severity, finding.rule, finding.found, finding.suggestion) for finding in findings]

    return lint


@pytest.mark.parametrize("file", sorted((INPUTS / "right").iterdir()), ids=lambda file: file.stem)
def test_a_right_rfc_gets_no_finding(brief, file):
    assert brief(file.read_text("utf-8")) == []


@pytest.mark.parametrize(
    "text",
    [
        "`paddle.spread(x: Tensor, name: str = None, optional)`\n\n- x: the values\n- name: its name\n",
        SIGNATURE
        + code("def spread(x, axis=None, name=None):\n    return paddle.stack(OrderedDict(x, axis))")
        + "## Survey\n\n"
        + code("class Spread(OrderedDict):\n    pass"),
        code("@dataclass\nclass Other:\n    size: int") + SIGNATURE,
    ],
)
def test_what_only_looks_like_a_parameter_is_none(brief, text):
    assert brief(HEAD + text) == []


@pytest.mark.parametrize(
    "text",
    [
        code("def spread(a, along, ddof=0, out=None):\n    return a"),
        "It follows NumPy here.\n\n" + code("def spread(x, axis=0, name=None):\n    return x"),
        "`paddle.spread(x, axis=0, name=None)`",
        "- `x`: the values\n- `axis`: where\n- `name`: its name\n- `inf` is dropped first\n",
    ],
)
def test_split_evidence_or_a_possible_quotation_is_only_a_warning(brief, text):
    assert {severity for severity, *_ in brief(HEAD + SIGNATURE + text)} == {"warning"}


def test_a_signature_is_not_told_to_follow_a_slip_in_its_list(brief):
    text = f"{HEAD}`paddle.spread(x, values, name=None)`\n\n- x: a\n- value: b\n- name: c\n"
    assert brief(text) == [("error", "param-misspelt", "value", "values")]


def test_no_two_findings_ask_for_opposite_things(lint_text):
    names, endings = ("axis", "dim"), ("", ", name", ", name=None")
    for stated, defined, listed, ending, code_ending in itertools.product(names, names, names, endings, endings):
        signature = f"`paddle.spread(x, {stated}=None{ending})`\n\n- x: a\n- {listed}: b\n- name: c\n\n"
        text = HEAD + signature + code(f"def spread(x, {defined}=None{code_ending}):\n    return paddle.abs(x)")
        findings = [finding for finding in lint_text(text) if finding.rule.startswith("param-")]
        wanted = {finding.suggestion for finding in findings} - {None}
        refused = {finding.found for finding in findings if finding.rule != "param-undocumented"}
        assert wanted.isdisjoint(refused), text
        assert not ("name=None" in wanted and any(f.found == "name" and not f.suggestion for f in findings)), text


def test_a_list_that_two_apis_share_is_not_both_a_model_and_a_fault(brief):
    text = (
        "# paddle.nn.functional.spread and paddle.nn.Spread\n\n## Naming\n\n"
        "`paddle.nn.functional.spread(x, margin, ratio, name=None)`\n\n`paddle.nn.Spread(margin, ratio, name=None)`\n\n"
        "- x: a\n- margin: b\n- share: c\n- name: d\n\n"
    )
    findings = brief(text + code("def spread(x, margin, share, name=None):\n    return paddle.abs(x)"))
    assert len({(found, right) for _, _, found, right in findings} & {("ratio", "share"), ("share", "ratio")}) == 1


@pytest.mark.parametrize(
    "signature", [code("def spread(x, axis=None):\n    return paddle.abs(x)"), "`spread(x, axis=None)`"]
)
def test_name_is_missed_in_any_form_of_signature(brief, signature):
    assert brief(HEAD + signature) == [("warning", "param-missing-name", None, "name=None")]


def test_one_signature_gets_one_difference_from_the_release(lint_text):
    text = "# paddle.nanmean\n\n`paddle.nanmean(values, along=0, keepdim=True, name=None)`\n"
    [finding] = [finding for finding in lint_text(text) if finding.rule == "shipped-differs"]
    assert finding.suggestion.startswith("paddle.nanmean(x, axis=None, keepdim=False")
    assert len(finding.related) >= 3


def test_a_misspelling_that_is_no_name_is_fixed_beside_the_right_one(lint_text):
    api = "paddle.optimizer.lr.Wave"
    text = f"# {api}\n\n`{api}(learning_rate, period)`\n\n" + "- `{}` - a\n- `period` - b\n"
    for written, fixed in (("leaning_rates", "learning_rate"), ("learning_rates", "learning_rates")):
        findings = lint_text(text.format(written))
        result = fix_source(findings[0].source, findings, lambda source: lint_text(source.text), unsafe=False)
        assert result.source.text == text.format(fixed)


def test_an_api_that_is_said_to_exist_must(brief):
    text = (INPUTS / "wrong/cites-what-is-not-there.md").read_text("utf-8")
    assert brief(text) == [("error", "api-unknown", "paddle.eigh", "paddle.linalg.eigh")]
    assert brief(text.replace("已经实现", "将由另一任务提供")) == []
    english = f"{HEAD}{SIGNATURE}## Schedule\n\n`paddle.eigh` already exists, so a week is enough.\n"
    assert [found for _, _, found, _ in brief(english)] == ["paddle.eigh"]


def test_a_path_with_a_space_is_shown_as_text(brief):
    text = (INPUTS / "wrong/path-with-a-space.md").read_text("utf-8")
    assert brief(text) == [("error", "markup-link-dead", "images/loss curve.png", "images/loss%20curve.png")]
    assert brief("`![a](b c.png)`, f[i](a + b) and [a](https://example.org 'see b.png')") == []


def test_a_label_of_myst_is_an_anchor(brief):
    page = "---\nfile_format: mystnb\n---\n\n# Guide\n\nSee [the sum](#adding-up).\n\n(adding-up)=\n\n## How to add\n"
    assert brief(page) == []
    assert [found for _, _, found, _ in brief(page.replace("(adding-up)=", ""))] == ["#adding-up"]


@pytest.mark.parametrize(
    ("header", "fields", "found"),
    [
        ("@dataclass\nclass Box:", "height: int", ["hieght"]),
        ("@dataclasses.dataclass(frozen=True)\nclass Box:", "height: int = field(default=1)", ["hieght"]),
        ("@dataclass\nclass Box:", "hieght: int\n    count: ClassVar[int]\n    area: int = field(init=False)", []),
        ("@dataclass\nclass Box(Base):", "width: int", []),
        ("class Box:", "height: int", []),
    ],
)
def test_the_fields_of_a_dataclass_are_its_parameters(brief, header, fields, found):
    module = f'{header}\n    """A box.\n\n    Args:\n        hieght (int): The height.\n    """\n\n    {fields}\n'
    assert [name for severity, _, name, _ in brief(module, "box.py") if severity == "error"] == found


def test_a_proposed_dataclass_is_held_to_its_signature(brief):
    text = "# paddle.io.Window\n\n## Naming\n\n`paddle.io.Window(size, stride=1)`\n\n"
    findings = brief(text + code("@dataclass\nclass Window:\n    size: int\n    stride: int = 2"))
    assert findings == [("error", "param-default", "2", "1")]


@pytest.mark.parametrize(
    ("body", "found"),
    [
        ("return paddle.cast(x, dtype) * margin_of_error", ["dtype", "margin_of_error"]),
        ("# ...\n    return out", []),
        ("return functools.reduce(helper(x), F.relu, math.pi, LIMIT)", []),
        ("return [value for value in x if (last := value)] + [last]", []),
    ],
)
def test_the_design_reads_only_what_something_gives_it(brief, body, found):
    findings = brief(HEAD + SIGNATURE + code(f"def spread(x, axis=None, name=None):\n    {body}"))
    assert [name for _, _, name, _ in findings] == found


def test_a_link_that_works_on_a_site_but_not_on_github_is_only_a_warning(brief, tmp_path):
    (tmp_path / "other.md").write_text("# Other\n")
    findings = brief("# Notes\n\n## The plan { #plan }\n\n[a](#plan) [b](./other) [c](./gone)\n")
    assert [severity for severity, *_ in findings] == ["warning", "warning", "error"]


@pytest.mark.parametrize(
    "text",
    [
        "## 飞桨现状\n\n现有的 API 不包括 `paddle.nanmin`。已有用户请求 `paddle.nanargmax`。",
        "## Current state\n\nExisting workarounds need something like `paddle.nanmin`.",
        "## 飞桨现状\n\n已有 `paddle.nn.MaxPool*D`、`paddle.nn.functional.max_pool{1,2}d`。",
        "## 飞桨现状\n\n已有 `paddle.nn.functional.adaptive_*`。",
        "## Survey\n\nThere are `torch.nn.MaxPoolNd` and `np.nanmax(values, axis=None)`.",
        "It reduces `x` along `axis`. The parameter `value` of `prob` may be negative.",
        "调用 `paddle.nn.functional.avg_pool2d`。内部固定 `ceil_mode` 参数为 False。",
        code("def spread(x, axis=None, name=None):\n    return x.clip(-inf, pi)"),
        "```yaml\n- op : spread\n  args : (Tensor x, int axis, str names)\n```",
    ],
)
def test_right_text_is_not_blamed(brief, text):
    assert brief(HEAD + SIGNATURE + text) == []


def test_each_name_in_a_list_of_existing_apis_must_exist(brief):
    text = f"{HEAD}{SIGNATURE}## 飞桨现状\n\n已有的 API 如 `paddle.amax`、`paddle.nanmaximum`。\n"
    assert [found for _, _, found, _ in brief(text)] == ["paddle.nanmaximum"]


def test_a_signature_is_not_told_to_follow_its_alias(brief):
    text = HEAD + SIGNATURE + "The alias `along` works too.\n\n" + code("def spread(x, along=None, name=None): ...")
    assert brief(text) == [("warning", "param-mismatch", "along", "axis")]


def test_code_that_reads_a_parameter_must_take_it(brief):
    text = "# paddle.spread\n\n## Current state\n\n" + code("def spread(x):\n    return paddle.amax(x, axis)")
    assert brief(f"{text}## Design\n\n{SIGNATURE}") == [("warning", "param-undefined", "axis", None)]


def test_a_wrong_name_is_reported_in_the_list_of_each_api(lint_text):
    blocks = (f"`paddle.{api}(x, axis=None, name=None)`\n\n- x: a\n- Axis: b\n- name: c\n\n" for api in ("lo", "hi"))
    findings = lint_text("# paddle.lo and paddle.hi\n\n## Naming\n\n" + "".join(blocks))
    first, second = (finding for finding in findings if finding.rule == "param-misspelt")
    assert first.span != second.span
    assert first.fix == second.fix


def test_one_rename_mends_a_name_and_its_misspelling(lint_text):
    text = HEAD + "`paddle.spread({}, name=None)`\n\n- {}: a\n- name: b\n"
    rename, slip = lint_text(text.format("input", "Input"))
    assert rename.source.edited(rename.fix.edits).text == text.format("x", "x")
    assert "`x`" in slip.evidence.en


@pytest.mark.parametrize(("link", "heading"), [("rfc.md#dim", "dim"), ("rfc.md#design", "axis"), ("#dim", "axis")])
def test_a_fix_keeps_a_heading_that_another_page_links_to(lint_text, tmp_path, link, heading):
    text = HEAD + "`paddle.spread(x, {}=None, name=None)`\n\n### `{}`\n\n## Design\n"
    (tmp_path / "rfc.md").write_text(text.format("dim", "dim"))
    (tmp_path / "other.md").write_text(f"See [it]({link}).\n")
    [finding] = lint_text(text.format("dim", "dim"))
    assert finding.source.edited(finding.fix.edits).text == text.format("axis", heading)


def test_a_slip_in_a_linked_heading_is_reported_without_a_fix(lint_text, tmp_path):
    text = "# Types\n\n## On flaot32\n"
    (tmp_path / "rfc.md").write_text(text)
    assert lint_text(text)[0].fix
    (tmp_path / "other.md").write_text("[types]: ./rfc.md#on-flaot32\n")
    assert lint_text(text)[0].fix is None


def test_a_misspelt_field_is_found_in_its_docstring(brief):
    text = (INPUTS / "wrong/misspelt_field.py.txt").read_text("utf-8")
    assert brief(text, "box.py") == [("error", "param-not-in-signature", "hieght", "height")] * 2


def test_a_list_that_outvotes_a_method_is_not_told_to_follow_it(brief):
    text = "`paddle.spread(x, axis=0, name=None)` and `Tensor.spread(axis=1, name=None)`\n\n"
    findings = brief(HEAD + text + "- x: a\n- axis: b. Default: 0.\n- name: c\n")
    assert [(found, right) for _, _, found, right in findings] == [("1", "0")]


def test_a_data_type_is_not_corrected_in_an_address_or_a_variable(brief):
    text = "# Notes\n\n[a](https://example.org/unit8), `notes/unit16.md` and int8/flaot32.\n\n" + code("unit32 = 3")
    assert [found for _, _, found, _ in brief(text)] == ["flaot32"]


def test_a_rename_leaves_the_address_of_a_picture(lint_text, tmp_path):
    text = HEAD + "`paddle.spread(x, {0}=None, name=None)`\n\n沿 {0} 计算：![图](dim.png)\n"
    (tmp_path / "dim.png").touch()
    [finding] = lint_text(text.format("dim"))
    assert finding.source.edited(finding.fix.edits).text == text.format("axis")


@pytest.mark.parametrize(("attribute", "found"), [("dim", ["self.dim"]), ("axis", []), ("training", [])])
def test_a_class_reads_the_counterparts_attribute(brief, attribute, found):
    text = "# paddle.nn.Spread\n\n## Survey\n\n`torch.nn.Softmin(dim=None)`, or `Spread(dim)` in JAX.\n\n## Design\n\n"
    head = "class Spread(paddle.nn.Layer):\n    def __init__(self, axis, name=None):\n        super().__init__(axis)\n"
    findings = brief(text + code(f"{head}    def forward(self, x):\n        return x.max(self.{attribute})"))
    assert [name for _, rule, name, _ in findings if rule == "code-name-undefined"] == found


def test_a_table_of_another_framework_s_names_is_no_list_of_parameters(brief):
    text = f"{HEAD}`paddle.spread(x, axis=None, keepdim=False, name=None)`\n\n"
    rows = "|---|---|---|\n| x | a | the input |\n| keepdim | keepdims | only the name differs |\n"
    assert brief(f"{text}| Paddle | NumPy | Note |\n{rows}") == []
    assert "param-undocumented" in str(brief(f"{text}| Name | NumPy | Note |\n{rows}"))


@pytest.mark.parametrize(("year", "hints"), [(2019, 1), (2999, 0)])
def test_only_an_older_rfc_can_have_been_released_under_another_name(lint_text, year, hints):
    findings = lint_text("# paddle.matrix_exp\n\n`paddle.matrix_exp(x, name=None)`\n", f"{year}0101_matrix_exp.md")
    assert sum(finding.rule == "shipped-differs" for finding in findings) == hints
