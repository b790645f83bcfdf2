"""Every `name(…)` that may be a signature of the proposed API, with how it is set in the text."""

import re
from bisect import bisect_left
from collections.abc import Collection, Iterator, Sequence

import msgspec

from rfckit.analysis.fields import dataclass_signature
from rfckit.analysis.model import Naming, Role, Signature, Word
from rfckit.analysis.python import parse_block
from rfckit.analysis.rfc.asides import is_aside, is_shown
from rfckit.analysis.rfc.naming import in_file_name, in_package, spelt_out
from rfckit.analysis.rfc.passages import Passage, announces_existing, texts_of, voices_of
from rfckit.analysis.signatures import malformed_signatures, read_signatures, unclosed_signatures
from rfckit.documents.excerpt import Excerpt
from rfckit.documents.model import Code, Paragraph
from rfckit.documents.source import Source
from rfckit.patterns import lazy_pattern
from rfckit.profiles import Profile
from rfckit.spelling import closest, key_of, last_part, words_of

_PRESENTS = r"(?i)(?:^|<statements.presents>)(?:<statements.is>|[:：\s`*])*(?:class |def )?$"
_CONTINUES = r"[\s`*,，、/;；]*+<statements.and>?[\s`*]*+"
_EXAMPLE = re.compile(
    r"^[ \t]*+(?:>>>|import |from \S+ import |print\(|(?:for|with|if|return) )|^\w++ = ", re.MULTILINE
)
_CLASS = re.compile(r"^([ \t]*+)class +([\w.]+)", re.MULTILINE | re.ASCII)
_DEF = re.compile(r"([ \t]*)(?:async )?def +")
_TAKES_SELF = re.compile(r"\w+ ?\(\s*self\b")
_WRAP = lazy_pattern(r"(?<=[a-z,])\n[ \t]*+")  # a line break inside an English sentence
_MOST_AKIN = 100  # names of the head that another is compared with
_LOOK_BACK = 80  # characters before a signature that can say what it is


class Topic(msgspec.Struct, frozen=True):
    """What the head and the file name say that the RFC is about."""

    namings: Sequence[Naming]
    file: str  # see `file_subject`
    keys: frozenset[str]  # of both
    goals: frozenset[str]  # the keys of the names in the overview

    def covers(self, name: str) -> bool:
        # The file `…_sparse_sum.md` covers `paddle.sparse.sum` as well.
        spells_file = "_" in self.file and "." in name and name.lower().replace(".", "_").endswith(f"_{self.file}")
        return key_of(name) in self.keys or spells_file

    def is_akin(self, name: str) -> bool:
        """Whether it could be a further API of the same RFC, as `hsplit` is for `tensor_split`."""
        own = [self.file, *(last_part(each.dotted) for each in self.namings[:_MOST_AKIN])]
        key, keys = key_of(name), [key_of(each) for each in own]
        if key in self.goals or in_file_name(name, self.file) or closest(key, keys):
            return True
        return _shares_word(last_part(name), keys) or _shares_word("_".join(own), [key])


def _shares_word(name: str, keys: Collection[str]) -> bool:
    return any(word in key for word in words_of(name) if len(word) > 2 for key in keys)


class Candidate(msgspec.Struct, frozen=True):
    signature: Signature  # its `api` is the name as written, spelt out
    role: Role
    presented: bool  # it stands on its own, or after words such as "API设计为"
    quoted: bool
    aside: bool  # shown, but not as what is proposed


def read_candidates(source: Source, passages: Sequence[Passage], topic: Topic, profile: Profile) -> Iterator[Candidate]:
    seen: set[str] = set()  # a block quotation may present an API, but not once more
    # A lone `torch.f(…)` where the API is presented may be a pasted signature, so quotations there are read too.
    for passage in (each for each in passages if each.role != "status" and (not each.quoted or each.role == "naming")):
        for text in texts_of(passage.block):
            read = _in_code if isinstance(passage.block, Code) else _in_prose
            for signature, presented in read(text, _signatures(text, passage, topic, profile), profile):
                before = _line_before(text, text.index_at(signature.span.start)).rstrip("`")
                is_cited = isinstance(passage.block, Paragraph) and passage.block.quoted
                is_cited = is_cited and (not presented or signature.api in seen)
                seen.update([signature.api] if presented else [])
                aside = is_cited or announces_existing(before, profile)
                aside = aside or any(test(signature.span, passage, source, profile) for test in (is_aside, is_shown))
                yield Candidate(signature, passage.role, presented, passage.quoted, aside)
            if isinstance(passage.block, Code) and "dataclass" in text.text:
                tree, _, code = parse_block(passage.block)
                signatures = filter(None, (dataclass_signature(node, code) for node in (tree.body if tree else ())))
                for signature in (signature for signature in signatures if topic.covers(signature.api)):
                    yield Candidate(signature, passage.role, True, passage.quoted, passage.aside)


def unreadable_signatures(
    passages: Sequence[Passage], topic: Topic, signatures: Sequence[Signature], profile: Profile
) -> Iterator[Word]:
    """Beside a statement that could be read, a malformed one is more likely a call."""
    stated = {each.api for each in signatures if each.form == "stated"}

    def wanted(name: str) -> bool:
        return in_package(spelt_out(name, profile), profile) and topic.covers(name)

    def is_unstated(name: str) -> bool:
        return wanted(name) and spelt_out(name, profile) not in stated

    for passage in passages:
        if passage.role in ("naming", "front") and not passage.quoted:
            for text in texts_of(passage.block):
                yield from unclosed_signatures(text, wanted)
                yield from malformed_signatures(text, is_unstated)


def _signatures(text: Excerpt, passage: Passage, topic: Topic, profile: Profile) -> Iterator[Signature]:
    def wanted(name: str) -> bool:
        is_unnamed = not topic.namings and passage.role in ("design", "naming")
        return name == "__init__" or topic.covers(name) or is_unnamed or (passage.role == "naming" and "." in name)

    for signature in read_signatures(text, wanted):
        name = spelt_out(signature.name.text, profile)
        if name.endswith(".") and topic.namings:  # `Tensor.(axis)`
            name += last_part(topic.namings[0].dotted)
        yield signature._replace(api=name)


def _line_before(text: Excerpt, start: int) -> str:
    return text.text[max(start - _LOOK_BACK, 0) : start].rpartition("\n")[2]


def _in_prose(text: Excerpt, signatures: Iterator[Signature], profile: Profile) -> Iterator[tuple[Signature, bool]]:
    previous_end, regex = None, profile.vocabulary.regex
    for signature in (each for each in signatures if each.name.text != "__init__"):
        start = text.index_at(signature.span.start)
        before = _WRAP.sub(" ", text.text[max(start - _LOOK_BACK, 0) : start]).rpartition("\n")[2]
        follows = previous_end is not None and regex(_CONTINUES).fullmatch(text.text, previous_end, start)
        is_anothers = voices_of(profile).other_prose.search(before[-30:])
        presented = bool(follows or regex(_PRESENTS).search(before)) and not is_anothers
        previous_end = text.index_at(signature.span.end - 1) + 1 if presented else None
        yield signature, presented


def _in_code(code: Excerpt, signatures: Iterator[Signature], profile: Profile) -> Iterator[tuple[Signature, bool]]:
    """Definitions, and lines that are a signature and no more. In an example the same line would be a call."""
    classes = list(_CLASS.finditer(code.text))
    is_example = _EXAMPLE.search(code.text)
    for signature in signatures:
        start = code.index_at(signature.span.start)
        before = _line_before(code, start)
        if (definition := _DEF.fullmatch(before)) and "." not in signature.name.text:
            owner = _enclosing_class(classes, start, indent=len(definition[1]))
            if api := _defined_api(signature.name.text, owner, bool(_TAKES_SELF.match(code.text, start)), profile):
                presented = not definition[1] or signature.name.text == "__init__"
                yield signature._replace(form="definition", api=api), presented
        elif not (is_example or signature.name.text == "__init__" or _is_class_header(before, signature)):
            yield signature, bool(profile.vocabulary.regex(_PRESENTS).search(before))


def _enclosing_class(classes: Sequence[re.Match[str]], start: int, indent: int) -> str | None:
    above = classes[: bisect_left(classes, start, key=re.Match.start)][-5:]
    return next((each[2] for each in reversed(above) if len(each[1]) < indent), None)


def _defined_api(name: str, owner: str | None, takes_self: bool, profile: Profile) -> str | None:
    """`__init__` stands for its class, and a function that takes `self` is a method."""
    if name == "__init__":
        return owner and spelt_out(owner, profile)
    return spelt_out(f"{owner or last_part(profile.receiver or '')}.{name}", profile) if takes_self else name


def _is_class_header(before: str, signature: Signature) -> bool:
    """`class Foo(Layer)` names its bases, where `class Foo(size, name=None)` presents its parameters."""
    look_like_bases = all(name[0].isupper() or name == "object" for name in signature.param_names)
    return before.endswith("class ") and look_like_bases and not signature.shows_defaults
