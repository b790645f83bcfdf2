import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rfckit.examples.compare import Tolerance, first_difference
from rfckit.examples.directives import State
from rfckit.examples.mismatch import Observed, check_step
from rfckit.examples.steps import Step
from rfckit.reports.words import said
from rfckit.settings.doctest import DoctestSettings

TOLERANCE = Tolerance(DoctestSettings().relative_tolerance, DoctestSettings().absolute_tolerance)
TENSOR = "Tensor(shape=[{}], dtype={}, place={}, stop_gradient=True,\n       [{}])"


def differing(want, got, *flags):
    difference = first_difference(want, got, TOLERANCE, {"ELLIPSIS", *flags})
    return difference and (difference.want.text, difference.got.text)


@pytest.mark.parametrize(
    ("want", "got"),
    [
        ("[0.12345678]", "[0.1234567 ]"),
        ("1e-23", "9.999999999999e-24"),
        ("0.0", "-0.0"),
        ("[nan, inf, -inf]", "[nan , inf. , -inf.]"),
        ("(1+2j)", "(1.0000001+1.9999999j)"),
        ("[1j]", "[(-4e-08+1j)]"),
        ("[1.+2.j]", "[1. +2.j]"),
        ("(nan+infj)", "(nan+infj)"),
        ("[[1, 2],\n [3, 4]]", "[[1,2],\n\n\t[3,4]]\n"),
        ("a\n<BLANKLINE>\nb", "a\n\nb"),
        ("[1., ..., 4.]", "[1.0000001, 2., 3., 4.]"),
        ("<A at 0x...>", "<A at 0x7f00>"),
        ("3.14...", "3.14159"),
        ("...", ""),
        ("学习率0.5", "学习率0.5000001"),
        ("tensor([1.])", "tensor([1.], device='cuda:0')"),
        (TENSOR.format(1, "float32", "CPUPlace", "1"), TENSOR.format(1, "float32", "Place(gpu:0)", "1.")),
    ],
)
def test_the_same(want, got):
    assert differing(want, got) is None


@pytest.mark.parametrize(
    ("want", "got", "first"),
    [
        ("[1.]", "[0.]", ("1.", "0.")),
        ("0.5", "0.54", ("0.5", "0.54")),
        ("v1.10", "v1.1", ("v1.10", "v1.1")),
        ("blocks.10.weight", "blocks.1.weight", ("blocks.10", "blocks.1")),
        ("{'steps': 1e5, 'eps': 9e-10}", "{'steps': 1e5, 'eps': 1e-10}", ("9e-10", "1e-10")),
        ("epsilon=1e-08", "epsilon=1e-12", ("1e-08", "1e-12")),
        ("1e-06", "2e-06", ("1e-06", "2e-06")),
        ("1.", "-1.", ("1.", "-1.")),
        ("shape=[1000000]", "shape=[1000001]", ("1000000", "1000001")),
        ("dtype=float32", "dtype=float64", ("float32", "float64")),
        ("[1 2]", "[1. 2.]", ("1", "1.")),
        ("[1 2]", "[12]", ("1", "12")),
        ("[1., 2.]", "[1., 2., 3.]", ("]", ",")),
        ("[[1], [2]]", "[[1, 2]]", ("]", ",")),
        ("nan", "1.0", ("nan", "1.0")),
        ("inf", "-inf", ("inf", "-inf")),
        ("inf", "1e308", ("inf", "1e308")),
        ("(1+2j)", "(1-2j)", ("(1+2j)", "(1-2j)")),
        ("(inf+2j)", "(inf+3j)", ("(inf+2j)", "(inf+3j)")),
        ("3.10.0", "3.1.0", ("3.10.0", "3.1.0")),
        ("1", "1\n2", ("", "2")),
        ("[1., ..., 4.]", "[1., 2., 5.]", ("4.", "5.")),
        ("[1, ..., 9]", "[1, 2, ..., 9]", ("...", "2")),
        ("Place(cpu)", "Place(gpu:0)", ("cpu", "gpu")),
        ("9" * 5000, "9" * 4999 + "8", ("9" * 5000, "9" * 4999 + "8")),
    ],
    ids=lambda value: str(value)[:20],
)
def test_the_first_value_that_differs(want, got, first):
    assert differing(want, got) == first


def test_an_exact_match_has_no_tolerance():
    assert differing("0.0", "-0.0", "EXACT") == ("0.0", "-0.0")
    assert differing("a b", "a  b", "EXACT") == (" ", "  ")
    assert differing("a place=Place(cpu)\n  b", "a place=Place(sim:0) \n\n  b\n", "EXACT") is None


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.floats(1e-6, 1e30), min_size=1, max_size=6), st.data())
def test_a_changed_leading_digit_is_caught(values, data):
    texts = [f"{value:.7e}" for value in values]
    index = data.draw(st.integers(0, len(texts) - 1))
    changed = f"{int(texts[index][0]) % 9 + 1}{texts[index][1:]}"
    want = " ".join([*texts[:index], changed, *texts[index + 1 :]])
    assert differing(want, str(values).replace(",", "").strip("[]"))[0] == changed


def test_the_carets_stand_under_the_value_after_chinese_text():
    mismatch = check_step(
        Step(1, "show()", State(), "学习率 0.5 0.25"), Observed(["学习率 0.5 0.3\n"], None, None), TOLERANCE
    )
    assert said(mismatch.reason, "en") == "expected `0.25`, got `0.3`"
    assert said(mismatch.note, "en").split("\n") == [
        ">>> show()",
        "Expected:",
        "    学习率 0.5 0.25",
        "               ^^^^",
        "Got:",
        "    学习率 0.5 0.3",
        "               ^^^",
    ]


def test_a_long_output_is_cut_down_to_the_difference():
    rows = [" ".join(str(row * 1000 + column) for column in range(500)) for row in range(50)]
    got = "\n".join(rows)
    mismatch = check_step(Step(1, "x", State(), got.replace("30400", "7")), Observed([got], None, None), TOLERANCE)
    lines = said(mismatch.note, "en").split("\n")
    carets = max(index for index, line in enumerate(lines) if "^" in line)
    assert len(said(mismatch.note, "en")) < 5000
    assert lines[carets - 1][lines[carets].index("^") :].startswith("30400")


FORMS = ["{}", "lr={}", "[{}]", "0.5\n{}", "np.float32({})", TENSOR.format(1, "float32", "Place(cpu)", "{}")]


def test_a_changed_number_is_caught_at_every_scale():
    chance = random.Random(0)
    for exponent in range(-300, 300):
        value, form = chance.uniform(1, 9) * 10.0**exponent, chance.choice(FORMS)
        for changed in (value * 1.001, -value, value * 10, value / 1000, 0.0):
            for neighbour in ("", f", {3 * value!r}"):
                assert differing(form.format(f"{changed!r}{neighbour}"), form.format(f"{value!r}{neighbour}"))


@pytest.mark.parametrize("exponent", range(-12, 0))
def test_a_small_double_counts_beside_one(exponent):
    assert differing(f"[1.0, 1e{exponent}]", f"[1.0, 2e{exponent}]")


@pytest.mark.parametrize("scale", [1e-30, 1e-6, 1, 100])
def test_what_rounding_leaves_of_a_zero_is_no_difference(scale):
    """The zeros of a matrix times its inverse."""
    matrix = np.random.default_rng(0).normal(size=(4, 4)) + 4 * np.eye(4)
    left, right = (scale * np.linalg.inv(matrix) @ matrix, scale * matrix @ np.linalg.inv(matrix))
    assert repr(left) != repr(right)
    assert differing(repr(left), repr(right)) is None
    assert differing(repr((scale * np.eye(4)).tolist()), repr(right.tolist())) is None


def test_the_setting_gives_a_plain_absolute_tolerance(verdicts, configure):
    blocks = [">>> print(9e-10)\n-1e-12", ">>> [1.0, 6e-17]\n[1.0, 0.0]"]
    for setting, statuses in (("", "failed passed"), ("= 1e-9", "passed passed"), ("= 0", "failed failed")):
        configure(setting and f"absolute-tolerance {setting}")
        assert [verdict.partition(":")[0] for verdict in verdicts(*blocks, arguments=["-j1"])] == statuses.split()
