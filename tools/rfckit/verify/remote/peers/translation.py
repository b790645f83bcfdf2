"""Writes a case of ours with the counterpart's parameters."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import Any

from rfckit.verify.pairings import Pairing, Param
from rfckit.verify.remote.cases import REQUIRED, STEPS, UNKNOWN, Case, Slot
from rfckit.verify.remote.conventions import matches
from rfckit.verify.remote.literals import Built, Verbatim, literal, parts_of
from rfckit.verify.remote.subject import Subject

_DTYPE = re.compile(r"(?:\w+\.)?(bool|u?int\d+|b?float\d+|complex\d+)")


def unpaired(subject: Subject, pairing: Pairing, case: Case) -> list[str]:
    """The arguments that the counterpart has no place for, and the optional ones that are stated to differ."""
    ignored = (*subject.conventions.ignored_parameters, subject.driver.rate_parameter)
    stated = subject.request.differences
    return [
        slot.name
        for slot in case.slots
        if slot.name in case.arguments
        and case.value(slot) != slot.default
        and (not case.member or slot.of_constructor or case.member == STEPS or not _is_positional(slot, case))
        and (
            (slot.gathered_in or slot.name) not in pairing.names
            or (slot.name in stated and slot.default is not REQUIRED)
        )
        and not matches(slot.name, ignored)
    ]


def without(case: Case, names: list[str]) -> Case:
    """Also in the case that it was made from, so that shrinking does not bring them back."""
    arguments = {name: value for name, value in case.arguments.items() if name not in names}
    arrays = {name: array for name, array in case.arrays.items() if array.parameter not in names}
    return replace(case, arguments=arguments, arrays=arrays, origin=case.origin and without(case.origin, names))


def their_arguments(subject: Subject, pairing: Pairing, case: Case, namespace: str) -> dict[str, Any]:
    """By their names, in their order. `namespace` is the module whose dtypes and classes the values are to name."""
    found: dict[str, Any] = {}
    theirs, defaults = {param.name: param for param in pairing.theirs}, subject.request.promises.defaults
    for slot in (slot for slot in case.slots if slot.of_constructor == bool(case.member)):
        partner = theirs.get(pairing.names.get(slot.gathered_in or slot.name, ""))
        value = case.value(slot)
        if slot.name not in case.arguments and slot.name in defaults and subject.is_reference:
            value = eval(defaults[slot.name], {})
        if (
            partner is None
            or value in (REQUIRED, UNKNOWN)
            or matches(slot.name, subject.conventions.ignored_parameters)
        ):
            continue
        value = not value if slot.name in pairing.negated else _converted(subject, slot, value, pairing, namespace)
        is_due = slot.name in case.arguments or (pairing.passes_defaults and literal(value) != partner.default)
        if slot.gathered_in:
            found.setdefault(partner.name, []).append(value)
        elif partner.is_required or (is_due and value is not None):
            found[partner.name] = value
    for whole in {name.partition("[")[0] for name in found if "[" in name}:
        items = [param for param in pairing.theirs if param.name.startswith(f"{whole}[")]
        found[whole] = tuple(found.pop(item.name, Verbatim(item.default or "")) for item in items)
    return {name: found[name] for name in theirs if name in found}


def translated(subject: Subject, pairing: Pairing, case: Case) -> Case:
    """It has no edits and no origin, so that it can be sent to another process."""
    namespace = "torch" if pairing.library == "torch" else "np"
    given = their_arguments(subject, pairing, case, namespace)
    their_case = written(case, pairing, given, by_position=leading(pairing, given))
    indices = {
        name: array.cast("int64")  # PyTorch takes no other
        for name, array in case.arrays.items()
        if array.is_integer and name not in subject.operands(case)
    }
    return their_case.with_arrays(indices)


def leading(pairing: Pairing, given: dict[str, Any], *, as_far_as_possible: bool = False) -> list[Param]:
    """Their parameters to pass by position: the required ones, or all that `given` has without a gap."""
    found = []
    for param in pairing.theirs:
        is_wanted = as_far_as_possible or param.is_required or param.kind in ("/", "*")
        if param.kind in ("keyword", "**") or param.name not in given or not is_wanted:
            break
        found.append(param)
    return found


def written(case: Case, pairing: Pairing, given: dict[str, Any], by_position: list[Param]) -> Case:
    """A call with the arguments `given`. For a class that is the constructor's, and the member keeps its own."""
    arguments: dict[str, Any] = {}
    slots = []
    for name, value in given.items():
        param = next(param for param in pairing.theirs if param.name == name)
        items = value if param.kind == "*" and isinstance(value, list | tuple) else [value]
        for number, item in enumerate(items):
            keyword = "" if param in by_position and case.member != STEPS else name
            slots.append(Slot(f"their {name} {number}", keyword, of_constructor=bool(case.member)))
            arguments[slots[-1].name] = item
    for slot in case.slots if case.member else ():
        if not slot.of_constructor and slot.name in case.arguments and _is_positional(slot, case):
            slots.append(Slot(slot.name, ""))
            arguments[slot.name] = case.arguments[slot.name]
    return Case(tuple(slots), arguments, case.arrays, case.member, case.setup, case.watched)


def _is_positional(slot: Slot, case: Case) -> bool:
    """Whether a member's argument can be passed by position, as no parameter before it is left out."""
    own = [other for other in case.slots if not other.of_constructor]
    return case.member != STEPS and all(other.name in case.arguments for other in own[: own.index(slot)])


def _converted(subject: Subject, slot: Slot, value: Any, pairing: Pairing, namespace: str) -> Any:
    text = value.text if isinstance(value, Verbatim) else value if isinstance(value, str) else ""
    if matches(slot.name, subject.conventions.dtype_parameters) and (dtype := _DTYPE.fullmatch(text)):
        return Verbatim(f"{namespace}.{dtype[1]}")
    if isinstance(value, list) and namespace == "np" and matches(slot.name, subject.conventions.axis_parameters):
        return tuple(value)
    if isinstance(value, Built) and namespace == pairing.library and len(list(parts_of(value.args))) > 1:
        module, name = pairing.counterpart.rpartition(".")[0], value.name.text.rpartition(".")[2]
        return replace(value, name=Verbatim(f"{module}.{name}"))
    return value
