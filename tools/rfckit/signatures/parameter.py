"""One parameter of an API, whether a document states it or the index records it."""

import ast
from collections.abc import Iterable, Iterator, Sequence
from enum import StrEnum

import msgspec

from rfckit.documents.source import Span

NOWHERE = Span(0, 0)  # the place of what no document states


class ParameterKind(StrEnum):
    """How an argument is passed. The exported index stores these values, so they must not change."""

    POSITIONAL_ONLY = "/"
    ORDINARY = ""
    VAR_POSITIONAL = "*"
    KEYWORD_ONLY = "keyword"
    VAR_KEYWORD = "**"


class Parameter(msgspec.Struct, frozen=True, array_like=True, omit_defaults=True, gc=False):
    """The exported index stores the first three fields as an array, so their order must not change."""

    name: str
    default: str | None = None  # as Python source; None if it has no default
    kind: ParameterKind = ParameterKind.ORDINARY
    annotation: str | None = None  # as it is written
    span: Span = NOWHERE  # of the name, in the document that states it
    default_span: Span = NOWHERE

    @property
    def stars(self) -> str:
        """`*` for `*args`, `**` for `**kwargs`, and otherwise nothing."""
        return self.kind.value if self.kind in ("*", "**") else ""

    @property
    def by_position(self) -> bool:
        return self.kind in (ParameterKind.POSITIONAL_ONLY, ParameterKind.ORDINARY)

    @property
    def by_keyword(self) -> bool:
        return self.kind in (ParameterKind.ORDINARY, ParameterKind.KEYWORD_ONLY)

    @property
    def is_required(self) -> bool:
        return self.default is None and not self.stars

    def placed_at(self, span: Span) -> "Parameter":
        """The same parameter, with `span` as the place of its name and of its default."""
        return msgspec.structs.replace(self, span=span, default_span=span)


def declared_in(arguments: ast.arguments) -> Iterator[tuple[ast.arg, ast.expr | None, ParameterKind]]:
    """Each parameter of a `def`, with its default and its kind."""
    positional = [*arguments.posonlyargs, *arguments.args]
    defaults = dict(zip(reversed(positional), reversed(arguments.defaults), strict=False))
    given = defaults | dict(zip(arguments.kwonlyargs, arguments.kw_defaults, strict=True))
    groups: list[Sequence[ast.arg | None]] = [arguments.posonlyargs, arguments.args, [arguments.vararg]]
    for kind, group in zip(ParameterKind, [*groups, arguments.kwonlyargs, [arguments.kwarg]], strict=True):
        yield from ((argument, given.get(argument), kind) for argument in group if argument)


def with_kind(parameters: Iterable[Parameter], kind: ParameterKind) -> list[Parameter]:
    return [msgspec.structs.replace(each, kind=kind) for each in parameters]
