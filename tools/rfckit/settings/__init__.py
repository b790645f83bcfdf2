"""`[tool.rfckit]` of pyproject.toml, or rfckit.toml."""

import tomllib
from pathlib import Path
from typing import Any, get_args

import msgspec
from msgspec.structs import replace

from rfckit.errors import RfckitError, error_at, system_message
from rfckit.language import Language, localized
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
    language: Language | None = None  # the default of `--lang` and of `site.language`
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
                raise ValueError(
                    localized(
                        f"`modules` takes names as `import` does, and `{name}` is none",
                        f"`modules` 应填写可以 `import` 的名字，而 `{name}` 不是",
                    )
                )


def find_settings_file(start: Path) -> Path | None:
    for folder in (start, *start.parents):
        if (own := folder / "rfckit.toml").is_file():
            return own
        if (shared := folder / "pyproject.toml").is_file() and "rfckit" in _read_toml(shared).get("tool", {}):
            return shared
    return None


def read_settings(path: Path) -> Settings:
    table = _own_table(path)
    try:
        settings = msgspec.convert(table, Settings)
    except msgspec.ValidationError as error:
        from rfckit.settings.unknown import explain_invalid

        raise error_at(path, explain_invalid(table, Settings, error)) from None
    if settings.language and "language" not in table.get("site", {}):
        return replace(settings, site=replace(settings.site, language=settings.language))
    return settings


def language_in(path: Path) -> Language | None:
    """The setting `language` alone, so that a mistake in another setting is reported in that language."""
    table = _own_table(path)
    return next(
        (known for known in get_args(Language) if isinstance(table, dict) and table.get("language") == known), None
    )


def _own_table(path: Path) -> Any:
    table = _read_toml(path)
    return table.get("tool", {}).get("rfckit", {}) if path.name == "pyproject.toml" else table


def _read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text("utf-8-sig").replace("\xa0", " "))
    except UnicodeDecodeError:
        raise RfckitError(f"{path}: not UTF-8; save it as UTF-8", f"{path}: 不是 UTF-8 编码；请另存为 UTF-8") from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise RfckitError(f"{path}: not valid TOML: {error}", f"{path}: 不是有效的 TOML：{error}") from None
    except OSError as error:
        raise error_at(path, system_message(error)) from None
