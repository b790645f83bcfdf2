"""The names that a code block may give Python."""

PYTHON_LANGUAGES = frozenset(
    {"python", "python3", "py", "py3", "pycon", "pycon3", "python-console", "python-repl", "doctest", "ipython"}
)
