"""A plug-in that comes with rfckit: rules on PaddleRec training configs, in files and in code blocks."""

import re
from collections.abc import Callable, Collection, Iterator
from functools import wraps

from rfckit.documents.yaml_model import Scalar
from rfckit.findings import Fix, Problem, Severity, Text, replace_with
from rfckit.rules.registry import Check, Context, Rule, rule
from rfckit.spelling import is_english, slips, words_of


def config_rule(severity: Severity) -> Callable[[Check], Rule]:
    """As `rule`, for configs. No fix is safe in a code block, which may show a mistake on purpose."""

    def decorate(check: Check) -> Rule:
        @wraps(check)
        def checked(context: Context) -> Iterator[Problem]:
            for problem in check(context):
                fix = problem.fix
                yield (
                    problem._replace(fix=Fix(fix.edits, False)) if fix and context.document.kind != "yaml" else problem
                )

        return rule(severity, ("yaml", "markdown", "rest"))(checked)

    return decorate


def wrong_value(value: Scalar, message: Text, meant: str | None, choices: Collection[str] = ()) -> Problem:
    """With a fix if we know what was `meant`, and with the `choices` as evidence."""
    listed = ", ".join(choices)
    evidence = Text(f"one of: {listed}", f"可选：{listed}") if listed else None
    fix = replace_with(value.span, meant, safe=is_mistyped(value.text, meant)) if meant else None
    return Problem(value.span, message, value.text, meant, evidence, fix)


def is_mistyped(written: str, meant: str) -> bool:
    """Whether `written` can only be a slip for `meant`, so that a fix is safe.

    `phase3`, `phase_b` and `data_test` are none for `phase2`, `phase_a` and `data_text`: what they name may be missing.
    """
    if re.findall(r"\d+", written) != re.findall(r"\d+", meant):
        return False
    if slips(written, meant) is None:  # no guess from the spelling, but a known other name, as `lr` is
        return True
    return not any(len(word) == 1 or is_english(word) for word in {*words_of(written)} - {*words_of(meant)})
