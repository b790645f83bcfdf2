"""The name under which the RFC proposes its API."""

from collections.abc import Iterator

from rfckit.findings import Problem, Text, replace_with
from rfckit.proposal.model import Naming
from rfckit.proposal.rfc.naming import is_method
from rfckit.rules.registry import Context, rule
from rfckit.spelling import is_class_name, last_part, slips, words_of

_PLACES = {"title": Text("title", "标题"), "table": Text("table", "表格"), "signature": Text("signature", "签名")}


def _is_foreign(naming: Naming, context: Context) -> bool:
    return "." in naming.dotted and naming.dotted.partition(".")[0] in context.project.profile.frameworks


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
    seen = set()
    for naming in context.proposal.namings:
        (name, span), right = naming.name, naming.overruled_by
        if right is None or span in seen or _is_foreign(naming, context):
            continue
        seen.add(span)
        right = right if "." in name or name.startswith(f"{context.project.profile.package}_") else last_part(right)
        place = _PLACES[naming.place]
        message = Text(
            f"the {place.en} says `{name}`, but the RFC proposes `{right}`",
            f"{place.zh}写作 `{name}`，但本文提出的是 `{right}`",
        )
        fix = replace_with(span, right, safe=slips(name, right) is not None) if "[" not in name else None
        yield Problem(span, message, name, right, fix=fix)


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
        if _is_foreign(naming, context) and (naming.place == "signature" or naming.overruled_by):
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
    package = context.project.profile.package
    styled = set()
    for naming in context.proposal.namings:
        name = naming.dotted
        if (
            naming.overruled_by
            or name in styled
            or not name.startswith(f"{package}.")
            or is_method(name, context.project.profile)
        ):
            continue
        styled.add(name)
        module, _, last = name.rpartition(".")
        apis = (context.catalogue.find(f"{module}.{each}") for each in _members(module, context))
        siblings = [last_part(api.name) for api in apis if api and api.public and last_part(api.name) != last]
        better = _restyled(last, siblings)
        if better and better != last and not context.catalogue.find(name):
            message = Text(
                f"names in `{module}` are written like `{better}`, not `{last}`",
                f"`{module}` 中的名称应写作 `{better}`，而不是 `{last}`",
            )
            yield Problem(naming.name.span, message, name, f"{module}.{better}")


def _members(module: str, context: Context) -> dict[str, str]:
    resolved = context.catalogue.resolve(module)
    return context.catalogue.members(resolved) if isinstance(resolved, str) else {}


def _restyled(name: str, siblings: list[str]) -> str | None:
    if len(siblings) < 10:
        return None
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
