"""Holds the branch's code to the base's checks, so that a change cannot pass by weakening them."""

import ast
import contextlib
import difflib
from collections.abc import Sequence
from pathlib import Path

from rfckit.analysis.implementation import Implementation, ImplementationPart
from rfckit.analysis.python import parse_python
from rfckit.documents.excerpt import excerpt_of
from rfckit.documents.read import kind_of
from rfckit.documents.source import Source, Span, read_source
from rfckit.errors import RfckitError
from rfckit.examples.files import as_module
from rfckit.examples.model import Example, ExampleContext
from rfckit.findings import Text
from rfckit.gate.checkout import Checkout
from rfckit.gate.sides import Sides
from rfckit.gate.statements import DEFINITIONS
from rfckit.reports.findings.report import Notice


def branch_context(sides: Sides, checkout: Checkout, example: Example) -> ExampleContext | None:
    """In which the base's `example` meets the branch's code. None if that code was removed with the example."""
    file, (implementation, module, *_) = checkout.outside(example.source.path), example.context
    if module and not implementation.parts:
        home = _new_home(sides, file, example.source, example.line)
        return as_module(home, sides.project) if home else None
    blocks = (checkout.outside(part.source.path) for part in implementation.parts if part.block)
    rfc = next(blocks, None) if kind_of(file) == "python" else file
    found = branch_implementation(sides, checkout, rfc, implementation)
    return None if found is None else example.context._replace(implementation=found)


def branch_implementation(
    sides: Sides, checkout: Checkout, rfc: Path | None, old: Implementation
) -> Implementation | None:
    """What the head's version of `rfc` names, else the head's version of the file that the base's named.

    Whether the head still checks them plays no part. None if the RFC and its implementation are both gone.
    """
    new = None
    with contextlib.suppress(RfckitError):
        new = sides.head.read(read_source(sides.successor(rfc))).analysis.implementation if rfc else None
    if new and new.parts:
        return new._replace(names=tuple(dict.fromkeys([*old.names, *new.names])))
    with contextlib.suppress(RfckitError):
        if old.file and old.folder:
            part = ImplementationPart(read_source(sides.successor(checkout.outside(old.file.source.path))))
            return old._replace(parts=(part,), folder=checkout.outside(old.folder))
    return None if new is None and old.parts else Implementation(old.names)


def owner_of(source: Source, line: int) -> str:
    """The function or class, at the top of a Python file, that holds this line."""
    return next((name for name, lines in _definitions(source).items() if line in lines), "")


def _new_home(sides: Sides, file: Path, old: Source, line: int) -> Path | None:
    """The head's file that defines what held this line of the base's `file`."""
    owner, changed = owner_of(old, line), sorted(sides.change.added | sides.change.modified)
    for path in [sides.successor(file), *(path for path in changed if owner and path.suffix == ".py")]:
        with contextlib.suppress(RfckitError):
            if owner in ("", *_definitions(read_source(path))):
                return path
    return None


def _definitions(source: Source) -> dict[str, range]:
    tree = parse_python(excerpt_of(source, Span(0, len(source.text)))).tree or ast.Module([], [])
    nodes = (node for node in tree.body if isinstance(node, DEFINITIONS))
    return {node.name: range(node.lineno, (node.end_lineno or 0) + 1) for node in nodes}


def loosened(sides: Sides, place: tuple[str, int], subject: str, failure: Text, details: Sequence[str]) -> Notice:
    """`details` show how the check was edited, and how the base's version of it fails."""
    message = Text(
        f"the change weakens or removes a check that its code fails: {failure.en}",
        f"本次修改放宽或删除了一项检查，而修改后的代码无法通过该检查：{failure.zh}",
    )
    settings = [f"{name}: {how}" for name, how in sides.changed_settings.items()]
    return Notice(*place, "check-loosened", "error", message, "\n".join(filter(None, [*settings, *details])), subject)


def edits(old: str, new: str) -> str:
    """The lines that were removed and added."""
    lines = difflib.unified_diff(old.splitlines(), new.splitlines(), n=0)
    return "\n".join(f"{line[0]} {line[1:]}" for line in list(lines)[2:] if not line.startswith("@@"))
