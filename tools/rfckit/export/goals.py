"""Tells what an RFC says that an API does from what only announces it, or remarks on its design. All text is reST."""

import re
from collections.abc import Iterator, Sequence
from itertools import dropwhile

from rfckit.analysis.analysis import Analysis
from rfckit.export.rest import IDEOGRAPH
from rfckit.export.statements import SENTENCE, is_filler, joined
from rfckit.profiles.vocabulary import Vocabulary
from rfckit.spelling import key_of

_NAME = re.compile(r"`*(?P<name>[A-Za-z_][\w.]*\w)(?:\([^()]*\))?`*", re.ASCII)
_LABEL = re.compile(rf"{_NAME.pattern} *[:：] *(?=\S)", re.ASCII)
_LINE = re.compile(r"(?m)^(- |#\. |)(.+)")


def opens_with_summary(blocks: Sequence[str], vocabulary: Vocabulary) -> bool:
    """Whether the first sentence may say what an API does."""
    first = "".join(SENTENCE.findall(joined(*blocks).partition("\n")[0])[:1])
    is_other = vocabulary.regex(r"^(?:- |#\. |\.\. )|<export.proposes>|<export.design>|<export.remark>").search(first)
    return not is_other and not is_filler(first, vocabulary)


def is_on_design(block: str, vocabulary: Vocabulary) -> bool:
    """Whether it is a paragraph, which leads to nothing, on why the API is as it is."""
    is_alone = "\n" not in block and not block.endswith((":", "："))
    return is_alone and bool(vocabulary.regex("^[^。]*<export.design>").search(block))


def without_announcements(blocks: Sequence[str], apis: Sequence[str], analysis: Analysis) -> Iterator[str]:
    """Without clauses such as "Add `paddle.foo`", and without the lines that name only other APIs than `apis`."""
    keys, vocabulary = set(map(key_of, analysis.implementation.names)), analysis.project.profile.vocabulary

    def announces(clause: str) -> bool:
        rest = _NAME.sub(lambda found: "" if key_of(found["name"]) in keys else found[0], clause.replace("\\_", "_"))
        is_plain = vocabulary.regex(r"(?:\W|<export.filler>|<export.announces>)*+").fullmatch(rest)
        return bool(is_plain and (rest != clause or vocabulary.regex("<export.announces>").search(clause)))

    def trimmed(sentence: str) -> str:
        """Only Chinese clauses can stand alone."""
        if (label := _LABEL.match(sentence)) and {key_of(label["name"])} == set(map(key_of, apis)):
            sentence = sentence[label.end() :]
        clauses = re.split(r"(?<=，)|(?<=,)(?![^()]*\))", sentence) if IDEOGRAPH.search(sentence) else [sentence]
        from_last = dropwhile(announces, reversed(list(dropwhile(announces, clauses))))
        return re.sub("[，,]$", "。", "".join(reversed(list(from_last))))

    def is_own(line: str) -> bool:
        named = keys & {key_of(found["name"]) for found in _NAME.finditer(line)}
        return not named or bool(named & set(map(key_of, apis)))

    for block in blocks:
        if re.search(r"(?m)^(?: |\.\. )", block):  # neither a paragraph nor a flat list
            yield block
            continue
        own = (found.groups() for found in _LINE.finditer(block) if is_own(found[0]))
        lines = ((mark, "".join(map(trimmed, SENTENCE.findall(line))).strip()) for mark, line in own)
        if left := [(mark, line) for mark, line in lines if line]:
            yield "\n".join(mark * (len(left) > 1) + line for mark, line in left)
