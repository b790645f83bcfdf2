"""Rules on the fields that a project asks for."""

from collections.abc import Iterator

from rfckit.analysis.metadata import field_of, label_key
from rfckit.analysis.metadata.dates import is_ambiguous
from rfckit.documents.source import Span
from rfckit.documents.yaml_model import YamlFault
from rfckit.findings import Problem, Text, replace_with
from rfckit.rules.registry import Context, rule
from rfckit.spelling import closest


@rule("error", genres=("rfc",))
def metadata_missing(context: Context) -> Iterator[Problem]:
    """The RFC lacks a field that the setting `metadata.required` lists, or leaves it empty.

    Any label with the same meaning will do, such as `Authors` for `author`. The title may be a heading, and the number
    may stand in the title or the file's name.

    ~~~toml file rfckit.toml
    metadata.required = ["author", "status", "sponsor"]
    ~~~

    ~~~markdown bad
    - Authors: Ann Lee
    - Sponsor:
    ~~~

    ~~~markdown good
    - Authors: Ann Lee
    - Status: Draft
    - Sponsor: Bo Chen
    ~~~
    """
    metadata, vocabulary = context.proposal.metadata, context.vocabulary
    for label in context.project.settings.metadata.required:
        field, facts = field_of(label, vocabulary), context.analysis.facts
        rows = [
            row for row in metadata.rows if (row.field == field if field else label_key(row.label) == label_key(label))
        ]
        elsewhere = (field == "title" and facts.title_block) or (field == "number" and facts.number)
        if elsewhere or any(row.value.text for row in rows):
            continue
        if rows:
            yield Problem(rows[0].row.cells[0].text.span, Text(f"`{label}` is empty", f"`{label}` 为空"), label)
        else:
            place = metadata.rows[0].row.cells[0].text.span if metadata.rows else Span(0, 0)
            yield Problem(
                place, Text(f"the metadata lacks `{label}`; add it", f"元数据缺少 `{label}`，请补上"), None, label
            )


@rule("error", genres=("rfc",))
def metadata_status(context: Context) -> Iterator[Problem]:
    """The stated status is not one that the setting `metadata.statuses` allows.

    Letter case and a remark in brackets do not count.

    ~~~toml file rfckit.toml
    metadata.statuses = ["Draft", "Accepted", "Rejected"]
    ~~~

    ~~~markdown bad
    - Status: Acepted
    ~~~

    ~~~markdown good
    - Status: accepted (with changes)
    ~~~
    """
    allowed = context.project.settings.metadata.statuses
    if not allowed or not (status := context.analysis.facts.status):
        return
    by_key = {each.casefold(): each for each in allowed}
    value = next(row.value for row in context.proposal.metadata.rows if row.field == "status" and row.value.text)
    if status.casefold() not in by_key:
        start, meant = value.text.find(status), by_key.get(closest(status.casefold(), by_key) or "")
        span = value.span_of(start, start + len(status)) if start >= 0 else value.span
        message = Text(f"`{status}` is not a status of this project", f"`{status}` 不是本项目允许的状态")
        evidence = Text(f"one of: {', '.join(allowed)}", f"可选：{', '.join(allowed)}")
        yield Problem(span, message, status, meant, evidence, replace_with(span, meant, safe=False) if meant else None)


@rule("warning")
def metadata_unreadable(context: Context) -> Iterator[Problem]:
    """The front matter is not valid YAML, or the date can be read in two ways.

    GitHub shows an error in place of such front matter, and none of its fields reaches the indexes. Quote a value that
    holds `: `. A date such as `02/03/2024` does not reach them either; start it with the year.

    ~~~markdown bad
    ---
    title: Widgets: cheaper
    ---
    ~~~

    ~~~markdown good
    ---
    title: "Widgets: cheaper"
    ---
    ~~~
    """
    metadata = context.proposal.metadata
    date = metadata.value("date")
    # Under a template, `template-row-malformed` reports a row without a date.
    if date and not metadata.date and is_ambiguous(date.text) and context.analysis.template is None:
        message = Text(
            f"either number in `{date.text}` may be the month; write it as YYYY-MM-DD",
            f"无法分辨 `{date.text}` 中的月和日，请写作 YYYY-MM-DD",
        )
        yield Problem(date.span, message, date.text)
    if front_matter := context.document.front_matter:
        from rfckit.documents.yaml_parser import parse_yaml  # PyYAML is slow to import

        if isinstance(fault := parse_yaml(context.document.source, front_matter), YamlFault):
            cause = fault.problem
            yield Problem(fault.span, Text(f"the front matter is not YAML: {cause}", f"文件头不是合法的 YAML：{cause}"))
