"""Where a suppression goes."""

import ast

import cmarkgfm
import pytest

from rfckit.documents.read import read_document
from rfckit.documents.tree import DiskTree
from rfckit.linting.linter import Linter
from rfckit.lsp.suppressing import suppress_here, suppress_in_file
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
    f"---\ntitle: x\n...\n\n{LINK}\n",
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
