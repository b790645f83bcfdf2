"""The `site` table."""

from rfckit.language import Language
from rfckit.settings.base import TomlTable


class SiteSettings(TomlTable, frozen=True):
    title: str | None = None
    language: Language = "en"  # of all that rfckit adds to the RFCs
    url: str | None = None  # where the site is published
    source_url: str | None = None  # where the folder of RFCs is browsed, such as on GitHub
    autodoc: bool = False  # imports reference implementations, and so runs them
    doctest_reports: tuple[str, ...] = ()  # globs
    bench_reports: tuple[str, ...] = ()
    verify_reports: tuple[str, ...] = ()

    @property
    def report_patterns(self) -> dict[str, tuple[str, ...]]:
        """The globs of saved reports, by the command that saves them."""
        return {"doctest": self.doctest_reports, "bench": self.bench_reports, "verify": self.verify_reports}
