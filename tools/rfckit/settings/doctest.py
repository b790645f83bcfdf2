"""The `doctest` table."""

from rfckit.settings.base import Table


class DoctestSettings(Table):
    pass
