"""The names that the text mentions, against the proposed ones and those that exist."""

import re
from collections.abc import Iterator, Sequence

from rfckit.analysis.existing.clauses import clause_around
from rfckit.analysis.model import Word
from rfckit.analysis.names.near_misses import NearMisses
from rfckit.analysis.names.safety import is_discussed
from rfckit.documents.source import Span
from rfckit.findings import Problem
from rfckit.patterns import lazy_pattern
from rfckit.rules.param.wording import renaming
from rfckit.rules.registry import Context, rule
from rfckit.spelling import closest, is_english, is_typing_slip, key_of, last_part, module_of, slips

_ENGLISH = lazy_pattern(r"\b[a-z]+ [a-z]+\b")


@rule("warning")
def api_misspelt(context: Context) -> Iterator[Problem]:
    """A name does not exist, and is a near miss of one that does or of the one proposed.

    A name that is simply unknown is left alone: it may be planned, or belong to an older release. The fix is safe
    for a slip of the keys that makes no word.

    ~~~markdown bad
    The result starts as `paddel.zeros`.
    ~~~

    ~~~markdown good
    The result starts as `paddle.zeros`.
    ~~~
    """
    wrong: dict[tuple[str, str], list[Span]] = {}
    for (name, span), right in (*_dotted_slips(context), *_bare_slips(context)):
        if not is_discussed(span, context.names, 0):
            wrong.setdefault((name, right), []).append(span)
    for (name, right), spans in wrong.items():
        if not _is_meant(name, right, spans, context) and not _is_another_package(name, right, context):
            yield renaming(name, right, spans, None, context)


def _is_meant(name: str, right: str, spans: Sequence[Span], context: Context) -> bool:
    """Whether `name` is a sibling in a comparison, an English plural, or proposed by a document that names no API."""
    before, after = clause_around(spans[0], context.document.source.text)
    is_sibling = right in context.proposal.names and (slips(last_part(name), last_part(right)) or 0) > 1
    if is_sibling and context.vocabulary.regex("(?i)<subjects.likens>").search(f"{before} {after}"):
        return True
    if name.lower() == f"{right.lower()}s" and not after.startswith("(") and _ENGLISH.search(f"{before} {after}"):
        return True
    if context.proposal.names or module_of(name) != module_of(right):
        return False
    is_announced = context.vocabulary.regex("(?i)<statements.adds>").search(before)
    return len(spans) > 1 or bool(is_announced and sorted(name) != sorted(right))


def _is_another_package(name: str, right: str, context: Context) -> bool:
    """Whether the part of `name` that looks misspelt is a package that the document imports or names, as `unumpy`."""
    root = name.partition(".")[0]
    alone = rf"\b(?:import|from) {re.escape(root)}\b|`{re.escape(root)}`"
    return not right.startswith(f"{root}.") and bool(re.search(alone, context.document.source.text))


def _dotted_slips(context: Context) -> Iterator[tuple[Word, str]]:
    proposal, near_misses = context.proposal, NearMisses(context.proposal, context.catalogue, context.project.profile)
    judged = {each.name.span.start for each in proposal.namings if each.overruled_by}
    meant: dict[tuple[str, str], str | None] = {}
    for mention in (each for each in proposal.mentions if each.name.span.start not in judged):
        key = mention.name.text, mention.role
        if key not in meant:
            meant[key] = near_misses.meant(mention)
        if right := meant[key]:
            yield mention.name, right
    for signature in (each for each in proposal.signatures if each.name.text.endswith(".")):
        yield signature.name, signature.name.text + last_part(signature.api)


def _bare_slips(context: Context) -> Iterator[tuple[Word, str]]:
    proposal = context.proposal
    own = [last_part(name) for name in proposal.names[:100] if len(last_part(name)) >= 8]
    real = {key_of(each.name.text) for each in proposal.mentions} | {key_of(name) for name in own}
    for word in (term.name for term in proposal.terms if own and len(term.name.text) >= 7):
        name = word.text
        right = closest(name, own) if key_of(name) not in real and name not in proposal.variables else None
        if right and is_typing_slip(name, right) and not (context.names.precedent.is_known(name) or is_english(name)):
            yield word, right
