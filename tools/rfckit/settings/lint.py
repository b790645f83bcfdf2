"""The `lint` table."""

from rfckit.settings.base import Table


class LintSettings(Table):
    pass
