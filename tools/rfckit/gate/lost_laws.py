"""The gate's notices of what was verified or answered in the base, and no longer is."""

from collections.abc import Iterable, Iterator, Sequence
from typing import get_args

from rfckit.findings import Severity, Text
from rfckit.grouping import grouped
from rfckit.reasons import because
from rfckit.reports.findings.report import Notice
from rfckit.reports.laws import reason_of
from rfckit.reports.words import words
from rfckit.verify.results import LawResult


def lost_laws(pairs: Sequence[tuple[LawResult, LawResult | None]]) -> Iterator[Notice]:
    """From the head's results, each with the base's. Laws that are skipped for one reason share a notice.

    One law may stop applying for a good reason. It is an error when none is left, since then any code would pass.
    """
    judged = {(new.path, new.api, new.device) for new, _ in pairs if new.has_judged}
    groups: dict[tuple[str, int, str, str, Text], list[str]] = {}
    for new, old in pairs:
        if old and (old.status, new.status) == ("passed", "skipped"):
            reason = Text(reason_of(new, "en"), reason_of(new, "zh"))
            reason = Text(f"known to fail: {new.known}", f"已知失败：{new.known}") if new.known else reason
            groups.setdefault((new.path, new.line, new.api, new.device, reason), []).append(f"`{new.law}`")
    for (path, line, api, device, reason), laws in groups.items():
        message = Text(
            f"{api} passed {', '.join(laws)} on {device} in the base, and that is now skipped: {reason.en}",
            f"{api} 在基线中曾在 {device} 上通过 {'、'.join(laws)}，现在被跳过：{reason.zh}",
        )
        severity: Severity = "warning" if (path, api, device) in judged else "error"
        yield Notice(path, line, "check-law-skipped", severity, message, subject=api)


def lost_apis(results: Iterable[LawResult]) -> Iterator[Notice]:
    """From the base's results for the APIs that the head no longer proposes."""
    for path, line, api in dict.fromkeys((cell.path, cell.line, cell.api) for cell in results if cell.has_judged):
        message = Text(
            f"{api} was verified in the base, and is no longer proposed", f"{api} 在基线中经过验证，现已不再提出"
        )
        yield Notice(path, line, "check-api-gone", "warning", message, subject=api)


def lost_answers(place: tuple[str, int], api: str, base: Iterable[LawResult]) -> Iterator[Notice]:
    """From the base's results. One refusal and one changed result are shown: the first of the most severe."""
    for differences in grouped((found.is_refusal, found) for cell in base for found in cell.differences).values():
        found = min(differences, key=lambda found: get_args(Severity).index(found.severity))
        rule = "check-call-refused" if found.is_refusal else "check-result-changed"
        message = because("refuses-more", api=api) if found.is_refusal else because("answers-otherwise", api=api)
        yield Notice(*place, rule, found.severity, words(message), words(found.reason), api)
