"""The implementation, with each API's docstring in Paddle's layout. Its code stays as it is."""

import ast
from collections.abc import Iterator, Sequence
from textwrap import dedent, fill, indent

from rfckit.analysis.python import excerpt_of_node
from rfckit.documents.excerpt import excerpt_of
from rfckit.documents.source import Edit, Source, Span
from rfckit.export.subjects import ExportedApi
from rfckit.export.wording import Wording
from rfckit.profiles.templates import GAP
from rfckit.signatures.parameter import Parameter

_WIDTH = 76  # and the indentation


def documented(module: Source, apis: Sequence[ExportedApi]) -> str:
    """`apis` were read from `module`."""
    text, edits = excerpt_of(module, Span(0, len(module.text))), []
    for api in apis:
        first = api.definition.body[0]
        span = excerpt_of_node(first, text).span
        line = module.line_span(min(node.lineno for node in (first, *getattr(first, "decorator_list", ()))))
        is_on_own_line = not module.text[line.start : span.start].strip() or line.end < span.start
        margin = module[line][: -len(module[line].lstrip())] + ("" if is_on_own_line else "    ")
        literal = _literal(indent(_docstring(api), margin), margin)
        if not is_on_own_line:  # `def f(): return 1`
            literal = f"\n{margin}{literal}"
        if ast.get_docstring(api.definition) is not None:
            edits.append(Edit(span, literal))
        else:
            start = line.start + len(margin) if is_on_own_line else span.start
            edits.append(Edit(Span(start, start), f"{literal}\n{margin}"))
    return module.edited(edits).text


def _literal(text: str, margin: str) -> str:
    """Raw if it has backslashes, as formulas do, and with the quotes that it does not hold."""
    quotes = next((each for each in ('"""', "'''") if each not in text), None)
    if quotes is None:
        return '"""\n' + text.replace("\\", "\\\\").replace('"', '\\"') + f'\n{margin}"""'
    return "r" * ("\\" in text) + f"{quotes}\n{text}\n{margin}{quotes}"


def _docstring(api: ExportedApi) -> str:
    wording = api.wording("en")
    others = {title: dedent(body) for title, body in wording.sections().items()}
    own_examples = [others.pop(title) for title in list(others) if title.startswith("Example")]
    sessions = [
        *(
            dedent(body[body.rfind("\n", 0, body.index(">>>")) + 1 :])
            for body in own_examples
            if ">>>" in body and body.count("code-block") < 2
        ),
        *api.examples,
    ]
    kept_whole = [body for body in own_examples if body.count("code-block") > 1]
    examples = "\n\n".join([*kept_whole, *_code_blocks(list(dict.fromkeys(sessions)), is_alone=not kept_whole)])
    if api.plain_form:
        link, target = api.plain_form.replace(".", "_"), api.params[0].name if api.params else "x"
        opening = [f"Inplace version of :ref:`api_{link}`. The result is written into ``{target}``."]
        sections = {**others, "Examples": examples}
    else:
        opening = wording.description()
        output = _filled(f"- output: {wording.returns(from_kin=True)}", "  ")
        sections = {
            "Args": "\n".join(_items(api.params, wording)),
            "Shape": "\n".join([*_items(api.inputs, wording, "- "), output]) if api.inputs else "",
            "Returns": "" if api.is_class else _filled(wording.returns()),
            **others,
            "Examples": examples or f"{GAP}: the RFC has no example that calls this API.",
        }
    paragraphs = [each if "\n" in each else _filled(each, "  " * each.startswith("- ")) for each in opening]
    return "\n\n".join(
        [*paragraphs, *(f"{title}:\n{indent(body, '    ')}" for title, body in sections.items() if body)]
    )


def _items(params: Sequence[Parameter], wording: Wording, bullet: str = "") -> Iterator[str]:
    for param in params:
        kind, text = wording.parameter(param)
        yield _filled(f"{bullet}{param.stars}{param.name} ({kind}): {text}", " " * (len(bullet) or 4))


def _code_blocks(sessions: Sequence[str], *, is_alone: bool) -> Iterator[str]:
    """Paddle asks for a name on each block where there are several."""
    for number, session in enumerate(sessions, 1):
        name = f"\n    :name: example-{number}" if len(sessions) > 1 or not is_alone else ""
        yield f".. code-block:: python{name}\n\n{indent(session.strip(), '    ')}"


def _filled(text: str, hanging: str = "") -> str:
    """No line but the first starts with `>>>`, which a checker of examples would run."""
    glued = text.replace(" >>>", "\0>>>")
    lines = fill(glued, _WIDTH, subsequent_indent=hanging, break_long_words=False, break_on_hyphens=False)
    return lines.replace("\0", " ")
