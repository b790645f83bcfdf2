import json
import subprocess
import sys

import pytest

from rfckit.api import store
from rfckit.api.catalogue import Missing
from rfckit.api.model import export_bytes
from rfckit.errors import RfckitError
from rfckit.project import load_project
from rfckit.signatures.printing import printed

TOY = """
import math

__version__ = "1.0"

def scale(values, factor=2.0, *, clip=None): ...

class Box:
    def __init__(self, width): ...
    def grow(self, by=1): ...

class Crate(Box): ...
"""


@pytest.fixture
def toy(tmp_path, monkeypatch):
    (tmp_path / "toy").mkdir()
    (tmp_path / "toy/__init__.py").write_text(TOY)
    (tmp_path / "project").mkdir()  # apart from the package, which is therefore imported
    (tmp_path / "project/rfckit.toml").write_text('package = "toy"\n')
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("RFCKIT_CACHE_DIR", str(tmp_path / "cache"))
    return lambda: store.load_catalogue(load_project(start=tmp_path / "project"))


def test_functions_classes_and_inherited_methods(toy, capsys):
    catalogue = toy()
    assert [(each.name, each.default) for each in catalogue.find("toy.scale").params] == [
        ("values", None),
        ("factor", "2.0"),
        ("clip", "None"),
    ]
    assert catalogue.find("toy.Crate.grow").param_names == ["by"]
    assert catalogue.resolve("toy.math") == Missing("toy", "math")
    assert "toy" not in sys.modules
    assert "indexing" in capsys.readouterr().err


def test_a_path_that_leads_back_to_itself_is_walked_once(toy, tmp_path):
    (tmp_path / "toy/_api").mkdir()
    (tmp_path / "toy/_api/v2.py").write_text("from toy import __path__, scale\n")
    (tmp_path / "toy/__init__.py").write_text(TOY + "__path__.append(__path__[0] + '/_api')\n")
    assert [name for name in toy().index.members if name.islower()] == ["toy", "toy.v2"]


def test_positional_only_parameters_are_exported_in_format_1(toy, tmp_path):
    (tmp_path / "toy/__init__.py").write_text("def scale(values, /, factor=2.0): ...\n")
    catalogue = toy()
    assert printed(catalogue.find("toy.scale").params) == "values, /, factor=2.0"
    stored = json.loads(export_bytes(catalogue.index))["apis"]["toy.scale"]["params"]
    assert stored == [["values", None, ""], ["factor", "2.0", ""]]


def test_the_cache_is_used_until_it_is_damaged_or_the_package_changes(toy, tmp_path, capsys):
    def is_rebuilt():
        assert toy().exists("toy.scale")
        return "indexing" in capsys.readouterr().err

    assert [is_rebuilt(), is_rebuilt()] == [True, False]
    (cached,) = (tmp_path / "cache").iterdir()
    cached.write_bytes(cached.read_bytes()[:50])
    assert [is_rebuilt(), is_rebuilt()] == [True, False]
    (tmp_path / "toy/__init__.py").write_text(TOY + "def shift(values): ...\n")
    assert toy().exists("toy.shift")


def test_runs_at_once_leave_one_whole_file(toy, tmp_path, capsys):
    command = [sys.executable, "-m", "rfckit", "names", "factor"]
    (tmp_path / "project/rfckit.toml").rename(tmp_path / "rfckit.toml")
    runs = [
        subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) for _ in range(3)
    ]
    assert [run.wait() for run in runs] == [0, 0, 0]
    (cached,) = (tmp_path / "cache").iterdir()
    assert json.loads(cached.read_bytes())["package"] == "toy"


def test_a_cache_that_cannot_be_written_only_costs_time(toy, tmp_path, capsys):
    (tmp_path / "cache").write_text("a file, where the folder should be")
    assert toy().exists("toy.scale")
    assert "cannot cache" in capsys.readouterr().err


def test_a_package_that_fails_to_import_says_why(toy, tmp_path):
    (tmp_path / "toy/__init__.py").write_text("raise RuntimeError('no driver')")
    with pytest.raises(RfckitError, match=r"cannot import `toy`.*no driver"):
        toy()


def test_an_export_serves_without_the_package_and_is_checked(toy, tmp_path, run_cli):
    (tmp_path / "rfckit.toml").write_text('package = "toy"\n')
    assert [run_cli("index", "api.json", *check)[0] for check in ([], ["--check"])] == [0, 0]
    (tmp_path / "toy/__init__.py").write_text("")
    assert run_cli("index", "api.json", "--check")[0] == 1
    (tmp_path / "toy/__init__.py").unlink()
    with pytest.raises(RfckitError, match="pip install toy"):
        toy()
    (tmp_path / "project/rfckit.toml").write_text('package = "toy"\nindex = "../api.json"\n')
    assert toy().exists("toy.Crate.grow")


@pytest.mark.parametrize(("content", "cause"), [('{"format": 2}', "upgrade rfckit"), ("[", "not an API index")])
def test_an_export_that_cannot_be_used(tmp_path, content, cause):
    (tmp_path / "api.json").write_text(content)
    with pytest.raises(RfckitError, match=rf"api\.json: .*{cause}"):
        store.read_export(tmp_path / "api.json", "toy")


def test_an_export_of_format_1_still_opens(tmp_path):
    (tmp_path / "api.json").write_text(
        '{"format":1,"package":"toy","version":"1","members":{"toy":"f"},'
        '"apis":{"toy.f":{"name":"toy.f","kind":"function","params":[["x"],["k","1","keyword"]]}}}'
    )
    assert store.read_export(tmp_path / "api.json", "toy").apis["toy.f"].param_names == ["x", "k"]


def test_without_paddle_the_packaged_export_serves(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "paddle", None)
    catalogue = store.load_catalogue(load_project(start=tmp_path))
    assert (catalogue.origin, catalogue.exists("paddle.nanmedian")) == ("packaged", True)


def test_paddles_aliases_methods_and_deprecations(catalogue):
    assert catalogue.find("paddle.concat").aliases == {"dim": "axis", "tensors": "x"}
    assert catalogue.find("paddle.Tensor.sum").param_names[0] == "axis"
    assert catalogue.find("paddle.tensor.math.add") is catalogue.find("paddle.add")
    assert "deprecated" in catalogue.find("paddle.incubate.segment_sum").deprecated
