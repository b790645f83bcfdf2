"""One entry for each author, however many ways they sign."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable

from rfckit.grouping import grouped

_WITH_ASIDE = re.compile(r"([^(<]+)[(<]([^()<>]+)[)>]\s*")  # `Ann Lee (ann)`, `Ann Lee <ann@a.example>`


def author_anchor(signed: str) -> str:
    """The anchor in the index of authors for one way of signing. A page can work it out without the other RFCs."""
    return f"author-{_key(signed)}"


def usual_names(signatures: Iterable[str]) -> dict[str, str]:
    """For each way of signing, the commonest way of the same person.

    `Ann Lee (ann)` joins `ann-lee` with `ann`. An aside that follows several names, such as an employer, joins nobody.
    """
    counts = Counter(signatures)
    parts = {signed: _parts(signed) for signed in counts}
    partners = grouped((aside, name) for name, aside in set(parts.values()))
    people: dict[str, set[str]] = {}  # by each of a person's names and handles, all of them
    for name, aside in parts.values():
        keys = {name, aside} if aside and len(partners[aside]) == 1 else {name}
        person = keys.union(*(people.get(key, ()) for key in keys))
        people |= dict.fromkeys(person, person)
    usual: dict[str, str] = {}
    return {signed: usual.setdefault(min(people[parts[signed][0]]), signed) for signed, _ in counts.most_common()}


def _parts(signed: str) -> tuple[str, str]:
    """The keys of the name and of what stands in brackets after it."""
    match = _WITH_ASIDE.fullmatch(unicodedata.normalize("NFKC", signed))
    return (_key(match[1]), _key(match[2])) if match else (_key(signed), "")


def _key(name: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", name).casefold()) or name.encode().hex()
