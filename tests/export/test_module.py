"""The exported code, with its docstrings, examples and annotations."""

import ast
import re

import pytest
import xdoctest.core

from rfckit.export.module import formatted


def run(code):
    """Without Paddle, which takes seconds to import."""
    exec(code.replace("from paddle import Tensor", ""), module := {})
    return module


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
def test_any_text_and_any_layout_give_the_same_code(export, code, text, sample_rfc):
    written = export(sample_rfc.replace("the factor.", text), code)["code"]
    module = run(written)
    assert module["foo"](2, 3) == 6
    assert text.replace("`", "``") in module["foo"].__doc__


def test_xdoctest_runs_every_form_of_example(export, sample_rfc, docstring_of):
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
    code = export(sample_rfc + examples)["code"]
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


def test_aliases_keywords_and_annotations_are_in_paddle_s_manner(export, sample_rfc, sample_code, docstring_of):
    code = sample_code.replace("def", '@param_one_alias(["x", "input"])\ndef').replace(
        "name=None", "name=None, *, out=None"
    )
    files = export(sample_rfc, code)
    assert "x (Tensor): the input. Alias: ``input``.\n" in docstring_of(files["code"])
    assert "\nKeyword Args:\n    out (Tensor, optional): " in docstring_of(files["code"])
    assert "别名 ``input``。" in files["foo_cn.rst"]
    function = ast.parse(files["code"]).body[-1]
    annotations = [ast.unparse(node.annotation) for node in ast.walk(function.args) if isinstance(node, ast.arg)]
    assert (annotations, ast.unparse(function.returns)) == (
        ["Tensor", "float", "str | None", "Tensor | None"],
        "Tensor",
    )


def test_an_annotation_that_new_left_open_takes_the_stated_type(export):
    assert "alpha: float=1.0" in export(code="def foo(x, alpha: Any=1.0, name=None): ...")["code"]


@pytest.mark.paddle
@pytest.mark.parametrize(
    ("code", "count"),
    [
        ("def f(x: int | None) -> int | None:\n    return list(zip(x | 1, x))", 0),
        ("isinstance(1, int | float)", 1),
        ("Axes = list[int] | None", 1),
        ("zip([], [], strict=True)", 1),
        ("match 1:\n    case 1: pass", 1),
    ],
)
def test_what_python_3_9_cannot_run_is_named(code, count):
    assert len(formatted(f"from __future__ import annotations\n{code}\n")[1]) == count
