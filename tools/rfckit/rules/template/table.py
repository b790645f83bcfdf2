"""Rules on the table at the head of an RFC."""

import re
from collections.abc import Iterator

from rfckit.analysis.metadata.dates import parse_date
from rfckit.analysis.model import MetadataRow
from rfckit.documents.source import Span
from rfckit.findings import Problem, Text
from rfckit.rules.registry import Context, rule
from rfckit.rules.template.leftovers import is_unwritten
from rfckit.rules.template.sections import follows

_NOT_ALWAYS_NEEDED = ("api", "task", "base", "reference")  # the title names the subject too


@rule("warning")
def template_row_missing(context: Context) -> Iterator[Problem]:
    """The table at the head lacks a row of the template, or is not there at all.

    The site lists and sorts RFCs by these rows.

    ~~~markdown bad 20260301_lazy_imports.md
    | Author | Mei Lin |
    |---|---|
    | Version | V1.0 |
    | File name | 20260301_lazy_imports.md |
    ~~~

    ~~~markdown good 20260301_lazy_imports.md
    | Author | Mei Lin |
    |---|---|
    | Submission date | 2026-03-01 |
    | Version | V1.0 |
    | File name | 20260301_lazy_imports.md |
    ~~~
    """
    fit, metadata = context.analysis.template, context.proposal.metadata
    if fit is None or not fit.template.rows:
        return
    if not metadata.rows:
        first_section = min(
            titles[0].span.start for key in fit.main_parts() if (titles := fit.found[key]) and fit.is_verbatim(key)
        )
        head_in_another_form = context.vocabulary.regex(r"\||<template.author>", re.IGNORECASE)
        if not head_in_another_form.search(context.document.source.text, 0, first_section):
            message = Text("the table of author, date and version is missing", "缺少记录作者、时间和版本的表格")
            yield Problem(metadata.title.span if metadata.title else Span(0, 0), message, evidence=follows(fit))
        return
    fields = {row.field for row in metadata.rows}
    for field in fit.template.rows:
        if field not in fields and field not in _NOT_ALWAYS_NEEDED:
            label = fit.kit.rows[field]
            message = Text(f"the row “{label.en}” is missing", f"表格缺少“{label.zh}”一行")
            yield Problem(
                (metadata.table.rows[0] if metadata.table else metadata.rows[0].row).span,
                message,
                evidence=follows(fit),
            )


@rule("warning")
def template_row_malformed(context: Context) -> Iterator[Problem]:
    """A row of the table at the head is empty, or holds the wrong kind of value.

    This finds a date that is none, a version without a number, the API's name in the author's row, and a reference
    implementation that is not there.

    ~~~markdown bad
    | Task name | Lazy imports |
    |---|---|
    | Author | Mei Lin |
    | Submission date | 2026-13-01 |
    | Version | V1.0 |
    ~~~

    ~~~markdown good
    | Task name | Lazy imports |
    |---|---|
    | Author | Mei Lin |
    | Submission date | 2026年3月1日 |
    | Version | V1.0 |
    ~~~
    """
    for row in context.proposal.metadata.rows if context.analysis.template else ():
        if row.field and not is_unwritten(row.value, context) and (fault := _fault(row, context)):
            message = Text(f"the row “{row.label}” {fault.en}", f"“{row.label}”一行{fault.zh}")
            yield Problem(row.value.span if row.value.text else row.row.span, message, row.value.text or None)
    file = context.analysis.implementation.file
    for row in context.proposal.metadata.rows if file and not context.tree.exists(file.source.path) else ():
        if row.field == "reference" and not row.row.cells[1].links:  # a link is left to markup-link-dead
            message = Text(f"there is no file `{row.value.text}`", f"文件 `{row.value.text}` 不存在")
            yield Problem(row.value.span, message, row.value.text)


def _fault(row: MetadataRow, context: Context) -> Text | None:
    value = row.value.text
    if not value:
        return None if row.field == "reference" else Text("is empty", "没有填写")
    if row.field == "date" and parse_date(value, context.vocabulary) is None:
        return Text("holds no date such as 2026-03-01", "不是有效日期，应形如 2026-03-01")
    if row.field == "version" and not any(character.isdigit() for character in value):
        return Text("holds no version such as V1.0", "不是版本号，应形如 V1.0")
    if row.field == "author" and value.lower().startswith(f"{context.project.profile.package}."):
        return Text("holds the name of an API", "填的是 API 名称")
    return None
