import random

import pytest

pytestmark = pytest.mark.usefixtures("configure")


def misspelt(word, chance):
    at = chance.randrange(len(word) - 1)
    spellings = {
        word[:at] + word[at + 1 :],
        word[:at] + word[at + 1] + word[at] + word[at + 2 :],
        word[: at + 1] + word[at:],
    }
    return chance.choice(sorted(spellings - {word}))


def test_a_slip_anywhere_in_a_directive_fails_an_example_that_is_otherwise_right(verdicts):
    chance, comments = random.Random(0), ["doctest +SKIP", "doctest：+SKIP", "doctest: SKPI", "doctest: +SKIP ELLIPSIS"]
    comments += [
        "doctest: +REQUIRES(GPU)",
        "doctest: +REQUIRES()",
        "doctest: ++SKIP",
        "doctest: +REQUIRES(module:nupmy)",
    ]
    for _ in range(40):
        words = [
            "doctest",
            *chance.choice([["SKIP"], ["ELLIPSIS"], ["REQUIRES", "env", "DISTRIBUTED"], ["REQUIRES", "env", "GPU"]]),
        ]
        at = chance.randrange(len(words))
        words[at] = misspelt(words[at], chance)
        comments.append(f"{words[0]}: +{words[1]}" + (f"({words[2]}:{words[3]})" if words[2:] else ""))
    blocks = [
        chance.choice([">>> # {}\n>>> 1\n1", ">>> 1  # {}\n1", "# {}\nprint(1)"]).format(each) for each in comments
    ]
    assert [block for block, verdict in zip(blocks, verdicts(*blocks), strict=True) if "failed" not in verdict] == []


def test_a_plain_comment_is_no_directive(verdicts):
    comments = [
        "doc: skip this part",
        "doc: -x flips it",
        "doctest: skip it if slow",
        "doctest: requires care",
        "+SKIP",
    ]
    comments += ["see the doctest: +1 is added", "doctest passes", "doctest: exact values follow"]
    verdict = "failed: expected `2`, got `1`"
    assert verdicts(*(f">>> # {each}\n>>> 1\n2" for each in comments)) == [verdict] * len(comments)


def test_requirements_that_are_well_formed(verdicts):
    asked = ["env:BIGMEM", "env:TPU", "module:not_installed", "module:os.path", "py3", "'env:CPU'"]
    assert verdicts(*(f">>> # doctest: +REQUIRES({each})\n>>> 1\n1" for each in asked)) == [
        *(f"skipped: requires {each}" for each in asked[:3]),
        *["passed"] * 3,
    ]


def test_a_misspelt_marker_fails(verdicts):
    assert verdicts("<!-- rfckit: contnue -->\n```python\nf(x)\n```") == [
        "failed: unknown marker `contnue`; did you mean `continue`?"
    ]


HEAD = "# demo.maths.double\n\n| API name | demo.maths.double, demo.half |\n|---|---|\n| Author | a |\n"
SHIPPED = ">>> demo.maths.double(1)\n3"  # right for the shipped function, and wrong for the reference
DOUBLE = "```python\ndef double(x):\n    return 2 * x\n```"


@pytest.mark.parametrize(
    ("head", "reason"),
    [
        ("| Reference | double.py#L1 |", "expected `3`, got `2`"),
        ("| Reference | double.py (a draft) |", "must hold only the path"),
        ("| Reference | double.pyy |", "must hold only the path"),
        ("| Reference | https://example.org/double.py |", "must hold only the path"),
        ("| Refrence | double.py |", "label it “Reference”"),
        ("| Reference | half.py |", "lacks demo.maths.double"),
        ("| Reference | imports.py |", "lacks demo.maths.double"),
        (f"\n<!-- rfckit: refrence -->\n{DOUBLE}", "did you mean `reference`?"),
        (f"\n<!-- rfckit: reference -->\nThe code:\n\n{DOUBLE}", "no code block directly below"),
    ],
)
def test_an_rfc_with_a_reference_never_passes_on_the_shipped_api(verdicts, write, head, reason):
    write("double.py", "def double(x):\n    return 2 * x\n")
    write("half.py", "def half(x):\n    return x / 2\n")
    write("imports.py", "from demo.maths import double\nfrom half import half\n")
    verdict = verdicts(SHIPPED, head=HEAD + head)[-1]
    assert verdict.startswith("failed") and reason in verdict
    assert verdicts(SHIPPED, head=HEAD + head, arguments=["--against", "shipped"])[-1] == "passed"


def test_an_rfc_that_changes_an_api_runs_its_docstring_on_the_reference(write, results_of):
    write("demo/maths.py", 'def double(x):\n    """\n    >>> demo.maths.double(2)\n    4\n    """\n    return 2 * x\n')
    text = "# demo.maths.double\n\n## 功能目标\n\n{}\n\n## 设计思路与实现方案\n\n`demo.maths.double(x, by=3)`\n\n"
    text += "<!-- rfckit: reference -->\n```python\ndef double(x, by=3):\n    return by * x\n```\n"
    write("changes.md", text.format("为已有的 `demo.maths.double` 新增参数 `by`。"))
    write("new.md", text.format("新增 API。"))
    assert [(each["name"], each["reason"]) for each in results_of("changes.md", "new.md") if each["name"]] == [
        ("demo.maths.double as changed by changes.md", "expected `4`, got `6`")
    ]
