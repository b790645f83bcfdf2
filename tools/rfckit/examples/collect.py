"""Finds a document's examples, without running or importing anything."""

from rfckit.analysis.analysis import Analysis
from rfckit.analysis.code.blocks import CodeBlock
from rfckit.examples.model import Example, ExampleContext, ExampleKind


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
