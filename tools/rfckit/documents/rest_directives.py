"""The directives and roles with which reST is parsed. None reads a file or a URL, or runs code."""

import pkgutil
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from docutils import nodes
from docutils.parsers import rst
from docutils.parsers.rst import directives, roles, states
from docutils.parsers.rst.languages import en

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


class DirectiveNode(nodes.General, nodes.Element):
    """Keeps what docutils forgets: the directive's name, lines, argument, options and unparsed content."""

    @property
    def language(self) -> str:
        """That of its code, or "" if it names none."""
        return {"doctest": "pycon", "testcode": "python"}.get(self["name"]) or "".join(self["argument"]).lower()


def _node_for(directive: rst.Directive, *children: nodes.Node) -> DirectiveNode:
    name, argument, content = directive.name.lower(), directive.arguments, directive.content
    node = DirectiveNode(directive.block_text, *children, name=name, argument=argument, content=content)
    node.line, node["options"] = directive.lineno, directive.options
    node["is_standard"] = not isinstance(directive, _Opaque)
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


class _Prose(_Opaque):
    option_spec = _ANY_OPTION

    def run(self) -> list[DirectiveNode]:
        made = super().run()
        self.state.nested_parse(self.content, self.content_offset, made[0], match_titles=True)
        made[0][:] = [child for child in made[0].children if not isinstance(child, nodes.transition)]  # it would crash
        return made


class _HeadedProse(_Prose):
    optional_arguments = 1
    final_argument_whitespace = True


class _Unexpanded(_Opaque):
    """Stands for a directive that is not run in a substitution such as `.. |br| raw:: html`, which is valid reST."""

    def run(self) -> list[Any]:
        return [nodes.inline()] if isinstance(self.state, states.SubstitutionDef) else super().run()


def _standard(name: str) -> type[rst.Directive] | None:
    """docutils' own directive. Its public lookup would give the one that Sphinx has put in its place, as for `note`."""
    module, member = directives._directive_registry.get(en.directives.get(name, name), ("", ""))  # type: ignore[attr-defined]
    return pkgutil.resolve_name(f"{directives.__name__}.{module}:{member}") if module else None


def _recorded(standard: type[rst.Directive]) -> type[rst.Directive]:
    """One of docutils' directives, with what it makes wrapped in a `DirectiveNode`."""

    def run(self: rst.Directive) -> list[nodes.Node]:
        options, made = self.options.copy(), list(standard.run(self))
        self.options = options  # running takes some of them out
        return made if isinstance(self.state, states.SubstitutionDef) else [_node_for(self, *made)]

    return type(standard.__name__, (standard,), {"run": run})


def _any_role(name: str, raw: str, text: str, *_: object) -> tuple[list[nodes.Node], list[nodes.Node]]:
    return [nodes.literal(raw, text, role=name.lower())], []


@contextmanager
def own_markup() -> Iterator[None]:
    """Within this, docutils uses our directives and roles. It looks them up in tables that the whole process shares."""
    registered, registered_role = directives.directive, roles.role

    def directive(name: str, *_: object) -> tuple[type[rst.Directive], list[nodes.Node]]:
        name = name.lower()
        if name in CODE:
            return _Grouped if name in ("doctest", "testcode") else _Code, []
        if name in DECLARATIONS or name in _PROSE:
            return _Prose if name in ("seealso", "todo") else _HeadedProse, []
        known = None if name in _NOT_RUN else _standard(name)
        return _recorded(known) if known else _Unexpanded, []

    directives.directive, roles.role = directive, lambda *_: (_any_role, [])  # type: ignore[assignment]
    try:
        yield
    finally:
        directives.directive, roles.role = registered, registered_role
