"""Whether a fault among the names may be none, or may lie on the other side. Such a fault is never an error."""

from rfckit.analysis.entries import is_described
from rfckit.analysis.names.dissent import Dissent, Place, weight_of
from rfckit.analysis.names.table import NameTable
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
    if dissent.kind == "misspelt" and not (names.precedent.is_known(found) or is_english(found)):
        return False
    if first.form == "body":
        return False
    if first.form == "list" and dissent.kind in ("name", "extra"):
        return not is_described(first.span, names.analysis.source)
    is_split = bool(dissent.against) and weight_of(dissent.wrong) >= weight_of(dissent.against)
    return is_split or first.form in ("prose", "sketch")


def may_be_meant(dissent: Dissent, names: NameTable) -> bool:
    """Whether a name may be written so on purpose: if no call that passes it is sure, or it is another framework's."""
    sure = {word.span for call in names.analysis.proposal.calls if call.is_sure for word in call.keywords}
    passed = [place for place in dissent.wrong if place.form != "prose"]
    is_unsure = bool(passed) and all(place.form in ("call", "sketch") and place.span not in sure for place in passed)
    return is_unsure or _may_be_anothers(dissent, names)


def _may_be_anothers(dissent: Dissent, names: NameTable) -> bool:
    """A call or a further signature with another framework's name for a parameter may be shown for any reason."""
    proposal, first = names.analysis.proposal, dissent.wrong[0]
    foreign = {each.avoid for each in names.analysis.project.profile.conventions}
    foreign.update(name for each in proposal.foreign_signatures for name in each.param_names)
    foreign.difference_update(name for each in proposal.proposes for name in each.param_names)
    further = (each for each in proposal.signatures if each.form == "stated" and each not in proposal.proposes)
    written = [name for each in further if each.span.holds(first.span.start) for name in each.param_names]
    return not foreign.isdisjoint([dissent.found] if first.form == "call" and first.api in proposal.names else written)


def _may_be_quoted(place: Place, names: NameTable) -> bool:
    """A `def` that never names the package, and is little like the signature or follows another framework's name."""
    analysis, at = names.analysis, place.span.start
    if place.form != "definition":
        return False
    proposal, voices = analysis.proposal, voices_of(analysis.project.profile)
    definition = next((signature for signature in proposal.signatures if signature.span.holds(at)), None)
    stated = next((signature for signature in proposal.proposes if signature.api == place.api), None)
    code = next((block for block in analysis.document.blocks if isinstance(block, Code) and block.span.holds(at)), None)
    if not (definition and stated and code) or stated is definition or voices.own_code.search(code.body.text):
        return False
    shared = set(map(names.meant, definition.param_names)).intersection(map(names.meant, stated.param_names))
    introduced = voices.other_prose.search(analysis.source.text, code.span.start - _INTRODUCTION, code.span.start)
    return bool(introduced) or 2 * len(shared) < len(definition.params)
