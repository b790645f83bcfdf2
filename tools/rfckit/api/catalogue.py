"""Looks dotted names up in an index."""

from functools import cached_property
from typing import NamedTuple

from rfckit.api.model import Api, ApiIndex
from rfckit.spelling import closest, key_of, module_of


class Missing(NamedTuple):
    """`container` exists and has no attribute `attribute`."""

    container: str
    attribute: str


class Catalogue:
    def __init__(self, index: ApiIndex, origin: str) -> None:
        self.index = index
        self.origin = origin  # where the index came from, for summaries: "installed", "packaged", "source" or a file
        self.release = f"{index.package} {index.version}"
        self._members: dict[str, dict[str, str]] = {}

    def members(self, container: str) -> dict[str, str]:
        """The attributes of a module or class, given by its indexed name, each with the name it is indexed under."""
        if container not in self._members:
            listed = self.index.members.get(container, "").split()
            members = self._members[container] = {}  # set first, so that a loop of bases in a damaged file ends
            if listed and listed[0].startswith("<"):
                members |= self.members(listed.pop(0)[1:])
            members |= {
                name: target or f"{container}.{name}" for name, _, target in (each.partition("=") for each in listed)
            }
        return self._members[container]

    def defined_in(self, module: str) -> list[Api]:
        """A module's own functions and classes: not what it merely imports, such as `Tensor`."""
        resolved = self.resolve(module)
        return self._by_module.get(resolved, []) if isinstance(resolved, str) else []

    @cached_property
    def _by_module(self) -> dict[str, list[Api]]:
        by_module: dict[str, list[Api]] = {}
        for api in self._public:
            by_module.setdefault(module_of(api.name), []).append(api)
        return by_module

    @cached_property
    def _public(self) -> list[Api]:
        return [api for api in self.index.apis.values() if api.public and api.kind != "method"]

    @cached_property
    def users(self) -> dict[str, list[Api]]:
        """For each parameter name, the public functions and classes that have it."""
        users: dict[str, list[Api]] = {}
        for api in self._public:
            for param in api.params or ():
                users.setdefault(param.name, []).append(api)
        return users

    def named(self, key: str) -> list[Api]:
        """The APIs whose names have this `key_of`, methods and internal ones too."""
        return self._by_key.get(key, [])

    @cached_property
    def _by_key(self) -> dict[str, list[Api]]:
        by_key: dict[str, list[Api]] = {}
        for api in self.index.apis.values():
            by_key.setdefault(key_of(api.name), []).append(api)
        return by_key

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset(self.index.words.split())

    def resolve(self, dotted: str) -> str | Missing | None:
        """The name that `dotted` is indexed under; None if it leads where the index does not reach."""
        current, *attributes = dotted.split(".")
        if current != self.index.package:
            return None
        for attribute in attributes:
            if current not in self.index.members or attribute.startswith("_"):
                return None
            if attribute not in self.members(current):
                return Missing(current, attribute)
            current = self.members(current)[attribute]
        return current

    def respelt(self, dotted: str, missing: Missing) -> str | None:
        """`dotted` with the attribute that the `missing` one is a slip for, if there is one."""
        meant = closest(missing.attribute, self.members(missing.container))
        return ".".join(meant if part == missing.attribute else part for part in dotted.split(".")) if meant else None

    def exists(self, dotted: str) -> bool:
        return isinstance(self.resolve(dotted), str)

    def find(self, dotted: str) -> Api | None:
        """The function, class or method that `dotted` reaches, by any of its names."""
        resolved = self.resolve(dotted)
        return self.index.apis.get(resolved) if isinstance(resolved, str) else None
