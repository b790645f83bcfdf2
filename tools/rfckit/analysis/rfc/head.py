"""The APIs that an RFC's title and table name."""

import re
from collections.abc import Iterator

from rfckit.analysis.model import Metadata, Naming
from rfckit.analysis.rfc.naming import in_package, names_in
from rfckit.documents.excerpt import Excerpt
from rfckit.profiles import Profile
from rfckit.spelling import module_of


def head_namings(metadata: Metadata, profile: Profile) -> list[Naming]:
    row = metadata.value("api")
    in_title = list(_api_names(metadata.title.inline.text, profile, bare=row is not None)) if metadata.title else []
    if row is None:  # any article's title may hold a file name or another project's dotted name
        in_title = [each for each in in_title if in_package(each.dotted, profile)]
    in_table = [] if row is None else list(_api_names(row, profile, bare=True))
    modules = {module_of(each.dotted) for each in in_table}  # as in "paddle.distribution Chi2 设计文档"
    return [*(each._replace(place="title") for each in in_title if each.dotted not in modules), *in_table]


def _api_names(text: Excerpt, profile: Profile, *, bare: bool) -> Iterator[Naming]:
    """A word without dots is a name only where nothing but names and `设计文档` stands."""
    ignored = {*profile.vocabulary.words("statements.not-names"), *profile.names}
    found = [Naming(word, "table", dotted) for word, dotted in names_in(text, profile) if dotted.lower() not in ignored]
    rest = re.sub(r"<[^<>]*>", "", text.text)
    for name in sorted({each.name.text for each in found[:100]}, key=len, reverse=True):
        rest = rest.replace(name, "\0")
    only_names = not profile.vocabulary.regex(r"(?i)<statements.title-words>|[\W_]").sub("", rest) and not re.search(
        "\0 +\0", rest
    )
    yield from (each for each in found if "." in each.dotted or (bare and only_names))
