"""The RFC's signatures, code, operator definitions and reference implementation against each other."""

from collections.abc import Iterator

from rfckit.findings import Problem
from rfckit.rules.param.wording import problems_of
from rfckit.rules.registry import Context, rule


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
    return problems_of(context, "mismatch")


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
    return problems_of(context, "default")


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
    return problems_of(context, "order")
