"""The shipped API agrees with the RFC's own code."""

from __future__ import annotations

from rfckit.verify.registry import ALL_KINDS, Inputs, law
from rfckit.verify.remote.cases import Case, Validity
from rfckit.verify.remote.kinds.stepped import jump_of
from rfckit.verify.remote.peers.comparing import compare
from rfckit.verify.remote.peers.implementations import Reference
from rfckit.verify.remote.script import Script
from rfckit.verify.remote.verdicts import Refused, must_work


@law("shipped", inputs=Inputs.PLAUSIBLE, kinds=ALL_KINDS, compares=True)
def as_the_reference(script: Script, case: Case) -> None:
    """Where both return, the shapes, dtypes and values are the same.

    The shipped API accepts the calls in the examples, and other values of their flags, axes and choices. It may accept
    more, and it may refuse on purpose what the reference fails to check. Three differences are only remarks, since the
    shipped API may be the one that is right: one from a sketch in the design, one from a reference that contradicts
    its own oracle on that case, and a parameter that the RFC proposes to add.
    """
    reference = Reference(script.subject)
    is_odd = script.subject.kind.is_stepped and (case.validity or jump_of(script.subject, case) is not None)
    if "huge" not in case.families and not is_odd:
        compare(script, case, reference)


@law("shipped", inputs=Inputs.ANY, kinds=["scheduler", "optimizer"], topic="refusal")
def same_refusals(script: Script, case: Case) -> None:
    """The reference of a scheduler or an optimizer takes the ordinary arguments that the shipped class takes.

    It refuses the zeros, negative numbers and text that the shipped class refuses.
    """
    reference = Reference(script.subject)
    sides = [(reference.tested, reference.tested_name), (reference.callee, reference.name)]
    if case.validity is not Validity.VALID:
        sides.reverse()
    (first, first_name), (second, second_name) = sides
    if reference.is_sketch:  # which need not check its arguments
        return
    script.load_reference()
    try:
        script.call("expected", case, first)
    except Refused:
        return
    with must_work(second_name, first_name):
        script.call("got", case, second)
    script.has_judged = True
