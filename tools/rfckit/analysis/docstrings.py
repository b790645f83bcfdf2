"""Reads a Python file: each `def` or `class` whose docstring lists parameters, and that list."""

import ast
import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator

import griffe

from rfckit.analysis.entries import read_entry
from rfckit.analysis.fields import dataclass_signature
from rfckit.analysis.model import Entry, ParameterList, Proposal, Signature
from rfckit.analysis.python import defined_name, dotted_name, excerpt_of_node, parse_source, signature_of
from rfckit.documents.excerpt import Excerpt
from rfckit.documents.model import Document
from rfckit.documents.source import Span, display_path
from rfckit.errors import RfckitError
from rfckit.profiles.vocabulary import Vocabulary
from rfckit.spelling import closest, last_part, words_of

_Function = ast.FunctionDef | ast.AsyncFunctionDef

_GOOGLE = r"(?im)^([ \t]*+)<parameters.heading> ?:[ \t]*+\n(?:[ \t]*+\n)*+"
_NUMPY = r"(?m)^[ \t]*+<parameters.heading>[ \t]*+\n[ \t]*+---"
_SPHINX = re.compile(r"^[ \t]*+:param ", re.MULTILINE)
_ITEM = re.compile(r"[ \t]*+(?:- |(:param )(?:[^:\n]* )?)?[\\*`]*+([A-Za-z_]\w*+)[*`]*+[ \t]*+(?:[(:,/]|$)", re.ASCII)
# A line that a decorator replaces with further items: `%(axis)s`, `${LIKE}` or `{common}`.
_PLACEHOLDER = re.compile(r"^[ \t]*+(?:%(?:\(\w+\))?s|\$?\{[\w.]*\}|\$\w+)[ \t]*+$", re.MULTILINE)
_UNPACKED = re.compile(r"^[ \t]*+\(\w+(?:, ?\w+)+\)(?: :|[ \t]*+$)", re.MULTILINE)  # `(lu, piv)` for `lu_and_piv`
_GROUP = re.compile(r"[ \t]*+\w+(?:, ?\w+)+[ \t]*+(?::|$)", re.ASCII)  # the names of one item: `low, high`
_DOC = re.compile(r"\w*doc(?:s|string)?")
_NAME = re.compile(r"[A-Za-z_]\w*", re.ASCII)
_HALF_WIDTH = str.maketrans("：（），", ":(),")


def read_docstrings(document: Document, vocabulary: Vocabulary) -> Proposal:
    source = document.source
    tree, error, text = parse_source(source)
    if tree is None:
        where = f"{display_path(source.path)}:{error.lineno if error and error.lineno else 1}"
        raise RfckitError(
            f"{where}: not valid Python: {error.msg if error else ''}",
            f"{where}: 不是有效的 Python：{error.msg if error else ''}",
        )
    nodes = (node for node in ast.walk(tree) if isinstance(node, _Function | ast.ClassDef) and ast.get_docstring(node))
    found = [each for node in nodes for each in _parameter_lists(node, text, vocabulary)]
    found.sort(key=lambda each: each[1].span)
    signatures = dict.fromkeys(signature for signature, _ in found)
    return Proposal(signatures=tuple(signatures), parameter_lists=tuple(listed for _, listed in found))


def _parameter_lists(
    node: _Function | ast.ClassDef, text: Excerpt, vocabulary: Vocabulary
) -> Iterator[tuple[Signature, ParameterList]]:
    """The signature, with a list for each section, since "Other Parameters" has an order of its own.

    A section is held to the parameters that no other describes. Only the first is blamed for one that all lack.
    """
    function = _constructor(node) if isinstance(node, ast.ClassDef) else node
    fields = None if function else dataclass_signature(node, text)
    if not (signature := signature_of(function, text) if function else fields):
        return
    signature = signature._replace(name=defined_name(node, text), api=node.name)
    names = signature.param_names
    others = (_decorator_words(function or node) | _method_params(node)).difference(names)
    # As it is written, escapes and all, so that every character has its place.
    docstring = excerpt_of_node(node.body[0], text).stripped("rRuU").stripped("\"'")
    reader = _ItemReader(docstring, vocabulary)
    sections = [
        [each for each in section if _is_parameter(each, signature, vocabulary) and each.name.text not in others]
        for section in reader.sections()
    ]
    listed = [entry.name.text for section in sections for entry in section]
    if len(listed) > len(names) + 1 and set(listed).isdisjoint(names):
        return  # they are the parameters of something else, such as the function that it returns
    is_partial = reader.is_partial() or _may_add_items(function or node, names)
    mentioned = frozenset(names if is_partial else reader.leading)
    for section in filter(None, sections):
        span = Span(section[0].name.span.start, section[-1].description.span.end)
        elsewhere = set(listed).difference(each.name.text for each in section)
        rest = signature._replace(params=tuple(each for each in signature.params if each.name not in elsewhere))
        yield (
            signature,
            ParameterList(tuple(_comparable(each, signature) for each in section), span, (rest,), mentioned),
        )
        mentioned = frozenset(names)


def _constructor(node: ast.ClassDef) -> ast.FunctionDef | None:
    """None if the class inherits it, or if its `__new__` may hand any arguments to another class."""
    methods = {each.name: each for each in node.body if isinstance(each, ast.FunctionDef)}  # of overloads, the last
    return None if "__new__" in methods and methods["__new__"].args.kwarg else methods.get("__init__")


def _method_params(node: _Function | ast.ClassDef) -> set[str]:
    """A class's docstring may also describe how an instance is called, or what its public methods take."""
    methods = (each for each in node.body if isinstance(each, _Function) and isinstance(node, ast.ClassDef))
    public = (each for each in methods if each.name == "__call__" or not each.name.startswith("_"))
    return {each.arg for method in public for each in ast.walk(method.args) if isinstance(each, ast.arg)}


def _decorator_words(function: _Function | ast.ClassDef) -> set[str]:
    """A decorator that is given a name, as in `@alias("axis", "dim")`, may well accept it as a keyword."""
    nodes = (node for decorator in function.decorator_list for node in ast.walk(decorator))
    return {node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)}


def _may_add_items(function: _Function | ast.ClassDef, params: list[str]) -> bool:
    """Whether a decorator is named after the docstring or a parameter, as `@fill_doc` and `@with_axis` are."""
    names = (dotted_name(each.func if isinstance(each, ast.Call) else each) for each in function.decorator_list)
    words = {word for name in names for word in words_of(last_part(name))}
    return any(map(_DOC.fullmatch, words)) or not words.isdisjoint(params)


def _comparable(entry: Entry, signature: Signature) -> Entry:
    """The entry without a default that is only a word for the value, as in "Default: lower" for `lower=True`."""
    default = next((each.default for each in signature.params if each.name == entry.name.text), None) or ""
    word = entry.default.text.lower() if entry.default else ""
    is_word = word.isalpha() and word not in ("none", "true", "false")
    return entry._replace(default=None) if is_word and not default.endswith(("'", '"')) else entry


def _is_parameter(entry: Entry, signature: Signature, vocabulary: Vocabulary) -> bool:
    """False for an item on a former parameter, and for `Note: ...` that is indented too little and looks like one."""
    name = entry.name.text
    prose = name.istitle() or name.isupper() or name == "default"
    is_former = vocabulary.regex("(?i)<senses.alias>|<parameters.removed>").search(entry.description.text)
    if name in ("self", "cls") or (is_former and name not in signature.param_names):
        return False
    if signature.partial and name not in signature.param_names and not closest(name, signature.param_names):
        return False  # it may be a field of a base class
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
                group = _GROUP.match(line)
                for name in _NAME.findall(group[0]) if group else [item[2]]:
                    self.leading[name].append(number)

    def is_partial(self) -> bool:
        """Whether some parameters are described in another way than by an item under their own name."""
        refers = self.vocabulary.regex("(?i)<parameters.described-elsewhere>")
        return any(each.search(self.text) for each in (_PLACEHOLDER, _UNPACKED, refers))

    def sections(self) -> Iterator[list[Entry]]:
        title = self.numpy.search(self.text) or self.google.search(self.text) or _SPHINX.search(self.text)
        if title is None:
            return
        cursor = self.text.count("\n", 0, title.start())
        for names in self._listed(title):
            entries = []
            for places in (self.leading.get(name, []) for name in names):
                if (index := bisect_left(places, cursor)) < len(places):
                    cursor = self._end_of_item(places[index])
                    entries += self._entries_at(places[index], cursor)
            yield entries

    def _listed(self, title: re.Match[str]) -> Iterator[list[str]]:
        # griffe skips a section unless a blank line stands above its title and none below, and wants it at the margin.
        text = "Summary.\n\n" + self.google.sub(r"\n\1Args:\n", self.text[title.start() :])
        margin = len(title[0]) - len(title[0].lstrip())
        text = re.sub(rf"(?m)^[ \t]{{0,{margin}}}", "", text) + "\nEnd."
        style = griffe.Parser.numpy if title.re is self.numpy else griffe.Parser.google
        for section in griffe.parse(
            griffe.Docstring(text), griffe.Parser.sphinx if title.re is _SPHINX else style, warnings=False
        ):
            if isinstance(section, griffe.DocstringSectionParameters | griffe.DocstringSectionOtherParameters):
                yield [name[0] for each in section.value if (name := _NAME.search(each.name))]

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
