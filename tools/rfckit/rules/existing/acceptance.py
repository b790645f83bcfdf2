"""The rule on a test plan that leaves out what the package's acceptance asks for."""

import re
from collections.abc import Iterator

from rfckit.analysis.existing.clauses import found_in_prose
from rfckit.findings import Problem, Text
from rfckit.rules.registry import Context, rule

# By the name of its entry in the vocabulary's topic `acceptance`.
_ASKED = {
    "static-mode": Text("static mode", "静态图"),
    "devices": Text("each device", "各种设备"),
    "dtypes": Text("each dtype", "各种数据类型"),
    "gradients": Text("gradients", "梯度"),
    "zero-dimensions": Text("0-D inputs", "0 维输入"),
    "errors": Text("errors for bad arguments", "非法参数的报错"),
}


@rule("hint")
def template_test_plan(context: Context) -> Iterator[Problem]:
    """The test plan of an API on tensors leaves out something that the package's acceptance asks for.

    Paddle asks for static mode, each device, each dtype, gradients, 0-D inputs and errors for bad arguments. An API
    that is composed of others needs no test of gradients. To leave anything else out, say that it is not supported.

    ~~~markdown bad
    # paddle.spread

    `paddle.spread(x, name=None)`

    ## Tests

    It agrees with `np.ptp`.
    ~~~

    ~~~markdown good
    # paddle.spread

    `paddle.spread(x, name=None)`

    ## Tests

    Values and gradients in dynamic and static mode, on CPU and GPU, for each dtype and 0-D. A bad `x` raises an error.
    ~~~
    """
    profile, proposal = context.project.profile, context.proposal
    sections = [section for section in proposal.sections if section.role == "tests"]
    operands = {name for each in profile.conventions if each.position == 0 for name in (each.avoid, each.prefer)}
    if not sections or not any(operands.intersection(each.param_names[:1]) for each in proposal.proposes):
        return
    plan = " ".join(context.document.source.text[slice(*section.span)] for section in sections)
    missing = [_ASKED[name] for name in profile.acceptance if not _is_settled(name, plan, context)]
    if missing and (heading := sections[0].heading):
        message = Text(
            f"acceptance also asks for tests of {', '.join(each.en for each in missing)}; add them to the plan",
            f"验收还要求测试{'、'.join(each.zh for each in missing)}；请补充到测试计划中",
        )
        yield Problem(heading.span, message)


def _is_settled(name: str, plan: str, context: Context) -> bool:
    regex = context.vocabulary.regex
    if regex(f"<acceptance.{name}>", re.I).search(plan):
        return True
    excuse = f"<acceptance.unsupported>.{{0,20}}?<acceptance.{name}>" + "|<acceptance.composed>" * (name == "gradients")
    return any(found_in_prose(regex(excuse, re.I), context.analysis, ("overview", "naming", "design")))
