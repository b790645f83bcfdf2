"""How an API's parameters stand to its counterpart's. Both sides of a worker share this, and reports save it."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import Literal

from rfckit.reasons import Reason

Origin = Literal["stated", "prior art", "namesake"]


@dataclass(frozen=True)
class Param:
    name: str
    default: str | None = None  # as source
    kind: str = ""  # a value of `ParameterKind`

    @property
    def is_required(self) -> bool:
        return self.default is None and self.kind not in ("*", "**")


@dataclass(frozen=True)
class Pairing:
    counterpart: str  # its dotted name
    origin: Origin
    ours: tuple[Param, ...] = ()
    theirs: tuple[Param, ...] = ()
    names: dict[str, str] = field(default_factory=dict)  # their name for each of ours that has a partner
    guessed: tuple[str, ...] = ()  # those of ours whose partner only running can confirm
    negated: tuple[str, ...] = ()  # flags whose partner means the opposite
    passes_defaults: bool = True  # where the two have different defaults, the counterpart is given ours
    transposes: bool = False  # a Layer's matrices are stored the other way round there
    is_tentative: bool = False  # the RFC may cite it only as a part of its work, so every example must agree

    def has_other_default(self, name: str) -> bool:
        """Whether our parameter and its partner mean different things when they are left out."""
        ours = next(param for param in self.ours if param.name == name)
        theirs = next((param for param in self.theirs if param.name == self.names.get(name)), None)
        if theirs is None or theirs.default == "...":
            return False
        return _meaning(ours.default, is_negated=name in self.negated) != _meaning(theirs.default)

    def without(self, name: str) -> Pairing:
        names = {ours: theirs for ours, theirs in self.names.items() if ours != name}
        return replace(self, names=names, negated=tuple(other for other in self.negated if other != name))

    @property
    def keywords(self) -> dict[str, str]:
        """`names` without the partners that are only an item of a tuple, such as `betas[0]`."""
        return {ours: theirs for ours, theirs in self.names.items() if theirs.isidentifier()}

    @property
    def library(self) -> str:
        return self.counterpart.partition(".")[0]


@dataclass(frozen=True)
class Form:
    """One way to write the counterpart's call, tried on our API in one mode."""

    name: Reason
    is_static: bool
    call: str
    problem: Reason | None = None
    aliases: tuple[str, ...] = ()  # for a form that fails, those of the counterpart's keywords that do work


@dataclass(frozen=True)
class Comparison:
    """What is known of an API beside its counterpart."""

    pairing: Pairing
    is_confirmed: bool = False  # the two gave the same for an example
    second: str = ""  # the counterpart in another library, which decides where the two disagree
    forms: tuple[Form, ...] = ()  # only where `compare --compatible` has asked
    differences: dict[str, str] = field(default_factory=dict)  # as the RFC states them
    lacks: Reason | None = None  # a library that would have served better, and how to get it


def _meaning(default: str | None, *, is_negated: bool = False) -> object:
    """`1`, `1.0` and `True` are one default, as are `1e-5` and `1e-05`."""
    try:
        number = float({"True": "1", "False": "0"}.get(default or "", default or ""))
    except ValueError:
        return default and default.replace('"', "'")
    return 1 - number if is_negated else number
