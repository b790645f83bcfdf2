"""Where prose and examples use a parameter."""

from collections.abc import Iterator

from rfckit.findings import Problem, Text, replace_with
from rfckit.proposal.model import Call, Term
from rfckit.rules.param.verdicts import declarations, verdicts_of
from rfckit.rules.registry import Context, rule
from rfckit.spelling import closest, slips


@rule("warning")
def param_foreign(context: Context) -> Iterator[Problem]:
    """The design or the test plan uses another framework's name for a parameter.

    It is what stays behind when a signature is renamed in review. Sentences that name the other framework, or that
    explain the renaming, are left alone.

    ~~~markdown bad
    # paddle.spread

    ## Design

    `paddle.spread(x, axis=None, name=None)`

    ## Tests

    - A negative `dim` counts from the end.
    ~~~

    ~~~markdown good
    # paddle.spread

    ## Design

    `paddle.spread(x, axis=None, name=None)`, where PyTorch says `dim`.

    ## Tests

    - A negative `axis` counts from the end.
    ~~~
    """
    proposal = context.proposal
    declared = {word.text for each in declarations(proposal) for word in each.names}
    params = {name for each in proposal.proposes for name in each.param_names}
    ours = {each.avoid: each.prefer for each in context.project.profile.conventions if each.prefer in params}
    for term in proposal.terms if params else ():
        name, span = term.name
        # The design explains its choices with the names that it did not take; a list or a test plan has no need to.
        explains = term.role == "naming" or (term.role != "tests" and name not in ours)
        is_explanation = explains and not any(each.span.holds(span.start) for each in proposal.parameter_lists)
        if (
            name in declared
            or is_explanation
            or term.style == "code"
            or not _is_meant_as_parameter(term, context, name in ours)
        ):
            continue
        if right := ours.get(name):
            message = Text(f"this API calls `{name}` `{right}`", f"本 API 中 `{name}` 叫作 `{right}`")
            yield Problem(span, message, name, right, fix=replace_with(span, right, safe=False))
        else:
            message = Text(
                f"`{name}` is another framework's parameter, not this API's", f"`{name}` 是其他框架的参数，本 API 没有"
            )
            yield Problem(span, message, name)


def _is_meant_as_parameter(term: Term, context: Context, renamed: bool) -> bool:
    name = term.name.text
    quoted = name in context.proposal.foreign_params
    if term.style != "plain":
        return renamed or (quoted and (term.style == "called" or "_" in name))
    return quoted and term.role == "tests" and (renamed or "_" in name)


@rule("error")
def param_unknown_keyword(context: Context) -> Iterator[Problem]:
    """Code passes a keyword that the API does not take.

    The proposed API is held to its signature, and any other to the installed package, with the aliases it accepts.

    ~~~markdown bad
    ```python
    import paddle

    optimizer = paddle.optimizer.Adam(leaning_rate=0.1)
    ```
    ~~~

    ~~~markdown good
    ```python
    import paddle

    optimizer = paddle.optimizer.Adam(learning_rate=0.1)
    ```
    ~~~
    """
    for call in context.proposal.calls:
        params = _accepted(call, context)
        for name, span in call.keywords if params is not None else ():
            if params is not None and name not in params:
                free = [each for each in params if all(each != keyword.text for keyword in call.keywords)]
                conventional = (each.prefer for each in context.project.profile.conventions if each.avoid == name)
                right = closest(name, free) or next((each for each in conventional if each in free), None)
                fix = replace_with(span, right, safe=slips(name, right) is not None) if right else None
                yield Problem(
                    span,
                    Text(f"`{call.api}` takes no `{name}`", f"`{call.api}` 没有参数 `{name}`"),
                    name,
                    right,
                    fix=fix,
                )


def _accepted(call: Call, context: Context) -> list[str] | None:
    """None if any keyword may do."""
    if call.api in context.proposal.names:
        signature = next((each for each in context.proposal.proposes if each.api == call.api), None)
        if signature is None or signature.partial or any(param.stars == "**" for param in signature.params):
            return None
        return [*signature.param_names, *map(verdicts_of(context).meant, signature.param_names)]
    api = context.catalogue.find(call.api)
    if api is None:
        return None
    return [*api.param_names, *(keyword.text for keyword in call.keywords if api.accepts(keyword.text))]
