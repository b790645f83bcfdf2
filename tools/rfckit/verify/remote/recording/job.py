"""The job that records calls. The laws run in another process, so that no example can change a verdict."""

from __future__ import annotations

import dataclasses
import inspect
import itertools
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from rfckit.examples.remote.names import example_globals
from rfckit.reasons import Reason, because
from rfckit.verify import registry
from rfckit.verify.model import Request, Survey, read_input
from rfckit.verify.remote.conventions import Conventions
from rfckit.verify.remote.docstrings import example_source
from rfckit.verify.remote.inputs.borrowing import sibling_examples
from rfckit.verify.remote.journal import append, entries_of
from rfckit.verify.remote.literals import parts_of
from rfckit.verify.remote.quiet import silenced
from rfckit.verify.remote.recording.calls import Recorded, Recorder
from rfckit.verify.remote.recording.examples import run_example
from rfckit.verify.remote.recording.survey import survey_code, survey_shipped
from rfckit.verify.remote.recording.values import Values
from rfckit.workers.remote.frameworks.base import Framework
from rfckit.workers.remote.mount import resolve

_CALLS, _STARTED, _MOST_CALLS = "calls", "started", 40  # the most for each example


def record(folder: str, framework: Framework) -> Iterator[dict[str, Any]]:
    """Yields a `Survey` of the shipped API, and with the RFC's code a second one. Then it runs the examples.

    After an example that has killed the process, the next job goes on with the one after it.
    """
    request: Request = read_input(folder)
    registry.load(request.plug_ins)
    with silenced():
        names = [request.api, *_other_forms(request.api, request.conventions)]
        documented = [resolve(name) for name in names]
        yield dataclasses.asdict(survey := survey_shipped(request))
        if request.code:
            yield dataclasses.asdict(survey := survey_code(request, survey))
        if framework.idioms and not survey.problem and (survey.is_shipped or request.tests_code):
            documented += [resolve(name) for name in names if name in survey.references]
            _run_examples(
                request, survey, names, [api for api in documented if api is not None], framework, Path(folder)
            )


def _run_examples(
    request: Request, survey: Survey, names: list[str], documented: list[Any], framework: Framework, folder: Path
) -> None:
    examples = [*request.examples, *request.promises.examples]
    examples += [example_source(request.docstring or inspect.getdoc(api) or "") for api in documented]
    kept: list[Recorded] = []

    def keep(call: Recorded) -> None:
        if len(kept) < _MOST_CALLS:
            kept.append(call)
            append(folder / _CALLS, call)

    is_stepped, last = registry.KINDS[survey.kind].is_stepped, request.api.rpartition(".")[2]
    values = Values(framework, {resolve(api): name for api, name in survey.references.items() if request.tests_code})
    recorder = Recorder(values, keep)
    for name in names:
        recorder.watch(name, is_stepped=is_stepped)
    home = "" if request.code else getattr(documented[0], "__module__", None) or ""
    # One scope serves all, since an RFC's later examples build on its earlier ones.
    scope = {
        "np": np,
        "as_tensor": framework.tensor,
        **example_globals(framework, home * bool(resolve(home)), request.import_names),
    }
    scope |= {"__name__": "__main__"} | ({last: resolve(request.api)} if request.api in survey.references else {})
    done = len(list(entries_of(folder / _STARTED)))

    def sources() -> Iterator[str]:
        yield from dict.fromkeys(examples)
        if not (is_stepped or any(Reason not in map(type, parts_of(call)) for call in read_calls(folder))):
            yield from sibling_examples(request, values, examples, folder)

    for source in itertools.islice(sources(), done, None):
        append(folder / _STARTED, None)
        kept.clear()
        framework.reset()
        framework.seed(0)
        np.random.seed(0)
        errors = list(run_example(f"{request.setup}\n{source}", scope, values, last * is_stepped))
        if errors and not kept and source in examples:
            append(folder / _CALLS, because("example-raises", error=errors[0].with_place))


def read_calls(folder: Path) -> list[Recorded | Reason]:
    """What the recording jobs have kept: calls, and why an example made none."""
    return list(entries_of(folder / _CALLS))


def _other_forms(api: str, conventions: Conventions) -> list[str]:
    """The other forms of `api`, whose calls it can use too: `paddle.f` for `paddle.Tensor.f` and for `paddle.f_`."""
    owner, _, last = api.rpartition(".")
    package = api.partition(".")[0]
    owners = [owner]
    if conventions.receiver and owner in (package, conventions.receiver):
        owners = [package, conventions.receiver]
    lasts = dict.fromkeys([last, last.removesuffix(conventions.in_place_suffix)])
    return [name for home in owners for ending in lasts if (name := f"{home}.{ending}") != api]
