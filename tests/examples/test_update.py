import ast
import random
import re

import pytest
from docutils.core import publish_doctree
from markdown_it import MarkdownIt

from rfckit.examples import rereading
from rfckit.workers.worker import Worker

pytestmark = pytest.mark.usefixtures("configure")

# How a session stands in a file: the file's name, the lines above and below it, and the prefix of its own.
LAYOUTS = [
    ("md", ["```python"], ["```"], ""),
    ("md", ["- 列表\xa0item", "", "  ~~~pycon"], ["  ~~~"], "  "),
    ("md", ["> 1. item", ">    ```py"], [">    ```"], ">    "),
    ("md", ["- item", "", "\t```python"], ["\t```"], "\t"),
    ("rst", [".. code-block:: python", ""], [], "    "),
    ("py", ["def f():", '    """说明 \f.', ""], ['    """'], "    "),
]
# A statement, wrong output for it, and right output as `--update` writes it.
STATEMENTS = [
    ("1 + 1", ["3"], ["2"]),
    ("print('学习率', 0.5)", ["学习率 0.4", "0.3"], ["学习率 0.5"]),
    ("print(1, 2, sep=chr(10) * 2)", ["0"], ["1", "2"]),
    ("print([[1], [2]])", ["[[1],", "", " [3]]"], ["[[1], [2]]"]),
    ("x = 1", ["1"], []),
    ("2 * 3", ["5  # 注释 kept"], ["6  # 注释 kept"]),
    ("print(7)", ["8", "# below"], ["7", "# below"]),
    ("print(7)  ", ["1,  # one", "2  # two"], ["7  # one", "# two"]),
    ("1 / 0", ["Traceback (most recent call last):", "ZeroDivisionError: old words"], None),
]
DIVISION = ["Traceback (most recent call last):", "  ...", "ZeroDivisionError: division by zero"]


def document(chance, layout):
    """The lines of a file before an update, and after it."""
    _, above, below, prefix = layout
    before, after = [], []
    for _ in range(chance.randint(1, 3)):
        old, new = [], []
        for code, wrong, right in chance.choices(STATEMENTS, k=chance.randint(1, 3)):
            passing = [">>> 0.5  # 注释  ", "0.5000001  "] * chance.randint(0, 1)
            old += [f">>> {code}", *wrong, *passing]
            new += [f">>> {code}", *(DIVISION if right is None else right), *passing]
        for lines, session in ((before, old), (after, new)):
            lines += [*above, *(prefix + line for line in session), *below, "", "# 文字  ", ""]
    return before, after


def test_an_update_changes_no_other_byte_and_a_second_changes_nothing(run_cli, tmp_path):
    chance, expected = random.Random(0), {}
    for number in range(36):
        layout = LAYOUTS[number % len(LAYOUTS)]
        mark, newline = chance.choice(["", "\ufeff"]), chance.choice(["\n", "\r\n"])
        end = chance.choice([None, -3])  # without a final line end
        before, after = ((mark + newline.join(lines[:end])).encode() for lines in document(chance, layout))
        path = tmp_path / "docs" / f"file{number}.{layout[0]}"
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(before)
        path.chmod(0o640)
        expected[path] = after
    for announced in (True, False):
        status, out, err = run_cli("doctest", "docs", "--update")
        assert (status, "updated" in err) == (0, announced), out
        assert {path: path.read_bytes() for path in expected} == expected
    assert {path.stat().st_mode & 0o777 for path in expected} == {0o640}


def test_a_docstring_keeps_its_quotes_on_the_first_and_last_line(run_cli, write):
    path = write("module.py", 'def f():\n    """>>> 1\n    2"""\n')
    assert run_cli("doctest", path, "--update")[0] == 0
    assert path.read_text() == 'def f():\n    """>>> 1\n    1"""\n'


@pytest.mark.parametrize(
    ("code", "why"),
    [
        ("import random; random.random()", "changes between runs"),
        ("object()", "changes between runs"),
        ("print('```')", "cannot be written here"),
        ("print('>>> 1')", "cannot be written here"),
        ("print(chr(0))", "cannot be written here"),
        ("1 / 0", "raised ZeroDivisionError"),
    ],
)
def test_output_that_would_not_hold_is_not_written_but_the_rest_is(run_cli, write, code, why):
    text = f"```python\n>>> {code}\n7\n```\n\n```python\n>>> 1\n2\n```\n"
    path = write("rfc.md", text)
    status, out, _ = run_cli("doctest", path, "--update")
    assert (status, why in out) == (1, True)
    assert path.read_text() == text.replace("\n2\n", "\n1\n")


def test_output_that_is_right_on_another_device_is_kept(run_cli, write, configure):
    configure('[doctest.device.other]\nplace = "cpu"\nenvironment = { ANSWER = "2" }')
    path = write("rfc.md", text := "```python\n>>> import os; print(os.environ.get('ANSWER', 1))\n1\n```\n")
    status, out, _ = run_cli("doctest", path, "--update", "--device", "cpu", "--device", "other")
    assert (status, "Not updated: it passes on another device" in out, path.read_text()) == (1, True, text)


def test_a_file_that_was_edited_meanwhile_is_not_overwritten(run_cli, write, tmp_path):
    path = write("rfc.md", f"```python\n>>> open({str(tmp_path / 'rfc.md')!r}, 'w').write('edited')\n0\n```\n")
    status, _, err = run_cli("doctest", path, "--update")
    assert (status, "changed while" in err, path.read_text()) == (2, True, "edited")


def test_an_installed_module_is_not_rewritten(run_cli):
    status, _, err = run_cli("doctest", "--module", "demo", "--update")
    assert (status, "give the path of its source file" in err) == (2, True)


@pytest.mark.parametrize(
    ("session", "why"),
    [
        (">>> 1 / 0\nTraceback (most recent call last):\nKeyError: 1", "it raises ZeroDivisionError, where KeyError"),
        (">>> 1 + 1\n3\nThat is the sum.", "looks like text"),
        (">>> 1 + 1\n3\n\n这是两数之和", "looks like text"),
        (">>> x = 1\nNow x is one.", "looks like text"),
        (">>> 1\nTraceback (most recent call last):\nKeyError: 1", "it no longer raises"),
        (">>> print('a # b')\nc  # a note", "cannot be told from a comment"),
    ],
)
def test_no_other_exception_is_written_in_and_no_text_is_lost(run_cli, write, session, why):
    path = write("rfc.md", text := f"```python\n{session}\n```\n")
    status, out, _ = run_cli("doctest", path, "--update")
    assert (status, why in out, path.read_text("utf-8")) == (1, True, text)


def test_no_note_or_unprompted_code_below_a_statement_is_deleted(run_cli, write):
    notes = ["See above", "注意", "Deprecated.", "x (int): value", "y = f(1)", "print(x)", "#note", "Notes", "TODO"]
    places = [">>> 1 + 1\n3\n", ">>> 1 + 1\n3\n\n", ">>> 1 + 1\n\n", ">>> x = 1\n", ">>> print(1, 2, sep=chr(10))\n3\n"]
    text = "".join(f"```python\n{place}{note}\n```\n" for place in places for note in notes)
    path = write("rfc.md", text)
    _, out, _ = run_cli("doctest", path, "--update")
    assert (path.read_text("utf-8"), out.count("looks like text")) == (text, 44)  # one `#note` passes


def test_a_file_that_declares_another_encoding_gets_only_ascii(run_cli, write):
    path = write("a.py", text := '# coding: ascii\n"""\n>>> print(chr(960))\n3\n"""\n')
    assert (run_cli("doctest", path, "--update")[0], path.read_text("utf-8")) == (1, text)


def test_whatever_is_printed_other_parsers_find_the_same_blocks_statements_and_prose(run_cli, write):
    chance, texts = random.Random(0), {}
    printed = [
        "7",
        "```",
        "~~~~",
        "``` a",
        '"""',
        "a\\b",
        "\\",
        ">>> 1",
        "... 1",
        ".. note:: a",
        "<!--",
        "# a",
        "    7",
    ]
    for number in range(60):
        suffix, above, below, prefix = LAYOUTS[number % len(LAYOUTS)]
        codes = list(chance.choice(printed).encode())
        session = [
            f">>> print(bytes({codes}).decode())",
            chance.choice(["0", "0  # kept"]),
            *[">>> y = 1"] * (number % 5 % 2),
        ]
        lines = [*above, *(prefix + line for line in session), *below, "", "# Prose", ""]
        texts[write(f"docs/file{number}.{suffix}", "\n".join(lines))] = "\n".join(lines)

    def parsed(path, text):
        """The file's structure, with only the statements and comments of its sessions."""
        if path.suffix == ".md":
            pieces = [(each.type, each.content) for each in MarkdownIt().parse(text)]
        elif path.suffix == ".rst":
            pieces = [(each.tagname, each.astext()) for each in publish_doctree(text).children]
        else:
            pieces = [(type(each), str(getattr(each, "value", ""))) for each in ast.walk(ast.parse(text))]
            pieces = [(kind, content if kind is ast.Constant else "") for kind, content in pieces]
        return [(kind, re.findall(r">>>.*|# kept", content) or content) for kind, content in pieces]

    run_cli("doctest", "docs", "--update")
    after = {path: path.read_text("utf-8") for path in texts}
    assert sum(after[path] != text for path, text in texts.items()) > 25
    assert [after[path] for path, text in texts.items() if parsed(path, after[path]) != parsed(path, text)] == []


def test_a_backslash_is_escaped_in_a_docstring_that_is_not_raw(run_cli, write):
    text = 'def f():\n    {}"""\n    >>> chr(10)\n    {}\n    """\n'
    paths = [write(f"{name}.py", text.format(prefix, 0)) for name, prefix in (("plain", ""), ("raw", "r"))]
    assert run_cli("doctest", *paths, "--update")[0] == 0
    assert [path.read_text() for path in paths] == [text.format("", r"'\\n'"), text.format("r", r"'\n'")]


def test_a_file_is_parsed_and_run_as_often_for_many_stale_blocks_as_for_few(write, run_cli, configure, monkeypatch):
    configure('style = "sphinx"')
    calls = []
    for owner, name in ((rereading, "examples_in"), (Worker, "run")):
        real = getattr(owner, name)
        monkeypatch.setattr(owner, name, lambda *args, real=real: (calls.append(real), real(*args))[1])
    counts = []
    for blocks in (2, 20):
        page = write("page.rst", "".join(f"Text.\n\n>>> {number}\n-1\n\n" for number in range(blocks)))
        assert run_cli("doctest", "page.rst", "--update", "-j1")[0] == 0
        assert "-1" not in page.read_text()
        counts.append(len(calls))
        calls.clear()
    assert counts[0] == counts[1]


def test_a_table_that_the_new_output_would_break_is_left_alone(write, results_of, configure):
    table = "+------------+\n| >>> 10**12 |\n| 1          |\n+------------+\n\n"
    page = write("page.rst", f"{table}>>> 2\n3\n")
    in_table, below = results_of("page.rst", "--update", "-j1")
    assert (in_table["notes"][-1]["code"], below["status"]) == ("not-updated", "passed")
    assert page.read_text() == f"{table}>>> 2\n2\n"
