import pytest

from rfckit.documents.read import read_document
from rfckit.documents.source import Source
from rfckit.rules.markup.suppressions import read_suppressions

DEAD, UNUSED, INVALID = "markup-link-dead", "markup-suppression-unused", "markup-suppression-invalid"
IGNORE = f"<!-- rfckit: ignore {DEAD}: built later -->"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"{IGNORE}\n[a](a)\n[b](b)\n\n[c](c)\n", [(DEAD, 5)]),
        (f"{IGNORE}\n\n[a](a)\n", []),
        (f"[a](a) {IGNORE}\n[b](b)\n", [(DEAD, 2)]),
        (f"{IGNORE}\n| a | b |\n|---|---|\n| [a](a) | 2 |\n", []),
        (f"- one\n  {IGNORE}\n  [a](a)\n- [b](b)\n", [(DEAD, 4)]),
        (f"> {IGNORE}\n> [a](a)\n", []),
        (f"{IGNORE}\n<!-- rfckit: ignore markup-heading-broken: a tag -->\n##tag [a](a)\n", []),
        ("<!-- rfckit：ignore markup：\n稍后生成 -->\n[a](a)\n", []),
        (f"[a](a)\n\n<!-- rfckit: ignore-file {DEAD}: built later -->\n\n[b](b)\n", []),
        (f"<!-- rfckit: ignore {DEAD}, code: both -->\n[a](a)\n", [(UNUSED, 1)]),
        (f"[a](a)\n\n{IGNORE}\n", [(DEAD, 1), (UNUSED, 3)]),
        (f"<!-- rfckit: ignore {DEAD} -->\n[a](a)\n", [(INVALID, 1), (DEAD, 2)]),
        ("<!-- rfckit: ignore -->\n", [(INVALID, 1)]),
        (f"`{IGNORE}` [a](a)\n\n```\n{IGNORE}\n```\n", [(DEAD, 1)]),
        ("<!-- rfckit: skip needs a GPU -->\n", []),
    ],
)
def test_markdown(lint_text, text, expected):
    assert [(found.rule, found.source.position(found.span.start).line) for found in lint_text(text)] == expected


def test_a_misspelt_rule_gets_a_suggestion(lint_text):
    (finding,) = lint_text("<!-- rfckit: ignore markup-link-daed: why -->\ntext\n")
    assert (finding.rule, finding.suggestion) == (INVALID, DEAD)


def test_a_suppression_of_a_rule_that_is_off_is_not_unused(lint_text, tmp_path):
    (tmp_path / "rfckit.toml").write_text(f'lint.ignore = ["{DEAD}"]')
    assert lint_text(f"{IGNORE}\n[a](a)\n") == []


@pytest.mark.parametrize(
    ("name", "text", "covered"),
    [
        ("a.rst", ".. rfckit: ignore param: why\n\n.. note:: a\n\n   b\n\nc\n", ".. note:: a\n\n   b\n"),
        ("a.yaml", "# rfckit: ignore config: why\na:\n  b: 1\nc: 2\n", "a:\n  b: 1\n"),
        ("a.yaml", "a: 1  # rfckit: ignore config: why\nc: 2\n", "a: 1  # rfckit: ignore config: why\n"),
        ("a.py", '# rfckit: ignore param: why\ndef f():\n    """A."""\ng = 1\n', 'def f():\n    """A."""\n'),
        (
            "a.py",
            "# rfckit: ignore param: why\n@d\ndef f(\n    x,\n):\n    x\ng = 1\n",
            "@d\ndef f(\n    x,\n):\n    x\n",
        ),
    ],
)
def test_other_formats(tmp_path, lint_text, name, text, covered):
    source = Source(tmp_path / name, text)
    (suppression,) = read_suppressions(read_document(source))
    assert source[suppression.scope] == covered
    assert UNUSED in [finding.rule for finding in lint_text(text, name)]
