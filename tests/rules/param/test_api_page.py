import pytest

PAGE = """\
hz_to_mel
---------

.. py:function:: paddle.audio.functional.hz_to_mel(freq, htk=False)

把频率换算为梅尔刻度。

参数
::::

    - **freq** (Tensor) - 频率。
    - **htk** (bool，可选) - 换算公式。默认值为 False。

      - **other** - 只是说明。

返回
::::

    - **mel** (Tensor) - 结果。

COPY-FROM: paddle.audio.functional.hz_to_mel
"""
CLASS = """\
Model
-----

.. py:class:: paddle.Model(network, inputs=None, labels=None)

方法
::::

save(path, training=True)
'''''''''''''''''''''''''

**参数**

    - **path** (str) - 位置。
    - **training** (bool) - 是否用于训练。

**返回**

    - **none** (None) - 无。
"""


@pytest.fixture
def check(lint_text):
    def check(text, name="page.rst"):
        return [(each.rule, each.found, each.suggestion) for each in lint_text(text, name)]

    return check


def declaring(signature, directive="function"):
    return f".. py:{directive}:: {signature}\n"


@pytest.mark.parametrize("page", [PAGE, CLASS])
def test_a_right_page_is_clean(check, page):
    assert check(page) == []


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("(freq,", "(feq,", ("param-not-accepted", "feq", "freq")),
        ("freq", "hertz", ("param-not-accepted", "hertz", "freq")),
        ("(freq,", "(freq, scale=1,", ("param-not-accepted", "scale", None)),
        ("**freq**", "**feq**", ("param-not-in-signature", "feq", "freq")),
        ("htk=False", "htk=True", ("param-api-default", "True", "False")),
        ("为 False", "为 True", ("param-list-default", "True", "False")),
        ("(freq,", "(freq=440,", ("param-api-default", "440", None)),
        ("freq, htk=False", "htk=False, freq", ("param-api-order", "htk", None)),
        ("    - **freq** (Tensor) - 频率。\n", "", ("param-undocumented", "freq", None)),
        ("hz_to_mel(", "hz_to_mel((", ("param-unreadable", "paddle.audio.functional.hz_to_mel", None)),
    ],
)
def test_one_mistake_is_one_finding_however_the_page_is_saved(check, old, new, expected):
    page = PAGE.replace(old, new)
    assert check(page) == [expected]
    assert check("\ufeff" + page.replace("\n", "\r\n"), "页面.RST") == [expected]
    assert check(page.replace(", ", "，").replace("(Tensor)", "（Tensor）").replace("** ", "**\xa0")) == [expected]
    with_tabs = check(page.replace("\n    ", "\n\t").rstrip())
    assert [each for each in with_tabs if each[0] != "markup-rest-whitespace"] == [expected]


def test_a_fix_renames_in_signature_and_list(run_cli, tmp_path):
    (tmp_path / "page.rst").write_text(
        PAGE.replace("freq", "Freq").replace("::::\n\n    - **mel", ":::::\n\n    - **mel")
    )
    assert run_cli("lint", "--fix", "page.rst")[0] == 0
    assert (tmp_path / "page.rst").read_text().count("freq") == 2


def test_a_name_that_only_stands_in_the_same_place_is_an_unsafe_fix(lint_text):
    [finding] = lint_text(PAGE.replace("freq", "hertz"), "page.rst")
    assert not finding.fix.safe


@pytest.mark.parametrize(
    "page",
    [
        CLASS.replace("path", "pth"),
        declaring("paddle.Model", "class") + "\n   " + declaring("save(pth, training=True)", "method"),
        declaring("paddle.Model", "class") + "\n" + declaring("Model.save(self, pth, training=True)", "method"),
        declaring("paddle.Model.save(pth, training=True)", "method"),
        ".. currentmodule:: paddle\n\n.. class:: Model\n\n   .. method:: save(pth, training=True)\n",
    ],
)
def test_methods_are_found_however_they_are_declared(check, page):
    assert check(page) == [("param-not-accepted", "pth", "path")]


def test_a_field_list_is_a_parameter_list(check):
    page = declaring("other.total(x, axis)") + "\n   :param x: The values.\n   :param int axsi: Where.\n"
    assert check(page) == [("param-not-in-signature", "axsi", "axis")]


def test_without_a_signature_the_list_is_held_to_the_api(check):
    page = declaring("paddle.Model", "class") + "\n参数\n::::\n\n- **netwrok** (Layer) - 网络。\n"
    assert check(page) == [("param-not-accepted", "netwrok", "network")]


def test_aliases_and_named_constants_are_accepted(check):
    assert check(declaring("paddle.concat(tensors, dim=0, name=None, *, out=None)")) == []
    assert check(declaring("paddle.distributed.all_reduce(tensor, op=ReduceOp.SUM, group=None, sync_op=True)")) == []


def test_what_the_release_changed_is_only_a_hint(lint_text):
    added = lint_text(declaring("paddle.concat(x, axis=0, name=None)"), "page.rst")
    gone = lint_text(declaring("paddle.vanished(x)") + "\nCOPY-FROM: paddle.vanished\n", "page.rst")
    assert [(each.rule, each.severity) for each in added + gone] == [
        ("shipped-new-parameter", "hint"),
        ("shipped-gone", "hint"),
    ]


@pytest.mark.parametrize(
    ("target", "found"),
    [
        ("paddle.optimizer.Adam:code-example2", []),
        ("paddle.optimizer.Adam:2", []),
        ("paddle.sparse.add", []),
        ("paddle.optimizer.Adam:3", ["3"]),
        ("paddle.optimizer.Adam：absent", ["absent"]),
        ("paddle.optimizer.Adom", ["paddle.optimizer.Adom"]),
        ("paddle.index_add_", ["paddle.index_add_"]),
    ],
)
def test_a_copied_example_must_exist(check, target, found):
    findings = check(f"**代码示例**\nCOPY-FROM: {target}\n")
    assert [name for rule, name, _ in findings if rule == "code-copy-from"] == found


def test_doc8_minds_long_lines_but_not_chinese_ones_where_the_project_uses_it(check, tmp_path):
    english, chinese = "word " * 20 + "end.\n", "很长的 line " * 20 + "。\n"
    assert check(english) == []
    (tmp_path / "doc8.ini").write_text("[doc8]\nmax-line-length = 79\n")
    assert check(english) == [("markup-long-line", None, None)]
    assert check(f"{chinese}\nShort.\n\nShort.\n") == []
    assert check(f"::\n\n   {english}\n.. note::\n\n   {english}") == []


def test_doc8_reads_its_own_settings(check, tmp_path):
    (tmp_path / "doc8.ini").write_text("[doc8]\nmax-line-length = 10\nignore = D002\n")
    assert check("More than ten. \n") == [("markup-long-line", None, None)]


def test_broken_doc8_settings_are_named(run_cli, tmp_path):
    (tmp_path / "doc8.ini").write_text("[doc8]\nmax-line-length = long\n")
    (tmp_path / "page.rst").write_text("Text.\n")
    status, out, err = run_cli("lint", "page.rst")
    assert status == 2
    assert "doc8.ini: doc8 cannot read its settings" in out + err


def test_sphinx_markup_is_valid(check):
    assert check(".. toctree::\n   :hidden:\n\n   a\n\n.. math:: x\n   :label: one\n\nSee :ref:`a` and |b|.\n") == []


def test_an_item_that_broken_markup_swallows_is_not_called_undocumented(check):
    page = PAGE.replace("    - **freq**", ":::::\n    - **freq**").replace("频率。\n", "频率。\n\n")
    assert {rule for rule, _, _ in check(page)} == {"markup-rest-invalid"}


def test_a_tab_is_only_a_hint_and_a_missing_line_end_is_nothing(lint_text):
    findings = lint_text(".. note::\n\n\tText.", "page.rst")
    assert [(each.severity, each.evidence.en) for each in findings] == [("hint", "doc8 D003")]


def test_a_copied_name_that_ends_in_an_underscore_is_no_link(check):
    assert check("COPY-FROM: paddle.nn.utils.clip_grad_value_\n") == []


def test_a_deprecated_class_is_still_held_to_its_signature(check):
    findings = check(declaring("paddle.incubate.optimizer.LBFGS(lr=1.0, max_iter=20, ...)", "class"))
    assert findings == [("param-not-accepted", "lr", "learning_rate")]
