"""A package's public functions, classes and methods, read from its source."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import griffe

from rfckit.api.from_source import definition_of, has_known_bases, load_source, parameters_of
from rfckit.documents.modules import import_folder
from rfckit.signatures.parameter import Parameter

PROGRAMS = frozenset({"__main__", "conftest", "setup", "test", "tests"})  # modules that are run, and not imported


class PublicApi(NamedTuple):
    definition: str  # its dotted name where it is defined
    file: Path
    line: int
    params: list[Parameter] | None  # None if the source does not show them
    decorator_words: set[str]  # a decorator that is given a parameter's name may accept it as a keyword


class Surface(NamedTuple):
    apis: dict[str, PublicApi]  # by each public name
    others: set[str]  # the other names that exist. `M.*` if a module or a class may have more than its source shows


def read_surface(module: str, root: Path) -> Surface:
    """Of the module with its submodules, whose source lies under `root`. Empty if it is not there."""
    surface = Surface({}, set())
    if folder := import_folder(module, root):
        try:
            top = load_source(module, folder)
        except (griffe.GriffeError, ImportError):
            return Surface({}, {f"{module}.*"})  # lint says what is wrong with the file
        for owner in sorted(_modules(top), key=lambda owner: not _is_package(owner)):
            _add_module(surface, owner, uses_all=top.exports is not None)
    return surface


def _modules(module: griffe.Object | griffe.Alias) -> Iterator[griffe.Module]:
    if isinstance(module, griffe.Module):
        yield module
        for name, member in module.members.items():
            yield from () if name.startswith("_") or name in PROGRAMS else _modules(member)


def _is_package(module: griffe.Module) -> bool:
    return module.is_init_module or module.parent is None


def _add_module(surface: Surface, module: griffe.Module, *, uses_all: bool) -> None:
    """Without `__all__`, a package offers all that it imports, and a module what it defines and no package offers."""
    offered = {api.definition for api in surface.apis.values()}
    if "__getattr__" in module.members or any(name.endswith("/*") for name in module.members):
        surface.others.add(f"{module.path}.*")
    for name, member in module.members.items():
        if module.exports is not None:
            is_public = name in module.exports
        else:
            is_public = _is_package(module) or not (uses_all or member.is_alias or member.path in offered)
        _add(surface, f"{module.path}.{name}", member, is_public=is_public and not name.startswith("_"))


def _add(surface: Surface, name: str, member: griffe.Object | griffe.Alias, *, is_public: bool) -> None:
    target = definition_of(member)
    if isinstance(target, griffe.Module) and target.parent and target.name in target.parent.imports:
        target = target.members.get(target.name)  # type: ignore[assignment]  # `from .blur import blur`
    if not (is_public and isinstance(target, griffe.Function | griffe.Class) and isinstance(target.filepath, Path)):
        surface.others.add(name)
        return
    function = definition_of(target.all_members.get("__init__")) if isinstance(target, griffe.Class) else target
    decorators = " ".join(str(decorator.value) for decorator in getattr(function, "decorators", ()))
    params, words = _parameters(function), set(re.findall(r"\w+", decorators))
    surface.apis[name] = PublicApi(target.path, target.filepath, target.lineno or 1, params, words)
    if isinstance(target, griffe.Class):
        for attribute, inner in target.all_members.items():
            is_method = attribute == "__call__" or not (attribute.startswith("_") or inner.inherited)
            _add(surface, f"{name}.{attribute}", inner, is_public=is_method)
        if not has_known_bases(target):
            surface.others.add(f"{name}.<inherited>")


def _parameters(function: griffe.Object | None) -> list[Parameter] | None:
    """A constant's value stands for its name, so that naming a default is no change."""
    if not isinstance(function, griffe.Function):
        return None
    params = parameters_of(function)
    for place, param in enumerate(params):
        if isinstance(constant := function.module.members.get(param.default or ""), griffe.Attribute):
            params[place] = Parameter(param.name, None if constant.value is None else str(constant.value), param.kind)
    return params
