"""The text that `--update` writes in place of a statement's expected output."""

import difflib
import re
from itertools import takewhile

from rfckit.documents.source import Edit, Source
from rfckit.examples.mismatch import COMMENT, Mismatch, exception_of, exception_type, expects_exception
from rfckit.reasons import Reason, because

_HEADER = re.compile(r"^Traceback \(most recent call last\):$", re.MULTILINE)
_UNWRITABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f\x85\xa0\u2028\u2029\ud800-\udfff]")
_HEADING = re.compile(r"(?:\w+(?: \w+)?[:：]|-{3,}|={3,})$|:\w[^:]*:|\.\. \w")
_SENTENCE = re.compile(r"[A-Za-z]{2,},? [A-Za-z]+,? [A-Za-z]{2,}|[A-Za-z]{2} [A-Za-z]+\.$|[\u4e00-\u9fff]{4}")
_NUMBER = re.compile(r"[-+]?\d[\d.]*(?:[eE][-+]?\d+)?j?")
_STRING = re.compile(r"""(?<![^\Wb])(?:b?'[^'\n]*'|b?"[^"\n]*")""")
_VALUE_WORDS = {"nan", "inf", "True", "False", "None", "BLANKLINE", "array", "tensor", "Tensor", "dtype", "shape"}
_VALUE_WORDS |= {"place", "Place", "cpu", "gpu", "stop_gradient", "bool", "int", "uint", "float", "complex"}
CANNOT_WRITE = because("update-unwritable")


class NotUpdated(Exception):
    def __init__(self, reason: Reason) -> None:
        super().__init__(reason)
        self.reason = reason


def new_rows(mismatch: Mismatch, *, keeps_blank_lines: bool) -> list[str]:
    """What the statement printed, with the comments of the old output. Raises `NotUpdated` if text is lost."""
    step, old = mismatch.step, (mismatch.step.want or "").split("\n")
    if step.place is None or step.want is None or _UNWRITABLE.search(mismatch.got):
        raise NotUpdated(CANNOT_WRITE)
    if expects_exception(step):
        if not _HEADER.search(mismatch.got):
            raise NotUpdated(because("update-no-longer-raises"))
        expected, raised = (exception_type(exception_of(text)) for text in (step.want, mismatch.got))
        if expected != raised:
            named = expected or because("update-no-type")
            raise NotUpdated(because("update-other-exception", raised=raised, expected=named))
    got = _HEADER.sub(lambda header: f"{header[0]}\n  ...", mismatch.got, count=1).rstrip("\n")
    if keeps_blank_lines:
        blank = "" if step.is_script else "<BLANKLINE>"
        rows = [row if row.strip() else blank for row in got.split("\n")] if got else []
    else:
        rows = [row.rstrip() for row in got.split("\n") if row.strip()]
    _refuse_unless_output(*(_below_the_stack(side) if expects_exception(step) else side for side in (old, rows)))
    return _with_comments(old, rows)


def edit_for(source: Source, mismatch: Mismatch, rows: list[str]) -> Edit:
    """Replaces the lines of the expected output. The new ones line up with their prompt."""
    step = mismatch.step
    assert step.place
    lead = source.text[source.line_span(source.position(step.margin).line).start : step.margin]
    # `> >>> x` has the prefix `> `. A bullet before a prompt becomes spaces, and a docstring's quotes become nothing.
    prefix = re.sub(r"[^\s>]", " ", re.sub(r"""\w*["']+""", "", lead))
    start, end = step.place
    while source.text[start : start + 1] in (" ", "\t"):  # the statement's own line stays as it is
        start += 1
    return Edit(
        step.place._replace(start=start, end=max(start, end)),
        "".join(f"\n{prefix if row else prefix.rstrip()}{row}" for row in rows),
    )


def _below_the_stack(rows: list[str]) -> list[str]:
    return exception_of("\n".join(rows)).split("\n")


def _refuse_unless_output(old: list[str], new: list[str]) -> None:
    """Raises `NotUpdated` if an old row may be the author's text: a note, a title or code without a prompt."""
    printed = [row.strip() for row in new if row.strip()]
    texts = [COMMENT.sub("", row).strip() for row in old if not COMMENT.fullmatch(row.strip())]
    known = _VALUE_WORDS | _words("\n".join(printed))
    above_blank = len(list(takewhile(bool, texts)))
    has_hash = any("#" in row for row in printed)
    for index, text in enumerate(texts):
        is_replaced = index < min(above_blank, len(printed)) and not (_HEADING.match(text) and len(texts) > 1)
        is_output = (
            _resembles_any(text, printed)
            or (is_replaced and (not index or bool(_words(printed[index]) and not _SENTENCE.search(text))))
            or (not _HEADING.match(text) and _words(text) <= known)
        )
        if not is_output or ("#" in _STRING.sub("", text) and not has_hash):
            raise NotUpdated(because("update-loses-text", text=text[:60]))


def _resembles_any(text: str, rows: list[str]) -> bool:
    """Whether `text` is similar to one of `rows`, ignoring the values of numbers."""
    return bool(difflib.get_close_matches(_NUMBER.sub("0", text), [_NUMBER.sub("0", row) for row in rows], 1, 0.75))


def _words(text: str) -> set[str]:
    """The words outside strings and numbers."""
    return set(re.findall(r"[^\W\d]+", _NUMBER.sub(" ", _STRING.sub(" ", text))))


def _with_comments(old: list[str], new: list[str]) -> list[str]:
    """Copies the old comments. One at the end of a row stays on that row, and the others go below the output."""
    commented = [(row[: found.start()], found[0]) for row in old if (found := COMMENT.search(row))]
    printed = {found[0].rstrip() for row in new if (found := COMMENT.search(row))}
    if printed:
        if any(comment.rstrip() not in printed for _, comment in commented):
            raise NotUpdated(because("update-comment-unclear"))
        return new
    rows, below, number = list(new), [], 0
    for row in old:
        comment = COMMENT.search(row)
        output = row[: comment.start()] if comment else row
        if comment and output.strip() and number < len(rows):
            rows[number] += row[len(output.rstrip()) :]
        elif comment:
            below.append(comment[0])
        number += bool(output.strip())
    return rows + below
