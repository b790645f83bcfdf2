"""`[tool.rfckit]` of pyproject.toml, or rfckit.toml."""

import tomllib
from pathlib import Path
from typing import Any, Literal

import msgspec
from msgspec.structs import replace

from rfckit.errors import RfckitError
from rfckit.settings.base import TomlTable
from rfckit.settings.bench import BenchSettings
from rfckit.settings.doctest import DoctestSettings
from rfckit.settings.lint import LintSettings
from rfckit.settings.metadata import MetadataSettings
from rfckit.settings.profile import ProfileSettings
from rfckit.settings.site import SiteSettings
from rfckit.settings.verify import VerifySettings


class Settings(TomlTable, frozen=True):
    package: str = "paddle"
    language: Literal["en", "zh"] | None = None  # the default of `--lang` and of `site.language`
    paths: tuple[str, ...] = (".",)  # what a command reads when it is given no path
    modules: tuple[str, ...] = ()  # dotted names: what check, lint, doctest and verify read besides `paths`
    exclude: tuple[str, ...] = ()
    index: str | None = None  # a file from `rfckit index`, used in place of the installed package
    templates: tuple[str, ...] = ()
    profile: ProfileSettings = msgspec.field(default_factory=ProfileSettings)
    lint: LintSettings = msgspec.field(default_factory=LintSettings)
    metadata: MetadataSettings = msgspec.field(default_factory=MetadataSettings)
    doctest: DoctestSettings = msgspec.field(default_factory=DoctestSettings)
    bench: BenchSettings = msgspec.field(default_factory=BenchSettings)
    verify: VerifySettings = msgspec.field(default_factory=VerifySettings)
    site: SiteSettings = msgspec.field(default_factory=SiteSettings)

    def __post_init__(self) -> None:
        for name in self.modules:
            if not all(map(str.isidentifier, name.split("."))):
                raise ValueError(f"`modules` takes names as `import` does, and `{name}` is none")


def find_settings_file(start: Path) -> Path | None:
    for folder in (start, *start.parents):
        if (own := folder / "rfckit.toml").is_file():
            return own
        if (shared := folder / "pyproject.toml").is_file() and "rfckit" in _read_toml(shared).get("tool", {}):
            return shared
    return None


def read_settings(path: Path) -> Settings:
    table = _read_toml(path)
    if path.name == "pyproject.toml":
        table = table.get("tool", {}).get("rfckit", {})
    try:
        settings = msgspec.convert(table, Settings)
    except msgspec.ValidationError as error:
        from rfckit.settings.unknown import explain_unknown_key

        raise RfckitError(f"{path}: {explain_unknown_key(table, Settings) or error}") from None
    if settings.language and "language" not in table.get("site", {}):
        return replace(settings, site=replace(settings.site, language=settings.language))
    return settings


def _read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text("utf-8-sig").replace("\xa0", " "))
    except UnicodeDecodeError:
        raise RfckitError(f"{path}: not UTF-8; save it as UTF-8") from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise RfckitError(f"{path}: not valid TOML: {error}") from None
    except OSError as error:
        raise RfckitError(f"{path}: {error.strerror}") from None
