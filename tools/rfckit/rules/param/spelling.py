"""Slips of the keys, in names and in values."""

from collections.abc import Iterator

from rfckit.analysis.model import Term, Word
from rfckit.analysis.names.corrections import declarations, declared_names
from rfckit.findings import Problem, Text, replace_with
from rfckit.rules.registry import Context, rule
from rfckit.spelling import closest, slips

_CONSTANTS = ("None", "True", "False")


def misspelt(wrong: str, right: str) -> Text:
    return Text(f"`{wrong}` should be `{right}`", f"`{wrong}` 应为 `{right}`")


@rule("error")
def param_misspelt(context: Context) -> Iterator[Problem]:
    """A parameter is spelt differently from the RFC's other statements of it, or from the APIs that exist.

    What is merged gets implemented, and a released name cannot be taken back. Signatures, lists, code and prose are
    compared with each other first. A name that the RFC spells one way throughout is reported only if it holds a word
    that the package's documentation never uses and is one slip away from a name in use.

    The fix is safe where the wrong spelling is no word, or differs only in case.

    ~~~markdown bad
    # paddle.optimizer.lr.WaveDecay

    `paddle.optimizer.lr.WaveDecay(leaning_rate, period)`
    ~~~

    ~~~markdown good
    # paddle.optimizer.lr.WaveDecay

    `paddle.optimizer.lr.WaveDecay(learning_rate, period)`
    ~~~
    """
    precedent, corrections = context.names.precedent, context.names.corrections
    reported = set()
    for declaration in declarations(context.proposal):
        for name, span in (word for word in declaration.names if word.text in corrections):
            right = corrections[name]
            safe = not precedent.is_known(name) or name.lower() == right.lower()
            evidence = precedent.evidence(right, declaration.api)
            yield Problem(
                span, misspelt(name, right), name, right, evidence, context.names.rename(name, right, safe=safe)
            )
            reported.add(span)
    params = list(
        dict.fromkeys(context.names.meant(name) for each in context.proposal.proposes for name in each.param_names)
    )
    declared = declared_names(context.proposal) - corrections.keys()
    for term in context.proposal.terms:
        name, span = term.name
        if span not in reported and name not in declared and (meant := _meant(term, params, context)):
            fix = replace_with(span, meant, safe=not precedent.is_known(name))
            yield Problem(span, misspelt(name, meant), name, meant, fix=fix)


def _meant(term: Term, params: list[str], context: Context) -> str | None:
    name = term.name.text
    if name in context.names.corrections:
        return context.names.corrections[name] if term.style != "plain" and name.islower() else None
    if len(name) < 5 or name in context.proposal.foreign_params:
        return None
    # An ordinary word near a parameter, such as `value` near `values`, is seldom meant as that parameter.
    is_meant_as_name = term.style == "called" or (term.style == "marked" and "_" in name)
    if not is_meant_as_name and context.names.precedent.is_known(name):
        return None
    right = closest(name, params[:100])
    return right if right and slips(name, right) == 1 and name[0] == right[0] else None


@rule("error")
def param_misspelt_value(context: Context) -> Iterator[Problem]:
    """`None`, `True` or `False` is misspelt.

    ~~~markdown bad
    # paddle.spread

    `paddle.spread(x, keepdim=Flase, name=None)`
    ~~~

    ~~~markdown good
    # paddle.spread

    `paddle.spread(x, keepdim=False, name=None)`
    ~~~
    """
    proposal = context.proposal
    defaults = {
        Word(param.default, param.default_span)
        for each in proposal.signatures
        for param in each.params
        if param.default
    }
    for word in sorted(defaults | {term.name for term in proposal.terms if term.name.text.istitle()}):
        name, span = word
        right = closest(name, _CONSTANTS) if name.isalpha() and name.istitle() else None
        # In prose only swapped letters count: `Tree` and `Note` are words.
        if (
            right
            and name.lower() not in context.catalogue.words
            and (word in defaults or sorted(right) == sorted(name))
        ):
            yield Problem(span, misspelt(name, right), name, right, fix=replace_with(span, right))
