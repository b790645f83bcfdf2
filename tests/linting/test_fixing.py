from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from rfckit.documents.source import Edit, Source, Span
from rfckit.errors import RfckitError
from rfckit.findings import Finding, Fix, Text, replace_with
from rfckit.linting.fixing import compatible_edits, fix_source

seeded = settings(derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
spans = st.tuples(st.integers(0, 12), st.integers(0, 3)).map(lambda pair: Span(pair[0], sum(pair)))
fixes = st.lists(st.builds(Edit, spans, st.sampled_from(["", "x", "yy"])), min_size=1, max_size=3).map(tuple).map(Fix)


@seeded
@given(st.lists(fixes, max_size=6))
def test_fixes_are_taken_whole_and_never_overlap(offered):
    edits, count = compatible_edits(offered)
    for index, edit in enumerate(edits):
        assert all(
            edit.span.end <= later.span.start and edit.span.start < later.span.start for later in edits[index + 1 :]
        )
    whole = [fix for fix in offered if set(fix.edits) <= set(edits)]
    assert {edit for fix in whole for edit in fix.edits} == set(edits)
    assert len(whole) == count


# A block as it is written, and as it should be once it is fixed.
BLOCKS = [
    ("##背景", "## 背景"),
    ("##unit8 😀", "## uint8 😀"),
    ("类型\xa0是 flaot32，\tunit8 \u2028\x0c", "类型\xa0是 float32，\tuint8 \u2028\x0c"),
    ("> ```python\n> x = f('，'，unit8)\n> ```", "> ```python\n> x = f('，',uint8)\n> ```"),
    ("That is all.\n---", "That is all.\n\n---"),
    *((text, text) for text in ("trailing spaces  ", "| a | b |\n|---|---|", "[dead](link)", "e\u0301\u200b")),
]


@settings(seeded, max_examples=60)
@given(
    blocks=st.lists(st.tuples(st.sampled_from(BLOCKS), st.sampled_from(["\n", "\r\n"])), min_size=1, max_size=6),
    mark=st.sampled_from(["", "\ufeff"]),
    final_newline=st.booleans(),
)
def test_a_fix_changes_no_other_byte_and_a_second_changes_nothing(lint_text, blocks, mark, final_newline):
    def saved(side):
        text = "".join(f"{pair[side]}\n\n".replace("\n", end) for pair, end in blocks)
        return mark + (text if final_newline else text.rstrip("\r\n"))

    def fix(text):
        return fix_source(
            Source(Path("a.md"), text), lint_text(text), lambda source: lint_text(source.saved), unsafe=True
        )

    assert fix(saved(0)).source.saved == saved(1)
    again = fix(saved(1))
    assert (again.source.saved, again.applied) == (saved(1), 0)


def replacing(*changes):
    """A linter with a finding for each (old, new, safe) whose `old` is in the text."""

    def lint(source):
        places = ((source.text.find(old), old, new, safe) for old, new, safe in changes if old in source.text)
        return [
            Finding(source, "a-rule", "error", span, Text("", ""), fix=replace_with(span, new, safe=safe))
            for start, old, new, safe in places
            if (span := Span(start, start + len(old)))
        ]

    return lint


@pytest.mark.parametrize(("unsafe", "expected", "left"), [(False, "max_lr", 1), (True, "max_rate", 0)])
def test_an_overlapping_fix_waits_and_an_unsafe_one_is_asked_for(unsafe, expected, left):
    source, lint = Source(Path("a.md"), "mxa_lr"), replacing(("_lr", "_rate", False), ("mxa_l", "max_l", True))
    fixed = fix_source(source, lint(source), lint, unsafe=unsafe)
    assert (fixed.source.saved, len(fixed.findings)) == (expected, left)


def test_fixes_that_undo_each_other_are_refused():
    source, lint = Source(Path("a.md"), "x"), replacing(("x", "y", True), ("y", "x", True))
    with pytest.raises(RfckitError, match=r"a\.md: the fixes of a-rule never settle"):
        fix_source(source, lint(source), lint, unsafe=False)
