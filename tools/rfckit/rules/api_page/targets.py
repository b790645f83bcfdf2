"""What an API page points at: its API, and the examples that it copies from docstrings."""

from collections.abc import Iterator

from rfckit.analysis.model import CopiedExample, Word
from rfckit.api.catalogue import Missing
from rfckit.api.model import Api
from rfckit.documents.model import Heading
from rfckit.findings import Problem, Text, replace_with
from rfckit.rules.existing.proposers import project_proposers
from rfckit.rules.registry import Context, rule
from rfckit.spelling import closest, last_part


@rule("hint", genres=("api_page",))
def shipped_gone(context: Context) -> Iterator[Problem]:
    """An API page describes an API that the installed package does not have.

    ~~~rst bad
    .. py:function:: paddle.static.npu_places(device_ids=None)
    ~~~

    ~~~rst good
    .. py:function:: paddle.static.xpu_places(device_ids=None)
    ~~~
    """
    release, seen = context.catalogue.release, set()
    for api, span in _described(context):
        missing = context.catalogue.resolve(api)
        if isinstance(missing, Missing) and missing not in seen:  # a class that is gone takes its methods with it
            seen.add(missing)
            if project_proposers(api, context.project, context.others):
                continue
            message = Text(f"`{api}` is not in {release}", f"{release} 中没有 `{api}`")
            yield Problem(span, message, api, context.catalogue.respelt(api, missing))


def _described(context: Context) -> list[Word]:
    """The page's own APIs: those with a signature, and properties, which have only a heading and an example."""
    headings = {
        block.inline.text.text for block in context.document.blocks if isinstance(block, Heading) and block.level > 1
    }
    copied = (each.api for each in context.proposal.copied_examples)
    return [
        *(Word(signature.api, signature.name.span) for signature in context.proposal.signatures),
        *(api for api in copied if last_part(api.text) in headings),
    ]


@rule("error", genres=("api_page",))
def code_copy_from(context: Context) -> Iterator[Problem]:
    """A `COPY-FROM: api:label` line names an example that does not exist.

    The documentation's build then publishes the line itself in place of the example. A label is the `:name:` of a code
    block in the API's docstring, or that block's number.

    ~~~rst bad
    COPY-FROM: paddle.optimizer.Adam:code-example9
    ~~~

    ~~~rst good
    COPY-FROM: paddle.optimizer.Adam:code-example1
    ~~~
    """
    resolve = context.catalogue.resolve
    gone = {resolve(api.text) for api in _described(context)}
    for copied in context.proposal.copied_examples:
        name, missing = copied.api.text, resolve(copied.api.text)
        if isinstance(missing, Missing) and missing not in gone:
            message = Text(f"there is no `{name}` to copy an example from", f"`{name}` 不存在，无法复制其示例")
            yield Problem(copied.api.span, message, name, context.catalogue.respelt(name, missing))
        elif api := context.catalogue.find(name):
            yield from _missing_example(copied, api)


def _missing_example(copied: CopiedExample, api: Api) -> Iterator[Problem]:
    name, label = copied.api.text, copied.label
    if not api.examples:
        message = Text(f"the docstring of `{name}` has no example", f"`{name}` 的 docstring 中没有示例")
        yield Problem(copied.api.span, message, name, doubtful=api.wrapped)  # its documentation may lie elsewhere
    elif label and label.text not in (*api.examples, *(str(number + 1) for number in range(len(api.examples)))):
        yield _unknown_label(name, label, [each for each in api.examples if each])


def _unknown_label(api: str, label: Word, labels: list[str]) -> Problem:
    message = Text(f"`{api}` has no example named `{label.text}`", f"`{api}` 没有名为 `{label.text}` 的示例")
    listed = ", ".join(labels)
    named = Text(f"its examples: {listed}", f"现有示例：{listed}")
    evidence = named if labels else Text("its examples have no names", "其示例都没有名字")
    meant = closest(label.text, labels)
    fix = replace_with(label.span, meant, safe=False) if meant else None
    return Problem(label.span, message, label.text, meant, evidence, fix)
