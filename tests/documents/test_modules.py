import sys

import pytest

from rfckit.documents.modules import module_files
from rfckit.errors import RfckitError


@pytest.fixture
def package(tmp_path, monkeypatch):
    root = tmp_path / "unimportable"
    (root / "inner").mkdir(parents=True)
    for name in ("__init__.py", "first.py", "inner/__init__.py", "inner/deep.py", "notes.txt"):
        (root / name).write_text("raise SystemExit\n")
    monkeypatch.syspath_prepend(tmp_path)
    return root


def test_submodules_are_found_without_an_import(package):
    names = [file.relative_to(package).as_posix() for file in module_files("unimportable")]
    assert names == ["__init__.py", "first.py", "inner/__init__.py", "inner/deep.py"]
    assert module_files("unimportable.inner.deep") == [package / "inner/deep.py"]
    assert "unimportable" not in sys.modules


def test_a_loop_of_links_ends(package):
    (package / "inner/again").symlink_to(package)
    assert len(module_files("unimportable")) == 4


@pytest.mark.parametrize("name", ["unimportable.absent", "unimportable.first.more", "no_such_package", "", "../x"])
def test_an_unknown_module_is_an_error(package, name):
    with pytest.raises(RfckitError, match="no module of this name"):
        module_files(name)


def test_a_module_without_source_is_an_error():
    with pytest.raises(RfckitError, match="sys: this module has no Python source"):
        module_files("sys")
