"""The dotted names in an RFC."""

import re
from collections.abc import Iterator, Sequence

from rfckit.documents.model import Code, inlines_of
from rfckit.profiles import Profile
from rfckit.proposal.model import Mention, Word
from rfckit.proposal.rfc.passages import Passage, may_be_python
from rfckit.spelling import last_part, slips

_DOTTED = re.compile(
    r"://[!-(*-~]++|(?:(?<![\w.\\-])|(?<=API))(?!API[a-z])([A-Za-z]\w*+)((?:\.[A-Za-z_]\w*+)++)(?!\\_)", re.ASCII
)
_FILE_OR_HOST = re.compile(r"pyi?|h|cc|cu|cpp|so|dll|md|rst|txt|html|ya?ml|png|jpg|org|com|cn|git|whl|json|sh")


def read_mentions(passages: Sequence[Passage], profile: Profile) -> Iterator[Mention]:
    known = {profile.package, *profile.import_names, *profile.frameworks, last_part(profile.receiver or "")}
    long_roots = [root for root in known if len(root) >= 5]
    is_root: dict[str, bool] = {}
    for block, role, quoted, _ in passages:
        in_code = isinstance(block, Code)
        if isinstance(block, Code):
            texts = [block.body] if may_be_python(block) and not quoted else []
        else:
            texts = [inline.text for inline in inlines_of(block)]
        for text in texts:
            for match in _DOTTED.finditer(text.text) if "." in text.text else ():
                root = match[1]
                if root and root not in is_root:
                    is_root[root] = root in known or any(slips(root, each) is not None for each in long_roots)
                if root and is_root[root] and not _FILE_OR_HOST.fullmatch(last_part(match[2])):
                    yield Mention(Word(match[0], text.span_of(*match.span())), in_code, role)
