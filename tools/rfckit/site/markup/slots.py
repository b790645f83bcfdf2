"""Carries our own HTML, such as MathML, past the sanitiser, which would strip it."""

import html
import re
import secrets

TAG = re.compile(r'<(?:[^">]|"[^"]*")*>')  # for HTML that a serialiser wrote
LINE = re.compile(r"<!--line (\d+)-->")  # the sanitiser drops comments, so only we can write one
_BREAK = re.compile(r"</(?:p|div|li|h\d|t[dh]|d[td]|pre|summary)>|<br\s*/?>")


def line_comment(line: int) -> str:
    """What stands before the HTML of the block that starts on `line`, so that a finding can be marked in it."""
    return f"<!--line {line}-->"


def text_of(markup: str) -> str:
    return " ".join(html.unescape(TAG.sub("", _BREAK.sub(r"\g<0> ", markup))).split())


class Slots:
    """A slot is an empty element with a secret name.

    Inside an attribute the sanitiser escapes its quotes, so a slot that a document swallows there is never filled.
    """

    def __init__(self) -> None:
        self._secret = secrets.token_hex(8)
        self._slot = re.compile(rf'<span data-slot="{self._secret}-(\d+)"></span>')
        self._held: list[tuple[str, str]] = []

    def hold(self, markup: str, text: str = "") -> str:
        """A slot to write in place of `markup`. `text` stands for it in anchors, the contents list and search."""
        self._held.append((markup, html.escape(text)))
        return f'<span data-slot="{self._secret}-{len(self._held) - 1}"></span>'

    def filled(self, clean: str) -> str:
        return self._slot.sub(lambda slot: self._held[int(slot[1])][0], clean)

    def text(self, clean: str) -> str:
        """The words of sanitised HTML, with one space wherever a reader sees a gap."""
        return text_of(self._as_text(clean))

    def content(self, clean: str) -> str:
        """The text of sanitised HTML with every space kept, which is what GitHub makes an anchor from."""
        return html.unescape(TAG.sub("", self._as_text(clean)))

    def _as_text(self, clean: str) -> str:
        return self._slot.sub(lambda slot: self._held[int(slot[1])][1], clean)
