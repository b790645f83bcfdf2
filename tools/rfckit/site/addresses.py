"""Addresses as one page must write them. All are relative, so the site works under any prefix."""

import re
from dataclasses import dataclass
from urllib.parse import quote

from sphinx.builders import Builder
from sphinx.util.osutil import relative_uri


def page_name(path: str) -> str:
    """`path` with quotes and angle brackets spelt in hex, since themes put a page's name in HTML unescaped."""
    return re.sub(r"""[<>"'`\\\0-\x1f]""", lambda unsafe: f"_{ord(unsafe[0]):02x}", path)


def rule_page_name(rule: str) -> str:
    return f"_rules/{page_name(rule)}"


def page_title(title: str, theme: str) -> str:
    """The title to give a theme. Other themes may unescape it, so for them `<`, `>` and quotes become look-alikes."""
    return title if theme == "rfckit" else title.translate(str.maketrans("<>\"'", "‹›”’"))


@dataclass(frozen=True, slots=True)
class HtmlUris:
    """Answers as Sphinx's builder `html` does. Unlike that, it can be sent to another process."""

    suffix: str

    def get_target_uri(self, name: str) -> str:
        return quote(name) + self.suffix

    def get_relative_uri(self, here: str, name: str) -> str:
        return relative_uri(self.get_target_uri(here), self.get_target_uri(name))


@dataclass(frozen=True, slots=True)
class Addresses:
    builder: Builder | HtmlUris
    here: str  # a page's name
    index: str  # the name of the page that lists every RFC
    source_url: str | None  # ends with `/`

    def page(self, name: str) -> str:
        """The address of the page `name`. Sphinx quotes colons, so no name turns into a `javascript:` URL."""
        own = self.builder.get_target_uri(name).rpartition("/")[2] or "./"
        return own if name == self.here else self.builder.get_relative_uri(self.here, name)

    def file(self, name: str) -> str:
        return relative_uri(self.builder.get_target_uri(self.here), quote(name))

    def folder(self, name: str) -> str:
        return self.page(self.index) + ("" if name == "." else f"?area={quote(name.partition('/')[0])}")

    def rule(self, name: str) -> str:
        return self.page(rule_page_name(name))

    def source(self, name: str) -> str | None:
        return self.source_url + quote(name) if self.source_url else None
