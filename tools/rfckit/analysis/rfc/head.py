"""The APIs that an RFC's title and table name, or else its prose."""

import re
from collections.abc import Iterator, Sequence

from rfckit.analysis.model import Mention, Metadata, Naming, Signature
from rfckit.analysis.rfc.naming import in_package, names_in, spelt_out
from rfckit.documents.excerpt import Excerpt
from rfckit.documents.source import Source
from rfckit.profiles import Profile
from rfckit.spelling import last_part, module_of


def head_namings(metadata: Metadata, profile: Profile) -> list[Naming]:
    row = metadata.value("api")
    in_title = list(_api_names(metadata.title.inline.text, profile, bare=row is not None)) if metadata.title else []
    if row is None:  # any article's title may hold a file name or another project's dotted name
        in_title = [each for each in in_title if in_package(each.dotted, profile)]
    in_table = [] if row is None else list(_api_names(row, profile, bare=True))
    modules = {module_of(each.dotted) for each in in_table}  # as in "paddle.distribution Chi2 设计文档"
    return [*(each._replace(place="title") for each in in_title if each.dotted not in modules), *in_table]


def introduced_names(
    source: Source, definitions: Sequence[Signature], mentions: Sequence[Mention], profile: Profile
) -> list[Naming]:
    """Under a prose title, the full names of what the design defines, from sentences such as "we add `numpy.f`"."""
    defined, adds = {each.api for each in definitions}, profile.vocabulary.regex("(?i)<statements.adds>[^.。\n]*$")
    return [
        Naming(name, "signature", spelt_out(name.text, profile))
        for name, in_code, _ in mentions
        if not in_code and last_part(name.text) in defined and in_package(spelt_out(name.text, profile), profile)
        if adds.search(source.text, max(name.span.start - 80, 0), name.span.start)
    ]


def _api_names(text: Excerpt, profile: Profile, *, bare: bool) -> Iterator[Naming]:
    """A word without dots is a name only where nothing but names and `设计文档` stands."""
    ignored = {*profile.vocabulary.words("statements.not-names"), *profile.names}
    found = [Naming(word, "table", dotted) for word, dotted in names_in(text, profile) if dotted.lower() not in ignored]
    rest = re.sub(r"<[^<>]*>", "", text.text)
    for name in sorted({each.name.text for each in found[:100]}, key=len, reverse=True):
        rest = rest.replace(name, "\0")
    other_words = profile.vocabulary.regex(r"(?i)<statements.title-words>|[\W_]").sub("", rest)
    only_names = not other_words and not re.search("\0 +\0", rest)
    yield from (each for each in found if "." in each.dotted or (bare and only_names))
