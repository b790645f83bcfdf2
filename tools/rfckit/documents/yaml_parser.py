"""Builds YAML's tree from PyYAML's events. Nothing is constructed, so a tag runs no code."""

import re
from typing import Any, NamedTuple

import yaml

from rfckit.documents.excerpt import Excerpt
from rfckit.documents.source import Source, display_path
from rfckit.documents.yaml_model import Mapping, Node, Pair, Scalar, Sequence, YamlFault
from rfckit.errors import RfckitError
from rfckit.language import Text

MAX_NESTING = 40
MAX_VALUES = 100_000  # an alias counts as all that it stands for

# YAML allows a tab anywhere but in indentation; PyYAML hardly anywhere.
_AFTER_INDENTATION = re.compile(r"\S.*|^[ \t]+$", re.MULTILINE)


class _Built(NamedTuple):
    node: Node
    values: int
    height: int


def parse_yaml(source: Source, text: Excerpt) -> list[Node] | YamlFault:
    """The root of each document in `text`, a part of `source`. Past a limit, raises `RfckitError`."""
    try:
        return _Builder(source, text).documents()
    except yaml.MarkedYAMLError as error:
        last = error.problem_mark.index if error.problem_mark else 0
        first = error.context_mark.index if error.context_mark else last
        # A key without its colon is noticed only on a later line.
        culprit = first if "simple key" in (error.context or "") else last
        return _fault(text, culprit, error.problem or "")
    except yaml.reader.ReaderError as error:
        return _fault(text, error.position, error.reason)


def _fault(text: Excerpt, index: int, problem: str) -> YamlFault:
    index = min(index, len(text.text.rstrip()) - 1)
    start = text.text.rfind("\n", 0, index) + 1
    above = text.text.rfind("\n", 0, max(start - 1, 0)) + 1
    end = (text.text + "\n").index("\n", index)
    return YamlFault(text.span_of(index, index + 1), problem, text.text[above:end])


class _Builder:
    def __init__(self, source: Source, text: Excerpt) -> None:
        self.source = source
        self.text = text
        self.loader: Any = yaml.SafeLoader(_AFTER_INDENTATION.sub(lambda run: run[0].replace("\t", " "), text.text))
        self.anchors: dict[str, _Built] = {}
        self.values = 0

    def documents(self) -> list[Node]:
        roots = []
        while not self.loader.check_event(yaml.StreamEndEvent):
            if isinstance(self.loader.get_event(), yaml.DocumentStartEvent):
                roots.append(self._node(0).node)
        return roots

    def _node(self, depth: int) -> _Built:
        event = self.loader.get_event()
        if isinstance(event, yaml.AliasEvent):
            # An anchor is known only once its value is complete, so nothing can hold itself.
            if event.anchor not in self.anchors:
                problem = f"the alias *{event.anchor} names no anchor above it"
                raise yaml.MarkedYAMLError(problem=problem, problem_mark=event.start_mark)  # type: ignore[arg-type]
            built = self.anchors[event.anchor]
            self._count(event, built.values, depth + built.height)
            return built
        self._count(event, 1, depth)
        scalar = isinstance(event, yaml.ScalarEvent)
        built = _Built(self._scalar(event), 1, 0) if scalar else self._collection(event, depth)
        if event.anchor:
            self.anchors[event.anchor] = built
        return built

    def _collection(self, opening: yaml.Event, depth: int) -> _Built:
        before, height, children = self.values, 0, []
        while not self.loader.check_event(yaml.CollectionEndEvent):
            child = self._node(depth + 1)
            children.append(child.node)
            height = max(height, child.height + 1)
        self.loader.get_event()
        if isinstance(opening, yaml.SequenceStartEvent):
            return _Built(Sequence(tuple(children)), self.values - before + 1, height)
        pairs = zip(children[::2], children[1::2], strict=True)
        mapping = Mapping(tuple(Pair(key, value) for key, value in pairs if isinstance(key, Scalar)))
        return _Built(mapping, self.values - before + 1, height)

    def _scalar(self, event: Any) -> Scalar:
        start, end = event.start_mark.index, event.end_mark.index
        if (found := self.text.text.rfind(event.value, start, end)) >= 0:
            start, end = found, found + len(event.value)
        tag = event.tag or self.loader.resolve(yaml.ScalarNode, event.value, event.implicit)
        return Scalar(event.value, self.text.cut(start, end), tag.rpartition(":")[2], not (event.style or event.tag))

    def _count(self, event: Any, values: int, depth: int) -> None:
        self.values += values
        if self.values > MAX_VALUES or depth > MAX_NESTING:
            line = self.source.position(self.text.offset(event.start_mark.index)).line
            where = f"{display_path(self.source.path)}:{line}"
            most, unit = (
                (MAX_NESTING, Text("levels", "层")) if depth > MAX_NESTING else (MAX_VALUES, Text("values", "个值"))
            )
            raise RfckitError(
                f"{where}: past the limit of {most:,} {unit.en} of YAML, counting what aliases stand for",
                f"{where}: 展开别名后，YAML 超过了 {most:,} {unit.zh}的上限",
            )
