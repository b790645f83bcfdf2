"""Directives that hold code: `.. testcode:: group` in reST, and a fence labelled `{testcode} group` in MyST."""

import re
from collections.abc import Mapping
from types import MappingProxyType
from typing import NamedTuple

from rfckit.analysis.code.languages import language_of
from rfckit.documents.excerpt import Excerpt
from rfckit.patterns import lazy_pattern

SPHINX_TESTS = frozenset({"doctest", "testcode", "testoutput", "testsetup", "testcleanup"})
_NAMES_ITS_LANGUAGE = frozenset({"code-block", "code", "sourcecode", "code-tab", "code-cell"})
_HOLDS_PYTHON = frozenset({"testcode", "testsetup", "testcleanup", "plot", "ipython", "jupyter-execute"})
_HOLDS_TEXT = frozenset({"testoutput", "math", "raw", "parsed-literal", "literalinclude", "toctree", "index"})
_OPTION = lazy_pattern(r"[ \t]*:([\w-]+):(?:[ \t]+(.*)|$)")
_YAML_OPTIONS = lazy_pattern(r"---+[ \t]*\n(.*?\n)?---+[ \t]*(?:\n|\Z)", re.DOTALL)
_YAML_OPTION = lazy_pattern(r"""^([\w-]+):[ \t]*(["']?)(.*)\2[ \t]*$""", re.MULTILINE)


class CodeDirective(NamedTuple):
    name: str = ""  # "" for a block that stands in none
    argument: str = ""
    options: Mapping[str, str] = MappingProxyType({})

    @property
    def language(self) -> str | None:
        """The language of its content, or None if that is markup."""
        if self.name in _NAMES_ITS_LANGUAGE:
            return language_of(self.argument) or ("python" if self.name == "code-cell" else "")
        if self.name == "doctest":
            return "pycon"
        return "python" if self.name in _HOLDS_PYTHON else "text" if self.name in _HOLDS_TEXT else None


def split_options(below: Excerpt) -> tuple[dict[str, str], Excerpt]:
    """The options and the content in the lines below a directive's name. Blank lines between them are dropped."""
    text, position = below.text, 0
    options: dict[str, str] = {}
    if block := _YAML_OPTIONS.match(text):
        options, position = {name: value for name, _, value in _YAML_OPTION.findall(block[1] or "")}, block.end()
    name, margin = "", 0
    for line in text[position:].split("\n"):
        depth = len(line) - len(line.lstrip())
        if name and line.strip() and depth > margin:  # the value goes on
            options[name] += f" {line.strip()}"
        elif option := _OPTION.match(line):
            name, margin, options[option[1]] = option[1], depth, (option[2] or "").strip()
        elif line.strip():
            break
        else:
            margin = len(text)
        position += len(line) + 1
    return options, below.cut(min(position, len(text)))
