"""The names of the laws, in the order of the matrix, and their pages in the manual."""

import inspect

from rfckit.verify import engine
from rfckit.verify.remote.stateful.laws import resume

_PAGES = {name: page for name, page in engine.LAWS.items() if name not in ("oracle", "shipped")}
# The two laws that need something to compare with come last.
LAWS = _PAGES | {"resume": inspect.getdoc(resume) or ""} | engine.LAWS


def check_law(name: str) -> None:
    if name not in LAWS:
        raise ValueError(f"`{name}` is no law; there are {', '.join(LAWS)}")
