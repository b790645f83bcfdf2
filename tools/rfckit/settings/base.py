"""What every table of settings shares."""

import msgspec


class TomlTable(msgspec.Struct, frozen=True, forbid_unknown_fields=True, rename="kebab"):
    """Fields are written with hyphens in TOML, and a key that is no field is an error."""
