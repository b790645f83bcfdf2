"""Sums results for the card. An example or a law counts once, however many devices it ran on."""

from collections.abc import Hashable, Iterable
from typing import NamedTuple

from rfckit.grouping import grouped

WORST_FIRST = ("failed", "error", "stale", "known", "partly passed", "passed", "skipped")


class Outcome(NamedTuple):
    subject: str  # what it ran on: the reference implementation or the shipped API
    check: Hashable  # an example's line, or an API with a law
    device: str
    status: str


class Tally(NamedTuple):
    counts: dict[str, int]  # of the checks, by their worst status on any device
    devices: list[str]  # those on which something ran


def tallies(outcomes: Iterable[Outcome]) -> dict[str, Tally]:
    """By subject."""
    by_subject = grouped((outcome.subject, outcome) for outcome in outcomes)
    return {subject: _tally(own) for subject, own in by_subject.items()}


def _tally(outcomes: list[Outcome]) -> Tally:
    counts, counted = {}, set[Hashable]()
    for status in WORST_FIRST:
        if checks := {outcome.check for outcome in outcomes if outcome.status == status} - counted:
            counts[status] = len(checks)
            counted |= checks
    return Tally(counts, list(dict.fromkeys(outcome.device for outcome in outcomes if outcome.status != "skipped")))
