"""Finds a document's examples, without running or importing anything."""

from types import SimpleNamespace

from rfckit.analysis.analysis import Analysis
from rfckit.analysis.code.blocks import CodeBlock
from rfckit.analysis.model import Proposal
from rfckit.documents.model import Document
from rfckit.documents.tree import Tree
from rfckit.examples.model import Example, ExampleContext, ExampleKind
from rfckit.profiles import Profile


def examples_of(analysis: Analysis) -> list[Example]:
    """Every block of Python, in order. One that should not run has the reason in `skip`."""
    context = ExampleContext(analysis.implementation)
    examples: list[Example] = []
    for block in analysis.code_blocks:
        if not block.is_python:
            continue
        skip, code = _why_skipped(block), block.code
        previous = examples[-1] if examples and "continue" in block.markers else None
        if previous and previous.skip and not skip:
            skip = "continues a block that is skipped"
        examples.append(
            Example(analysis.source, code.span, code.body, _kind(block), len(examples), skip, "", context, previous)
        )
    return examples


def _kind(block: CodeBlock) -> ExampleKind:
    return block.role if block.role == "session" or block.role == "implementation" else "script"


def _why_skipped(block: CodeBlock) -> str:
    if "skip" in block.markers:
        return f"marked skip: {block.markers['skip']}" if block.markers["skip"] else "marked skip"
    return block.why_quotation or (block.why_sketch if block.role == "sketch" else "")


# The forms that bench and the site still call.
def find_examples(document: Document, proposal: Proposal, profile: Profile, tree: Tree) -> list[Example]:
    found = Analysis(document.source, SimpleNamespace(profile=profile), tree)  # type: ignore[arg-type]
    return examples_of(found)
