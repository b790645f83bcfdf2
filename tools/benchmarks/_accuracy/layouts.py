"""Ways to state an API's parameters a second time, after its signature."""

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

from _accuracy.subjects import Param, Subject

Params = Sequence[Param]


class Layout(NamedTuple):
    write: Callable[[str, Params], str]  # from the API's dotted name and its parameters
    # whole: all the parameters, in order and with their defaults; open: the same, but to lack one is no fault;
    # use: some of the names, so only a wrong name is a fault
    kind: Literal["whole", "open", "use"] = "whole"


def _joined(params: Params, *more: str) -> str:
    return ", ".join([*map(str, params), *more])


def _said(param: Param) -> str:
    return "控制计算的方式。" + (f"默认值为 {param.default}。" if param.default else "")


def _items(pattern: str, head: str = "参数说明：\n", tail: str = "") -> Layout:
    def write(_: str, params: Params) -> str:
        rows = (
            pattern.format(n=n, name=param.name, said=_said(param), default=param.default or "-")
            for n, param in enumerate(params, 1)
        )
        return "\n".join([head, *rows, tail])

    return Layout(write)


def _definition(api: str, params: Params, *more: str) -> str:
    name = api.rpartition(".")[2]
    if name[0].isupper():
        return f"```python\nclass {name}:\n    def __init__(self, {_joined(params, *more)}):\n        ...\n```"
    return f"```python\ndef {name}({_joined(params, *more)}):\n    ...\n```"


def _keywords(params: Params) -> str:
    return ", ".join(f"{param.name}={param.default or 'data'}" for param in params)


def _prose(sentence: str) -> Layout:
    return Layout(lambda _, params: "\n\n".join(sentence.format(param.name) for param in params), "use")


def _english(_: str, params: Params) -> str:
    defaults = [f" Default: {param.default}." if param.default else "" for param in params]
    rows = (f"- **{each.name}** (object): How it works.{said}" for each, said in zip(params, defaults, strict=True))
    return "\n".join(["Parameters:\n", *rows])


LAYOUTS = {
    "bullets": _items("- `{name}` (object)：{said}"),
    "bullets in English": Layout(_english),
    "bare bullets": _items("- {name} {said}"),
    "type first": _items("- int {name}：{said}"),
    "numbered": _items("{n}. {name}：{said}"),
    "quoted": _items("> {name}: {said}\n>"),
    ":param": _items(":param {name}: {said}"),
    "Args": _items("    {name} (object): {said}", "```\nArgs:", "```"),
    "table": _items("| {name} | object | {said} |", "| 参数名 | 类型 | 描述 |\n|---|---|---|"),
    "numbered table": _items("| {n} | `{name}` | {default} |", "| 序号 | 字段 | 默认值 |\n|---|---|---|"),
    "second signature": Layout(lambda api, params: f"完整的接口为 `{api}({_joined(params)})`。"),
    "def": Layout(_definition),
    "def with **kwargs": Layout(lambda api, params: _definition(api, params, "**kwargs"), "open"),
    "example": Layout(lambda api, params: f"示例：\n\n```python\nout = {api}({_keywords(params)})\n```", "use"),
    "inline call": Layout(lambda api, params: f"例如调用 `out = {api}({_keywords(params)})` 得到结果。", "use"),
    "method call": Layout(
        lambda api, params: f"示例：\n\n```python\nout = x.{api.rpartition('.')[2]}({_keywords(params[1:])})\n```",
        "use",
    ),
    "prose": _prose("参数 `{}` 控制计算的方式。"),
    "prose that compares": _prose("参数 `{}` 没有额外限制，其行为对应 numpy 的结果。"),
}
_SIGNATURES = (
    "API 设计为 `{api}({params})`。",
    "添加 API：\n\n```python\n{api}({params})\n```",
    "API 设计为 {api}({params})",
    "- `{api}({params})`",
)


def applies(layout: str, subject: Subject) -> bool:
    is_tensor_function = subject.api == f"paddle.{subject.short_name.lower()}" and subject.params[0].name == "x"
    return layout != "method call" or is_tensor_function


def rewritten(subject: Subject, layout: str, first: Params, second: Params) -> str:
    """The RFC with a new section in place of its signature's: a signature of `first`, then `second` in `layout`."""
    signature = _SIGNATURES[len(subject.text) % len(_SIGNATURES)].format(api=subject.api, params=_joined(first))
    statement, section = LAYOUTS[layout].write(subject.api, second), subject.section
    return f"{subject.text[: section.start]}\n{signature}\n\n{statement}\n\n{subject.text[section.stop :]}"
