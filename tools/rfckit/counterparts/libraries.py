"""The small indexes that rfckit ships. Each is loaded when it is first asked for."""

from functools import cache
from pathlib import Path

from rfckit.api.catalogue import Catalogue
from rfckit.api.model import Api
from rfckit.api.store import read_export

LIBRARIES = {"torch": "PyTorch", "numpy": "NumPy", "scipy": "SciPy"}
_IMPORTED_AS = {"np": "numpy", "pytorch": "torch"}


@cache
def library(package: str) -> Catalogue:
    return Catalogue(read_export(Path(__file__).with_name("indexes") / f"{package}.json", package), "packaged")


def full_name(written: str) -> str | None:
    """`np.sum` is `numpy.sum`. None for a name that is in none of the libraries."""
    root, _, rest = written.partition(".")
    root = _IMPORTED_AS.get(root, root)
    return f"{root}.{rest}" if root in LIBRARIES and rest else None


def library_of(name: str) -> Catalogue:
    """Of a full name."""
    return library(name.partition(".")[0])


def foreign_api(written: str) -> Api | None:
    name = full_name(written)
    return library_of(name).find(name) if name else None


def release_of(name: str) -> str:
    """Such as "PyTorch 2.13", for a full name."""
    index = library_of(name).index
    return f"{LIBRARIES[index.package]} {'.'.join(index.version.split('.')[:2])}"
