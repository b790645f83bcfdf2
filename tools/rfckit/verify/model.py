"""What both sides of a worker share: the request, and what comes of it. It needs only the standard library."""

from __future__ import annotations

import pickle
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from rfckit.reasons import Reason
from rfckit.verify.pairings import Comparison, Pairing, Param
from rfckit.verify.remote.conventions import Conventions

RESTART = 75  # the exit status with which a job asks for a new process
REPLAY = "replay"  # the law that only the lines of `--cases` have
# Why an oracle that is declared may judge no case. Those are the author's to mend, so they are no skip.
USELESS_ORACLE = ("oracle-lacks-member", "oracle-lacks-parameter", "oracle-raises", "random", "no-numbers")

# What came of one check on one case. "error" is an exception in rfckit's own code, or in a plug-in's.
Status = Literal["held", "discarded", "not applicable", "violated", "remarked", "died", "error"]
# How a law was broken. "stray" is an exception that suggests a read outside a tensor, and so a crash elsewhere.
Symptom = Literal[
    "value", "not finite", "shape", "dtype", "raises", "accepts", "missing", "unstable", "crash", "hang", "stray"
]


@dataclass(frozen=True)
class Domain:
    """The values for which a parameter is meant. `above` and `below` are bounds that are excluded themselves."""

    low: float | None = None
    high: float | None = None
    choices: tuple[Any, ...] | None = None
    above: float | None = None
    below: float | None = None


@dataclass(frozen=True)
class Promises:
    """What an RFC's text says of an API."""

    examples: tuple[str, ...] = ()  # Python that calls it
    dtypes: tuple[str, ...] = ()  # of the first tensor
    choices: dict[str, tuple[str, ...]] = field(default_factory=dict)
    dynamic_only: bool = False
    defaults: dict[str, str] = field(default_factory=dict)  # those of its signature, as source
    positive: tuple[str, ...] = ()  # the parameters that must be above zero
    aliases: dict[str, tuple[str, ...]] = field(default_factory=dict)  # other keywords for a parameter
    types: dict[str, str] = field(default_factory=dict)  # as in "int|list", from the list of parameters


@dataclass(frozen=True)
class OwnCode:
    """An RFC's implementation of an API."""

    parts: tuple[dict[str, Any], ...]  # as `mount` takes them
    proposed: tuple[str, ...]
    is_sketch: bool = False  # it was only found in the design


@dataclass(frozen=True)
class Blank:
    """A tensor without values. Without a shape too, it stands for the dtype itself."""

    dtype: str
    shape: tuple[int, ...] | None = None


@dataclass(frozen=True)
class Line:
    """One call of `--cases`."""

    number: int
    api: str
    args: tuple[Any, ...]
    kwargs: dict[str, Any]
    elements: int  # of all its tensors


@dataclass(frozen=True)
class Survey:
    """What the job that records has learnt of an API."""

    is_shipped: bool = False
    kind: str = ""  # the name of a registered kind
    parameters: tuple[str, ...] | None = None  # of a class's methods too; None where they cannot all be known
    signature: tuple[Param, ...] | None = None  # of the function or the constructor
    problem: Reason | None = None  # why the RFC's code cannot be used
    loading: tuple[str, ...] = ()  # the lines with which a script loads that code
    references: dict[str, str] = field(default_factory=dict)  # what those lines call each API


@dataclass(frozen=True)
class Request:
    """One API to hold to some laws."""

    api: str  # the dotted name of a function, method or class
    laws: tuple[str, ...]
    conventions: Conventions
    code: OwnCode | None = None
    tests_code: bool = False  # as opposed to the shipped API
    promises: Promises = Promises()
    examples: tuple[str, ...] = ()  # from the verify block
    docstring: str | None = None  # stands in for the API's own
    setup: str = ""  # Python that runs before each example
    import_names: tuple[str, ...] = ()  # what examples call the package
    oracles: dict[str, str] = field(default_factory=dict)  # by member; a plain one has the empty key
    domains: dict[str, Domain] = field(default_factory=dict)
    finite_gradients: bool = False
    half_everywhere: bool = False
    pairings: tuple[Pairing, ...] = ()  # with the counterparts to try, the likeliest first
    differences: dict[str, str] = field(default_factory=dict)  # from the counterpart, which the RFC states
    without_partner: tuple[str, ...] = ()  # the parameters that are stated to have none
    foreign_conventions: dict[str, Conventions] = field(default_factory=dict)  # of each counterpart's library
    tries_forms: bool = False  # each way to write the counterpart's call
    has_method: bool = False  # the counterpart is also a method of its tensors
    seed: int = 0
    keep: int = 0  # how many passing cases of each law to return
    most_faults: int = 3  # after which a law stops
    seconds: float = 15  # of CPU time, for one check
    addresses: dict[str, str] = field(default_factory=dict)  # where a library answers from another interpreter
    plug_ins: tuple[str, ...] = ()  # the modules that add laws and kinds
    lines: tuple[Line, ...] | None = None  # to replay, in place of varying the examples
    answers: str = ""  # the file in which the gate's run of the branch saves its results, for that of the base
    is_base: bool = False
    survey: Survey = Survey()


@dataclass(frozen=True)
class Outcome:
    status: Status
    reason: Reason | None = None  # for "held", what the check left out
    symptom: Symptom | None = None
    exception: str = ""  # that was raised, without its numbers, which shrinking may change
    script: str = ""
    topic: str = ""  # in place of that of the check


@dataclass(frozen=True)
class Fault:
    """One cause for which a law fails, or one remark."""

    reason: Reason
    script: str = ""  # it exits with an error while the fault stands
    symptom: Symptom = "value"
    cause: str = ""  # the same for any input that shows this fault
    is_on_invalid_input: bool = False
    lines: tuple[int, ...] = ()  # of `--cases`, that show it


@dataclass(frozen=True)
class KeptCase:
    """A case that passed. All is source, which needs only `np` and the framework."""

    name: str
    code: str  # statements that assert
    arrays: dict[str, str] = field(default_factory=dict)  # NumPy's array for each tensor, by its variable
    arguments: dict[str, str] = field(default_factory=dict)  # by parameter; a tensor is its variable
    constructor: dict[str, str] = field(default_factory=dict)  # the same, for a class
    member: str = ""  # as in `Case`
    watched: tuple[str, ...] = ()  # the variables whose gradients were judged
    results: tuple[str, ...] = ()  # NumPy's array for each result; none if they are random


@dataclass
class Tally:
    """What one law has come to."""

    law: str
    judged: int = 0
    discarded: int = 0
    faults: list[Fault] = field(default_factory=list)
    remarks: list[Fault] = field(default_factory=list)
    error: Reason | None = None  # our own, which rules a pass out
    doubt: Reason | None = None  # why it has not passed, although it has no fault
    caveats: list[Reason] = field(default_factory=list)  # what a pass leaves out
    is_broken: bool = False  # the fault is in what was declared, so no known failure excuses it
    kept: list[KeptCase] = field(default_factory=list)
    held_cases: str = ""  # as in `LawResult`
    discarded_cases: str = ""


@dataclass(frozen=True)
class Difference:
    """A call that the base answers, and that a change refuses or answers otherwise."""

    is_refusal: bool
    severity: Literal["error", "warning", "hint"]  # a warning may be a bug fix, and a hint is likely one
    reason: Reason


@dataclass(frozen=True)
class Judgement:
    tallies: list[Tally] = field(default_factory=list)
    obstacle: Reason | None = None  # the one reason why no law could be tried
    comparison: Comparison | None = None  # if the API has a counterpart
    differences: tuple[Difference, ...] = ()


def write_input(folder: Path, value: object) -> None:
    """A job's input is pickled, since a worker has no library that would check JSON against these classes."""
    (folder / "input").write_bytes(pickle.dumps(value, 4))


def read_input(folder: str) -> Any:
    return pickle.loads(Path(folder, "input").read_bytes())
