"""The index that is read from source, judged by the package itself."""

import importlib
import inspect
from functools import reduce
from pathlib import Path

import markdown_it
import pytest

from rfckit.api.catalogue import Catalogue, Missing
from rfckit.api.from_source import index_from_source


def real_object(name):
    def attribute(owner, part):
        return getattr(owner, part) if hasattr(owner, part) else importlib.import_module(f"{owner.__name__}.{part}")

    return reduce(attribute, name.split(".")[1:], markdown_it)


def test_each_signature_is_the_real_one_and_nothing_real_is_missing():
    catalogue = Catalogue(index_from_source("markdown_it", Path(markdown_it.__file__)), "source")
    known = [api for api in catalogue.index.apis.values() if api.params is not None]
    assert len(known) > 100
    for api in known:
        real = list(inspect.signature(real_object(api.name)).parameters)
        assert [param.name for param in api.params] == [name for name in real if name != "self"], api.name
    for container in catalogue.index.members:
        names = [name for name in dir(real_object(container)) if not name.startswith("_")]
        assert [name for name in names if not catalogue.exists(f"{container}.{name}")] == []


@pytest.mark.parametrize(
    ("code", "is_known"),
    [
        ("", True),
        ("from os.path import *", False),
        ("def __getattr__(name): ...", False),
        ("globals()['a'] = 1", False),
    ],
)
def test_a_module_that_may_gain_names_lacks_none(tmp_path, code, is_known):
    (tmp_path / "shop").mkdir()
    (tmp_path / "shop/__init__.py").write_text(f"from .total import total\n{code}\n")
    (tmp_path / "shop/total.py").write_text("def total(x, axis=None): ...\n")
    (tmp_path / "shop/broken.py").write_text("def (")
    catalogue = Catalogue(index_from_source("shop", tmp_path / "shop/__init__.py"), "source")
    assert catalogue.index.apis["shop.total"].param_names == ["x", "axis"]
    assert isinstance(catalogue.resolve("shop.join"), Missing) == is_known
