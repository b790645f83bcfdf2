"""A reference implementation in the form that `remote.mount.mount` takes."""

import textwrap

from rfckit.analysis.implementation import ImplementationPart
from rfckit.documents.source import display_path


def implementation_payload(part: ImplementationPart) -> dict[str, object]:
    """A block is padded with blank lines, so that a traceback gives the RFC's line numbers."""
    source, block = part.source, part.block
    lines_above = source.position(block.span.start).line - 1 if block else 0
    return {
        "path": str(source.path.absolute()),
        "shown_as": display_path(source.path),
        "text": "\n" * lines_above + textwrap.dedent(block.text) if block else source.text,
        "block": block is not None,
        "names": part.names,
    }
