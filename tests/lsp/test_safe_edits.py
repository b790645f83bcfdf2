"""A rename or a fix leaves code that runs and a page that builds, or refuses. Python and docutils are the judges."""

import io
import random
import re
import sys
import tomllib
import types

import pytest
from docutils import nodes
from docutils.core import publish_doctree
from docutils.utils import column_width
from pygls.exceptions import JsonRpcException

pytestmark = pytest.mark.asyncio(loop_scope="session")

SETTINGS = 'package = "shop"\nindex = "index.json"\n[profile]\nconventions = []'
INDEX = '{"format":1,"package":"shop","version":"1","apis":{},"members":{}}'
REFERENCE = """\
def shift(x, offset=1):
    return helper(x, offset=offset)
def helper(x, offset):
    return x + offset
class Base:
    def __init__(self, offset=0):
        self.more = offset
    def __call__(self, *args, **kwargs):
        return self.forward(*args, **kwargs)
class Shift(Base):
    def __init__(self, offset=1):
        super().__init__(offset=offset)
        self.offset = offset
    def __call__(self, x):
        return shift(x=x, offset=self.offset) + self.more
class Shift2D(Shift):
    def __init__(self, offset=1):
        super().__init__(offset=offset)
class Shift3D(Shift2D):
    pass
"""
FOLLOWED = [
    "results.append(shop.shift(x=1, offset=2))",
    "results.append(functools.partial(shop.shift, offset=3)(x=1))",
    "results.append(shop.Shift2D(offset=5)(x=1))",
    "layer = shop.Shift3D(offset=6); results.append(layer(x=2))",
    "alias = shop.shift; offset = 4; results.append(alias(1, offset=offset))",
    "from shop import shift as moved; results.append(moved(x=1, offset=7))",
    "own = lambda x, offset: x * offset; results.append(own(x=2, offset=3))",
    "results.append('{x} {offset}'.format(x=1, offset=2))",
]
UNFOLLOWED = [
    "results.append(shop.shift(**{'x': 1, 'offset': 2}))",
    "options = dict(x=1, offset=2); results.append(shop.shift(**options))",
    "results += [function(x=1, offset=2) for function in [shop.shift]]",
    "results.append(getattr(shop, 'shift')(x=1, offset=2))",
    "results.append(operator.call(shop.shift, x=1, offset=2))",
    "relay = lambda **options: shop.shift(**options); results.append(relay(x=1, offset=2))",
]
RFC = """\
# shop.shift

| API name | shop.shift, shop.Shift, shop.Shift2D, shop.Shift3D |
|---|---|
| Reference | [foo.py](foo.py) |

`shop.shift(x, offset=1)`

- `x`: the input.
- `offset`: what is added. See [below](#choosing-offset).

## Choosing `offset`

```python
>>> import functools, operator, shop
>>> results = []
EXAMPLES
```

<!-- rfckit: bench -->
```toml
[[cases]]
name = "a"
inputs.x = { shape = [] }
arguments = { offset = 2 }
[implementations]
reference = "shop.shift(x, **arguments)"
numpy = "x + offset"
```
"""


def results_of(rfc, reference, monkeypatch):
    """Of the example, and of each implementation on the bench case."""
    monkeypatch.setitem(sys.modules, "shop", shop := types.ModuleType("shop"))
    exec(reference, vars(shop))
    exec("\n".join(re.findall(r"(?m)^>>> (.*)", rfc)), scope := {})
    bench = tomllib.loads(rfc.split("```toml")[1].split("```")[0])
    (case,) = bench["cases"]
    variables = {"shop": shop, "arguments": case["arguments"], **case["arguments"], **dict.fromkeys(case["inputs"], 1)}
    return [*scope["results"], *(eval(call, variables) for call in bench["implementations"].values())]


@pytest.fixture
def shop(editor):
    (editor.folder / "rfckit.toml").write_text(SETTINGS)
    (editor.folder / "index.json").write_text(INDEX)
    (editor.folder / "foo.py").write_text(REFERENCE)
    return editor


@pytest.mark.parametrize("name", ["x", "offset"])
async def test_a_rename_keeps_every_result_or_refuses(shop, monkeypatch, name):
    chance = random.Random(name)
    for extra in [[]] * 6 + [[line] for line in UNFOLLOWED]:
        rfc = RFC.replace("EXAMPLES", "\n".join(f">>> {line}" for line in chance.sample(FOLLOWED, 4) + extra))
        await shop.write(rfc)
        try:
            edit = await shop.rename(f"- `|{name}`", "amount")
        except JsonRpcException as refusal:
            assert extra, refusal
            assert re.search(r"rfc\.md:\d+: .*by hand", str(refusal))
            continue
        after = shop.applied(edit), shop.applied(edit, "foo.py")
        assert results_of(*after, monkeypatch) == results_of(rfc, REFERENCE, monkeypatch)
        assert "amount" in after[1]
        assert name == "x" or ("(#choosing-amount)" in after[0] and "## Choosing `amount`" in after[0])


async def test_an_unsafe_fix_does_not_part_an_example_from_its_code(tmp_path, run_cli):
    code = "def spread(x, dim=None, name=None):\n    return dim\n"
    head = "# paddle.spread\n\n| API name | paddle.spread |\n|---|---|\n\n`paddle.spread(x, dim=None, name=None)`\n\n"
    for call, is_fixed in (("functools.partial(spread, dim=2)(1)", True), ("spread(1, **{'dim': 2})", False)):
        (tmp_path / "a.md").write_text(f"{head}```python\nimport functools\n{code}result = {call}\n```\n")
        run_cli("lint", "a.md", "--fix", "--unsafe-fixes")
        text = (tmp_path / "a.md").read_text()
        exec(text.split("```python")[1].split("```")[0], scope := {})
        assert (scope["result"], "axis" in text) == (2, is_fixed)


def drawn(chance, rows):
    """As a grid table, a simple table or a list table."""
    widths = [max(map(column_width, column)) + chance.randrange(3) for column in zip(*rows, strict=True)]
    padded = [
        [cell + " " * (width - column_width(cell)) for cell, width in zip(row, widths, strict=True)] for row in rows
    ]
    grid = "+" + "+".join("-" * (width + 2) for width in widths) + "+"
    simple = "  ".join("=" * width for width in widths)
    lines = ["  ".join(row).rstrip() for row in padded]
    return chance.choice(
        [
            "\n".join([grid, *(f"| {' | '.join(row)} |\n{grid}" for row in padded)]).replace(
                f"\n{grid}", "\n" + grid.replace("-", "="), 1
            ),
            "\n".join([simple, lines[0], simple, *lines[1:], simple]),
            ".. list-table::\n\n" + "\n".join("   * - " + "\n     - ".join(row) for row in rows),
        ]
    )


def rest_rfc(chance, name):
    rows = [
        ["Parameter", "Meaning", "See"],
        [f"``{name}``", "学习率", "``period``"],
        ["``period``", f"周期，不是 ``{name}``", f"``{name}``"],
    ]
    title = chance.choice([f"Choosing ``{name}``", f"选择 ``{name}`` 的值"])
    line = "-" * (column_width(title) + chance.choice([0, 0, 1, 9]))
    plain = title.replace("`", "")
    parts = [
        "RFC 2 - paddle.optimizer.lr.Wave\n" + "=" * 32,
        ":Author: Ann Lee\n:Status: Draft",
        f"``paddle.optimizer.lr.Wave({name}, period)``",
        drawn(chance, rows),
        chance.choice([f"{title}\n{line}", f"{line}\n{title}\n{line}"]),
        f"See `{plain}`_, `this <{plain}_>`_ and `on {name}`_.",
        f".. _on {name}: https://example.org",
    ]
    return "\n\n".join(parts) + "\n"


def built(text):
    """The text of each title and cell. docutils raises at a warning."""
    tree = publish_doctree(text, settings_overrides={"halt_level": 2, "warning_stream": io.StringIO()})
    return [node.astext() for node in tree.findall(lambda node: isinstance(node, nodes.title | nodes.entry))]


async def test_a_fix_in_rest_leaves_a_page_that_builds(tmp_path, run_cli):
    for seed in range(12):
        (tmp_path / f"{seed}.rst").write_text(rest_rfc(random.Random(seed), "leaning_rate"), "utf-8")
    run_cli("lint", ".", "--fix")
    for seed in range(12):
        fixed = (tmp_path / f"{seed}.rst").read_text("utf-8")
        assert built(fixed) == built(rest_rfc(random.Random(seed), "learning_rate")), fixed


@pytest.mark.parametrize("new", ["lr", "rate_at_the_very_first_step"])
async def test_a_rename_in_rest_leaves_a_page_that_builds(editor, new):
    for seed in range(12):
        await editor.write(rest_rfc(random.Random(seed), "learning_rate"), "rfc.rst")
        renamed = editor.applied(await editor.rename("Wave(|learning_rate", new, "rfc.rst"), "rfc.rst")
        assert built(renamed) == built(rest_rfc(random.Random(seed), new)), renamed
