"""What is particular to one package: its naming guide, its rivals, its corners that set no precedent."""

import datetime
import pkgutil
import tomllib
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import msgspec

from rfckit.plugins import entry_points, loading
from rfckit.profiles.templates import TemplateSet, read_packaged_templates
from rfckit.profiles.vocabulary import Vocabulary, check_entries
from rfckit.settings.base import TomlTable
from rfckit.settings.profile import Convention, ProfileSettings


class LayerKind(TomlTable, frozen=True):
    """Classes that hold a function's options, and apply it to the inputs of `forward`."""

    base: str
    functional: str  # the module of their functions


class ExampleChecker(TomlTable, frozen=True):
    """What the package's own checker of docstring examples refuses."""

    skip_needs_reason: bool = False
    old_requirement: bool = False  # `# required: GPU`, for `# doctest: +REQUIRES(env:GPU)`
    imports: tuple[str, ...] = ()  # modules that an example may not import
    seconds: float | None = None  # the time that it allows an example without `+TIMEOUT`


class Profile(TomlTable, frozen=True, dict=True):
    package: str
    framework: str = "python"  # that the package is, or is built on
    names: tuple[str, ...] = ()  # what prose calls the package
    import_names: tuple[str, ...] = ()  # what code calls it, besides its own name
    install: str = ""  # the command that installs it
    receiver: str | None = None  # the class whose methods mirror the functions
    trailing_name: str | None = None  # the optional last parameter that most APIs take
    in_place_suffix: str | None = None  # ends the name of a function that overwrites its first argument
    inputs: tuple[str, ...] = ()  # the usual names of parameters that are tensors
    layer: LayerKind | None = None
    scheduler: str | None = None  # the base class of learning-rate schedulers, which define `get_lr`
    example_checker: ExampleChecker | None = None
    no_precedent: tuple[str, ...] = ()  # modules that imitate another framework
    retired: tuple[str, ...] = ()  # modules that older releases had
    private_modules: tuple[str, ...] = ()  # importable, but no part of the public API
    public_modules: tuple[str, ...] = ()  # globs of modules that have no `__all__`, and whose names are all public
    core_modules: tuple[str, ...] = ()  # globs of the modules that its small index has, each below another of them
    # For a glob of its modules or classes, those of other libraries that it takes after, the closest first.
    mirrors: dict[str, tuple[str, ...]] = msgspec.field(default_factory=dict)
    namesake_words: dict[str, str] = msgspec.field(default_factory=dict)  # how a word of an API's name reads there
    unpaired: tuple[str, ...] = ()  # parameters, ours or theirs, that never stand for one of another name
    conventions: tuple[Convention, ...] = ()
    # Other frameworks: the name that their code starts with, and what prose calls them.
    frameworks: dict[str, tuple[str, ...]] = msgspec.field(default_factory=dict)
    releases: dict[str, datetime.date] = msgspec.field(default_factory=dict)  # the month of each minor release
    acceptance: tuple[str, ...] = ()  # what a test plan must cover: entries of the vocabulary's topic `acceptance`
    # Words that the package and the project add to the vocabulary, by topic and entry.
    added_words: dict[str, dict[str, tuple[str, ...]]] = msgspec.field(default_factory=dict, name="vocabulary")

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary(self.added_words)

    @cached_property
    def preferred(self) -> dict[str, str]:
        """For each name that the naming guide avoids, the one that it prefers."""
        return {convention.avoid: convention.prefer for convention in self.conventions}

    @cached_property
    def templates(self) -> TemplateSet:
        return read_packaged_templates(self.vocabulary)

    def __hash__(self) -> int:
        return hash(self.package)


_FOLDER = Path(__file__).parent


def load_profile(package: str, overrides: ProfileSettings | None = None, framework: str = "python") -> Profile:
    """The plug-in's or else the packaged profile of `package`, if any, under the project's `overrides`.

    An override replaces the packaged value, except that a project's vocabulary adds to the package's.
    """
    own = _plugged_in(package) or _packaged(package) if package.isidentifier() else {}
    given = {key: value for key, value in msgspec.to_builtins(overrides or {}).items() if value is not None}
    words: dict[str, dict[str, list[str]]] = {}
    for topic, entries in (*own.get("vocabulary", {}).items(), *given.get("vocabulary", {}).items()):
        for entry, added in entries.items():
            words.setdefault(topic, {}).setdefault(entry, []).extend(added)
    own = own | given | {"vocabulary": words}
    known = _packaged("known-frameworks")
    ours = (package, *own.get("import-names", ()), framework, *_packaged(framework).get("import-names", ()))
    defaults = {
        "package": package,
        "framework": framework,
        "names": known.get(package, [package] if package else []),
        "install": f"pip install {package}",
        "frameworks": {root: names for root, names in known.items() if root not in ours},
    }
    check_entries(given.get("vocabulary", {}))
    return msgspec.convert(defaults | own, Profile)


def _plugged_in(package: str) -> dict[str, Any]:
    """The table that another distribution gives for `package`. Empty if there is none, or if it is faulty."""
    if target := dict(entry_points("rfckit.profiles")).get(package):
        with loading(package):
            table: dict[str, Any] = pkgutil.resolve_name(target)
            check_entries(msgspec.convert({"package": package} | table, Profile).added_words)
            return table
    return {}


@cache
def _packaged(name: str) -> dict[str, Any]:
    file = _FOLDER / f"{name}.toml"
    return tomllib.loads(file.read_text("utf-8")) if file.is_file() else {}
