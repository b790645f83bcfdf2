"""What is one project's convention and no law of nature. The values come from profiles/verify/."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from fnmatch import fnmatchcase
from typing import Any, NamedTuple


class Conventions(NamedTuple):
    # Names of parameters, in which `*` stands for anything.
    no_gradient: Sequence[str] = ()  # labels, counts and the like: their values are kept, and no gradient is due
    no_gradient_in_losses: Sequence[str] = ()  # the same, in a call that also has one of `labels`
    labels: Sequence[str] = ()
    updated: Sequence[str] = ()  # tensors that a call may write to
    axis_parameters: Sequence[str] = ()
    keepdim_parameters: Sequence[str] = ()
    dtype_parameters: Sequence[str] = ()
    in_place_parameters: Sequence[str] = ()
    ignored_parameters: Sequence[str] = ()  # never varied
    # Patterns for a docstring, or for the message of an error.
    dynamic_only: Sequence[str] = ()
    uninitialised: Sequence[str] = ()
    about_memory: Sequence[str] = ()  # the result is meant to depend on the layout
    ordered: Sequence[str] = ()  # in a parameter's entry: its values must be in order
    # The other forms of a function.
    receiver: str = ""
    in_place_suffix: str = ""
    layer_modules: Mapping[str, str] = {}

    @classmethod
    def read(cls, table: Mapping[str, Any]) -> Conventions:
        """Keys that are not ours belong to the laws for schedulers and optimizers."""
        return cls(**{name: table[key] for name in cls._fields if (key := name.replace("_", "-")) in table})


def matches(name: str, patterns: Iterable[str]) -> bool:
    return any(fnmatchcase(name, pattern) for pattern in patterns)
