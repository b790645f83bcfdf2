"""The precedent for one name, gathered for an author who is choosing it."""

from typing import NamedTuple

from rfckit.api.precedent import Neighbourhood, Precedent
from rfckit.spelling import slips, words_of


class Usage(NamedTuple):
    name: str
    users: list[str]  # in the whole package
    neighbours: list[str]  # those of them that are near


class Advice(NamedTuple):
    package: str
    near: Neighbourhood | None
    asked: Usage
    preferred: str | None  # what the linter would ask for
    alternatives: list[Usage]


def advise(word: str, near: str | None, precedent: Precedent) -> Advice:
    catalogue, package = precedent.catalogue, precedent.profile.package
    api = near or package
    if catalogue.exists(api) and catalogue.find(api) is None:  # a module: stand where a new member of it would
        api += ".new"
    neighbourhood = precedent.neighbourhood(api) if near else None

    def usage(name: str) -> Usage:
        nearby = neighbourhood.using(name) if neighbourhood else []
        return Usage(name, [each.name for each in precedent.users(name)], [each.name for each in nearby])

    preferred = precedent.preferred(word, None, api)
    guided = {
        each.prefer if each.avoid == word else each.avoid
        for each in precedent.profile.conventions
        if word in (each.avoid, each.prefer)
    }
    words = set(words_of(word))
    similar = {name for name in catalogue.users if slips(word, name) is not None or words & set(words_of(name))}
    usages = [
        each
        for each in map(usage, sorted((similar | guided | {preferred or word}) - {word}))
        if each.users or each.name == preferred
    ]
    usages.sort(
        key=lambda each: (
            each.name != preferred,
            slips(word, each.name) is None,
            -len(each.neighbours),
            -len(each.users),
        )
    )
    return Advice(package, neighbourhood, usage(word), preferred, usages[:6])
