"""Names that an RFC's prose or the body of its code uses, and that no statement declares."""

import builtins
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence

from rfckit.analysis.model import Proposal, Signature, Term, Word
from rfckit.analysis.names.dissent import Dissent, DissentKind, Place
from rfckit.api.precedent import Precedent
from rfckit.spelling import closest, is_english, last_part, slips

_ENOUGH = 4  # the weight of signs that a word is meant as a parameter
_NEAR = 80  # characters between two names of one sentence
_MOST_PARAMS = 100  # that a word is compared with


class Strays:
    def __init__(
        self, proposal: Proposal, corrections: Mapping[str, str], precedent: Precedent, renamed: Mapping[str, str]
    ) -> None:
        """`renamed` has our names for the parameters of the counterparts."""
        self.proposal, self.corrections, self.precedent = proposal, corrections, precedent
        declared = [(at, param) for each in proposal.proposes for at, param in enumerate(each.params)][:_MOST_PARAMS]
        self.params = {corrections.get(param.name, param.name): (at, param.span) for at, param in reversed(declared)}
        self.foreign = {name for each in proposal.foreign_signatures for name in each.param_names} | {*renamed}
        # Other frameworks' names for these parameters.
        self.ours = {each.avoid: each.prefer for each in precedent.profile.conventions if each.prefer in self.params}
        self.guided = frozenset(self.ours)
        # A single letter may be a matrix.
        meant = {name: corrections.get(ours, ours) for name, ours in renamed.items() if len(name) > 1}
        self.ours = {name: ours for name, ours in meant.items() if ours in self.params} | self.ours

    def in_prose(
        self, uses: Mapping[str, Sequence[Term]], declared: Mapping[str, Sequence[Place]]
    ) -> Iterator[Dissent]:
        trailing = self.precedent.profile.trailing_name
        # The parameters of which the prose never speaks, each with whether only signatures have it.
        unused = {
            name: all(place.form in ("stated", "sketch") for place in declared.get(name, ()))
            for name in self.params
            if name not in uses and name != trailing
        }
        for name, terms in uses.items() if self.params else ():
            is_declared = name in self.params or any(place.form != "sketch" for place in declared.get(name, ()))
            if is_declared or name in self.proposal.method_params:
                continue
            right = None if name in self.proposal.variables else self._misspelt(name, terms)
            styles = ("marked", "called") if unused else ("called",)  # a marked word can only stand for an unused one
            is_set_apart = name.islower() and any(term.style in styles for term in terms)
            in_doubt = right or is_set_apart or name in self.foreign or name in self.ours
            if not in_doubt or any(term.is_deliberate for term in terms):
                continue
            own = [term for term in terms if term.sense in ("own", "new") and term.style != "code"]
            if right and _is_set_against(terms, uses.get(right, ())):
                continue
            meant = [] if name in self.proposal.variables else own  # the prose may mean a variable of the code
            if right:
                yield self._dissent("misspelt", name, right, terms)
            elif self._is_foreign(name, meant):
                yield self._dissent("foreign", name, self.ours.get(name), meant)
            elif any(term.style in ("marked", "called") for term in own) and name.islower() and self.proposal.names:
                yield from self._leftover(name, own, terms, unused)

    def _dissent(self, kind: DissentKind, name: str, right: str | None, terms: Sequence[Term]) -> Dissent:
        surest_first = sorted(terms, key=lambda term: (term.style == "plain", term.role != "tests"))
        wrong = tuple(Place(term.name.span, "prose") for term in surest_first)
        return Dissent(kind, name, right, wrong, (Place(self.params[right][1], "stated"),) if right else ())

    def _misspelt(self, name: str, terms: Sequence[Term]) -> str | None:
        right = closest(name, self.params) if len(name) >= 5 and name not in self.foreign else None
        if right is None or slips(name, right) != 1 or name[0] != right[0]:
            return None
        # An ordinary word near a parameter, such as `value` near `values`, is seldom meant as that parameter.
        if any(term.style == "called" or (term.style != "plain" and "_" in name) for term in terms):
            return right
        return None if self.precedent.is_known(name) or name == f"{right}s" or is_english(name) else right

    def _is_foreign(self, name: str, terms: Sequence[Term]) -> bool:
        """The design explains its choices with the names that it did not take. A list or a test plan has no need to."""
        if name not in self.foreign and name not in self.ours:
            return False
        lists = [each.span for each in self.proposal.parameter_lists]
        plain = {term for term in terms if term.role == "tests" or any(s.holds(term.name.span.start) for s in lists)}
        # Unmarked, "indices" may be only the plural of our `index`.
        is_plural = name.endswith("s") and self.ours.get(name, "")[:3] == name[:3] and is_english(name)
        is_renamed = name in self.ours and (not is_plural or any(term.style != "plain" for term in plain))
        if name in self.foreign and any(is_renamed or term.style == "called" or "_" in name for term in plain):
            return True
        return name in self.guided and any(t.style != "plain" and (t in plain or t.role != "naming") for t in terms)

    def _leftover(
        self, name: str, own: Sequence[Term], terms: Sequence[Term], unused: Mapping[str, bool]
    ) -> Iterator[Dissent]:
        """Weighs the signs that `name`, which the RFC marks as code, is meant as a parameter."""
        precedent, marked = self.precedent, [term for term in own if term.style in ("marked", "called")]
        is_called = any(term.style == "called" for term in marked)
        # The unused parameters that stand where related APIs have this name.
        related = [api.param_names for api in precedent.neighbourhood(self.proposal.names[0]).using(name)]
        related += [signature.param_names for signature in self.proposal.foreign_signatures]
        positions = Counter(names.index(name) for names in related if name in names)
        fitting = [each for each in unused if positions[self.params[each][0]] > positions.total() / 3]
        for_unused = (
            2 if positions or precedent.users(name) else "_" in name,
            bool(fitting),
            len(unused) == 1,
            any(unused.values()),
            len(marked) > 1,
            any(term.role == "tests" or (term.role == "naming" and positions) for term in marked),
        )
        means_more = hasattr(builtins, name) or precedent.catalogue.exists(f"{precedent.profile.package}.{name}")
        doubts = (
            all(term.role == "overview" for term in marked),
            any(term.sense == "contrasted" for term in terms) / (1 + is_called),
            len(name) == 1 and not (fitting or (is_called and unused)),
            name in self.proposal.variables and not fitting,
            name in map(last_part, self.proposal.names),
            not is_called and (means_more or name in precedent.profile.vocabulary.words("parameters.result-names")),
        )
        score = (5 if is_called else sum(for_unused) * bool(unused)) - 2 * sum(doubts)
        if score >= _ENOUGH:
            meant = fitting or list(unused)
            yield self._dissent("leftover", name, meant[0] if len(meant) == 1 else None, own)

    def in_body(self, signature: Signature, variables: Sequence[Word], bound: Collection[str]) -> Iterator[Dissent]:
        """A variable that nothing binds, and that is another framework's name or a slip for an unread parameter."""
        params = [self.corrections.get(name, name) for name in signature.param_names]
        read = {self.corrections.get(name, name) for name, _ in variables}
        unread = [name for name in params if name not in read and name != self.precedent.profile.trailing_name]
        for name in sorted(read.difference(bound, params)):
            right = self.ours.get(name) if self.ours.get(name) in params else None
            if not right and name.islower() and not hasattr(builtins, name):
                right = unread[0] if len(name) == len(unread) == 1 else closest(name, unread)
            if right:
                yield Dissent("name", name, right, tuple(Place(s, "body") for each, s in variables if each == name))


def _is_set_against(terms: Sequence[Term], others: Sequence[Term]) -> bool:
    """Whether a spelling only ever stands in contrast to the other, as in "we chose `n_iters` over `niters`"."""
    contrasted = [each.name.span.start for each in others if each.sense == "contrasted"][:_MOST_PARAMS]
    return all(
        term.sense == "contrasted" and any(abs(term.name.span.start - at) < _NEAR for at in contrasted)
        for term in terms
    )
