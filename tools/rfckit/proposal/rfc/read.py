"""Gathers an RFC's claims."""

from collections.abc import Sequence
from dataclasses import replace

from rfckit.documents.model import Document
from rfckit.documents.tree import Tree
from rfckit.profiles import Profile
from rfckit.proposal.metadata import read_metadata
from rfckit.proposal.model import Naming, Proposal, Signature
from rfckit.proposal.rfc.calls import read_calls
from rfckit.proposal.rfc.consensus import attributed, make_ballot, proposed_names, settle
from rfckit.proposal.rfc.head import head_namings
from rfckit.proposal.rfc.implementation import read_implementation
from rfckit.proposal.rfc.lists import read_parameter_lists
from rfckit.proposal.rfc.mentions import read_mentions
from rfckit.proposal.rfc.naming import file_key
from rfckit.proposal.rfc.passages import Passage, read_passages, voices_of
from rfckit.proposal.rfc.sections import read_sections
from rfckit.proposal.rfc.statements import Subject, read_statements, unreadable_statements
from rfckit.proposal.rfc.terms import foreign_params, read_terms
from rfckit.spelling import key_of


def read_rfc(document: Document, profile: Profile, tree: Tree) -> Proposal:
    metadata, voices = read_metadata(document), voices_of(profile)
    sections = tuple(read_sections(document, metadata.title))
    passages = list(read_passages(document, sections, voices))
    proposal = Proposal(
        metadata,
        sections,
        mentions=tuple(read_mentions(passages, profile)),
        calls=tuple(read_calls(passages, profile, voices)),
        quotations=tuple(each.block.span for each in passages if each.quoted),
    )
    subject = Subject(list(head_namings(metadata, profile)), file_key(document.source.path.stem))
    is_api_rfc = subject.namings or metadata.value("api") is not None or any(each.role == "naming" for each in sections)
    return _with_apis(proposal, document, passages, subject, profile, tree) if is_api_rfc else proposal


def _with_apis(
    proposal: Proposal, document: Document, passages: Sequence[Passage], subject: Subject, profile: Profile, tree: Tree
) -> Proposal:
    voices = voices_of(profile)
    written = read_statements(passages, subject, profile, voices)
    stated = [Naming(each.name, "signature", each.api) for each in written if each.form == "stated"]
    ballot = make_ballot([*subject.namings, *stated], subject.file, written, proposal.mentions, profile)
    namings = settle(ballot)
    names = proposed_names(namings, ballot)
    signatures = [attributed(each, namings, names, profile) for each in written]
    implementation = tuple(read_implementation(document, proposal.metadata, names, tree))
    return replace(
        proposal,
        names=tuple(names),
        proposes=_best_statements([*signatures, *implementation]),
        signatures=tuple(signatures),
        parameter_lists=tuple(read_parameter_lists(document.source, passages, signatures)),
        namings=tuple(namings),
        implementation=implementation,
        unreadable=tuple(unreadable_statements(passages, subject, profile)),
        terms=tuple(read_terms(passages, signatures, voices)) if signatures else (),
        foreign_params=foreign_params(passages, frozenset(key_of(each.api) for each in signatures))
        if signatures
        else frozenset(),
    )


def _best_statements(signatures: Sequence[Signature]) -> tuple[Signature, ...]:
    best: dict[str, Signature] = {}
    for form in ("stated", "definition"):
        for signature in signatures:
            if signature.form == form:
                best.setdefault(signature.api, signature)
    return tuple(best.values())
