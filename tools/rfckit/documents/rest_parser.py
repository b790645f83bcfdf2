"""Runs docutils as Sphinx would, but on the page's own text alone: no directive reads a file or a URL."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy
from functools import cache
from itertools import islice
from typing import Any

from docutils import frontend, nodes, utils
from docutils.parsers import rst
from docutils.parsers.rst import directives, roles, states
from docutils.readers import standalone
from docutils.transforms import references

from rfckit.documents.model import Fault

# docutils takes quadratic time in the number of blocks and in the length of a paragraph, so both are limited.
MAX_LINES = 20_000
MAX_CHARACTERS = 500_000
MAX_PARAGRAPH = 10_000  # characters; docutils itself allows no longer line
MAX_REFERENCES = 5000  # `name_`, `[1]_` and the like, which are slow to resolve
MAX_FAULTS = 1000  # each unclosed mark costs a search through the rest of its paragraph

# docutils splits lines at these too, and would then count lines otherwise than editors do.
_OTHER_LINE_ENDS = re.compile("[\v\f\x1c-\x1e\x85\u2028\u2029]")
_REFERENCE = re.compile(r"[^\s_]__?(?![\w(=])")
_PEP_HEADER = re.compile(r"[\w-]+: .*\n(?:[ \t].*\n)*[\w-]+:\s")  # two lines such as `Title: …` at the very top
# Not empty, or docutils would take it for a directive without options.
_ANY_OPTION: dict[str, Any] = defaultdict(lambda: directives.unchanged, name=directives.unchanged)

_OBJECTS = ("function", "class", "method", "classmethod", "staticmethod", "decorator", "exception")
DECLARATIONS = frozenset(prefix + name for prefix in ("", "py:") for name in (*_OBJECTS, "module", "currentmodule"))
CODE = frozenset({"code-block", "code", "sourcecode", "doctest", "testcode"})
_PROSE = frozenset(
    {"seealso", "versionadded", "versionchanged", "deprecated", "only", "todo", "tabs", "tab", "tab-set", "tab-item"}
)
# docutils' own, but they reach outside the page, move text, change how later pages are parsed, or differ in Sphinx.
_NOT_RUN = frozenset(
    {"include", "raw", "csv-table", "role", "default-role", "date", "math", "meta", "contents", "header", "footer"}
)


class PastLimitError(Exception):
    def __init__(self, line: int, limit: str) -> None:
        super().__init__(limit)
        self.line = line


class DirectiveNode(nodes.General, nodes.Element):
    """Keeps what docutils forgets: the directive's name, lines, argument and unparsed content."""


def _node_for(directive: rst.Directive, *children: nodes.Node) -> DirectiveNode:
    name, argument, content = directive.name.lower(), directive.arguments, directive.content
    node = DirectiveNode(directive.block_text, *children, name=name, argument=argument, content=content)
    node.line = directive.lineno
    return node


class _Opaque(rst.Directive):
    has_content = True

    def run(self) -> list[DirectiveNode]:
        return [_node_for(self)]


class _Code(_Opaque):
    optional_arguments = 1
    option_spec = _ANY_OPTION


class _Grouped(_Code):
    final_argument_whitespace = True  # as in `doctest:: one, two`


class _Prose(_Grouped):
    def run(self) -> list[DirectiveNode]:
        made = super().run()
        self.state.nested_parse(self.content, self.content_offset, made[0], match_titles=True)
        made[0][:] = [child for child in made[0].children if not isinstance(child, nodes.transition)]  # it would crash
        return made


def _recorded(standard: type[rst.Directive]) -> type[rst.Directive]:
    """One of docutils' directives, with what it makes wrapped in a `DirectiveNode`."""

    def run(self: rst.Directive) -> list[nodes.Node]:
        made = list(standard.run(self))
        return made if isinstance(self.state, states.SubstitutionDef) else [_node_for(self, *made)]

    return type(standard.__name__, (standard,), {"run": run})


def _any_role(name: str, raw: str, text: str, *_: object) -> tuple[list[nodes.Node], list[nodes.Node]]:
    return [nodes.literal(raw, text, role=name.lower())], []


@contextmanager
def _own_markup() -> Iterator[None]:
    """docutils looks directives and roles up in tables that the whole process shares, Sphinx included."""
    registered, registered_role = directives.directive, roles.role

    def directive(name: str, *context: Any) -> tuple[type[rst.Directive], list[nodes.Node]]:
        name = name.lower()
        if name in CODE:
            return _Grouped if name in ("doctest", "testcode") else _Code, []
        if name in DECLARATIONS or name in _PROSE:
            return _Prose, []
        known = None if name in _NOT_RUN else registered(name, *context)[0]
        return _recorded(known) if known and known.__module__.startswith("docutils.") else _Opaque, []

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


def _inliner() -> states.Inliner:
    """docutils' own, which cannot be subclassed, with a limit and without the slow search for bare URLs."""
    inliner: Any = states.Inliner()
    parse = inliner.parse

    def limited(text: str, line: int, *context: object) -> object:
        if len(text) > MAX_PARAGRAPH:
            raise PastLimitError(line, f"{MAX_PARAGRAPH:,} characters in a paragraph")
        return parse(text, line, *context)

    inliner.parse = limited
    inliner.implicit_inline = lambda text, line: [nodes.Text(text)] if text else []
    return inliner  # type: ignore[no-any-return]


class RestParse:
    def __init__(self, text: str) -> None:
        self.lines = _OTHER_LINE_ENDS.sub(" ", text).split("\n")
        if len(text) > MAX_CHARACTERS:
            raise PastLimitError(text.count("\n", 0, MAX_CHARACTERS) + 1, f"{MAX_CHARACTERS:,} characters")
        for number, line in enumerate(self.lines, 1):
            if number > MAX_LINES:
                raise PastLimitError(number, f"{MAX_LINES:,} lines")
            if len(line.expandtabs()) > MAX_PARAGRAPH:
                raise PastLimitError(number, f"{MAX_PARAGRAPH:,} characters in a line")
        if beyond := next(islice(_REFERENCE.finditer(text), MAX_REFERENCES, None), None):
            raise PastLimitError(text.count("\n", 0, beyond.start()) + 1, f"{MAX_REFERENCES:,} references")
        self.tree = utils.new_document("", copy(_settings()))
        self._messages: list[nodes.system_message] = []
        self._faults = 0
        self.tree.reporter.attach_observer(self._note)
        with _own_markup():
            rst.Parser(rfc2822=bool(_PEP_HEADER.match(text)), inliner=_inliner()).parse(
                "\n".join(self.lines), self.tree
            )

    def _note(self, message: nodes.system_message) -> None:
        self._messages.append(message)
        self._faults += message["level"] > 1  # 1 is a mere remark
        if self._faults > MAX_FAULTS:
            raise PastLimitError(message.get("line") or 1, f"{MAX_FAULTS:,} faults in the markup")

    def resolve_links(self) -> None:
        """Gives each reference in `tree` its address and each footnote its number. Nothing is moved."""
        linking = (references.PropagateTargets, references.AnonymousHyperlinks, references.IndirectHyperlinks)
        finishing = (references.Footnotes, references.ExternalTargets, references.InternalTargets)
        self.tree.transformer.add_transforms([*linking, *finishing])
        self.tree.transformer.apply_transforms()
        for name, uses in self.tree.refnames.items():  # those of a section's title
            for use in uses if (anchor := self.tree.nameids.get(name)) else ():
                use.setdefault("refid", anchor)

    def faults(self) -> Iterator[Fault]:
        """Resolves references to find the broken ones, which rearranges `tree`."""
        # Substitutions may be defined elsewhere, and expanding them may take exponential time.
        transforms = [each for each in standalone.Reader().get_transforms() if each is not references.Substitutions]
        self.tree.transformer.add_transforms(transforms)
        self.tree.transformer.apply_transforms()
        for message in self._messages:
            line = min(max(message.get("line") or 1, 1), len(self.lines))
            yield Fault(line, message["level"], message.children[0].astext())
