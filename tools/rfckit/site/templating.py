"""The bodies of our pages. Unlike a theme's templates, these escape whatever they are not told is HTML."""

import re
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape

from rfckit.site.markup.slots import TAG


def render(template: str, **values: object) -> str:
    return _environment().get_template(template).render(values)


def _with_code(message: str) -> Markup:
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(message))))


def _breakable(name: str) -> Markup:
    """A dotted name may wrap after a dot."""
    return Markup(re.sub(rf"({TAG.pattern})|\.(?=[a-zA-Z])", lambda match: match[1] or ".<wbr>", str(escape(name))))


def _figure(number: float) -> str:
    """Three significant digits, and no exponent for a large number."""
    return f"{number:,.0f}" if number >= 100 else f"{number:#.3g}".rstrip(".")


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters.update(with_code=_with_code, breakable=_breakable, figure=_figure)
    return environment
