"""Runs docutils as Sphinx would, but on the page's own text alone: no directive reads a file or a URL."""

import re
from collections.abc import Iterator
from copy import copy
from functools import cache
from itertools import islice
from typing import Any

from docutils import frontend, nodes, utils
from docutils.parsers import rst
from docutils.parsers.rst import states
from docutils.readers import standalone
from docutils.transforms import references

from rfckit.documents.model import Fault
from rfckit.documents.rest_directives import own_markup
from rfckit.language import Text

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


class PastLimitError(Exception):
    def __init__(self, line: int, most: int, unit: Text) -> None:
        self.line, self.text = line, Text(f"past the limit of {most:,} {unit.en}", f"{unit.zh}超过了 {most:,} 的上限")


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
            raise PastLimitError(line, MAX_PARAGRAPH, Text("characters in a paragraph", "一段的字符数"))
        return parse(text, line, *context)

    inliner.parse = limited
    inliner.implicit_inline = lambda text, line: [nodes.Text(text)] if text else []
    return inliner  # type: ignore[no-any-return]


class RestParse:
    def __init__(self, text: str) -> None:
        self.lines = _OTHER_LINE_ENDS.sub(" ", text).split("\n")
        if len(text) > MAX_CHARACTERS:
            raise PastLimitError(text.count("\n", 0, MAX_CHARACTERS) + 1, MAX_CHARACTERS, Text("characters", "字符数"))
        for number, line in enumerate(self.lines, 1):
            if number > MAX_LINES:
                raise PastLimitError(number, MAX_LINES, Text("lines", "行数"))
            if len(line.expandtabs()) > MAX_PARAGRAPH:
                raise PastLimitError(number, MAX_PARAGRAPH, Text("characters in a line", "一行的字符数"))
        if beyond := next(islice(_REFERENCE.finditer(text), MAX_REFERENCES, None), None):
            raise PastLimitError(text.count("\n", 0, beyond.start()) + 1, MAX_REFERENCES, Text("references", "引用数"))
        self.tree = utils.new_document("", copy(_settings()))
        self._messages: list[nodes.system_message] = []
        self._faults = 0
        self.tree.reporter.attach_observer(self._note)
        with own_markup():
            rst.Parser(rfc2822=bool(_PEP_HEADER.match(text)), inliner=_inliner()).parse(
                "\n".join(self.lines), self.tree
            )

    def _note(self, message: nodes.system_message) -> None:
        self._messages.append(message)
        self._faults += message["level"] > 1  # 1 is a mere remark
        if self._faults > MAX_FAULTS:
            raise PastLimitError(message.get("line") or 1, MAX_FAULTS, Text("faults in the markup", "标记错误数"))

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
