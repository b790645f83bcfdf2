import pytest

pytestmark = pytest.mark.usefixtures("configure")
RAISES = ">>> error = ValueError('bad T_0')\n>>> error.add_note('a note')\n>>> raise error\n"
TRACEBACK = "Traceback (most recent call last):\n  ...\n"


def test_output_is_what_a_prompt_or_xdoctest_would_show(verdicts):
    blocks = [
        ">>> demo.__version__\n'1.0'",
        ">>> print(1)\n>>> print(2)\n1\n2",
        ">>> print(1)\n>>> print(2)\n2",
        ">>> for n in range(2):\n>>>     print(n)\n0\n1",
        ">>> for n in range(2):\n...     n\n0\n1",
        ">>> x = 2; x\n2\n>>> _ + 1\n3",
        ">>> print('[[1],\\n\\n [2]]')\n[[1],\n\n [2]]\n>>> 3\n3",
        ">>> print('a\\n\\nb')\na\n\nb",
        ">>> print('a')\na\n\n# A note.\n>>> 1\n1",
        ">>> print(1)\n>>> # a comment\n1",
        ">>> [1, 2]\n[1,  # the first\n 2]",
        ">>> import inspect\n>>> def f(): pass\n>>> print(inspect.getsource(f))\ndef f(): pass",
    ]
    assert verdicts(*blocks) == ["passed"] * len(blocks)


def test_wrong_output_fails(verdicts):
    assert verdicts(
        ">>> 1\n2", ">>> x = 1\n1", ">>> print(1)\n>>> # a comment\n2", ">>> -0.0  # doctest: +EXACT\n0.0"
    ) == [
        "failed: expected `2`, got `1`",
        "failed: expected `1`, got no output",
        "failed: expected `2`, got `1`",
        "failed: expected `0.0`, got `-0.0`",
    ]


def test_expected_exceptions(verdicts):
    assert verdicts(
        f"{RAISES}{TRACEBACK}ValueError: bad T_0\na note\n>>> 1\n1",
        f"{RAISES}{TRACEBACK}ValueError: bad ...",
        f"{RAISES}{TRACEBACK}ValueError: bad T_0",
        f"{RAISES}{TRACEBACK}TypeError: bad T_0\na note",
        f">>> int('x')  # doctest: +IGNORE_EXCEPTION_DETAIL\n{TRACEBACK}ValueError: other words",
        f">>> 1\n{TRACEBACK}ValueError: bad T_0",
        ">>> 1 / 0\n1",
    ) == [
        "passed",
        "passed",
        "failed: expected nothing more, got `a`",
        "failed: expected `TypeError`, got `ValueError`",
        "passed",
        "failed: expected `ValueError: bad T_0`, but nothing was raised",
        "failed: raised ZeroDivisionError: division by zero",
    ]


def test_printing_a_traceback_is_not_raising(verdicts):
    assert verdicts(">>> 1\nTraceback (most recent call last):\n...")[0].startswith("failed")


def test_directives(verdicts, configure):
    configure('capabilities = ["distributed"]')
    assert verdicts(
        ">>> import os\n>>> # doctest: +SKIP('random, it isn't (yet) seeded')\n>>> 1 / 0",
        ">>> # doctest: +SKIP\n>>> 1 / 0\n>>> # doctest: -SKIP\n>>> 1\n2",
        ">>> 1 / 0  # doctest: +SKIP\n>>> 1\n2",
        ">>> print(1)\n>>> # doctest: +SKIP('varies')\n2\n>>> # doctest: -SKIP",
        ">>> # doctest: +REQUIRES(env: DISTRIBUTED, env:GPU)\n>>> 1",
        ">>> # doctest: +REQUIRES(env:DISTRIBUTED), +SOLO\n>>> 1\n1",
        ">>> # doctest: +TIMEOUT(0.2)\n>>> import time; time.sleep(30)",
        ">>> print('# doctest: +SKIP')\nother",
        ">>> # doctest: +SKIP\n>>> not python at all",
        "# doctest: +REQUIRES(env:XPU)\nprint(1 / 0)",
    ) == [
        "skipped: +SKIP: random, it isn't (yet) seeded",
        "failed: expected `2`, got `1`",
        "failed: expected `2`, got `1`",
        "passed",
        "skipped: requires env:GPU",
        "passed",
        "failed: timed out after 0.2 s",
        "failed: expected `other`, got `#`",
        "skipped: +SKIP",
        "skipped: requires env:XPU",
    ]


def test_a_solo_example_runs_after_all_the_others(verdicts, tmp_path):
    mark = f"pathlib.Path({str(tmp_path / 'mark')!r})"
    solo = f">>> # doctest: +SOLO\n>>> import pathlib; {mark}.exists()\nTrue"
    slow = f">>> import pathlib, time; time.sleep(0.3); {mark}.touch()"
    assert verdicts(solo, slow, arguments=["--jobs", "2"]) == ["passed", "passed"]


def test_state_is_shared_only_when_a_block_continues(verdicts):
    continued = "<!-- rfckit: continue -->\n```python\n{}\n```".format
    assert verdicts(
        ">>> x = 1\n>>> x\n2", continued(">>> x += 1"), continued("assert x == 2"), ">>> x", continued(">>> 1")
    ) == [
        "failed: expected `2`, got `1`",
        "passed",
        "passed",
        "failed: raised NameError: name 'x' is not defined",
        "failed: the block that it continues raised NameError: name 'x' is not defined",
    ]


def test_a_script_fails_at_the_line_that_raised(write, results_of):
    write("rfc.md", "# Title\n\n```python\nprint('hello')\nif __name__ == '__main__':\n    int('x')\n```\n")
    (result,) = results_of("rfc.md")
    assert (result["path"], result["line"], result["failure_line"], result["output"]) == ("rfc.md", 4, 6, "hello\n")
    assert result["detail"].startswith('Traceback (most recent call last):\n  File "rfc.md", line 6, in <module>')


def test_each_example_draws_random_numbers_of_its_own_and_the_same_in_every_run(write, results_of):
    write("rfc.md", "".join(f"```python\nimport random\nprint(random.random())  # {n}\n```\n" for n in range(4)))
    first, second = ([result["output"] for result in results_of("rfc.md", "--jobs", jobs)] for jobs in (1, 3))
    assert first == second
    assert len(set(first)) == 4


def test_the_tolerance_is_a_setting(verdicts, configure):
    configure("absolute-tolerance = 0.1")
    assert verdicts(">>> 0.55\n0.5", ">>> 0.65\n0.5") == ["passed", "failed: expected `0.5`, got `0.65`"]


def test_a_block_that_quotes_a_fence_is_not_run(verdicts, configure):
    quoted = "````text\n```python\n>>> 1 / 0\n```\n````"
    assert verdicts(quoted, arguments=["-j1"]) == ["skipped: not labelled as Python: it is `text`"]


def test_a_traceback_has_no_frame_above_the_example(write, results_of, configure):
    write("a.md", "```python\n>>> x = (1 +* 2)\n```\n\n```python\n>>> async def f(): 1 / 0\n>>> await f()\n```\n")
    for result in results_of("a.md", "-j1"):
        assert {line.split('"')[1] for line in result["detail"].split("\n") if 'File "' in line} == {"a.md"}


def test_a_script_may_use_what_the_setup_defines_and_require_a_module_of_the_project(verdicts, configure):
    configure('setup = "from math import tau"')
    requiring = [f">>> 1  # doctest: +REQUIRES(module:{name})\n2" for name in ("demo.maths", "absent")]
    assert verdicts("assert tau < 0", "print(pi)", *requiring, arguments=["-j1"]) == [
        "failed: raised AssertionError",
        "skipped: a sketch: `pi` is not defined",
        "failed: expected `2`, got `1`",
        "skipped: requires module:absent",
    ]
