"""Which words of an RFC's code and blocks a rename changes."""

import pytest

from rfckit.documents.source import Edit, Source
from rfckit.documents.tree import DiskTree
from rfckit.linting.linter import Linter
from rfckit.linting.renaming.plan import plan_rename
from rfckit.project import load_project

HEAD = "# paddle.foo\n\n| API name | paddle.foo, paddle.Tensor.foo, paddle.nn.Foo |\n|---|---|\n\n"


@pytest.fixture
def renamed(tmp_path, catalogue):
    def rename(text):
        source = Source(tmp_path / "rfc.md", HEAD + text)
        plan = plan_rename(Linter(load_project(start=tmp_path), catalogue, DiskTree()).read(source), "k")
        assert plan.obstacle("P") is None
        return source.edited(Edit(span, "P") for span in plan.places[source].spans).saved.removeprefix(HEAD)

    return rename


# `P` stands where the parameter is meant, and `k` where the same name means something else.
@pytest.mark.parametrize(
    "code",
    [
        "def foo(x, P=2):\n    return helper(x, k=P)\ndef helper(x, k):\n    return x * k\nresult = foo(3, P=4)",
        "def foo(*, P=2):\n    return [k for k in range(P)], (lambda k=P: k)(), ['é' * P for _ in 'é']\nresult = foo()",
        "def foo(x, P=2):\n    def inner():\n        k = 9\n        return k\n    return inner() + P\nresult = foo(3)",
        "def foo(P=2):\n    def f():\n        nonlocal P\n        P += 1\n    f()\n    return P\nresult = foo()",
        "def foo(x, P=2):\n    return f'甲 {P!r:>4} {x}', 'k', dict(k=P)\nresult = foo(3)",
        "def foo(x, P=2):\n    return P\ndef other(x):\n    import paddle as p, jax.numpy as xp\n"
        "    p.foo(P=1), x.foo(P=1), p.abs(x).foo(P=1), p.fft.foo(k=1), xp.foo(k=1)\nresult = foo(3)",
        'class Foo:\n    """Args:\n    P (int): ``P``, the k.\n\n    >>> Foo(P=1), max(k=1)\n    """\n'
        "    def __init__(self, P):\n        self.k = P\n    def f(self, k):\n        return k\nresult = Foo(P=1).k",
    ],
)
def test_a_rename_in_python_keeps_what_the_code_computes(renamed, code):
    marked = f"<!-- rfckit: reference -->\n```python\n{code}\n```\n"
    assert renamed(marked.replace("P", "k")) == marked
    exec(code.replace("P", "k"), before := {})
    exec(code, after := {})
    assert after["result"] == before["result"]


@pytest.mark.parametrize(
    ("marker", "toml"),
    [
        ("verify", """oracle = "np.sum(x, k=P, mode='k') * P + x.k" \nknown-failures.static = "k is wrong\""""),
        ("verify", 'examples = ["k = 1; paddle.foo(x, P=k)"]\ndomain.P = { low = 0 }\n# oracle = "P"'),
        ("verify", 'domain = { x = { choices = ["k"] }, P = { low = 0 } }\n[api."paddle.foo".domain]\nP = { low = 0 }'),
        ("verify", 'oracle = "np.foo(x, k=P)"\nexamples = ["paddle.foo(paddle.fft.foo(x, k=1), P=2)"]'),
        (
            "bench",
            'cases = [{ arguments.k = 1 }]\n[implementations]\nreference = "paddle.foo(x, P=k)"\nnumpy = "x + k"',
        ),
        ("bench", 'cases = [{ arguments.P = 1 }]\nimplementations = { a = "paddle.foo(**arguments)", b = "1\\nP" }'),
    ],
)
def test_a_rename_in_a_verify_or_bench_block(renamed, marker, toml):
    text = f"<!-- rfckit: {marker} -->\n```toml\n{toml}\n```\n"
    assert renamed(text.replace("P", "k")) == text
