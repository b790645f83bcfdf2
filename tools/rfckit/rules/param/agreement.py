"""The RFC's signatures, code, operator definitions and reference implementation against each other."""

from collections.abc import Iterator
from itertools import takewhile

from rfckit.analysis.model import Signature
from rfckit.findings import Problem, Text
from rfckit.rules.param.alignment import align
from rfckit.rules.param.pairs import pairs_of
from rfckit.rules.param.verdicts import verdicts_of
from rfckit.rules.registry import Context, rule
from rfckit.signatures.parameter import Parameter
from rfckit.signatures.values import same_value


def _names(signature: Signature, context: Context) -> dict[str, Parameter]:
    meant = verdicts_of(context).meant
    return {meant(param.name): param for param in signature.params}


def _required(params: dict[str, Parameter]) -> set[str]:
    return set(takewhile(lambda name: not params[name].default, params))


@rule("error")
def param_mismatch(context: Context) -> Iterator[Problem]:
    """Two statements of one API have different parameters.

    The signature is compared with the RFC's code and its reference implementation, a method or an in-place form
    with its function, and a backward operator's `forward` with the operator.

    ~~~markdown bad
    # paddle.spread

    `paddle.spread(x, axis=None, name=None)`

    ```python
    def spread(x, along=None, name=None):
        return x.max(along) - x.min(along)
    ```
    ~~~

    ~~~markdown good
    # paddle.spread

    `paddle.spread(x, axis=None, name=None)`

    ```python
    def spread(x, axis=None, name=None):
        return x.max(axis) - x.min(axis)
    ```
    ~~~
    """
    trailing = context.project.profile.trailing_name
    for statement, standard, source, complete in pairs_of(context):
        ours, theirs = _names(statement, context), _names(standard, context)
        renamed, extra, missing, _ = align(*([name for name in names if name != trailing] for names in (ours, theirs)))
        for name, right in renamed.items():
            message = Text(f"`{name}` is `{right}` in {source.en}", f"`{name}` 在{source.zh}中是 `{right}`")
            yield Problem(ours[name].span, message, name, right)
        for name in (name for name in ours if complete and name in theirs and ours[name].stars != theirs[name].stars):
            written, right = ours[name].stars + name, theirs[name].stars + name
            message = Text(f"`{written}` is `{right}` in {source.en}", f"`{written}` 在{source.zh}中是 `{right}`")
            yield Problem(ours[name].span, message, written, right)
        for name in extra:
            yield Problem(ours[name].span, Text(f"`{name}` is not in {source.en}", f"{source.zh}中没有 `{name}`"), name)
        required = _required(theirs)
        for name in (name for name in missing if complete or name in required):
            message = Text(f"`{name}` is in {source.en}, but missing here", f"{source.zh}中有 `{name}`，这里却没有")
            yield Problem(statement.name.span, message, None, name)


@rule("error")
def param_default(context: Context) -> Iterator[Problem]:
    """Two statements of one API give a parameter different defaults.

    A signature that shows no defaults at all is taken for a shorthand, and left alone. A layer is also compared with
    its function.

    ~~~markdown bad
    # paddle.spread

    `paddle.spread(x, axis=0, name=None)`

    ```python
    def spread(x, axis=-1, name=None): ...
    ```
    ~~~

    ~~~markdown good
    # paddle.spread

    `paddle.spread(x, axis=-1, name=None)`

    ```python
    def spread(x, axis=-1, name=None): ...
    ```
    ~~~
    """
    for statement, standard, source, complete in pairs_of(context):
        theirs = _names(standard, context)
        shows_defaults = complete and statement.shows_defaults and standard.shows_defaults
        for name, param in _names(statement, context).items():
            if name not in theirs:
                continue
            ours, other = param.default, theirs[name].default
            if ours and other and not same_value(ours, other):
                message = Text(
                    f"`{name}` defaults to {ours} here, but to {other} in {source.en}",
                    f"`{name}` 在这里默认为 {ours}，在{source.zh}中却是 {other}",
                )
                yield Problem(param.default_span, message, ours, other)
            elif shows_defaults and ours and not other:
                message = Text(
                    f"`{name}` has a default here, but none in {source.en}",
                    f"`{name}` 在这里有默认值，在{source.zh}中却没有",
                )
                yield Problem(param.span, message, f"{name}={ours}", name)
            elif shows_defaults and other and not ours:
                message = Text(
                    f"`{name}` has no default here, but one in {source.en}",
                    f"`{name}` 在这里没有默认值，在{source.zh}中却有",
                )
                yield Problem(param.span, message, name, f"{name}={other}")


@rule("error")
def param_order(context: Context) -> Iterator[Problem]:
    """Two statements of one API have its parameters in different orders.

    Arguments passed by position would be swapped, and with two numbers nothing would fail.

    ~~~markdown bad
    # paddle.blend

    `paddle.blend(x, alpha, beta, name=None)`

    ```python
    def blend(x, beta, alpha, name=None): ...
    ```
    ~~~

    ~~~markdown good
    # paddle.blend

    `paddle.blend(x, alpha, beta, name=None)`

    ```python
    def blend(x, alpha, beta, name=None): ...
    ```
    ~~~
    """
    for statement, standard, source, _ in pairs_of(context):
        ours, theirs = _names(statement, context), _names(standard, context)
        shared = zip((name for name in ours if name in theirs), (name for name in theirs if name in ours), strict=True)
        for name, right in [(name, right) for name, right in shared if name != right][:1]:
            message = Text(
                f"`{name}` comes before `{right}` here, but after it in {source.en}",
                f"这里 `{name}` 在 `{right}` 之前，与{source.zh}的顺序相反",
            )
            yield Problem(ours[name].span, message, name, right)
