"""A fault among the names of a document, with every place that has it and the places that speak against it."""

from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

import msgspec

from rfckit.analysis.names.collect import LIGHT, WEIGHTS, Form
from rfckit.documents.source import Span

# name: a parameter has another name; stars: it is `*x` in one place and `x` in another; extra, missing: a statement
# has or lacks it against the others; foreign, leftover: the text uses a name that nothing declares.
DissentKind = Literal["misspelt", "name", "stars", "extra", "missing", "default", "order", "foreign", "leftover"]


class Place(msgspec.Struct, frozen=True):
    span: Span
    form: Form
    api: str = ""


class Dissent(NamedTuple):
    kind: DissentKind
    found: str | None  # what the wrong places say; None where they lack something
    right: str | None  # what they should say; None where that is nothing, or is not known
    wrong: tuple[Place, ...]  # the one to report first
    against: tuple[Place, ...] = ()
    parameter: str = ""  # whose default it is


def weight_of(places: Iterable[Place]) -> float:
    """Statements of one form are seldom independent, so each after the first adds little."""
    forms = [place.form for place in places]
    return sum(WEIGHTS.get(form, LIGHT) for form in set(forms)) + min(len(forms), 5) / 100


def weightiest_first(places: Iterable[Place]) -> tuple[Place, ...]:
    ordered = sorted(places, key=lambda place: (-WEIGHTS.get(place.form, 0), place.form == "prose", place.span))
    return tuple({place.span: place for place in reversed(ordered)}.values())[::-1]


def without_reversals(dissents: Iterable[Dissent]) -> Iterator[Dissent]:
    """Two votes may share a statement and end differently. A place that one finding calls wrong is no other's model."""
    blamed: set[tuple[Span, str | None, str | None]] = set()
    models: set[tuple[Span, str | None, str | None]] = set()
    for dissent in dissents:
        wrong = {(place.span, dissent.found, dissent.right) for place in dissent.wrong}
        against = {(place.span, dissent.right, dissent.found) for place in dissent.against}
        if wrong.isdisjoint(models) and against.isdisjoint(blamed):
            blamed |= wrong
            models |= against
            yield dissent
