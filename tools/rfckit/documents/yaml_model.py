"""YAML as it is written: values with their places, and every key, repeated or not."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import msgspec

from rfckit.documents.excerpt import Excerpt
from rfckit.documents.source import Span


class Scalar(NamedTuple):
    text: str
    written: Excerpt  # without quotes, tag or anchor, where it needs no escapes or folding
    type: str  # what YAML 1.1 makes of it: "str", "int", "float", "bool", "null", "merge", ...
    plain: bool  # neither quoted nor tagged

    @property
    def span(self) -> Span:
        return self.written.span


class Sequence(msgspec.Struct, frozen=True, eq=False):
    items: tuple["Node", ...]


class Pair(NamedTuple):
    key: Scalar
    value: "Node"


class Mapping(msgspec.Struct, frozen=True, eq=False, dict=True):
    written: tuple[Pair, ...] = ()

    @cached_property
    def pairs(self) -> dict[str, Pair]:
        """What a loader keeps: the last of each key, and what `<<` brings in."""
        merged = (each for key, value in self.written if key.type == "merge" for each in reversed(mappings_in(value)))
        inherited = {name: pair for mapping in merged for name, pair in mapping.pairs.items()}
        return inherited | {pair.key.text: pair for pair in self.written if pair.key.type != "merge"}

    def get(self, key: str) -> "Node | None":
        return self.pairs[key].value if key in self.pairs else None


Node = Scalar | Sequence | Mapping


class YamlFault(NamedTuple):
    """Why a text is not YAML."""

    span: Span
    problem: str
    lines: str  # those that the parser was reading


def _items(node: Node | None) -> tuple[Node | None, ...]:
    return node.items if isinstance(node, Sequence) else (node,)


def mappings_in(node: Node | None) -> list[Mapping]:
    """One mapping, or those of a list."""
    return [item for item in _items(node) if isinstance(item, Mapping)]


def scalars_in(node: Node | None) -> list[Scalar]:
    """One value, or those of a list. An empty one counts as none."""
    return [item for item in _items(node) if isinstance(item, Scalar) and item.type != "null" and item.text]


def walk(root: Node) -> Iterator[tuple[tuple[str, ...], Node]]:
    """Every value once, however many aliases name it, with the keys that first lead to it."""
    seen: set[int] = set()
    pending: list[tuple[tuple[str, ...], Node]] = [((), root)]
    while pending:
        path, node = pending.pop()
        if id(node) in seen:
            continue
        seen.add(id(node))
        yield path, node
        if isinstance(node, Mapping):
            pending += (((*path, key.text), value) for key, value in reversed(node.written))
        elif isinstance(node, Sequence):
            pending += ((path, item) for item in reversed(node.items))
