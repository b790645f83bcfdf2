"""What an RFC takes for granted about the package: that an API exists, that one does not, or how one is called."""

import re
from collections.abc import Iterator

from rfckit.analysis.analysis import Analysis
from rfckit.analysis.existing.clauses import clause_around, found_in_prose
from rfckit.analysis.model import Mention, Signature, Word
from rfckit.analysis.rfc.naming import in_package, spelt_out
from rfckit.analysis.signatures import read_signatures
from rfckit.documents.excerpt import excerpt_of
from rfckit.documents.source import Span
from rfckit.spelling import last_part

_NAME = r"[A-Za-z_]\w*(?:\.[A-Za-z_]\w*)*"

_HAS = r"<existing.has>(?:`[^`]*`|\w+\.[\w.]+|<existing.and>|<existing.api>|<existing.particle>|\W)*+$"


def is_taken_for_granted(mention: Mention, analysis: Analysis) -> bool:
    """Whether the design calls this name or says that it uses it, or any section says that the package has it.

    For the last, only other names may stand in between: "existing code needs `paddle.f`" claims nothing.
    """
    if analysis.proposal.quotes(mention.name.span.start):
        return False
    before, after = clause_around(mention.name.span, analysis.source.text, in_code=mention.in_code)
    regex, is_design = analysis.project.profile.vocabulary.regex, mention.role in ("naming", "design")
    if mention.in_code:  # at the start of its line, `name(…)` is a signature
        is_call = after.startswith("(") and bool(before.strip()) and not re.search(r"[#'\"]|\b(?:def|class) $", before)
        return is_design and is_call
    is_used = is_design and regex("<existing.builds-on>", re.I).search(before.strip(" -*+"))
    return bool(is_used or regex(_HAS, re.I).search(before) or regex("<existing.is-there>", re.I).match(after))


def is_planned(name: str, analysis: Analysis) -> bool:
    """Whether the RFC defines `name` itself, or anywhere speaks of it as new, missing or hypothetical."""
    text, word = analysis.source.text, re.escape(last_part(name))
    if re.search(rf"\b(?:def|class) {word}\b|\.{word} ?=[^=]|^[\s`*#-]*{re.escape(name)}\(", text, re.M):
        return True
    cue = analysis.project.profile.vocabulary.regex("<existing.to-be-added>", re.I | re.A)
    places = found_in_prose(re.compile(rf"(?<![\w.])(?:\w+\.)*{word}(?!\w)", re.A), analysis)
    # What follows "the existing `name`" is about its features.
    existing = analysis.project.profile.vocabulary.regex(r"(?:<existing.has>)[\s`*]*$", re.I)
    clauses = (clause_around(Span(*place.span()), text) for place in places)
    return any(cue.search(before if existing.search(before) else f"{before} {after}") for before, after in clauses)


def is_pending(name: str, analysis: Analysis) -> bool:
    """Whether any line that has `name` says that something is on its way, or qualifies `name`, perhaps so."""
    word = re.compile(rf"\b{re.escape(last_part(name))}\b", re.A)
    qualified = rf"<existing.qualifies>[ `]*{re.escape(name)}(?!<existing.is-there>)|{re.escape(name)}`?(?:（| \()"
    cue = analysis.project.profile.vocabulary.regex(f"<existing.pending>|{qualified}", re.I | re.A)
    return any(word.search(line) and cue.search(line) for line in analysis.source.text.splitlines())


def said_to_be_lacking(analysis: Analysis) -> Iterator[Word]:
    """The names in sentences such as "Paddle has no `paddle.foo` or `bar`".

    Not where more follows, as in "Paddle has no `paddle.sum` for sparse tensors": that is about a feature.
    """
    profile, text = analysis.project.profile, analysis.source.text
    package, item = "|".join(map(re.escape, profile.names)), rf"`?{_NAME}(?:\(\))?`?"
    sentence = profile.vocabulary.regex(
        rf"(?<![\w.])(?:{package})`?(?: ?<existing.filler>)* ?<existing.lacks> ?(?:<existing.api> ?)?"
        rf"({item}(?: ?<existing.and> ?{item}){{0,20}}) ?(?:<existing.api> ?)?(?=[。，；;]|[.,](?:\s|$)|$)",
        re.I | re.A | re.M,
    )
    for match in found_in_prose(sentence, analysis, ("front", "overview", "status", "naming", "design")):
        for name in re.compile(_NAME, re.A).finditer(text, *match.span(1)):
            if "." in name[0] or text[name.start() - 1] == "`":
                yield Word(name[0], Span(*name.span()))


def quoted_signatures(analysis: Analysis) -> Iterator[tuple[Signature, bool]]:
    """Each `paddle.name(parameters)` that tells how things stand today, and whether the text calls it a signature."""
    proposal, profile, text = analysis.proposal, analysis.project.profile, analysis.source.text
    own = {signature.name.span for signature in proposal.signatures}
    for (name, span), in_code, role in proposal.mentions:
        if role != "status" or text[span.end : span.end + 1] != "(" or span in own or proposal.quotes(span.start):
            continue
        rest = excerpt_of(analysis.source, Span(span.start, min(span.end + 2000, len(text))))
        signature = next(read_signatures(rest, name.__eq__), None)
        before, _ = clause_around(span, text, in_code=in_code)
        if signature and signature.span.start == span.start and in_package(api := spelt_out(name, profile), profile):
            introduction = before.strip(" `") or re.sub(r"(?:[`~]{3}.*|\s)+$", "", text[: span.start][-200:])[-30:]
            is_announced = profile.vocabulary.regex("<existing.signature>", re.I).search(introduction)
            yield signature._replace(api=api), bool(is_announced) and "=" not in before
