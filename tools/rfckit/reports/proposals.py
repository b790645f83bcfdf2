"""What documents propose, for `rfckit show`."""

import json
from collections.abc import Iterator, Sequence

from rfckit.analysis.model import Proposal, Signature
from rfckit.documents.source import Source, display_path
from rfckit.language import Language, Text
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
                    "name": _name(signature, proposal),
                    "params": signature.param_names,
                    "line": source.position(signature.name.span.start).line,
                }
                for signature in proposal.proposes
            ],
        }
        for source, proposal in shown
    ]
    return json.dumps({"documents": documents}, ensure_ascii=False, indent=2)


def as_text(shown: Shown, language: Language) -> str:
    return "\n".join(harmless(line) for source, proposal in shown for line in _lines(source, proposal, language))


def _lines(source: Source, proposal: Proposal, language: Language) -> Iterator[str]:
    yield display_path(source.path)
    for signature in proposal.proposes:
        line = source.position(signature.name.span.start).line
        call = f"{_name(signature, proposal)}({printed(signature.params)})"
        yield Text(f"  {call}  (line {line})", f"  {call}  （第 {line} 行）").in_language(language)
    with_signature = {signature.api for signature in proposal.proposes}
    for name in proposal.names:
        if name not in with_signature:
            yield Text(f"  {name}  (no signature found)", f"  {name}  （未找到签名）").in_language(language)
    if not proposal.names and not proposal.proposes:
        yield Text("  proposes no API", "  没有提出 API").in_language(language)


def _name(signature: Signature, proposal: Proposal) -> str:
    """As the signature itself has it, even where the rest of the RFC overrules that."""
    written = (naming.dotted for naming in proposal.namings if naming.name == signature.name and "." in naming.dotted)
    return next(written, signature.api)
