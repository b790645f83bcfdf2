"""What a new RFC already says of its APIs: their signatures, an example, and a block for `rfckit verify`."""

import re
from itertools import count

from rfckit.counterparts.finding import Counterpart
from rfckit.findings import Language, Text
from rfckit.scaffold.bases import Method
from rfckit.scaffold.blank import todo
from rfckit.scaffold.family import Family, Member
from rfckit.scaffold.like import survey
from rfckit.signatures.parameter import Parameter
from rfckit.signatures.printing import printed
from rfckit.spelling import is_class_name, module_of

_CONSTRUCTORS = ("to_tensor", "tensor", "asarray", "array")
_TRAILING_NAME = Text("the name of the operation.", "操作的名称。")
# Without a colon, after which it would read as an item of the parameter list.
_DESCRIBE = Text("TODO say what it computes, for its reference page.", "TODO 说明它的功能，用作 API 文档的正文。")
_COLON = Text(": ", "：")


def rfc_sections(family: Family, language: Language, like: Counterpart | None = None) -> dict[str, str]:
    """The text to add to each part of the template."""
    note = existing_note(family)
    return {
        **({"status": note.in_language(language)} if note else {}),
        **({"survey": survey(like, language)} if like else {}),
        "naming": _signatures(family, language),
        "tests": f"{_example(family, language)}\n\n{_verify_block(family, language, like)}",
    }


def existing_note(family: Family) -> Text | None:
    """Says which of the APIs exist already; None if all are new."""
    names, index = [f"`{each.name}`" for each in family.members if each.shipped], family.catalogue.index
    release = f"{index.package} {index.version}"
    note = Text(
        f"{release} already has {', '.join(names)}. This RFC starts from what has shipped, which its reference calls.",
        f"{release} 已有 {'、'.join(names)}。本文以已发布的版本为起点，参考实现会调用它。",
    )
    return note if names else None


def _signatures(family: Family, language: Language) -> str:
    """Each API with a place for its description. One list serves them all, so that nothing is written twice."""
    pieces = []
    for member in family.defined:
        pieces.append(_signature(member))
        if member.kind == "in-place" and family.function:
            name, target = family.function.name, member.params[0].name
            text = Text(
                f"The in-place form of `{name}`, which overwrites `{target}`.",
                f"`{name}` 的原位版本，会改写 `{target}`。",
            )
            pieces.append(text.in_language(language))
        else:
            pieces.append(_DESCRIBE.in_language(language))
    listed = {each.name: each for member in reversed(family.defined) for each in member.params}
    pieces.append("\n".join(_item(each, family, language) for each in listed.values()))
    if family.function or not is_class_name(family.main.name):
        result = todo(Text("its type, shape and meaning.", "类型、形状和含义。"), language)
        pieces.append(Text("Returns: ", "返回：").in_language(language) + result)
    if members := [method for method in (family.base.methods if family.base else ()) if method.zh]:
        pieces.append(Text("Methods:", "方法：").in_language(language))
        pieces.append("\n".join(_method_item(method, language) for method in members))
    if methods := [_signature(each) for each in family.members[1:] if each.kind == "method"]:
        text = Text(f"As a method: {', '.join(methods)}.", f"对应的方法为 {'、'.join(methods)}。")
        pieces.append(text.in_language(language))
    return "\n\n".join(filter(None, pieces))


def _signature(member: Member) -> str:
    """As a code span, between more backticks than a default holds."""
    text = f"{member.name}({printed(member.params)})"
    ticks = "`" * (text.count("`") + 1)
    return f"{ticks}{text}{ticks}"


def _method_item(method: Method, language: Language) -> str:
    name, _, params = method.head.rpartition("def ")[2].partition("(self")
    called = "" if method.head.startswith("@") else f"({', '.join(re.findall(r', ([a-z]+):', params))})"
    text = Text(method.en.replace("``", "`"), method.zh)
    return f"- `{name}{called}`{_COLON.in_language(language)}{text.in_language(language)}"


def _item(param: Parameter, family: Family, language: Language) -> str:
    if param.name == family.profile.trailing_name:
        description = _TRAILING_NAME.in_language(language)
    else:
        description = todo(Text("its meaning.", "它的含义。"), language)
    kind = family.type_of(param)
    return f"- `{param.name}`{f' ({kind})' if kind else ''}{_COLON.in_language(language)}{description}"


def _example(family: Family, language: Language) -> str:
    main, package = family.main, family.profile.package
    constructor = next((each for each in _CONSTRUCTORS if family.catalogue.exists(f"{package}.{each}")), None)
    # Inputs differ and have two axes, so that the checks notice when two of them, or two axes, are mixed up.
    tensor = f"{package}.{constructor}" if constructor else ""
    samples = (f"{tensor}([[{first}.0, 2.0, 0.5], [1.5, 0.25, 3.0]])" for first in count(1))
    is_method = module_of(main.name) == family.profile.receiver
    inputs = [each.name for each in (*main.params, *family.inputs) if family.is_input(each)]
    lines = [
        f">>> import {package}",
        *(f">>> {name} = {next(samples)}" for name in dict.fromkeys([*["x"] * is_method, *inputs])),
    ]
    call = f"{f'x.{main.last}' if is_method else main.name}({_required(main, family)})"
    # A statement with no output under it is not compared, so each ends with `TODO`, and fails until it is replaced.
    if main.kind == "layer":
        passed = ", ".join(each.name for each in family.inputs if each.is_required)
        lines += [f">>> layer = {call}", f">>> print(layer({passed}))", "TODO"]
        if function := family.function:
            lines += [f">>> print({function.name}({_required(function, family)}))", "TODO"]
    elif base := family.base:
        passed = ", ".join(filter(None, [_required(main, family), *base.arguments]))
        lines += [*base.before, f">>> instance = {main.name}({passed})", *base.example]
    elif main.kind == "scheduler":
        lines += [f">>> scheduler = {call}", ">>> for epoch in range(3):", "...     print(scheduler())"]
        lines += ["...     scheduler.step()", "TODO"]
    else:
        lines += [f">>> instance = {call}"] if main.kind == "class" else [f">>> print({call})", "TODO"]
    advice = Text(
        f"Write `{family.file_name}` and fit this example to it. `rfckit doctest --update` then adds the output.",
        f"写好 `{family.file_name}` 并调整下面的示例，再用 `rfckit doctest --update` 填入输出。",
    )
    return "\n".join([todo(advice, language), "", "```python", *lines, "```"])


def _required(member: Member, family: Family) -> str:
    """Arguments for the parameters that have no default: an input by its name, and a number for any other."""
    given = [argument.partition("=")[0] for argument in family.base.arguments] if family.base else []
    required = [param for param in member.params if param.is_required and param.name not in given]
    values = {param: param.name if family.is_input(param) else "1" for param in required}
    if member.kind == "scheduler" and member.params and member.params[0] in values:
        values[member.params[0]] = "0.5"
    if family.base and family.base.tensors:
        values = {param: f"paddle.to_tensor([{number}.5, 0.75])" for number, param in enumerate(values, 1)}
    is_keyword = False  # once one argument is, so must the rest be
    passed = []
    for each, value in values.items():
        is_keyword = each.by_keyword and (is_keyword or value != each.name or not each.by_position)
        passed.append(f"{each.name}={value}" if is_keyword else value)
    return ", ".join(passed)


def _verify_block(family: Family, language: Language, like: Counterpart | None) -> str:
    subject = family.function or family.main
    first = next((each.name for each in subject.params if family.is_input(each)), None)
    advice = Text(
        "`rfckit verify` needs nothing here. To have it compare with NumPy or keep to a domain, edit these lines.",
        "`rfckit verify` 无需任何设置。如需与 NumPy 对比或限定输入范围，请修改并启用下面几行。",
    )
    lines = [f"# {advice.in_language(language)}", *([] if subject is family.main else [f'[api."{subject.name}"]'])]
    lines[:0] = [f'counterpart = "{like.name}"'] if like else []
    lines += [f'# oracle = "np.abs({first})"', f"# domain.{first} = {{ low = 0 }}"] if first else []
    lines.append('# known-failures.static = "the reason"')
    return "\n".join(["<!-- rfckit: verify -->", "```toml", *lines, "```"])
