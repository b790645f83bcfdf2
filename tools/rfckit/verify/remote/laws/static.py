"""The law `static`."""

from __future__ import annotations

from collections.abc import Iterator

from rfckit.verify.remote.cases import CallCase
from rfckit.verify.remote.checks import NUMBERS, Check, Seen
from rfckit.verify.remote.comparison import agree
from rfckit.verify.remote.docstrings import says
from rfckit.verify.remote.subject import Subject
from rfckit.verify.remote.trial import NotOnDevice, Output, Refused, Skip, Trial

_DYNAMIC_ONLY = "it says that it is for dynamic mode only"


def static(subject: Subject, case: CallCase, seen: Seen) -> Iterator[Check]:
    """Static mode and `to_static` agree with dynamic mode, at the dtype's own precision.

    What dynamic mode accepts, both must accept, with the same shapes, dtypes and values. An API is excused if its RFC,
    its docstring or its error says that it is for dynamic mode only, and so is one that works in place. A Layer with
    parameters is held to `to_static` alone, since static mode would give it others.
    """
    if not subject.idioms.static:
        raise Skip("the package has no static mode")
    if subject.request.get("dynamic_only") or subject.says(subject.conventions.dynamic_only):
        raise Skip(_DYNAMIC_ONLY)
    if subject.changes_input(case):
        raise Skip("it works in place")
    seen.require_result(case)
    if seen.text == NUMBERS:
        raise Skip("its result is no tensor")
    if not case.is_dense:
        raise Skip("static mode cannot be fed sparse tensors")
    if not any(array.dtype == "bfloat16" for array in case.arrays.values()):  # which NumPy cannot feed
        yield Check(_static_mode, at_most=30)
    if not case.edits:  # `to_static` builds the same program, so it adds nothing on the variations
        yield Check(_to_static, at_most=2)


def _static_mode(trial: Trial, case: CallCase) -> None:
    if case.member and (look := trial.aside()).call("got", case) and look.has_weights():
        return _to_static(trial, case)
    expected = _dynamic(trial, case)
    idioms, arrays = trial.idioms, case.arrays.items()
    inputs = "".join(
        idioms.placeholder.format(name=name, shape=list(each.data.shape), dtype=each.dtype) for name, each in arrays
    )
    feed = "{" + ", ".join(f"{name!r}: {trial.constant(each.data)}" for name, each in arrays) + "}"
    _run(
        trial,
        case,
        idioms.static.format(inputs=inputs, call=case.source(trial.subject.callee), feed=feed),
        "static mode",
    )
    return agree(trial, case, trial.outputs("got"), expected, ("static mode", "dynamic mode"))


def _to_static(trial: Trial, case: CallCase) -> None:
    expected = _dynamic(trial, case)
    trial.bind(case)  # the call may have changed them
    inputs = ", ".join(case.arrays)
    call = trial.expression(case) if trial.has_weights() else case.source(trial.subject.callee)
    trial.run(f"def call({inputs}):\n    return {call}")
    _run(trial, case, f"got = {trial.idioms.to_static.format(function='call')}({inputs})", "to_static")
    agree(trial, case, trial.outputs("got"), expected, ("to_static", "dynamic mode"))


def _dynamic(trial: Trial, case: CallCase) -> list[Output]:
    expected = trial.call("expected", case)
    if not all(trial.subject.framework.is_tensor(each.value) for each in expected):
        raise Skip("its result is no tensor")
    return expected


def _run(trial: Trial, case: CallCase, code: str, mode: str) -> None:
    try:
        trial.run(code)
    except Refused as refused:
        _excuse(trial.subject, case, refused)
        raise refused.as_fault(f"dynamic mode accepts it, and {mode}") from None


def _excuse(subject: Subject, case: CallCase, refused: Refused) -> None:
    """Raises `Skip` if static mode may refuse the case."""
    if any(array.dtype == "float16" for array in case.arrays.values()):
        raise NotOnDevice(f"float16 is not available in static mode on {subject.framework.place}")
    if case.is_empty and refused.is_about_shape:
        raise Skip("no valid input")  # dynamic mode often returns on an empty input before any check
    promised = subject.promised_dtypes(case)
    if promised and case.first and case.first.dtype not in promised and case.first.dtype in refused.text:
        raise Skip("no valid input: the dtype is not promised")
    # The same words from something that the API calls, such as `numpy()`, are no excuse.
    itself = rf"\bthis API\b|['`]{subject.api.rpartition('.')[2]}\b"
    if says(refused.text, subject.conventions.dynamic_only) and says(refused.text, (itself,)):
        raise Skip(_DYNAMIC_ONLY)
