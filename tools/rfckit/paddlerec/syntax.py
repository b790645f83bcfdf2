"""Where YAML does not say what it seems to."""

import re
from collections.abc import Iterator

from rfckit.documents.yaml_model import Mapping, Scalar, Sequence, YamlFault, scalars_in, walk
from rfckit.findings import Problem, Text, replace_with
from rfckit.paddlerec import config_rule, wrong_value
from rfckit.paddlerec.configs import read_configs
from rfckit.patterns import lazy_pattern
from rfckit.rules.registry import Context

_CAUSES = {
    r"^ *\t": Text("indent with spaces, not tabs", "请用空格缩进，不能用制表符"),
    r"^[^#:]*：": Text("write `: ` in place of the full-width colon", "请把全角冒号改为 `: `"),
    r"^[^#'\"]*[，【】“”‘’\u3000]": Text("it holds full-width punctuation", "其中含有全角标点"),
    r":\s+\{\w+\}\S": Text("quote a value that starts with `{`", "以 `{` 开头的值需要加引号"),
}
_TEXT_KEY = lazy_pattern(r"(?:name|path|dir|(?:^|_)(?:id|tag|label|commit|hash|sha\d*|md5|rev(?:ision)?|version))s?$")
_NUMBER = lazy_pattern(r"([-+]?)(?=\.?\d)(\d*)(?:\.(\d*))?(?:([eE])([-+]?)(\d+))?", re.ASCII)


@config_rule("error")
def config_syntax(context: Context) -> Iterator[Problem]:
    """A training config is not valid YAML, or has a full-width comma in a list.

    The trainer stops at the first. It reads the second as a list of one string.

    ~~~yaml bad
    hyper_parameters:
      fc_sizes: [300, 128
    ~~~

    ~~~yaml good
    hyper_parameters:
      fc_sizes: [300, 128]
    ~~~
    """
    for config in context.once(read_configs):
        if config.fault:
            yield _invalid(config.fault)
        for item in (item for _, node in walk(config.root) if isinstance(node, Sequence) for item in scalars_in(node)):
            if item.plain and "，" in item.text and item.text.replace("，", "").isascii():
                message = Text("a full-width comma does not separate items", "全角逗号不能分隔列表项")
                yield wrong_value(item, message, re.sub(" *， *", ", ", item.text))


def _invalid(fault: YamlFault) -> Problem:
    lines = fault.lines.split("\n")[::-1]
    causes = (cause for line in lines for pattern, cause in _CAUSES.items() if re.search(pattern, line))
    cause = next(causes, Text(fault.problem, fault.problem))
    return Problem(fault.span, Text(f"not valid YAML: {cause.en}", f"不是合法的 YAML：{cause.zh}"))


@config_rule("error")
def config_duplicate_key(context: Context) -> Iterator[Problem]:
    """A key stands twice in one mapping.

    The loader keeps the last and says nothing, so a change to the first has no effect.

    ~~~yaml bad
    hyper_parameters:
      fc_sizes: [300, 128]
      fc_sizes: [64]
    ~~~

    ~~~yaml good
    hyper_parameters:
      fc_sizes: [64]
    ~~~
    """
    for config in context.once(read_configs):
        for mapping in (node for _, node in walk(config.root) if isinstance(node, Mapping)):
            seen = set()
            for key, _ in mapping.written:
                if (key.text, key.type) in seen and key.type != "merge":
                    message = Text(
                        f"`{key.text}` is set twice, and only the last counts",
                        f"`{key.text}` 重复设置，只有最后一个生效",
                    )
                    yield Problem(key.span, message, key.text)
                seen.add((key.text, key.type))


@config_rule("warning")
def config_number_is_string(context: Context) -> Iterator[Problem]:
    """A number such as `1e-3` is a string to YAML 1.1, which is what PyYAML reads.

    An exponent needs a dot before it and a sign. An optimizer that is given the string raises a `TypeError`.
    A value whose key says that it is text, such as `commit` or `run_id`, is left alone.

    ~~~yaml bad
    hyper_parameters:
      optimizer:
        learning_rate: 1e-3
    ~~~

    ~~~yaml good
    hyper_parameters:
      optimizer:
        learning_rate: 1.0e-3
    ~~~
    """
    for config in context.once(read_configs):
        for path, node in walk(config.root):
            if isinstance(node, Scalar) and node.type == "str" and (number := _NUMBER.fullmatch(node.text)):
                if node.plain and number[4] and len(number[6]) <= 2 and not _TEXT_KEY.search(path[-1]):
                    # Without a sign or a dot, as `1e5`, it may be a hash or a label after all.
                    yield _exponent(node, number, safe=bool(number[5] or number[3] or "optimizer" in path))
                elif not node.plain and path[-1] == "learning_rate":
                    message = Text(f"in quotes, `{node.text}` is a string", f"`{node.text}` 加了引号，是字符串")
                    yield Problem(node.span, message, node.text)


def _exponent(value: Scalar, number: re.Match[str], *, safe: bool) -> Problem:
    sign, whole, fraction, letter, exponent_sign, exponent = number.groups()
    meant = f"{sign}{whole or 0}.{fraction or 0}{letter}{exponent_sign or '+'}{exponent}"
    message = Text(
        f"`{value.text}` is a string to YAML 1.1, not a number; write `{meant}`",
        f"`{value.text}` 在 YAML 1.1 中是字符串而不是数字，应写作 `{meant}`",
    )
    return Problem(value.span, message, value.text, meant, fix=replace_with(value.span, meant, safe=safe))
