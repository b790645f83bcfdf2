"""What an RFC with a prose title proposes: the functions and classes that its design presents as an interface."""

import re
from bisect import bisect_right
from collections.abc import Sequence

from rfckit.analysis.model import Proposal, Signature
from rfckit.analysis.rfc.candidates import Candidate
from rfckit.analysis.rfc.head import introduced_names
from rfckit.analysis.rfc.naming import is_method
from rfckit.analysis.rfc.passages import Passage
from rfckit.documents.model import Code, inlines_of
from rfckit.documents.source import Source
from rfckit.patterns import lazy_pattern
from rfckit.profiles import Profile
from rfckit.spelling import last_part

# After the parameters: a return type, then a docstring, a placeholder or no body at all.
_DECLARED = lazy_pattern(r"""(?:\s*->[^:\n]*)?(?::?\s*(?:#.*\s*)*(?:r?["']|\.\.\.|pass\b|raise NotImpl|$)|[ \t]*\n)""")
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
    named, is_only = introduced | marked, len({each.api for each in public}) == 1
    return [each for each in public if each.api in named or _is_interface(each, passages, is_only, profile)]


def _is_interface(signature: Signature, passages: Sequence[Passage], is_only: bool, profile: Profile) -> bool:
    """Whether a definition that the prose never names is announced, merely declared, or the RFC's only one.

    It is not if its own block uses it, or if it is introduced as an example.
    """
    at = bisect_right(passages, signature.span.start, key=lambda each: each.block.span.start) - 1
    block, name, regex = passages[at].block, re.escape(last_part(signature.api)), profile.vocabulary.regex
    if not isinstance(block, Code) or re.search(_USED_AT_TOP_LEVEL.format(name), block.body.text):
        return False
    introduction = " ".join(inline.text.text for inline in inlines_of(passages[max(at - 1, 0)].block))
    if regex("(?i)<statements.adds>|<statements.presents>").search(introduction):
        return True
    code, end = block.body.text, block.body.index_at(signature.span.end - 1) + 1
    is_declared = _DECLARED.match(code, end) or re.search(rf"""class {name}\b.*:\s*r?["']""", code)
    return bool(is_declared or is_only) and not regex("(?i)<statements.example>").search(introduction)
