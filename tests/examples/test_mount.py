import pytest

pytestmark = pytest.mark.usefixtures("configure")
SHIPPED = ["--against", "shipped"]


def head(names, reference=None):
    rows = f"| Reference | {reference} |\n" if reference else "| Author | me |\n"
    return f"# Design\n\n| API name | {names} |\n|---|---|\n{rows}"


def test_one_file_serves_functions_methods_and_new_modules(verdicts, write, tmp_path):
    write("impl/参考.py", "from helper import ONE\ndef first(x): return x[0] * ONE\ndef last(x): return x[-1]\n")
    write("impl/helper.py", "ONE = 1\n")
    blocks = [
        ">>> demo.first([1, 2]), demo.Tensor([3, 4]).first()\n(1, 3)",
        "from demo.new.ends import last\nlast([1])",
    ]
    table = head("demo.first, demo.Tensor.first, demo.new.ends.last", "[code](impl/参考.py)")
    assert verdicts(*blocks, ">>> 1\n1", head=table) == ["passed"] * 3
    assert verdicts(*blocks, ">>> 1\n1", head=table, arguments=SHIPPED) == [
        "skipped: demo.first has no implementation yet",
        "skipped: demo.new.ends.last has no implementation yet",
        "passed",
    ]
    assert not list(tmp_path.rglob("__pycache__"))


def test_against_shipped_runs_the_installed_api(verdicts, write):
    write("double.py", "def double(x): return 2 * x\n")
    block, table = ">>> demo.maths.double(2)\n4", head("demo.maths.double", "double.py")
    assert verdicts(block, head=table) == ["passed"]
    assert verdicts(block, head=table, arguments=SHIPPED) == ["failed: expected `4`, got `5`"]


def test_a_reference_is_not_mounted_for_another_document(write, results_of):
    write("double.py", "def double(x): return 2 * x\n")
    write("a.md", head("demo.maths.double", "double.py") + "\n```python\n>>> demo.maths.double(2)\n4\n```\n")
    write("b.md", "```python\n>>> demo.maths.double(2)\n5\n```\n")
    assert [result["status"] for result in results_of("a.md", "b.md", "--jobs", 1)] == ["passed", "passed"]


def test_only_the_proposed_name_may_be_missing(verdicts):
    assert verdicts(">>> demo.third([1])", ">>> demo.thrid([1])", head=head("demo.third")) == [
        "skipped: demo.third has no implementation yet",
        "failed: raised AttributeError: module 'demo' has no attribute 'thrid'",
    ]


def test_a_marked_block_sees_the_globals_of_its_module(verdicts):
    block = "<!-- rfckit: reference -->\n```python\ndef root(x):\n    return SCALE * math.sqrt(x)\n```"
    assert verdicts(">>> demo.maths.root(4)\n4.0", block, head=head("demo.maths.root")) == ["passed", "passed"]


def test_a_marker_may_name_the_api(verdicts):
    block = "<!-- rfckit: reference demo.one -->\n```python\ndef one(): return 1\n```"
    assert verdicts(block, ">>> demo.one()\n1") == ["passed", "passed"]


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (None, "cannot read the reference implementation: f.py: No such file or directory"),
        ("def f(:\n", "cannot load the reference implementation: SyntaxError"),
        ("def g(): pass\n", "cannot load the reference implementation: it defines none of f"),
    ],
)
def test_a_reference_that_cannot_be_mounted_fails_its_examples(verdicts, write, content, reason):
    if content:
        write("f.py", content)
    assert verdicts(">>> demo.f()", head=head("demo.f", "f.py"))[0].startswith(f"failed: {reason}")


@pytest.mark.parametrize("path", ["rfcs", "rfcs/f.md", "rfcs/f.py"])
def test_a_reference_s_docstrings_run_once_and_mounted(write, results_of, path):
    write("rfcs/f.md", head("demo.f", "f.py"))
    write("rfcs/f.py", 'def f():\n    """\n    >>> demo.f()\n    1\n    """\n    return 1\n')
    assert [(each["path"], each["line"], each["status"]) for each in results_of(path)] == [("rfcs/f.py", 3, "passed")]


def test_inside_a_reference_the_api_that_it_extends_is_the_shipped_one(verdicts, write):
    write(
        "own.py",
        """
        import demo
        def double(x, plus=0):
            return demo.maths.double(x) + plus
        def quadruple(x):
            return demo.maths.double(x, plus=100)
        class Tensor:
            def __init__(self, items):
                self.inner = demo.Tensor(items)
        """,
    )
    blocks = [
        ">>> demo.maths.double(2, plus=10), demo.maths.quadruple(2)\n(15, 105)",
        "import demo\ntry: demo.maths.double(None)\nexcept TypeError: assert demo.maths.double(2, 1) == 6",
        ">>> tensor = demo.Tensor([1])\n>>> tensor.inner, isinstance(tensor, demo.Tensor)\n([1], True)",
    ]
    table = head("demo.maths.double, demo.maths.quadruple, demo.Tensor", "own.py")
    assert verdicts(*blocks, head=table) == ["passed"] * 3


@pytest.mark.paddle
def test_a_proposed_method_works_in_static_mode(verdicts, write):
    write("rfckit.toml", "")
    write("twice.py", "def twice(x): return x * 2\n")
    block = ">>> paddle.enable_static()\n>>> list(paddle.static.data('x', [2], 'float32').twice().shape)\n[2]"
    assert verdicts(block, head=head("paddle.twice, paddle.Tensor.twice", "twice.py")) == ["passed"]


def test_every_spelling_of_an_api_reaches_the_reference(verdicts, write):
    write("demo/__init__.py", "from demo.maths import double\nclass Tensor(int):\n    double = double\n")
    write("own.py", "import demo\ndef double(x): return demo.maths.double(x) - 1\n")
    block = ">>> demo.double(2), demo.maths.double(2), demo.Tensor(2).double()\n(4, 4, 4)"
    assert verdicts(block, head=head("demo.double", "own.py")) == ["passed"]
