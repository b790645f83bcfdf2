"""The precedent for one name, gathered for an author who is choosing it."""

from typing import NamedTuple

from rfckit.api.precedent import Neighbourhood, Precedent
from rfckit.counterparts.finding import namesakes
from rfckit.counterparts.libraries import LIBRARIES
from rfckit.counterparts.naming import Question, preferred_name
from rfckit.findings import Text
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
    reason: Text | None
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

    # The word may be any library's. Its counterpart's other parameters tell which APIs are near.
    theirs = [found.api.param_names for found in namesakes(api, precedent.profile) if word in found.api.param_names]
    question = Question(word, theirs[0].index(word), api, theirs[0]) if theirs else Question(word, None, api)
    preferred, reason = preferred_name(question, LIBRARIES if near else (), precedent) or (None, None)
    guide = precedent.profile.preferred
    guided = {avoided for avoided, prefer in guide.items() if prefer == word} | {guide.get(word, word)}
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
    return Advice(package, neighbourhood, usage(word), preferred, reason, usages[:6])
