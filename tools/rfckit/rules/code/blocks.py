"""The Python that an RFC's author answers for."""

from collections.abc import Iterator

from rfckit.analysis.code.blocks import holds_opening_fence
from rfckit.analysis.python import ParsedCode
from rfckit.rules.registry import Context


def own_python(context: Context) -> Iterator[ParsedCode]:
    """Each block of Python, parsed, but for quotations and blocks whose missing fence lets prose into them."""
    for block in context.analysis.code_blocks:
        if block.is_own_python and block.code.closed and not holds_opening_fence(block.code):
            yield block.parsed
