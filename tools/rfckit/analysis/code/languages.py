"""The names that a code block may give Python."""

import re

from rfckit.spelling import is_typing_slip

PYTHON_LANGUAGES = frozenset(
    {"python", "python3", "py", "py3", "pycon", "pycon3", "python-console", "python-repl", "doctest"}
    | {"ipython", "ipython3"}
)
PLAIN_LANGUAGES = frozenset({"", "text", "txt", "plain", "plaintext", "none", "default"})
_NAME = re.compile(r"(?:lang(?:uage)?[-=])?([a-z][a-z\d+#-]*)")


def language_of(label: str) -> str:
    """The language that a fence's label names: `{.python}`, `python{1,3}`, `Python3.8` and `pyhton` are all Python."""
    name = _NAME.search(label.lower())
    if name is None:
        return label
    return "python" if is_typing_slip(name[1], "python") else name[1]
