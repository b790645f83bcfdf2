"""The gate runs whatever a change can affect. The judge is a run of everything on both sides."""

import contextlib
import importlib
import json
import random
import sys

import pytest

from rfckit.gate.change import read_change
from rfckit.gate.library import Library
from rfckit.gate.sides import Sides
from rfckit.project import load_project

# Each way by which an API `NAME` gets a number: the text for the API's module, and for a private module of its own.
ROUTES = {
    "itself": ("def NAME(): return VALUE", ""),
    "a helper": ("def _NAME(): return VALUE\ndef NAME(): return _NAME()", ""),
    "a renamed import": (
        "from ._NAME import get as _got_NAME\ndef NAME(): return _got_NAME()",
        "def get(): return VALUE",
    ),
    "a module": ("from . import _NAME\ndef NAME(): return _NAME.LIMIT", "LIMIT = VALUE"),
    "a dotted import": ("import lib._NAME\ndef NAME(): return lib._NAME.get()", "def get(): return VALUE"),
    "a late import": ("def NAME():\n    from lib._NAME import late_NAME\n    return late_NAME", "late_NAME = VALUE"),
    "a star": ("from ._NAME import *\ndef NAME(): return get_NAME()", "def get_NAME(): return VALUE"),
    "getattr": ("import lib._NAME as m_NAME\ndef NAME(): return getattr(m_NAME, 'g' + 'et')()", "get = lambda: VALUE"),
    "a default": ("_D_NAME = VALUE\ndef NAME(x=_D_NAME): return x", ""),
    "a base class": (
        "from ._NAME import Base_NAME\nclass _NAME(Base_NAME): pass\ndef NAME(): return _NAME().get()",
        "class Base_NAME:\n    def get(self): return VALUE",
    ),
    "a decorator": (
        "from ._NAME import add_NAME\n@add_NAME\ndef NAME(): return 0",
        "def add_NAME(f): return lambda: f() + VALUE",
    ),
    "a factory": ("from ._NAME import make_NAME\nNAME = make_NAME()", "def make_NAME(): return lambda: VALUE"),
    "a registry": (
        "from ._NAME import T_NAME, put_NAME\n@put_NAME\ndef _NAME(): return VALUE\ndef NAME(): return T_NAME[0]()",
        "T_NAME = []\ndef put_NAME(f): T_NAME.append(f)",
    ),
    "a stored item": ("_T_NAME = {}\n_T_NAME['k'] = VALUE\ndef NAME(): return _T_NAME['k']", ""),
    "a patched module": (
        "from . import _NAME\n_NAME.N = VALUE\ndef NAME(): return _NAME.get()",
        "N = 0\ndef get(): return N",
    ),
    "subclasses": (
        "from ._NAME import B_NAME\nclass _NAME(B_NAME): n = VALUE\ndef NAME(): return B_NAME.known[0].n",
        "class B_NAME:\n    known = []\n    def __init_subclass__(cls): cls.known.append(cls)",
    ),
    "a metaclass": (
        "from ._NAME import B_NAME, K_NAME\nclass _NAME(B_NAME): n = VALUE\ndef NAME(): return K_NAME[-1].n",
        "K_NAME = []\nclass M(type):\n    def __init__(c, *_): K_NAME.append(c)\nclass B_NAME(metaclass=M): pass",
    ),
    "a fallback": (
        "try:\n    from absent import n_NAME\nexcept ImportError:\n    n_NAME = VALUE\nNAME = lambda: n_NAME",
        "",
    ),
    "another library": ("import math\nmath.NAME = VALUE\ndef NAME(): return getattr(__import__('math'), 'NAME')", ""),
    "code beside the package": ("import beside_NAME\ndef NAME(): return beside_NAME.N", ""),
    "a name in a string": (
        "import importlib\ndef NAME(): return importlib.import_module('lib._NAME').N",
        "N = VALUE",
    ),
    "a name that is put together": (
        "from importlib import import_module\ndef NAME(): return import_module('.' + '_NAME', __package__).N",
        "N = VALUE",
    ),
    "its own module by name": (
        "from ._NAME import get_NAME\ndef NAME(): return get_NAME()",
        "import sys\nN = VALUE\ndef get_NAME(): return getattr(sys.modules[__name__], 'N')",
    ),
    "globals": ("def _g_NAME(): return VALUE\ndef NAME(): return globals()['_g' + '_NAME']()", ""),
    "a data file": ("import pathlib\ndef NAME(): return pathlib.Path(__file__).with_name('NAME.md').read_text()", ""),
}
WIDE = {
    "another library",
    "a name that is put together",
    "globals",
}  # these cannot be followed, and so run more than they must


def package(routes, values, rng):
    """Each API may also call an earlier one. Returns the files, and the APIs that each calls."""
    files, calls = {"rfckit.toml": 'package = ""\nmodules = ["lib"]\n', "lib/__init__.py": ""}, {}
    for number, (route, value) in enumerate(zip(routes, values, strict=True)):
        name, module = f"f{number}", f"lib/{rng.choice('ab')}{number // 4}.py"
        public, private = (text.replace("NAME", name).replace("VALUE", str(value)) for text in ROUTES[route])
        other = f"f{rng.randrange(number + 1)}"
        caller = f"def g{number}():\n    from lib import {other} as called_{name}\n    return called_{name}()"
        files[module] = f"{files.get(module, '')}{public}\n{caller}\n"
        files["lib/__init__.py"] += f"from .{module[4:-3]} import {name}, g{number}\n"
        files |= {f"lib/_{name}.py": private} if private else {}
        files |= {f"beside_{name}.py": f"N = {value}"} if route == "code beside the package" else {}
        files |= {f"lib/{name}.md": str(value)} if route == "a data file" else {}
        calls |= {name: name, f"g{number}": other}
    return files, calls


def results(root, names):
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(root)
        patch.setattr(sys, "dont_write_bytecode", True)
        try:
            return {name: getattr(importlib.import_module("lib"), name)() for name in names}
        finally:
            for name in [name for name in sys.modules if name.startswith(("lib.", "beside_")) or name == "lib"]:
                del sys.modules[name]


@pytest.mark.parametrize("route", ROUTES)
def test_the_apis_that_are_reached_are_those_whose_results_differ(repo, route):
    rng = random.Random(route)
    routes = rng.choices(sorted(ROUTES.keys() - WIDE - {"a data file"}), k=8)
    routes[changed := rng.randrange(8)] = route
    files, calls = package(routes, [1] * 8, random.Random(route))
    repo.start(files)
    before = results(repo.root, calls)
    repo.write(package(routes, [1 + (number == changed) for number in range(8)], random.Random(route))[0])
    differing = {name for name, value in results(repo.root, calls).items() if value != before[name]}
    with contextlib.chdir(repo.root):
        reach = Library(Sides(read_change("main"), load_project())).reach
    reached = {name for name in calls if reach.touches_name(f"lib.{name}")}
    assert differing
    assert reached >= differing if route in WIDE else reached == differing


HELPER = "import pathlib\n\n\ndef text():\n    return pathlib.Path(__file__).with_name('notes.md').read_text()\n"
DOCSTRING = '"""\n>>> import helper\n>>> helper.text()\n\'one\'\n"""\n'


@pytest.mark.parametrize(
    ("name", "text"), [("a.md", DOCSTRING.replace('"""', "```python", 1).replace('"""', "```")), ("a.py", DOCSTRING)]
)
def test_an_example_that_reads_a_page_without_naming_it(repo, check, run_cli, name, text):
    repo.start({"rfckit.toml": 'package = ""\n', "helper.py": HELPER, "notes.md": "one", name: text})
    repo.commit({"notes.md": "two"})
    full = json.loads(run_cli("doctest", "--format", "json", cwd=repo.root)[1])
    failed = [
        [result["path"] for result in report["results"] if result["status"] == "failed"]
        for report in (full, check("--doctest"))
    ]
    assert failed == [[name], [name]]


LOCATING = {
    "rfckit.toml": 'package = ""\nmodules = ["lib"]\n',
    "lib/__init__.py": "import os\nfrom .about import *\nROOT = os.path.dirname(__file__)\n"
    "from .core import plain, reads\n",
    "lib/about.py": "__all__ = []\n",
    "lib/core.py": "import lib\ndef one(): return 1\ndef plain(): return lib.core.one()\n"
    "def reads(name='../NEWS.md'): return open(f'{lib.ROOT}/{name}').read()\n",
}


@pytest.mark.parametrize(
    ("file", "is_data"),
    [
        *[(name, False) for name in ("CHANGELOG.md", "tests/test_a.py", ".github/workflows/a.yml")],
        *[(name, True) for name in ("NEWS.md", "lib/notes.md", "data/table.yaml")],
    ],
)
def test_a_file_reaches_only_the_code_that_may_open_it(repo, file, is_data):
    repo.start(LOCATING)
    repo.write({file: ""})
    with contextlib.chdir(repo.root):
        reach = Library(Sides(read_change("main"), load_project())).reach
    assert (reach.touches_name("lib.reads"), reach.touches_name("lib.plain")) == (is_data, False)
