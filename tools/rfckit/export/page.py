"""An API's page in Paddle's Chinese reference."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from textwrap import indent

from rfckit.export.docstrings import docstring_of, example_names
from rfckit.export.rest import hanging, spaced
from rfckit.export.statements import joined
from rfckit.export.subjects import ExportedApi
from rfckit.export.unplaced import unplaced_lines
from rfckit.findings import Text
from rfckit.profiles.templates import GAP
from rfckit.signatures.parameter import Parameter
from rfckit.signatures.printing import printed
from rfckit.spelling import last_part, module_of
from rfckit.width import cells

_EXAMPLES = Text("Examples", "代码示例")


def page_path(api: ExportedApi) -> Path:
    """From docs/api/paddle in PaddlePaddle/docs: nn/functional/relu_cn.rst."""
    return Path(*module_of(api.name).split(".")[1:], f"{last_part(api.name)}_cn.rst")


def reference_pages(apis: Sequence[ExportedApi]) -> dict[Path, str]:
    """A page ends with a gap for the text on its API that is on no page and in no docstring."""
    pages = {page_path(api): _page(api) for api in apis}
    docstrings = [docstring_of(part) for api in apis for part in (api, *api.members)]
    request = Text(
        f"{GAP}: find a place for this text, or delete it:", f"{GAP}: 以下原文未能归位，请移到合适之处或删除："
    )
    for api in apis:
        sources = (source.whole for part in (api, *api.members) for source in (part.in_rfc, part.in_docstring))
        if lines := unplaced_lines(sources, joined(*pages.values(), *docstrings), api.profile.vocabulary):
            quoted = indent("\n".join(lines), "    ")
            pages[page_path(api)] += f"\n{request.zh}\n\n.. code-block:: text\n\n{quoted}\n"
    return pages


def _page(api: ExportedApi) -> str:
    title = last_part(api.name)
    title = f"{title[:-1]}\\_" if title.endswith("_") else title
    directive = "class" if api.is_class else "method" if module_of(api.name) == api.profile.receiver else "function"
    pieces = [
        f".. _{label_of(api.name)}:",
        f"{title}\n{'-' * max(len(title), 31)}",
        f".. py:{directive}:: {api.name}({_listed(api.params)})",
    ]
    if api.plain_form:
        link, target = f":ref:`{label_of(api.plain_form)}`", api.params[0].name if api.params else "x"
        summary = Text(
            f"The in-place form of {link}, which overwrites ``{target}``.",
            f"Inplace 版本的 {link} API，对输入 ``{target}`` 采用 Inplace 策略。",
        )
        pieces += [summary.zh, api.wording("zh").remarks()]
    else:
        pieces += [_description(api), *(_section(title, body) for title, body in _parts(api) if body)]
    missing = Text(
        f"{GAP}: no example in the RFC calls this API. Add one to the docstring, and make this line COPY-FROM.",
        f"{GAP}: RFC 中没有调用此 API 的示例。请在 docstring 中补充，再把本行改为 COPY-FROM。",
    )
    if examples := _copied_examples(api) or ("" if api.plain_form else missing.zh):
        pieces.append(_section(_EXAMPLES, examples))
    for title_of_kind, is_property in ((Text("Properties", "属性"), True), (Text("Methods", "方法"), False)):
        if members := [_member(member) for member in api.members if member.is_property == is_property]:
            pieces.append(_section(title_of_kind, joined(*members)))
    return joined(*pieces[:3], spaced(joined(*pieces[3:]))) + "\n"


def label_of(api: str) -> str:
    return f"cn_api_{api.replace('.', '_')}"


def title_of_call(name: str, params: Sequence[Parameter]) -> str:
    return f"{name}({_listed(params)})".replace("*", r"\*").replace("_(", r"\_(")


def _listed(params: Sequence[Parameter]) -> str:
    return " ".join(printed(params, annotations=False).split())


def _description(api: ExportedApi) -> str:
    """With the docstring's notes and warnings. Its other sections, such as Raises, are on none of Paddle's pages."""
    wording = api.wording("zh")
    notes = [(title.lower().rstrip("s"), body) for title, body in wording.sections()]
    kept = (f".. {kind}::\n\n{indent(body, '    ')}" for kind, body in notes if kind in ("note", "warning"))
    return joined(wording.description(), *kept)


def _parts(api: ExportedApi) -> Iterator[tuple[Text, str]]:
    wording, (params, keywords) = api.wording("zh"), api.documented_params()

    def items(params: Sequence[Parameter], *more: str) -> str:
        listed = []
        for param in params:
            kind, text = wording.parameter(param, api.keyword_aliases.get(param.name, ()))
            name = param.stars.replace("*", r"\*") + param.name
            listed.append(hanging(f"- **{name}** ({kind}) - ", text, "  "))
        return "\n".join(item + "\n" * ("\n" in item) for item in (*listed, *more)).rstrip()

    yield Text("Parameters", "参数"), indent(items(params), "    ")
    yield Text("Keyword parameters", "关键字参数"), indent(items(keywords), "    ")
    shapes = items(api.inputs, hanging("- **output** - ", api.output("zh"), "  ")) if api.inputs else ""
    yield Text("Shape", "形状"), indent(wording.shape() or shapes, "    ")
    yield Text("Returns", "返回"), indent(api.result("zh"), "    ")


def _member(member: ExportedApi) -> str:
    name = last_part(member.name)
    title = name if member.is_property else title_of_call(name, member.params)
    parts = [*_parts(member), (_EXAMPLES, _copied_examples(member))]
    texts = (f"**{label.zh}**\n\n{body}" for label, body in parts if body)
    return joined(f"{title}\n" + "'" * max(cells(title), 9), _description(member), *texts)


def _copied_examples(api: ExportedApi) -> str:
    return joined(*(f"COPY-FROM: {api.name}{name and ':'}{name}" for name in example_names(api)))


def _section(title: Text, body: str) -> str:
    return f"{title.zh}\n{':' * 12}\n\n{body}"
