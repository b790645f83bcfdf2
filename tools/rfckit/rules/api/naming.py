"""The name under which the RFC proposes its API."""

from collections.abc import Iterator

from rfckit.analysis.model import Naming
from rfckit.analysis.rfc.naming import is_foreign
from rfckit.documents.source import Span
from rfckit.findings import Problem, Text, replace_with
from rfckit.rules.param.wording import renaming
from rfckit.rules.registry import Context, rule
from rfckit.spelling import is_class_name, last_part, words_of

_PLACES = {"title": Text("title", "标题"), "table": Text("table", "表格"), "signature": Text("signature", "签名")}


@rule("error")
def api_mismatch(context: Context) -> Iterator[Problem]:
    """The title, the table or a signature names another API than the rest of the RFC.

    Most RFCs start as a copy of another, and a name stays behind. The file name, the goals and the code take part in
    the vote, and the statement that loses is reported. The fix is safe for a slip of the keys.

    ~~~markdown bad
    # paddle.quantile

    | API name | paddle.spread |
    |---|---|

    `paddle.spread(x, name=None)`
    ~~~

    ~~~markdown good
    # paddle.spread

    | API name | paddle.spread |
    |---|---|

    `paddle.spread(x, name=None)`
    ~~~
    """
    profile, losers = context.project.profile, dict[tuple[str, str], dict[Span, Naming]]()
    for naming in {each.name.span: each for each in context.proposal.namings[::-1] if each.overruled_by}.values():
        name, right = naming.name.text, naming.overruled_by or ""
        if not is_foreign(naming.dotted, profile):
            right = right if "." in name or name.startswith(f"{profile.package}_") else last_part(right)
            losers.setdefault((name, right), {})[naming.name.span] = naming
    for (name, right), namings in losers.items():
        place = _PLACES[namings[min(namings)].place]
        message = Text(
            f"the {place.en} says `{name}`, but the RFC proposes `{right}`",
            f"{place.zh}写作 `{name}`，但本文提出的是 `{right}`",
        )
        problem = renaming(name, right, sorted(namings), message, context)
        yield problem._replace(fix=None) if "[" in name else problem


@rule("error")
def api_foreign(context: Context) -> Iterator[Problem]:
    """The API is proposed under another framework's name.

    ~~~markdown bad
    # paddle.linalg.shrink

    ## Naming and parameters

    `torch.linalg.shrink(x, name=None)`
    ~~~

    ~~~markdown good
    # paddle.linalg.shrink

    ## Naming and parameters

    `paddle.linalg.shrink(x, name=None)`
    ~~~
    """
    for naming in context.proposal.namings:
        if is_foreign(naming.dotted, context.project.profile) and (naming.place == "signature" or naming.overruled_by):
            name, span = naming.name
            right = naming.overruled_by or f"{context.project.profile.package}.{name.partition('.')[2]}"
            message = Text(
                f"`{name}` is another framework's name for `{right}`", f"`{name}` 是其他框架的名称，应为 `{right}`"
            )
            yield Problem(span, message, name, right, fix=replace_with(span, right, safe=False))


@rule("warning")
def api_style(context: Context) -> Iterator[Problem]:
    """A name is not in the style of its module: `Conv2D` for a class, `conv2d` for a function.

    The style is counted in the module that the API is proposed for.

    ~~~markdown bad
    # paddle.distribution.half_normal

    `paddle.distribution.half_normal(scale)`
    ~~~

    ~~~markdown good
    # paddle.distribution.HalfNormal

    `paddle.distribution.HalfNormal(scale)`
    ~~~
    """
    proposal = context.proposal
    first = {each.dotted: each for each in reversed(proposal.namings)}
    for name in proposal.names:
        namings = (first[each] for each in (name, last_part(name)) if each in first)
        naming = min(namings, key=lambda each: each.name.span, default=None)
        if naming and (better := _in_style(name, context)) != name:
            message = Text(f"`{name}` should be written `{better}`", f"`{name}` 应写作 `{better}`")
            yield Problem(naming.name.span, message, name, better)


def _in_style(name: str, context: Context) -> str:
    catalogue, receiver = context.catalogue, context.project.profile.receiver
    module, _, last = name.rpartition(".")
    if receiver and module == receiver.lower() and f"{catalogue.index.package}.{last}" in context.proposal.names:
        return f"{receiver}.{last}"  # the module `tensor` for the class `Tensor`
    resolved, released = catalogue.resolve(module), catalogue.find(name)
    is_released_so = released and last_part(released.name) == last
    if not isinstance(resolved, str) or resolved in catalogue.index.apis or is_released_so:
        return name
    apis = map(catalogue.index.apis.get, catalogue.members(resolved).values())
    return f"{module}.{_restyled(last, [last_part(api.name) for api in apis if api and api.public])}"


def _restyled(name: str, siblings: list[str]) -> str:
    if len(siblings) < 10:
        return name
    classes = [each for each in siblings if is_class_name(each)]
    if not is_class_name(name) and len(classes) >= 0.9 * len(siblings):
        name = "".join(part[:1].upper() + part[1:] for part in name.split("_"))
    elif is_class_name(name) and not classes:
        return "_".join(words_of(name)) if name.isalpha() else name.lower()
    if name[-2:-1].isdigit() and name[-1] in "dD":
        endings = [
            each[-1] for each in siblings if each[-2:-1].isdigit() and is_class_name(each) == is_class_name(name)
        ]
        return name[:-1] + max("dD", key=endings.count) if endings else name
    return name
