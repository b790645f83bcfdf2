"""Pages and docstrings, without the run of `verify` that the tests need."""

import ast
import random
import re
from pathlib import Path
from textwrap import indent

import cmarkgfm
import pytest
import xdoctest.core
from bs4 import BeautifulSoup
from docutils import nodes
from docutils.core import publish_doctree

from rfckit.analysis.analysis import Analysis
from rfckit.documents.read import read_document
from rfckit.documents.source import Source
from rfckit.documents.tree import DiskTree
from rfckit.export.differences import differences_page
from rfckit.export.module import paddle_module
from rfckit.export.page import page_path, reference_page
from rfckit.export.rest import Converter
from rfckit.export.subjects import exported_apis, implementation_code
from rfckit.project import load_project
from rfckit.verify.pairings import Pairing, Param
from rfckit.verify.results import LawResult

RFC = """\
# paddle.foo

| API name | paddle.foo |
|---|---|
| Reference | foo.py |

## Naming and parameters

`paddle.foo(x, alpha=1.0, name=None)`

Scales `x`:

$$
y = \\alpha x
$$

- `x` (Tensor): the input.
- `alpha` (float, optional): the factor.
- `name` (str): a name.

Returns: the scaled tensor.

```python
>>> print(paddle.foo(2))
2.0
```
"""
CODE = "def foo(x, alpha=1.0, name=None):\n    return x * alpha\n"


@pytest.fixture
def export(tmp_path, catalogue):
    def texts(rfc=RFC, code=CODE):
        (tmp_path / "foo.py").write_bytes(code.encode())
        analysis = Analysis(Source(tmp_path / "rfc.md", rfc), load_project(start=tmp_path), DiskTree())
        module, _ = implementation_code(analysis)
        apis = exported_apis(analysis, module)
        return {str(page_path(api)): reference_page(api) for api in apis} | {
            "code": paddle_module(module, apis, [], catalogue)
        }

    return texts


def paragraph_as_rest(markdown):
    return Converter(read_document(Source(Path("a.md"), markdown)))(markdown)


def run(code):
    """Without Paddle, which takes seconds to import."""
    exec(code.replace("from paddle import Tensor", ""), module := {})
    return module


def docstring_of(code, name="foo"):
    return next(ast.get_docstring(node) for node in ast.parse(code).body if getattr(node, "name", "") == name)


def test_an_english_rfc_fills_the_docstring_and_leaves_gaps_on_the_page_that_lint_reports(export, lint_text):
    files = export()
    docstring = docstring_of(files["code"])
    assert docstring.startswith(
        "Scales ``x``:\n\n.. math::\n\n    y = \\alpha x\n\nArgs:\n    x (Tensor): the input.\n"
    )
    assert "    alpha (float, optional): the factor. Default: 1.0.\n" in docstring
    assert "Returns:\n    the scaled tensor.\n" in docstring
    assert lint_text(files["code"], "foo.py") == []
    page = files["foo_cn.rst"]
    assert "TODO(rfckit): 请翻译：the factor." in page
    assert "y = \\alpha x" in page
    assert [each.rule for each in lint_text(page, "foo_cn.rst") if each.severity != "hint"] == ["template-gap"] * 4


def test_a_chinese_rfc_leaves_gaps_in_the_docstring_unless_the_reference_has_the_text(export, lint_text):
    rfc = RFC.replace("Scales", "缩放").replace("the input.", "输入").replace("the factor.", "系数")
    rfc = rfc.replace("Returns: the scaled tensor.", "### 返回值\n\n缩放的结果。")
    files = export(
        rfc, CODE.replace("    return", '    """Scales.\n\n    Args:\n        x: The input.\n    """\n    return')
    )
    assert "TODO" not in files["foo_cn.rst"]
    assert "- **alpha** (float，可选) - 系数。默认值为 1.0。" in files["foo_cn.rst"]
    gaps = [each.source.text[each.span.start :].partition("\n")[0] for each in lint_text(files["code"], "foo.py")]
    assert gaps == ["TODO(rfckit): translate: 系数. Default: 1.0.", "TODO(rfckit): translate: 缩放的结果。"]


@pytest.mark.parametrize(
    "code",
    [
        "def foo(x, alpha=1.0, name=None): return x * alpha\n",
        'def foo(x, alpha=1.0, name=None): "Old."; return x * alpha\n',
        "\ufeffdef foo(x, alpha=1.0, name=None):\r\n\t# Comment.\r\n\treturn x * alpha\r\n",
        "def foo(x, alpha=1.0, name=None):\n    @staticmethod\n    def inner(): ...\n    return x * alpha\n",
    ],
)
@pytest.mark.parametrize("text", ["the factor.", 'the """ factor.', "the \"\"\" and ''' and `\\n` factor."])
def test_any_text_and_any_layout_give_the_same_code(export, code, text):
    written = export(RFC.replace("the factor.", text), code)["code"]
    module = run(written)
    assert module["foo"](2, 3) == 6
    assert text.replace("`", "``") in module["foo"].__doc__


def test_xdoctest_runs_every_form_of_example(export):
    examples = """
```python
import paddle

def twice(
    x,
):

    return paddle.foo(x, 2)

twice(paddle.foo(0))
```

<!-- rfckit: continue -->
```python
>>> print(twice(1), end="\\n\\n3\\n")  # doctest: +EXACT, +ELLIPSIS
2
<BLANKLINE>
3
>>> print(paddle.foo(None))  # doctest: +SKIP
```

```python
import matplotlib, paddle
paddle.foo(1)
```

```python
>>> import paddle
>>> paddle.bar(1)
```
"""
    code = export(RFC + examples)["code"]
    module = run(code)
    docstring = docstring_of(code).replace(">>> import paddle", ">>> pass")
    assert "+SKIP('TODO(rfckit)" in docstring
    assert not re.search("EXACT|import matplotlib|bar", docstring)
    assert re.search(r"TODO.*example at line \d+ of the RFC imports\s+matplotlib", docstring)
    assert docstring.count(":name: example-") == 2
    (doctest,) = xdoctest.core.parse_docstr_examples(docstring, style="freeform")
    doctest.mode = "native"
    doctest.global_namespace["paddle"] = type("paddle", (), {"foo": module["foo"]})
    assert doctest.run(verbose=0, on_error="raise")["passed"]
    assert "".join(doctest.logged_stdout.values()).split() == ["2.0", "2", "3"]


def test_a_family_from_new_is_exported_with_each_text_written_once(run_cli, export, tmp_path, catalogue):
    rfc, code = (
        (tmp_path / name).read_text("utf-8")
        for name in run_cli("new", "paddle.nn.FooLoss(margin=1.0, name=None)", "--lang", "zh")[1].split()
    )
    rfc = re.sub("TODO[： ]", "", rfc).replace("foo_loss_reference", "foo")
    files = export(rfc, code.replace("TODO(rfckit): ", ""))
    assert set(files) == {"nn/FooLoss_cn.rst", "nn/functional/foo_loss_cn.rst", "code"}
    assert "形状\n::::::::::::\n\n    - **input** (Tensor) - 它的含义。" in files["nn/FooLoss_cn.rst"]
    assert "margin (float, optional): its meaning. Default: 1.0." in docstring_of(files["code"], "FooLoss")
    assert not any("TODO(rfckit)" in text for text in files.values())


def test_an_rfc_without_a_reference_gets_a_stub_and_a_failing_test(run_cli, tmp_path, catalogue):
    (tmp_path / "rfc.md").write_text(RFC.replace("| Reference | foo.py |\n", ""))
    status, _, err = run_cli("export", "rfc.md", "out")
    assert (status, "no reference implementation of `foo`" in err) == (0, True)
    assert "raise NotImplementedError" in (tmp_path / "out/foo.py").read_text("utf-8")
    assert "self.fail(" in (tmp_path / "out/test_foo.py").read_text("utf-8")


def test_prose_becomes_no_example_and_a_chinese_note_is_not_lost(export):
    rfc = RFC.replace("Scales `x`:", "Scales " + ">>> xy " * 60)
    docstring = docstring_of(export(rfc, 'def foo(x):\n    """Short.\n\n    Note:\n        小心。\n    """\n')["code"])
    assert docstring.count("\n>>>") == 0
    assert "Note:\n    TODO(rfckit): translate: 小心。" in docstring
    assert publish_doctree(paragraph_as_rest("``` b`` *c* ```")).astext() == "b`` *c*"


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({}, "No such file"),
        ({"rfc.md": "# Notes\n"}, "proposes no API"),
        ({"rfc.md": RFC}, "foo.py: No such file"),
        ({"rfc.md": RFC, "foo.py": "def foo("}, "not valid Python"),
        ({"rfc.md": RFC, "foo.py": CODE, "rfckit.toml": 'package = "numpy"'}, "Paddle's conventions"),
        ({"rfc.md": RFC, "foo.py": CODE, "out": "a file"}, "out: exists already"),
    ],
)
def test_what_cannot_be_exported_is_refused_with_its_cause(run_cli, tmp_path, files, cause):
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    status, _, err = run_cli("export", "rfc.md", "out")
    assert (status, cause in err) == (2, True)
    assert {file.name for file in tmp_path.iterdir()} == set(files)


def test_a_paragraph_shows_the_same_text_in_rest_as_on_github():
    pieces = [
        "中文",
        "word",
        " ",
        "（",
        "）",
        "，",
        "(",
        ")",
        "`a_b`",
        " **粗** ",
        " *it* ",
        "x_ ",
        r"\*",
        "|",
        r"\\",
        "::",
    ]
    pieces += [" [名](https://example.org/a) ", " [file](a.py) ", "\n文", " 1. ", " .. "]
    chance = random.Random(0)
    for _ in range(150):
        markdown = "甲" + "".join(chance.choices(pieces, k=6)).replace("``", "`、`")
        tree = publish_doctree(paragraph_as_rest(markdown), settings_overrides={"halt_level": 2})
        shown = BeautifulSoup(cmarkgfm.markdown_to_html(markdown), "html.parser").get_text()
        assert "".join(tree.astext().split()) == "".join(shown.split()), markdown


MARKDOWN_PARTS = [
    "{0} *{1}* `{2}`\n{3}。",
    "- {0}\n  - {1}\n\n    {2}\n- {3}",
    "1. {0} {1}\n2. {2} {3}",
    "$$\n{0} + {1}\n= {2} {3}\n$$",
    "| {0} | {1} |\n|---|---|\n| {2} | {3} |",
    "> [!WARNING]\n> {0} {1}\n>\n> - {2} {3}",
    "```text\n{0} {1}\n  {2} {3}\n```",
    "{0} ![{1}](a.png) <b>{2}</b> ~~{3}~~",
    "{0}[^{1}] [{2}][{3}]\n\n[^{1}]: {1} {3}\n\n[{3}]: https://example.org",
    "<div align=center>{0} {1}<br>{2} {3}</div>",
    "Returns: {0} {1}\n\n- {2} {3}",
    "形状：\n\n- input：{0} {1}\n- output：{2} {3}",
]
DOCSTRING_PARTS = [
    "{0} {1}\n{2} {3}.",
    "Note:\n    {0} {1}\n\n    - {2}\n    - {3}",
    "Args:\n    x (Tensor): {0}\n        {1}.\n\n        - {2}\n        - {3}",
    "Keyword Args:\n    out (Tensor): {0} {1}\n    where: {2} {3}",
    "Returns:\n    {0} {1}\n\n    .. math::\n\n        {2} = {3}",
    ".. warning::\n\n    {0} {1} {2} {3}",
    "Examples:\n    {0} {1}:\n\n    .. code-block:: python\n\n        {2} = 1\n\n    {3}.",
    ":param alpha: {0} {1}\n    {2}\n:returns: {3}",
]


def generated(chance, parts, words, count):
    return "\n\n".join(part.format(*(next(words) for _ in range(4))) for part in chance.sample(parts, count))


def built(page):
    """As Sphinx would, but for the directives and roles that only it knows. docutils raises at a warning."""
    plain = re.sub(r":ref:`(\w+)`", r"\1", re.sub(r"(?m)^\.\. py:.*", "", page)).replace(":: pycon", ":: text")
    return publish_doctree(plain, settings_overrides={"halt_level": 2, "syntax_highlight": "none"})


@pytest.mark.parametrize("seed", range(25))
def test_every_word_is_in_the_export_or_in_a_gap_and_the_page_builds(export, seed):
    chance = random.Random(seed)
    words = (f"{chance.choice(['w', '字w'] if seed % 2 else 'w')}{number}z" for number in range(1000))
    before, after = generated(chance, MARKDOWN_PARTS[:-2], words, 3), generated(chance, MARKDOWN_PARTS, words, 3)
    choices = indent(generated(chance, MARKDOWN_PARTS[1:4], words, 1), "  ")
    rfc = RFC.replace("Scales `x`:", before).replace("the factor.", f"one of:\n\n{choices}\n")
    rfc = rfc.replace("Returns: the scaled tensor.", after)
    docstring = indent(generated(chance, DOCSTRING_PARTS, words, 4), "    ")
    code = CODE.replace("    return", f'    """Scales.\n\n{docstring}\n    """\n    return')
    files = export(rfc, code)
    shown = built(files["foo_cn.rst"]).astext() + docstring_of(files["code"])
    assert set(re.findall(r"w\d+z", rfc + code)) - set(re.findall(r"w\d+z", shown)) == set()


@pytest.mark.parametrize("part", ["<details><summary>Why</summary>Because.</details>", "TODO: Because."])
def test_a_gap_in_a_description_does_not_cost_the_rest_of_it(export, part):
    docstring = docstring_of(export(RFC.replace("Scales `x`:", f"Scales `x`.\n\n{part}"))["code"])
    assert ("Scales ``x``." in docstring, "Because." in docstring) == (True, True)


SIGNATURE = "`paddle.foo(x, alpha=1.0, name=None)`"


@pytest.mark.parametrize(
    "section",
    [
        f"逐个缩放。\n\nAPI 设计为：\n\n{SIGNATURE}",
        f"{SIGNATURE} 逐个缩放",
        f"{SIGNATURE}\n\n逐个缩放参数。",
        f"{SIGNATURE}\n\n$x$ 被逐个缩放。",
        f"{SIGNATURE}\n\n- 参数\n  - x (Tensor)：输入。\n  - alpha (float)：系数。\n  - 逐个缩放。",
        f"{SIGNATURE}\n\n|参数|说明|\n|-|-|\n|x|输入。|\n|alpha|系数。|\n|返回值|逐个缩放|",
    ],
)
def test_a_description_arrives_wherever_it_stands_in_its_section(export, section):
    page = built(export(RFC.partition(SIGNATURE)[0] + section + "\n")["foo_cn.rst"]).astext()
    assert [page.count(text) for text in ("逐个缩放", "设计为", ":math:")] == [1, 0, 0]
    assert page.count("系数") == section.count("系数")


def test_lists_and_formulas_keep_their_structure(export):
    rfc = RFC.replace("the factor.", "取值为:\n  - `2.0`：Tensor加倍\n  - `3.0`：三倍")
    docstring = '    """Scales.\n\n    Returns:\n        As in\n\n        .. math::\n\n            z = 2\n    """\n'
    page = built(
        export(rfc.replace("Returns: the", "The"), CODE.replace("    return", f"{docstring}    return"))["foo_cn.rst"]
    )
    (choices,) = (node for node in page.findall(nodes.bullet_list) if isinstance(node.parent, nodes.list_item))
    assert [item.astext() for item in choices] == ["2.0：Tensor 加倍", "3.0：三倍"]
    assert [node.astext() for node in page.findall(nodes.math_block)] == ["y = \\alpha x", "z = 2"]


def test_aliases_keywords_and_annotations_are_in_paddle_s_manner(export):
    code = CODE.replace("def", '@param_one_alias(["x", "input"])\ndef').replace("name=None", "name=None, *, out=None")
    files = export(RFC, code)
    assert "x (Tensor): the input. Alias: ``input``.\n" in docstring_of(files["code"])
    assert "\nKeyword Args:\n    out (Tensor, optional): " in docstring_of(files["code"])
    assert "别名 ``input``。" in files["foo_cn.rst"]
    function = ast.parse(files["code"]).body[-1]
    annotations = [ast.unparse(node.annotation) for node in ast.walk(function.args) if isinstance(node, ast.arg)]
    assert (annotations, ast.unparse(function.returns)) == (
        ["Tensor", "float", "str | None", "Tensor | None"],
        "Tensor",
    )


CLASS = """\
class Foo(paddle.nn.Layer):
    def __init__(self, alpha=1.0): ...
    def forward(self, input): ...
    @property
    def gain(self):
        \"\"\"The gain.\"\"\"
    def reset(self, value=0): ...
    def _hidden(self): ...
"""


def test_a_class_s_page_has_its_shapes_methods_and_properties(export):
    head = RFC.partition("`paddle.foo(")[0].replace("paddle.foo", "paddle.nn.Foo")
    text = "`paddle.nn.Foo(alpha=1.0)`\n\n缩放。\n\n- `alpha` (float)：系数。\n\n"
    text += "形状：\n\n- input：任意。\n- output：同上。\n\n"
    text += "返回：可调用对象。\n\n方法如下：\n\n- `reset(value=0)`：复位。\n- `train()`：继承而来。\n"
    page = built(export(head + text, CLASS)["nn/Foo_cn.rst"])
    sections = {section[0].astext(): section.astext() for section in page.findall(nodes.section)}
    assert list(sections) == ["参数", "形状", "返回", "代码示例", "属性", "gain", "方法", "reset(value=0)"]
    assert sections["形状"].split() == ["形状", "input：任意。", "output：同上。"]
    assert ("复位。" in sections["方法"], "The gain." in sections["gain"], "继承而来" in page.astext()) == (True,) * 3


@pytest.mark.parametrize(
    ("theirs", "category", "rows"),
    [
        (["input", "alpha=1.0"], "仅参数名不一致", [("input", "x"), ("alpha", "alpha")]),
        (["input"], "仅 paddle 参数更多", [("input", "x"), ("-", "alpha")]),
        (["input", "alpha=2.0"], "仅参数默认值不一致", [("input", "x"), ("alpha", "alpha")]),
        (["input", "out=None", "alpha=1.0"], "torch 参数更多", [("input", "x"), ("out", "-"), ("alpha", "alpha")]),
    ],
)
def test_the_page_on_the_differences_from_pytorch(tmp_path, theirs, category, rows):
    (tmp_path / "foo.py").write_text(CODE)
    analysis = Analysis(Source(tmp_path / "rfc.md", RFC), load_project(start=tmp_path), DiskTree())
    (api,) = exported_apis(analysis, implementation_code(analysis)[0])
    ours, params = (
        (Param("x"), Param("alpha", "1.0"), Param("name", "None")),
        [Param(*text.split("=")) for text in theirs],
    )
    pairing = Pairing("torch.foo", "stated", ours, tuple(params), {row[1]: row[0] for row in rows if "-" not in row})
    cell = LawResult("rfc.md", "paddle.foo", "counterpart", "cpu", "passed", 9, None, None, "reference")
    page = BeautifulSoup(cmarkgfm.github_flavored_markdown_to_html(differences_page(api, cell, pairing)), "html.parser")
    assert page.h2.get_text() == f"[ {category} ] torch.foo"
    assert [tuple(cell.get_text() for cell in row("td")[:2]) for row in page.tbody("tr")] == rows
