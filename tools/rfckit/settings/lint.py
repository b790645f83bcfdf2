"""The `lint` table. A rule is named in full, or through its family: `param`."""

from typing import Literal

from rfckit.settings.base import TomlTable

FailOn = Literal["error", "warning"]


class Choice(TomlTable, frozen=True, kw_only=True):
    select: tuple[str, ...] | None = None  # only these rules
    ignore: tuple[str, ...] = ()
    severity: dict[str, Literal["error", "warning", "hint"]] = {}  # noqa: RUF012 - msgspec copies it


class Override(Choice, frozen=True):
    """A further choice for some files."""

    paths: tuple[str, ...]


class LintSettings(Choice, frozen=True):
    overrides: tuple[Override, ...] = ()
    fail_on: FailOn = "warning"  # the least severity that gives exit status 1
