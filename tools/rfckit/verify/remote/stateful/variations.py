"""Other arguments for a constructor. There are few enough to try them all, simplest first."""

from __future__ import annotations

import ast
import inspect
import itertools
import random
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from rfckit.verify.remote.docstrings import description, listed_words
from rfckit.verify.remote.stateful.constructions import Construction

_GUESSES = ("0.5", "4", "[2, 5]", "lambda n: 0.9**n")
_MOST_GUESSES, _MIXTURES = 64, 6


def guesses(parameters: Mapping[str, inspect.Parameter]) -> Iterator[Construction]:
    """For a class that no example builds: plain values for the required parameters. Most will be refused."""
    required = [name for name, parameter in parameters.items() if parameter.default is parameter.empty]
    for values in itertools.islice(itertools.product(_GUESSES, repeat=len(required)), _MOST_GUESSES):
        yield Construction(dict(zip(required, values, strict=True)))


def alternatives(
    seed: Construction, parameters: Mapping[str, inspect.Parameter], docstring: str, request: Mapping[str, Any]
) -> dict[str, list[Any]]:
    """For each parameter, other ordinary values. Counts are small, so that a short run passes every boundary."""
    found: dict[str, list[Any]] = {}
    for name, parameter in parameters.items():
        value, domain = _value(seed, parameter), request["domains"].get(name, {})
        if isinstance(value, bool):
            others: Sequence[Any] = [not value]
        elif isinstance(value, str):
            listed = listed_words(f"{parameter.annotation} {description(docstring, name)}")
            others = request.get("choices", {}).get(name) or listed
        elif isinstance(value, int) and value and "float" not in str(parameter.annotation):
            others = [1, 2, 3, 5]
        elif isinstance(value, (int, float)):
            others = [value / 2, 0.3, 0] if value else [2] if "int" in str(parameter.annotation) else [0.1]
        else:
            others = []
        found[name] = [each for each in domain.get("choices", others) if each != value and _is_inside(each, domain)]
    return {name: others for name, others in found.items() if others}


def variations(seed: Construction, others: Mapping[str, Sequence[Any]], seed_number: int) -> Iterator[Construction]:
    """One parameter at a time, then all at once."""
    for name, values in others.items():
        yield from (seed.having(**{name: repr(value)}) for value in values)
    chooser = random.Random(seed_number)
    for _ in range(_MIXTURES):
        yield seed.having(**{name: repr(chooser.choice(values)) for name, values in others.items()})


def misuses(seed: Construction, parameters: Mapping[str, inspect.Parameter]) -> Iterator[Construction]:
    """Numbers that most parameters should refuse: zero, a negative one, a fraction for a count, and text."""
    for name, parameter in parameters.items():
        value = _value(seed, parameter)
        if isinstance(value, (int, float)) and not isinstance(value, bool):
            yield from (seed.having(**{name: each}) for each in ("0", "-1", "2.5", "'1'"))


def _value(seed: Construction, parameter: inspect.Parameter) -> Any:
    try:
        return ast.literal_eval(seed.arguments[parameter.name])
    except KeyError:
        return parameter.default
    except (ValueError, SyntaxError):
        return None


def _is_inside(value: Any, domain: Mapping[str, Any]) -> bool:
    return isinstance(value, str) or bool(domain.get("low", value) <= value <= domain.get("high", value))
