"""The `bench` table."""

from typing import Annotated

from msgspec import Meta

from rfckit.settings.base import TomlTable


class BenchSettings(TomlTable, frozen=True):
    # By an implementation's name or its framework: a path from the project's root, or a command.
    interpreters: dict[str, str] = {}  # noqa: RUF012 - msgspec copies it
    repeat: Annotated[int, Meta(ge=1)] = 100
    warmup: Annotated[int, Meta(ge=0)] = 10
    threads: Annotated[int, Meta(ge=1)] = 1  # left alone, Paddle takes one and the others take every core
    timeout: Annotated[float, Meta(gt=0)] = 300  # seconds, for one implementation on one case
