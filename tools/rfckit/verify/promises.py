"""What an RFC's text gives the laws: calls to start from, and the dtypes, choices and modes that it promises."""

import ast
import contextlib
import re
from collections.abc import Iterator

from rfckit.analysis.analysis import Analysis
from rfckit.analysis.model import Entry, Signature
from rfckit.spelling import last_part
from rfckit.verify.model import Promises
from rfckit.verify.remote.docstrings import listed_aliases, listed_dtypes
from rfckit.workers.blocks import read_block
from rfckit.workers.workloads import BenchBlock

_MOST_BENCH_CALLS = 3
_TYPES = re.compile(r"[\s`*:：]*[(（]([^)）]*)")
_QUOTED = re.compile(r"""['"‘“]([A-Za-z][\w-]{0,24})['"’”]""")


def read_promises(analysis: Analysis, api: str) -> Promises:
    entries = {entry.name.text: entry for entry in _entries(analysis, api)}
    signature = next((stated for stated in analysis.proposal.proposes if stated.api == api), None)
    first = entries.get(signature.params[0].name) if signature and signature.params else None
    choices = {name: tuple(dict.fromkeys(_QUOTED.findall(entry.description.text))) for name, entry in entries.items()}
    positive = analysis.project.profile.vocabulary.regex("(?i)<promises.positive>")
    marker = analysis.project.profile.vocabulary.regex("<promises.alias>").pattern
    aliases = {name: listed_aliases(name, entry.description.text, marker) for name, entry in entries.items()}
    return Promises(
        examples=tuple(_examples(analysis)) or tuple(_bench_calls(analysis))[:_MOST_BENCH_CALLS],
        dtypes=_dtypes(analysis, f"{first.types}. {first.description.text}") if first else (),
        choices={name: words for name, words in choices.items() if len(words) > 1},
        dynamic_only=_is_dynamic_only(analysis),
        defaults=dict(_defaults(signature)) if signature else {},
        positive=tuple(name for name, entry in entries.items() if positive.search(entry.description.text)),
        types={name: types for name, entry in entries.items() if (types := _types(entry))},
        aliases={name: found for name, found in aliases.items() if found},
    )


def _types(entry: Entry) -> str:
    in_brackets = _TYPES.match(entry.description.text)
    return entry.types or (in_brackets[1] if in_brackets else "")


def _defaults(signature: Signature) -> Iterator[tuple[str, str]]:
    """The parameters whose default is a flag, a number, a word or None, each with that as source."""
    for parameter in signature.params:
        with contextlib.suppress(ValueError, SyntaxError, TypeError):
            if isinstance(value := ast.literal_eval(parameter.default or ""), int | float | str | None):
                yield parameter.name, repr(value)


def _examples(analysis: Analysis) -> Iterator[str]:
    """The author's own code that uses a proposed name, without prompts. A block includes those it continues."""
    names = "|".join(re.escape(last_part(name)) for name in analysis.implementation.names)
    use, definition = re.compile(rf"\b(?:{names})\b"), re.compile(rf"\b(?:def|class) +(?:{names})\b")
    chain: list[str] = []
    for block in analysis.code_blocks:
        if block.role in ("session", "script", "sketch") and "skip" not in block.markers:
            text = block.parsed.text.text
            chain = [*chain, text] if "continue" in block.markers else [text]
            if block.parsed.tree and use.search(text) and not definition.search(text):
                yield "\n".join(chain)


def _bench_calls(analysis: Analysis) -> Iterator[str]:
    """The reference's call in each bench case, as an example. A wrong block is left for `rfckit bench` to report."""
    for block in (block.code for block in analysis.code_blocks if "bench" in block.markers):
        try:
            declared = read_block(block, analysis.source, BenchBlock)
        except ValueError:
            continue
        own = declared.implementations.get("reference", "")
        for case in declared.cases:
            inputs = (
                f"{name} = as_tensor(np.random.uniform({spec.low}, {spec.upper}, {spec.shape}).astype({spec.dtype!r}))"
                for name, spec in case.inputs.items()
            )
            arguments = (f"{name} = {value!r}" for name, value in case.arguments.items())
            yield "\n".join([*arguments, *inputs, *([own] if isinstance(own, str) else [own.setup, own.call])])


def _entries(analysis: Analysis, api: str) -> Iterator[Entry]:
    for listing in analysis.proposal.parameter_lists:
        if any(signature.api == api for signature in listing.signatures):
            yield from listing.entries


def _dtypes(analysis: Analysis, description: str) -> tuple[str, ...]:
    restriction = analysis.project.profile.vocabulary.regex(r"(?i)<promises.restriction>[^。；;.]*")
    # Chinese letters count as part of a word, which would hide a dtype that touches one.
    return listed_dtypes(re.sub(r"[^\x00-\x7f]", " ", restriction.sub("", description)))


def _is_dynamic_only(analysis: Analysis) -> bool:
    phrase, proposal = analysis.project.profile.vocabulary.regex("(?i)<promises.dynamic-only>"), analysis.proposal
    own = (section.span for section in proposal.sections if section.role in ("naming", "design", "tests"))
    found = (match for span in own for match in phrase.finditer(analysis.source.text, *span))
    return any(not proposal.quotes(match.start()) for match in found)
