import pytest


@pytest.fixture
def code_findings(lint_text):
    return lambda text: [finding for finding in lint_text(text) if finding.rule.startswith("code-")]


def fenced(code):
    return f"```python\n{code}\n```\n"


@pytest.mark.parametrize(
    ("code", "line"),
    [
        ("def f(x)\n    return x", 1),
        ("import paddle\nfor i in range(3)\n    print(i)", 2),
        ("import paddle\nx = paddle.ones([2)", 2),
        ("import paddle\nprint(paddle.ones([2])", 2),
        ('def f():\n    raise ValueError("one\n    two")', 2),
        ('class A:\n"""Text."""', 2),
        ("def f():\n  a = 1\n    return a", 3),
        ("x = 1\n参数如下：", 2),
        ("import paddle\nprint('one two three)", 2),
        ("def f(x):\n    retrun x", 2),
        ("def f(x):\n    Return x", 2),
        (">>> x = f(1,\n3", 1),
        (">>> x = 1\n>>> if x\n...     x\n1", 2),
    ],
)
def test_broken_python(code_findings, code, line):
    (finding,) = code_findings(fenced(code))
    assert (finding.rule, finding.fix) == ("code-syntax-error", None)
    assert finding.source.position(finding.span.start).line == line + 1


@pytest.mark.parametrize(
    "code",
    [
        "paddle.foo(\n    x: Tensor,\n    axis: int = 0,\n)",
        "paddle.foo(x, *, out=None) → Tensor",
        "class paddle.nn.Foo(size)",
        "def f(x, axis=None)",
        "def f(x):\n    # to be written",
        "def f(x):\ndef g(x):",
        "def f(x, ...):\n    return x",
        "x = f(<your path>)",
        "x = [[1 2] [3 4]]",
        "x = 1\nTensor(shape=[1], dtype=float32,\n       [1.])",
        "pip install paddlepaddle",
        "In [1]: x = 1",
        "def f[T](x: T):\n    return x",
        "    if x:\n        y = 1\nreturn y",
        "# only a comment",
        ">>> x = f([1,\n           2])",
        "def paddle.nn.foo(x):\n    return x",
        "import paddle\nx = # any tensor",
        "def f():\n    ⋮\n    return 1",
        "def f(key):\n    a, b are taken from the key",
        "def f(Tensor x, int y):\n    return x",
        "def f(self, List[int]):\n    return 1",
        "class paddle.nn.Foo:\n    size = 1",
        'x = 1\ns = q"text"',
        "x = " + "(" * 500,
    ],
)
def test_sketches_are_left_alone(code_findings, code):
    assert code_findings(fenced(code)) == []


def test_another_framework_s_code_is_left_alone(code_findings):
    assert code_findings("# 三、业内方案调研\n\n## PyTorch\n\n" + fenced("import torch\nfor i in x\n    f(i)")) == []


def test_one_fix_mends_all_full_width_punctuation_outside_strings(code_findings):
    (finding,) = code_findings("- 例：\n\n  ```python\n  x = f('甲，乙'，2，g（3）)\n  ```\n")
    assert finding.source[finding.span] == "，"
    assert "  x = f('甲，乙',2,g(3))\n" in finding.source.edited(finding.fix.edits).saved


@pytest.mark.parametrize(
    "code",
    ["x_grad = 1\nprint(y_grad)", "out1 = 1\nprint(out2)", "label = 1\nprint(labels)", "print(tensor)", "ata = data"],
)
def test_siblings_are_no_slips(code_findings, code):
    assert code_findings(fenced(code)) == []


def test_a_name_may_come_from_an_earlier_block(code_findings):
    later = fenced("ata = 1\nprint(data)")
    assert [finding.found for finding in code_findings(later)] == ["data"]
    assert code_findings(fenced("data = 1") + later) == []


def test_a_type_that_a_test_expects_to_be_refused_is_left_alone(code_findings):
    findings = code_findings(fenced("with self.assertRaises(TypeError):\n    f('flaot32')\nf('unit8')"))
    assert [finding.found for finding in findings] == ["unit8"]


def test_data_types(code_findings):
    findings = code_findings(
        "支持unit8、folat32、comlex64，以及 cfloat64、qint8、half16、sint32、init32、floats32、unit128。\n"
    )
    assert [finding.suggestion for finding in findings] == ["uint8", "float32", "complex64"]


@pytest.mark.parametrize(
    "code",
    [
        'class Kind(Enum):\n    IMAGE = auto()\n\n# registry.py\n"FooModel": {\n    "module": "foo",\n},',
        "import paddle\naxis=-1, keepdim=False, **options",
        "x = 1\n# in forward\nelif x:\n    pass",
    ],
)
def test_a_fragment_of_a_larger_statement_is_left_alone(code_findings, code):
    assert code_findings(fenced(code)) == []


def test_constants_in_another_language_s_spelling(code_findings):
    text = "# paddle.foo\n\n## 设计思路与实现方案\n\n" + fenced("paddle.foo(x, keepdim=true, name=None)")
    assert [(each.found, each.fix.safe) for each in code_findings(text + fenced("f(true, a=none)"))] == [
        ("true", True),
        ("none", False),
    ]
    for code in ('{"a": true}', "def f(true, pred):\n    return true", "from sympy import true\nf(true)", "f('true')"):
        assert code_findings(fenced(code)) == []


@pytest.mark.parametrize(
    ("line", "found"),
    [
        ("# doctest: +SKIP", "+SKIP"),
        ("x = 1  # doctest: +SKIP()", "+SKIP"),
        ("# required: gpu, distributed", "# required: gpu, distributed"),
        ("import paddle.fluid as f", "fluid"),
        ("time.sleep(12)", "sleep(12)"),
        ("# doctest: +SKIP('it is random')", None),
        ("# doctest: -SKIP", None),
        ("import paddle  # not fluid", None),
        ("time.sleep(12)  # doctest: +TIMEOUT(20)", None),
    ],
)
def test_what_paddle_s_checker_refuses(lint_text, line, found):
    session = f">>> {line}\n>>> paddle.ones([1])"
    for name, text in (("rfc.md", fenced(session)), ("a.py", f'"""\n{session}\n"""\n')):
        findings = [each for each in lint_text(text, name) if each.rule == "code-example-refused"]
        assert [each.source[each.span] for each in findings] == ([found] if found else [])
    assert not lint_text(f'"""\n>>> {line}\n"""\n'.replace("paddle", "a"), "a.py")
