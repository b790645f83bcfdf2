"""The TOML in which an RFC declares its cases, and how each implementation is called."""

from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta

from rfckit.settings.base import Table

Dtype = Literal[
    "float16", "float32", "float64", "complex64", "complex128", "int8", "int16", "int32", "int64", "uint8", "bool"
]
Identifier = Annotated[str, Meta(pattern=r"^[^\W\d]\w*\Z")]
Label = Annotated[str, Meta(pattern=r"^\w[\w.+-]*\Z")]


class Input(Table):
    """An array of uniform random values from `low` up to, but without, `high`."""

    shape: tuple[Annotated[int, Meta(ge=0)], ...]
    dtype: Dtype = "float32"
    low: float = 0
    high: float | None = None
    nan: Annotated[float, Meta(ge=0, le=1)] = 0  # the share of its elements that are nan

    def __post_init__(self) -> None:
        if not float("-inf") < self.low < self.upper < float("inf"):
            raise ValueError(f"`low` ({self.low}) must be below `high` ({self.upper}), and both finite")
        if self.nan and not self.dtype.startswith(("float", "complex")):
            raise ValueError(f"{self.dtype} has no nan")

    @property
    def upper(self) -> float:
        return self.high if self.high is not None else 10 if "int" in self.dtype else 1


class Workload(Table):
    name: Label
    inputs: dict[Identifier, Input] = {}  # noqa: RUF012 - msgspec copies it
    arguments: dict[Identifier, Any] = {}  # noqa: RUF012
    backward: bool = False
    random: bool = False  # values differ from call to call, so only shapes are compared
    rtol: Annotated[float, Meta(ge=0, le=1)] = 1e-5
    atol: Annotated[float, Meta(ge=0, le=1e300)] = 1e-6
    repeat: Annotated[int, Meta(ge=1)] | None = None  # None leaves it to the settings
    seed: Annotated[int, Meta(ge=0, lt=2**32)] = 0

    def __post_init__(self) -> None:
        if both := sorted(self.inputs.keys() & self.arguments.keys()):
            raise ValueError(f"`{both[0]}` is both an input and an argument")
        if self.backward and not any(spec.dtype.startswith("float") for spec in self.inputs.values()):
            raise ValueError("`backward` needs a floating-point input")

    def describe(self) -> str:
        inputs = [
            f"{name}: {spec.dtype}{list(spec.shape)}" + (f" ({spec.nan * 100:g}% nan)" if spec.nan else "")
            for name, spec in self.inputs.items()
        ]
        return ", ".join([*inputs, *(f"{name}={value!r}" for name, value in self.arguments.items())])


class Implementation(Table):
    call: str  # Python; its last line is an expression, which gives the output
    setup: str = ""  # Python that runs once, and is not timed
    framework: str | None = None  # None where the implementation's name tells


class Declaration(Table):
    implementations: dict[Label, str | Implementation]  # a string is the `call`
    cases: Annotated[tuple[Workload, ...], Meta(min_length=1)]


def parse_declaration(table: dict[str, Any]) -> Declaration:
    """Raises `ValueError` with a message for the author."""
    try:
        return msgspec.convert(table, Declaration)
    except msgspec.ValidationError as error:
        from rfckit.settings.unknown import explain_unknown_key

        raise ValueError(explain_unknown_key(table, Declaration) or str(error)) from None
