"""Where an RFC's verify and bench blocks mean one of its parameters."""

import re
from collections.abc import Iterator

from rfckit.analysis.analysis import Analysis
from rfckit.documents.source import Span
from rfckit.lsp.cursor import open_call
from rfckit.lsp.own_apis import OwnApis

_HEADER = re.compile(r"^[ \t]*\[([^\n=]*)\][ \t]*(?:#.*)?$", re.MULTILINE)
_KEY = re.compile(r"""^[ \t#]*(?:api\.(?:"[^"\n]*"|'[^'\n]*')\.)?(oracle|examples|domain|known-failures)\b""", re.M)
_ASSIGNED = re.compile(r" *=(?!=)")


def places_in_blocks(analysis: Analysis, name: str, apis: OwnApis) -> Iterator[Span]:
    """A variable of an oracle, a key of `domain`, and a keyword in a call of `apis`.

    A bench case's own variables are left out: they only happen to have the parameter's name.
    """
    for block in (each for each in analysis.code_blocks if each.markers.keys() & {"verify", "bench"}):
        text = block.code.body.text
        for word in re.finditer(rf"(?:(?<=domain\.)|(?<![\w.])){name}\b", text):
            call = open_call(text, word.start())
            if call and _ASSIGNED.match(text, word.end()):
                is_meant = apis.is_called_as(call.name)
            else:
                is_meant = "verify" in block.markers and _is_parameter(text[: word.start()], text[word.end() :])
            if is_meant:
                yield block.code.body.span_of(*word.span())


def _is_parameter(before: str, after: str) -> bool:
    """Whether the word between these two parts of a verify block names a parameter."""
    headers, keys = list(_HEADER.finditer(before)), list(_KEY.finditer(before))
    if before.endswith("domain."):
        return True
    if headers and headers[-1][1].endswith("domain"):
        return not before.rpartition("\n")[2].strip()
    if not keys or (headers and headers[-1].start() > keys[-1].start()):
        return False
    value = before[keys[-1].end() :]
    if keys[-1][1] == "domain":  # an inline table, whose own keys are one brace deep
        return value.lstrip().startswith("=") and value.count("{") - value.count("}") == 1
    is_string = before[-1] in "'\"" and after[:1] == before[-1] and value.strip(" =") != before[-1]
    return keys[-1][1] == "oracle" and not is_string and not _ASSIGNED.match(after)
