"""Every word of an RFC's description and of a docstring is exported, or stands in a gap."""

import random
import re
from textwrap import indent

import pytest

MARKDOWN_PARTS = [
    "{0} *{1}* `{2}`\n{3}。",
    "- {0}\n  - {1}\n\n    {2}\n- {3}",
    "1. {0} {1}\n2. {2} {3}",
    "$$\n{0} + {1}\n= {2} {3}\n$$",
    "| {0} | {1} |\n|---|---|\n| {2} | {3} |",
    "> [!WARNING]\n> {0} {1}\n>\n> - {2} {3}",
    "```text\n{0} {1}\n  {2} {3}\n```",
    "{0} ![{1}](a.png) <b>{2}</b> ~~{3}~~",
    "{0}[^{1}] [{2}][{3}]\n\n[^{1}]: {1} {3}\n\n[{3}]: https://example.org",
    "<div align=center>{0} {1}<br>{2} {3}</div>",
    "{0}参数{1}：\n\n其中{2}，\n\n**{3}参数**",
    "#### {0}参数\n\n{1} {2} {3}",
    "> {0} {1}\n>\n> {2}\n>\n> > {3}",
    "- {0}\n\n  ```python\n  >>> paddle.foo(1)\n  ```\n\n  {1} {2}\n- {3}",
    "{0}. {1} `paddle.foo(x, alpha=1.0, name=None)` {2}, {3} `paddle.Tensor.foo(alpha=1.0)`",
    "```python\n# {0} {1}\npaddle.foo(x, alpha=1.0, name=None)  # {2} {3}\n```",
    "- `x` (Tensor): {0}\n- `alpha` (float): {1}\n- `name` (str): {2}\n- `gone` (int): {3}",
    "| name | {0} |\n|---|---|\n| x | {1} |\n| alpha | {2} |\n| Returns | {3} |",
    "`paddle.foo_(x, alpha=1.0, name=None)`\n\n{0} {1}.\n\n{2}\n\nReturns: {3}",
    "| 说明 | 类型 | 参数 | {0} |\n|-|-|-|-|\n| {1} | Tensor | x | {2} |\n| 系数 | {3} | alpha | |",
    "| Default | Name | Required | Type |\n|-|-|-|-|\n| {0} | x | {1} | {2} |\n| 1.0 | alpha | no | {3} |",
    "新增 `paddle.foo`，{0}，同时增加 {1}。{2} 与 PyTorch 对齐。\n\n- `paddle.foo_` 作为函数调用，{3}",
    "Methods:\n\n- `a()`: {0} {1}\n- `a()`: {2} {3}",
    "{0} {1} and so on, at some length, {2} {3} as follows:",
    "Returns: {0} {1}\n\n- {2} {3}",
    "形状：\n\n- input：{0} {1}\n- output：{2} {3}",
]
DOCSTRING_PARTS = [
    "{0} {1}\n{2} {3}.",
    "Note:\n    {0} {1}\n\n    - {2}\n    - {3}",
    "Args:\n    x (Tensor): {0}\n        {1}.\n\n        - {2}\n        - {3}",
    "Keyword Args:\n    out (Tensor): {0} {1}\n    where: {2} {3}",
    "Returns:\n    {0} {1}\n\n    .. math::\n\n        {2} = {3}",
    ".. warning::\n\n    {0} {1} {2} {3}",
    "Examples:\n    {0} {1}:\n\n    .. code-block:: python\n\n        {2} = 1\n\n    {3}.",
    "Args:\n    name (str): {0} {1}\n    {2} {3}",
    "Shape:\n    {0} {1}\n\nRaises:\n    ValueError: {2} {3}",
    "Returns\n-------\n{0} {1}\n\nSee Also\n--------\n{2} {3}",
    ":param alpha: {0} {1}\n    {2}\n:returns: {3}",
]


def generated(chance, parts, words, count):
    return "\n\n".join(part.format(*(next(words) for _ in range(4))) for part in chance.sample(parts, count))


@pytest.mark.parametrize("seed", range(40))
def test_every_word_is_in_the_export_or_in_a_gap_and_the_page_builds(
    export, seed, sample_rfc, sample_code, docstring_of, built
):
    chance = random.Random(seed)
    words = (f"{chance.choice(['w', '字w'] if seed % 2 else 'w')}{number}z" for number in range(1000))
    above, before, after = (generated(chance, MARKDOWN_PARTS, words, count) for count in (seed % 3, 3, 3))
    choices = indent(generated(chance, MARKDOWN_PARTS[1:4], words, 1), "  ")
    rfc = sample_rfc.replace("| paddle.foo |", "| paddle.foo, paddle.foo_, paddle.Tensor.foo |")
    rfc = rfc.replace("the factor.", f"one of:\n\n{choices}\n").replace("parameters\n", f"parameters\n\n{above}\n")
    rfc = rfc.replace("Scales `x`:", before).replace("Returns: the scaled tensor.", after)
    goals = generated(chance, MARKDOWN_PARTS, words, 3)
    rfc = rfc.replace("## Naming", f"## Overview\n\n### Goals\n\n{goals}\n\n## Naming")
    code = "".join(
        sample_code.replace("foo", name).replace(
            "    return", f'    """Scales.\n\n{indent(docstring, "    ")}\n    """\n    return'
        )
        for name, count in (("foo", 4), ("foo_", 1))
        for docstring in [generated(chance, DOCSTRING_PARTS, words, count)]
    )
    files = export(rfc, code)
    shown = [docstring_of(files["code"]), docstring_of(files.pop("code"), "foo_")]
    shown += (built(page).astext() for page in files.values())
    assert set(re.findall(r"w\d+z", rfc + code)) - set(re.findall(r"w\d+z", " ".join(shown))) == set()


@pytest.mark.parametrize("part", ["<details><summary>Why</summary>Because.</details>", "TODO: Because."])
def test_a_gap_in_a_description_does_not_cost_the_rest_of_it(export, part, sample_rfc, docstring_of):
    docstring = docstring_of(export(sample_rfc.replace("Scales `x`:", f"Scales `x`.\n\n{part}"))["code"])
    assert ("Scales ``x``." in docstring, "Because." in docstring) == (True, True)
