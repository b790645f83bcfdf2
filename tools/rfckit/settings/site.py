"""The `site` table."""

from rfckit.settings.base import Table


class SiteSettings(Table):
    pass
