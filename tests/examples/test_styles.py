"""Pages under `style = "sphinx"` and `style = "scipy"`. Those tools judge the generated ones."""

import random
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

SIDE_BY_SIDE = Path(__file__).parents[2] / "tools" / "benchmarks" / "manuals.py"


# Where docutils finds a session. The two gaps are its lines.
PLACES = [
    "+------------+---+\n| {} | a |\n| {} |   |\n+------------+---+\n",
    "== ==========\na  {}\n   {}\nb  c\n== ==========\n",
    ".. list-table::\n\n   * - {}\n       {}\n",
    ":field: {}\n        {}\n",
    "term\n   {}\n   {}\n",
    "#. {}\n   {}\n",
    ".. note:: {}\n   {}\n",
    ".. [#] {}\n   {}\n",
    "-a  {}\n    {}\n",
    "Shown::\n\n   {}\n   {}\n",
]
STANDARD_FLAGS = ["SKIP", "SKIP", "FAIL_FAST", "ELLIPSIS", "REPORT_NDIFF", "DONT_ACCEPT_BLANKLINE"]


def in_rest(name, group, options, body):
    lines = "".join(f"   :{key}: {value}\n" for key, value in options.items())
    return f".. {name}:: {group}\n{lines}\n{textwrap.indent(body, '   ')}\n"


def in_myst(name, group, options, body):
    lines = "".join(f":{key}: {value}\n" for key, value in options.items())
    return f"```{{{name}}} {group}\n{lines}\n{body}\n```\n"


def sphinx_page(chance, directive):
    """Each block depends on the state that those before it in its group left. Some are wrong."""
    blocks = [directive("testsetup", "*", {}, "log = []")]
    for number in range(20):
        group, count = chance.choice(["", "", "a", "a,b", "*"]), chance.randint(0, 3)
        options = chance.choice([{}] * 5 + [{"skipif": "SKIP"}, {"skipif": "not SKIP"}, {"pyversion": "< 3"}])
        flags = chance.choice(
            [{}] * 3 + [{"options": each} for each in ("+SKIP", "+NORMALIZE_WHITESPACE", "-ELLIPSIS")]
        )
        code, output = chance.choice(
            [
                (f"log.append(1); print(min(len(log), 3) >= {count})", "True"),
                ("print('a  b')", chance.choice(["a b", "a  b", "a..."])),
                ("print(0.5)", chance.choice(["0.5", "0.50"])),
                ("int('x')", f"Traceback (most recent call last):\n{chance.choice(['ValueError', 'KeyError'])}: any"),
                ("print(type('C', (), {}))", chance.choice(["<class 'C'>", "<class '__main__.C'>"])),
                (f"print(1)  # doctest: +{chance.choice(STANDARD_FLAGS)}", chance.choice("12")),
                ("import asyncio; await asyncio.sleep(0); print(1)", "1"),
                ("print(1); 1 / 0", "1\nTraceback (most recent call last):\nZeroDivisionError: division by zero"),
                ("from __future__ import annotations; print(1)", "1"),
                ("x: undefined = 1; print(x)", "1"),
            ]
        )
        code = code.replace("  #", f"  # {number} #") if "#" in code else f"{code}  # {number}"
        if number % 3:
            blocks.append(directive("doctest", group, options | flags, f">>> {code}\n{output}"))
        else:
            options.pop("pyversion", None)  # Sphinx accepts it there, and ignores it
            blocks.append(directive("testcode", group, options, code))
            blocks += [directive("testoutput", group, options | flags, output)] * (chance.random() < 0.8)
    for number, place in enumerate(PLACES if directive is in_rest else ()):
        blocks.append(place.format(f">>> 10 + {number}", str(10 + chance.choice([number, 9])).ljust(10)))
    return "\n".join(blocks)


def side_by_side(*arguments):
    done = subprocess.run([sys.executable, SIDE_BY_SIDE, *arguments], capture_output=True, text=True)
    agreed, _, total, *_, failing, _, _ = (done.stdout.split("\n")[-3:][0] or done.stderr).replace(";", "").split()[1:]
    assert agreed == total, done.stdout + done.stderr
    assert 10 < int(failing) < int(total) - 10


def test_generated_pages_agree_with_sphinx(write, tmp_path):
    chance = random.Random(0)
    for number in range(4):
        write(f"docs/page{number}.rst", sphinx_page(chance, in_rest))
        write(f"docs/myst{number}.md", sphinx_page(chance, in_myst))
    side_by_side("sphinx", tmp_path / "docs", "--setup", "SKIP = True")


def test_generated_pages_agree_with_scipy_doctest(write, tmp_path):
    chance = random.Random(0)
    statements = [
        ("np.float64(x) / 3", ["0.333", "0.3", "np.float64(0.3333333333333333)", "7  # may vary"]),
        ("np.arange(3) / 3", ["array([0., 0.333, 0.667])", "array([0., 0.333, 0.7])", "array([0., ...])"]),
        ("np.random.rand()  # random", ["5"]),
        ("x", ["1", "2", ""]),
        ("x = 1", [""]),
        ("1 / 0  # doctest: +SKIP", [""]),
        ("x.nothing", ["Traceback (most recent call last):\nAttributeError: any words", ""]),
        ("x  # doctest: +SKIPBLOCK\n>>> 1 / 0", ["", "\n>>> x\n1", "\n>>> x\n2", ">>> # note\n>>> 1 / 0"]),
        ("import asyncio\n>>> await asyncio.sleep(0)", [""]),
        ("y = 1\n... z = 2", [""]),
        ("if x:\n...     x", ["1", "2"]),
    ]
    for number in range(2):
        sessions = [f">>> {code}\n{chance.choice(outputs)}" for code, outputs in chance.choices(statements, k=45)]
        blocks = [chance.choice(["", "Text::\n\n", ".. hidden\n"]) + textwrap.indent(each, "   ") for each in sessions]
        write(f"docs/page{number}.rst", "\n\nText.\n\n".join([">>> x = 1  # doctest: +FAIL_FAST", *blocks]))
    side_by_side("scipy", tmp_path / "docs", "--setup", "import numpy as np")


@pytest.fixture
def page(write, results_of, configure):
    def page(*blocks, settings='style = "sphinx"'):
        configure(settings)
        write("page.rst", "\n".join(in_rest(*block) for block in blocks))
        return [each["reason"] for each in results_of("page.rst")]

    return page


def test_a_block_that_hangs_or_crashes_costs_only_its_own_verdict(page):
    bodies = [">>> x = 1", ">>> import os; os.abort()", ">>> # doctest: +TIMEOUT(0.3)\n>>> while x: pass", ">>> x\n1"]
    assert page(*(("doctest", "", {}, body) for body in bodies)) == [
        None,
        "crashed with SIGABRT",
        "timed out after 0.3 s",
        None,
    ]


def test_set_up_and_clean_up_have_verdicts(page):
    assert page(
        ("testcleanup", "a", {}, "assert done == 2"),
        ("doctest", "a", {}, ">>> done += 1"),
        ("testsetup", "a", {}, "done = 1"),
        ("testsetup", "b", {}, "1 / 0"),
        ("doctest", "b", {}, ">>> 1\n1"),
        ("doctest", "a", {"skipif": "nothing"}, ">>> 1\n1"),
        ("code-block", "python", {}, "print(1)"),
    ) == [
        *[None] * 3,
        "raised ZeroDivisionError: division by zero",
        "the testsetup of its group failed",
        "cannot evaluate `:skipif: nothing`: it raised NameError: name 'nothing' is not defined",
        "Sphinx runs only doctest blocks and its test directives",
    ]


@pytest.mark.parametrize("style", ["default", "scipy"])
def test_in_any_style_a_testoutput_is_compared_and_a_skip_option_obeyed(page, style):
    assert page(
        ("testcode", "", {}, "print(base + 1)"),
        ("testoutput", "", {"skipif": "not base"}, "3"),
        ("testoutput", "", {"skipif": "base"}, "2"),
        ("doctest", "", {"options": "+SKIP"}, ">>> 1\n2"),
        ("doctest", "", {"skipif": "base == 1"}, ">>> 1\n2"),
        ("doctest", "", {"options": "+SKPI"}, ">>> 1\n1"),
        settings=f'style = "{style}"\nsetup = "base = 1"',
    ) == ["expected `3`, got `2`", "+SKIP", "skipif: base == 1", "unknown directive SKPI; did you mean SKIP?"]


def test_a_setup_that_fails_is_named(page):
    reasons = page(("doctest", "", {}, ">>> 1\n1"), settings='setup = "import nothing"')
    assert reasons == ["the setting `setup` raised ModuleNotFoundError: No module named 'nothing'"]


def test_a_result_turns_stale_with_the_blocks_above_it_and_not_with_those_below(write, results_of, configure):
    configure('style = "sphinx"')

    def digest(above, below):
        write("page.rst", f">>> x = {above}\n\nText.\n\n>>> y = x\n\nText.\n\n>>> z = {below}\n")
        return results_of("page.rst")[1]["digest"]

    assert digest(1, 1) == digest(1, 2) != digest(2, 1)


def test_an_update_writes_what_sphinx_would_accept(write, run_cli, configure):
    configure('style = "sphinx"')
    text = (
        ".. testcode::\n\n   x = 'a\\n\\nb'; print(x)\n\n.. testoutput::\n\n   {}\n\n>>> print(x)\n{}\n>>> len(x){}\n"
    )
    path = write("page.rst", text.format(0, 0, ""))
    assert run_cli("doctest", path, "--update")[0] == 0
    assert path.read_text() == text.format("a\n\n   b", "a\n<BLANKLINE>\nb", "\n4")


@pytest.mark.parametrize("style", ["sphinx", "scipy"])
def test_the_bare_prompt_that_ends_a_loop_is_no_output(write, results_of, configure, style):
    configure(f'style = "{style}"')
    loop = ">>> for n in (1, 2):\n...     print(n)\n...\n"
    write("a.rst", f"{loop}1\n2\n\n{loop}2\n3\n")
    assert [each["status"] for each in results_of("a.rst")] == ["passed", "failed"]


def test_a_wrong_numpy_scalar_is_reported_by_its_value(write, results_of, configure):
    configure('style = "scipy"\nsetup = "import numpy as np"')
    (result,) = results_of(write("page.rst", ">>> np.float64(1.5), np.float64(2.5)\n(1.5, 3.5)\n"))
    assert result["reason"] == "expected `3.5`, got `2.5`"
