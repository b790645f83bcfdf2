"""The words of an RFC's own prose and code that may be meant as parameters."""

import re
from collections.abc import Iterator, Sequence

from rfckit.analysis.code.languages import PYTHON_LANGUAGES
from rfckit.analysis.model import Role, Signature, Term, Word
from rfckit.analysis.rfc.passages import Passage, may_be_python, voices_of
from rfckit.analysis.signatures import read_signatures
from rfckit.documents.excerpt import Excerpt
from rfckit.documents.model import Code, Inline, Paragraph, inlines_of
from rfckit.profiles import Profile
from rfckit.spelling import key_of

# Not a part of a dotted name, a path or a formula, and not called.
_WORD = re.compile(
    r"://\S+|\$[^$\n]{1,200}\$|([A-Za-z_](?<![\w./\\<].)(?<![A-Za-z]-.)\w*+)(?![(/]|-[A-Za-z]|\.(?:py|h|cc|cu|yaml)\b)",
    re.ASCII,
)
_MID_SENTENCE = tuple("abcdefghijklmnopqrstuvwxyz,，、")
_FIRST_IDEOGRAPH = 0x4E00
_LETTER = re.compile("[A-Za-z]")
_DOTTED = re.compile(r"[A-Za-z]\.[A-Za-z_]")  # the parameter may be that API's
_ATTRIBUTE = re.compile(r"\b(?:self|other)\.([A-Za-z]\w*+)(?!\()", re.ASCII)
_ASSIGNED = re.compile(r"\b([A-Za-z_]\w*+) ?=(?!=)", re.ASCII)


def read_terms(passages: Sequence[Passage], signatures: Sequence[Signature], profile: Profile) -> Iterator[Term]:
    in_signatures = {param.span.start for each in signatures for param in each.params}
    own = [each for each in passages if not each.quoted and each.role not in ("status", "other")]
    code = [each.block.body.text for each in own if isinstance(each.block, Code) and each.role != "tests"]
    variables = {name for text in code for name in _ASSIGNED.findall(text)}
    variables -= {name for each in signatures for name in each.param_names}
    return (
        term
        for term in _terms(own, profile)
        if term.name.span.start not in in_signatures and term.name.text not in variables
    )


def _terms(passages: Sequence[Passage], profile: Profile) -> Iterator[Term]:
    for block, role, _, _ in passages:
        if isinstance(block, Paragraph):
            yield from _prose_terms(block.inline, role, profile)
        elif isinstance(block, Code) and block.language in PYTHON_LANGUAGES:
            for match in _ATTRIBUTE.finditer(block.body.text):
                yield Term(Word(match[1], block.body.span_of(*match.span(1))), role, "code")


def _prose_terms(inline: Inline, role: Role, profile: Profile) -> Iterator[Term]:
    code_starts = {span.offset(0) for span in inline.code_spans}
    for line in _lines_on_own_design(inline, profile) if _LETTER.search(inline.text.text) else ():
        # In a Chinese sentence every English word is a name; in an English one only what is marked as such.
        chinese = ord(max(line.text, default=" ")) >= _FIRST_IDEOGRAPH
        may_call = profile.vocabulary.regex("<parameters.parameter>").search(line.text) and not _DOTTED.search(
            line.text
        )
        for match in _WORD.finditer(line.text):
            if match[1]:
                span = line.span_of(*match.span(1))
                if may_call and _is_called_parameter(line, match, profile):
                    yield Term(Word(match[1], span), role, "called")
                elif span.start in code_starts:
                    yield Term(Word(match[1], span), role, "marked")
                elif chinese or "_" in match[1]:
                    yield Term(Word(match[1], span), role, "plain")


def _lines_on_own_design(inline: Inline, profile: Profile) -> Iterator[Excerpt]:
    """Not those that contrast it with another, nor the rest of such a sentence where it is wrapped."""
    runs_on = False
    for line in inline.text.lines():
        contrasts = runs_on or bool(
            profile.vocabulary.regex("->|→|=>|<statements.contrasts>").search(line.text.lower())
            or voices_of(profile).other_prose.search(line.text)
        )
        runs_on = contrasts and line.text.rstrip().endswith(_MID_SENTENCE)
        if not contrasts:
            yield line


def _is_called_parameter(line: Excerpt, word: re.Match[str], profile: Profile) -> bool:
    before = line.text[max(word.start() - 4, 0) : word.start()].rstrip(" `*")
    words = profile.vocabulary.words("parameters.parameter")
    return before.endswith(words) or line.text[word.end() : word.end() + 5].lstrip(" `*").startswith(words)


def foreign_params(passages: Sequence[Passage], keys: frozenset[str]) -> frozenset[str]:
    """The parameters of the quoted signatures that bear the proposed API's name."""
    names: set[str] = set()
    likely = keys if len(keys) < 20 else [""]  # looking for a few names first spares most of the parsing
    for block, _, quoted, _ in passages:
        code = [block.body] if isinstance(block, Code) and may_be_python(block) else []
        for text in [*code, *(inline.text for inline in inlines_of(block))] if quoted else ():
            letters = text.text.replace("_", "").lower()
            if any(key in letters for key in likely):
                for signature in read_signatures(text, lambda name: key_of(name) in keys):
                    names.update(signature.param_names)
    return frozenset(names)
