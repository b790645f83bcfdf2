"""The `bench` table."""

from rfckit.settings.base import Table


class BenchSettings(Table):
    pass
