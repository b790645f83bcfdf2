"""The proposal beside the release."""

from collections.abc import Iterator

from rfckit.analysis.shipping import shipping_of
from rfckit.findings import Problem, Related, Text
from rfckit.rules.registry import Context, rule
from rfckit.signatures.printing import printed


@rule("hint")
def shipped_differs(context: Context) -> Iterator[Problem]:
    """The released API differs from the signature that the RFC proposed.

    An implementer learns whether the promise was kept, and a reader that the RFC is no longer the reference.
    A signature gets one finding, which lists its differences.

    ~~~markdown bad
    # paddle.nanmean

    `paddle.nanmean(x, axis=None, keepdim=True, name=None)`
    ~~~

    ~~~markdown good
    # paddle.nanmean

    `paddle.nanmean(x, axis=None, keepdim=False, name=None)`
    ~~~
    """
    for shipping in shipping_of(context.analysis, context.catalogue):
        if len(differences := shipping.differences) > 1 and shipping.api:
            released = f"{shipping.released_as}({printed(shipping.api.params or (), annotations=False)})"
            message = Text(
                f"`{shipping.name}` was released as `{released}`", f"`{shipping.name}` 发布时为 `{released}`"
            )
            related = tuple(Related(difference.span, difference.message) for difference in differences)
            yield Problem(shipping.place, message, shipping.name, released, related=related)
        else:
            yield from differences


@rule("hint")
def shipped_retired(context: Context) -> Iterator[Problem]:
    """The design relies on an API that is deprecated, or on a module that has been removed.

    That was right when an old RFC was written, and is a trap for whoever implements it now.

    ~~~markdown bad
    # paddle.double_sum

    ## Design

    It calls `paddle.fluid.layers.reduce_sum` twice.
    ~~~

    ~~~markdown good
    # paddle.double_sum

    ## Design

    It calls `paddle.sum` twice.
    ~~~
    """
    release, seen = context.catalogue.release, set()
    for (name, span), _, role in context.proposal.mentions if context.proposal.names else ():
        if role not in ("naming", "design") or name in seen:
            continue
        seen.add(name)
        module = next((each for each in context.project.profile.retired if f"{name}.".startswith(f"{each}.")), None)
        if module and not context.catalogue.exists(module):
            yield Problem(span, Text(f"`{module}` is gone from {release}", f"{release} 已移除 `{module}`"), name)
        elif (api := context.catalogue.find(name)) and api.deprecated:
            yield Problem(span, Text(f"`{name}` is deprecated in {release}", f"`{name}` 在 {release} 中已弃用"), name)
