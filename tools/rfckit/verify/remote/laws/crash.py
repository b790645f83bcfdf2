"""No input, valid or not, kills or hangs the process."""

from __future__ import annotations

from rfckit.reasons import because
from rfckit.verify.registry import ALL_KINDS, Inputs, law
from rfckit.verify.remote.cases import EXTREME, Case
from rfckit.verify.remote.deaths import quotes_stray_number
from rfckit.verify.remote.gradients import backward, watching_operands
from rfckit.verify.remote.memory import fill_new_memory
from rfckit.verify.remote.script import Script
from rfckit.verify.remote.verdicts import Refused, Violation

_RECORDING_WARNINGS = """\
import warnings
with warnings.catch_warnings(record=True) as raised:
    warnings.simplefilter("always", UserWarning)
    {call}
seen = [" ".join(str(warning.message).split())[:200] for warning in raised if warning.category is UserWarning]"""


@law("crash", inputs=Inputs.ANY, kinds=ALL_KINDS, extremes=EXTREME)
def returns_or_raises(script: Script, case: Case) -> None:
    """Every case is called, also some that are invalid on purpose. For those, any exception but `SystemExit` will do.

    A crash that another law meets is reported here too. An exception that quotes a number like a memory address is
    tried again in fresh interpreters, and counts if one of them crashes.
    """
    script.has_judged = True  # a case that kills the process never gets here
    if (refusal := script.plain.refusal) and refusal.name == "SystemExit":
        script.bind(case)
        script.attempt(script.expression(case))
        script.check("not isinstance(error, SystemExit)", "raises", because("calls-exit"))
    elif refusal and quotes_stray_number(str(refusal), case):
        try:
            script.call("got", case)
        except Refused as refused:
            _suspect_stray_read(refused, case)


@law("crash", inputs=Inputs.ANY, variants=watching_operands)
def backward_returns_or_raises(script: Script, case: Case) -> None:
    """Where the call returns, its backward pass is run too."""
    if not case.watched or script.plain.refusal or script.subject.changes_input(case):
        return
    script.has_judged = True
    for byte in (0, 0xAA, 0xFF):  # uninitialised memory may raise with one content, and crash with another
        attempt = script.aside()
        attempt.watch()
        fill_new_memory(byte)
        try:
            backward(attempt, attempt.call("outputs", case), case.watched)
            return
        except Refused as refused:
            _suspect_stray_read(refused, case)


@law("crash", inputs=Inputs.VALID)
def no_accidental_error(script: Script, case: Case) -> None:
    """In a reference implementation, no value of a flag or a listed choice raises by accident, as with a NameError."""
    subject, refusal = script.subject, script.plain.refusal
    if not (refusal and refusal.is_accident and subject.is_reference) or subject.request.oracles:
        return  # an oracle reports it itself
    of_shape = subject.axes(case) + subject.slots(case, subject.conventions.keepdim_parameters)
    if case.edits and subject.is_promised(case) and case.families.isdisjoint(slot.name for slot in of_shape):
        script.bind(case)
        script.attempt(script.expression(case))
        script.assert_other_error(refusal, because("raises", what=because("it"), error=refusal))


@law("crash", inputs=Inputs.ACCEPTED, topic="warning")
def no_warning(script: Script, case: Case) -> None:
    """It is a remark if the API warns on its own example."""
    if case.is_example:
        script.bind(case)
        script.run(_RECORDING_WARNINGS.format(call=script.expression(case)))
        script.spares = "all"
        script.check("not seen", "value", lambda: because("warns", text=script.scope["seen"][0]))


def _suspect_stray_read(refused: Refused, case: Case) -> None:
    if quotes_stray_number(str(refused.refusal), case):
        raise Violation("stray", because("stray-read"), refused.transcript)
