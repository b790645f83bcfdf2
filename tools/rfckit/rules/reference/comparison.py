"""Lines a reference page's signatures and parameter lists up with the installed API."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from functools import lru_cache
from typing import NamedTuple

from msgspec.structs import replace

from rfckit.analysis.model import Entry, ParameterList, Signature, Word
from rfckit.api.model import Api
from rfckit.rules.registry import Context
from rfckit.signatures.parameter import NOWHERE, Parameter
from rfckit.signatures.values import same_value
from rfckit.spelling import closest

_CONSTANT = re.compile(r"[A-Za-z_]\w*(?:\.\w+)+|[A-Z][A-Z_\d]+")


class Comparison(NamedTuple):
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


@lru_cache(maxsize=1)  # every rule of one page asks
def comparisons_of(context: Context) -> dict[Signature, Comparison]:
    lists = {signature: each for each in context.proposal.parameter_lists for signature in each.signatures}
    found = ((signature, context.catalogue.find(signature.api)) for signature in context.proposal.signatures)
    return {
        signature: _compare(signature, api, lists[signature].entries if signature in lists else ())
        for signature, api in found
        if api and api.params is not None
    }


def _compare(signature: Signature, api: Api, entries: tuple[Entry, ...]) -> Comparison:
    bare = signature.partial and not signature.params
    params = tuple(map(_as_parameter, entries)) if bare else signature.params
    stated = tuple(param for param in params if not param.stars)
    names = [param.name for param in stated]
    declared = {param.name: param for param in api.params or ()}
    real = {name: declared[meant] for name in names if (meant := api.aliases.get(name, name)) in declared}
    taken = {param.name for param in real.values()}
    left = [name for name in api.param_names if name not in taken]
    replaced = dict(_replacements(names, api.param_names))
    rejected = []
    for name in (Word(param.name, param.span) for param in stated if param.name not in real):
        # Where a decorator or `**kwargs` may take any keyword, only a slip for a parameter is surely wrong.
        slip = closest(name.text, left)
        if slip or not api.accepts(name.text):
            rejected.append(name)
            if (meant := slip or replaced.get(name.text, "")) in left:
                real[name.text] = declared[meant]
                left.remove(meant)
    return Comparison(signature, api, {entry.name.text: entry for entry in entries}, stated, real, tuple(rejected))


def _as_parameter(entry: Entry) -> Parameter:
    default, span = entry.default or (None, NOWHERE)
    return Parameter(entry.name.text, default, span=entry.name.span, default_span=span)


def _replacements(stated: list[str], real: list[str]) -> Iterator[tuple[str, str]]:
    """Names that stand, between the same neighbours, just where the API has others."""
    for change, start, end, real_start, real_end in SequenceMatcher(None, stated, real, False).get_opcodes():
        if change == "replace" and end - start == real_end - real_start:
            yield from zip(stated[start:end], real[real_start:real_end], strict=True)


def lists_to_check(context: Context) -> tuple[ParameterList, ...]:
    """The document's parameter lists. On a reference page the installed API settles who is right.

    Where a list agrees with the API and its signature does not, it is held to the signature as that should be.
    """
    if context.document.kind != "rest":
        return context.proposal.parameter_lists
    compared = comparisons_of(context)
    return tuple(
        each._replace(signatures=tuple(_mended(compared[one]) if one in compared else one for one in each.signatures))
        for each in context.proposal.parameter_lists
    )


def _mended(comparison: Comparison) -> Signature:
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
