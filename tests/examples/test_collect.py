from pathlib import Path

import pytest

from rfckit.documents.source import Source
from rfckit.examples.directives import Malformed
from rfckit.examples.files import examples_in
from rfckit.examples.steps import read_program
from rfckit.project import load_project
from rfckit.reports.words import said


def why(example):
    return said(example.skip or "", "en")


@pytest.fixture
def found(tmp_path):
    return lambda text, name="rfc.md": examples_in(Source(tmp_path / name, text), load_project(start=tmp_path))


@pytest.mark.parametrize(
    ("code", "skip"),
    [
        (">>> paddle.ones([1])", ""),
        (">>> np.ones(1)", ""),
        (">>> import paddle  # like torch.ones\n>>> tf = paddle.ones([1])\n>>> tf.sum()", ""),
        (">>> torch.ones(1)", "quotes another framework: torch"),
        ("import paddle\nprint([paddle.ones([n]) for n in range(2)])", ""),
        ("import paddle\nimport torch\npaddle.ones([1])", "quotes another framework: torch"),
        ("import paddle\ndef f(x):\n    return paddle.abs(x)", "a sketch: it calls nothing"),
        ('def f(x):\n    """\n    >>> f(1)\n    """', "a sketch: it calls nothing"),
        ('x.__doc__ = """\n>>> f(1)\n"""', "a sketch: it calls nothing"),
        ("raise NotImplementedError('it has no mean')", "a sketch: it calls nothing"),
        ("import paddle\npaddle.abs(x)", "a sketch: `x` is not defined"),
        ("def f():\n    return helper()\nf()", "a sketch: `helper` is not defined"),
        ("paddle.abs(x: Tensor)", "a sketch: not valid Python"),
        ("import requests\nrequests.Session()", "not self-contained: it imports requests"),
    ],
)
def test_what_runs_and_why_the_rest_does_not(found, code, skip):
    assert [why(example) for example in found(f"```python\n{code}\n```\n")] == [skip]


def test_a_session_in_the_survey_of_other_frameworks_is_a_quotation(found):
    text = "# paddle.flip 设计文档\n\n# 三、业内方案调研\n\n## Numpy\n\n```python\n>>> np.flip(a)\n```\n"
    assert why(found(text)[0]) == "quotes another framework"


@pytest.mark.parametrize("fence", ["```python", "~~~python", "``` python ", "```py", "```pycon", "```Python", "```"])
def test_every_spelling_of_a_fence(found, fence):
    assert [example.line for example in found(f"{fence}\n>>> 1\n{fence[:3]}\n")] == [2]


def test_other_languages_are_no_examples(found):
    assert found("```cpp\nf();\n```\n\n```\nmake(all)\n```\n\n```python\n```\n") == []


def test_a_fence_in_a_list_in_a_quote_keeps_its_lines(found):
    (example,) = found("\ufeff> - item\r\n>\r\n>   ```python\r\n>   >>> x = 1\r\n>   >>> x\r\n>   1\r\n>   ```")
    assert [(step.line, step.code, step.want) for step in read_program(example).steps] == [
        (4, "x = 1", None),
        (5, "x", "1"),
    ]


def test_markers(found):
    blocks = [
        ("<!-- rfckit: skip needs a cluster -->", ">>> 1"),
        ("<!-- rfckit: continue -->", ">>> 2"),
        ("<!-- rfckit: run -->\n<!-- rfckit: ignore param-misspelt -->", "f(x)"),
        ("<!--rfckit：continue-->", "g(x)"),
        ("<!-- rfckit: skip -->\n\nA marker does not reach past text.", ">>> 3"),
        ("<!-- rfckit: bench -->", ">>> 4"),
    ]
    examples = found("".join(f"{marker}\n```python\n{code}\n```\n" for marker, code in blocks))
    assert [why(example) for example in examples] == [
        "marked skip: needs a cluster",
        "continues a block that is skipped",
        *[""] * 4,
    ]
    assert examples[3].chain == examples[2:4]


def test_rest(found):
    text = "Title\n=====\n\n>>> 1\n1\n\n.. rfckit: skip slow\n\n.. code-block:: python\n\n    >>> 2\n    2\n"
    assert [(example.line, why(example)) for example in found(text, "page.rst")] == [(4, ""), (11, "marked skip: slow")]


def test_each_code_block_of_a_docstring_is_an_example(found):
    blocks = "".join(f"\n    .. code-block:: {kind}\n\n        >>> 1\n" for kind in ("python", "text", "pycon"))
    examples = found(f'def f():\n    """Text.\n{blocks}    """\n', "module.py")
    assert [(example.line, bool(example.skip)) for example in examples] == [(6, False), (10, True), (14, False)]


def test_the_digest_follows_the_code_and_the_reference_but_not_the_line(found, tmp_path):
    def digest(lead, output, implementation):
        (tmp_path / "f.py").write_text(implementation)
        table = "| API name | paddle.f |\n|---|---|\n| Reference | f.py |\n"
        return found(f"{table}{lead}\n```python\n>>> 1\n{output}\n```\n")[0].digest

    assert digest("", 1, "a = 1") == digest("\nMore text.\n", 1, "a = 1")
    assert len({digest("", 1, "a = 1"), digest("", 2, "a = 1"), digest("", 1, "a = 2")}) == 3


@pytest.mark.parametrize("character", ["\f", "\u2028", "\t"])
def test_characters_that_end_no_line_in_an_editor_stay_in_the_code(found, character):
    (example,) = found(f"```python\n>>> x = 'a{character}b'\n>>> x\n1\n```\n")
    assert [(step.line, step.code) for step in read_program(example).steps] == [(2, f"x = 'a{character}b'"), (3, "x")]


@pytest.mark.parametrize(
    ("code", "reason", "line"),
    [
        (">>> 1\n>>> 2  # doctest: +SKP", "unknown directive SKP; did you mean SKIP?", 3),
        (">>> # doctest: +TIMEOUT(soon)", "needs a number", 2),
    ],
)
def test_a_session_that_cannot_be_read(found, code, reason, line):
    with pytest.raises(Malformed) as raised:
        read_program(found(f"```python\n{code}\n```\n")[0])
    assert reason in said(raised.value.reason, "en")
    assert raised.value.line == line


def test_an_example_is_found_without_running_its_file(found, tmp_path):
    assert len(found(f'""">>> 1\n1\n"""\nopen({str(tmp_path / "ran")!r}, "w")\n', "module.py")) == 1
    assert not Path(tmp_path, "ran").exists()
