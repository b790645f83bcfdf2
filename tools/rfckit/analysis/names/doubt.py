"""Whether a fault among the names may be none, or may lie on the other side. Such a fault is never an error."""

from collections import Counter
from collections.abc import Iterator

from rfckit.analysis.entries import is_described
from rfckit.analysis.names.dissent import Dissent, Place, weight_of
from rfckit.analysis.names.table import NameTable
from rfckit.analysis.python import is_excerpt
from rfckit.analysis.rfc.passages import voices_of
from rfckit.documents.model import Code
from rfckit.spelling import is_english

_INTRODUCTION = 120  # characters before a code block that can say whose code it is


def is_doubtful(dissent: Dissent, names: NameTable) -> bool:
    if names.analysis.genre in ("api_page", "docstrings"):
        return False  # there the signature is right
    first, found = dissent.wrong[0], dissent.found or ""
    sides = (side[0] for side in (dissent.wrong, dissent.against) if side)
    if names.is_deliberate(found) or any(_may_be_quoted(place, names) for place in sides):
        return True
    if may_be_meant(dissent, names):
        return True
    if _is_no_word(dissent, names):
        return False
    if first.form == "body":
        return any(is_excerpt(code.body.text) for code in _code_around(first, names))
    if first.form == "list" and dissent.kind == "name":
        return not is_described(first.span, names.analysis.source)
    if first.form == "list" and dissent.kind == "extra":
        return not _has_default(first, names)
    is_split = bool(dissent.against) and weight_of(dissent.wrong) >= weight_of(dissent.against)
    return is_split or first.form in ("prose", "sketch")


def may_be_meant(dissent: Dissent, names: NameTable) -> bool:
    """Whether a name may be written so on purpose: in a rival statement, or only in calls that are not sure."""
    sure = {word.span for call in names.analysis.proposal.calls if call.is_sure for word in call.keywords}
    passed = [place for place in dissent.wrong if place.form != "prose"]
    is_unsure = bool(passed) and all(place.form in ("call", "sketch") and place.span not in sure for place in passed)
    is_disputed = _has_rival(dissent, names) and not _is_no_word(dissent, names)
    return is_unsure or is_disputed or _may_be_alias(dissent, names)


def _has_rival(dissent: Dissent, names: NameTable) -> bool:
    """Of two signatures, definitions or lists of one API, either may be a quotation or a design that was weighed."""
    wrong = Counter((place.form, place.api) for place in dissent.wrong)
    return any(names.statement_counts[kind] > count for kind, count in wrong.items())


def _has_default(place: Place, names: NameTable) -> bool:
    """Only a parameter has one. Any other item may be a result, a value that a parameter takes, or a symbol."""
    lists = names.analysis.proposal.parameter_lists
    entries = (entry for listed in lists for entry in listed.entries if entry.name.span == place.span)
    marker = names.analysis.project.profile.vocabulary.regex("<parameters.default>")
    return any(entry.default or marker.search(entry.description.text) for entry in entries)


def _is_no_word(dissent: Dissent, names: NameTable) -> bool:
    found = dissent.found or ""
    if dissent.kind != "misspelt" or found == f"{dissent.right}s":
        return False
    return not (names.precedent.is_known(found) or is_english(found) or found in _foreign_names(names))


def _may_be_alias(dissent: Dissent, names: NameTable) -> bool:
    """A call of the proposed API with another framework's name for a parameter may show that this is accepted too."""
    first, proposed = dissent.wrong[0], names.analysis.proposal.names
    return first.form == "call" and first.api in proposed and dissent.found in _foreign_names(names)


def _foreign_names(names: NameTable) -> set[str]:
    quoted = {name for signature in names.analysis.proposal.foreign_signatures for name in signature.param_names}
    return quoted | {convention.avoid for convention in names.analysis.project.profile.conventions}


def _may_be_quoted(place: Place, names: NameTable) -> bool:
    """A `def` that never names the package, and is little like the signature or follows another framework's name."""
    if place.form != "definition":
        return False
    analysis, code = names.analysis, next(_code_around(place, names), None)
    proposal, voices = analysis.proposal, voices_of(analysis.project.profile)
    definition = next((signature for signature in proposal.signatures if signature.span.holds(place.span.start)), None)
    stated = next((signature for signature in proposal.proposes if signature.api == place.api), None)
    if not (definition and stated and code) or stated is definition or voices.own_code.search(code.body.text):
        return False
    shared = set(map(names.meant, definition.param_names)).intersection(map(names.meant, stated.param_names))
    introduced = voices.other_prose.search(analysis.source.text, code.span.start - _INTRODUCTION, code.span.start)
    return bool(introduced) or 2 * len(shared) < len(definition.params)


def _code_around(place: Place, names: NameTable) -> Iterator[Code]:
    blocks = (block for block in names.analysis.document.blocks if isinstance(block, Code))
    return (block for block in blocks if block.span.holds(place.span.start))
