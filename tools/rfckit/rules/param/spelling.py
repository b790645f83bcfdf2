"""Slips of the keys, in names and in values."""

from collections.abc import Iterator

from rfckit.analysis.model import Word
from rfckit.analysis.names.safety import is_discussed
from rfckit.documents.source import Span
from rfckit.findings import Problem
from rfckit.rules.param.wording import problems_of, renaming
from rfckit.rules.registry import Context, rule
from rfckit.spelling import closest, is_english

_CONSTANTS = ("None", "True", "False")


@rule("error")
def param_misspelt(context: Context) -> Iterator[Problem]:
    """A parameter is spelt differently from the RFC's other statements of it, or from the APIs that exist.

    What is merged gets implemented, and a released name cannot be taken back. Signatures, lists, code and prose are
    compared with each other first. A name that the RFC spells one way throughout is reported only if it holds a word
    that the package's documentation never uses and is one slip away from a name in use.

    The fix is safe where the wrong spelling is no word and no name that exists, and the text does not discuss it.

    ~~~markdown bad
    # paddle.optimizer.lr.WaveDecay

    `paddle.optimizer.lr.WaveDecay(leaning_rate, period)`
    ~~~

    ~~~markdown good
    # paddle.optimizer.lr.WaveDecay

    `paddle.optimizer.lr.WaveDecay(learning_rate, period)`
    ~~~
    """
    return problems_of(context, "misspelt")


@rule("warning")
def param_misspelt_value(context: Context) -> Iterator[Problem]:
    """`None`, `True` or `False` is misspelt, or written as in another language: `keepdim=true`.

    ~~~markdown bad
    # paddle.spread

    `paddle.spread(x, keepdim=Flase, name=None)`
    ~~~

    ~~~markdown good
    # paddle.spread

    `paddle.spread(x, keepdim=False, name=None)`
    ~~~
    """
    signatures = (each for each in context.proposal.signatures if each.form != "operator")  # which is written in C++
    defaults = {
        Word(param.default, param.default_span) for each in signatures for param in each.params if param.default
    }
    wrong: dict[tuple[str, str], list[Span]] = {}
    for word in sorted(defaults | {term.name for term in context.proposal.terms if term.name.text.istitle()}):
        name = word.text
        right = closest(name, _CONSTANTS) if name.istitle() or name.lower() in ("true", "false") else None
        # In prose only swapped letters count.
        is_slip = right and (word in defaults or sorted(right) == sorted(name))
        if right and is_slip and not is_discussed(word.span, context.names, 0):
            is_word = name.lower() != right.lower() and (name.lower() in context.catalogue.words or is_english(name))
            wrong.setdefault((name, right), []).extend(() if is_word else [word.span])
    for (name, right), spans in (each for each in wrong.items() if each[1]):
        problem = renaming(name, right, spans, None, context, may_be_safe=False)
        is_bound = context.proposal.variables.intersection([name])
        yield problem._replace(fix=problem.fix and problem.fix._replace(safe=not is_bound))
