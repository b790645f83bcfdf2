"""Which saved results show that the released package fails an RFC."""

import re
from collections.abc import Iterator, Sequence

from rfckit.analysis.shipping import Shipping
from rfckit.examples.results import Result
from rfckit.findings import Text
from rfckit.reports.examples import reason_text
from rfckit.reports.laws import reason_of
from rfckit.site.entry import ShippedFailure
from rfckit.site.evidence.laws import Matrix
from rfckit.site.evidence.reports import Release
from rfckit.site.evidence.runs import ExampleResults
from rfckit.spelling import last_part

# Any other failure, such as a timeout, a misspelt directive or output that is random, says nothing of the API.
_WRONG_BEHAVIOUR = (
    "output-differs",
    "output-spacing-differs",
    "output-lacks-exception",
    "job-crashed",
    "example-raised",
)
# Nor does an error in the example's own names or files.
_OWN_ERROR = re.compile(
    r"(?:NameError|SyntaxError|IndentationError|ImportError|ModuleNotFoundError|FileNotFoundError)\b"
    r"|AttributeError: module "
)
# The same in a report from before results had a `cause`. Those words no longer change.
_SAVED_WRONG_BEHAVIOUR = re.compile(r"(?!.*; its output varies)(?:expected |the output differs|crashed|raised (.*))")


def failed_laws(matrices: Sequence[Matrix], shipping: Sequence[Shipping], release: Release) -> Iterator[ShippedFailure]:
    """The laws that `release` fails, known failures included. The law `shipped` runs it whatever else was tested."""
    released = {each.name for each in shipping if each.status != "proposed"}
    for matrix in (matrix for matrix in matrices if matrix.api in released):
        for cell in (cell for cell in matrix.cells if "shipped" in (matrix.tested, cell.result.law)):
            result = cell.result
            if result.faults and not cell.stale and release.ran_on(matrix.device(result.device)):
                reason = Text(reason_of(result, "en"), reason_of(result, "zh"))
                yield ShippedFailure((result.api,), result.law, 0, result.device, reason, cell.anchor)


def failed_examples(
    examples: Sequence[ExampleResults], shipping: Sequence[Shipping], release: Release
) -> Iterator[ShippedFailure]:
    """The examples that `release` fails: those that use a proposed API, and only such as were released."""
    for run in examples:
        code = "\n".join(each.code.text for each in run.example.chain)
        used = [each for each in shipping if _uses(code, each.name)]
        if not used or any(each.status == "proposed" for each in used):
            continue
        failed = [each for each in run.outcomes if each.status == "failed"]
        wrong_anyway = {each.result.device for each in failed if each.ran_on == "reference"}
        for outcome in (each for each in failed if each.ran_on == "shipped" and release.ran_on(each.device)):
            device, reason = outcome.result.device, reason_text(outcome.result)
            if device not in wrong_anyway and _blames_the_api(outcome.result):
                names = tuple(each.name for each in used)
                yield ShippedFailure(names, "", run.line, device, reason, f"rfckit:example-{run.line}")


def _blames_the_api(result: Result) -> bool:
    if cause := result.cause:
        return cause.code in _WRONG_BEHAVIOUR and not _OWN_ERROR.match(str(cause.details.get("exception", "")))
    saved = _SAVED_WRONG_BEHAVIOUR.match(result.reason or "")
    return saved is not None and not _OWN_ERROR.match(saved[1] or "")


def _uses(code: str, api: str) -> bool:
    """Whether `code` has the API's name as an attribute, as in `F.relu`, or imports it."""
    return re.search(rf"(?:\.|\bimport [\w, ]*\b){re.escape(last_part(api))}\b", code) is not None
