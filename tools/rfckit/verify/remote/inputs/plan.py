"""Chooses the cases for an API. The choice depends on the seed and on what the API accepts, never on the clock."""

from __future__ import annotations

import itertools
import random
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from rfckit.grouping import grouped
from rfckit.verify.remote.cases import Case, Validity, Variation
from rfckit.verify.remote.conventions import matches
from rfckit.verify.remote.examiner import Examiner
from rfckit.verify.remote.inputs.domain import is_inside
from rfckit.verify.remote.inputs.extremes import extreme_edits
from rfckit.verify.remote.inputs.guessing import with_optional_tensors
from rfckit.verify.remote.inputs.parameters import parameter_edits
from rfckit.verify.remote.inputs.shapes import resized, resized_axis, shape_edits
from rfckit.verify.remote.inputs.values import NOT_FINITE, SEEDED, dtype_edits, value_edits, with_dtype, without_ties
from rfckit.verify.remote.literals import literal, parts_of
from rfckit.verify.remote.subject import Subject

Accepts = Callable[[Case], bool]

_MOST_BASES = 3  # the recorded calls that are edited
_MOST_RECORDED, _MOST_OPTIONS, _COMBINATIONS, _MOST_CASES = 8, 8, 36, 350
_SMALL, _HUGE = 64, 50_000  # elements


def plan(subject: Subject, recorded: Sequence[Case], examiner: Examiner) -> list[Case]:
    """The recorded calls, each single edit of a few of them, and then combinations of edits.

    Cases are sorted by a rank. The first edit of every family comes before the second of any, so a slow law that takes
    only the first cases still meets every family. The first call gets all edits. Each other call gets one edit of each
    family, and all edits of the parameters that it passes. In a reference, further tensors also get all their shapes.
    """
    accepts = examiner.accepts
    examples = {case.key: case for case in recorded}
    recorded = list(examples.values())
    bases = [_simplified(subject, case, accepts) for case in _most_different(list(filter(accepts, recorded)))]
    bases += [full for base in bases[:1] if (full := with_optional_tensors(subject, base, accepts)) is not base]
    ranked: list[tuple[float, Case | None]] = [(-2, case) for case in bases if case.key not in examples]
    small = [case for case in recorded if not bases or all(array.data.size < _HUGE for array in case.arrays.values())]
    ranked += [(-1, case) for case in small[:_MOST_RECORDED]] + [(-1, examples.get(case.key)) for case in bases]
    for number, base in enumerate(bases):
        kinds = (shape_edits, dtype_edits, value_edits, parameter_edits)  # the order in which they are applied
        edits = [edit for kind in kinds for edit in kind(subject, base)]
        turns: Counter[str] = Counter()
        own_families = base.arguments.keys() - base.arrays.keys()
        own_families |= {"broadcast"} if subject.is_reference and base.arrays.keys() > bases[0].arrays.keys() else set()
        for edit in edits:
            is_wanted = number == 0 or not turns[edit.family] or edit.family in own_families
            if is_wanted and (case := edited(subject, base, [edit])) is not None:
                ranked.append((turns[edit.family] * (1 + number), case))
                # A first edit that the API refuses does not count, so that the family's next one also comes early.
                turns[edit.family] += case.validity is Validity.INVALID or turns[edit.family] > 0 or accepts(case)
        combinations = list(_combinations(subject, edits, _COMBINATIONS // len(bases)))
        if number == 0:
            extremes = extreme_edits(subject, base, getattr(examiner.call(base), "size", 0))
            ranked += [(2, edited(subject, base, [edit])) for edit in extremes]
            combinations = [*_axis_pairs(subject, edits), *_option_pairs(subject, base, edits), *combinations]
        ranked += [(3 + turn / 10, edited(subject, base, chosen)) for turn, chosen in enumerate(combinations)]
    cases: dict[str, Case] = {}
    for _, case in sorted(ranked, key=lambda pair: pair[0]):
        if case is not None:
            cases.setdefault(case.key, case)
    return [case for place, case in enumerate(cases.values()) if place < _MOST_CASES or case.families & NOT_FINITE]


def edited(subject: Subject, base: Case, edits: Sequence[Variation]) -> Case | None:
    """None if one of the edits does not apply."""
    case = replace(base, origin=base, is_example=base.is_example and not edits)
    for edit in edits:
        if (changed := edit.apply(case)) is None:
            return None
        case = changed
    validities = [edit.validity for edit in edits] + [Validity.INVALID] * (not is_inside(subject, base, case))
    return replace(case, edits=tuple(edits), validity=max(validities, default=Validity.VALID))


def _most_different(cases: Sequence[Case]) -> list[Case]:
    """A few calls that differ most in what they pass. Each member of a class gets one."""
    chosen: list[Case] = []
    seen: set[object] = set()

    def traits(case: Case) -> set[object]:
        tensors = {(name, array.data.ndim, array.data.dtype.kind, array.layout) for name, array in case.arrays.items()}
        words = {
            (name, value if isinstance(value, str) else frozenset(map(type, parts_of(value))))
            for name, value in case.arguments.items()
        }
        return {(case.member, trait) for trait in ("", *tensors, *words)}

    members = {case.member for case in cases}
    while len(chosen) < max(_MOST_BASES, min(len(members), 3 * _MOST_BASES)):
        if not (new := [case for case in cases if traits(case) - seen]):
            break
        unseen = members - {case.member for case in chosen}
        best = max(
            new,
            key=lambda case: (case.member in unseen, bool(case.arrays), len(traits(case) - seen) if chosen else 0),
        )
        chosen.append(best)
        seen |= traits(best)
    return chosen


def _simplified(subject: Subject, case: Case, accepts: Accepts) -> Case:
    """The call with small float32 tensors and no equal values. A step is left out if the API refuses its result."""
    for size in sorted({size for array in case.arrays.values() for size in array.data.shape if size > 4}, reverse=True):
        if max(array.data.size for array in case.arrays.values()) > _SMALL:
            axes = [axis for axis, length in enumerate(case.shape) if length == size]
            smaller = [resized(case, size, new) for new in (4, 6, 8) if new < size]
            smaller += [cut for axis in axes if (cut := resized_axis(case, axis, 4))]
            smaller += [_with_small_counts(resized(case, size, 16))] * (size > _SMALL)
            case = next(filter(accepts, smaller), case)
    promised = subject.promised_dtypes(case) or ["float32"]
    is_data = next(iter(case.arrays), "") in subject.operands(case)
    if (first := case.first) and first.is_integer and is_data and "float32" in promised:
        case = next(filter(accepts, [with_dtype(subject, "float32", case)]), case)
    elif first and first.dtype in ("float16", "bfloat16"):
        case = next(filter(accepts, [case.with_floats("float32")]), case)
    return next(filter(accepts, [without_ties(subject, case)]), case)


def _with_small_counts(case: Case) -> Case:
    """Large integer arguments become small, since a window or a length must fit the tensor that was cut."""
    counts = {name: 8 for name, value in case.arguments.items() if type(value) is int and value > 16}
    return replace(case, arguments={**case.arguments, **counts})


def _axis_pairs(subject: Subject, edits: Sequence[Variation]) -> Iterator[list[Variation]]:
    """Each axis with each special shape and with `keepdim`. Random combinations would miss some of these pairs."""
    conventions = subject.conventions
    valid = [edit for edit in edits if edit.validity is Validity.VALID]
    firsts = {edit.family: edit for edit in reversed(valid)}
    partners = [firsts[family] for family in ("0-D", "rank", "empty", "size one") if family in firsts]
    partners += [edit for edit in valid if edit.label in ("some nan", "1-D")]
    scalar_indices = [edit for edit in edits if matches(edit.label.removesuffix(" 0-D"), conventions.indices)]
    keepdims = [edit for edit in valid if matches(edit.family, conventions.keepdim_parameters)]
    for axis in (edit for edit in valid if matches(edit.family, conventions.axis_parameters)):
        yield from ([partner, axis] for partner in partners + keepdims)
        yield from ([firsts["rank"], scalar, axis] for scalar in scalar_indices if "rank" in firsts)
    yield from ([partner, keepdim] for partner in partners for keepdim in keepdims)


def _option_pairs(subject: Subject, base: Case, edits: Sequence[Variation]) -> Iterator[list[Variation]]:
    """An option often selects other code, so it is paired with each other option, a count of 1, nan and so on."""
    of_shape = {slot.name for slot in subject.axes(base) + subject.slots(base, subject.conventions.keepdim_parameters)}
    values = {slot.name: base.value(slot) for slot in base.slots if slot.name not in of_shape}
    valid = [edit for edit in edits if edit.validity is Validity.VALID and edit.family in values]
    others = [edit for edit in valid if edit.label != f"{edit.family}={literal(values[edit.family])}"]
    options = list({edit.family: edit for edit in reversed(others)}.values())[::-1]
    partners = [edit for edit in others if edit.label == f"{edit.family}=1"][:2]
    partners += [edit for edit in edits if edit.label in ("some nan", "longer along axis 0 and its like")]
    flags = [edit for edit in edits if edit.family in of_shape and edit.label.endswith("=True")]
    yield from map(list, itertools.combinations([*options[:_MOST_OPTIONS], *flags], 2))
    for option in options[:_MOST_OPTIONS]:
        yield from ([edit, option] for edit in edits if edit.label == "beyond every axis")
        if isinstance(values[option.family], bool | str):
            yield from ([partner, option] for partner in partners)


def _combinations(subject: Subject, edits: Sequence[Variation], count: int) -> Iterator[list[Variation]]:
    """Random combinations of edits. Those with nan or inf do not depend on the seed, so neither does their verdict."""
    fixed, seeded = (_random_combinations(f"{seed} {subject.api}", edits, count) for seed in (0, subject.request.seed))
    for chosen, wants_special in [*((chosen, True) for chosen in fixed), *((chosen, False) for chosen in seeded)]:
        if bool(NOT_FINITE & {edit.family for edit in chosen}) == wants_special:
            yield [edit for edit in chosen if not (wants_special and edit.family in SEEDED)]


def _random_combinations(seed: str, edits: Sequence[Variation], count: int) -> Iterator[list[Variation]]:
    """Two or three valid edits of different families. Parameters are drawn most, since they interact most."""
    draw = random.Random(seed)
    valid = (edit for edit in edits if edit.validity is Validity.VALID and edit.family != "special")
    families = grouped((edit.family, edit) for edit in valid)
    weights = [3 if "=" in members[0].label else 1 for members in families.values()]
    for _ in range(count if len(families) > 1 else 0):
        chosen = draw.choices(list(families), weights, k=draw.choice((2, 3, 3)))
        yield [draw.choice(members) for family, members in families.items() if family in chosen]
