"""Where a suppression goes, and which words of a Python file a rename changes."""

import ast
from pathlib import Path

import cmarkgfm
import pytest

from rfckit.analysis.analysis import Analysis
from rfckit.analysis.python import parse_python
from rfckit.documents.excerpt import excerpt_of
from rfckit.documents.read import read_document
from rfckit.documents.source import Edit, Source, Span
from rfckit.documents.tree import DiskTree
from rfckit.linting.linter import Linter
from rfckit.lsp.block_places import places_in_blocks
from rfckit.lsp.own_apis import own_apis
from rfckit.lsp.python_places import places_in_python
from rfckit.lsp.suppressing import suppress_here, suppress_in_file
from rfckit.profiles import load_profile
from rfckit.project import load_project

LINK = "[a](gone.md)"
MARKDOWN = [
    f"{LINK}\n",
    f"one\n{LINK} `two\nthree` four",
    f"{LINK}\\\nnext\n",
    f"{LINK}  \nnext\n",
    f"1. one\n   - {LINK}\n   - three\n2. four\n",
    f"> one\n>\n> {LINK}\n",
    f"text\n\n| a | b |\n|---|---|\n| {LINK} | d |\n",
    f"# {LINK}\n",
    f"---\ntitle: x\n---\n\n{LINK}\n",
    "- item\n\n  ```python\n  import paddle\n  paddle.nanmaen(1)\n  ```\n- next\n",
]
OTHERS = [
    ("foo.py", '#!/bin/python\n@cache\ndef foo(x):\n    """Foo.\n\n    Args:\n        y: Why.\n    """\n'),
    ("foo_cn.rst", "foo\n---\n\n.. py:function:: paddle.nanmean(x, axes=None, keepdim=False, name=None)\n\n文字\n"),
]


def rendered(text):
    html = cmarkgfm.github_flavored_markdown_to_html(text)
    return "".join(html.replace("<!-- raw HTML omitted -->", "").split())


@pytest.mark.parametrize("whole_file", [False, True])
@pytest.mark.parametrize(("name", "text"), [*(("rfc.md", text) for text in MARKDOWN), *OTHERS])
def test_a_suppression_silences_its_rule_and_changes_nothing_else(
    lint_text, tmp_path, catalogue, name, text, whole_file
):
    before = lint_text(text, name)
    finding, document = before[0], read_document(before[0].source)
    linter = Linter(load_project(start=tmp_path), catalogue, DiskTree())
    edit = (
        suppress_in_file(document, finding.rule, "why") if whole_file else suppress_here(finding, before, "why", linter)
    )
    changed = finding.source.edited([edit]).saved
    assert [each.rule for each in lint_text(changed, name)] == [
        each.rule for each in before if each.rule != finding.rule
    ]
    if name == "rfc.md":
        assert rendered(changed) == rendered(text)
    elif name == "foo.py":
        assert changed.startswith("#!")
        assert ast.dump(ast.parse(changed)) == ast.dump(ast.parse(text))


def apis_in(text):
    return own_apis(["paddle.foo", "paddle.Tensor.foo", "paddle.nn.Foo"], load_profile("paddle"), text)


# `P` stands where the parameter is meant, and `k` where the same name means something else.
@pytest.mark.parametrize(
    "code",
    [
        "def foo(x, P=2):\n    return helper(x, k=P)\ndef helper(x, k):\n    return x * k\nresult = foo(3, P=4)",
        "def foo(*, P=2):\n    return [k for k in range(P)], (lambda k=P: k)(), ['é' * P for _ in 'é']\nresult = foo()",
        "def foo(x, P=2):\n    def inner():\n        k = 9\n        return k\n    return inner() + P\nresult = foo(3)",
        "def foo(P=2):\n    def f():\n        nonlocal P\n        P += 1\n    f()\n    return P\nresult = foo()",
        "def foo(x, P=2):\n    return f'甲 {P!r:>4} {x}', 'k', dict(k=P)\nresult = foo(3)",
        "def foo(x, P=2):\n    return P\ndef other(x):\n    import paddle as p, jax.numpy as xp\n"
        "    p.foo(P=1), x.foo(P=1), p.abs(x).foo(P=1), p.fft.foo(k=1), xp.foo(k=1)\nresult = foo(3)",
        'class Foo:\n    """Args:\n    P (int): ``P``, the k.\n\n    >>> Foo(P=1), max(k=1)\n    """\n'
        "    def __init__(self, P):\n        self.k = P\n    def f(self, k):\n        return k\nresult = Foo(P=1).k",
    ],
)
def test_a_rename_in_python_keeps_what_the_code_computes(code):
    source = Source(Path("foo.py"), code.replace("P", "k"))
    places = places_in_python(parse_python(excerpt_of(source, Span(0, len(code)))), source, "k", apis_in(code))
    renamed = source.edited(Edit(span, "P") for span in places.spans).saved
    assert (renamed, places.problem) == (code, None)
    exec(source.saved, before := {})
    exec(renamed, after := {})
    assert after["result"] == before["result"]


@pytest.mark.parametrize(
    ("marker", "toml"),
    [
        ("verify", """oracle = "np.sum(x, k=P, mode='k') * P + x.k" \nknown-failures.static = "k is wrong\""""),
        ("verify", 'examples = ["k = 1; paddle.foo(x, P=k)"]\ndomain.P = { low = 0 }\n# oracle = "P"'),
        ("verify", 'domain = { x = { choices = ["k"] }, P = { low = 0 } }\n[api."paddle.foo".domain]\nP = { low = 0 }'),
        ("verify", 'oracle = "np.foo(x, k=P)"\nexamples = ["paddle.foo(paddle.fft.foo(x, k=1), P=2)"]'),
        ("bench", 'arguments = { k = 1 }\nreference = "paddle.foo(x, P=k)"\nnumpy = "np.sum(x, k=k)"'),
    ],
)
def test_a_rename_in_a_verify_or_bench_block(tmp_path, marker, toml):
    text = f"<!-- rfckit: {marker} -->\n```toml\n{toml}\n```\n"
    analysis = Analysis(Source(tmp_path / "rfc.md", text.replace("P", "k")), load_project(start=tmp_path), DiskTree())
    assert (
        analysis.source.edited(Edit(span, "P") for span in places_in_blocks(analysis, "k", apis_in(text))).saved == text
    )
