"""The dotted names in an RFC."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from rfckit.analysis.model import Mention, Word
from rfckit.analysis.rfc.passages import Passage, texts_of
from rfckit.documents.model import Code
from rfckit.profiles import Profile
from rfckit.spelling import last_part, slips

# A URL, or a name that does not go on from a word, unless that word is "API", as in "扩充APIpaddle.add".
_DOTTED = re.compile(
    r"[A-Za-z](?:(?<![\w.\\-].)(?!(?<=A)PI[a-z])|(?<=API.))\w*+(?:://[!-(*-~]++|((?:\.[A-Za-z_]\w*+)++)(?!\\_))",
    re.ASCII,
)
_DOT_IN_NAME = re.compile(r"\.[A-Za-z_]")  # much quicker to look for
# A name that stands for several: `poolNd`, `xxx_loss`, `adaptive_*`, `Pool*D` or `pool{1,2}d`.
_FAMILY = re.compile(r"[\w.]*?(?:(?<=[a-z_])[NX][dD]\b|(?:pool|conv)[nx]d|(?i:xxx)|_\*(?!\*)|\*[dD`]|\{)", re.ASCII)
_FILE_OR_HOST = re.compile(r"pyi?|h|cc|cu|cpp|so|dll|md|rst|txt|html|ya?ml|png|jpg|org|com|cn|git|whl|json|sh")


def read_mentions(passages: Sequence[Passage], profile: Profile) -> Iterator[Mention]:
    roots = (profile.package, *profile.import_names, *profile.frameworks, last_part(profile.receiver or ""))
    for block, role, quoted, _ in passages:
        for text in () if quoted and isinstance(block, Code) else texts_of(block):
            for match in _DOTTED.finditer(text.text) if _DOT_IN_NAME.search(text.text) else ():
                name, root = match[0], match[0].partition(".")[0]
                if not match[1] or not _is_like(root, roots) or _FILE_OR_HOST.fullmatch(last_part(name)):
                    continue
                if not _FAMILY.match(text.text, match.start()):
                    yield Mention(Word(name, text.span_of(*match.span())), isinstance(block, Code), role)


@lru_cache(maxsize=4096)
def _is_like(root: str, roots: tuple[str, ...]) -> bool:
    return root in roots or any(len(each) >= 5 and slips(root, each) is not None for each in roots)
