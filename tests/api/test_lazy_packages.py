"""A package laid out as TensorFlow is: lazy modules, and public modules that mirror private folders."""

import sys

import pytest

from rfckit.api import introspect
from rfckit.api.catalogue import Catalogue, Missing
from rfckit.profiles import Profile

ROOT = """
import types
from flow._api import lite

class Lazy(types.ModuleType):
    def __init__(self): ...
    def __getattr__(self, name):
        raise AttributeError(f"`{name}` is not available")

keras = Lazy()
__all__ = ["keras", "lite"]
"""
FILES = {
    "__init__.py": ROOT,
    "_api/__init__.py": "",
    "_api/lite/__init__.py": "from flow._ops import convert\n",
    "_ops.py": "def convert(model, name=None): ...\n",
    "lite/__init__.py": "def internal(): ...\n",
}


@pytest.fixture
def flow(tmp_path, monkeypatch):
    for name, text in FILES.items():
        (tmp_path / "flow" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "flow" / name).write_text(text)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(introspect, "load_profile", lambda package: Profile(package, public_modules=("flow.*",)))
    yield Catalogue(introspect.build_index("flow"), "installed")
    for name in [name for name in sys.modules if name.partition(".")[0] == "flow"]:
        del sys.modules[name]


def test_a_lazy_module_exists_and_nothing_is_said_of_its_members(flow):
    assert flow.exists("flow.keras")
    assert flow.resolve("flow.keras.layers") is None


def test_the_module_that_users_reach_is_indexed_and_not_the_folder_of_its_name(flow):
    assert flow.find("flow.lite.convert").public
    assert flow.resolve("flow.lite.internal") == Missing("flow.lite", "internal")


def test_a_method_that_another_class_copies_is_the_receivers(tmp_path, monkeypatch):
    classes = "class _Base:\n    def sum(self): ...\nclass Tensor(_Base): ...\nclass BoolTensor:\n    sum = _Base.sum\n"
    (tmp_path / "flame.py").write_text(classes)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(introspect, "load_profile", lambda package: Profile(package, receiver="flame.Tensor"))
    catalogue = Catalogue(introspect.build_index("flame"), "installed")
    del sys.modules["flame"]
    assert [catalogue.find(f"flame.{name}.sum").name for name in ("Tensor", "BoolTensor")] == ["flame.Tensor.sum"] * 2
