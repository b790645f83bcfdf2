"""An API page's parameters, held to the installed API."""

from collections.abc import Iterator

from rfckit.analysis.model import Word
from rfckit.analysis.names.api_page import PageComparison
from rfckit.analysis.names.safety import is_safe_slip
from rfckit.documents.source import Edit
from rfckit.findings import Fix, Problem, Text
from rfckit.rules.registry import Context, rule
from rfckit.signatures.printing import printed


@rule("error", genres=("api_page",))
def param_not_accepted(context: Context) -> Iterator[Problem]:
    """An API page gives a parameter that the installed API does not accept.

    A reader who passes it by name gets a `TypeError`.

    ~~~rst bad
    .. py:function:: paddle.audio.functional.hz_to_mel(feq, htk=False)
    ~~~

    ~~~rst good
    .. py:function:: paddle.audio.functional.hz_to_mel(freq, htk=False)
    ~~~
    """
    for comparison in context.names.page_comparisons.values():
        api = comparison.signature.api
        for word in comparison.rejected:
            name, real = word.text, comparison.real.get(word.text)
            message = Text(f"`{api}` has no parameter `{name}`", f"`{api}` 没有参数 `{name}`")
            if not real:
                message = Text(f"{message.en}; remove or rename it", f"{message.zh}，请删去或改名")
            fix = _renaming(comparison, word, real.name, context) if real else None
            yield Problem(word.span, message, name, real.name if real else None, _evidence(context, comparison), fix)


def _renaming(comparison: PageComparison, word: Word, meant: str, context: Context) -> Fix:
    """In the signature and in its list. A name that only stands in the same place may mean something else."""
    entry = comparison.entries.get(word.text)
    spans = {word.span, entry.name.span} if entry else {word.span}
    return Fix(tuple(Edit(span, meant) for span in sorted(spans)), is_safe_slip(word.text, meant, spans, context.names))


@rule("warning", genres=("api_page",))
def param_api_order(context: Context) -> Iterator[Problem]:
    """An API page gives positional parameters in another order than the installed API.

    A reader who passes them by position swaps them, often without any error.

    ~~~rst bad
    .. py:function:: paddle.addmm(input, x, y, alpha=1.0, beta=1.0, name=None)
    ~~~

    ~~~rst good
    .. py:function:: paddle.addmm(input, x, y, beta=1.0, alpha=1.0, name=None)
    ~~~
    """
    for comparison in context.names.page_comparisons.values():
        if expected := comparison.expected_order:
            api, real = comparison.signature.api, comparison.real
            stated = (Word(each.name, each.span) for each in comparison.stated if each.name in real)
            positional = (name for name in stated if real[name.text].by_position)
            pairs = zip(positional, expected, strict=False)
            (name, span), meant = next((word, meant) for word, meant in pairs if real[word.text].name != meant)
            message = Text(
                f"`{api}` takes `{meant}` before `{name}`; swap them",
                f"`{api}` 的参数 `{meant}` 在 `{name}` 之前，请对调",
            )
            yield Problem(span, message, name, None, _evidence(context, comparison))


@rule("warning", genres=("api_page",))
def param_api_default(context: Context) -> Iterator[Problem]:
    """An API page gives a default that the installed API does not have.

    ~~~rst bad
    .. py:function:: paddle.audio.functional.hz_to_mel(freq, htk=True)
    ~~~

    ~~~rst good
    .. py:function:: paddle.audio.functional.hz_to_mel(freq, htk=False)
    ~~~
    """
    for comparison in context.names.page_comparisons.values():
        api = comparison.signature.api
        for param in comparison.stated:
            name, real = param.name, comparison.real.get(param.name)
            if param.default is None or real is None or (name, param.span) in comparison.rejected:
                continue
            stated, span = param.default, param.default_span
            if default := comparison.real_default(param):
                message = Text(
                    f"`{name}` of `{api}` defaults to `{default}`, not `{stated}`",
                    f"`{api}` 的 `{name}` 默认值是 `{default}`，不是 `{stated}`",
                )
                fix = Fix((Edit(span, default),), safe=False)
                yield Problem(span, message, stated, default, _evidence(context, comparison), fix)
            elif real.is_required and not comparison.api.wrapped:
                message = Text(
                    f"`{name}` of `{api}` has no default; remove it", f"`{api}` 的 `{name}` 没有默认值，请删去"
                )
                yield Problem(span, message, stated, None, _evidence(context, comparison))


@rule("hint", genres=("api_page",))
def shipped_new_parameter(context: Context) -> Iterator[Problem]:
    """The installed API has a parameter that its API page lacks.

    Most often a newer release added it, and the page was right when it was written.

    ~~~rst bad
    .. py:function:: paddle.audio.functional.hz_to_mel(freq)
    ~~~

    ~~~rst good
    .. py:function:: paddle.audio.functional.hz_to_mel(freq, htk=False)
    ~~~
    """
    for comparison in context.names.page_comparisons.values():
        signature = comparison.signature
        if signature.partial or any(param.stars for param in signature.params):
            continue
        known = {param.name for param in comparison.real.values()} | comparison.entries.keys()
        for name in comparison.api.param_names:
            if name not in known and not name.startswith("_"):
                message = Text(f"`{signature.api}` also takes `{name}`", f"`{signature.api}` 还有参数 `{name}`")
                yield Problem(signature.name.span, message, None, name, _evidence(context, comparison))


def _evidence(context: Context, comparison: PageComparison) -> Text:
    release = context.catalogue.release
    call = f"{comparison.signature.api.rpartition('.')[2]}({printed(comparison.api.params or ())})"
    return Text(f"{release} has {call}", f"{release} 中为 {call}")
