"""Lines an API page's signatures and parameter lists up with the installed API."""

import msgspec
from msgspec.structs import replace

from rfckit.analysis.model import Entry, ParameterList, Proposal, Signature, Word
from rfckit.api.catalogue import Catalogue
from rfckit.api.model import Api
from rfckit.patterns import lazy_pattern
from rfckit.signatures.diff import counterparts
from rfckit.signatures.parameter import Parameter
from rfckit.signatures.values import same_value
from rfckit.spelling import closest

_CONSTANT = lazy_pattern(r"[A-Za-z_]\w*(?:\.\w+)+|[A-Z][A-Z_\d]+")


class PageComparison(msgspec.Struct, frozen=True):
    signature: Signature
    api: Api
    entries: dict[str, Entry]  # of its parameter list
    stated: tuple[Parameter, ...]  # the signature's parameters or, where the page gives it none, the list's
    real: dict[str, Parameter]  # what each stated name stands for: itself, or what it is an alias or a mistake for
    rejected: tuple[Word, ...]  # the stated names that the API does not accept

    @property
    def expected_order(self) -> list[str] | None:
        """The signature's positional parameters as the API orders them, if that differs."""
        places = {param.name: place for place, param in enumerate(self.api.params or ()) if param.by_position}
        real = (self.real.get(name) for name in self.signature.param_names)
        stated = [param.name for param in real if param and param.name in places]
        expected = sorted(stated, key=places.__getitem__)
        return expected if expected != stated else None

    def real_default(self, param: Parameter) -> str | None:
        """The API's default, where `param` surely states another."""
        real = self.real.get(param.name)
        if not (param.default and real and real.default) or same_value(param.default, real.default):
            return None
        # The index holds a default's value, so it cannot be compared with a constant's name, such as `ReduceOp.SUM`.
        return None if _CONSTANT.fullmatch(param.default) and real.default != "None" else real.default


def comparisons_of(proposal: Proposal, catalogue: Catalogue) -> dict[Signature, PageComparison]:
    lists = {signature: each for each in proposal.parameter_lists for signature in each.signatures}
    found = ((signature, catalogue.find(signature.api)) for signature in proposal.signatures)
    return {
        signature: _compare(signature, api, lists[signature].entries if signature in lists else ())
        for signature, api in found
        if api and api.params is not None and (signature in lists or not _is_placeholder(signature, api))
    }


def _is_placeholder(signature: Signature, api: Api) -> bool:
    """Whether one phrase stands for a long list of parameters, as in `frozen(same_as_define)`."""
    if len(signature.params) != 1 or len(api.param_names) < 4 or signature.shows_defaults:
        return False
    [name] = signature.param_names
    return "_" in name and name not in (*api.param_names, *api.aliases) and not closest(name, api.param_names)


def _compare(signature: Signature, api: Api, entries: tuple[Entry, ...]) -> PageComparison:
    bare = signature.partial and not signature.params
    params = tuple(entry.parameter for entry in entries) if bare else signature.params
    stated = tuple(param for param in params if not param.stars)
    names = [param.name for param in stated]
    declared = {param.name: param for param in api.params or ()}
    real = {name: declared[meant] for name in names if (meant := api.aliases.get(name, name)) in declared}
    taken = {param.name for param in real.values()}
    left = [name for name in api.param_names if name not in taken]
    replaced = {name: each.name for name, each in counterparts(stated, api.params or (), by_place=True).items()}
    rejected = []
    for name in (Word(param.name, param.span) for param in stated if param.name not in real):
        # Where a decorator or `**kwargs` may take any keyword, only a slip for a parameter is surely wrong.
        slip = closest(name.text, left)
        if slip or not api.accepts(name.text):
            rejected.append(name)
            if (meant := slip or replaced.get(name.text, "")) in left:
                real[name.text] = declared[meant]
                left.remove(meant)
    return PageComparison(signature, api, {entry.name.text: entry for entry in entries}, stated, real, tuple(rejected))


def mended_lists(proposal: Proposal, compared: dict[Signature, PageComparison]) -> tuple[ParameterList, ...]:
    """The page's parameter lists, each with its signatures as the installed API says that they should be.

    A list that agrees with the API is then not blamed for a fault of its signature.
    """
    return tuple(
        each._replace(signatures=tuple(_mended(compared[one]) if one in compared else one for one in each.signatures))
        for each in proposal.parameter_lists
    )


def _mended(comparison: PageComparison) -> Signature:
    rejected, params = set(comparison.rejected), []
    for param in comparison.signature.params:
        name, real = param.name, comparison.real.get(param.name)
        if (name, param.span) in rejected and name not in comparison.entries:
            if real is None:
                continue
            name = real.name
        entry, default = comparison.entries.get(name), comparison.real_default(param)
        settled = entry and entry.default and default and same_value(entry.default.text, default)
        params.append(replace(param, name=name, default=None if settled else param.default))
    listed = {name: place for place, name in enumerate(comparison.entries)}
    if comparison.expected_order:  # the order is reported once, on the signature
        params.sort(key=lambda param: listed.get(param.name, len(listed)))
    return comparison.signature._replace(params=tuple(params))
