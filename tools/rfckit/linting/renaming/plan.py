"""All the places of one parameter: in an RFC's prose, code and blocks, and in its reference implementation."""

import re
from typing import NamedTuple

from rfckit.analysis.model import is_within
from rfckit.analysis.python import ParsedCode, parse_source
from rfckit.documents.model import Heading, Table, inlines_of
from rfckit.documents.source import Edit, Source, Span
from rfckit.findings import Text
from rfckit.linting.renaming.blocks import places_in_block
from rfckit.linting.renaming.callees import Callees
from rfckit.linting.renaming.code import ParameterUses, Places
from rfckit.linting.renaming.headings import link_to_heading
from rfckit.rules.registry import Context

_RUNNING = ("implementation", "session", "script")


class Plan(NamedTuple):
    places: dict[Source, Places]  # the RFC's first
    running: set[Span]  # those of the RFC at which code works today, and would fail if only some were renamed

    def obstacle(self, new: str) -> Text | None:
        """Why the code might not run as before, if every place were given the name `new`."""
        for source, places in self.places.items():
            for offset, why in places.problems:
                place = f"{source.path.name}:{source.position(offset).line}"
                return Text(f"{place}: {why.en}", f"{place}: {why.zh}")
        return name_in_use(new) if any(new in places.neighbours for places in self.places.values()) else None


def name_in_use(name: str) -> Text:
    return Text(f"the name `{name}` is already in use there", f"名称 `{name}` 已被使用")


def parameter_names(rfc: Context) -> set[str]:
    signatures = (*rfc.proposal.signatures, *rfc.proposal.implementation)
    return {name for signature in signatures for name in signature.param_names}


def plan_rename(rfc: Context, name: str) -> Plan:
    """The table of names knows prose and signatures. Inside a definition, Python's scopes decide."""
    analysis, implementation = rfc.analysis, rfc.analysis.implementation
    files = [part.source for part in implementation.parts if part.block is None]
    parsed = {file: parse_source(file) for file in files}
    blocks = [block for block in analysis.code_blocks if block.role in _RUNNING]

    uses, own = _uses(rfc, name, [*parsed.values(), *(block.parsed for block in blocks)]), Places()
    places = {analysis.source: own} | {file: Places() for file in files}
    for file, code in parsed.items():
        uses.in_code(code, places[file])
    for block in blocks:
        if block.parsed.tree or block.role == "implementation":
            uses.in_code(block.parsed, own)
    for block in analysis.code_blocks:
        if block.markers.keys() & {"verify", "bench"}:
            places_in_block(block.code.body, uses, own)
    running = own.spans.copy() if uses.is_in_running_code else set()
    _add_statements(rfc, name, own)
    for source, found in places.items():  # before Python 3.12, a name in some f-strings has a wrong position
        found.problems += [(span.start, uses.unfollowed()) for span in found.spans if source[span] != name]
    if link := link_to_heading(rfc, [Edit(span, "renamed") for span in own.spans]):
        own.problems.append((0, Text(f"{link} links to a heading with `{name}`", f"{link} 链接到了含 `{name}` 的标题")))
    notes = rfc.project.settings.verify.api
    if any(re.search(rf"\b{name}\b", repr(notes[api])) for api in notes.keys() & implementation.names):
        own.problems.append((0, Text(f"the settings use `{name}` too", f"配置文件中也用到了 `{name}`")))
    return Plan(places, running)


def _uses(rfc: Context, name: str, code: list[ParsedCode]) -> ParameterUses:
    names, file = rfc.analysis.implementation.names, rfc.analysis.implementation.file
    callees = Callees(names, rfc.project.profile, file.source.path.stem if file else None)
    return ParameterUses(name, callees, [tree for tree, _, _ in code if tree], rfc.catalogue)


def _add_statements(rfc: Context, name: str, own: Places) -> None:
    """The places in prose, and in sketches of code. Those do not run, so nothing in them is an obstacle."""
    for block in rfc.analysis.code_blocks:
        is_aside = is_within(rfc.proposal.asides, block.code.span.start)
        if block.role == "sketch" and block.is_python and not (block.in_quotation or is_aside):
            _uses(rfc, name, [block.parsed]).in_code(block.parsed, sketch := Places(scopes=own.scopes))
            own.spans |= sketch.spans - {Span(offset, offset + len(name)) for offset, _ in sketch.problems}
    own.spans |= {span for span in rfc.names.places(name) if not any(scope.holds(span.start) for scope in own.scopes)}
    blocks = (block for block in rfc.document.blocks if isinstance(block, Heading | Table))
    marked = (code for block in blocks for inline in inlines_of(block) for code in inline.code_spans)
    own.spans |= {code.span for code in marked if code.text == name and not rfc.proposal.quotes(code.span.start)}


def completed_rename(rfc: Context, edits: tuple[Edit, ...]) -> tuple[Edit, ...] | None:
    """A fix's edits, with the further places of the parameter that they rename. None if they would break code."""
    source, spans = rfc.analysis.source, {edit.span for edit in edits}
    changes = {(rfc.names.meant(source[span]), text) for span, text in edits}
    spellings = {source[span] for span in spans}
    old = min(spellings) if len(spellings) == 1 else min(changes)[0]
    if len(changes) != 1 or old not in rfc.once(parameter_names):
        return edits
    plan, new = plan_rename(rfc, old), edits[0].text
    if plan.running and plan.running.isdisjoint(spans):
        return edits  # they change only what the RFC says of its code
    own, *others = plan.places.values()
    if spans.issuperset(rfc.names.places(old)) and not plan.obstacle(new) and not any(file.spans for file in others):
        return tuple(Edit(span, new) for span in sorted(spans | own.spans))
    return None if plan.running else edits
