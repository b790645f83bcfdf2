"""Reads a Python file: each `def` or `class` whose docstring lists parameters, and that list."""

import ast
import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator

import griffe

from rfckit.analysis.entries import read_entry
from rfckit.analysis.model import Entry, ParameterList, Proposal, Signature
from rfckit.analysis.python import defined_name, excerpt_of_node, parse_python, signature_of
from rfckit.documents.excerpt import Excerpt, excerpt_of
from rfckit.documents.model import Document
from rfckit.documents.source import Span, display_path
from rfckit.errors import RfckitError
from rfckit.profiles.vocabulary import Vocabulary

_Function = ast.FunctionDef | ast.AsyncFunctionDef

_GOOGLE = r"(?im)^([ \t]*+)<parameters.heading> ?:[ \t]*+\n(?:[ \t]*+\n)*+"
_NUMPY = r"(?m)^[ \t]*+<parameters.heading>[ \t]*+\n[ \t]*+---"
_SPHINX = re.compile(r"^[ \t]*+:param ", re.MULTILINE)
_ITEM = re.compile(r"[ \t]*+(?:- |(:param )(?:[^:\n]* )?)?[\\*`]*+([A-Za-z_]\w*+)[*`]*+[ \t]*+(?:[(:,/]|$)", re.ASCII)
# A line that a decorator replaces with further items: `%(axis)s`, `${LIKE}` or `{common}`.
_PLACEHOLDER = re.compile(r"^[ \t]*+(?:%(?:\(\w+\))?s|\$?\{[\w.]*\}|\$\w+)[ \t]*+$", re.MULTILINE)
_NAME = re.compile(r"[A-Za-z_]\w*", re.ASCII)
_HALF_WIDTH = str.maketrans("：（），", ":(),")


def read_docstrings(document: Document, vocabulary: Vocabulary) -> Proposal:
    source = document.source
    tree, error, text = parse_python(excerpt_of(source, Span(0, len(source.text))))
    if tree is None:
        where = f"{display_path(source.path)}:{error.lineno if error and error.lineno else 1}"
        raise RfckitError(f"{where}: not valid Python: {error.msg if error else ''}")
    nodes = (node for node in ast.walk(tree) if isinstance(node, _Function | ast.ClassDef) and ast.get_docstring(node))
    lists = sorted(
        filter(None, (_parameter_list(node, text, vocabulary) for node in nodes)), key=lambda each: each.span
    )
    signatures = dict.fromkeys(signature for each in lists for signature in each.signatures)
    return Proposal(signatures=tuple(signatures), parameter_lists=tuple(lists))


def _parameter_list(node: _Function | ast.ClassDef, text: Excerpt, vocabulary: Vocabulary) -> ParameterList | None:
    function = _constructor(node) if isinstance(node, ast.ClassDef) else node
    if function is None:
        return None
    signature = signature_of(function, text)._replace(name=defined_name(node, text), api=node.name)
    aliases = _decorator_words(function).difference(signature.param_names)
    # As it is written, escapes and all, so that every character has its place.
    docstring = excerpt_of_node(node.body[0], text).stripped("rRuU").stripped("\"'")
    reader = _ItemReader(docstring, vocabulary)
    entries = tuple(
        entry
        for entry in reader.entries()
        if _is_parameter(entry, signature, vocabulary) and entry.name.text not in aliases
    )
    if not entries:
        return None
    span = Span(entries[0].name.span.start, entries[-1].description.span.end)
    mentioned = signature.param_names if _PLACEHOLDER.search(docstring.text) else reader.leading
    return ParameterList(entries, span, (signature,), frozenset(mentioned), frozenset(_call_inputs(node)))


def _constructor(node: ast.ClassDef) -> ast.FunctionDef | None:
    """None if the class inherits it. Of overloads, the last is the implementation."""
    methods = [each for each in node.body if isinstance(each, ast.FunctionDef) and each.name == "__init__"]
    return methods[-1] if methods else None


def _call_inputs(node: _Function | ast.ClassDef) -> Iterator[str]:
    for method in node.body:
        if isinstance(method, ast.FunctionDef) and method.name in ("forward", "__call__"):
            yield from (each.arg for each in ast.walk(method.args) if isinstance(each, ast.arg))


def _decorator_words(function: _Function) -> set[str]:
    """A decorator that is given a name, as in `@alias("axis", "dim")`, may well accept it as a keyword."""
    nodes = (node for decorator in function.decorator_list for node in ast.walk(decorator))
    return {node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)}


def _is_parameter(entry: Entry, signature: Signature, vocabulary: Vocabulary) -> bool:
    """False for an item on a former parameter, and for `Note: ...` that is indented too little and looks like one."""
    name = entry.name.text
    prose = name.istitle() or name.isupper() or name == "default"
    is_former = vocabulary.regex("(?i)<senses.alias>|<parameters.removed>").search(entry.description.text)
    if name in ("self", "cls") or (is_former and name not in signature.param_names):
        return False
    typed = entry.description.text.startswith(("(", "（"))
    return not prose or typed or any(name.lower() == param.name.lower() for param in signature.params)


class _ItemReader:
    """griffe says which parameters a docstring lists, but not where; each is then found among the lines."""

    def __init__(self, docstring: Excerpt, vocabulary: Vocabulary) -> None:
        self.docstring, self.vocabulary = docstring, vocabulary
        self.google, self.numpy = vocabulary.regex(_GOOGLE), vocabulary.regex(_NUMPY)
        self.text = docstring.text.translate(_HALF_WIDTH)
        self.lines = self.text.split("\n")
        self.starts = [0, *(match.end() for match in re.finditer("\n", self.text)), len(self.text) + 1]
        self.leading: dict[str, list[int]] = defaultdict(list)  # the lines that each name starts as an item would
        for number, line in enumerate(self.lines):
            if item := _ITEM.match(line):
                self.leading[item[2]].append(number)

    def entries(self) -> Iterator[Entry]:
        title = self.numpy.search(self.text) or self.google.search(self.text) or _SPHINX.search(self.text)
        if title is None:
            return
        cursor = self.text.count("\n", 0, title.start())
        for name in self._listed(title):
            places = self.leading.get(name, [])
            if (index := bisect_left(places, cursor)) < len(places):
                cursor = self._end_of_item(places[index])
                yield from self._entries_at(places[index], cursor)

    def _listed(self, title: re.Match[str]) -> Iterator[str]:
        # griffe skips a section unless a blank line stands above its title and none below, and wants it at the margin.
        text = "Summary.\n\n" + self.google.sub(r"\n\1Args:\n", self.text[title.start() :])
        margin = len(title[0]) - len(title[0].lstrip())
        text = re.sub(rf"(?m)^[ \t]{{0,{margin}}}", "", text) + "\nEnd."
        style = griffe.Parser.numpy if title.re is self.numpy else griffe.Parser.google
        for section in griffe.parse(
            griffe.Docstring(text), griffe.Parser.sphinx if title.re is _SPHINX else style, warnings=False
        ):
            if isinstance(section, griffe.DocstringSectionParameters | griffe.DocstringSectionOtherParameters):
                yield from (name[0] for each in section.value if (name := _NAME.search(each.name)))

    def _end_of_item(self, first: int) -> int:
        depth, end = _indentation(self.lines[first]), first + 1
        while end < len(self.lines) and (not self.lines[end].strip() or _indentation(self.lines[end]) > depth):
            end += 1
        return end

    def _entries_at(self, first: int, end: int) -> list[Entry]:
        item = self.docstring.cut(self.starts[first], self.starts[end] - 1)
        return read_entry(item.stripped(" \t\n-"), self.vocabulary)


def _indentation(line: str) -> int:
    return len(line.expandtabs()) - len(line.expandtabs().lstrip())
