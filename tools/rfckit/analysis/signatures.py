"""Signatures as people write them, which is often not Python: `paddle.f(x: Tensor，axis(int, 可选) keepdim=False)`."""

import re
from collections.abc import Callable, Iterator

from rfckit.analysis.model import Signature, Word
from rfckit.documents.excerpt import Excerpt
from rfckit.patterns import lazy_pattern
from rfckit.signatures.parameter import NOWHERE, Parameter, ParameterKind, with_kind

# A name that does not go on from a word other than "API", perhaps closing its own code span or emphasis, and a bracket.
_OPENING = re.compile(r"([A-Za-z_](?:(?<![\w.].)|(?<=API.))(?!(?<=A)PI[a-z]+\.)[\w.]*+)(?:`|\*\*|) ?[(（]", re.ASCII)
# A quote opens a string only where a value may start; elsewhere it is an apostrophe.
_STRING = r"""(?<=[=(\[,]) ?(?:'[^'\n]{0,80}'|"[^"\n]{0,80}")"""
_TOKEN = re.compile(rf"{_STRING}|(?<=\s)#[^\n]*|[(\[{{（)\]}}），,=\n]")
_NAME = re.compile(r"[\s`]*+((?:\\?\*){0,2})([A-Za-z_](?:\w|\\_)*+)([*`]*+)[ \t]*+", re.ASCII)
_C_DECLARATION = lazy_pattern(r"\s*(?:[\w:<>\[\]&*]++ ++)++()([A-Za-z_]\w*+)()[ \t]*+", re.ASCII)
_NEXT_KEYWORD = lazy_pattern(r"(?<=[^\s=<>!]) ++(?=[A-Za-z_]\w*+ ?$)", re.ASCII)
_FILLER = re.compile(r"[\s`\\]*+(?:([*/])|(\.\.\.|…+))?[\s`]*+")
_REMARK = re.compile(r"\s*+(?:[Oo]ptional|[Rr]equired)\s*+")  # as in `name: str = None, optional`
_DESCRIPTION = re.compile(r"\s*+(?:[^\x00-\x7f]|#|optional\b)")


def read_signatures(
    text: Excerpt, wanted: Callable[[str], bool] = lambda name: True, *, typed_first: bool = False
) -> Iterator[Signature]:
    """Each `name(parameters)` whose name is `wanted`. A call with values for arguments is not one.

    With `typed_first`, parameters are declared as in C: `(Tensor x, int axis = 0)`.
    """
    done = 0
    for opening, end, closers in _bracketed(text.text, wanted):
        if opening.start() >= done and end and (read := _params(text, opening.end(), end, closers, typed_first)):
            yield Signature(_name(opening, text), read[0], text.span_of(opening.start(), end + 1), partial=read[1])
            done = end


def unclosed_signatures(text: Excerpt, wanted: Callable[[str], bool]) -> Iterator[Word]:
    """The names of the signatures whose bracket is never closed."""
    return (_name(opening, text) for opening, end, _ in _bracketed(text.text, wanted) if end is None)


def malformed_signatures(text: Excerpt, wanted: Callable[[str], bool]) -> Iterator[Word]:
    """The name of the first that starts with a parameter and ends with `None`, as no call does, but cannot be read."""
    for opening, end, closers in _bracketed(text.text, wanted):
        start = opening.end()
        is_signature = end and _NAME.match(text.text, start) and text.text.endswith("None", start, end)
        if end and is_signature and _params(text, start, end, closers, typed_first=False) is None:
            yield _name(opening, text)
            return


def _name(opening: re.Match[str], text: Excerpt) -> Word:
    return Word(opening[1], text.span_of(*opening.span(1)))


def _bracketed(text: str, wanted: Callable[[str], bool]) -> Iterator[tuple[re.Match[str], int | None, dict[int, int]]]:
    """Each wanted `name(`, where it is closed, and where each bracket inside it is. No text is scanned twice."""
    closers: dict[int, int] = {}
    scanned = 0
    for opening in _OPENING.finditer(text) if "(" in text or "（" in text else ():
        if wanted(opening[1]):
            bracket = opening.end() - 1
            if bracket >= scanned:
                closers = _closers(text, bracket)
                scanned = closers.get(bracket, len(text))
            yield opening, closers.get(bracket), closers


def _closers(text: str, start: int) -> dict[int, int]:
    """From the bracket at `start` until that is closed. Full-width and plain brackets close each other."""
    closers, open_brackets = {}, []
    for token in _TOKEN.finditer(text, start):
        if token[0] in "([{（":
            open_brackets.append(token.start())
        elif token[0] in ")]}）":
            closers[open_brackets.pop()] = token.start()
            if not open_brackets:
                break
    return closers


def _pieces(text: str, start: int, end: int, closers: dict[int, int]) -> Iterator[tuple[int, int | None, int]]:
    """Where each piece starts, has its `=` and ends. A line end or a second `=` stands in for a missing comma."""
    position, equals = start, None
    while token := _TOKEN.search(text, position, end):
        position = closers.get(token.start(), token.end() - 1) + 1
        if token[0] in ",，\n" or token[0].startswith("#"):
            yield start, equals, token.start()
            start, equals = position, None
        elif token[0] == "=" and equals is None:
            equals = token.start()
        elif token[0] == "=" and (
            gap := _NEXT_KEYWORD.search(text, max((equals or 0) + 2, position - 100), token.start())
        ):
            yield start, equals, gap.start()
            start, equals = gap.end(), token.start()
    yield start, equals, end


def _params(
    text: Excerpt, start: int, end: int, closers: dict[int, int], typed_first: bool
) -> tuple[tuple[Parameter, ...], bool] | None:
    """The parameters, and whether `...` stands for more of them. None if the text is no list of parameters."""
    params: list[Parameter] = []
    partial, kind = False, ParameterKind.ORDINARY
    for first, equals, last in _pieces(text.text, start, end, closers):
        if filler := _FILLER.fullmatch(text.text, first, last):
            partial = partial or bool(filler[2])
            kind = ParameterKind.KEYWORD_ONLY if filler[1] == "*" else kind
            params = with_kind(params, ParameterKind.POSITIONAL_ONLY) if filler[1] == "/" else params
        elif params and (params[-1].default or params[-1].annotation) and _REMARK.fullmatch(text.text, first, last):
            continue
        elif param := _param(text, first, equals, last, typed_first, kind):
            params.append(param)
            kind = ParameterKind.KEYWORD_ONLY if param.stars == "*" else kind
        elif not (params and _DESCRIPTION.match(text.text, first, last)):
            return None
    if params and params[0].name in ("self", "cls"):
        del params[0]
    return tuple(params), partial


def _param(
    text: Excerpt, start: int, equals: int | None, end: int, typed_first: bool, kind: ParameterKind
) -> Parameter | None:
    before_default = end if equals is None else equals
    match = (_C_DECLARATION if typed_first else _NAME).match(text.text, start, before_default)
    if match is None or match[2] in ("None", "True", "False"):
        return None
    rest = text.text[match.end() : before_default]
    if rest and rest[0] not in ":：(（":
        return None
    emphasised = "*" in match[3] or text.text[start:end].rstrip().endswith("*")
    default = text.cut(end if equals is None else equals + 1, end).stripped(" \t`*")
    return Parameter(
        match[2].replace("\\", ""),
        default.text or None,
        ParameterKind(match[1].replace("\\", "")) if match[1] and not emphasised else kind,
        rest[1:].strip(" \t`*") or None if rest.startswith((":", "：")) else None,
        text.span_of(*match.span(2)),
        default.span if default.text else NOWHERE,
    )
