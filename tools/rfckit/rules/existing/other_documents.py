"""An RFC against the project's other RFCs, and a page or a docstring against its RFC."""

import os
import re
from collections.abc import Iterator

from rfckit.analysis.analysis import Analysis
from rfckit.analysis.model import Signature
from rfckit.documents.source import Span
from rfckit.findings import Problem, Related, Text
from rfckit.rules.existing.proposers import project_proposers, proposers_beside
from rfckit.rules.registry import Context, rule
from rfckit.signatures.diff import ChangeKind, diff
from rfckit.signatures.printing import printed


@rule("hint", genres=("rfc",))
def api_duplicate(context: Context) -> Iterator[Problem]:
    """Another RFC in the folder proposes the same API, and this one does not name its file.

    A reader should learn which of the two holds.

    ~~~markdown file first.md
    # paddle.spread
    ~~~

    ~~~markdown bad
    # paddle.spread
    ~~~

    ~~~markdown good
    # paddle.spread

    This replaces [the first design](first.md).
    ~~~
    """
    source, proposal = context.document.source, context.proposal
    seen = set()
    for name in (each for each in proposal.names[:10] if "." in each and _is_subject(context.analysis)):
        for other, _ in proposers_beside(name, source.path, context.others):
            file = other.source.path.name
            if file not in seen and file not in source.text and _is_subject(other):
                seen.add(file)
                message = Text(
                    f"`{file}` also proposes `{name}`; link to it, and say which holds",
                    f"`{file}` 也提出了 `{name}`；请链接到该文档，并说明以哪一份为准",
                )
                related = Related(_named_at(other), Text("the other RFC", "另一份 RFC"), other.source)
                yield Problem(_named_at(context.analysis), message, name, related=(related,))


def _is_subject(analysis: Analysis) -> bool:
    """False if only a title in prose names its API: "Snapshots for tf.data" is about `tf.data`, and proposes less."""
    proposal, title = analysis.proposal, analysis.proposal.metadata.title
    if title is None or any(each.place != "title" for each in proposal.namings):
        return True
    words = analysis.project.profile.vocabulary.regex(r"(?i)<statements.title-words>|<statements.adds>|\w+(?:\.\w+)+")
    return not re.search(r"[A-Za-z]{4}", words.sub("", title.inline.text.text))


def _named_at(analysis: Analysis) -> Span:
    return next((each.name.span for each in analysis.proposal.namings), Span(0, 0))


@rule("warning", genres=("api_page", "docstrings"))
def param_differs_from_rfc(context: Context) -> Iterator[Problem]:
    """The page or the documented function of an API that has not shipped disagrees with the RFC that proposes it.

    The RFC is looked for under the setting `paths`. Once the API has shipped, a page is held to the release instead.

    ~~~markdown file spread.md
    # paddle.spread

    `paddle.spread(x, axis=None, name=None)`
    ~~~

    ~~~rst bad
    .. py:function:: paddle.spread(x, axis=0, name=None)
    ~~~

    ~~~rst good
    .. py:function:: paddle.spread(x, axis=None, name=None)
    ~~~
    """
    for signature in filter(lambda each: _may_be_proposed(each, context), context.proposal.signatures):
        found = project_proposers(signature.api, context.project, context.others)
        proposed = [(rfc, each) for rfc, name in found for each in rfc.proposal.proposes if each.api == name]
        if any(context.catalogue.exists(name) or _implements(context, rfc) for rfc, name in found):
            continue  # the index, or the RFC's own lint, answers for it
        problems = [
            list(_differences(signature, each, rfc, context)) for rfc, each in proposed if each.form != "sketch"
        ]
        yield from min(problems, key=len, default=[])  # of several RFCs or forms, it need only follow one


def _may_be_proposed(signature: Signature, context: Context) -> bool:
    """A page's API that the release lacks, or a public top-level definition in a file that uses the package."""
    source, project = context.document.source, context.project
    if context.analysis.genre == "api_page":
        return not context.catalogue.exists(signature.api)
    is_top_level = source.position(signature.name.span.start).column <= len("class ") + 1
    is_ours = source.path.absolute().is_relative_to(project.root) and project.profile.package in source.text
    return is_top_level and is_ours and not signature.api.startswith("_")


def _implements(context: Context, rfc: Analysis) -> bool:
    file = rfc.implementation.file
    return file is not None and os.path.realpath(file.source.path) == os.path.realpath(context.document.source.path)


def _differences(written: Signature, proposed: Signature, rfc: Analysis, context: Context) -> Iterator[Problem]:
    excused = {ChangeKind.KIND}
    if not (written.shows_defaults and proposed.shows_defaults):
        excused |= {ChangeKind.DEFAULT_GAINED, ChangeKind.DEFAULT_LOST}
    excused |= {ChangeKind.REMOVED} if written.is_open else set()
    excused |= {ChangeKind.ADDED} if proposed.is_open else set()
    right = f"{proposed.api}({printed(proposed.params, annotations=False)})"
    for change in diff(proposed.params, written.params, by_place=True):
        name = (change.new or change.parameter).name
        if change.kind not in excused and (change.old or name != context.project.profile.trailing_name):
            message = Text(
                f"`{name}` is not as `{rfc.source.path.name}` proposes; write `{right}`, or change the RFC",
                f"`{name}` 与 `{rfc.source.path.name}` 的设计不一致；请改为 `{right}`，或修改 RFC",
            )
            related = Related(proposed.name.span, Text("as proposed", "RFC 中的设计"), rfc.source)
            suggestion = printed([change.old], annotations=False) if change.old else None
            span = change.new.span if change.new else written.name.span
            yield Problem(span, message, name, suggestion, related=(related,))
