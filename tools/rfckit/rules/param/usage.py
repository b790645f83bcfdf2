"""Where prose and examples use a parameter."""

from collections import Counter
from collections.abc import Iterator

from rfckit.analysis.model import Call
from rfckit.analysis.names.dissent import Dissent, Place
from rfckit.analysis.names.doubt import may_be_meant
from rfckit.documents.source import Span
from rfckit.findings import Problem, Text
from rfckit.rules.code.unbound import unbound_in_design
from rfckit.rules.param.wording import problem_of, problems_of
from rfckit.rules.registry import Context, rule
from rfckit.spelling import closest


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
    return problems_of(context, "foreign")


@rule("warning")
def param_leftover(context: Context) -> Iterator[Problem]:
    """The text speaks of a parameter that no signature has.

    It was renamed or dropped in review, or came with a passage from another RFC. A word counts if the text calls it a
    parameter, or if it is marked as code and one of the parameters is never spoken of.

    ~~~markdown bad
    # paddle.spread

    `paddle.spread(x, trim=0.0, name=None)`

    The parameter `ratio` is the share of `x` to leave out.
    ~~~

    ~~~markdown good
    # paddle.spread

    `paddle.spread(x, trim=0.0, name=None)`

    The parameter `trim` is the share of `x` to leave out.
    ~~~
    """
    return problems_of(context, "leftover")


@rule("error")
def param_undefined(context: Context) -> Iterator[Problem]:
    """The proposed API's code reads a parameter that it does not take.

    The `def` was renamed and its body was not. A name counts if it is another framework's or a slip for one of the
    parameters, a parameter that this `def` lacks, or a single letter in code that never reads one of its parameters.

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
    yield from problems_of(context, "undefined")
    for name, span in (word for word in context.once(unbound_in_design) if word.text in context.names.declared):
        message = Text(
            f"this code reads the parameter `{name}` without taking it", f"这段代码用到了参数 `{name}`，却没有接收它"
        )
        yield Problem(span, message, name, doubtful=True)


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
    yield from problems_of(context, "unknown-keyword")
    refused: dict[tuple[str, str, str | None], list[Span]] = {}
    for call in (each for each in context.proposal.calls if each.api not in context.proposal.names):
        for name, span, right in _refused_keywords(call, context):
            refused.setdefault((call.api, name, right), []).append(span)
    takers = Counter(name for _, name, _ in refused)
    for (api, name, right), spans in refused.items():
        if not (right or context.proposal.names) and takers[name] > 1:
            continue  # under a prose title, a keyword that is shown on several APIs is the proposal
        dissent = Dissent("name" if right else "extra", name, right, tuple(Place(span, "call", api) for span in spans))
        yield problem_of(dissent, "unknown-keyword", context)._replace(doubtful=may_be_meant(dissent, context.names))


def _refused_keywords(call: Call, context: Context) -> Iterator[tuple[str, Span, str | None]]:
    """The keywords that a released API does not take and the RFC does not add, each with the one that was meant."""
    api = context.catalogue.find(call.api)
    if api is None or api.params is None or api.is_open:
        return
    free = [each for each in api.param_names if each not in dict(call.keywords)]
    for name, span in (each for each in call.keywords if each.text not in (*api.param_names, *api.aliases)):
        preferred = context.names.precedent.spelt_by_guide(name)
        right = closest(name, free) or (preferred if preferred in free else None)
        # A decorator may take any keyword. Where its aliases could be read, another name for a parameter is not one.
        is_refused = not api.wrapped or (right and api.aliases)
        if is_refused and not context.names.is_introduced(name) and not context.names.is_deliberate(name):
            yield name, span, right
