"""Each parameter list against the signatures that it describes, in every kind of document."""

from collections.abc import Iterator
from itertools import takewhile

from rfckit.analysis.model import Signature
from rfckit.documents.model import Kind
from rfckit.findings import Problem, Text, replace_with
from rfckit.rules.registry import Context, rule
from rfckit.signatures.diff import ChangeKind
from rfckit.signatures.values import same_value
from rfckit.spelling import is_class_name, key_of, last_part, slips

_KINDS: tuple[Kind, ...] = ("markdown", "rest", "python")


@rule("error", _KINDS)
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
    for listed, signature, changes in context.names.list_comparisons:
        variadic = {param.name for param in signature.params if param.stars}
        extra = {each.parameter.name for each in changes if each.kind == ChangeKind.REMOVED}
        renamed = {old.name: new.name for kind, old, new, *_ in changes if old and new and kind == ChangeKind.RENAMED}
        api = last_part(signature.api)
        for name, span in (entry.name for entry in listed.entries):
            right = renamed.get(name)
            if right and right not in variadic:
                message = Text(
                    f"the list says `{name}` where the signature says `{right}`",
                    f"参数列表写作 `{name}`，签名中却是 `{right}`",
                )
                fix = replace_with(span, right, safe=slips(name, right) is not None)
                yield Problem(span, message, name, right, fix=fix)
            elif name in extra and not signature.is_open:
                yield Problem(
                    span, Text(f"`{name}` is not in the signature of `{api}`", f"`{api}` 的签名中没有 `{name}`"), name
                )


@rule("warning", _KINDS)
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
    for listed, signature, changes in context.names.list_comparisons:
        missing = {each.parameter.name for each in changes if each.kind == ChangeKind.ADDED}
        if 2 * len(missing) > len(signature.params):
            continue
        for param in signature.params:
            name, span = param.name, param.span
            if name in missing and name not in listed.mentioned and not param.stars and name[0] != "_":
                yield Problem(span, Text(f"the parameter list leaves out `{name}`", f"参数列表中缺少 `{name}`"), name)


@rule("warning", _KINDS)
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
    for listed, signature, _ in context.names.list_comparisons:
        defaults = _defaults(signature) or _defaults_in_code(signature, context)
        # A list that serves `pool1d` and `pool3d` may give the default of either.
        siblings = [_defaults(each) for each in listed.signatures if key_of(each.api) != key_of(signature.api)]
        for (name, _), _, stated in listed.entries:
            default = defaults.get(name, "None")
            allowed = [default, *(each[name] for each in siblings if name in each)]
            if stated and default != "None" and not any(same_value(stated.text, each) for each in allowed):
                message = Text(
                    f"the list gives `{name}` the default {stated.text}, the signature {default}",
                    f"参数列表中 `{name}` 的默认值为 {stated.text}，签名中却是 {default}",
                )
                yield Problem(stated.span, message, stated.text, default)


def _defaults(signature: Signature) -> dict[str, str]:
    return {param.name: param.default for param in signature.params if param.default}


def _defaults_in_code(signature: Signature, context: Context) -> dict[str, str]:
    """For a signature that shows none."""
    definitions = (each for each in context.proposal.signatures if each.form == "definition")
    return next((_defaults(each) for each in definitions if each.api and each.api == signature.api), {})


@rule("warning", _KINDS)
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
    trailing = context.project.profile.trailing_name
    for listed, signature, _ in context.names.list_comparisons:
        if len({is_class_name(each.api) for each in listed.signatures}) > 1:
            continue
        # Nobody passes `name` or `out` by position, and lists put them on either side of each other.
        positional = takewhile(lambda name: name != trailing, signature.param_names)
        firsts = {entry.name.text: entry.name for entry in reversed(listed.entries)}
        expected = [name for name in positional if name in firsts]
        written = sorted({firsts[name] for name in expected}, key=lambda word: word.span)
        for (name, span), right in zip(written, expected, strict=False):
            if name != right:
                message = Text(
                    f"the list has `{name}` before `{right}`, the signature after it",
                    f"参数列表中 `{name}` 在 `{right}` 之前，与签名的顺序相反",
                )
                yield Problem(span, message, name, right)
                break
