"""The `metadata` table: what a project asks of the head of each RFC."""

from rfckit.settings.base import TomlTable


class MetadataSettings(TomlTable, frozen=True):
    required: tuple[str, ...] = ()  # labels; one that the vocabulary knows stands for its synonyms too
    statuses: tuple[str, ...] = ()  # the allowed ones; empty allows any
