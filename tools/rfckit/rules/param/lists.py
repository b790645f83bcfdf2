"""Each parameter list against the signatures that it describes, in every kind of document."""

from collections.abc import Iterator

from rfckit.findings import Problem
from rfckit.rules.param.shape import param_missing_name
from rfckit.rules.param.wording import problems_of
from rfckit.rules.registry import Context, rule


@rule("error", ("markdown", "rest", "python"))
def param_not_in_signature(context: Context) -> Iterator[Problem]:
    """The parameter list describes a name that the signature does not have.

    Usually one of the two was edited and the other forgotten.

    ~~~markdown bad
    # paddle.spread

    `paddle.spread(x, axis=None, name=None)`

    - x (Tensor) - the values.
    - dim (int) - where to reduce.
    - name (str) - the operation's name.
    ~~~

    ~~~markdown good
    # paddle.spread

    `paddle.spread(x, axis=None, name=None)`

    - x (Tensor) - the values.
    - axis (int) - where to reduce.
    - name (str) - the operation's name.
    ~~~
    """
    for problem in problems_of(context, "not-in-signature"):
        # Where param-missing-name asks for a final `name`, the list may keep it.
        is_trailing = context.analysis.genre == "rfc" and problem.found == context.project.profile.trailing_name
        if not (is_trailing and any(param_missing_name.check(context))):
            yield problem


@rule("warning", ("markdown", "rest", "python"))
def param_undocumented(context: Context) -> Iterator[Problem]:
    """A parameter of the signature is missing from its parameter list.

    A list that covers less than half of the signature is taken for remarks, and left alone.

    ~~~markdown bad
    # paddle.spread

    `paddle.spread(x, axis=None, name=None)`

    - x (Tensor) - the values.
    - name (str) - what to call the operation.
    ~~~

    ~~~markdown good
    # paddle.spread

    `paddle.spread(x, axis=None, name=None)`

    - x (Tensor) - the values.
    - axis (int) - where to reduce.
    - name (str) - what to call the operation.
    ~~~
    """
    return problems_of(context, "undocumented")


@rule("warning", ("markdown", "rest", "python"))
def param_list_default(context: Context) -> Iterator[Problem]:
    """The parameter list states another default than the signature.

    Only plain values are compared. Where the signature says `None`, the list may say what that stands for.

    ~~~markdown bad
    # paddle.spread

    `paddle.spread(x, axis=-1, name=None)`

    - x (Tensor) - the values.
    - axis (int) - where to reduce. Default: 0.
    - name (str) - the operation's name.
    ~~~

    ~~~markdown good
    # paddle.spread

    `paddle.spread(x, axis=-1, name=None)`

    - x (Tensor) - the values.
    - axis (int) - where to reduce. Default: -1.
    - name (str) - the operation's name.
    ~~~
    """
    return problems_of(context, "list-default")


@rule("warning", ("markdown", "rest", "python"))
def param_list_order(context: Context) -> Iterator[Problem]:
    """The parameter list has the parameters in another order than the signature.

    A reader who passes arguments by position follows whichever they saw last.

    ~~~markdown bad
    # paddle.blend

    `paddle.blend(x, alpha, beta, name=None)`

    - x (Tensor) - the values.
    - beta (float) - the second weight.
    - alpha (float) - the first weight.
    - name (str) - the operation's name.
    ~~~

    ~~~markdown good
    # paddle.blend

    `paddle.blend(x, alpha, beta, name=None)`

    - x (Tensor) - the values.
    - alpha (float) - the first weight.
    - beta (float) - the second weight.
    - name (str) - the operation's name.
    ~~~
    """
    return problems_of(context, "list-order")
