"""No block and no line of a session is passed over. Other parsers count the blocks."""

import io
import random
import textwrap

import cmarkgfm
import pytest
from docutils import nodes
from docutils.core import publish_doctree

from rfckit.documents.source import Source
from rfckit.examples.files import examples_in
from rfckit.project import load_project

pytestmark = pytest.mark.usefixtures("configure")
BODIES = [
    ">>> mark{0} = 1",
    "import os\nprint('mark{0}')",
    "$ python\n>>> 'mark{0}'",
    ">>>mark{0}",
    "def mark{0}(x):\n    pass",
]
LABELS = ["python", "Python3", " py ", "pycon", "{python}", "{.python}", "{ .python }", "python{1,3}", "python,ignore"]
LABELS += ['py title="a"', "ipython3", "pyhton", "", "text", "console", "cpp", "{code-block} python", "{doctest}"]
ON_GITHUB = [
    lambda block: block,
    lambda block: textwrap.indent(block, "> ", lambda _: True),
    lambda block: f"- item\n\n{textwrap.indent(block, '  ')}",
    lambda block: f"1. item\n{textwrap.indent(block, '   ')}",
    lambda block: f"<details>\n\n{block}\n\n</details>",
]
IN_MANUALS = [
    lambda block: f"!!! tip\n\n    Text.\n\n{textwrap.indent(block, '    ')}",
    lambda block: f'=== "Tab"\n{textwrap.indent(block, "    ")}',
    lambda block: f":::::{{note}}\n{block}\n:::::",
    lambda block: f"``````{{admonition}} Title\n:class: tip\n\n{block}\n``````",
]


def fence(chance, number, marks=("```", "````", "~~~")):
    mark = chance.choice(marks)
    return f"{mark}{chance.choice(LABELS)}\n{chance.choice(BODIES).format(number)}\n{mark}"


def marks_found(tmp_path, name, text, count):
    """For each example, the numbers of the marks in it, if they also stand on the lines that it claims."""
    examples = examples_in(Source(tmp_path / name, text), load_project(start=tmp_path))
    return [
        [n for n in range(count) if f"mark{n}" in each.code.text and f"mark{n}" in text[slice(*each.span)]]
        for each in examples
    ]


@pytest.mark.parametrize("seed", range(40))
def test_each_block_that_github_shows_is_listed_once(tmp_path, seed):
    chance = random.Random(seed)
    blocks = [chance.choice(ON_GITHUB)(chance.choice(ON_GITHUB)(fence(chance, number))) for number in range(8)]
    text = "\n\nText.\n\n".join(blocks)
    count = cmarkgfm.github_flavored_markdown_to_html(text).count("<pre")
    assert marks_found(tmp_path, "a.md", text, 8) == [[number] for number in range(count)]


@pytest.mark.parametrize("seed", range(40))
def test_each_block_in_a_manuals_containers_is_listed_once(tmp_path, seed):
    chance = random.Random(seed)
    blocks = [chance.choice(IN_MANUALS)(chance.choice(ON_GITHUB[:4])(fence(chance, number))) for number in range(6)]
    blocks += [":::{doctest}\n>>> mark6 = 1\n\n>>> 1\n:::", "```{eval-rst}\n.. testcode::\n\n   mark7 = 1\n```"]
    blocks += ["<!--\n>>> mark8\n-->", "<pre>\n&gt;&gt;&gt; mark9\n</pre>"]
    assert marks_found(tmp_path, "a.md", "\n\nText.\n\n".join(blocks), 10) == [[number] for number in range(10)]


@pytest.mark.parametrize("seed", range(20))
def test_each_block_of_rest_is_listed_once(tmp_path, seed):
    chance = random.Random(seed)
    openings = ["Text::\n\n", ".. code:: python\n\n", ".. code:: text\n   :name: n{}\n\n", "..\n"]
    containers = [
        ".. note::\n\n",
        "- item\n\n",
        "Quote.\n\n",
        ".. autofunction:: f\n\n",
        ".. anything:: a\n   :b: c\n\n",
    ]
    plain = [
        chance.choice(openings).format(n) + f"   >>> mark{n}\n   1" if n % 3 else f">>> mark{n}\n1" for n in range(9)
    ]
    tree = publish_doctree("\n\nText.\n\n".join(plain), settings_overrides={"warning_stream": io.StringIO()})
    count = len(list(tree.findall(lambda node: isinstance(node, nodes.FixedTextElement))))
    nested = [chance.choice(containers) + textwrap.indent(block, "   ") for block in plain]
    assert marks_found(tmp_path, "a.rst", "\n\nText.\n\n".join(nested), 9) == [[number] for number in range(count)]


PIECES = [
    [">>> x = 1"],
    [">>> 1 + 1", "2"],
    [">>> print(3)", "", "3"],
    [">>> print(4, 5, sep=chr(10) * 2)", "4", "", "5"],
    [">>> for n in (6, 7):", "...     print(n)", "...", "6", "7"],
    [">>> if True:", ">>>     y = 1", "", "...     print(8)", "8"],
    [">>> print(9)", ">>> # a comment", "9"],
    [">>> z = [1,", "...      2]"],
]


def test_a_wrong_line_anywhere_in_a_session_fails_it(verdicts):
    chance, right, wrong = random.Random(0), [], []
    for _ in range(12):
        rows = ["import os"] * chance.randint(0, 1) + [row for piece in chance.sample(PIECES, 3) for row in piece]
        right.append("\n".join(rows))
        for at in chance.sample(range(len(rows) + 1), 4):
            stray = chance.choice([["stray"], ["", "stray"], [">>> # a note", "stray"], ["", "stray", ""]])
            wrong.append("\n".join([*rows[:at], *stray, *rows[at:]]))
    assert verdicts(*right) == ["passed"] * len(right)
    assert [block for block, verdict in zip(wrong, verdicts(*wrong), strict=True) if "failed" not in verdict] == []


def test_a_session_that_is_not_python_fails_at_its_line(write, results_of):
    write("rfc.md", "```python\n>>> x = 1\n>>> y = = 2\n```\n\n```python\n>>> x = (1,\n```\n")
    assert [(each["failure_line"], each["reason"]) for each in results_of("rfc.md")] == [
        (3, "raised SyntaxError: invalid syntax"),
        (7, "raised SyntaxError: '(' was never closed"),
    ]


def test_in_a_docstring_prose_may_follow_a_blank_line_and_output_is_still_compared(write, results_of):
    sessions = [">>> print(2)\n\nThat is two.", ">>> print(2)\n\n3", ">>> x = 2\n\n1. A list", ">>> print(2)\n\n2"]
    write(
        "a.py",
        "".join(f'def f{n}():\n    """\n{textwrap.indent(each, "    ")}\n    """\n' for n, each in enumerate(sessions)),
    )
    assert [each["status"] for each in results_of("a.py")] == ["passed", "failed", "passed", "passed"]


def test_prompts_and_python_in_unusual_places_are_listed(write, results_of):
    session = '"""\n>>> 1\n2\n"""\n'
    files = {
        "table.rst": ("+-------+\n| >>> 1 |\n+-------+\n", "passed"),
        "quoted.rst": ("Text::\n\n> >>> 1\n> 2\n", "skipped"),
        "bullet.md": ("- >>> 1\n  2\n", "skipped"),
        "html.md": ('<pre><code class="language-python">\nassert 0\n</code></pre>\n', "skipped"),
        "ipython.md": ("```\nIn [1]: 1\nOut[1]: 2\n```\n", "skipped"),
        "below_def.md": ("```python\ndef f():\n    return 1\n>>> f()\n2\n```\n", "failed"),
        "below_try.md": ("```python\ntry:\n    x = 1\nfinally:\n    pass\n>>> x\n1\n```\n", "passed"),
        "attribute.py": (f"X = 1\n{session}", "skipped"),
        "assigned.py": (f"def f(): pass\nf.__doc__ = {session}", "failed"),
        "dunder.py": (f"__test__ = {{'a': {session}}}\n", "failed"),
        "unprompted.py": ('"""\n.. code-block:: python\n\n    assert 0\n"""\n', "skipped"),
    }
    results = results_of(*(write(name, text).name for name, (text, _) in files.items()))
    assert sorted((each["path"], each["status"]) for each in results) == sorted((a, b[1]) for a, b in files.items())


def test_a_number_in_quotes_is_text(verdicts):
    assert verdicts(">>> f'{3.1:.1f}'\n'3.10'", ">>> f'{3.1:.2f}'\n'3.10'") == [
        "failed: expected `'3.10'`, got `'3.1'`",
        "passed",
    ]


def test_the_sessions_in_a_block_s_docstrings_run_too(write, results_of):
    function = 'def f():\n    """\n    >>> {}()\n    {}\n    """\n    return 1\n'
    reference = f"<!-- rfckit: reference demo.f -->\n```python\n{function.format('demo.f', 2)}```\n"
    write("a.md", "".join(f"```python\n{function.format('f', want)}f()\n```\n" for want in (1, 2)))
    write("b.md", f"# demo.f\n\n{reference}")
    assert [(each["path"], each["line"], each["reason"]) for each in results_of("a.md", "b.md")] == [
        *[("a.md", line, None) for line in (2, 11, 4)],
        ("a.md", 13, "expected `2`, got `1`"),
        ("b.md", 5, None),
        ("b.md", 7, "expected `2`, got `1`"),
    ]
