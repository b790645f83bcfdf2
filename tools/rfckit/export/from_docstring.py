"""Reads all of a docstring, in Google's, NumPy's or Sphinx's layout. What has no place of its own is description."""

import re
from textwrap import dedent

from rfckit.export.rest import unwrapped
from rfckit.export.statements import Statements, joined
from rfckit.profiles.vocabulary import Vocabulary

_TITLE = r"(?:[A-Z][a-z]+(?: [A-Za-z]+)?|[\u4e00-\u9fff]{2,5})"
_GOOGLE = re.compile(rf"^({_TITLE}) ?[:：] *\n((?: *\n)*(?: +.*\n|\n)+)", re.MULTILINE)
_NUMPY = re.compile(rf"^({_TITLE})\n-{{3,}} *\n((?:(?!.*\n-{{3,}} *\n).*\n)*)", re.MULTILINE)
_SPHINX = re.compile(r"^:(param|returns?)(?: (?:(.*) )?([*\w]+))?:(.*\n(?: +.*\n|\n)*)", re.MULTILINE)
_ITEM = re.compile(r"(?s)(?:- )?[\\*`]*([A-Za-z_]\w*)[*`]*(?: : (?P<type>[^\n]*)|(?= *[(（:：\n]))(?P<text>.*)")


def stated_in_docstring(docstring: str, vocabulary: Vocabulary) -> Statements:
    """`docstring` is without its indentation."""
    stated = Statements()
    for title, body in _sections(docstring):
        if vocabulary.regex("<parameters.heading>").fullmatch(title):
            are_keywords = bool(vocabulary.regex("<export.keywords>").match(title))
            _read_parameters(body, stated, vocabulary, are_keywords=are_keywords)
        elif vocabulary.regex("<export.returns>").fullmatch(title):
            stated.returns = joined(stated.returns, unwrapped(body))
        elif vocabulary.regex("<export.shape>").fullmatch(title):
            stated.shape = joined(stated.shape, body)
        elif vocabulary.regex("<export.examples>").fullmatch(title):
            stated.examples = joined(stated.examples, body)
        elif title:
            stated.sections.append((title, unwrapped(body)))
        else:
            for part in re.split(r"\n\n+(?=\S)", body):
                if re.match(r">>>|\.\. code-block:: *py", part):
                    stated.examples = joined(stated.examples, part)
                else:
                    stated.description.append(unwrapped(part))
    code = {line.strip() for line in stated.examples.split("\n")}
    stated.whole = "\n".join(line for line in docstring.split("\n") if line.strip() not in code)
    return stated


def _sections(docstring: str) -> list[tuple[str, str]]:
    """Each title with its text. The title of what stands before, between or after the sections is empty."""

    def as_google(field: re.Match[str]) -> str:
        head = f"Args:\n    {field[3]} ({field[2] or ''}):" if field[1] == "param" else "Returns:\n   "
        return head + field[4].replace("\n ", "\n     " if field[1] == "param" else "\n ")

    text = _SPHINX.sub(as_google, f"{docstring}\n")
    opening, *pieces = (_NUMPY if _NUMPY.search(text) else _GOOGLE).split(text)
    sections = [("", opening)]
    for title, body, after in zip(pieces[::3], pieces[1::3], pieces[2::3], strict=True):
        sections += [(title, dedent(body)), ("", after)]
    return [(title, body.strip("\n")) for title, body in sections if body.strip()]


def _read_parameters(body: str, stated: Statements, vocabulary: Vocabulary, *, are_keywords: bool) -> None:
    for part in re.split(r"\n+(?=\S)", body):
        if item := _ITEM.match(part):
            name, typed = item[1], f"({item['type']}):" if item["type"] else ""
            first, _, rest = item["text"].partition("\n")
            text = stated.take_type(name, f"{typed}{first}\n{dedent(rest)}", vocabulary)
            stated.params[name] = joined(stated.params.get(name, ""), unwrapped(text))
            stated.keywords |= {name} if are_keywords else set()
        else:
            stated.description.append(unwrapped(part))
