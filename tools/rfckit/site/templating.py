"""The bodies of our pages. Unlike a theme's templates, these escape whatever they are not told is HTML."""

import re
import tomllib
from functools import cache, partial
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape

from rfckit.findings import Language
from rfckit.reports import comparisons, examples, laws
from rfckit.reports.words import said
from rfckit.site.authors import author_anchor
from rfckit.site.markup.code import render_code
from rfckit.site.markup.slots import TAG

_HERE = Path(__file__).parent


def render(template: str, language: Language, **values: object) -> str:
    """In a template, `_("English text", name=value)` is that text in `language`, and `language` is its code."""
    return _environment(language).get_template(template).render(values)


def translated(language: Language, english: str, **values: object) -> str:
    """`english` in `language`, with its `{names}` filled in. What `chinese.toml` lacks stays in English."""
    wording = _chinese().get(english, english) if language == "zh" else english
    return wording.format(**values) if values else wording


@cache
def _chinese() -> dict[str, str]:
    tables = (tomllib.loads(file.read_text("utf-8")) for file in _HERE.rglob("chinese.toml"))
    return {english: chinese for table in tables for english, chinese in table.items()}


def _with_code(message: str) -> Markup:
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(message))))


def _breakable(name: str) -> Markup:
    """A dotted name may wrap after a dot."""
    return Markup(re.sub(rf"({TAG.pattern})|\.(?=[a-zA-Z])", lambda match: match[1] or ".<wbr>", str(escape(name))))


def _figure(number: float) -> str:
    """Three significant digits, and no exponent for a large number."""
    return f"{number:,.0f}" if number >= 100 else f"{number:#.3g}".rstrip(".")


@cache
def _environment(language: Language) -> Environment:
    environment = Environment(
        loader=FileSystemLoader([_HERE / "templates", _HERE / "preview" / "templates"]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters.update(
        with_code=_with_code, breakable=_breakable, figure=_figure, author_anchor=author_anchor, as_code=render_code
    )
    environment.globals.update(_=partial(translated, language), language=language)
    for words in (laws.law_title, laws.law_summary, laws.reason_of, laws.note_of, said):
        environment.globals[words.__name__] = partial(words, language=language)
    environment.globals.update(comparison_title=comparisons.title_of, parameter_rows=comparisons.parameter_rows)
    environment.globals.update(example_reason=examples.reason_text, example_detail=examples.detail_text)
    return environment
