"""The words of an RFC's own prose and code that may be meant as parameters, each with what its sentence says of it."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property, partial

from rfckit.analysis.code.languages import PYTHON_LANGUAGES
from rfckit.analysis.model import Role, Sense, Signature, Style, Term, Word, is_within
from rfckit.analysis.rfc.passages import Passage, texts_of, voices_of
from rfckit.analysis.signatures import read_signatures
from rfckit.documents.excerpt import Excerpt
from rfckit.documents.model import Block, Code, Inline, Paragraph, inlines_of
from rfckit.documents.source import Span
from rfckit.patterns import lazy_pattern
from rfckit.profiles import Profile
from rfckit.spelling import is_class_name, key_of

# Not a part of a dotted name, a path, a link's address, a formula or a gloss as in 指数（exponent）, and not called.
_WORD = re.compile(
    r"://\S+|\]\([^()\s]++\)|\$[^$\n]{1,200}\$|（[a-z]++）"
    r"|([A-Za-z_](?<![\w./\\<].)(?<![A-Za-z]-.)\w*+)(?![(/]|-[A-Za-z]|\.(?:py|h|cc|cu|yaml)\b)",
    re.ASCII,
)
SENTENCE = re.compile(r"(?:[^。；;！？.\n]++|\.(?!\s)|(?<=[a-z,，、])\n)++")  # it may be wrapped
_CLAUSE_END = re.compile(r"[，,]|$")
_DOTTED = re.compile(r"[A-Za-z]\.[A-Za-z_]")
_ATTRIBUTE = re.compile(r"\b(?:self|other)\.([A-Za-z]\w*+)(?!\()", re.ASCII)
_DECORATOR = re.compile(r"^[ \t]*+@.*", re.MULTILINE)
_STRING = lazy_pattern(r"""['"](\w+)['"]""", re.ASCII)
_ASSIGNED = re.compile(r"\b([A-Za-z_]\w*+) ?=(?!=)", re.ASCII)
_BEFORE = 80  # characters of the sentence before
_LONGEST = 400  # characters of a sentence that can bear on a word


def read_terms(
    passages: Sequence[Passage], signatures: Sequence[Signature], asides: Sequence[Span], profile: Profile
) -> Iterator[Term]:
    """In an aside, a word counts only if it is declared as an alias or as a new parameter."""
    in_signatures = {param.span.start for each in signatures for param in each.params}
    own = [each for each in passages if not each.quoted and each.role not in ("status", "other")]
    ours = {key_of(name) for each in signatures for name in (each.api, *each.param_names)}
    terms = (term for each in own for term in _terms(each, ours, profile))
    for term in (term for term in terms if term.name.span.start not in in_signatures):
        if not is_within(asides, term.name.span.start) or term.sense in ("alias", "new"):
            yield term


def read_variables(passages: Sequence[Passage]) -> frozenset[str]:
    """The names that the design's code assigns or passes as keywords, and that its prose may therefore mean."""
    code = (each for each in _own_design(passages) if isinstance(each, Code))
    return frozenset(name for each in code for name in _ASSIGNED.findall(each.body.text))


def read_method_params(passages: Sequence[Passage], names: Sequence[str]) -> frozenset[str]:
    """Where `names` has a class, the parameters of its methods: from each `def`, and spans such as `pdf(value)`."""
    blocks = _own_design(passages) if any(map(is_class_name, names)) else []
    own = {key_of(name) for name in ("__init__", *names)}

    def is_method(name: str) -> bool:
        return name.islower() and "." not in name and key_of(name) not in own

    spans = (span for each in blocks for inline in inlines_of(each) for span in inline.code_spans if "(" in span.text)
    methods = [method for span in spans for method in read_signatures(span, is_method)]
    for code in (each.body for each in blocks if isinstance(each, Code) and "(self" in each.body.text):
        methods += (each for each in read_signatures(code, is_method) if f"def {each.name.text}(self" in code.text)
    return frozenset(name for each in methods for name in each.param_names)


def _own_design(passages: Sequence[Passage]) -> list[Block]:
    return [each.block for each in passages if not each.quoted and each.role not in ("status", "other", "tests")]


def _terms(passage: Passage, ours: set[str], profile: Profile) -> Iterator[Term]:
    block, role = passage.block, passage.role
    if isinstance(block, Paragraph):
        yield from _prose_terms(block.inline, role, ours, profile)
    elif isinstance(block, Code) and block.language in PYTHON_LANGUAGES:
        text, span_of = block.body.text, block.body.span_of
        yield from (Term(Word(each[1], span_of(*each.span(1))), role, "code") for each in _ATTRIBUTE.finditer(text))
        for decorator in _DECORATOR.finditer(text):  # such as `@alias("axis", "dim")`
            for each in _STRING.finditer(text, *decorator.span()):
                yield Term(Word(each[1], span_of(*each.span(1))), role, "code", lambda: "alias")


def _prose_terms(inline: Inline, role: Role, ours: set[str], profile: Profile) -> Iterator[Term]:
    """`ours` has the keys of the proposed APIs and of their parameters."""
    text, parameter = inline.text, profile.vocabulary.regex("(?i)<parameters.parameter>")
    of_another = profile.vocabulary.regex("(?i)<parameters.of-another>")
    unit = profile.vocabulary.regex(r"(?a)(?<=\d-)<parameters.units>\b")
    code_spans = {span.offset(0): span.text for span in inline.code_spans}
    for sentence in SENTENCE.finditer(text.text):
        if not (words := [word for word in _WORD.finditer(text.text, *sentence.span()) if word[1]]):
            continue
        # In a Chinese sentence every English word is a name; in an English one only what is marked as such.
        chinese = _has_ideograph(sentence[0])
        # Once the paragraph has spoken of another API, "the parameter" may be that one's.
        may_call = parameter.search(sentence[0]) and not of_another.search(sentence[0])
        may_call = may_call and not _DOTTED.search(text.text, max(sentence.start() - _BEFORE, 0), sentence.end())
        senses = _Senses(sentence[0], profile)
        for word in words:
            name = Word(word[1], text.span_of(*word.span(1)))
            code = code_spans.get(name.span.start)
            if (code or chinese or "_" in word[1]) and not unit.match(text.text, word.start()):
                called = may_call and _is_called_parameter(text, word, profile)
                if called and (owner := _owner(text, word, profile)) and key_of(owner) not in ours:
                    continue
                sense = partial(senses.of, word.start() - sentence.start(), word.end() - sentence.start())
                is_whole = code and code.partition("=")[0].strip() == word[1] and code.count(" ") < 3
                style: Style = "called" if called else "marked" if is_whole else "expression" if code else "plain"
                yield Term(name, role, style, sense)


def _has_ideograph(text: str) -> bool:
    """Not by a pattern, since `re` takes as long to compile this range as ten others."""
    return not text.isascii() and any("\u4e00" <= character <= "\u9fff" for character in text)


class _Senses:
    """What one sentence says of the names in it."""

    def __init__(self, sentence: str, profile: Profile) -> None:
        self.sentence, self.profile, self.regex = sentence, profile, profile.vocabulary.regex

    @cached_property
    def sense(self) -> Sense:
        cues: tuple[Sense, ...] = ("alias", "mistake", "contrasted", "new")
        return next((cue for cue in cues if self.regex(f"(?i)<senses.{cue}>").search(self.sentence)), "own")

    @cached_property
    def other(self) -> int | None:
        """Where it names another framework."""
        return cue.start() if (cue := voices_of(self.profile).other_prose.search(self.sentence)) else None

    @cached_property
    def denial(self) -> int | None:
        return cue.start() if (cue := self.regex("<senses.denied>").search(self.sentence)) else None

    def of(self, start: int, end: int) -> Sense:
        """The sense of the name at `sentence[start:end]`. A later clause that compares or denies is not about it."""
        before = self.sentence[max(start - 16, 0) : start]
        if self.sense == "contrasted" and self.regex(r"<senses.becomes>[ `*]*$").search(before):
            return "own"
        if self.sense != "own" or self.other is self.denial is None:
            return self.sense
        clause = _CLAUSE_END.split(self.sentence[end : end + _LONGEST], maxsplit=1)[0]
        is_foreign = self.other is not None and self.other < end + len(clause)
        # "`out` 不需要" and "`dim` 对应 `axis`" are about the name; "`axis` 没有限制" is not.
        follows = self.regex(r"<senses.denied>(?:.?$|.{0,12}[A-Za-z])").search(clause)
        return "contrasted" if is_foreign or follows or (self.denial is not None and self.denial < start) else "own"


def _is_called_parameter(text: Excerpt, word: re.Match[str], profile: Profile) -> bool:
    regex = profile.vocabulary.regex
    before, after = text.text[max(word.start() - 14, 0) : word.start()], text.text[word.end() : word.end() + 14]
    return bool(
        regex("(?i)<parameters.parameter>[ `*]*$").search(before)
        or regex("[ `*]*<parameters.parameter>(?![a-z])").match(after)
    )


def _owner(text: Excerpt, word: re.Match[str], profile: Profile) -> str | None:
    """The `sort` of "`sort`'s parameter `stable`"."""
    owned = profile.vocabulary.regex(r"`(\w+)(?:\(\))?` ?<parameters.of> ?(?:<parameters.parameter> ?)?`?$")
    return match[1] if (match := owned.search(text.text, word.start() - _BEFORE, word.start())) else None


def foreign_signatures(passages: Sequence[Passage], keys: frozenset[str]) -> Iterator[Signature]:
    """The quoted signatures that bear the proposed API's name."""
    likely = keys if len(keys) < 20 else [""]  # looking for a few names first spares most of the parsing
    for text in (text for passage in passages if passage.quoted for text in texts_of(passage.block)):
        letters = text.text.replace("_", "").lower()
        if any(key in letters for key in likely):
            yield from read_signatures(text, lambda name: key_of(name) in keys)
