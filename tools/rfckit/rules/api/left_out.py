"""The proposed parameters against those of the counterpart."""

import re
from collections.abc import Iterator

from rfckit.findings import Problem, Text
from rfckit.rules.registry import Context, rule


@rule("hint")
def api_left_out(context: Context) -> Iterator[Problem]:
    """The counterpart has a parameter that the RFC neither takes nor speaks of.

    Code that is ported from there will miss it, and reviewers will ask. Take it, or say why not. A parameter that the
    package usually leaves out, such as `inplace`, gives no hint.

    ~~~markdown bad
    # paddle.nanstd

    It follows `numpy.nanstd`.

    ## Design

    `paddle.nanstd(x, axis=None, ddof=0, name=None)`
    ~~~

    ~~~markdown good
    # paddle.nanstd

    It follows `numpy.nanstd`.

    ## Design

    `paddle.nanstd(x, axis=None, ddof=0, keepdim=False, name=None)`
    ~~~
    """
    told: set[str] = set()
    for ours, counterparts in context.names.quoted.counterparts.items():
        if counterparts and ours.form != "sketch" and not ours.is_open:
            from rfckit.counterparts.conventions import left_out

            theirs = counterparts[0]
            lacking = left_out(ours.api, ours.params, theirs, context.catalogue, context.project.profile)
            if names := [name for name in lacking if name not in told and not _is_spoken_of(name, context)]:
                told.update(names)
                listed = ", ".join(f"`{name}`" for name in names)
                message = Text(
                    f"`{theirs.name}` also takes {listed}; add that, or say why not",
                    f"`{theirs.name}` 还有参数 {listed}，请补上或说明不需要的原因",
                )
                yield Problem(ours.name.span, message, ours.name.text)


def _is_spoken_of(name: str, context: Context) -> bool:
    uses = re.finditer(rf"\b{name}\b", context.document.source.text, re.ASCII)
    return any(not context.proposal.quotes(use.start()) for use in uses)
