"""An API's page in Paddle's Chinese reference."""

from pathlib import PurePosixPath
from textwrap import indent

from rfckit.export.subjects import ExportedApi
from rfckit.findings import Text
from rfckit.profiles.templates import GAP
from rfckit.signatures.parameter import Parameter
from rfckit.signatures.printing import printed
from rfckit.spelling import last_part, module_of


def page_path(api: ExportedApi) -> PurePosixPath:
    """From docs/api/paddle in PaddlePaddle/docs: nn/functional/relu_cn.rst."""
    return PurePosixPath(*module_of(api.name).split(".")[1:], f"{last_part(api.name)}_cn.rst")


def reference_page(api: ExportedApi) -> str:
    title = last_part(api.name)
    title = f"{title[:-1]}\\_" if title.endswith("_") else title
    directive = "class" if api.is_class else "method" if module_of(api.name) == api.profile.receiver else "function"
    pieces = [
        f".. _{_label(api.name)}:",
        f"{title}\n{'-' * max(len(title), 31)}",
        f".. py:{directive}:: {api.name}({' '.join(printed(api.params, annotations=False).split())})",
    ]
    if api.plain_form:
        link, target = f":ref:`{_label(api.plain_form)}`", api.params[0].name if api.params else "x"
        summary = Text(
            f"The in-place form of {link}, which overwrites ``{target}``.",
            f"Inplace 版本的 {link} API，对输入 ``{target}`` 采用 Inplace 策略。",
        )
        pieces.append(summary.zh)
    else:
        pieces += [*api.wording("zh").description(), *_sections(api)]
    has_example = api.examples or any(">>>" in body for body in api.in_docstring.sections.values())
    if has_example or not api.plain_form:
        missing = Text(
            f"{GAP}: no example in the RFC calls this API. Add one to the docstring, and make this line COPY-FROM.",
            f"{GAP}: RFC 中没有调用此 API 的示例。请在 docstring 中补充，再把本行改为 COPY-FROM。",
        ).zh
        pieces.append(_section(Text("Examples", "代码示例"), f"COPY-FROM: {api.name}" if has_example else missing))
    return "\n\n".join(pieces) + "\n"


def _label(api: str) -> str:
    return f"cn_api_{api.replace('.', '_')}"


def _sections(api: ExportedApi) -> list[str]:
    wording = api.wording("zh")

    def items(params: tuple[Parameter, ...]) -> list[str]:
        names = [each.stars.replace("*", r"\*") + each.name for each in params]
        described = zip(names, map(wording.parameter, params), strict=True)
        return [f"    - **{name}** ({kind}) - {text}" for name, (kind, text) in described]

    sections = [_section(Text("Parameters", "参数"), "\n".join(items(api.params)))] if api.params else []
    if api.inputs:
        output = f"    - **output** - {wording.returns(from_kin=True)}"
        sections.append(_section(Text("Shape", "形状"), "\n".join([*items(api.inputs), output])))
    if not api.is_class:
        sections.append(_section(Text("Returns", "返回"), indent(wording.returns(), "    ")))
    return sections


def _section(title: Text, body: str) -> str:
    return f"{title.zh}\n{':' * 12}\n\n{body}"
