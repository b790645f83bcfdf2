"""Picks, from the candidates, the statements of what an RFC proposes."""

from collections.abc import Iterable, Sequence

from rfckit.profiles import Profile
from rfckit.proposal.model import Role, Signature
from rfckit.proposal.rfc.candidates import Candidate, Subject
from rfckit.proposal.rfc.naming import in_file_name, is_foreign, is_method, is_slip_for_package
from rfckit.spelling import key_of, last_part


class _Chosen:
    """The stated signatures so far, and the modules in which the RFC puts each name."""

    def __init__(self, subject: Subject, profile: Profile) -> None:
        self.profile = profile
        self.signatures: dict[Signature, None] = {}
        self.apis: set[str] = set()
        self.keys: set[str] = set()
        self._modules: dict[str, set[str]] = {}
        for naming in subject.namings:
            self._note_module(naming.dotted)

    def _note_module(self, name: str) -> None:
        if "." in name and not is_method(name, self.profile):
            self._modules.setdefault(key_of(name), set()).add(name.rpartition(".")[0])

    def add(self, signatures: Iterable[Signature]) -> None:
        for signature in signatures:
            self.signatures[signature] = None
            self.apis.add(signature.api)
            self.keys.add(key_of(signature.api))
            self._note_module(signature.api)

    def is_new(self, name: str) -> bool:
        return name not in self.apis and ("." in name or key_of(name) not in self.keys)

    def is_namesake(self, name: str) -> bool:
        """Such as the dense `paddle.sum` in the RFC for `paddle.sparse.sum`."""
        module, known = name.rpartition(".")[0], self._modules.get(key_of(name))
        if not module or not known or is_method(name, self.profile):
            return False
        return not any(each == module or each.endswith(f".{module}") for each in known)


def choose_statements(candidates: Sequence[Candidate], subject: Subject, profile: Profile) -> list[Signature]:
    """Each with its form. What is neither stated nor a definition is a sketch."""
    chosen = _Chosen(subject, profile)
    written = [each for each in candidates if each.signature.form != "definition"]
    own = [each for each in written if not each.quoted and not is_foreign(each.signature.api, profile)]
    chosen.add(each.signature for each in own if _presents_an_api(each, subject, profile))
    chosen.add(_pasted(written, own, subject, profile))
    _add_first_statements(own, ("naming", "design"), chosen, subject)
    for roles in (("front", "other"), ("overview",)):
        if not chosen.signatures:
            _add_first_statements(own, roles, chosen, subject)
    others = [
        signature if signature.form == "definition" else signature._replace(form="sketch")
        for signature, _, _, quoted in candidates
        if not quoted and signature not in chosen.signatures and not is_foreign(signature.api, profile)
        if (key_of(signature.api) in chosen.keys or subject.covers(signature.api))
        and not chosen.is_namesake(signature.api)
    ]
    return [*chosen.signatures, *others] or _public_definitions(candidates, subject)


def _presents_an_api(candidate: Candidate, subject: Subject, profile: Profile) -> bool:
    """Where the API is presented, any name in the package counts: it may be a second API, or a wrong name."""
    name = candidate.signature.api
    root = name.partition(".")[0]
    if candidate.role != "naming" or not candidate.presented:
        return False
    if "." not in name:
        return subject.covers(name)
    return (
        root == profile.package
        or is_slip_for_package(root, profile)
        or (root.islower() and in_file_name(name, subject.file))
    )


def _pasted(
    written: Sequence[Candidate], own: Sequence[Candidate], subject: Subject, profile: Profile
) -> list[Signature]:
    """Another framework's signature, standing where the RFC's own should and in want of it."""
    ours = {
        last_part(each.signature.api) for each in own if each.role == "naming" and subject.covers(each.signature.api)
    }
    return [
        signature
        for signature, role, presented, quoted in written
        if role == "naming" and presented and is_foreign(signature.api, profile) and subject.covers(signature.api)
        if last_part(signature.api) not in ours and not (quoted and ours)
    ]


def _add_first_statements(own: Sequence[Candidate], roles: tuple[Role, ...], chosen: _Chosen, subject: Subject) -> None:
    for signature, role, presented, _ in own:
        name = signature.api
        if role in roles and subject.covers(name) and chosen.is_new(name) and not chosen.is_namesake(name):
            in_passing = "." in name and (role == "naming" or not chosen.signatures)
            if in_passing or (presented and (role in ("naming", "front") or "." in name)):
                chosen.add([signature])


def _public_definitions(candidates: Sequence[Candidate], subject: Subject) -> list[Signature]:
    """An RFC that names no API proposes what its design defines."""
    definitions = (
        each.signature
        for each in candidates
        if each.signature.form == "definition" and each.presented and not each.quoted
    )
    return [] if subject.namings else [each for each in definitions if not last_part(each.api).startswith("_")]
