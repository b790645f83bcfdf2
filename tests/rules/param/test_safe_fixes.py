"""A safe fix never changes meaning. The generator is the judge: it knows which of its documents are right."""

import random

import pytest

HEAD = "# {api}\n\n| API name | {api} |\n|---|---|\n\n## Design\n\n`{api}(x, {param}=None, name=None)`\n\n"
PARAMS = ["keepdim", "temperature", "max_norm", "stride_size", "epsilon", "commitment", "reduce_mode"]
# Each is one inner letter away from a parameter, and a word.
WORDS = [
    ("trial", "trail"),
    ("color", "colour"),
    ("causal", "casual"),
    ("window", "widow"),
    ("quantile", "quantize"),
    ("complaint", "compliant"),
]
DELIBERATE = [
    "A call with the misspelling `{other}=1` must raise TypeError.",
    "```python\n>>> {api}(x, {other}=1)\nTraceback (most recent call last):\n  ...\nTypeError: no such keyword\n```",
    "```python\nwith self.assertRaises(TypeError):\n    {api}(x, {other}=1)\n```",
    "```python\ntry:\n    {api}(x, {other}=1)\nexcept TypeError:\n    pass\n```",
    "```python\n{api}(x, {other}=1)  # a typo, which must fail\n```",
    "The parameter `{other}` is kept as an alias.",
    "为了兼容旧代码，保留别名 `{other}`。",
    "参数 `{other}` 改为 `{param}`。",
    "`{other}` becomes `{param}`.",
    "The released `{other}` is deprecated.",
    "| Before | After |\n|---|---|\n| `{other}` | `{param}` |",
    "The checkpoint stores it under the key `{other}`.",
    "权重文件中的键名是 `{other}`。",
    "Do not write `{other}`.",
    "用户把参数误写成 `{other}` 时报错。",
]
ABOUT_APIS = [
    "Add `{api}` as an alias of `{other}`.",
    "`{other}` is the old name of `{api}`.",
    "`{other}` -> `{api}`",
    "Calling `{other}` raises AttributeError.",
]


def slip(name, chance):
    at = chance.choice(
        [at for at in range(1, len(name) - 2) if name[at] != name[at + 1] and "_" not in name[at : at + 2]]
    )
    return name[:at] + chance.choice([name[at] * 2 + name[at + 1], name[at + 1] + name[at]]) + name[at + 2 :]


def right_documents(chance):
    for _ in range(8):
        for sentence in DELIBERATE:
            param = chance.choice(PARAMS)
            yield (HEAD + sentence).format(api="paddle.spread", param=param, other=slip(param, chance))
    for param, other in [*WORDS, *(pair[::-1] for pair in WORDS), *((each, f"{each}s") for each in PARAMS)]:
        for sentence in ["A batch has its `{other}`.", "每一批都有 {other} 。", "参数 `{other}` 另有含义。"]:
            yield (HEAD + sentence).format(api="paddle.spread", param=param, other=other)
    for param, other in [("axis", "axes"), ("weight", "weights"), ("stride", "strides"), ("size", "sizes")]:
        yield (HEAD + "- x: a\n- {other}: b\n- name: c").format(api="paddle.spread", param=param, other=other)
    for api, other in [("nn.Prelu", "nn.PReLU"), ("nn.Gelu", "nn.GELU"), ("nan_spread", "nan_spraed")]:
        for sentence in ABOUT_APIS:
            yield (HEAD + sentence).format(api=f"paddle.{api}", param="axis", other=f"paddle.{other}")


@pytest.fixture
def fixed(lint_text):
    def fixed(text):
        findings = (each for each in lint_text(text) if each.rule.startswith(("param-", "api-")))
        edits = {edit for each in findings if each.fix and each.fix.safe for edit in each.fix.edits}
        for (start, end), new in sorted(edits, reverse=True):
            text = text[:start] + new + text[end:]
        return text

    return fixed


def test_what_is_right_as_it_stands_is_left_alone(fixed):
    assert [text for text in right_documents(random.Random(0)) if fixed(text) != text] == []


@pytest.mark.parametrize(
    "place", ["- x: a\n- {}: b\n- name: c", "A large `{}` is slow.", "```python\nout = paddle.spread(x, {}=1)\n```"]
)
def test_a_plain_slip_is_mended(fixed, place):
    chance = random.Random(0)
    for param in PARAMS:
        head = HEAD.format(api="paddle.spread", param=param) + f"`{param}` may be omitted.\n\n"
        assert fixed(head + place.format(slip(param, chance))) == head + place.format(param)


def test_what_an_rfc_on_a_topic_may_be_proposing_is_left_alone(fixed):
    text = "# Missing data\n\n- Status: Draft\n- Author: Ann\n\n## Design\n\n```python\n{}\n```"
    call = "import paddle\nadam = paddle.optimizer.Adam({}=1)"
    right, dropped, swapped = (text.format(call.format(each)) for each in ("epsilon", "epslon", "epislon"))
    assert (fixed(dropped), fixed(swapped)) == (dropped, right)
