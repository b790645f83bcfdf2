"""What an RFC quotes and leaves out of PyTorch, NumPy and SciPy, against their indexes."""

import re
from collections.abc import Iterable, Iterator

from rfckit.analysis.existing.age import age_of
from rfckit.analysis.existing.clauses import sentence_around
from rfckit.analysis.model import Signature, Word
from rfckit.api.catalogue import Missing
from rfckit.api.model import Api
from rfckit.counterparts.libraries import foreign_api, full_name, library_of, release_of
from rfckit.documents.source import Span
from rfckit.findings import Problem, Text
from rfckit.patterns import lazy_pattern
from rfckit.profiles import load_profile
from rfckit.rules.registry import Context, rule
from rfckit.signatures.printing import printed
from rfckit.signatures.values import same_value
from rfckit.spelling import is_class_name

_ARGUMENTS = lazy_pattern(r"(?a)(?<=\w)\([^()]*+\)")
_NUMPY_NAMES = ("a", "axis", "keepdims", "x", "x1", "x2")  # PyTorch's built-ins accept them too


@rule("warning")
def api_prior_art(context: Context) -> Iterable[Problem]:
    """An API of PyTorch, NumPy or SciPy is quoted with a name or a default that it does not have.

    Reviewers judge the design by these quotations. An RFC that is older than the package's release gets the hint
    `shipped-outdated` instead.

    ~~~markdown bad
    # paddle.spread

    NumPy has `numpy.ptp(a, dim=None, out=None)` and `numpy.nanspread`.
    ~~~

    ~~~markdown good
    # paddle.spread

    NumPy has `numpy.ptp(a, axis=None, out=None)`. There is no `numpy.nanspread`.
    ~~~
    """
    return () if age_of(context.analysis, context.catalogue) == "older" else misquotations(context)


def misquotations(context: Context) -> Iterable[Problem]:
    """The first place of each."""
    quoted = context.names.quoted
    mentions = context.proposal.mentions if quoted.libraries else ()
    found = [problem for mention in mentions for problem in _unknown_api(mention.name, context)]
    for signature in quoted.signatures:
        if (api := foreign_api(signature.api)) and api.params is not None:
            found += _misquoted_parameters(signature, api)
    return {problem.message: problem for problem in reversed(found)}.values()


def _unknown_api(written: Word, context: Context) -> Iterator[Problem]:
    name = full_name(written.text) or ""
    if name.partition(".")[0] not in context.names.quoted.libraries:
        return
    missing = library_of(name).resolve(name)
    # The index of a class lacks what only its instances have.
    if not isinstance(missing, Missing) or (is_class_name(missing.container) and missing.container != "torch.Tensor"):
        return
    if not _is_denied(written.span, context):
        release, meant = release_of(name), library_of(name).respelt(written.text, missing)
        message = Text(f"{release} has no `{written.text}`", f"{release} 中没有 `{written.text}`")
        yield Problem(written.span, message, written.text, meant)


def _is_denied(span: Span, context: Context) -> bool:
    """Whether its sentence, or its row of a table, may say that the name is absent, gone or still to come."""
    cue = context.vocabulary.regex("(?ai)<existing.negation>|<existing.pending>|<senses.mistake>")
    before, after = sentence_around(span, context.document.source.text)
    return bool(cue.search(_ARGUMENTS.sub("", f"{before} name{after}")))


def _misquoted_parameters(quoted: Signature, api: Api) -> Iterator[Problem]:
    from rfckit.counterparts.pairing import pair_parameters

    forms, package = (*api.forms, *api.documented), quoted.api.partition(".")[0]
    defaults: dict[str, list[str | None]] = {}
    for param in (param for form in forms for param in form):
        defaults.setdefault(param.name, []).append(param.default)
    # It may be a call, whose values are free and whose positional names are variables. A call restates few defaults.
    restated = [
        param.default for param in quoted.params if param.default and param.default in defaults.get(param.name, ())
    ]
    is_signature = len(restated) > 1 or "None" in restated
    # Nor does a call without values have variables that are named after several parameters.
    has_values = len(restated) < sum(bool(param.default) for param in quoted.params)
    names_are_meant = not has_values and len(defaults.keys() & quoted.param_names) > 1
    if all(param.default in defaults.get(param.name, ()) for param in quoted.params):
        return  # most quotations are right, and a pairing is slow
    usual = {entry.prefer: [entry.avoid] for entry in load_profile(package).conventions}
    pairings = (pair_parameters(quoted.params, form, conventions=usual) for form in forms)
    pairing = max(pairings, key=lambda pairing: len(pairing.pairs))
    name, real = quoted.name.text, f"{release_of(quoted.api)}: {quoted.api}({printed(pairing.theirs)})"
    for param in (param for param in quoted.params if not param.stars):
        known = defaults.get(param.name)
        is_accepted = api.is_open or (package == "torch" and api.kind != "class" and param.name in _NUMPY_NAMES)
        if known is None and not is_accepted and (param.default or names_are_meant):
            message = Text(f"`{name}` has no parameter `{param.name}`", f"`{name}` 没有参数 `{param.name}`")
            yield Problem(param.span, message, param.name, pairing.names.get(param.name), Text(real, real))
        elif is_signature and known and param.default and _is_none_of(param.default, known):
            message = Text(
                f"in `{name}`, the default of `{param.name}` is `{known[0]}`",
                f"`{name}` 中 `{param.name}` 的默认值是 `{known[0]}`",
            )
            yield Problem(param.default_span, message, param.default, known[0], Text(real, real))


def _is_none_of(default: str, known: list[str | None]) -> bool:
    return not any(same_value(default, value or "...") for value in known)


@rule("hint")
def api_left_out(context: Context) -> Iterator[Problem]:
    """The counterpart has a parameter that the RFC neither takes nor speaks of.

    Code that is ported from there will miss it, and reviewers will ask. Take it, or say why not. A parameter that the
    package usually leaves out, such as `inplace`, gives no hint.

    ~~~markdown bad
    # paddle.nanstd

    It follows `numpy.nanstd`.

    ## Design

    `paddle.nanstd(x, axis=None, ddof=0, name=None)`
    ~~~

    ~~~markdown good
    # paddle.nanstd

    It follows `numpy.nanstd`.

    ## Design

    `paddle.nanstd(x, axis=None, ddof=0, keepdim=False, name=None)`
    ~~~
    """
    told: set[str] = set()
    for ours, counterparts in context.names.quoted.counterparts.items():
        if counterparts and ours.form != "sketch" and not ours.is_open:
            from rfckit.counterparts.conventions import left_out

            theirs = counterparts[0]
            options = {param.name for form in theirs.api.forms for param in form if param.by_position and param.default}
            if all(_is_spoken_of(name, context) for name in options.difference(context.project.profile.unpaired)):
                continue
            lacking = left_out(ours.api, ours.params, theirs, context.catalogue, context.project.profile)
            if names := [name for name in lacking if name not in told and not _is_spoken_of(name, context)]:
                told.update(names)
                listed = ", ".join(f"`{name}`" for name in names)
                message = Text(
                    f"`{theirs.name}` also takes {listed}; add that, or say why not",
                    f"`{theirs.name}` 还有参数 {listed}，请补上或说明不需要的原因",
                )
                yield Problem(ours.name.span, message, ours.name.text)


def _is_spoken_of(name: str, context: Context) -> bool:
    """Outside the survey, or in a sentence there that declines it."""
    word = re.compile(rf"{name}\b(?<!\w{name})", re.ASCII)  # quicker than with a first `\b`
    uses = word.finditer(context.document.source.text)
    is_outside = any(not context.proposal.quotes(use.start()) for use in uses)
    return is_outside or bool(word.search(context.once(_denials)))


def _denials(context: Context) -> str:
    text = context.document.source.text
    cues = context.vocabulary.regex("<existing.lacks>").finditer(text)
    return " ".join(part for cue in cues for part in sentence_around(Span(*cue.span()), text))
