import pytest


@pytest.fixture
def apis(lint_text):
    def apis(title, table, design, file="spread"):
        text = (
            f"# {title} 设计文档\n\n| API名称 | {table} |\n|-|-|\n\n# 五、方案设计\n\n## 命名与参数设计\n\n{design}\n"
        )
        findings = (
            each for each in lint_text(text, f"20240101_api_design_for_{file}.md") if each.rule.startswith("api-")
        )
        return [(each.source.position(each.span.start).line, each.suggestion) for each in findings]

    return apis


RIGHT = "paddle.linalg.spread"
SIGNATURE = f"`{RIGHT}(x, name=None)`"


@pytest.mark.parametrize("wrong", ["paddle.quantile", "paddle.spread", "paddle.linalg.spraed", "addle.linalg.spread"])
def test_the_statement_that_disagrees_is_the_one_reported(apis, wrong):
    assert apis(wrong, RIGHT, SIGNATURE) == [(1, RIGHT)]
    assert apis(RIGHT, wrong, SIGNATURE) == [(3, RIGHT)]
    assert apis(RIGHT, RIGHT, f"`{wrong}(x, name=None)`") == [(10, RIGHT)]


def test_the_file_name_and_the_signature_outvote_a_copied_head(apis):
    found = apis("paddle.quantile", "paddle.quantile", "`paddle.nanquantile(x)`", "nanquantile")
    assert found == [(1, "paddle.nanquantile")]  # the table is one of its related places


@pytest.mark.parametrize(
    ("head", "design", "file"),
    [
        ("paddle.j0 / paddle.j0e", "`paddle.j0(x)`\n\n`paddle.j0e(x)`\n\n`Tensor.j0_()`", "j0&j0e"),
        ("TiltLoss", "`paddle.nn.TiltLoss(name)` 和 `paddle.nn.functional.tilt_loss(input)`", "TiltLoss"),
        ("paddle.distribution.Wide", "`paddle.distribution.wide.Wide(loc)`", "wide"),
        ("paddle.sparse.cumsum", "`paddle.sparse.cumsum(x)`，参考 `paddle.cumsum(x, axis)`", "sparse_cumsum"),
        ("asplit / bsplit", "- `paddle.asplit(x)`\n- `paddle.bsplit(x)`\n- `paddle.csplit(x)`", "asplit"),
        (
            "paddle.spread",
            "`paddle.spread(x)` 位于 paddle.tensor.math.spread，用到 paddle.add_ 和 paddle.planned_api",
            "spread",
        ),
    ],
)
def test_families_forms_and_namesakes_are_no_disagreement(apis, head, design, file):
    assert apis(head, head, design, file) == []


@pytest.mark.parametrize(
    ("wrong", "right"),
    [
        ("paddle.nn.PairWiseDistance", "paddle.nn.PairwiseDistance"),
        ("paddle.linalgmatrix_power", "paddle.linalg.matrix_power"),
        ("padde.less_than", "paddle.less_than"),
        ("paddle.linalg.spreads", RIGHT),
        ("Tenso.spread", "Tensor.spread"),
    ],
)
def test_near_misses_in_the_text(apis, wrong, right):
    assert apis(RIGHT, RIGHT, f"{SIGNATURE}\n\n调用{wrong}即可") == [(12, right)]


def test_a_layer_ends_in_a_capital_d(apis):
    assert apis("paddle.nn.Tilt2d", "paddle.nn.Tilt2d", "`paddle.nn.Tilt2d(size)`", "tilt") == [(1, "paddle.nn.Tilt2D")]


@pytest.mark.parametrize("wrong", ["paddle.spraed", "paddle.quantile"])
def test_a_wrong_function_is_not_excused_by_its_method(apis, wrong):
    design = f"- `{wrong}(x, name=None)`\n- `Tensor.spread(name=None)`"
    assert apis("paddle.spread", "paddle.spread", design) == [(10, "paddle.spread")]


@pytest.mark.parametrize(
    ("second", "right"),
    [
        ("paddle.spraed_(x, axis, name=None)", "paddle.spread_"),
        ("Tensor.quantile(axis, name=None)", "paddle.Tensor.spread"),
        ("Tensor.widest(count, name=None)", None),
    ],
)
def test_a_mirror_of_the_function_bears_its_name(apis, second, right):
    design = f"- `paddle.spread(x, axis, name=None)`\n- `{second}`"
    assert apis("paddle.spread", "paddle.spread", design) == ([(11, right)] if right else [])


def test_a_sibling_with_its_own_signature_is_no_slip(apis):
    design = "- `paddle.logical_or(x, y, name=None)`\n- `paddle.logical_xor(x, y, name=None)`"
    assert apis("paddle.logical_or", "paddle.logical_or", design, "logical_or") == []


def test_a_correction_keeps_the_module_where_the_head_gives_none(apis):
    design = "`paddle.nn.WideSpraed(name=None)`"
    assert apis("WideSpread", "WideSpread", design, "WideSpread") == [(10, "paddle.nn.WideSpread")]


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("Use `paddle.isnaan`.", 1),
        ("We want `paddle.isnaan`.\n\n`paddle.isnaan` is quick.", 0),
        ("Use `upaddle.zeros`.", 1),
        ("Use `upaddle.zeros`, after `import upaddle`.", 0),
    ],
)
def test_under_a_prose_title_a_repeated_or_imported_name_is_meant(lint_text, text, count):
    assert [each.rule for each in lint_text(f"# Missing values\n\n{text}")].count("api-misspelt") == count


def test_a_plural_in_an_english_sentence_is_no_slip(apis):
    assert apis(RIGHT, RIGHT, f"{SIGNATURE}\n\nIt may be nested in `paddle.nn.Layers` as well.") == []
    assert apis(RIGHT, RIGHT, f"{SIGNATURE}\n\n继承 `paddle.nn.Layers`。") == [(12, "paddle.nn.Layer")]
