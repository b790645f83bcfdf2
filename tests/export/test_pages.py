"""Where each text goes, on a page and in a docstring."""

import random
import re

import pytest
from docutils import nodes


def test_an_english_rfc_fills_the_docstring_and_leaves_gaps_on_the_page_that_lint_reports(
    export, lint_text, docstring_of
):
    files = export()
    docstring = docstring_of(files["code"])
    assert docstring.startswith(
        "Scales ``x``:\n\n.. math::\n\n    y = \\alpha x\n\nArgs:\n    x (Tensor): the input.\n"
    )
    assert "    alpha (float, optional): the factor. Default: 1.0.\n" in docstring
    assert "Returns:\n    the scaled tensor.\n" in docstring
    assert lint_text(files["code"], "foo.py") == []
    page = files["foo_cn.rst"]
    assert "TODO(rfckit): 请翻译：the factor." in page
    assert "y = \\alpha x" in page
    assert [each.rule for each in lint_text(page, "foo_cn.rst") if each.severity != "hint"] == ["template-gap"] * 4


def test_a_chinese_rfc_leaves_gaps_in_the_docstring_unless_the_reference_has_the_text(
    export, lint_text, sample_rfc, sample_code
):
    rfc = sample_rfc.replace("Scales", "缩放").replace("the input.", "输入").replace("the factor.", "系数")
    rfc = rfc.replace("Returns: the scaled tensor.", "### 返回值\n\n缩放的结果。")
    files = export(
        rfc,
        sample_code.replace("    return", '    """Scales.\n\n    Args:\n        x: The input.\n    """\n    return'),
    )
    assert "TODO" not in files["foo_cn.rst"]
    assert "- **alpha** (float，可选) - 系数。默认值为 1.0。" in files["foo_cn.rst"]
    gaps = [each.source.text[each.span.start :].partition("\n")[0] for each in lint_text(files["code"], "foo.py")]
    assert gaps == ["TODO(rfckit): translate: 系数. Default: 1.0.", "TODO(rfckit): translate: 缩放的结果。"]


def test_a_family_from_new_is_exported_with_each_text_written_once(run_cli, export, tmp_path, catalogue, docstring_of):
    rfc, code = (
        (tmp_path / name).read_text("utf-8")
        for name in run_cli("new", "paddle.nn.FooLoss(margin=1.0, name=None)", "--lang", "zh")[1].split()
    )
    rfc = re.sub("TODO：(?:解释|说明完成后).*|TODO[： ]", "", rfc).replace("foo_loss_reference", "foo")
    files = export(rfc, code.replace("TODO(rfckit): ", ""))
    assert set(files) == {"nn/FooLoss_cn.rst", "nn/functional/foo_loss_cn.rst", "code"}
    assert "形状\n::::::::::::\n\n    - **input** (Tensor) - 它的含义。" in files["nn/FooLoss_cn.rst"]
    assert "margin (float, optional): its meaning. Default: 1.0." in docstring_of(files["code"], "FooLoss")
    assert not any("TODO(rfckit)" in text for text in files.values())


def test_prose_becomes_no_example_and_a_chinese_note_is_not_lost(export, sample_rfc, docstring_of):
    rfc = sample_rfc.replace("Scales `x`:", "Scales " + ">>> xy " * 60)
    docstring = docstring_of(export(rfc, 'def foo(x):\n    """Short.\n\n    Note:\n        小心。\n    """\n')["code"])
    assert docstring.count("\n>>>") == 0
    assert "Note:\n    TODO(rfckit): translate: 小心。" in docstring


SIGNATURE = "`paddle.foo(x, alpha=1.0, name=None)`"


@pytest.mark.parametrize(
    "section",
    [
        f"逐个缩放。\n\nAPI 设计为：\n\n{SIGNATURE}",
        f"{SIGNATURE} 逐个缩放",
        f"{SIGNATURE}\n\n逐个缩放参数。",
        f"{SIGNATURE}\n\n$x$ 被逐个缩放。",
        f"{SIGNATURE}\n\n- 参数\n  - x (Tensor)：输入。\n  - alpha (float)：系数。\n  - 逐个缩放。",
        f"{SIGNATURE}\n\n|参数|说明|\n|-|-|\n|x|输入。|\n|alpha|系数。|\n|返回值|逐个缩放|",
    ],
)
def test_a_description_arrives_wherever_it_stands_in_its_section(export, section, sample_rfc, built):
    page = built(export(sample_rfc.partition(SIGNATURE)[0] + section + "\n")["foo_cn.rst"]).astext()
    assert [page.count(text) for text in ("逐个缩放", "设计为", ":math:")] == [1, 0, 0]
    assert page.count("系数") == section.count("系数")


COLUMNS = {
    "参数名": ("`x`", "alpha"),
    "类型": ("Tensor", "`int` \\| `float`"),
    "默认值": ("必填", "`1.0`"),
    "含义": ("输入。", "系数"),
    "是否必选": ("是", "否"),
    "旧称": ("-", "gain"),
}
ENGLISH = ["Parameter", "Type", "Default", "Description", "Required", "旧称"]


@pytest.mark.parametrize("seed", range(12))
def test_a_table_s_columns_are_read_by_their_headers_in_any_order(export, sample_rfc, seed):
    headers = ENGLISH if seed % 2 else COLUMNS
    columns = [(header, "-", *cells) for header, cells in zip(headers, COLUMNS.values(), strict=True)]
    random.Random(seed).shuffle(columns)
    table = "".join(f"| {' | '.join(row)} |\n" for row in zip(*columns, strict=True))
    page = export(f"{sample_rfc.partition(SIGNATURE)[0]}{SIGNATURE}\n\n缩放。\n\n{table}")["foo_cn.rst"]
    assert "- **x** (Tensor) - 输入。\n    - **alpha** (int|float，可选) - 系数。旧称：gain。默认值为 1.0。\n" in page
    assert "未能归位" not in page


@pytest.mark.parametrize(
    ("table", "item"),
    [
        ("|参数|备注|\n|-|-|\n|x|输入|\n|alpha (int)|系数|", "(int，可选) - 系数。默认值为 1.0。"),
        ("|参数|说明|默认|\n|-|-|-|\n|x|输入||\n|alpha|系数|不缩放|", "(float，可选) - 系数。默认：不缩放。"),
        ("|参数|类型|\n|-|-|\n|x|Tensor|\n|alpha|int|", "(int，可选) - TODO(rfckit): 说明此参数。"),
    ],
)
def test_a_table_may_lack_columns(export, sample_rfc, table, item):
    assert f"**alpha** {item}" in export(f"{sample_rfc.partition(SIGNATURE)[0]}{SIGNATURE}\n\n{table}\n")["foo_cn.rst"]


@pytest.mark.parametrize(
    ("written", "exported"),
    [
        ("- `alpha` (float)：即 a*b 与 c*d 之比", "即 a\\*b 与 c\\*d 之比"),
        ("- `alpha` (float)：见 :ref:`guide`", "见 :ref:`guide`"),
        ("- `alpha` 的绝对值小于一", "``alpha`` 的绝对值小于一"),
        ("- `alpha` (float)：系数\n- 返回\n  - 乘积", "返回\n::::::::::::\n\n    - 乘积"),
    ],
)
def test_a_text_keeps_its_meaning(export, sample_rfc, written, exported):
    rfc = f"{sample_rfc.partition(SIGNATURE)[0]}{SIGNATURE}\n\n- `x` (Tensor)：输入\n{written}\n"
    assert exported in export(rfc)["foo_cn.rst"]


def test_lists_and_formulas_keep_their_structure(export, sample_rfc, sample_code, built):
    rfc = sample_rfc.replace("the factor.", "取值为:\n  - `2.0`：Tensor加倍\n  - `3.0`：三倍")
    docstring = '    """Scales.\n\n    Returns:\n        As in\n\n        .. math::\n\n            z = 2\n    """\n'
    page = built(
        export(rfc.replace("Returns: the", "The"), sample_code.replace("    return", f"{docstring}    return"))[
            "foo_cn.rst"
        ]
    )
    (choices,) = (node for node in page.findall(nodes.bullet_list) if isinstance(node.parent, nodes.list_item))
    assert [item.astext() for item in choices] == ["2.0：Tensor 加倍", "3.0：三倍"]
    assert [node.astext() for node in page.findall(nodes.math_block)] == ["y = \\alpha x", "z = 2"]


CLASS = """\
class Foo(paddle.nn.Layer):
    def __init__(self, alpha=1.0): ...
    def forward(self, input): ...
    @property
    def gain(self):
        \"\"\"The gain.\"\"\"
    def reset(self, value=0): ...
    def _hidden(self): ...
"""


def test_a_class_s_page_has_its_shapes_methods_and_properties(export, sample_rfc, built):
    head = sample_rfc.partition("`paddle.foo(")[0].replace("paddle.foo", "paddle.nn.Foo")
    text = "`paddle.nn.Foo(alpha=1.0)`\n\n缩放。\n\n- `alpha` (float)：系数。\n\n"
    text += "形状：\n\n- input：任意。\n- output：同上。\n\n"
    text += "返回：可调用对象。\n\n方法如下：\n\n- `reset(value=0)`：复位。\n- `train()`：继承而来。\n"
    page = built(export(head + text, CLASS)["nn/Foo_cn.rst"])
    sections = {section[0].astext(): section.astext() for section in page.findall(nodes.section)}
    assert list(sections) == ["参数", "形状", "返回", "代码示例", "属性", "gain", "方法", "reset(value=0)"]
    assert sections["形状"].split() == ["形状", "input：任意。", "output：同上。"]
    assert ("复位。" in sections["方法"], "The gain." in sections["gain"], "继承而来" in page.astext()) == (True,) * 3


def test_a_quote_stays_one_and_a_label_stays_with_what_it_explains(export, sample_rfc, built):
    text = "缩放。\n\n其中：\n\n- $a$ 是常数。\n\n> [!WARNING]\n> 甲。\n>\n> 乙。\n\n"
    text += "两个参数必须同号：\n\n$$\nab > 0\n$$\n\n参数如下："
    page = built(export(sample_rfc.replace("Scales `x`:\n\n$$\ny = \\alpha x\n$$", text))["foo_cn.rst"])
    assert [[part.astext() for part in warning] for warning in page.findall(nodes.warning)] == [["甲。", "乙。"]]
    assert [node.astext() for node in page if isinstance(node, nodes.paragraph)] == [
        "缩放。",
        "其中：",
        "两个参数必须同号：",
    ]
    assert "参数如下" not in page.astext()


def test_the_reasons_for_names_do_not_open_the_page_but_are_kept_in_a_gap(export, sample_rfc):
    page = export(sample_rfc.replace(SIGNATURE, f"名称沿用旧例。\n\n{SIGNATURE}").replace("Scales", "缩放"))[
        "foo_cn.rst"
    ]
    before, _, gap = page.rpartition("TODO(rfckit)")
    assert ("名称沿用旧例" in before, "名称沿用旧例" in gap) == (False, True)
