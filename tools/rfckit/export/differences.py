"""An API's page in Paddle's guide to the differences from PyTorch, from what the law `counterpart` found."""

from collections.abc import Iterator, Sequence

from rfckit.export.page import page_path
from rfckit.export.rest import spaced
from rfckit.export.statements import joined
from rfckit.export.subjects import ExportedApi
from rfckit.findings import Text
from rfckit.profiles.templates import GAP
from rfckit.reports.comparisons import parameter_rows
from rfckit.reports.words import said
from rfckit.signatures.parameter import Parameter, ParameterKind
from rfckit.signatures.printing import printed
from rfckit.verify.pairings import Pairing, Param
from rfckit.verify.results import LawResult

FOLDER = "docs/guides/model_convert/convert_from_pytorch/api_difference"
_PADDLE_PAGE = "https://www.paddlepaddle.org.cn/documentation/docs/zh/develop/api/paddle/{}.html"
# The guide's categories, each with its remark on a parameter. A page has the last that applies.
_CATEGORIES = {
    "same": (Text("the same parameters", "参数完全一致"), Text("", "")),
    "other-name": (Text("only names differ", "仅参数名不一致"), Text("Only its name differs.", "仅参数名不一致。")),
    "only-ours": (
        Text("Paddle has more", "仅 paddle 参数更多"),
        Text("PyTorch lacks it; keep the default.", "PyTorch 无此参数，Paddle 保持默认即可。"),
    ),
    "other-default": (
        Text("only defaults differ", "仅参数默认值不一致"),
        Text("Its default differs; pass PyTorch's.", "与 PyTorch 默认值不同，Paddle 需设置为与 PyTorch 一致。"),
    ),
    "only-theirs": (
        Text("PyTorch has more", "torch 参数更多"),
        Text("Paddle lacks it.", "Paddle 无此参数，需要转写。"),
    ),
    "opposite-flag": (Text("parameters differ", "参数不一致"), Text("It means the opposite.", "含义相反，需要转写。")),
}
_NEEDS_REWRITING = {"only-theirs", "opposite-flag"}


def differences_page(api: ExportedApi, cell: LawResult, pairing: Pairing) -> str:
    rows = list(_rows(api, pairing))
    kinds = {kind for _, _, own in rows for kind in own}
    category = _CATEGORIES[next((kind for kind in reversed(_CATEGORIES) if kind in kinds), "same")][0]
    table = [f"| PyTorch | PaddlePaddle | {Text('Remark', '备注').zh} |", "| --- | --- | --- |"]
    for theirs, ours, own in rows:
        meaning = api.wording("zh").parameter(Parameter(ours))[1].partition("\n")[0].replace("``", "`") if ours else ""
        remark = spaced(meaning).replace("|", r"\|") + "".join(_CATEGORIES[kind][1].zh for kind in own)
        table.append(f"| {theirs or '-'} | {ours or '-'} | {remark} |")
    found = [
        f"{GAP}: " * (cell.status == "failed") + said(fault.why or fault.reason, "zh")
        for fault in (*cell.faults, *cell.remarks)
    ]
    summary = Text(
        f"{GAP}: their results have not been compared.", f"{GAP}: 两者的结果未经比较，请用 `rfckit compare` 确认。"
    )
    if cell.has_judged:
        summary = (
            Text("Their results differ here:", "两者的结果有以下差异：")
            if found
            else Text(f"They do the same: {category.en}.", f"两者功能一致，{category.zh}，具体如下：")
        )
    rewriting = Text(f"### Rewriting\n\n{GAP}: show how.", f"### 转写示例\n\n{GAP}: 为每个需要转写的参数给出两种写法。")
    return (
        joined(
            f"## [ {category.zh} ] {pairing.counterpart}",
            _signature(pairing.counterpart, pairing.theirs, _pytorch_page(pairing.counterpart)),
            _signature(api.name, pairing.ours, _PADDLE_PAGE.format(page_path(api).with_suffix("").as_posix())),
            summary.zh,
            "\n".join(f"- {text}" for text in found),
            Text("### Parameters", "### 参数映射").zh,
            "\n".join(table),
            rewriting.zh if kinds & _NEEDS_REWRITING else "",
        )
        + "\n"
    )


def _pytorch_page(name: str) -> str:
    page = "distributions.html" if name.startswith("torch.distributions.") else f"generated/{name}.html"
    return f"https://pytorch.org/docs/stable/{page}"


def _signature(name: str, params: Sequence[Param], address: str) -> str:
    listed = printed([Parameter(param.name, param.default, ParameterKind(param.kind)) for param in params])
    return f"### [{name}]({address})\n\n```python\n{name}({listed})\n```"


def _rows(api: ExportedApi, pairing: Pairing) -> Iterator[tuple[str, str, list[str]]]:
    """Their name, ours, and how they differ. In PyTorch's order, and without `name`, as the guide asks."""
    order = [param.name for param in pairing.theirs]
    named = [
        (row.theirs.partition("=")[0].lstrip("*"), row.ours.partition("=")[0].lstrip("*"), row)
        for row in parameter_rows(api.name, pairing)
    ]
    for theirs, ours, row in sorted(named, key=lambda names: order.index(names[0]) if names[0] else len(order)):
        kinds = [reason.code for reason in row.differences if reason.code in _CATEGORIES]
        if not theirs.startswith("_") and (theirs or ours != api.profile.trailing_name):
            yield theirs, ours, kinds if theirs and ours else ["only-ours" if ours else "only-theirs"]
