"""The rule on text that is left from the RFC which an author started from."""

import ast
from bisect import bisect_left
from collections.abc import Iterator, Sequence

from rfckit.analysis.model import Word
from rfckit.analysis.python import excerpt_of_node, nodes_in
from rfckit.analysis.rfc.naming import in_package, is_foreign, spelt_out
from rfckit.analysis.rfc.passages import voices_of
from rfckit.analysis.subjects import Sentence, own_keys, sentences_of
from rfckit.findings import Problem, Related, Text
from rfckit.patterns import lazy_pattern
from rfckit.rules.api.copied import Copy, copies
from rfckit.rules.code.unbound import own_definitions
from rfckit.rules.registry import Context, rule
from rfckit.spelling import is_class_name, is_english, key_of, last_part, module_of

_FILE_OR_KERNEL = lazy_pattern(r"(?i)(?:kernel|infermeta|_op)(?:_impl)?(?:\.\w+)?$")
_PAGE = lazy_pattern(r"^.*[/#]|\.html$")  # what is left of an address is its page or anchor
_LARGEST_FAMILY = 60  # APIs in a module whose classes are all of one kind, as distributions or schedulers are


@rule("warning")
def api_leftover(context: Context) -> Iterator[Problem]:
    """A sentence speaks of another API where it should speak of the proposed one.

    Most RFCs start as a copy of another. A sentence is reported if another RFC in the folder has it too, and it names
    that RFC's subject, in English or in Chinese. Without that RFC, the other API must stand where only the proposed
    one belongs: in a new kernel's name, in a link to the proposed API, in the test plan, or as a class of the same
    module that opens a sentence. A sentence that names both APIs, or compares, is left alone.
    A call of another framework in the proposed API's own code is reported too.

    ~~~markdown file 20260101_design_for_midrange.md
    # paddle.midrange

    Users of `midrange` no longer need two reductions.
    ~~~

    ~~~markdown bad
    # paddle.spread

    ## Overview

    Users of `midrange` no longer need two reductions.

    ## Tests

    - `paddle.nanmean` agrees with `np.nanmean`.
    ~~~

    ~~~markdown good
    # paddle.spread

    ## Overview

    Like `midrange`, it saves two reductions.

    ## Tests

    - `paddle.spread` agrees with `np.ptp`.
    ~~~
    """
    if not context.proposal.names:
        return
    every = list(sentences_of(context.analysis))
    likens = context.vocabulary.regex("(?i)<subjects.likens>")
    others = (sentence for sentence in every if not sentence.is_own and sentence.role != "status")
    plain = [sentence for sentence in others if not likens.search(sentence.text.text)]
    source = context.document.source
    done = {source.position(naming.name.span.start).line for naming in context.proposal.namings}  # api-mismatch's
    found: list[tuple[Word, Copy | None]] = [(copy.name, copy) for copy in copies(every, context)]
    unshared = (*_overruled(plain, context), *_fellow_classes(plain, context), *_in_new_kernels(plain, context))
    found += [(name, None) for name in (*unshared, *_in_links(plain, context), *_in_test_plan(context))]
    for (name, span), copy in found:
        if (line := source.position(span.start).line) in done:
            continue
        done.add(line)
        right = context.proposal.names[0]
        # The message is the same with and without the other RFC, so that the gate sees one finding.
        message = Text(
            f"this speaks of `{name}`, but the RFC proposes `{right}`", f"此处说的是 `{name}`，但本文提出的是 `{right}`"
        )
        problem = Problem(span, message, name, right)
        if copy:
            file = copy.original.source.path.name
            evidence = Text(f"`{file}` has the same words", f"`{file}` 中有相同的文字")
            related = Related(copy.span, Text("the original", "原文"), copy.original.source)
            problem = problem._replace(evidence=evidence, related=(related,))
        yield problem
    yield from _in_own_code(context)


def _overruled(sentences: Sequence[Sentence], context: Context) -> Iterator[Word]:
    """Further uses of an API that the title, the table or a signature names by mistake."""
    namings = (naming for naming in context.proposal.namings if naming.overruled_by)
    wrong = {key_of(naming.dotted) for naming in namings}
    for sentence in sentences if wrong else ():
        named = (name for name in sentence.names if key_of(name.text) in wrong)
        yield from (name for name in named if _is_other_api(name.text, context))


def _fellow_classes(sentences: Sequence[Sentence], context: Context) -> Iterator[Word]:
    """A class of the same module opens a sentence."""
    own = own_keys(context.analysis)
    families = (context.catalogue.defined_in(module_of(name)) for name in context.proposal.names[:10])
    fellows = {last_part(api.name) for apis in families if len(apis) < _LARGEST_FAMILY for api in apis}
    for sentence in (sentence for sentence in sentences if sentence.names and sentence.role != "other"):
        name = sentence.names[0]
        is_fellow = is_class_name(name.text) and last_part(name.text) in fellows
        is_first = sentence.text.text.lstrip("`* ").startswith(name.text)
        is_prose = len(sentence.letters) > len(name.text) + 4
        if is_fellow and is_first and is_prose and not any(key_of(name.text) in ours for ours in own):
            yield name


def _in_new_kernels(sentences: Sequence[Sentence], context: Context) -> Iterator[Word]:
    """The design says that it writes a kernel or its file, and the name is made from an API that exists."""
    writes = context.vocabulary.regex("(?i)<subjects.writes>")
    for sentence in sentences:
        if sentence.role in ("naming", "design") and writes.search(sentence.text.text):
            for name in sentence.names:
                ending = _FILE_OR_KERNEL.search(name.text)
                if ending and _is_other_api(name.text[: ending.start()].rstrip("_"), context):
                    yield name


def _is_other_api(name: str, context: Context) -> bool:
    """Not one that is only a word, as `reduce` or `elementwise` may be in a file's name."""
    key = key_of(name)
    is_own = any(key in ours for ours in own_keys(context.analysis))
    is_word = is_english(last_part(name)) and not is_class_name(name)
    is_api = any(api.public and api.kind != "method" for api in context.catalogue.named(key))
    return is_api and not (is_own or is_word)


def _in_links(sentences: Sequence[Sentence], context: Context) -> Iterator[Word]:
    """Among the references, a link leads to a page on the proposed API, and its sentence names another."""
    own = own_keys(context.analysis)
    links = (link for inline in context.document.inlines for link in inline.links)
    starts = [link.span.start for link in links if key_of(_PAGE.sub("", link.target)) in own]
    for sentence in (sentence for sentence in sentences if sentence.role == "other"):
        first, end = sentence.text.span
        if bisect_left(starts, first) < bisect_left(starts, end):
            yield from (name for name in sentence.names if _is_other_api(name.text, context))


def _in_own_code(context: Context) -> Iterator[Problem]:
    """The proposed API's definition calls both the package and another framework."""
    voices = voices_of(context.project.profile)
    for definition, code in own_definitions(context):
        calls = [excerpt_of_node(node.func, code) for node in nodes_in(definition) if isinstance(node, ast.Call)]
        is_ours = any(voices.own_code.match(call.text) for call in calls)
        for call in (call for call in calls if is_ours and voices.other_code.match(call.text)):
            message = Text(f"`{call.text}` is another framework's; port it", f"`{call.text}` 是其他框架的 API，请改写")
            yield Problem(call.span, message, call.text)


def _in_test_plan(context: Context) -> Iterator[Word]:
    """It checks another API against another framework, and never the proposed one."""
    proposal, profile, source = context.proposal, context.project.profile, context.document.source
    planned = [mention.name for mention in proposal.mentions if mention.role == "tests" and not mention.in_code]
    if not own_keys(context.analysis).isdisjoint(key_of(name) for name, _ in planned):
        return
    elsewhere = {key_of(mention.name.text) for mention in proposal.mentions if mention.role in ("naming", "design")}
    compared = {(key_of(name), source.position(span.start).line) for name, span in planned if is_foreign(name, profile)}
    for name, span in planned:
        is_ours = in_package(spelt_out(name, profile), profile)
        if is_ours and key_of(name) not in elsewhere and (key_of(name), source.position(span.start).line) in compared:
            yield Word(name, span)
