"""Pages and docstrings, without the run of `verify` that the tests need."""

import ast
import random
import re

import cmarkgfm
import pytest
import xdoctest.core
from bs4 import BeautifulSoup
from docutils.core import publish_doctree

from rfckit.analysis.analysis import Analysis
from rfckit.documents.source import Source
from rfckit.documents.tree import DiskTree
from rfckit.export.docstrings import documented
from rfckit.export.page import page_path, reference_page
from rfckit.export.rest import paragraph_as_rest
from rfckit.export.subjects import exported_apis, implementation_code
from rfckit.project import load_project
from rfckit.verify.results import LawResult, NamedCase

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
def export(tmp_path):
    def texts(rfc=RFC, code=CODE):
        (tmp_path / "foo.py").write_bytes(code.encode())
        analysis = Analysis(Source(tmp_path / "rfc.md", rfc), load_project(start=tmp_path), DiskTree())
        module, _ = implementation_code(analysis)
        apis = exported_apis(analysis, module)
        return {str(page_path(api)): reference_page(api) for api in apis} | {"code": documented(module, apis)}

    return texts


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
    exec(written, module := {})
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
    exec(code, module := {})
    docstring = docstring_of(code).replace(">>> import paddle", ">>> pass")
    assert "+SKIP('TODO(rfckit)" in docstring
    assert not re.search("EXACT|matplotlib|bar", docstring)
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


def test_a_broken_law_is_a_failing_test_and_what_the_reference_imports_comes_along(run_cli, tmp_path, monkeypatch):
    def result(law, status, **more):
        return LawResult("rfc.md", "paddle.abs", law, "cpu", status, 1, 'why\n"', None, "reference", **more)

    results = [result("oracle", "failed"), result("forms", "passed", kept=(NamedCase("one", "f = abs; 'abs('"),))]
    monkeypatch.setattr("rfckit.export.plan._verified", lambda analysis: results)
    files = {"abs.py": "", "kit/__init__.py": "from . import a", "kit/a.py": "from .b import *", "kit/b.py": ""}
    code = "import paddle, abs as helper, kit\nshipped = paddle.abs\n" + CODE.replace("foo", "abs")
    rfc = RFC.replace("foo.py", "abs_reference.py").replace("foo", "abs")
    (tmp_path / "kit").mkdir()
    for name, text in (files | {"rfc.md": rfc, "abs_reference.py": code, "kit/unused.py": ""}).items():
        (tmp_path / name).write_text(text)
    _, out, err = run_cli("export", "rfc.md", "out")
    assert set(out.split()) == {f"out/{name}" for name in (*files, "abs_api.py", "abs_cn.rst", "test_abs.py")}
    assert "builds on the shipped `paddle.abs`" in err
    ast.parse(tests := (tmp_path / "out/test_abs.py").read_text("utf-8"))
    assert "def test_oracle(self):\n        self.fail('TODO(rfckit): the reference broke the law `oracle`" in tests
    assert "f = paddle.abs; 'abs('" in tests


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
        pytest.param({"rfc.md": RFC, "foo.py": CODE, "out": "a file"}, "out", marks=pytest.mark.paddle),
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
