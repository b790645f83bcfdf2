"""Picks, from every `name(…)` in an RFC, the signatures of what it proposes."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rfckit.documents.excerpt import Excerpt
from rfckit.documents.model import Code, inlines_of
from rfckit.profiles import Profile
from rfckit.proposal.model import Naming, Role, Signature, Word
from rfckit.proposal.python import PYTHON_LANGUAGES
from rfckit.proposal.rfc.naming import in_file_name, is_method, is_slip_for_package, spelt_out
from rfckit.proposal.rfc.passages import Passage, Voices
from rfckit.proposal.signatures import read_signatures, unclosed_signatures
from rfckit.spelling import key_of, last_part

_PRESENTS = re.compile(
    r"(?:^|API|接口|名称|签名|设计|定义|形式|signature|proposed?|adds?)(?: is)?[为是如下:：\s`*]*(?:class |def )?$",
    re.I,
)
_CONTINUES = re.compile(r"[\s`*,，、/;；]*(?:和|及|以及|与|或|and|or)?[\s`*]*")
_EXAMPLE = re.compile(r"^\s*(?:>>>|import |from \S+ import |print\(|(?:for|with|if|return) )|^\w+ = ", re.MULTILINE)
_CLASS = re.compile(r"^([ \t]*)class +([\w.]+)", re.MULTILINE | re.ASCII)
_DEF = re.compile(r"([ \t]*)(?:async )?def +")
_OPERATOR = re.compile(
    r"^[ -]*(?:op|api) *: *(\w+)\s*\n *(?=args *:)|^ *forward *: *(?=(\w+))", re.MULTILINE | re.ASCII
)
CODE_LANGUAGES = PYTHON_LANGUAGES | {"", "text", "plain", "plaintext", "txt"}


class Subject(NamedTuple):
    """What the head and the file name say that the RFC is about."""

    namings: Sequence[Naming]
    file: str  # see `file_key`

    def covers(self, name: str) -> bool:
        key = key_of(name)
        return any(key_of(each.dotted) == key for each in self.namings) or (key != "" and key == self.file)


class _Candidate(NamedTuple):
    signature: Signature
    role: Role
    presented: bool  # it stands on its own, or after words such as "API设计为"


def read_statements(passages: Sequence[Passage], subject: Subject, profile: Profile, voices: Voices) -> list[Signature]:
    """In the order of the file. `Signature.api` is the name as written, spelt out; it may yet be overruled."""
    own = [each for each in passages if not each.quoted or _is_foreign_rooted_design(each)]
    candidates = [candidate for passage in own for candidate in _candidates(passage, subject, profile, voices)]
    stated = _stated(candidates, subject, profile)
    keys = {key_of(each.api) for each in stated}

    def is_ours(name: str) -> bool:
        return key_of(name) in keys or subject.covers(name)

    others = [
        signature if signature.form == "definition" else signature._replace(form="sketch")
        for signature, role, _ in candidates
        if signature not in stated and role != "status" and is_ours(signature.api)
        if not _is_foreign(signature.api, profile) and _is_same_path(signature.api, stated, subject, profile)
    ]
    operators = [each for passage in own if not passage.quoted for each in _operators(passage) if is_ours(each.api)]
    return sorted([*stated, *others, *operators], key=lambda signature: signature.span)


def unreadable_statements(passages: Sequence[Passage], subject: Subject, profile: Profile) -> Iterator[Word]:
    def wanted(name: str) -> bool:
        return spelt_out(name, profile).startswith(f"{profile.package}.") and subject.covers(name)

    for passage in passages:
        if passage.role in ("naming", "front") and not passage.quoted:
            for text in _texts(passage):
                yield from unclosed_signatures(text, wanted)


def _is_foreign_rooted_design(passage: Passage) -> bool:
    """A lone `torch.f(…)` where the API is presented may be a pasted signature rather than a quotation."""
    return passage.role == "naming" and isinstance(passage.block, Code) and not _EXAMPLE.search(passage.block.body.text)


def _texts(passage: Passage) -> list[Excerpt]:
    if isinstance(passage.block, Code):
        return [passage.block.body] if passage.block.language in CODE_LANGUAGES else []
    return [inline.text for inline in inlines_of(passage.block) if "(" in inline.text.text or "（" in inline.text.text]


def _candidates(passage: Passage, subject: Subject, profile: Profile, voices: Voices) -> Iterator[_Candidate]:
    def wanted(name: str) -> bool:
        return name == "__init__" or subject.covers(name) or (passage.role == "naming" and "." in name)

    in_code = isinstance(passage.block, Code)
    for text in _texts(passage):
        is_example = in_code and bool(_EXAMPLE.search(text.text))
        previous_end = None
        for signature in read_signatures(text, wanted):
            start = text.index_at(signature.span.start)
            before = text.text[text.text.rfind("\n", 0, start) + 1 : start][-200:]
            signature = signature._replace(api=_full_name(signature.name.text, subject, profile))
            if in_code and (definition := _DEF.fullmatch(before)) and "." not in signature.name.text:
                if not passage.quoted:
                    yield _Candidate(_defined(signature, text, start, len(definition[1]), profile), passage.role, False)
            elif (
                before.endswith("class ")
                and in_code
                and text.text[text.index_at(signature.span.end - 1) :][:2] == "):"
                and _are_bases(signature)
            ):
                continue
            elif signature.name.text != "__init__" and not is_example:
                follows = previous_end is not None and _CONTINUES.fullmatch(text.text, previous_end, start)
                presented = bool(follows or _PRESENTS.search(before)) and not voices.other_prose.search(before[-30:])
                previous_end = text.index_at(signature.span.end - 1) + 1 if presented else None
                yield _Candidate(signature, passage.role, presented)


def _are_bases(signature: Signature) -> bool:
    return all(
        param.default is None and param.name.text[0].isupper() for param in signature.params
    ) or signature.param_names == ["object"]


def _full_name(written: str, subject: Subject, profile: Profile) -> str:
    name = spelt_out(written, profile)
    if name.endswith(".") and subject.namings:  # `Tensor.(axis)`
        return name + last_part(subject.namings[0].dotted)
    return name


def _defined(signature: Signature, code: Excerpt, start: int, indent: int, profile: Profile) -> Signature:
    """`__init__` stands for its class, and a function that takes `self` is a method."""
    name = signature.name.text
    takes_self = re.match(r"\w+ ?\(\s*self\b", code.text[start : start + 200])
    owners = [each for each in _CLASS.finditer(code.text, max(0, start - 20_000), start) if len(each[1]) < indent]
    if name == "__init__":
        return signature._replace(form="definition", api=spelt_out(owners[-1][2], profile) if owners else "")
    if takes_self:
        owner = owners[-1][2] if owners else last_part(profile.receiver or "")
        return signature._replace(form="definition", api=spelt_out(f"{owner}.{name}", profile))
    return signature._replace(form="definition")


def _is_foreign(name: str, profile: Profile) -> bool:
    return "." in name and name.partition(".")[0] in profile.frameworks


def _stated(candidates: Sequence[_Candidate], subject: Subject, profile: Profile) -> list[Signature]:
    """The first statement of each API: in the design if there is any there, else wherever it is presented."""
    written = [each for each in candidates if each.signature.form != "definition" and each.role != "status"]
    own = [each for each in written if not _is_foreign(each.signature.api, profile)]
    chosen = [
        each
        for each in own
        if each.role == "naming" and each.presented and _could_be_api(each.signature.api, subject, profile)
    ]
    if not chosen:
        chosen = [
            each for each in written if each.role == "naming" and each.presented and subject.covers(each.signature.api)
        ]
        chosen = chosen if not any(subject.covers(each.signature.api) for each in own if each.role == "naming") else []
    for roles in (("naming",), ("design",), ("front", "other"), ("overview",)):
        if roles[0] in ("front", "overview") and chosen:
            break
        for each in own:
            name, known = each.signature.api, [one.signature for one in chosen]
            is_new = all(one.api != name for one in known) and (
                "." in name or all(key_of(one.api) != key_of(name) for one in known)
            )
            fits = each.role in roles and subject.covers(name) and _is_same_path(name, known, subject, profile)
            if fits and is_new and (each.presented or ("." in name and (each.role == "naming" or not chosen))):
                chosen.append(each)
    return [each.signature for each in chosen]


def _could_be_api(name: str, subject: Subject, profile: Profile) -> bool:
    root = name.partition(".")[0]
    if "." not in name:
        return subject.covers(name)
    return (
        root == profile.package
        or is_slip_for_package(root, profile)
        or (in_file_name(name, subject.file) and root[0].islower())
    )


def _is_same_path(name: str, stated: Sequence[Signature], subject: Subject, profile: Profile) -> bool:
    """False for a namesake elsewhere, such as the dense `paddle.sum` in the RFC for `paddle.sparse.sum`."""
    known = [*(each.api for each in stated), *(each.dotted for each in subject.namings)]
    paths = {each.rpartition(".")[0] for each in known if "." in each and key_of(each) == key_of(name)}
    path = name.rpartition(".")[0]
    return (
        not path
        or not paths
        or is_method(name, profile)
        or any(each == path or each.endswith(f".{path}") for each in paths)
    )


def _operators(passage: Passage) -> Iterator[Signature]:
    """`- op : name` with its `args`, and a backward operator's `forward : name(…)`."""
    if (
        not isinstance(passage.block, Code)
        or passage.role not in ("naming", "design")
        or "args" not in passage.block.body.text
    ):
        return
    code = passage.block.body
    for match in _OPERATOR.finditer(code.text):
        rest = code.cut(match.end(), match.end() + 2000)
        if match[1]:
            rest = rest._replace(text=re.sub(r"^args *: *", lambda label: "args".rjust(len(label[0])), rest.text))
        signature = next(read_signatures(rest, typed_first=True), None)
        if signature and signature.name.text == (match[2] or "args"):
            name = Word(match[1], code.span_of(*match.span(1))) if match[1] else signature.name
            yield signature._replace(name=name, form="operator", api=name.text)
