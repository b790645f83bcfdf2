"""The report of `rfckit compare`, for a terminal, for an RFC's Markdown, and as JSON."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from rfckit.findings import Language
from rfckit.reasons import Reason, because
from rfckit.reports import comparisons
from rfckit.reports.laws import reason_of
from rfckit.reports.markup import plain, prose
from rfckit.reports.terminal import harmless, table_lines
from rfckit.reports.words import said
from rfckit.verify.results import LawResult

Table = list[list[str]]
Block = str | Table  # a sentence, or a table whose first row is its head


def comparison_text(cells: Sequence[LawResult], language: Language, *, with_forms: bool) -> str:
    sections = []
    for cell in cells:
        title, *blocks = _blocks(cell, language, with_forms=with_forms, code=str)
        lines = (
            line for block in blocks for line in ([block] if isinstance(block, str) else ["", *table_lines(block), ""])
        )
        sections.append(
            "\n".join(map(harmless, [str(title), *(f"  {line}".rstrip() for line in lines)])).replace("\n\n\n", "\n\n")
        )
    return "\n\n".join([*sections, *_closing(cells, language, with_forms=with_forms)]) + "\n"


def comparison_markdown(cells: Sequence[LawResult], language: Language, *, with_forms: bool) -> str:
    pieces = []
    for cell in cells:
        title, *blocks = _blocks(cell, language, with_forms=with_forms, code=lambda text: text and f"`{text}`")
        pieces += [
            f"### {plain(str(title))}",
            *(prose(block) if isinstance(block, str) else _markdown_table(block) for block in blocks),
        ]
    return "\n\n".join(pieces) + "\n"


def comparison_json(cells: Sequence[LawResult], errors: Sequence[str], language: Language, *, with_forms: bool) -> str:
    described = [_described(cell, language, with_forms=with_forms) for cell in cells]
    return json.dumps({"comparisons": described, "errors": list(errors)}, ensure_ascii=False, indent=2) + "\n"


def _blocks(cell: LawResult, language: Language, *, with_forms: bool, code: Any) -> Iterator[Block]:
    """The first is the title. `code` marks up a piece of Python."""

    def text(*reasons: Reason | None) -> str:
        return ("、" if language == "zh" else ", ").join(said(reason, language) for reason in reasons if reason)

    if (comparison := cell.comparison) is None:
        yield from (cell.api, *map(text, comparisons.result_lines(cell)))
        return
    pairing = comparison.pairing
    yield text(comparisons.title_of(cell, pairing))
    rows = comparisons.parameter_rows(cell.api, pairing)
    head = [code(cell.api), code(pairing.counterpart), text(because("heading-difference"))]
    yield [head, *([code(row.ours), code(row.theirs), text(*row.differences)] for row in rows)]
    yield from map(text, comparisons.result_lines(cell))
    if forms := comparisons.form_rows(comparison):
        marks = {True: text(because("form-works")), False: text(because("form-fails")), None: "-"}
        head = [text(because(f"heading-{name}")) for name in ("form", "call", "dynamic", "static")]
        yield [
            head,
            *(
                [text(row.name), code(row.call), marks[row.works.get(False)], marks[row.works.get(True)]]
                for row in forms
            ),
        ]
        yield from (text(because("on-case", case=row.name, fault=row.problem)) for row in forms if row.problem)
        yield from filter(None, [text(comparisons.what_to_mend(cell, comparison))])
    if with_forms:
        verdict = "is-compatible" if comparisons.is_compatible(cell) else "is-incompatible"
        yield text(because(verdict, name=pairing.counterpart))


def _closing(cells: Sequence[LawResult], language: Language, *, with_forms: bool) -> list[str]:
    """How to get a library that was lacking, and the totals of several APIs."""
    lines = comparisons.missing_libraries(cell for cell in cells if cell.has_judged)[:1]
    if len(cells) > 1:
        faults, compared = sum(cell.status == "failed" for cell in cells), sum(cell.has_judged for cell in cells)
        remarks = sum(bool(cell.remarks) and cell.status != "failed" for cell in cells)
        lines.append(because("comparison-summary", apis=len(cells), compared=compared, faults=faults, remarks=remarks))
        lines += [because("compatibility-summary", count=sum(map(comparisons.is_compatible, cells)))] * with_forms
    return [said(line, language) for line in lines]


def _markdown_table(table: Table) -> str:
    head, *rows = (f"| {' | '.join(prose(cell).replace('|', chr(92) + '|') for cell in row)} |" for row in table)
    return "\n".join([head, f"|{'---|' * len(table[0])}", *rows])


def _described(cell: LawResult, language: Language, *, with_forms: bool) -> dict[str, Any]:
    comparison = cell.comparison
    rows = comparisons.parameter_rows(cell.api, comparison.pairing) if comparison else []
    faults, remarks = (
        [{"reason": reason_of(fault, language), "reproducer": fault.reproducer} for fault in found]
        for found in (cell.faults, cell.remarks)
    )
    return {
        "api": cell.api,
        "counterpart": cell.counterpart or None,
        "origin": comparison and comparison.pairing.origin,
        "confirmed": bool(comparison and comparison.is_confirmed),
        "pairs": comparison.pairing.names if comparison else {},
        "parameters": [
            {
                "ours": row.ours or None,
                "theirs": row.theirs or None,
                "differences": [why.code for why in row.differences],
            }
            for row in rows
        ],
        "differences": comparison.differences if comparison else {},
        "status": cell.status,
        "cases": cell.cases,
        "reason": reason_of(cell, language) or None,
        "faults": faults,
        "remarks": remarks,
        "forms": [
            {
                "form": said(form.name, language),
                "mode": "static" if form.is_static else "dynamic",
                "call": form.call,
                "problem": form.problem and said(form.problem, language),
            }
            for form in (comparison.forms if comparison else ())
        ],
        "compatible": comparisons.is_compatible(cell) if with_forms else None,
    }
