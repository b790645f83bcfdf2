"""Each API's docstring, in Paddle's layout."""

import ast
from collections.abc import Iterator, Sequence
from textwrap import indent

from rfckit.analysis.python import excerpt_of_node
from rfckit.documents.excerpt import excerpt_of
from rfckit.documents.source import Edit, Source, Span
from rfckit.export.rest import hanging, wrapped
from rfckit.export.statements import joined
from rfckit.export.subjects import ExportedApi
from rfckit.profiles.templates import GAP
from rfckit.signatures.parameter import Parameter

WIDTH = 80


def docstring_edit(module: Source, api: ExportedApi) -> Edit:
    """`api` was read from `module`."""
    first = api.definition.body[0]
    span = excerpt_of_node(first, excerpt_of(module, Span(0, len(module.text)))).span
    line = module.line_span(min(node.lineno for node in (first, *getattr(first, "decorator_list", ()))))
    is_on_own_line = not module.text[line.start : span.start].strip() or line.end < span.start
    margin = module[line][: -len(module[line].lstrip())] + ("" if is_on_own_line else "    ")
    literal = _literal(indent(docstring_of(api, WIDTH - len(margin.expandtabs(4))), margin), margin)
    if not is_on_own_line:  # `def f(): return 1`
        literal = f"\n{margin}{literal}"
    if ast.get_docstring(api.definition) is not None:
        return Edit(span, literal)
    start = line.start + len(margin) if is_on_own_line else span.start
    return Edit(Span(start, start), f"{literal}\n{margin}")


def example_names(api: ExportedApi) -> list[str]:
    """Of each example that has code. Paddle asks for a name on each block where there are several."""
    names = [example.name for example in api.examples if example.session]
    return [name or (f"example-{number}" if len(names) > 1 else "") for number, name in enumerate(names, 1)]


def _literal(text: str, margin: str) -> str:
    """Raw if it has backslashes, as formulas do, and with the quotes that it does not hold."""
    quotes = next((each for each in ('"""', "'''") if each not in text), None)
    if quotes is None:
        return '"""\n' + text.replace("\\", "\\\\").replace('"', '\\"') + f'\n{margin}"""'
    return "r" * ("\\" in text) + f"{quotes}\n{text}\n{margin}{quotes}"


def docstring_of(api: ExportedApi, width: int = WIDTH) -> str:
    wording, (params, keywords), examples = api.wording("en"), api.documented_params(), joined(*_examples(api))
    sections = []
    if api.plain_form:
        link, target = api.plain_form.replace(".", "_"), api.params[0].name if api.params else "x"
        opening = joined(
            f"Inplace version of :ref:`api_{link}`. The result is written into ``{target}``.", wording.remarks()
        )
    else:
        opening = wording.description()
        shapes = _items(api, api.inputs, "- ", width) + [hanging("- output: ", api.output("en"), "  ")] * bool(
            api.inputs
        )
        sections = [
            ("Args", "\n".join(_items(api, params, "", width))),
            ("Keyword Args", "\n".join(_items(api, keywords, "", width))),
            ("Shape", wrapped(wording.shape() or "\n".join(shapes), width - 4)),
            ("Returns", wrapped(api.result("en"), width - 4)),
        ]
        examples = examples or f"{GAP}: the RFC has no example that calls this API." * (not api.is_member)
    sections += [(title, wrapped(body, width - 4)) for title, body in wording.sections()]
    sections.append(("Examples", wrapped(examples, width - 4)))
    return joined(
        wrapped(opening, width), *(f"{title}:\n{indent(body.rstrip(), '    ')}" for title, body in sections if body)
    )


def _items(api: ExportedApi, params: Sequence[Parameter], bullet: str, width: int) -> list[str]:
    items, margin = [], " " * (len(bullet) or 4)
    for param in params:
        kind, text = api.wording("en").parameter(param, api.keyword_aliases.get(param.name, ()))
        head = f"{param.stars}{param.name} ({kind}): "
        item = wrapped(hanging(head, text, ""), width - 4 - len(margin))
        items.append(bullet + indent(item, margin).lstrip() + "\n" * ("\n\n" in item))
    return items


def _examples(api: ExportedApi) -> Iterator[str]:
    names = iter(example_names(api))
    for example in api.examples:
        yield example.introduction
        if example.session:
            option = f"\n    :name: {name}" if (name := next(names)) else ""
            yield f".. code-block:: pycon{option}\n\n{indent(example.session, '    ')}"
