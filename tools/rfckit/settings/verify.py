"""The `verify` table, whose entries for one API are also what an RFC's `<!-- rfckit: verify -->` block holds."""

import ast
import itertools
from typing import Annotated, Literal

from msgspec import Meta

from rfckit.language import localized
from rfckit.settings.base import TomlTable

NotBlank = Annotated[str, Meta(pattern=r"\S")]
DottedName = Annotated[str, Meta(pattern=r"^\w+(\.\w+)+$")]


class InputDomain(TomlTable, frozen=True, omit_defaults=True):
    """The values for which a parameter is meant."""

    low: float | None = None
    high: float | None = None
    choices: Annotated[tuple[bool | int | float | str, ...], Meta(min_length=1)] | None = None
    above: float | None = None  # as `low` and `high`, but the bound itself is excluded
    below: float | None = None

    def __post_init__(self) -> None:
        for lower, upper in itertools.product(("low", "above"), ("high", "below")):
            least, most = getattr(self, lower), getattr(self, upper)
            if least is not None and most is not None and not least < most:
                low, high = f"`{lower}` ({least:g})", f"`{upper}` ({most:g})"
                raise ValueError(localized(f"{low} must be below {high}", f"{low} 必须小于 {high}"))


class KnownFailure(TomlTable, frozen=True):
    reason: NotBlank
    against: Literal["reference", "shipped"] | None = None  # None stands for both
    devices: tuple[str, ...] = ()  # none stands for all
    matching: tuple[str, ...] = ()  # if given, a fault is known only if its description holds one of these


class ApiNotes(TomlTable, frozen=True, omit_defaults=True):
    """What `verify` cannot find out about an API by itself."""

    oracle: NotBlank | dict[str, NotBlank] | None = (
        None  # an expression in the API's parameters, or one for each member
    )
    examples: tuple[str, ...] = ()  # Python that calls the API
    domain: dict[str, InputDomain] = {}  # noqa: RUF012 - msgspec copies it
    known_failures: dict[str, NotBlank | KnownFailure] = {}  # noqa: RUF012 - by law; a string is the `reason`
    finite_gradients: bool | None = None  # promised even at a kink, and where the result is nan
    half_everywhere: bool | None = None  # the promised half-precision dtypes work on every device
    counterpart: DottedName | bool | None = None  # False for an API that follows none
    pairs: dict[str, NotBlank | bool] = {}  # noqa: RUF012 - their parameter for one of ours, perhaps after "not "
    differences: dict[str, NotBlank] = {}  # noqa: RUF012 - the reason for each difference from the counterpart

    @property
    def oracles(self) -> dict[str, str]:
        """By the name of the member. A plain expression has the empty key."""
        table = self.oracle if isinstance(self.oracle, dict) else {"": self.oracle}
        return {member: expression.strip() for member, expression in table.items() if expression}

    def __post_init__(self) -> None:
        if any(value is True for value in (self.counterpart, *self.pairs.values())):
            raise ValueError(
                localized(
                    "`counterpart` and each of `pairs` is a name, or false",
                    "`counterpart` 和 `pairs` 的每一项只能是名字或 false",
                )
            )
        try:
            for example in self.examples:
                ast.parse(example, "examples")
            for expression in self.oracles.values():
                ast.parse(expression, "oracle", "eval")
        except SyntaxError as error:
            raise ValueError(
                localized(
                    f"`{error.filename}` is not valid Python: {error.msg}",
                    f"`{error.filename}` 不是有效的 Python：{error.msg}",
                )
            ) from None


class VerifySettings(TomlTable, frozen=True):
    api: dict[str, ApiNotes] = {}  # noqa: RUF012 - by dotted name
    conventions: dict[str, str | list[str] | dict[str, str]] = {}  # noqa: RUF012 - each replaces the profile's
