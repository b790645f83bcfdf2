"""It agrees with an expression in NumPy, SciPy or PyTorch that the RFC declares."""

from __future__ import annotations

from rfckit.reasons import because
from rfckit.verify.model import USELESS_ORACLE
from rfckit.verify.registry import ALL_KINDS, Inputs, law
from rfckit.verify.remote.cases import EXTREME, Case, Validity
from rfckit.verify.remote.inputs.domain import outside_bounds, where_errors_are_promised
from rfckit.verify.remote.peers.comparing import compare
from rfckit.verify.remote.peers.oracle import Oracle
from rfckit.verify.remote.script import Script
from rfckit.verify.remote.verdicts import Discard


@law("oracle", inputs=Inputs.PLAUSIBLE, kinds=ALL_KINDS, compares=True, extremes=EXTREME)
def as_the_oracle(script: Script, case: Case) -> None:
    """The expression uses the parameters by name, and judges the cases that leave all others at their defaults.

    For a class it may be a table, with an expression for each member.
    For a scheduler it gives the rate, and also sees `epoch`. A boolean or integer answer must be one in the API too. An
    expression for one result is compared with the first of several, and the cell says so. The oracle can be wrong: a
    case is discarded if it overflows there, or gives another answer in float64. The API may refuse on purpose what
    the oracle accepts, but not by a slip, and not another value of a flag, an axis or a listed choice. In a reference
    implementation, the oracle gets the defaults of the RFC's signature.
    """
    oracle = Oracle(script.subject, case.member)
    try:
        if oracle.covers(case):
            compare(script, case, oracle)
    except Discard as discard:  # in a table, the other members' passes would hide an expression that judges nothing
        if case.is_example and "" not in script.subject.request.oracles and discard.reason.code in USELESS_ORACLE:
            script.check("False", "missing", because("useless-oracle", why=discard.reason))
        raise


@law("oracle", inputs=Inputs.ANY, kinds=ALL_KINDS, topic="refusal", variants=where_errors_are_promised)
def refuses_as_promised(script: Script, case: Case) -> None:
    """Where a reference's docstring says under "Raises" that a parameter is checked, it refuses wrong values.

    Those are a number outside the declared `domain`, and an axis that the oracle refuses.
    """
    subject = script.subject
    if case.validity is not Validity.INVALID or script.plain.refusal or not subject.is_reference:
        return
    if any("ValueError" in case.slot(name).stated.errors for name in outside_bounds(subject, case)):
        script.assert_refuses(case, because("outside-its-domain"))
    oracle = Oracle(subject, case.member) if subject.request.oracles else None
    wrong = {edit.family for edit in case.edits if edit.validity is Validity.INVALID}
    if (
        oracle
        and oracle.covers(case)
        and any(slot.name in wrong & oracle.names and slot.stated.errors for slot in subject.axes(case))
    ):
        try:
            oracle.evaluate(script, case)
        except Discard:
            script.assert_refuses(case, because("axis-refused-by-oracle"))
