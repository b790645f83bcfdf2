import ast
import inspect
import itertools
import random

import pytest

from rfckit.analysis.python import parameters_of
from rfckit.analysis.signatures import read_signatures
from rfckit.documents.excerpt import Excerpt
from rfckit.signatures.diff import diff
from rfckit.signatures.printing import printed


def params(text):
    code = f"def f({text}): ..."
    return parameters_of(ast.parse(code).body[0].args, Excerpt(code, (0,), (0,)))


def changes(old, new, **options):
    return [(each.kind, each.parameter.name, each.breaks) for each in diff(params(old), params(new), **options)]


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("x, a=1", "x, a=1.0", []),
        ("x, *, a=1, b=2", "x, *, b=2, a=1", []),
        ("a=(0.9, 1.2)", "a=[0.5, 1.2]", [("default changed", "a", True)]),
        ("x", "x, a=1", [("added", "a", False)]),
        ("x, dtype=None", "x, endpoint=True, dtype=None", [("added", "endpoint", True)]),
        ("*inputs, name=None", "inputs, name=None", [("kind", "inputs", True), ("kind", "name", False)]),
        ("df, loc=0", "df, loc", [("default lost", "loc", True)]),
        ("x, a=1, b=2", "x, b=2, a=1", [("moved", "b", True)]),
        ("x, keepdmi=False", "x, keepdim=False", [("renamed", "keepdmi", True)]),
        ("x, name=None", "x, interpolation='linear'", [("removed", "name", True), ("added", "interpolation", False)]),
        (
            "parameter_list=None",
            "batch_num=1, parameters=None",
            [("renamed", "parameter_list", True), ("added", "batch_num", True)],
        ),
    ],
)
def test_each_difference_has_its_kind(old, new, expected):
    assert changes(old, new) == expected


def test_a_rename_that_an_alias_covers_breaks_nobody():
    assert changes("x, dim=0", "x, axis=0", aliases={"dim": "axis"}) == [("renamed", "dim", False)]


def test_a_receiver_is_no_difference():
    assert changes("x, name=None", "name=None", method=True) == changes("y", "x, y", method=True) == []


def generated(chance):
    while True:
        pieces = [name + chance.choice(["", "=1", "=1", "=2"]) for name in chance.sample("abc", chance.randint(1, 3))]
        for marker in chance.sample(["/", "*"], chance.randint(0, 2)):
            pieces.insert(chance.randint(0, len(pieces)), marker)
        try:
            return ", ".join(pieces), inspect.signature(eval(f"lambda {', '.join(pieces)}: 0"))
        except SyntaxError:
            continue


def outcome(signature, count, keywords):
    try:
        bound = signature.bind(*range(10, 10 + count), **{name: name for name in keywords})
    except TypeError:
        return None
    bound.apply_defaults()
    return bound.arguments


def test_a_change_breaks_exactly_where_python_refuses_or_misreads_an_old_call():
    chance, seen = random.Random(0), set()
    calls = [(count, names) for count in range(4) for size in range(4) for names in itertools.combinations("abc", size)]
    for _ in range(600):
        (old_text, old), (new_text, new) = generated(chance), generated(chance)
        if old.parameters.keys() - new.parameters.keys():
            continue  # whether a name that is gone was renamed is not Python's to say
        outcomes = [(outcome(old, *call), outcome(new, *call)) for call in calls]
        breaks = any(was and not was.items() <= (now or {}).items() for was, now in outcomes)
        assert any(each[2] for each in changes(old_text, new_text)) == breaks, (old_text, new_text)
        seen.add(breaks)
    assert seen == {True, False}


@pytest.mark.parametrize("text", ["x: Tensor, /, axis: int | None = None, *, out=None", "*xs, a=1, **more", "*, a", ""])
def test_both_readers_keep_markers_and_annotations(text):
    [written] = read_signatures(Excerpt(f"paddle.f({text})", (0,), (0,)))
    assert printed(written.params) == printed(params(text)) == text
