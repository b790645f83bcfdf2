"""Looks dotted names up in an index."""

from typing import NamedTuple

from rfckit.api.model import Api, ApiIndex


class Missing(NamedTuple):
    """`container` exists and has no attribute `attribute`."""

    container: str
    attribute: str


class Catalogue:
    def __init__(self, index: ApiIndex, origin: str) -> None:
        self.index = index
        self.origin = origin  # where the index came from, for summaries: "installed", "packaged" or a file name
        self._members: dict[str, dict[str, str]] = {}

    def members(self, container: str) -> dict[str, str]:
        """The attributes of a module or class, given by its indexed name, each with the name it is indexed under."""
        if container not in self._members:
            entries = (entry.partition("=") for entry in self.index.members.get(container, "").split())
            self._members[container] = {name: target or f"{container}.{name}" for name, _, target in entries}
        return self._members[container]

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

    def exists(self, dotted: str) -> bool:
        return isinstance(self.resolve(dotted), str)

    def find(self, dotted: str) -> Api | None:
        """The function, class or method that `dotted` reaches, by any of its names."""
        resolved = self.resolve(dotted)
        return self.index.apis.get(resolved) if isinstance(resolved, str) else None
