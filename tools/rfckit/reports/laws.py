"""The words for a law and for a cell of the acceptance matrix, in either language."""

import inspect
import sys

from rfckit.findings import Language
from rfckit.reasons import Reason
from rfckit.reports.words import said, templates
from rfckit.verify import registry
from rfckit.verify.results import LawFault, LawResult


def law_title(law: str, language: Language) -> str:
    """A plug-in's law has only its name."""
    return said(Reason(f"title-of-{law}"), language) if f"title-of-{law}" in templates() else law


def law_summary(law: str, language: Language) -> str:
    return said(Reason(f"about-{law}"), language) if f"about-{law}" in templates() else ""


def reason_of(cell: LawResult | LawFault, language: Language) -> str:
    """A report of the first release has only its English."""
    return said(cell.why or cell.reason or "", language)


def note_of(cell: LawResult, language: Language) -> str:
    return said(cell.why_note or cell.note, language)


def law_pages() -> str:
    """A section of Markdown for each law, made from the docstrings of its module and its functions. It needs NumPy."""
    registry.load(registry.plug_in_modules())
    sections = []
    for name in registry.law_names():
        functions = [check.run for check in registry.checks_of(name)]
        items = (" ".join((inspect.getdoc(function) or "").split()) for function in functions)
        opening = inspect.getdoc(sys.modules[functions[0].__module__]) or ""
        sections += [f"### {name}", opening, "\n".join(f"- {item}" for item in items)]
    return "\n\n".join(sections) + "\n"
