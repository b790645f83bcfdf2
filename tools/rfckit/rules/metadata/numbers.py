"""Rules on RFC numbers, which are compared among the RFCs of one folder."""

from collections.abc import Iterator
from pathlib import Path

from rfckit.analysis.metadata.facts import number_in_name, numbers_in
from rfckit.analysis.model import Field
from rfckit.documents.source import Span, absolute_path
from rfckit.errors import RfckitError
from rfckit.findings import Problem, Text
from rfckit.patterns import lazy_pattern
from rfckit.rules.registry import Context, rule

_LINKING: tuple[Field, ...] = ("superseded_by", "supersedes", "requires")
_HEAD = 4000  # characters in which a file's number is looked for before it is parsed
_LANGUAGE_SUFFIX = lazy_pattern(r"[._-](?:[a-z]{2}|[a-z]{2}[_-][A-Za-z]{2,4})$")


@rule("error", genres=("rfc",))
def metadata_number(context: Context) -> Iterator[Problem]:
    """The RFC's number is another RFC's too, or is not the one in its file's name.

    This happens when an RFC is started from a copy of another, or when two pull requests take the next free number.
    A translation, named as `0007-widgets.zh.md` is, shares the number of its original.

    ~~~markdown file 0007-widgets.md
    # Widgets
    ~~~

    ~~~markdown bad 0007-gadgets.md
    # Gadgets
    ~~~

    ~~~markdown bad 0008-gadgets.md
    - Number: 9
    ~~~

    ~~~markdown good 0008-gadgets.md
    - Number: 8
    ~~~
    """
    path, metadata = absolute_path(context.document.source.path), context.proposal.metadata
    stated, named = next(numbers_in(metadata, "number"), None), number_in_name(path)
    if stated and named and int(named) not in (int(stated.text), 0):  # 0 stands in until a number is assigned
        message = Text(
            f"the number is {stated.text}, but the file's name has {named}",
            f"编号是 {stated.text}，但文件名中是 {named}",
        )
        yield Problem(stated.span, message, stated.text, named)
    elif (number := stated.text if stated else named) and int(number) and (stated or not _is_a_year(path, context)):
        original = _LANGUAGE_SUFFIX.sub("", path.stem)
        others = (each for each in _numbered(int(number), context) if _LANGUAGE_SUFFIX.sub("", each.stem) != original)
        if other := next(others, None):
            place = stated.span if stated else metadata.title.span if metadata.title else Span(0, 0)
            message = Text(
                f"`{other.name}` has the number {number} too; take a free one",
                f"`{other.name}` 的编号也是 {number}，请换一个未使用的编号",
            )
            yield Problem(place, message, number)


@rule("warning", genres=("rfc",))
def metadata_link(context: Context) -> Iterator[Problem]:
    """`Superseded-By`, `Replaces` or `Requires` gives a number that no RFC in the folder has.

    It is checked only in an RFC that has a number itself.

    ~~~markdown file 0007-widgets.md
    # Widgets
    ~~~

    ~~~markdown bad 0008-gadgets.md
    - Status: Final
    - Replaces: 70
    ~~~

    ~~~markdown good 0008-gadgets.md
    - Status: Final
    - Replaces: 7
    ~~~
    """
    for number in (word for field in _LINKING for word in numbers_in(context.proposal.metadata, field)):
        if context.analysis.facts.number and not any(_numbered(int(number.text), context)):
            message = Text(
                f"no RFC in this folder has the number {number.text}", f"本目录中没有编号为 {number.text} 的 RFC"
            )
            yield Problem(number.span, message, number.text)


def _is_a_year(path: Path, context: Context) -> bool:
    """Whether the name starts with a year, as `2024-roadmap.md` does if each number in its folder could be one."""
    numbers = filter(None, context.others.by_name(path.parent, _numbers_in_name))
    return path.name[0].isdigit() and all(2000 <= int(number) < 2100 for number in numbers)


def _numbered(number: int, context: Context) -> Iterator[Path]:
    """The RFCs beside the document that have `number`. Only a file whose name has no number is opened."""
    by_number = context.others.by_name(context.document.source.path.parent, _numbers_in_name)
    yield from by_number.get(str(number), ())
    for path in by_number.get(None, ()):
        if (other := context.others.analysis(path)) and str(number) in other.source.text[:_HEAD]:
            try:
                if other.genre == "rfc" and int(other.facts.number or -1) == number:
                    yield path
            except RfckitError:  # it is reported when that file is linted
                continue


def _numbers_in_name(path: Path) -> list[str | None]:
    return [number_in_name(path)]
