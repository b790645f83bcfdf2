"""Picks, from the candidates, the statements of what an RFC proposes."""

from collections.abc import Iterable, Iterator, Sequence

from rfckit.analysis.model import Role, Signature
from rfckit.analysis.rfc.candidates import Candidate, Topic
from rfckit.analysis.rfc.naming import in_file_name, in_package, is_foreign, is_method, is_slip_for_package
from rfckit.documents.source import Source
from rfckit.profiles import Profile
from rfckit.spelling import key_of, last_part, module_of


class _Chosen:
    """The stated signatures so far, and the modules in which the RFC puts each name."""

    def __init__(self, topic: Topic, profile: Profile) -> None:
        self.profile = profile
        self.signatures: dict[Signature, None] = {}
        self.apis: set[str] = set()
        self.keys: set[str] = set()
        self._modules: dict[str, set[str]] = {}
        for naming in topic.namings:
            self._note_module(naming.dotted)

    def _note_module(self, name: str) -> None:
        if "." in name and not is_method(name, self.profile):
            self._modules.setdefault(key_of(name), set()).add(module_of(name))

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
        module, known = module_of(name), self._modules.get(key_of(name))
        if not module or not known or is_method(name, self.profile):
            return False
        return not any(each == module or each.endswith(f".{module}") for each in known)


def choose_statements(candidates: Sequence[Candidate], topic: Topic, profile: Profile) -> list[Signature]:
    """Each with its form. What is neither stated nor a definition is a sketch."""
    chosen = _Chosen(topic, profile)
    candidates = _without_background(candidates, topic, profile)
    own = [each for each in candidates if each.signature.form != "definition" and _is_own(each, profile)]
    chosen.add(each.signature for each in own if _presents_an_api(each, topic, profile))
    chosen.add(_pasted(candidates, topic, profile))
    _add_statements(own, ("naming", "design"), chosen, topic)
    for roles in (("front", "other"), ("overview",)):
        if not chosen.signatures:
            _add_statements(own, roles, chosen, topic)
    others = [
        each.signature if each.signature.form == "definition" else each.signature._replace(form="sketch")
        for each in candidates
        if _is_own(each, profile) and _restates(each.signature, chosen, topic)
    ]
    return [*chosen.signatures, *others]


def _without_background(candidates: Sequence[Candidate], topic: Topic, profile: Profile) -> list[Candidate]:
    """Not the APIs that the design builds on, an aside on one that it states, or a test's own version of it."""
    presented = [each.signature for each in candidates if each.presented and not each.aside]
    stated_anew = {key_of(each.api) for each in presented}
    covered = (each for each in presented if topic.covers(each.api) and not is_foreign(each.api, profile))
    first = next(covered, None)

    def is_background(candidate: Candidate) -> bool:
        signature, api = candidate.signature, candidate.signature.api
        if candidate.aside:
            return key_of(api) in stated_anew or not topic.covers(api)
        if signature.form == "definition":
            return candidate.role == "tests"
        comes_later = first is not None and first.span < signature.span
        return comes_later and not (topic.covers(api) or is_method(api, profile) or topic.is_akin(api))

    return [each for each in candidates if not is_background(each)]


def _is_own(candidate: Candidate, profile: Profile) -> bool:
    return not candidate.quoted and not is_foreign(candidate.signature.api, profile)


def _restates(signature: Signature, chosen: _Chosen, topic: Topic) -> bool:
    is_proposed = key_of(signature.api) in chosen.keys or topic.covers(signature.api)
    return is_proposed and signature not in chosen.signatures and not chosen.is_namesake(signature.api)


def _presents_an_api(candidate: Candidate, topic: Topic, profile: Profile) -> bool:
    """Where the API is presented, any name in the package counts: it may be a second API, or a wrong name."""
    name = candidate.signature.api
    root = name.partition(".")[0]
    if candidate.role != "naming" or not candidate.presented:
        return False
    if "." not in name:
        return topic.covers(name)
    is_ours = root == profile.package or is_slip_for_package(root, profile)
    return is_ours or (root.islower() and in_file_name(name, topic.file))


def _pasted(candidates: Sequence[Candidate], topic: Topic, profile: Profile) -> Iterator[Signature]:
    """Another framework's signature, standing where the RFC's own should and in want of it."""
    here = [each for each in candidates if each.role == "naming" and topic.covers(each.signature.api)]
    ours = {last_part(each.signature.api) for each in here if _is_own(each, profile)}
    in_design = (each.signature for each in candidates if each.role == "design" and each.presented)
    has_own = bool(ours) or any(in_package(each.api, profile) and topic.covers(each.api) for each in in_design)
    for candidate in (each for each in here if each.presented and is_foreign(each.signature.api, profile)):
        if last_part(candidate.signature.api) not in ours and not (candidate.quoted and has_own):
            yield candidate.signature


def _add_statements(own: Sequence[Candidate], roles: tuple[Role, ...], chosen: _Chosen, topic: Topic) -> None:
    for candidate in (each for each in own if each.role in roles):
        name = candidate.signature.api
        # A method is left out, since in passing it is often written with the tensor that it is called on.
        is_restated = candidate.presented and name in chosen.apis and not is_method(name, chosen.profile)
        is_wanted = topic.covers(name) and (is_restated or chosen.is_new(name)) and not chosen.is_namesake(name)
        if is_wanted and _may_state(candidate, is_first=not chosen.signatures):
            chosen.add([candidate.signature])


def _may_state(candidate: Candidate, *, is_first: bool) -> bool:
    """A bare name may be a call, so it must be presented, and where APIs are. A dotted one may come in passing."""
    if "." in candidate.signature.api:
        return candidate.presented or candidate.role == "naming" or is_first
    return candidate.presented and candidate.role in ("naming", "front")


def overloaded_apis(source: Source, signatures: Sequence[Signature], profile: Profile) -> Iterator[str]:
    """The APIs with signatures of one form that are announced as overloads or as alternatives."""
    seen: dict[tuple[str, str], Signature] = {}
    variants = profile.vocabulary.regex("<statements.variants>")
    for each in (each for each in signatures if each.form in ("stated", "definition")):
        first = seen.setdefault((each.api, each.form), each)
        starts = (first.span.start, each.span.start) if first is not each else ()
        if any(variants.search(source.text, max(at - 120, 0), at) for at in starts):
            yield each.api
