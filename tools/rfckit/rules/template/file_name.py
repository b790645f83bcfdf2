"""Rules on the file's name, and the rows that repeat it."""

import re
import unicodedata
from collections.abc import Iterator

from rfckit.analysis.metadata.dates import date_in_name
from rfckit.documents.excerpt import Excerpt
from rfckit.documents.source import Span
from rfckit.findings import Problem, Text, replace_with
from rfckit.patterns import lazy_pattern
from rfckit.rules.registry import Context, rule
from rfckit.rules.template.leftovers import is_unwritten
from rfckit.spelling import last_part

_FILE_LINK = lazy_pattern(r"\A\[([^\]]*)\]\(.*\)\Z")
_PLAIN_NAME = lazy_pattern(r"[^\s|`*<>\[\]\\\ud800-\udfff](?:[^|`*<>\[\]\\\n\r\ud800-\udfff]*[^\s|`*<>\[\]\\])?")


@rule("warning")
def template_file_name_row(context: Context) -> Iterator[Problem]:
    """The file-name row differs from the file's real name.

    It was usually copied from another RFC, or the file was renamed. The fix corrects the row, unless the row looks
    like the better name; then rename the file. Either name may hold the typo, so the fix is safe only where the row is
    unwritten, or has the same words and the date row bears the file's date out. A row may leave out `.md`.

    ~~~markdown bad 20260301_lazy_imports.md
    | Author | Mei Lin |
    |---|---|
    | Submission date | 2026-03-01 |
    | Version | V1.0 |
    | File name | 20250301_lazy_imports.md |
    ~~~

    ~~~markdown good 20260301_lazy_imports.md
    | Author | Mei Lin |
    |---|---|
    | Submission date | 2026-03-01 |
    | Version | V1.0 |
    | File name | 20260301_lazy_imports.md |
    ~~~
    """
    fit, value = context.analysis.template, context.proposal.metadata.value("filename")
    if fit is None or value is None or not value.text:
        return
    real = context.document.source.path.name
    written = _FILE_LINK.sub(r"\1", value.text).replace("\\_", "_").replace("&amp;", "&").replace("\\|", "|")
    if _normal(written).rpartition("/")[2] in (_normal(real), _normal(real).removesuffix(".md")):
        return
    message = Text(
        f"the row says `{written}`, but the file is `{real}`", f"表格中写的是 `{written}`，实际文件名是 `{real}`"
    )
    if not is_unwritten(value, context) and _row_is_better(written, real, context):
        yield Problem(value.span, message, written, evidence=Text("rename the file", "应修改文件名"))
    else:
        fix = (
            replace_with(value.span, real, safe=_loses_nothing(value, written, context))
            if _PLAIN_NAME.fullmatch(real)
            else None
        )
        yield Problem(value.span, message, written, real, fix=fix)


def _normal(name: str) -> str:
    """`name` in one Unicode form, since macOS stores accents apart from their letters."""
    return unicodedata.normalize("NFKC", name)


def _undated(name: str) -> str:
    """`name` without its leading digits, its extension and spaces: "20260301_a b.md" gives "ab"."""
    return re.sub(r"^\d+[_-]|(?:\.md)+$", "", _normal(name).replace(" ", ""))


def _loses_nothing(value: Excerpt, written: str, context: Context) -> bool:
    """Whether the row holds no spelling of the author's own, so that the file's name cannot be a typo of it."""
    real, fit = context.document.source.path.name, context.analysis.template
    if is_unwritten(value, context):
        sample = re.search(r"[\w-]+\.md$", written, re.ASCII)  # an author may have edited the instruction's example
        is_placeholder = fit is not None and fit.kit.leftovers.is_placeholder(value.text)
        return sample is None or sample[0] == real or is_placeholder
    date, written_date = (date_in_name(name, context.vocabulary) for name in (real, written))
    confirmed = date is not None and date in (context.proposal.metadata.date, written_date)
    return confirmed and real.endswith(".md") and _undated(written) == _undated(real)


def _row_is_better(written: str, real: str, context: Context) -> bool:
    """Whether the row has an extension, a valid date or the API's name that the file's name lacks."""
    if written == f"{real}.md" and "." not in real:
        return True
    date, written_date = (date_in_name(name, context.vocabulary) for name in (real, written))
    if written_date and not date and _undated(written) == _undated(real):
        return True
    words = [last_part(name).lower() for name in context.proposal.names[:1]]
    return any(word in written.lower() and word not in real.lower() for word in words)


@rule("warning")
def template_file_name(context: Context) -> Iterator[Problem]:
    """The file's name lacks its date or its extension.

    API and operator-performance RFCs are named `YYYYMMDD_….md`, which keeps a folder in order. Without `.md`, GitHub
    shows the source text.

    ~~~markdown bad 2026031_lazy_imports.md
    | Task name | Lazy imports |
    |---|---|
    | Author | Mei Lin |
    | Submission date | 2026-03-01 |
    | Version | V1.0 |
    ~~~

    ~~~markdown good 20260301_lazy_imports.md
    | Task name | Lazy imports |
    |---|---|
    | Author | Mei Lin |
    | Submission date | 2026-03-01 |
    | Version | V1.0 |
    ~~~
    """
    fit, metadata, path = context.analysis.template, context.proposal.metadata, context.document.source.path
    if fit is None:
        return
    row = metadata.value("filename")
    span = row.span if row else metadata.title.span if metadata.title else Span(0, 0)
    attempt = re.match(r"20\d{4,7}[_-]", path.name)
    if not date_in_name(path.name, context.vocabulary) and (attempt or (fit.template.dated and fit.holds)):
        rest = path.name[attempt.end() if attempt else 0 :]
        message = Text("the file's name does not start with a date, YYYYMMDD", "文件名应以日期 YYYYMMDD 开头")
        yield Problem(span, message, path.name, f"{metadata.date:%Y%m%d}_{rest}" if metadata.date else None)
    if not path.suffix:
        yield Problem(span, Text("the file's name lacks `.md`", "文件名缺少 `.md`"), path.name, f"{path.name}.md")


@rule("warning")
def template_date(context: Context) -> Iterator[Problem]:
    """The date row disagrees with the date in the file's name.

    One of them was usually copied from another RFC. A later date is right for a revision, whose version is past 1.0.

    ~~~markdown bad 20260301_lazy_imports.md
    | Task name | Lazy imports |
    |---|---|
    | Author | Mei Lin |
    | Submission date | 2025-09-26 |
    | Version | V1.0 |
    ~~~

    ~~~markdown good 20260301_lazy_imports.md
    | Task name | Lazy imports |
    |---|---|
    | Author | Mei Lin |
    | Submission date | 2026-04-15 |
    | Version | V1.1 |
    ~~~
    """
    metadata, named = context.proposal.metadata, date_in_name(context.document.source.path.name, context.vocabulary)
    stated, value, version = metadata.date, metadata.value("date"), metadata.value("version")
    if not (named and stated and value) or named == stated or context.analysis.template is None:
        return
    revised = version is not None and [int(part) for part in re.findall(r"\d{1,9}", version.text)] > [1, 0, 0]
    wrong_year = (stated.month, stated.day) == (named.month, named.day)
    if stated < named or wrong_year or not revised:
        message = Text(
            f"the date is {stated}, but the file's name says {named}", f"提交时间是 {stated}，文件名中却是 {named}"
        )
        yield Problem(value.span, message, value.text, str(named))
