"""Whether mending a name is sure not to change what a document means. In doubt it is not."""

import re
from collections.abc import Iterable

from rfckit.analysis.names.table import NameTable
from rfckit.documents.source import Span
from rfckit.spelling import is_english, is_typing_slip, module_of, slips

_AROUND = 160  # characters on either side of a place that can say that it is deliberate


def is_safe_slip(wrong: str, right: str, spans: Iterable[Span], names: NameTable) -> bool:
    """Whether `wrong` can only be a slip of the keys for `right`, at each of `spans`.

    One part of it must differ by its case, or by a letter dropped, added or swapped inside it, as no plural or number
    does. That part must mean nothing in the package or in English, and the right one must be the better attested.
    """
    parts = [pair for pair in zip(wrong.split("."), right.split("."), strict=False) if pair[0] != pair[1]]
    catalogue, counts = names.catalogue, names.spelling.uses
    if len(parts) != 1 or wrong.count(".") != right.count(".") or names.is_deliberate(wrong):
        return False
    if catalogue.exists(wrong) or wrong in catalogue.users or catalogue.exists(f"{catalogue.index.package}.{wrong}"):
        return False
    [(one, other)] = parts
    if one.lower() == other.lower():  # `normal` and `Normal` may be a function and its class, and `X` a matrix
        is_slip = len(one) > 1 and (one[0] == other[0] or "." not in wrong)
    else:
        # Beside the parameter's right name, a further slip or a plural leaves no doubt either.
        is_declared = other in names.spelling.declared and names.precedent.is_known(other)
        is_slip = is_typing_slip(one, other) or (is_declared and slips(one, other) == 2)
        is_slip = is_slip and not names.precedent.is_known(one) and not is_english(one)
        is_slip = is_slip and (len(one) == len(other) or not _may_be_proposed(wrong, right, names))
    is_attested = counts[other] > counts[one] or catalogue.exists(right) or right in catalogue.users
    return is_slip and is_attested and not any(_is_beside(right, at, names) or is_discussed(at, names) for at in spans)


def _may_be_proposed(wrong: str, right: str, names: NameTable) -> bool:
    """Whether `wrong` may be what an RFC that names no API proposes, as `nastr` may be beside the released `nanstr`."""
    proposal = names.analysis.proposal
    is_on_a_topic = bool(proposal.metadata.rows) and not (proposal.names or proposal.signatures)
    return is_on_a_topic and module_of(wrong) == module_of(right)


def is_discussed(span: Span, names: NameTable, around: int = _AROUND) -> bool:
    """Whether the text near `span`, or with no `around` its line, speaks of an alias or of a mistake."""
    text = names.analysis.source.text[max(span.start - around, 0) : span.end + around] if around else _line(span, names)
    return bool(names.analysis.project.profile.vocabulary.regex("(?i)<senses.alias>|<senses.mistake>").search(text))


def _is_beside(right: str, span: Span, names: NameTable) -> bool:
    """Whether the line also has the right name, speaks of a change, or may cite the name as a file or a log has it."""
    line, regex = _line(span, names), names.analysis.project.profile.vocabulary.regex
    has_right = re.search(rf"(?<![A-Za-z_]){re.escape(right)}(?![A-Za-z_])", line)
    prose = re.sub(r"`[^`]*`|\([^()]*\)", "", line)  # a parameter called `key` says nothing
    return bool(
        has_right or regex("(?i)<senses.contrasted>").search(line) or regex("(?i)<senses.verbatim>").search(prose)
    )


def _line(span: Span, names: NameTable) -> str:
    """The line around `span`, without the span itself."""
    text = names.analysis.source.text
    before, after = text[max(span.start - _AROUND, 0) : span.start], text[span.end : span.end + _AROUND]
    return before.rpartition("\n")[2] + " " + after.partition("\n")[0]
