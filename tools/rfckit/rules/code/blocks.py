"""The Python that an RFC's author answers for."""

from collections.abc import Iterator

from rfckit.analysis.python import PYTHON_LANGUAGES, ParsedCode, parse_block
from rfckit.documents.model import Code
from rfckit.rules.markup.fences import holds_opening_fence
from rfckit.rules.registry import Context


def own_python(context: Context) -> Iterator[ParsedCode]:
    """Not what is quoted from another framework, nor a block that has swallowed the prose after it."""
    for block in context.document.blocks:
        if not isinstance(block, Code) or block.language not in PYTHON_LANGUAGES or not block.closed:
            continue
        if not context.proposal.quotes(block.body.offset(0)) and not holds_opening_fence(block):
            yield parse_block(block)
