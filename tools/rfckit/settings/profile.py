"""The `profile` table: what a project says of its own package. Each key overrides the packaged profile's."""

from typing import Annotated

from msgspec import Meta

from rfckit.settings.base import TomlTable


class Convention(TomlTable, frozen=True):
    """An entry of a naming guide. It is enforced only where the index bears it out."""

    avoid: str
    prefer: str
    within_names: bool = False  # also as one word of a longer name: `max_lr`, `dim1`
    position: Annotated[int, Meta(ge=0)] | None = None  # only as the n-th parameter, counted from 0


class ProfileSettings(TomlTable, frozen=True):
    import_names: tuple[str, ...] | None = None
    receiver: str | None = None
    trailing_name: str | None = None
    no_precedent: tuple[str, ...] | None = None
    retired: tuple[str, ...] | None = None
    conventions: tuple[Convention, ...] | None = None
    mirrors: dict[str, tuple[str, ...]] | None = None  # where the namesakes of each of its modules are looked for
    # Words to add to the vocabulary, by topic and entry. A blank word would match everywhere.
    vocabulary: dict[str, dict[str, tuple[Annotated[str, Meta(pattern=r"\S")], ...]]] | None = None
