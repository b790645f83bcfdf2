"""Highlighted code. A fence without a language is plain text."""

import html
from functools import lru_cache

from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexer import Lexer
from pygments.lexers import get_lexer_by_name
from pygments.util import ClassNotFound

MAX_HIGHLIGHTED = 50_000  # characters; some lexers are quadratic
_ALIASES = {"cc": "cpp", "cxx": "cpp", "h": "cpp", "yml": "yaml", "jsonc": "json", "shell-script": "bash"}
_FORMATTER: "HtmlFormatter[str]" = HtmlFormatter(nowrap=True)


def render_code(code: str, language: str) -> str:
    caption = '<div class="rfc-caption">Mermaid</div>' if language == "mermaid" else ""
    return f'<div class="highlight">{caption}<pre>{highlighted(code, language)}</pre></div>'


def is_language(name: str) -> bool:
    return name in ("none", "default") or _lexer(_ALIASES.get(name, name)) is not None


def render_aside(markup: str) -> str:
    """Markup that the page does not act on, such as a directive's options. It is shown, so that no word is lost."""
    return f'<div class="rfc-aside">{html.escape(markup)}</div>' if markup else ""


def highlighted(code: str, language: str) -> str:
    """The code as HTML. Each line closes its own elements, so the result may be split at line ends."""
    if language in ("python", "python3", "py") and code.lstrip().startswith(">>>"):
        language = "pycon"
    lexer = _lexer(_ALIASES.get(language, language)) if language and len(code) <= MAX_HIGHLIGHTED else None
    return highlight(code, lexer, _FORMATTER) if lexer else html.escape(code, quote=False)


@lru_cache(maxsize=256)
def _lexer(language: str) -> Lexer | None:
    try:
        return get_lexer_by_name(language, stripnl=False)
    except ClassNotFound:
        return None
