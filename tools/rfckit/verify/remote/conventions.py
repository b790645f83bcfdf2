"""What is one project's convention and no law of nature. The values come from profiles/verify/."""

from __future__ import annotations

from collections.abc import Mapping
from fnmatch import fnmatchcase
from functools import cache
from typing import NamedTuple

Patterns = tuple[str, ...]


class Driver(NamedTuple):
    """How a framework writes the life of one kind of object. Most values are Python.

    In them `it` is the object, `n` the number of the step, and `state` what `save` has given.
    """

    base: str = ""  # the class whose subclasses are of this kind
    apis: Patterns = ()  # the dotted names of further APIs of this kind
    dropped: Patterns = ()  # parameters that are left out of an example's call
    given: Mapping[str, str] = {}  # parameters that get a value of ours
    within: str = ""  # a context manager around each run
    seed: str = ""
    before: str = ""  # statements before the object is built
    step: str = ""  # one step, which appends what it sees to `seen`
    step_arguments: Mapping[str, str] = {}  # for those parameters that the class's `step` has
    save: str = ""
    restore: str = ""
    start_parameter: str = ""  # of the constructor: starts at a later step
    rate_parameter: str = ""  # of a scheduler's constructor: the rate from which it starts
    rate: str = ""  # that rate where the optimizer holds it, for `{rate}` in `before`
    jump_parameter: str = ""  # of `step`: moves to a given step
    uses: Mapping[str, str] = {}  # what the law `behaviour` needs for this kind


class Conventions(NamedTuple):
    # Names of parameters, in which `*` stands for anything.
    no_gradient: Patterns = ()  # labels, counts and the like: their values are kept, and no gradient is due
    no_gradient_in_losses: Patterns = ()  # the same, in a call that also has one of `labels`
    indices: Patterns = ()  # these and `labels` count as `no_gradient` too, and are tried far out of range
    labels: Patterns = ()
    reserved_labels: Patterns = ()  # each names a class that no label may have
    without_gradient: Patterns = ()  # an API with one of these copies or counts, and owes no gradient
    updated: Patterns = ()  # tensors that a call may write to
    optional_tensors: Patterns = ()  # are tensors even where no type is stated
    probabilities: Patterns = ()  # tensors with values from 0 to 1
    positive: Patterns = ()
    axis_parameters: Patterns = ()
    permutations: Patterns = ()
    shapes: Patterns = ()  # lists of lengths
    keepdim_parameters: Patterns = ()
    dtype_parameters: Patterns = ()
    out_parameters: Patterns = ()  # take the tensor that the result is written to
    in_place_parameters: Patterns = ()  # flags that ask a call to write to its input, and operands that it may write to
    seed_parameters: Patterns = ()  # never varied; the law `seed` sets them
    ignored_parameters: Patterns = ()  # never varied
    # Patterns for a docstring, or for the message of an error.
    dynamic_only: Patterns = ()
    uninitialised: Patterns = ()
    about_memory: Patterns = ()  # the result is meant to depend on the layout
    no_backward: Patterns = ()
    modifies: Patterns = ()  # in a parameter's entry: with it, the call writes to an input
    ordered: Patterns = ()  # in a parameter's entry: its values must be in order
    alias: str = ""  # in a parameter's entry: another keyword for it follows. It comes from the vocabulary
    dtype_spellings: Mapping[str, str] = {}  # what a docstring means by the name of a dtype
    # The other forms of a function.
    receiver: str = ""
    in_place_suffix: str = ""
    layer_modules: Mapping[str, str] = {}
    # What this library calls the members of our objects, such as a distribution's `.log_prob()`.
    members: Mapping[str, list[str]] = {}
    dense_modules: Mapping[str, str] = {}  # where the namesakes of sparse functions are
    # How to build and step each kind of object that has a state.
    drivers: Mapping[str, Driver] = {}


@cache
def matches(name: str, patterns: Patterns) -> bool:
    return any(fnmatchcase(name, pattern) for pattern in patterns)
