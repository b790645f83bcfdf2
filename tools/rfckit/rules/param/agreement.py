"""The RFC's signatures, code, operator definitions and reference implementation against each other."""

from collections.abc import Iterator

from rfckit.analysis.names.pairs import SignaturePair
from rfckit.findings import Problem, Text
from rfckit.rules.registry import Context, rule
from rfckit.signatures.diff import ChangeKind, ParameterChange, diff


def _changes(context: Context) -> Iterator[tuple[SignaturePair, ParameterChange]]:
    """From each statement to its standard. Statements may leave out a final `name`."""
    trailing = context.project.profile.trailing_name
    for pair in context.names.pairs:
        ours, theirs = (context.names.corrected(each.params) for each in pair[:2])
        if not all(trailing in [param.name for param in side] for side in (ours, theirs)):
            ours, theirs = ([param for param in side if param.name != trailing] for side in (ours, theirs))
        yield from ((pair, change) for change in diff(ours, theirs, by_place=True))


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
    for (statement, _, source, complete), (kind, ours, theirs, *_) in _changes(context):
        if ours and theirs and (kind == "renamed" or (kind == "kind" and complete and ours.stars != theirs.stars)):
            written, right = (each.name if kind == "renamed" else each.stars + each.name for each in (ours, theirs))
            message = Text(f"`{written}` is `{right}` in {source.en}", f"`{written}` 在{source.zh}中是 `{right}`")
            yield Problem(ours.span, message, written, right)
        elif ours and not theirs:
            message = Text(f"`{ours.name}` is not in {source.en}", f"{source.zh}中没有 `{ours.name}`")
            yield Problem(ours.span, message, ours.name)
        elif theirs and not ours and (complete or theirs.default is None):
            name = theirs.name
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
    for (statement, standard, source, complete), (kind, old, new, *_) in _changes(context):
        if old is None or new is None or old.name != new.name:
            continue
        name, ours, other = old.name, old.default, new.default
        shows_defaults = complete and statement.shows_defaults and standard.shows_defaults
        if kind == ChangeKind.DEFAULT_CHANGED:
            message = Text(
                f"`{name}` defaults to {ours} here, but to {other} in {source.en}",
                f"`{name}` 在这里默认为 {ours}，在{source.zh}中却是 {other}",
            )
            yield Problem(old.default_span, message, ours, other)
        elif shows_defaults and kind == ChangeKind.DEFAULT_LOST:
            message = Text(
                f"`{name}` has a default here, but none in {source.en}",
                f"`{name}` 在这里有默认值，在{source.zh}中却没有",
            )
            yield Problem(old.span, message, f"{name}={ours}", name)
        elif shows_defaults and kind == ChangeKind.DEFAULT_GAINED:
            message = Text(
                f"`{name}` has no default here, but one in {source.en}",
                f"`{name}` 在这里没有默认值，在{source.zh}中却有",
            )
            yield Problem(old.span, message, name, f"{name}={other}")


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
    moves = {pair: change for pair, change in reversed([*_changes(context)]) if change.kind == ChangeKind.MOVED}
    for (_, _, source, _), change in moves.items():
        if (first := change.displaced) and (right := change.parameter.name):
            message = Text(
                f"`{first.name}` comes before `{right}` here, but after it in {source.en}",
                f"这里 `{first.name}` 在 `{right}` 之前，与{source.zh}的顺序相反",
            )
            yield Problem(first.span, message, first.name, right)
