"""What the job that runs examples is given, and what it reports. Both sides of a worker import this."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Literal, TypedDict

from rfckit.reasons import Reason


class Statement(TypedDict):
    line: int
    code: str
    is_script: bool
    want: str | None  # the expected output; None if it is not compared
    expects_exception: bool
    flags: list[str]  # doctest's option flags, by name


class Block(TypedDict):
    steps: list[Statement]
    group: str  # blocks of one group share a namespace
    seconds: float | None  # on a page, each block has its own time limit
    is_setup: bool


class Request(TypedDict):
    path: str  # of the document, as tracebacks show it
    style: Literal["default", "sphinx", "scipy"]
    setup: str
    blocks: list[Block]
    is_page: bool  # then a block that fails does not stop those below it
    checked: list[str]  # the kinds of failure whose status the example checks itself
    proposed: list[str]
    implementations: list[dict[str, Any]]  # as `mount` takes them
    import_from: list[str]
    import_names: list[str]
    module: str  # whose docstring holds the example
    seed: int
    shifts_stream: bool  # start the device's random generator one draw later
    plots: bool
    output_kib: int


@dataclass(frozen=True)
class Start:
    """The job's first value."""

    lacking: tuple[str, ...] = ()  # proposed APIs that the reference implementation does not define
    failure: Failure | None = None  # why no example can run
    missing_tool: str = ""  # the import error, if the tool of the style is not installed


@dataclass(frozen=True)
class Failure:
    reason: Reason
    traceback: str = ""


@dataclass(frozen=True)
class Raised:
    """An exception."""

    type: str
    summary: str  # its type, message and notes, as Python prints them
    traceback: str
    line: int | None  # in the example
    missing_module: str | None  # that an `ImportError` names
    unimplemented: str | None  # the proposed API whose absence caused it


@dataclass(frozen=True)
class BlockEnd:
    seconds: float = 0
    plots: tuple[str, ...] = ()  # PNG, in base 64
    left_out: bool = False  # because the set-up of its group failed


@dataclass(frozen=True)
class Event:
    """What one statement did, or with `end`, what was found when its block was over."""

    printed: str = ""
    value: str | None = None  # the `repr` of an expression, unless it gave None
    error: Raised | None = None
    failures: tuple[Failure, ...] = ()  # in a thread, a child process or a unit test
    accepted: bool | None = None  # by the checker of another tool's style
    end: BlockEnd | None = None


@dataclass(frozen=True)
class SharedRun:
    """One request's part of a process that several share."""

    values: list[Any]  # a `Start`, and then each `Event`
    seconds: float
    is_last: bool  # the next request needs a new process


@dataclass(frozen=True)
class Docstring:
    name: str  # of its object
    text: str
    module: str  # that defines the object
    file: str | None


@dataclass(frozen=True)
class Docstrings:
    """Those of a module and its submodules that hold a prompt or a code-block."""

    folders: list[str]  # of the package
    found: list[Docstring]
    unimportable: dict[str, Raised]  # by the name of the submodule
