"""The job that records. It is apart from the one that judges, so that no example can change a verdict."""

from __future__ import annotations

import inspect
import pickle
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from rfckit.verify.remote.conventions import Conventions
from rfckit.verify.remote.docstrings import example_source
from rfckit.verify.remote.recording.calls import Recorded, Recorder
from rfckit.verify.remote.recording.examples import run_example
from rfckit.verify.remote.recording.reference import loading_lines, reference_name
from rfckit.workers.remote.frameworks.base import Framework
from rfckit.workers.remote.mount import mount, resolve

_CALLS, _MOST_CALLS = "calls", 40  # for each example


def record(payload: dict[str, Any], framework: Framework) -> Iterator[dict[str, Any]]:
    """Yields how to load the reference, then the number of each example before it runs.

    After an example that has killed the process, the next job starts at `payload["first_example"]`.
    """
    warnings.simplefilter("ignore")
    api = payload["api"]
    names = [api, *_relatives(api, Conventions.read(payload.get("conventions", {})))]
    docstrings = [inspect.getdoc(resolve(name)) for name in names if resolve(name) is not None]
    parts = payload.get("mount") or []
    shipped = mount(parts, payload.get("proposed") or [api])
    is_shipped = callable(shipped[api] if api in shipped else resolve(api))
    obstacle = ""
    if framework.idioms is None:
        obstacle = f"the laws cannot be written for {framework.name}"
    elif not is_shipped and (api not in shipped or payload.get("against") == "shipped"):
        obstacle = "it has not shipped" + ("" if api in shipped else ", and has no reference implementation")
    yield {
        "loading": loading_lines(parts, shipped, api),
        "references": {name: reference_name(name) for name in shipped},
        "is_shipped": is_shipped,
        "obstacle": obstacle,
    }
    if obstacle:
        return
    docstrings += [inspect.getdoc(resolve(name)) for name in names if name in shipped]
    examples = [*payload.get("examples", ()), *(example_source(each or "") for each in docstrings)]
    kept: list[Recorded | str] = []

    def keep(call: Recorded | str) -> None:
        if len(kept) < _MOST_CALLS:
            kept.append(call)
            with Path(payload["folder"], _CALLS).open("ab") as file:
                pickle.dump(call, file)

    recorder = Recorder(framework, keep)
    for name in names:
        recorder.watch(name)
    usual = {"np": np, "as_tensor": framework.tensor, **(framework.usual_names() if framework.module else {})}
    usual |= {api.rpartition(".")[2]: resolve(api)} if api in shipped else {}
    scope = {"__name__": "__main__", **usual}  # shared, since an RFC's later examples build on its earlier ones
    for number, source in list(enumerate(dict.fromkeys(examples)))[payload["first_example"] :]:
        yield {"example": number}
        kept.clear()
        framework.reset()
        framework.seed(0)
        np.random.seed(0)
        run_example(source, scope)


def read_calls(folder: Path) -> list[Recorded | str]:
    """What the recording jobs have kept: calls, and the reasons why others could not be kept."""
    calls = []
    if (path := folder / _CALLS).exists():
        with path.open("rb") as file:
            while file.peek(1):
                calls.append(pickle.load(file))
    return calls


def _relatives(api: str, conventions: Conventions) -> list[str]:
    """The other forms of `api`, whose calls serve for it too: `paddle.f` for `paddle.Tensor.f` and for `paddle.f_`."""
    owner, _, last = api.rpartition(".")
    package = api.partition(".")[0]
    owners = [owner]
    if conventions.receiver and owner in (package, conventions.receiver):
        owners = [package, conventions.receiver]
    lasts = dict.fromkeys([last, last.removesuffix(conventions.in_place_suffix)])
    return [name for each in owners for ending in lasts if (name := f"{each}.{ending}") != api]
