"""Finds, by running the examples on both sides, which pairing with a counterpart is the right one."""

from __future__ import annotations

import itertools
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from rfckit.reasons import Reason, because
from rfckit.verify.model import Outcome
from rfckit.verify.pairings import Pairing, Param
from rfckit.verify.remote.agreement import are_same
from rfckit.verify.remote.cases import REQUIRED, Case, Validity
from rfckit.verify.remote.examiner import Examiner
from rfckit.verify.remote.kinds.called import SHIFT
from rfckit.verify.remote.peers.comparing import disagreement
from rfckit.verify.remote.peers.counterpart import Counterpart
from rfckit.verify.remote.peers.translation import unpaired, without
from rfckit.verify.remote.script import Script
from rfckit.verify.remote.verdicts import Discard, Plain

_MOST_EXAMPLES, _MOST_TRIES, _VALUES_OF_A_GUESS = 10, 24, 4


class Trial(NamedTuple):
    """What one pairing has given on the examples."""

    peer: Counterpart
    problem: Reason  # the first that it met

    @property
    def merit(self) -> tuple[int, bool]:
        return len(self.peer.agreeing), bool(self.peer.differing) and not self.peer.agreeing


def confirm_counterparts(examiner: Examiner, cases: Sequence[Case]) -> tuple[list[Counterpart], Reason | None]:
    """The API's counterpart and then a second one from another library; or none, and why."""
    subject = examiner.subject
    examples = [case for case in cases if not case.edits and examiner.call(case) in (Plain(), Plain("numbers"))]
    if not subject.request.pairings:
        return [], because("no-counterpart")
    if not examples:
        return [], next((getattr(examiner.call(case), "obstacle", None) for case in cases), None) or because(
            "no-valid-input"
        )
    confirmed: list[Counterpart] = []
    problems, wanted_library = [], subject.request.pairings[0].library
    for _, pairings in itertools.groupby(subject.request.pairings, lambda pairing: pairing.counterpart):
        first, *others = pairings
        if len(confirmed) == 2 or any(peer.pairing.library == first.library for peer in confirmed):
            continue
        trial = _best(examiner, [first, *others], examples[:_MOST_EXAMPLES])
        if _is_confirmed(trial.peer, examples):
            confirmed.append(_with_guesses_settled(examiner, trial.peer, cases))
        problems.append(because("pairing-unconfirmed", name=first.counterpart, problem=trial.problem))
        if first.origin == "stated" and not confirmed:  # another would not be the one that was asked for
            return [], trial.problem if trial.problem.code == "no-such-counterpart" else problems[0]
        if subject.request.tries_forms and confirmed and confirmed[0].pairing.library != wanted_library:
            return [], problems[0]
    return confirmed, None if confirmed else problems[0]


def _is_confirmed(peer: Counterpart, cases: Sequence[Case]) -> bool:
    if peer.pairing.is_tentative:
        shown = {as_compared(peer, case).key for case in cases if case.is_example}
        return bool(peer.agreeing) and shown.isdisjoint(peer.differing)
    return bool(peer.agreeing or (peer.is_binding and peer.differing))


def as_compared(peer: Counterpart, case: Case) -> Case:
    """Without those optional arguments of its example that the counterpart has no place for.

    A Layer's weights are shifted, since ones and zeros would hide a wrong use of them.
    """
    if peer.subject.kind.name == "layer" and SHIFT not in case.setup:
        case = replace(case, setup=(*case.setup, SHIFT), origin=case.origin and as_compared(peer, case.origin))
    names = unpaired(peer.subject, peer.pairing, case)
    spare = [name for name in names if name not in case.families and case.slot(name).default is not REQUIRED]
    return without(case, spare) if spare else case


def _best(examiner: Examiner, pairings: Sequence[Pairing], examples: Sequence[Case]) -> Trial:
    """The first of those under which most examples agree."""
    best: Trial | None = None
    for pairing in itertools.islice(_readings(examiner, pairings), _MOST_TRIES):
        trial = _try(examiner, pairing, examples)
        best = trial if best is None or trial.merit > best.merit else best
        if len(best.peer.agreeing) >= len({as_compared(best.peer, case).key for case in examples}):
            break
    assert best
    return best


def _readings(examiner: Examiner, pairings: Sequence[Pairing]) -> Iterator[Pairing]:
    first, *others = pairings
    is_layer = examiner.subject.kind.name == "layer"
    yield from _with_flags_negated(first)
    yield from [replace(first, transposes=True)] * is_layer
    yield replace(first, passes_defaults=False)
    for name in (name for name in _flags(first.ours) if name not in first.names):
        for partner in _free_partners(first.theirs, first.names.values()):
            yield from _with_flags_negated(
                replace(first, names={**first.names, name: partner}, guessed=(*first.guessed, name))
            )
    for pairing in others:
        yield from _with_flags_negated(pairing)
        yield from [replace(pairing, transposes=True)] * is_layer


def _with_flags_negated(pairing: Pairing) -> Iterator[Pairing]:
    """The pairing, and then with each guessed pair of flags meaning the opposite."""
    yield pairing
    for name in pairing.guessed:
        if name in _flags(pairing.ours) and pairing.names.get(name) in _flags(pairing.theirs):
            yield replace(pairing, negated=(*pairing.negated, name))


def _try(examiner: Examiner, pairing: Pairing, examples: Sequence[Case]) -> Trial:
    peer, problems = Counterpart(examiner.subject, pairing), []
    for case in (as_compared(peer, case) for case in examples):
        outcome = _compared(examiner, peer, case)
        peer.subject.own_error = peer.subject.own_error or (outcome.reason if outcome.status == "error" else None)
        if outcome.status == "held":
            peer.agreeing.add(case.key)
        elif outcome.reason:
            peer.differing |= {case.key} if outcome.status == "violated" else set()
            problems.append(outcome.reason)
    return Trial(peer, problems[0] if problems else because("no-valid-input"))


def _compared(examiner: Examiner, peer: Counterpart, case: Case) -> Outcome:
    def run(script: Script) -> Outcome:
        if names := unpaired(peer.subject, peer.pairing, case):
            raise Discard(because("no-place-for", name=names[0]))
        if not peer.covers(case) or script.plain.refusal:
            raise Discard(because("no-valid-input"))
        if found := disagreement(script, case, peer):
            return Outcome("violated", because("on-case", case=case.describe(peer.subject.callee), fault=found.reason))
        return Outcome("held")

    return examiner.inspect(f"pairing {peer.pairing}", case, run)


def _with_guesses_settled(examiner: Examiner, peer: Counterpart, cases: Sequence[Case]) -> Counterpart:
    """Drops the guessed pairs that running does not confirm, and adds those between leftover flags that it does."""
    pairing, examples = peer.pairing, [case for case in cases if not case.edits][:_MOST_EXAMPLES]
    for name in dict.fromkeys(
        [*pairing.guessed, *(flag for flag in _flags(pairing.ours) if flag not in pairing.names)]
    ):
        pairing = peer.pairing
        dropped = pairing.without(name)
        names, negated = dropped.names, dropped.negated
        is_flag, free = name in _flags(pairing.ours), _free_partners(pairing.theirs, names.values())
        partners = dict.fromkeys([*filter(None, [pairing.names.get(name)]), *free * is_flag])
        sure = replace(dropped, guessed=tuple(other for other in pairing.guessed if other != name))
        readings = [
            replace(sure, names={**names, name: partner}, negated=negated + (name,) * is_negated)
            for partner in partners
            for is_negated in (False, True)[: 1 + (is_flag and partner in _flags(pairing.theirs))]
        ]
        is_evident = peer.is_binding and not is_flag and _is_evident(pairing, name)
        settled = _confirmed_reading(examiner, readings, name, cases) or (readings[0] if is_evident else dropped)
        if settled != pairing and ((trial := _try(examiner, settled, examples)).peer.agreeing or not peer.agreeing):
            peer = trial.peer
    return peer


def _is_evident(pairing: Pairing, name: str) -> bool:
    """Whether its partner has its position and the same number as its default.

    A mistake in a reference keeps such a pair from being confirmed, and dropping the pair would hide that mistake.
    """
    place = [param.name for param in pairing.ours].index(name)
    has_place = [param.name for param in pairing.theirs[place : place + 1]] == [pairing.names.get(name)]
    is_number = bool(re.fullmatch(r"-?\.?\d[\d.e-]*", pairing.ours[place].default or ""))
    return has_place and is_number and not pairing.has_other_default(name)


def _confirmed_reading(
    examiner: Examiner, readings: Sequence[Pairing], name: str, cases: Sequence[Case]
) -> Pairing | None:
    """One under which some value of the parameter changes our result, and changes theirs in the same way."""
    for reading in readings:
        peer = Counterpart(examiner.subject, reading)
        varied = (
            as_compared(peer, case) for case in cases if case.validity is Validity.VALID and name in case.arguments
        )
        telling = (case for case in varied if peer.covers(case) and case.is_finite and _matters(examiner, case, name))
        for case in itertools.islice(telling, _VALUES_OF_A_GUESS):
            if all(_compared(examiner, peer, one).status == "held" for one in (case, without(case, [name]))):
                return reading
    return None


def _matters(examiner: Examiner, case: Case, name: str) -> bool:
    """Whether the argument gives another result than its default."""

    def run(script: Script) -> Outcome:
        results = script.call("got", case), script.call("expected", without(case, [name]))
        return Outcome("not applicable" if are_same(*results) else "held")

    return examiner.inspect(f"effect of {name}", case, run).status == "held"


def _free_partners(theirs: Sequence[Param], taken: Collection[str]) -> list[str]:
    """Those that a flag of ours may stand for, as their default is a flag, 0, 1 or unknown."""
    return [
        param.name
        for param in theirs
        if param.default in ("True", "False", "0", "1", "...") and param.name not in taken
    ]


def _flags(params: Sequence[Param]) -> list[str]:
    return [param.name for param in params if param.default in ("True", "False", "...")]
