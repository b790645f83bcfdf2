"""Calls for an API without a usable example, from the examples of its siblings or of its counterpart."""

from __future__ import annotations

import difflib
import inspect
import itertools
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from rfckit.examples.remote.names import example_globals
from rfckit.verify.model import Request
from rfckit.verify.remote.cases import Array, Case
from rfckit.verify.remote.docstrings import example_source
from rfckit.verify.remote.examiner import Examiner
from rfckit.verify.remote.inputs.binding import as_array, required_of, signature, without_first
from rfckit.verify.remote.journal import append, entries_of
from rfckit.verify.remote.peers.channel import ask
from rfckit.verify.remote.recording.calls import Recorded, Recorder
from rfckit.verify.remote.recording.examples import run_example
from rfckit.verify.remote.recording.values import Passed, Values
from rfckit.workers.remote.frameworks.base import Framework
from rfckit.workers.remote.mount import resolve

_FILE, _MOST_SIBLINGS, _MOST_CALLS = "borrowed", 3, 12


def sibling_examples(request: Request, values: Values, examples: Sequence[str], folder: Path) -> Iterator[str]:
    """Yields examples for the recording job to run. Their calls of a sibling are kept as calls of the API."""
    target, count = resolve(request.api), itertools.count()

    def keep(sibling: Any, call: Recorded) -> None:
        if next(count) < _MOST_SIBLINGS * _MOST_CALLS:
            built = _by_name(call.constructor, _names(sibling)) if call.constructor else {}
            own = _by_name(call.passed, _names(sibling, call.member))
            append(folder / _FILE, _as_call_of(target, call.member, built, own))

    def sources(name: str) -> list[str]:
        documented = example_source(inspect.getdoc(resolve(name)) or "")
        return [source for source in (*examples, documented) if name.rpartition(".")[2] in source]

    for name in itertools.islice(filter(sources, _siblings(request)), _MOST_SIBLINGS):
        Recorder(values, partial(keep, resolve(name))).watch(name, is_stepped=False)
        yield from sources(name)


def calls_of_siblings(folder: Path) -> Iterator[Recorded]:
    return entries_of(folder / _FILE)


def calls_of_counterparts(examiner: Examiner) -> Iterator[Recorded]:
    target, pairings = examiner.subject.target, examiner.subject.request.pairings
    for pairing in (next(group) for _, group in itertools.groupby(pairings, lambda pairing: pairing.counterpart)):
        question = partial(ask, library=pairing.library, question=_ExampleCalls(pairing.counterpart))
        calls = examiner.inspect(f"examples of {pairing.counterpart}", Case((), {}, {}), question)
        for call in calls if isinstance(calls, list) else ():
            given = _by_name(call.constructor or call.passed, [param.name for param in pairing.theirs])
            paired = {ours: given[theirs] for ours, theirs in pairing.names.items() if theirs in given}
            if call.constructor:
                yield _as_call_of(target, call.member, paired, _by_name(call.passed, _names(target, call.member)))
            else:
                first = {param.name: as_array(paired[param.name]) for param in pairing.ours[:1] if param.name in paired}
                yield _as_call_of(target, "", {}, paired | first)


class _ExampleCalls(NamedTuple):
    """A question for the counterpart's library: the calls that the examples in the docstring of `api` make."""

    api: str

    def answer(self, framework: Framework) -> list[Recorded]:
        calls: list[Recorded] = []
        (owner, _, last), target = self.api.rpartition("."), resolve(self.api)
        framework = framework if framework.name == self.api.partition(".")[0] else Framework("", "cpu")
        values, source = Values(framework, {}), example_source(inspect.getdoc(target) or "")
        scope = {"np": np, last: target} | example_globals(framework, getattr(target, "__module__", None) or "")
        Recorder(values, calls.append).watch(self.api, is_stepped=False)
        framework.seed(0)
        list(run_example(source, scope, values))
        if resolve(self.api) is not target:  # the library may be in use in this process
            setattr(resolve(owner), last, target)
        return calls[:_MOST_CALLS]


def _as_call_of(target: Any, member: str, built: Mapping[str, Any], own: Mapping[str, Any]) -> Recorded:
    """`built` are a constructor's arguments and `own` those of the call. A Layer and its function share both."""
    if not inspect.isclass(target):
        return Recorded(_passed(signature(target), {**own, **built}))
    member = member or "()"
    constructor = _passed(signature(target), built or own)
    return Recorded(_passed(_signature_of(target, member), own), member, constructor)


def _siblings(request: Request) -> Iterator[str]:
    """The function of a Layer or the Layer of a function; then neighbours with all its required parameters."""
    (owner, _, last), target = request.api.rpartition("."), resolve(request.api)
    for home in (home for pair in request.conventions.layer_modules.items() if owner in pair for home in pair):
        yield from (f"{home}.{name}" for name in dir(resolve(home)) if home != owner and _plain(name) == _plain(last))
    required, is_class = {parameter.name for parameter in required_of(signature(target))}, inspect.isclass(target)
    public = [name for name in dir(resolve(owner)) if name != last and not name.startswith("_")]
    for name in difflib.get_close_matches(last, public, len(public) + 1, 0) if required or is_class else ():
        other = resolve(f"{owner}.{name}")
        if callable(other) and inspect.isclass(other) == is_class and required <= set(_names(other)):
            yield f"{owner}.{name}"


def _passed(declared: inspect.Signature, given: Mapping[str, Any]) -> Passed:
    """Each parameter takes its namesake. A required one without a namesake takes the next tensor that is left."""
    spare = [value for name, value in given.items() if name not in declared.parameters and isinstance(value, Array)]
    arguments = {}
    for name, parameter in declared.parameters.items():
        if name in given or (spare and parameter in required_of(declared)):
            arguments[name] = given[name] if name in given else spare.pop(0)
    bound = inspect.BoundArguments(declared, arguments)
    return Passed(bound.args, bound.kwargs)


def _by_name(passed: Passed, names: Sequence[str]) -> dict[str, Any]:
    return dict(zip(names, passed.args, strict=False)) | passed.kwargs


def _names(target: Any, member: str = "") -> list[str]:
    return list((_signature_of(target, member) if member else signature(target)).parameters)


def _signature_of(cls: Any, member: str) -> inspect.Signature:
    return without_first(signature(getattr(cls, member.strip(".()") or "forward", cls.__call__)))


def _plain(name: str) -> str:
    return name.replace("_", "").lower()
