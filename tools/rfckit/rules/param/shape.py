"""What a signature must and must not have, given the kind of API that it is."""

from collections.abc import Iterator

from rfckit.analysis.model import Signature
from rfckit.analysis.names.collect import repeats_receiver
from rfckit.analysis.rfc.naming import is_method
from rfckit.api.precedent import Neighbourhood
from rfckit.documents.source import Edit, Span
from rfckit.findings import Fix, Problem, Text
from rfckit.grouping import grouped
from rfckit.rules.registry import Context, rule
from rfckit.spelling import is_class_name, key_of, last_part

_CUSTOMARY = 0.6  # the share of its neighbours that must have a parameter before an API is asked for it


def _is_customary(name: str, near: Neighbourhood, first: str) -> bool:
    """Also among the APIs with the same `first` parameter: one that starts with a `dtype` or a `path` is a utility."""
    users, alike = ({api.name for api in apis} for apis in (near.using(name), near.using(first, 0)))
    return len(users) >= max(_CUSTOMARY * len(near.apis), 1) and len(users & alike) >= _CUSTOMARY * len(alike)


@rule("warning")
def param_missing_name(context: Context) -> Iterator[Problem]:
    """The signature lacks the final `name=None` that most of the API's neighbours have.

    Schedulers and distributions take none, and are not asked for it. The profile says what the parameter is called.

    ~~~markdown bad
    # paddle.spread

    `paddle.spread(x, axis=None)`
    ~~~

    ~~~markdown good
    # paddle.spread

    `paddle.spread(x, axis=None, name=None)`
    ~~~
    """
    name = context.project.profile.trailing_name
    if not name:
        return
    for signature in (each for each in context.proposal.proposes if _states_whole_function_or_class(each, context)):
        near = context.names.precedent.neighbourhood(signature.api)
        names = [context.names.meant(each) for each in signature.param_names]
        firsts = (names[0], context.project.profile.preferred.get(names[0], names[0]))
        if not any(_is_customary(name, near, first) for first in firsts):
            continue
        api, last = last_part(signature.api), signature.params[-1]
        if name not in names and not any(other.found == name and other.right for other in context.names.dissent):
            message = Text(f"`{api}` has no `{name}=None`", f"`{api}` 缺少 `{name}=None`")
            fix = _appending(name, signature, context)
            yield Problem(signature.name.span, message, None, f"{name}=None", near.usage(name), fix)
        elif last.name == name and last.default is None and signature.shows_defaults:
            message = Text(f"`{name}` should default to None", f"`{name}` 的默认值应为 None")
            yield Problem(last.span, message, name, f"{name}=None", near.usage(name))


def _states_whole_function_or_class(signature: Signature, context: Context) -> bool:
    """A sketch that shows defaults is meant in full."""
    is_in_rfc = signature not in context.proposal.implementation
    is_whole = (signature.form != "sketch" or signature.shows_defaults) and is_in_rfc and not signature.is_open
    is_whole = is_whole and bool(signature.params)
    return is_whole and "." in signature.api and not is_method(signature.api, context.project.profile)


def _signatures_by_api(context: Context) -> dict[str, list[Signature]]:
    return grouped((signature.api, signature) for signature in context.proposal.signatures)


def _appending(name: str, best: Signature, context: Context) -> Fix | None:
    """To each statement that is like `best`, so that they still agree. None if a remark follows a last parameter."""
    edits = []
    for signature in context.once(_signatures_by_api).get(best.api, ()):
        if signature.form in (best.form, "definition") and signature.param_names == best.param_names:
            end = max(signature.params[-1].span, signature.params[-1].default_span).end
            if context.document.source[Span(end, signature.span.end - 1)].strip(" \n,"):
                return None
            edits.append(Edit(Span(end, end), f", {name}=None"))
    return Fix(tuple(edits), safe=False)


@rule("warning")
def param_receiver(context: Context) -> Iterator[Problem]:
    """A method repeats the tensor that it is called on, or a layer's constructor takes the tensors of its call.

    Both come from copying the function's signature, and whoever calls it as written passes one tensor too many.

    ~~~markdown bad
    # paddle.blend

    `paddle.blend(x, y, name=None)` and `Tensor.blend(x, y, name=None)`
    ~~~

    ~~~markdown good
    # paddle.blend

    `paddle.blend(x, y, name=None)` and `Tensor.blend(y, name=None)`
    ~~~
    """
    profile, precedent = context.project.profile, context.names.precedent
    proposes = [each for each in context.proposal.proposes if each.form == "stated"]
    functions = {
        key_of(each.api): each
        for each in reversed(proposes)
        if not is_method(each.api, profile) and not is_class_name(each.api)
    }
    for signature in proposes:
        function = functions.get(key_of(signature.api))
        if function is None or not repeats_receiver(signature, function):
            continue
        name, span = signature.params[0].name, signature.params[0].span
        api = last_part(signature.api)
        if is_method(signature.api, profile):
            message = Text(
                f"`{name}` is the tensor that the method `{api}` is called on; remove it",
                f"`{name}` 就是调用方法 `{api}` 的张量本身，不应再作为参数",
            )
            yield Problem(span, message, name)
        elif is_class_name(signature.api) and not precedent.neighbourhood(signature.api).using(name):
            message = Text(
                f"`{name}` is passed when `{api}` is called, not when it is made; remove it",
                f"`{name}` 应在调用 `{api}` 时传入，而不是在构造时，请删去",
            )
            yield Problem(span, message, name)


@rule("error", ("markdown",), ("rfc", "api_page"))
def param_duplicate(context: Context) -> Iterator[Problem]:
    """A signature has the same parameter twice.

    ~~~markdown bad
    # paddle.blend

    `paddle.blend(x, x, name=None)`
    ~~~

    ~~~markdown good
    # paddle.blend

    `paddle.blend(x, y, name=None)`
    ~~~
    """
    for signature in (each for each in context.proposal.signatures if each.form != "sketch"):
        seen = set()
        for name, span in ((param.name, param.span) for param in signature.params):
            if name in seen:
                message = Text(
                    f"`{name}` stands twice in the signature; rename or remove one",
                    f"`{name}` 在签名中出现了两次，请改名或删去一个",
                )
                yield Problem(span, message, name)
            seen.add(name)


@rule("warning", ("markdown",), ("rfc", "api_page"))
def param_unreadable(context: Context) -> Iterator[Problem]:
    """A signature lacks a bracket or a comma, so its parameters could not be checked.

    ~~~markdown bad
    # paddle.spread

    `paddle.spread(x, axis=None, name=None`
    ~~~

    ~~~markdown good
    # paddle.spread

    `paddle.spread(x, axis=None, name=None)`
    ~~~
    """
    for name, span in context.proposal.unreadable:
        message = Text(
            f"the signature of `{name}` cannot be read: check its brackets and commas",
            f"无法解析 `{name}` 的签名，请检查括号和逗号",
        )
        yield Problem(span, message, name)
