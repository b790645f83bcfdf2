"""Default values, which a signature writes as Python and a description as it pleases."""

import re

_NUMBER = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?", re.ASCII)
_WORD = re.compile(r"[\w.-]*", re.ASCII)
_CONSTANT = re.compile(r"(?:\w+\.)*(?:_\w+|[A-Z][A-Z\d]*_\w+|(?!NONE|TRUE|FALSE)[A-Z]{3,})", re.ASCII)
_QUOTES = "'\"`‘’“”"


def plain_value(text: str) -> float | str | None:
    """A number, or a word without its quotes; None for an expression, which only running it could compare."""
    bare = text.strip().strip(_QUOTES).strip().lower()
    if _NUMBER.fullmatch(bare):
        return float(bare)
    if not _WORD.fullmatch(bare) or bare == "...":
        return None
    return bare.rpartition(".")[2]  # `paddle.int64` is `'int64'`


def _items(text: str) -> list[str]:
    """The items of a flat tuple or list, such as `(0.9, 1.2)`; none for anything else."""
    sequence = re.fullmatch(r"[(\[]([^()\[\]]*,[^()\[\]]*)[)\]]", text.strip())
    return [item for item in sequence[1].split(",") if item.strip()] if sequence else []


def same_value(one: str, other: str) -> bool:
    """False only where two defaults surely differ. `1e-3` is `0.001`, `'mean'` is `mean`, and `False` is `0`."""
    if (ours := _items(one)) and (theirs := _items(other)):
        return len(ours) == len(theirs) and all(map(same_value, ours, theirs))
    if any(_CONSTANT.fullmatch(each.strip()) for each in (one, other)) and "None" not in (one, other):
        return True  # its value is not known
    truth = {"false": 0.0, "true": 1.0}
    first, second = (
        truth.get(value, value) if isinstance(value, str) else value for value in map(plain_value, (one, other))
    )
    return first is None or second is None or first == second
