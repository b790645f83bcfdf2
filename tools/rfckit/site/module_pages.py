"""The faults that saved reports have for a module, each as text for a bug report."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from rfckit.findings import Language
from rfckit.reports.laws import law_summary, reason_of
from rfckit.reports.markup import fenced
from rfckit.site.evidence.reports import Reports
from rfckit.site.templating import translated
from rfckit.verify.results import LawFault, LawResult, VerifyReport


class BugReport(NamedTuple):
    result: LawResult
    fault: LawFault
    text: str  # Markdown


def module_pages(shares: Mapping[str, Reports]) -> dict[str, str]:
    """The module of each page, by the page's name. Only a result for an RFC has a line."""
    modules = (path for path, share in shares.items() if share.verifies and not share.verifies[0].results[0].line)
    return {"_verify/" + re.sub(r"[^\w.]", "-", module): module for module in sorted(modules)}


def bug_reports(report: VerifyReport, language: Language) -> list[BugReport]:
    return [
        BugReport(result, fault, _text(report, result, fault, language))
        for result in report.results
        for fault in result.faults
    ]


def _text(report: VerifyReport, result: LawResult, fault: LawFault, language: Language) -> str:
    title = translated(language, "`{api}` fails the law `{law}`", api=result.api, law=result.law)
    devices = (device for device in report.devices if device.name == result.device)
    setups = (f"{device.details}, {device.name}, Python {device.python}, {device.platform}" for device in devices)
    script = translated(language, "This script fails while the fault stands:")
    parts = [f"### {title}", law_summary(result.law, language), fenced(reason_of(fault, language))]
    parts += [script, fenced(fault.reproducer.strip())] if fault.reproducer else []
    return "\n\n".join(filter(None, [*parts, *setups]))
