"""Tries on our API each way in which users of the counterpart write its call."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from rfckit.reasons import Reason, because
from rfckit.verify.model import Outcome
from rfckit.verify.pairings import Form, Pairing, Param
from rfckit.verify.remote.agreement import Expected, agree_in_values
from rfckit.verify.remote.cases import REQUIRED, Array, Callee, Case, Validity
from rfckit.verify.remote.examiner import Examiner
from rfckit.verify.remote.literals import Verbatim
from rfckit.verify.remote.modes import in_static_mode
from rfckit.verify.remote.peers.confirming import as_compared
from rfckit.verify.remote.peers.counterpart import Counterpart
from rfckit.verify.remote.peers.translation import leading, their_arguments, without, written
from rfckit.verify.remote.script import Script
from rfckit.verify.remote.verdicts import Discard, Refusal, Refused, Violation

_OUT = "out"
_UNTRIED = Form(because("form-out"), False, "")


class Spelling(NamedTuple):
    """One way to write a call."""

    name: Reason
    case: Case  # of ours, which it stands for
    pairing: Pairing  # whose `theirs` has the parameters that it is written with
    by_position: int  # how many arguments
    extra: Param | None = None  # a parameter that only the counterpart has, which gets its default
    is_method: bool = False


def try_forms(examiner: Examiner, peer: Counterpart, cases: Sequence[Case]) -> tuple[Form, ...]:
    """A form that the counterpart refuses itself is left out. Static mode is tried only where our own call works."""
    subject = examiner.subject
    paired = (as_compared(peer, case) for case in cases if case.validity is Validity.VALID)
    usable = [
        case
        for case in paired
        if case.families <= {*case.arguments, "negative"} and peer.covers(case) and examiner.accepts(case)
    ]
    forms: dict[tuple[Reason, bool], Form] = {}
    has_static = bool(subject.idioms.static) and not (subject.facts.is_dynamic_only or subject.is_in_place)
    for spelling in _spellings(peer, usable):
        for is_static in (False, True) if has_static and not spelling.case.member else (False,):
            known = forms.get((spelling.name, is_static))
            is_lost = (
                is_static and spelling.name.code == "form-out" and forms.get((spelling.name, False), _UNTRIED).problem
            )
            if not (known and known.problem) and not is_lost:  # static mode shows only what is returned
                found = _tried(examiner, peer, spelling, f"form {spelling.name} {is_static}", is_static=is_static)
                if found and (found.problem or not known or len(found.call) > len(known.call)):
                    forms[spelling.name, is_static] = found
    aliases = tuple(_working_aliases(examiner, peer, usable))
    return tuple(replace(form, aliases=aliases) if form.problem else form for form in forms.values())


def _working_aliases(examiner: Examiner, peer: Counterpart, cases: Sequence[Case]) -> Iterator[str]:
    """Each is tried alone among our own keywords, since a call with several does not tell which is at fault."""
    own = _own_pairing(peer)
    for ours, theirs in peer.pairing.keywords.items():
        params = tuple(replace(param, name=theirs) if param.name == ours else param for param in own.ours)
        pairing = replace(own, theirs=params, names=own.names | {ours: theirs})
        given = [
            case for case in cases if ours in case.arguments and case.families <= {ours} and theirs not in own.names
        ]
        spellings = (Spelling(because("form-our-keywords"), case, pairing, 0) for case in given)
        forms = (_tried(examiner, peer, spelling, f"alias {theirs}", is_static=False) for spelling in spellings)
        if given and all(form and not form.problem for form in forms):
            yield theirs


def _own_pairing(peer: Counterpart) -> Pairing:
    ours = tuple(param for param in peer.pairing.ours if param.name not in peer.subject.driver.given)
    names = {param.name: param.name for param in ours}
    return replace(peer.pairing, theirs=ours, names=names, negated=(), passes_defaults=False)


def _spellings(peer: Counterpart, cases: Sequence[Case]) -> Iterator[Spelling]:
    """On the examples, and on one other value of each parameter."""
    subject, pairing, own = peer.subject, replace(peer.pairing, passes_defaults=False), _own_pairing(peer)
    by_family = {case.families: case for case in reversed(cases) if len(case.families) == 1}
    examples = [case for case in cases if not case.edits][:3]
    for case in [*examples, *(case for case in by_family.values() if "negative" not in case.families)]:
        yield Spelling(because("form-our-positions"), case, own, len(own.theirs))
        yield Spelling(because("form-our-keywords"), case, own, 0)
        yield Spelling(because("form-their-positions"), case, pairing, len(pairing.theirs))
        yield Spelling(because("form-their-keywords"), case, pairing, 0)
        yield Spelling(because("form-mixed"), case, pairing, 1)
        if subject.request.has_method:
            yield Spelling(because("form-method"), case, pairing, 1, is_method=True)
    for case in (case for case in cases if case.families <= {"negative"}):
        optional = [
            slot.name
            for slot in case.slots
            if slot.default is not REQUIRED and slot.of_constructor == bool(case.member)
        ]
        yield Spelling(because("form-defaults"), without(case, optional), pairing, len(pairing.theirs))
    for param in pairing.theirs if examples else ():
        if param.name == _OUT and not examples[0].member:
            yield Spelling(because("form-out"), examples[0], pairing, len(pairing.theirs), param)
        elif param.name not in pairing.names.values() and param.default not in (None, "..."):
            yield Spelling(because("form-parameter", name=param.name), examples[0], pairing, 1, param)


def _tried(examiner: Examiner, peer: Counterpart, spelling: Spelling, key: str, *, is_static: bool) -> Form | None:
    found = examiner.inspect(key, spelling.case, partial(_try, peer=peer, spelling=spelling, is_static=is_static))
    if isinstance(found, Outcome):
        return Form(spelling.name, is_static, "", found.reason) if found.status in ("died", "error") else None
    return found


def _try(script: Script, *, peer: Counterpart, spelling: Spelling, is_static: bool) -> Form:
    subject, case = script.subject, spelling.case
    is_ours = spelling.name.code.startswith("form-our")
    has_out = spelling.extra is not None and spelling.extra.name == _OUT
    namespace = "torch" if peer.pairing.library == "torch" else "np"
    theirs = _written(script, spelling._replace(extra=None) if has_out else spelling, namespace)
    answer = script.evaluate(case) if is_ours else peer.ask(script, case, theirs)
    if isinstance(answer, Refusal) or (has_out and len(answer) != 1):
        raise Discard(because("no-valid-input"))
    call = _written(script, spelling, subject.framework.name or "np")
    if has_out:
        call = call.with_arrays({_OUT: Array(np.zeros_like(answer[0]), answer[0].dtype.name, parameter=_OUT)})
    last = subject.api.rpartition(".")[2]
    method = f"{subject.conventions.receiver}.{last}"
    # A reference takes the place of the shipped function, and so of the method that is that function.
    callee = (
        (subject.form(method) or (subject.shipped(method) and subject.callee)) if spelling.is_method else subject.callee
    )
    shown = call.source(Callee(last, is_method=True) if spelling.is_method else Callee(subject.api))
    if not callee:
        return Form(spelling.name, is_static, shown, because("no-such-method", name=method))
    return Form(spelling.name, is_static, shown, _problem(script, peer, call, callee, answer, is_static=is_static))


def _written(script: Script, spelling: Spelling, namespace: str) -> Case:
    pairing, given = spelling.pairing, their_arguments(script.subject, spelling.pairing, spelling.case, namespace)
    if spelling.by_position >= len(pairing.theirs):  # a gap before the last argument is filled with their default
        last = max(
            (at for at, param in enumerate(pairing.theirs) if param.name in given and param.kind != "keyword"),
            default=0,
        )
        gaps: dict[str, Any] = {param.name: Verbatim(param.default) for param in pairing.theirs[:last] if param.default}
        given = {param.name: (gaps | given)[param.name] for param in pairing.theirs if param.name in gaps | given}
    needed = [param for param in pairing.theirs if param.kind in ("/", "*") and param.name in given]
    positions = leading(pairing, given, as_far_as_possible=True)[: max(spelling.by_position, len(needed))]
    if spelling.extra:
        given[spelling.extra.name] = Verbatim(_OUT if spelling.extra.name == _OUT else str(spelling.extra.default))
    return written(spelling.case, pairing, given, positions)


def _problem(
    script: Script, peer: Counterpart, call: Case, callee: Callee, answer: Sequence[np.ndarray], *, is_static: bool
) -> Reason | None:
    expected = Expected(script.expect(answer), peer.name, call, lambda _: answer)
    try:
        if is_static:
            script.run("\n".join([*call.setup, in_static_mode(script, call, callee)]))
        got = script.outputs("got") if is_static else script.call("got", call, callee)
        agree_in_values(script, got, because("it"), expected)
        if _OUT in call.arrays and not is_static:
            agree_in_values(script, script.outputs(_OUT), because("after-the-call", name=_OUT), expected)
            script.check(f"got is {_OUT}", "value", because("out-not-returned"))
    except Refused as refused:
        return because("raises", what=because("it"), error=refused.refusal)
    except Violation as violation:
        return violation.reason
    return None
