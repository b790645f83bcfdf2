"""The pairings that a worker is to try for an API, the likeliest first. Nothing is run here."""

import ast
import contextlib
from collections.abc import Iterator, Sequence
from dataclasses import replace

from rfckit.analysis.model import Proposal
from rfckit.analysis.prior_art import cited_for, counterparts_of
from rfckit.api.model import Api
from rfckit.counterparts import pairing as static
from rfckit.counterparts.conventions import pair_with
from rfckit.counterparts.finding import Counterpart, counterpart_named
from rfckit.counterparts.libraries import LIBRARIES, foreign_api, full_name
from rfckit.errors import error_at
from rfckit.reasons import Reason, because
from rfckit.reports.words import words
from rfckit.signatures.parameter import Parameter, ParameterKind
from rfckit.spelling import key_of, last_part, module_of
from rfckit.verify.libraries import Libraries
from rfckit.verify.pairings import Pairing, Param
from rfckit.verify.targets import INDEXING, Target

_MOST_CANDIDATES, _MOST_OVERLOADS = 2, 4  # the first for each library


def pairings_for(target: Target, api: str, signature: Sequence[Param] | None, run: Libraries) -> tuple[Pairing, ...]:
    """`api` is the name under which the target is tested, and `signature` the one that it has there."""
    project, stated = target.project, target.notes.counterpart
    proposal = target.analysis.proposal if target.analysis else None
    if stated is False or not (stated or proposal or project.profile.mirrors):
        return ()
    with INDEXING:
        catalogue, profile = run.catalogue(project), project.profile
        indexed = catalogue.find(api)
        ours = [Parameter(param.name, param.default, ParameterKind(param.kind)) for param in signature or ()]
        ours = ours if signature is not None else list(indexed.params or ()) if indexed else []
        found = counterparts_of(api, catalogue, profile, proposal)
        if isinstance(stated, str):
            named = counterpart_named(stated) or _unindexed(stated, ours)
            found = [named, *(other for other in found if other.library != named.library)]
        found = [other for other in found if other.name != api]
        is_tentative = not found
        found = found or _sole_citations(api, proposal)
        pairings = []
        for place, counterpart in enumerate(found):
            if sum(other.library == counterpart.library for other in found[:place]) < _MOST_CANDIDATES:
                overloads = pair_with(api, _without_aliases(ours, counterpart), counterpart, catalogue, profile)[
                    :_MOST_OVERLOADS
                ]
                others = [*overloads, *(other for best in overloads[:1] for other in static.alternatives(best))]
                pairings += [replace(_plain(pairing, counterpart), is_tentative=is_tentative) for pairing in others]
    return tuple(_corrected(pairings, target))


def _sole_citations(api: str, proposal: Proposal | None) -> list[Counterpart]:
    """Of each library from which an RFC on one API cites only one, even if our package has that one already."""
    cited = cited_for(api, proposal) if proposal and len(set(map(key_of, proposal.names))) == 1 else []
    keys = {library: {key_of(one.name) for one in cited if one.library == library} for library in LIBRARIES}
    return [next(one for one in cited if one.library == library) for library in keys if len(keys[library]) == 1]


def why_none(target: Target) -> Reason:
    """Why there is no counterpart. An API that the RFC cites may do only a part of the work, so the author decides."""
    if target.notes.counterpart is False:
        return because("follows-none")
    cited = cited_for(target.api, target.analysis.proposal) if target.analysis else []
    return because("only-cited", name=cited[0].name) if cited else because("no-counterpart")


def is_also_a_method(counterpart: str) -> bool:
    return module_of(counterpart) in ("torch", "torch.Tensor") and bool(
        foreign_api(f"torch.Tensor.{last_part(counterpart)}")
    )


def _without_aliases(ours: Sequence[Parameter], counterpart: Counterpart) -> list[Parameter]:
    """In `f(x=None, *, input=None)`, `input` only stands for `x`, and one of them is required."""
    required = {param.name for param in counterpart.api.params or () if param.is_required}
    aliases = [param for param in ours if param.name in required and not param.by_position and param.default == "None"]
    rest = [param for param in ours if param not in aliases]
    return [Parameter(param.name) if place < len(aliases) else param for place, param in enumerate(rest)]


def _unindexed(name: str, ours: Sequence[Parameter]) -> Counterpart:
    """Its required parameters are taken to stand in our order, and the others to have our names."""
    by_position = ParameterKind.POSITIONAL_ONLY
    theirs = tuple(Parameter(param.name, None, by_position) if param.is_required else param for param in ours)
    full = full_name(name) or name
    return Counterpart(full, "stated", Api(full, "function", tuple(param for param in theirs if param.name != "name")))


def _plain(pairing: static.Pairing, counterpart: Counterpart) -> Pairing:
    ours, theirs = (
        tuple(Param(param.name, param.default, param.kind.value) for param in side)
        for side in (pairing.ours, pairing.theirs)
    )
    # A convention says that two flags belong together, but not that they point the same way.
    guessed = [
        pair.ours.name
        for pair in pairing.pairs
        if pair.is_guess
        and not pair.ours.is_required
        and (pair.how != "convention" or pair.ours.default in ("True", "False"))
    ]
    return _with_items(Pairing(counterpart.name, counterpart.origin, ours, theirs, pairing.names, tuple(guessed)))


def _with_items(pairing: Pairing) -> Pairing:
    """Our `beta1` and `beta2` are the items of their `betas`. Each item becomes a parameter, such as `betas[0]`."""
    for param in pairing.theirs:
        with contextlib.suppress(ValueError, SyntaxError, TypeError):
            defaults = list(ast.literal_eval(param.default or ""))
            items = {f"{param.name[:-1]}{place + 1}": place for place in range(len(defaults))}
            if len(items) > 1 and items.keys() <= _names(pairing.ours):
                added = {
                    ours: Param(f"{param.name}[{at}]", repr(defaults[at]), "keyword") for ours, at in items.items()
                }
                names = {ours: theirs for ours, theirs in pairing.names.items() if theirs != param.name}
                pairing = replace(
                    pairing,
                    theirs=(*pairing.theirs, *added.values()),
                    names=names | {ours: item.name for ours, item in added.items()},
                    guessed=tuple(name for name in pairing.guessed if name in names and name not in items),
                )
    return pairing


def _corrected(pairings: Sequence[Pairing], target: Target) -> Iterator[Pairing]:
    """With the `pairs` of the notes, which are about the first counterpart."""
    pairs, is_usable = target.notes.pairs, False
    partners = {ours: theirs.removeprefix("not ").strip() for ours, theirs in pairs.items() if isinstance(theirs, str)}
    for pairing in pairings:
        if not pairs or pairing.counterpart != pairings[0].counterpart:
            yield pairing
        elif pairs.keys() <= _names(pairing.ours) and {*partners.values()} <= _names(pairing.theirs):
            kept = {
                ours: theirs
                for ours, theirs in pairing.names.items()
                if ours not in pairs and theirs not in partners.values()
            }
            negated = tuple(ours for ours in partners if str(pairs[ours]).startswith("not "))
            is_usable = True
            yield replace(
                pairing,
                names=kept | partners,
                negated=negated,
                guessed=tuple(name for name in pairing.guessed if name in kept),
            )
    if pairs and pairings and not is_usable:
        first = pairings[0]
        ours, theirs = (", ".join(param.name for param in side) for side in (first.ours, first.theirs))
        cause = because("pairs-unusable", ours=ours, name=first.counterpart, theirs=theirs, pairs=pairs)
        raise error_at(target.api, words(cause))


def _names(params: Sequence[Param]) -> set[str]:
    return {param.name for param in params}
