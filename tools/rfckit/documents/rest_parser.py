"""Runs docutils as Sphinx would, but on the page's own text alone: no directive reads a file or a URL."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy
from functools import cache
from typing import Any

from docutils import frontend, nodes, utils
from docutils.parsers import rst
from docutils.parsers.rst import directives, roles
from docutils.readers import standalone

from rfckit.documents.model import Fault

# docutils splits lines at these too, and would then count lines otherwise than editors do.
_OTHER_LINE_ENDS = re.compile("[\v\f\x1c-\x1e\x85\u2028\u2029]")
# Not empty, or docutils would take it for a directive without options.
_ANY_OPTION: dict[str, Any] = defaultdict(lambda: directives.unchanged, name=directives.unchanged)

_OBJECTS = ("function", "class", "method", "classmethod", "staticmethod", "decorator", "exception")
DECLARATIONS = frozenset(prefix + name for prefix in ("", "py:") for name in (*_OBJECTS, "module", "currentmodule"))
CODE = frozenset({"code-block", "code", "sourcecode", "doctest", "testcode"})
_PROSE = frozenset(
    {"seealso", "versionadded", "versionchanged", "deprecated", "only", "todo", "tabs", "tab", "tab-set", "tab-item"}
)
# docutils' own, but they reach outside the page, change how later pages are parsed, or take more options in Sphinx.
_NOT_RUN = frozenset({"include", "raw", "csv-table", "role", "default-role", "date", "math", "meta"})


class DirectiveNode(nodes.General, nodes.Element):
    """Keeps what docutils forgets: the directive's name, lines, argument and unparsed content."""


class _Opaque(rst.Directive):
    has_content = True

    def run(self) -> list[DirectiveNode]:
        node = DirectiveNode(self.block_text, name=self.name.lower(), argument=self.arguments, content=self.content)
        node.line = self.lineno
        return [node]


class _Code(_Opaque):
    optional_arguments = 1
    option_spec = _ANY_OPTION


class _Prose(_Code):
    final_argument_whitespace = True

    def run(self) -> list[DirectiveNode]:
        made = super().run()
        self.state.nested_parse(self.content, self.content_offset, made[0], match_titles=True)
        return made


def _any_role(name: str, raw: str, text: str, *_: object) -> tuple[list[nodes.Node], list[nodes.Node]]:
    return [nodes.literal(raw, text)], []


@contextmanager
def _own_markup() -> Iterator[None]:
    """docutils looks directives and roles up in tables that the whole process shares, Sphinx included."""
    registered, registered_role = directives.directive, roles.role

    def directive(name: str, *context: Any) -> tuple[type[rst.Directive], list[nodes.Node]]:
        name = name.lower()
        if name in CODE:
            return _Code, []
        if name in DECLARATIONS or name in _PROSE:
            return _Prose, []
        known = None if name in _NOT_RUN else registered(name, *context)[0]
        return known if known and known.__module__.startswith("docutils.") else _Opaque, []

    directives.directive, roles.role = directive, lambda *_: (_any_role, [])  # type: ignore[assignment]
    try:
        yield
    finally:
        directives.directive, roles.role = registered, registered_role


@cache
def _settings() -> Any:
    settings = frontend.get_default_settings(rst.Parser, standalone.Reader)  # no docutils.conf is read
    settings.halt_level = settings.report_level = 5
    settings.file_insertion_enabled = settings.raw_enabled = False
    return settings


class RestParse:
    def __init__(self, text: str) -> None:
        self.lines = _OTHER_LINE_ENDS.sub(" ", text).split("\n")
        self.tree = utils.new_document("", copy(_settings()))
        self._messages: list[nodes.system_message] = []
        self.tree.reporter.attach_observer(self._messages.append)
        with _own_markup():
            rst.Parser().parse("\n".join(self.lines), self.tree)

    def faults(self) -> Iterator[Fault]:
        """Resolves references to find the broken ones, which rearranges `tree`."""
        self.tree.transformer.populate_from_components((standalone.Reader(), rst.Parser()))
        self.tree.transformer.apply_transforms()
        for message in self._messages:
            line = min(max(message.get("line") or 1, 1), len(self.lines))
            yield Fault(line, message["level"], message.children[0].astext())
