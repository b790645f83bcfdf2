import json
import subprocess
import sys

import pytest

from rfckit.project import load_project

LIBRARIES = {
    "one file": {"lib.py": "import os, torch.nn as nn\n"},
    "relative": {"lib/__init__.py": "from . import (\n    a,  # the first\n)\n", "lib/a.py": "from paddle import nn\n"},
    "through a parent": {
        "lib/__init__.py": "from lib.a.b import f\n",
        "lib/a/__init__.py": "from ..c import g\n",
        "lib/a/b.py": "f = 1\n",
        "lib/c.py": "import tensorflow as tf\ng = 1\n",
    },
    "through another package": {"lib.py": "import vision\n", "vision.py": "import torch\n"},
    "in a function": {"lib.py": "def f():\n    import torch\n"},
    "in a docstring": {"lib.py": '"""Use it so:\n\nimport torch\n"""\n# import paddle\n'},
    "an optional backend": {"lib/__init__.py": "", "lib/core.py": "", "lib/on_torch.py": "import torch\n"},
}
LOADED = "import sys, lib; print(*[name for name in ('paddle', 'torch', 'tensorflow') if name in sys.modules])"


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


@pytest.mark.parametrize("files", LIBRARIES.values(), ids=LIBRARIES)
def test_it_is_the_framework_that_python_loads(files, tmp_path):
    stand_ins = {"torch/__init__.py": "", "torch/nn.py": "", "paddle.py": "nn = 1", "tensorflow.py": ""}
    write(tmp_path, files | stand_ins | {"rfckit.toml": 'package = "lib"'})
    loaded = subprocess.run([sys.executable, "-Sc", LOADED], cwd=tmp_path, capture_output=True, text=True, check=True)
    assert load_project(start=tmp_path).profile.framework == (loaded.stdout.strip() or "python")


@pytest.mark.parametrize("folder", ["src", "env/lib/python3.12/site-packages", "env/Lib/site-packages"])
def test_most_modules_decide_wherever_the_package_lies(folder, tmp_path):
    write(tmp_path / folder / "lib", {"__init__.py": "", "a.py": "import torch", "b.py": "import lib.a", "c.py": ""})
    write(tmp_path, {"rfckit.toml": 'package = "lib"\ndoctest.device.cpu.python = "env/bin/python"'})
    assert load_project(start=tmp_path).profile.framework == "torch"


@pytest.mark.paddle
def test_a_library_s_examples_run_on_its_framework_and_are_no_quotations(run_cli, tmp_path):
    library = 'import paddle as p\n__version__ = "7"\n'
    library += '''def f():\n    """\n    >>> int(f() + p.ones([]) + N)\n    5\n    """\n'''
    page = "```python\nimport paddle, lib\nassert lib.f() == paddle.ones([])\n```\n"
    settings = 'package = "lib"\ndoctest.setup = "N = 3"'
    write(tmp_path, {"lib.py": f"{library}    return p.ones([])\n", "page.md": page, "rfckit.toml": settings})
    report = json.loads(run_cli("doctest", "lib.py", "page.md", "--format=json", "--jobs=1")[1])
    assert [result["status"] for result in report["results"]] == ["passed", "passed"]
    (device,) = report["devices"]
    assert (device["framework"], device["version"], device["built_on"].split()[0]) == ("lib", "7", "paddle")
