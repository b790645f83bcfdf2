"""Checks the edits of `--update` by parsing the edited file, in which only the expected output may differ."""

import ast
import codecs
import io
import tokenize
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from rfckit.analysis.code.traits import PROMPT
from rfckit.analysis.python import parse_python
from rfckit.documents.excerpt import excerpt_of
from rfckit.documents.model import Code
from rfckit.documents.read import kind_of, read_document
from rfckit.documents.source import Edit, Source, Span
from rfckit.errors import RfckitError
from rfckit.examples.directives import Malformed
from rfckit.examples.files import examples_in
from rfckit.examples.mismatch import Mismatch
from rfckit.examples.model import Example
from rfckit.examples.rewriting import CANNOT_WRITE, NotUpdated, edit_for, new_rows
from rfckit.examples.steps import read_program
from rfckit.project import Project
from rfckit.settings.doctest import Style


class Rewrite(NamedTuple):
    example: Example
    edits: list[Edit]
    wants: dict[int, str]  # the new output, by the line of its statement


def plan_rewrite(example: Example, mismatches: Sequence[Mismatch], project: Project) -> Rewrite:
    """Raises `NotUpdated`."""
    if not example.editable:
        raise NotUpdated(CANNOT_WRITE)
    edits, wants = [], {}
    for mismatch in mismatches:
        rows = new_rows(mismatch, keeps_blank_lines=project.settings.doctest.style != "default")
        wants[mismatch.step.line] = want = "\n".join(rows)
        is_prompt = example.kind == "session" and PROMPT.search(want)
        if is_prompt or (not want.isascii() and _declares_other_encoding(example.source)):
            raise NotUpdated(CANNOT_WRITE)
        written = [row.replace("\\", "\\\\") for row in rows] if example.has_escapes else rows
        edits.append(edit_for(example.source, mismatch, written))
    return Rewrite(example, edits, wants)


class EditedFile:
    def __init__(self, source: Source, project: Project) -> None:
        self._source, self._project = source, project
        self._outline, self._examples = _outline(source), own_examples(source, project)

    def read_again(self, rewrites: dict[int, Rewrite]) -> dict[int, Example]:
        """The examples after their rewrites, under the same keys. A rewrite that changes anything else is left out.

        All rewrites are tried together. If that fails, a bisection finds the bad ones.
        """
        if (examples := self._read_with(rewrites)) is not None or len(rewrites) < 2:
            return examples or {}
        items, middle = list(rewrites.items()), len(rewrites) // 2
        harmless = self.read_again(dict(items[:middle])) | self.read_again(dict(items[middle:]))
        return self._read_with({key: rewrites[key] for key in harmless}) or {}

    def _read_with(self, rewrites: dict[int, Rewrite]) -> dict[int, Example] | None:
        style = self._project.settings.doctest.style
        by_index = {rewrite.example.index: rewrite for rewrite in rewrites.values()}
        try:
            edited = self._source.edited(edit for rewrite in rewrites.values() for edit in rewrite.edits)
            examples = own_examples(edited, self._project)
            if len(examples) != len(self._examples) or _outline(edited) != self._outline:
                return None
            for old, new in zip(self._examples, examples, strict=True):
                if rewrite := by_index.get(old.index):
                    if _steps(new, style, {}) != _steps(old, style, rewrite.wants):
                        return None
                elif _texts(new) != _texts(old):
                    return None
        except (RfckitError, Malformed):
            return None
        return {key: replace(examples[old.index], context=old.context) for key, (old, _, _) in rewrites.items()}


def own_examples(source: Source, project: Project) -> list[Example]:
    """The examples in the file itself, without those of its reference implementation, ordered by index."""
    examples = (example for example in examples_in(source, project) if example.source.path == source.path)
    return sorted(examples, key=lambda example: example.index)


def _declares_other_encoding(source: Source) -> bool:
    """Whether Python would read the file as something else than the UTF-8 that we write."""
    if kind_of(source.path) != "python":
        return False
    encoding, _ = tokenize.detect_encoding(io.BytesIO(source.text[:1000].encode()).readline)
    return not codecs.lookup(encoding).name.startswith("utf-8")


def _outline(source: Source) -> list[object]:
    """The kinds of a document's blocks and whether its fences are closed, or the shape of a Python file."""
    if kind_of(source.path) != "python":
        blocks = read_document(source).blocks
        return [block.closed if isinstance(block, Code) else type(block) for block in blocks]
    tree = parse_python(excerpt_of(source, Span(0, len(source.text)))).tree
    return [type(node) for node in ast.walk(tree)] if tree else []


def _texts(example: Example) -> list[str]:
    return [example.code.text, *(output.text.text for output in example.outputs)]


def _steps(example: Example, style: Style, wants: dict[int, str]) -> list[tuple[str, list[str], str]]:
    """Each statement with its output and the prose below it. `wants` replaces the output of those at its lines."""
    steps = read_program(example, style).steps
    return [(step.code, wants.get(step.line, step.want or "").split(), step.prose) for step in steps]
