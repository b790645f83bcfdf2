"""Where prose and examples use a parameter."""

import builtins
from bisect import bisect_right
from collections.abc import Collection, Iterator

from rfckit.analysis.model import Call, Term
from rfckit.analysis.names.corrections import declared_names
from rfckit.analysis.rfc.uses import read_bodies
from rfckit.findings import Problem, Text, replace_with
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
    params = {name for each in proposal.proposes for name in each.param_names}
    ours = _conventional_names(params, context)
    for term, in_list in _undeclared_terms(context) if params else ():
        name, span = term.name
        # The design explains its choices with the names that it did not take; a list or a test plan has no need to.
        is_plain_use = in_list or term.role == "tests"
        quoted = name in proposal.foreign_params
        is_marked_use = term.style != "plain" and (is_plain_use or term.role != "naming")
        if name in ours and (is_marked_use or (is_plain_use and quoted)):
            message = Text(f"this API calls `{name}` `{ours[name]}`", f"本 API 中 `{name}` 叫作 `{ours[name]}`")
            yield Problem(span, message, name, ours[name], fix=replace_with(span, ours[name], safe=False))
        elif is_plain_use and quoted and (term.style == "called" or "_" in name):
            message = Text(
                f"`{name}` is another framework's parameter, not this API's", f"`{name}` 是其他框架的参数，本 API 没有"
            )
            yield Problem(span, message, name)


def _conventional_names(params: Collection[str], context: Context) -> dict[str, str]:
    """Other frameworks' names for these parameters."""
    return {each.avoid: each.prefer for each in context.project.profile.conventions if each.prefer in params}


def _undeclared_terms(context: Context) -> Iterator[tuple[Term, bool]]:
    """Each with whether it stands in a parameter list."""
    proposal = context.proposal
    declared = declared_names(proposal).union(context.names.corrections.values())
    lists = [each.span for each in proposal.parameter_lists]
    for term in proposal.terms:
        if term.name.text not in declared and term.style != "code":
            before = bisect_right(lists, term.name.span)
            yield term, before > 0 and lists[before - 1].holds(term.name.span.start)


@rule("error")
def param_undefined(context: Context) -> Iterator[Problem]:
    """The proposed API's code reads a parameter that it does not take.

    The `def` was renamed and its body was not. A name counts if it is another framework's or a slip for one of the
    parameters, or a single letter in code that never reads one of its parameters.

    ~~~markdown bad
    # paddle.spread

    ```python
    def spread(x, axis=None, name=None):
        return x.max(axis) - x.min(dim)
    ```
    ~~~

    ~~~markdown good
    # paddle.spread

    ```python
    def spread(x, axis=None, name=None):
        return x.max(axis) - x.min(axis)
    ```
    ~~~
    """
    proposal, trailing = context.proposal, context.project.profile.trailing_name
    for signature, variables, bound in read_bodies(context.document, proposal.signatures):
        params = [context.names.meant(name) for name in signature.param_names]
        ours, known = _conventional_names(params, context), bound.union(params)
        read = {context.names.meant(variable.text) for variable in variables}
        unread = [name for name in params if name not in read and name != trailing]
        for name, span in (variable for variable in variables if variable.text not in known):
            right = ours.get(name) or _unread_meant(name, unread)
            if right or (name in proposal.foreign_params and not hasattr(builtins, name)):
                message = Text(f"`{name}` is not a parameter, and nothing defines it", f"`{name}` 不是参数，也没有定义")
                yield Problem(span, message, name, right, fix=replace_with(span, right, safe=False) if right else None)


def _unread_meant(name: str, unread: list[str]) -> str | None:
    if hasattr(builtins, name) or not name.islower():
        return None
    return unread[0] if len(name) == len(unread) == 1 else closest(name, unread)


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
        if (params := _accepted(call, context)) is None:
            continue
        passed = {keyword.text for keyword in call.keywords}
        free = [each for each in params if each not in passed]
        for name, span in (keyword for keyword in call.keywords if keyword.text not in params):
            right = closest(name, free) or _conventional_names(free, context).get(name)
            fix = replace_with(span, right, safe=slips(name, right) is not None) if right else None
            message = Text(f"`{call.api}` takes no `{name}`", f"`{call.api}` 没有参数 `{name}`")
            yield Problem(span, message, name, right, fix=fix)


def _accepted(call: Call, context: Context) -> list[str] | None:
    """None if any keyword may do."""
    if call.api in context.proposal.names:
        signature = next((each for each in context.proposal.proposes if each.api == call.api), None)
        if signature is None or signature.is_open:
            return None
        return [*signature.param_names, *map(context.names.meant, signature.param_names)]
    api = context.catalogue.find(call.api)
    if api is None:
        return None
    return [*api.param_names, *(keyword.text for keyword in call.keywords if api.accepts(keyword.text))]
