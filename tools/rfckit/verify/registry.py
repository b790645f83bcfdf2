"""`@law` and `@kind`, and the entry points through which other distributions add to them. It needs no NumPy.

A law has the name of its module in `remote.laws`, or of its entry point in the group `rfckit.laws`.
"""

from __future__ import annotations

import importlib
import pkgutil
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache
from typing import TYPE_CHECKING

from rfckit.language import localized
from rfckit.plugins import entry_points
from rfckit.reasons import Reason
from rfckit.verify.remote import kinds as packaged_kinds
from rfckit.verify.remote import laws as packaged_laws

if TYPE_CHECKING:
    from rfckit.verify.remote.cases import Callee, Case
    from rfckit.verify.remote.examiner import Examiner
    from rfckit.verify.remote.script import Script
    from rfckit.verify.remote.subject import Subject

    CheckFunction = Callable[[Script, Case], None]
    KindFunction = Callable[[Script, Case, Callee], str]
    MoreExamples = Callable[[Examiner, list[Case]], Iterable[Case]]

# The first columns of the matrix. Any other law follows them.
_COLUMNS = ("crash", "static", "gradient", "dtype", "precision", "shape", "forms", "device", "resume", "oracle")


class Inputs(Enum):
    """The cases that a check gets."""

    ANY = auto()
    PLAUSIBLE = auto()  # valid or doubtful
    VALID = auto()  # even if the API refuses them
    ACCEPTED = auto()  # valid, and the API returns
    COMPARABLE = auto()  # valid, and the API returns the same numbers each time


@dataclass(frozen=True)
class Check:
    """One function of a law. `law` explains the fields."""

    law: str
    run: CheckFunction
    inputs: Inputs
    kinds: tuple[str, ...] | None
    at_most: int
    topic: str
    variants: Callable[[Subject, Case], Iterable[Case]] | None
    otherwise: Reason | None
    compares: bool
    shrinks: bool
    extremes: frozenset[str]

    @property
    def name(self) -> str:
        return f"{self.law}.{self.run.__name__}"

    def applies_to(self, kind: Kind) -> bool:
        return not kind.is_stepped if self.kinds is None else not self.kinds or kind.name in self.kinds


@dataclass(frozen=True)
class Kind:
    name: str
    result: KindFunction
    bases: tuple[str, ...]
    is_stepped: bool
    more_examples: MoreExamples | None


ALL_KINDS: tuple[str, ...] = ()
CHECKS: dict[str, Check] = {}
KINDS: dict[str, Kind] = {}


def law(
    name: str,
    *,
    inputs: Inputs = Inputs.COMPARABLE,
    kinds: Sequence[str] | None = None,
    at_most: int = 1000,
    topic: str = "",
    variants: Callable[[Subject, Case], Iterable[Case]] | None = None,
    otherwise: Reason | None = None,
    compares: bool = False,
    shrinks: bool = True,
    extremes: Iterable[str] = (),
) -> Callable[[CheckFunction], CheckFunction]:
    """Add a function `(script, case)` to the law `name`. Its docstring is its paragraph in the manual.

    The law holds for a case if the function makes an assertion with `script`, and none fails. To pass over a case,
    return without one. Raise `Discard` for a case that cannot be judged, and `NotApplicable` if no case of the API can.

    Args:
        name: The column of the matrix.
        inputs: The cases that it gets.
        kinds: The kinds of API that it is for, or `ALL_KINDS`. By default, all that are called and not stepped.
        at_most: For a slow check, the number of passing cases after which it stops.
        topic: Failures with one topic count as one fault, whichever input shows them.
        variants: Makes several cases of each, such as one for each tensor that needs a gradient.
        otherwise: Why the law is skipped if the function passes over every case.
        compares: It holds the API to another implementation, so it leaves a fault to a law that names the cause.
        shrinks: False where a smaller input could leave the domain unnoticed.
        extremes: The families among `cases.EXTREME` that it gets too.
    """

    def register(function: CheckFunction) -> CheckFunction:
        for_kinds = None if kinds is None else tuple(kinds)
        check = Check(
            name,
            function,
            inputs,
            for_kinds,
            at_most,
            topic,
            variants,
            otherwise,
            compares,
            shrinks,
            frozenset(extremes),
        )
        CHECKS[check.name] = check
        return function

    return register


def kind(
    name: str, *bases: str, is_stepped: bool = False, more_examples: MoreExamples | None = None
) -> Callable[[KindFunction], KindFunction]:
    """Add a kind of API. The function `(script, case, callee)` returns the source of a case's result.

    It may first run statements, such as those that build an object.

    Args:
        name: What laws call it.
        bases: The dotted names of the classes whose subclasses are of this kind. The conventions may name another.
        is_stepped: A case is only the constructor's call, and the function makes all further calls.
        more_examples: Makes further cases from those of the examples.
    """

    def register(function: KindFunction) -> KindFunction:
        KINDS[name] = Kind(name, function, bases, is_stepped, more_examples)
        return function

    return register


@cache
def law_names() -> tuple[str, ...]:
    """In the order of the matrix."""
    packaged = {module.name for module in pkgutil.iter_modules(packaged_laws.__path__)}
    last = [name for name in ("shipped", "counterpart") if name in packaged]
    return tuple(dict.fromkeys([*_COLUMNS, *last, *sorted(packaged), *dict(entry_points("rfckit.laws"))]))


def check_law_name(name: str) -> None:
    if name not in law_names():
        raise ValueError(
            localized(
                f"`{name}` is no law; there are {', '.join(law_names())}",
                f"`{name}` 不是法则；可选 {', '.join(law_names())}",
            )
        )


def plug_in_modules() -> tuple[str, ...]:
    return tuple(
        target.partition(":")[0] for group in ("rfckit.kinds", "rfckit.laws") for _, target in entry_points(group)
    )


def load(plug_ins: Iterable[str] = ()) -> None:
    """Import the packaged kinds and laws, which need NumPy, and then the modules `plug_ins`."""
    for package in (packaged_kinds, packaged_laws):
        for module in pkgutil.iter_modules(package.__path__):
            importlib.import_module(f"{package.__name__}.{module.name}")
    for name in plug_ins:
        importlib.import_module(name)


def checks_of(name: str) -> list[Check]:
    return [check for check in CHECKS.values() if check.law == name]
