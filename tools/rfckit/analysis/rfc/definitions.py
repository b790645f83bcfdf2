"""What an RFC with a prose title proposes: the functions and classes that its design presents as an interface."""

import re
from collections.abc import Sequence

from rfckit.analysis.model import Proposal, Signature
from rfckit.analysis.rfc.candidates import Candidate
from rfckit.analysis.rfc.head import introduced_names
from rfckit.analysis.rfc.naming import is_method
from rfckit.analysis.rfc.passages import Passage
from rfckit.documents.model import Code, inlines_of
from rfckit.documents.source import Source
from rfckit.profiles import Profile
from rfckit.spelling import last_part

# After the parameters: a return type, then a docstring, a placeholder or no body at all.
_DECLARED = re.compile(r"""(?:\s*->[^:\n]*)?(?::?\s*(?:#.*\s*)*(?:r?["']|\.\.\.|pass\b|raise NotImpl|$)|[ \t]*\n)""")
_USED_AT_TOP_LEVEL = r"(?m)^(?!def |class |@|#|\s).*\b{}\b"


def presented_definitions(
    candidates: Sequence[Candidate], passages: Sequence[Passage], proposal: Proposal, source: Source, profile: Profile
) -> list[Signature]:
    """The public definitions that are proposed, as against the helpers and user code that a design also shows.

    An RFC with a task row and no API row follows a template for other work, such as porting a model. Its code is the
    implementation of that work, so there the prose must say that it adds the name to the package.
    """
    shown = (each.signature for each in candidates if each.presented and not each.quoted)
    public = [
        each
        for each in shown
        if each.form == "definition" and not last_part(each.api).startswith("_") and not is_method(each.api, profile)
    ]
    introduced = {last_part(each.dotted) for each in introduced_names(source, public, proposal.mentions, profile)}
    if proposal.metadata.value("task") is not None:
        return [each for each in public if each.api in introduced]
    spans = (span for each in passages for inline in inlines_of(each.block) for span in inline.code_spans)
    marked = {last_part(span.text.partition("(")[0]) for span in spans}
    return [each for each in public if each.api in introduced or _is_interface(each, passages, marked, profile)]


def _is_interface(signature: Signature, passages: Sequence[Passage], marked: set[str], profile: Profile) -> bool:
    """Whether the prose names or announces it, or it is only declared. One that its own block uses is an example's."""
    at = next(at for at, each in enumerate(passages) if each.block.span.holds(signature.span.start))
    block, name = passages[at].block, last_part(signature.api)
    if name in marked or not isinstance(block, Code):
        return True
    code = block.body
    if re.search(_USED_AT_TOP_LEVEL.format(re.escape(name)), code.text):
        return False
    introduction = " ".join(inline.text.text for inline in inlines_of(passages[max(at - 1, 0)].block))
    is_announced = profile.vocabulary.regex("(?i)<statements.adds>|<statements.presents>").search(introduction)
    return bool(is_announced or _DECLARED.match(code.text, code.index_at(signature.span.end - 1) + 1))
