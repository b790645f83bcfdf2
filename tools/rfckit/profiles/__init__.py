"""What is particular to one package: its naming guide, its rivals, its corners that set no precedent."""

import tomllib
from functools import cache
from pathlib import Path

import msgspec

from rfckit.settings.base import Table
from rfckit.settings.profile import Convention, ProfileSettings


class Profile(Table, frozen=True):
    package: str
    names: tuple[str, ...] = ()  # what prose calls the package
    import_names: tuple[str, ...] = ()  # what code calls it, besides its own name
    install: str = ""  # the command that installs it
    receiver: str | None = None  # the class whose methods mirror the functions
    trailing_name: str | None = None  # the optional last parameter that most APIs take
    no_precedent: tuple[str, ...] = ()  # modules that imitate another framework
    retired: tuple[str, ...] = ()  # modules that older releases had
    private_modules: tuple[str, ...] = ()  # importable, but no part of the public API
    conventions: tuple[Convention, ...] = ()
    # Other frameworks: the name that their code starts with, and what prose calls them.
    frameworks: dict[str, tuple[str, ...]] = msgspec.field(default_factory=dict)

    def __hash__(self) -> int:
        return hash(self.package)


_FOLDER = Path(__file__).parent


@cache
def load_profile(package: str, overrides: ProfileSettings | None = None) -> Profile:
    """The packaged profile of `package`, if there is one, under the project's `overrides`."""
    file = _FOLDER / f"{package}.toml"
    own = tomllib.loads(file.read_text("utf-8")) if package.isidentifier() and file.is_file() else {}
    own |= {key: value for key, value in msgspec.to_builtins(overrides or {}).items() if value is not None}
    known = tomllib.loads((_FOLDER / "known-frameworks.toml").read_text("utf-8"))
    import_names = (package, *own.get("import-names", ()))
    defaults = {
        "package": package,
        "names": known.get(package, [package]),
        "install": f"pip install {package}",
        "frameworks": {root: names for root, names in known.items() if root not in import_names},
    }
    return msgspec.convert(defaults | own, Profile)
