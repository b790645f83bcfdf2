"""The TOML in which an RFC declares its bench cases and their calls. Verify takes them for examples too."""

import json
import keyword
import re
from typing import Annotated, Any, Literal

from msgspec import Meta

from rfckit.language import localized
from rfckit.settings.base import TomlTable

Dtype = Literal[
    "float16", "float32", "float64", "complex64", "complex128", "int8", "int16", "int32", "int64", "uint8", "bool"
]
_LABEL = re.compile(r"\w[\w.+-]*")


class Input(TomlTable, frozen=True):
    """An array of uniform random values from `low` up to, but without, `high`."""

    shape: tuple[Annotated[int, Meta(ge=0)], ...]
    dtype: Dtype = "float32"
    low: float = 0
    high: float | None = None
    nan: Annotated[float, Meta(ge=0, le=1)] = 0  # the share of its elements that are nan

    def __post_init__(self) -> None:
        if not float("-inf") < self.low < self.upper < float("inf"):
            raise ValueError(
                localized(
                    f"`low` ({self.low}) must be below `high` ({self.upper}), and both finite",
                    f"`low`（{self.low}）必须小于 `high`（{self.upper}），且两者都是有限值",
                )
            )
        if self.nan and not self.dtype.startswith(("float", "complex")):
            raise ValueError(localized(f"{self.dtype} has no nan", f"{self.dtype} 没有 nan"))

    @property
    def upper(self) -> float:
        return self.high if self.high is not None else 10 if "int" in self.dtype else 1


class Workload(TomlTable, frozen=True):
    name: str
    inputs: dict[str, Input] = {}  # noqa: RUF012 - msgspec copies it
    arguments: dict[str, Any] = {}  # noqa: RUF012
    backward: bool = False
    random: bool = False  # values differ from call to call, so only shapes are compared
    rtol: Annotated[float, Meta(ge=0, le=1)] = 1e-5
    atol: Annotated[float, Meta(ge=0, le=1e300)] = 1e-6
    repeat: Annotated[int, Meta(ge=1)] | None = None  # None leaves it to the settings
    seed: Annotated[int, Meta(ge=0, lt=2**32)] = 0

    def __post_init__(self) -> None:
        _check_label(self.name, localized("a case", "用例"))
        for name in (*self.inputs, *self.arguments):
            if not name.isidentifier() or keyword.iskeyword(name):
                raise ValueError(
                    localized(
                        f"`{name}` cannot name an input or an argument, which become Python variables",
                        f"`{name}` 不能用作输入或参数的名字，因为它们会成为 Python 变量",
                    )
                )
        json.dumps(self.arguments)  # a date cannot go to a worker; msgspec reports the TypeError
        if both := sorted(self.inputs.keys() & self.arguments.keys()):
            raise ValueError(
                localized(f"`{both[0]}` is both an input and an argument", f"`{both[0]}` 既是输入又是参数")
            )
        if self.backward and not any(spec.dtype.startswith("float") for spec in self.inputs.values()):
            raise ValueError(localized("`backward` needs a floating-point input", "`backward` 需要浮点数输入"))

    def describe(self) -> str:
        inputs = [
            f"{name}: {spec.dtype}{list(spec.shape)}" + (f" ({spec.nan * 100:g}% nan)" if spec.nan else "")
            for name, spec in self.inputs.items()
        ]
        return ", ".join([*inputs, *(f"{name}={value!r}" for name, value in self.arguments.items())])


class Contender(TomlTable, frozen=True):
    """One of the `implementations` that a case is run on."""

    call: str  # Python; its last line is an expression, which gives the output
    setup: str = ""  # Python that runs once, and is not timed
    framework: str | None = None  # None where the implementation's name tells


class BenchBlock(TomlTable, frozen=True):
    implementations: dict[str, str | Contender]  # a string is the `call`
    cases: Annotated[tuple[Workload, ...], Meta(min_length=1)]

    def __post_init__(self) -> None:
        for name in self.implementations:
            _check_label(name, localized("an implementation", "实现"))


def _check_label(name: str, what: str) -> None:
    if not _LABEL.fullmatch(name):
        raise ValueError(
            localized(
                f"`{name}` cannot name {what}; use letters, digits, `_`, `-` and `.`",
                f"`{name}` 不能用作{what}的名字；请只使用字母、数字、`_`、`-` 和 `.`",
            )
        )
