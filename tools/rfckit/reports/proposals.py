"""What documents propose, for `rfckit show`."""

import json
from collections.abc import Iterator, Sequence

from rfckit.analysis.model import Proposal, Signature
from rfckit.documents.source import Source, display_path
from rfckit.reports.terminal import harmless
from rfckit.signatures.printing import printed

Shown = Sequence[tuple[Source, Proposal]]


def as_json(shown: Shown) -> str:
    documents = [
        {
            "path": display_path(source.path),
            "names": proposal.names,
            "proposes": [
                {
                    "name": _name(each, proposal),
                    "params": each.param_names,
                    "line": source.position(each.name.span.start).line,
                }
                for each in proposal.proposes
            ],
        }
        for source, proposal in shown
    ]
    return json.dumps({"documents": documents}, ensure_ascii=False, indent=2)


def as_text(shown: Shown) -> str:
    return "\n".join(harmless(line) for source, proposal in shown for line in _lines(source, proposal))


def _lines(source: Source, proposal: Proposal) -> Iterator[str]:
    yield display_path(source.path)
    for signature in proposal.proposes:
        line = source.position(signature.name.span.start).line
        yield f"  {_name(signature, proposal)}({printed(signature.params)})  (line {line})"
    with_signature = {signature.api for signature in proposal.proposes}
    yield from (f"  {name}  (no signature found)" for name in proposal.names if name not in with_signature)
    if not proposal.names and not proposal.proposes:
        yield "  proposes no API"


def _name(signature: Signature, proposal: Proposal) -> str:
    """As the signature itself has it, even where the rest of the RFC overrules that."""
    written = (each.dotted for each in proposal.namings if each.name == signature.name and "." in each.dotted)
    return next(written, signature.api)
