"""The names of the laws, in the order of the matrix, and their pages in the manual."""

import inspect

from rfckit.verify import engine
from rfckit.verify.remote.stateful import laws as stateful

_PAGES = {name: page for name, page in engine.LAWS.items() if name not in ("oracle", "shipped")}
# The two laws that need something to compare with come last.
LAWS = _PAGES | {"resume": inspect.getdoc(stateful.resume) or ""} | engine.LAWS


def law_pages() -> str:
    """A section of Markdown for each law, made from its docstring."""
    sections = []
    for name, page in LAWS.items():
        also = inspect.getdoc(getattr(stateful, name)) if name in ("oracle", "shipped") else None
        sections += [f"### {name}", page, *([f"**Schedulers and optimizers.** {also}"] if also else [])]
    return "\n\n".join(sections) + "\n"


def check_law(name: str) -> None:
    if name not in LAWS:
        raise ValueError(f"`{name}` is no law; there are {', '.join(LAWS)}")
