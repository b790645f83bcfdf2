"""The APIs that an RFC's title and table name."""

import re
from collections.abc import Iterator

from rfckit.documents.excerpt import Excerpt
from rfckit.profiles import Profile
from rfckit.proposal.model import Metadata, Naming
from rfckit.proposal.rfc.naming import names_in

_NOT_NAMES = frozenset({"api", "apis", "rfc", "op", "design", "document", "doc", "and", "for", "tensor", "python"})
_TITLE_WORDS = re.compile(r"设计文档|设计方案|\b(?:API|RFC|design(?: doc(?:ument)?)?)\b|[\W_]", re.IGNORECASE)


def head_namings(metadata: Metadata, profile: Profile) -> Iterator[Naming]:
    row = metadata.value("api")
    if metadata.title:
        text = metadata.title.inline.text
        found = list(_api_names(text, profile, bare=row is not None))
        if row is None:  # any article's title may hold a file name or another project's dotted name
            found = [each for each in found if each.dotted.startswith(f"{profile.package}.")]
        yield from (each._replace(place="title") for each in found)
    if row is not None:
        yield from _api_names(row, profile, bare=True)


def _api_names(text: Excerpt, profile: Profile, *, bare: bool) -> Iterator[Naming]:
    """A word without dots is a name only where nothing but names and `设计文档` stands."""
    ignored = _NOT_NAMES.union(profile.names)
    found = [Naming(word, "table", dotted) for word, dotted in names_in(text, profile) if dotted.lower() not in ignored]
    rest = re.sub(r"<[^<>]*>", "", text.text)
    for each in sorted(found, key=lambda each: -len(each.name.text)):
        rest = rest.replace(each.name.text, "\0")
    only_names = not _TITLE_WORDS.sub("", rest) and not re.search("\0 +\0", rest)
    yield from (each for each in found if "." in each.dotted or (bare and only_names))
