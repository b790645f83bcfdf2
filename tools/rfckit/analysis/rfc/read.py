"""Gathers an RFC's claims."""

from collections.abc import Sequence

from msgspec.structs import replace

from rfckit.analysis.implementation import implementation_signatures
from rfckit.analysis.metadata import read_metadata
from rfckit.analysis.model import Naming, Proposal, Signature, is_within
from rfckit.analysis.rfc.asides import read_asides
from rfckit.analysis.rfc.attribution import attributed
from rfckit.analysis.rfc.calls import read_calls
from rfckit.analysis.rfc.candidates import Topic, read_candidates, unreadable_signatures
from rfckit.analysis.rfc.consensus import Ballot
from rfckit.analysis.rfc.definitions import presented_definitions
from rfckit.analysis.rfc.head import head_namings, introduced_names
from rfckit.analysis.rfc.lists import read_parameter_lists
from rfckit.analysis.rfc.mentions import read_mentions
from rfckit.analysis.rfc.naming import file_subject
from rfckit.analysis.rfc.operators import read_operators
from rfckit.analysis.rfc.passages import Passage, read_passages
from rfckit.analysis.rfc.sections import read_sections
from rfckit.analysis.rfc.selection import choose_statements, overloaded_apis
from rfckit.analysis.rfc.terms import foreign_signatures, read_method_params, read_terms, read_variables
from rfckit.documents.model import Code, Document
from rfckit.documents.tree import Tree
from rfckit.profiles import Profile
from rfckit.spelling import key_of


def read_rfc(document: Document, profile: Profile, tree: Tree) -> Proposal:
    metadata = read_metadata(document, profile.vocabulary)
    sections = tuple(read_sections(document, metadata.title, profile.vocabulary))
    if not profile.package:  # then there is no API to propose
        return Proposal(metadata, sections)
    passages = list(read_passages(document, sections, profile))
    proposal = Proposal(
        metadata,
        sections,
        mentions=tuple(read_mentions(passages, profile)),
        quotations=tuple(each.block.span for each in passages if each.quoted),
        asides=tuple(read_asides(passages)),
    )
    head, file = head_namings(metadata, profile), file_subject(document.source.path.stem)
    if not head and metadata.value("api") is None and not any(_may_present(each) for each in passages):
        # An article, or a design that is not about an API.
        calls = tuple(read_calls(document.source, passages, (), (), profile))
        return replace(proposal, calls=calls, terms=tuple(read_terms(passages, (), (), profile)) if calls else ())
    keys = frozenset({key_of(file), *(key_of(each.dotted) for each in head)} - {""})
    goals = frozenset(key_of(each.name.text) for each in proposal.mentions if each.role == "overview")
    topic = Topic(head, file, keys, goals)
    return _with_apis(proposal, document, passages, topic, profile, tree)


def _may_present(passage: Passage) -> bool:
    """Whether it can present an API that the title does not name: under a heading that says so, or by defining it."""
    defines = isinstance(passage.block, Code) and passage.role == "design" and "def " in passage.block.body.text
    return passage.role == "naming" or defines


def _with_apis(
    proposal: Proposal, document: Document, passages: Sequence[Passage], topic: Topic, profile: Profile, tree: Tree
) -> Proposal:
    candidates = list(read_candidates(document.source, passages, topic, profile))
    written = choose_statements(candidates, topic, profile)
    if not written and not topic.namings:
        written = presented_definitions(candidates, passages, proposal, document.source, profile)
    keys = topic.keys.union(key_of(each.api) for each in written)
    written = sorted([*written, *read_operators(passages, keys)], key=lambda each: each.span)
    stated = [Naming(each.name, "signature", each.api) for each in written if each.form == "stated"]
    introduced = (
        [] if topic.namings or stated else introduced_names(document.source, written, proposal.mentions, profile)
    )
    ballot = Ballot([*topic.namings, *stated, *introduced], topic.file, written, proposal.mentions, profile)
    namings = ballot.settled()
    names = ballot.proposed_names(namings)
    signatures = attributed(written, namings, names, profile)
    implementation = tuple(implementation_signatures(document, proposal.metadata, names, tree))
    proposes = _best_statements([*signatures, *implementation], names)
    declared = {name for each in proposes for name in each.param_names}
    calls = read_calls(document.source, passages, names, declared, profile)
    kept = {each.span for each in signatures}
    dropped = [each for each in candidates if each.aside and each.signature.span not in kept]
    shown = (each.signature.span for each in dropped if not is_within(proposal.asides, each.signature.span.start))
    asides = sorted([*proposal.asides, *shown])
    rivals = {each.signature for each in dropped if each.presented}
    stated_at = {each.name.span.start for each in stated}
    return replace(
        proposal,
        calls=tuple(each for each in calls if each.span.start not in stated_at),  # in code, a signature is a call
        asides=tuple(asides),
        names=tuple(names),
        proposes=proposes,
        signatures=tuple(signatures),
        overloaded=frozenset(overloaded_apis(document.source, signatures, profile)),
        parameter_lists=tuple(read_parameter_lists(document.source, passages, signatures, rivals, profile)),
        namings=tuple(namings),
        implementation=implementation,
        unreadable=tuple(unreadable_signatures(passages, topic, signatures, profile)),
        terms=tuple(read_terms(passages, signatures, asides, profile)),
        variables=read_variables(passages),
        method_params=read_method_params(passages, names),
        foreign_signatures=tuple(foreign_signatures(passages, keys)) if signatures else (),
    )


def _best_statements(signatures: Sequence[Signature], names: Sequence[str]) -> tuple[Signature, ...]:
    best: dict[str, Signature] = {}
    named = set(names)
    for form in ("stated", "definition", "sketch"):
        for signature in (each for each in signatures if each.form == form):
            if form != "sketch" or (signature.api in named and "." in signature.name.text):
                best.setdefault(signature.api, signature)
    return tuple(best.values())
