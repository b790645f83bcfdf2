"""Offers the names of APIs after a dot, and the names of parameters inside brackets."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from lsprotocol import types

from rfckit.analysis.prior_art import counterparts_of
from rfckit.api.precedent import Precedent
from rfckit.counterparts.translation import translated
from rfckit.findings import Text
from rfckit.lsp.cursor import OpenCall, dotted_before, full_name, open_call
from rfckit.lsp.hover import signature_line
from rfckit.lsp.view import View
from rfckit.rules.registry import Context
from rfckit.signatures.printing import printed

TRIGGERS = [".", "("]
_Kind = types.CompletionItemKind
_KINDS = {"function": _Kind.Function, "class": _Kind.Class, "method": _Kind.Method}
_IN_EXAMPLE = re.compile(r"\s*(?:>>>|\.\.\.) ")


def completions(view: View, params: types.CompletionParams) -> list[types.CompletionItem]:
    """Best first. The editor narrows them to what has been typed."""
    text, offset = view.source.text, view.ranges.offset_of(params.position)
    container, _, typed = dotted_before(text, offset).rpartition(".")
    rfc = view.rfc() or view.context
    if container:
        items = list(_members(full_name(container, view.context), rfc))
    elif call := open_call(text, offset - len(typed)):
        in_example = bool(_IN_EXAMPLE.match(text, text.rfind("\n", 0, offset) + 1))
        items = list(_parameters(call, full_name(call.name, view.context), in_example, rfc, view))
    else:
        items = []
    for rank, item in enumerate(items):
        item.sort_text = f"{rank:05}"
    return items


def _members(container: str, rfc: Context) -> Iterator[types.CompletionItem]:
    """What the RFC proposes in `container`, then its public APIs and modules, and the deprecated ones last."""
    catalogue = rfc.catalogue
    stated = {each.api: f"{each.api}({printed(each.params)})" for each in rfc.proposal.proposes}
    # A name counts as proposed once it has a signature or a row, so that a half-typed one does not offer itself.
    proposed = [name.rpartition(".")[2] for name in stated if name.rpartition(".")[0] == container]
    yield from (
        types.CompletionItem(name, kind=_Kind.Function, detail=stated[f"{container}.{name}"]) for name in proposed
    )
    resolved, deprecated = catalogue.resolve(container), []
    for name, target in sorted(catalogue.members(resolved).items()) if isinstance(resolved, str) else ():
        api = catalogue.index.apis.get(target)
        if name in proposed or target.startswith(rfc.project.profile.private_modules) or (api and not api.public):
            continue
        if api is None:
            yield types.CompletionItem(name, kind=_Kind.Module if target in catalogue.index.members else _Kind.Value)
            continue
        item = types.CompletionItem(name, kind=_KINDS[api.kind], detail=signature_line(f"{container}.{name}", api))
        if api.deprecated is None:
            yield item
        else:
            item.tags = [types.CompletionItemTag.Deprecated]
            deprecated.append(item)
    yield from deprecated


def _parameters(
    call: OpenCall, name: str, in_example: bool, rfc: Context, view: View
) -> Iterator[types.CompletionItem]:
    """The keywords of an API that is being called; names by precedent for one that is being designed."""
    profile, api = rfc.project.profile, rfc.catalogue.find(name)
    stated = next((each for each in rfc.proposal.proposes if each.api == name), None)
    if in_example or (api and name not in rfc.proposal.names):
        params = stated.params if stated else (api and api.params) or ()
        for param in (each for each in params if each.by_keyword and each.name not in call.earlier):
            yield types.CompletionItem(
                param.name, kind=_Kind.Property, detail=printed([param]), insert_text=f"{param.name}="
            )
    elif name.startswith(f"{profile.package}."):
        yield from _by_precedent(name, [each for each in call.earlier if each != "self"], rfc, view)


def _by_precedent(api: str, earlier: list[str], rfc: Context, view: View) -> Iterator[types.CompletionItem]:
    """The counterpart's, then what neighbours take after the same parameter or anywhere, then the whole package's."""
    precedent = Precedent(rfc.catalogue, rfc.project.profile, [*rfc.proposal.names, api])
    near = precedent.neighbourhood(api)
    if not earlier and api.rpartition(".")[0] == rfc.project.profile.receiver:
        earlier = (
            [Counter(name for each in near.apis for name in each.param_names[:1]).most_common(1)[0][0]]
            if near.apis
            else []
        )
    lists = [["", *each.param_names] for each in near.apis]
    previous = earlier[-1] if earlier else ""
    following = Counter(after for names in lists for before, after in pairwise(names) if before == previous)
    nearby = Counter(name for names in lists for name in names)
    everywhere = {name: len(precedent.users(name)) for name in rfc.catalogue.users if name not in earlier}
    usual = [name for name, count in everywhere.items() if nearby[name] or count > 1]
    suggested = dict(_from_counterpart(api, earlier, rfc, precedent))
    yield from (types.CompletionItem(name, kind=_Kind.Variable, detail=detail) for name, detail in suggested.items())
    for name in sorted(usual, key=lambda name: (-following[name], -nearby[name], -everywhere[name], name)):
        if (
            name not in ("args", "kwargs", *suggested)
            and precedent.preferred(name, len(earlier), api, [*earlier, name]) is None
        ):
            evidence = precedent.evidence(name, api) or Text("", "")
            yield types.CompletionItem(name, kind=_Kind.Variable, detail=view.say(evidence))


def _from_counterpart(api: str, earlier: list[str], rfc: Context, precedent: Precedent) -> Iterator[tuple[str, str]]:
    """Its parameters that are not yet written, in the package's names, each with where it comes from."""
    for counterpart in counterparts_of(api, rfc.catalogue, rfc.project.profile, rfc.proposal)[:1]:
        for theirs, ours in translated(api, counterpart, precedent).items():
            if ours.name not in earlier and theirs not in earlier:
                yield ours.name, f"{counterpart.name}: {theirs}"
