"""Compare Hypothesis with the engine of `rfckit verify` at finding and shrinking an input that kills the process.

Each call that fails stands for a dead process, which costs a fork on a CPU and a new interpreter on a GPU.

Example:
  python tools/benchmarks/shrinking.py
"""

import statistics
import tempfile
import time
from pathlib import Path
from typing import Any

import hypothesis
import numpy as np
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from rfckit.verify.engine import hold_to_laws
from rfckit.workers.model import Device, Job, Outcome
from rfckit.workers.worker import Worker

SEEDS, EXAMPLES = range(10), 300  # about as many cases as the engine makes for one API
# The inputs behind four faults of Paddle, as conditions on `f(x, axis, parts)`.
CONDITIONS = {
    "0-D with axis -1": "x.ndim == 0 and axis == -1",
    "more parts than elements": "x.ndim > 0 and 0 < x.shape[axis] < parts",
    "a leading nan": "x.size > 1 and np.isnan(x.flat[0])",
    "large and negative": "x.size > 0 and -1e4 < x.min() < -89",
}
SOURCE = "import os\nimport numpy as np\ndef f(x, axis=0, parts=2):\n    if {}: os.abort()\n    return x"


def by_hypothesis(condition: str, seed: int) -> tuple[int, float]:
    """The calls that failed, and the CPU seconds that Hypothesis spent on each call."""
    code, outcomes = compile(condition, "<condition>", "eval"), []
    tensors = arrays.arrays(np.float32, arrays.array_shapes(min_dims=0, max_dims=3, min_side=0, max_side=4))

    @hypothesis.seed(seed)
    @hypothesis.settings(max_examples=EXAMPLES, database=None, deadline=None, phases=["generate", "shrink"])  # type: ignore[list-item]
    @hypothesis.given(tensors, st.data())
    def check(x: np.ndarray, data: st.DataObject) -> None:
        rank = max(x.ndim, 1)
        axis, parts = data.draw(st.integers(-rank, rank - 1)), data.draw(st.integers(1, 5))
        outcomes.append(bool(eval(code, {"np": np, "x": x, "axis": axis, "parts": parts})))
        assert not outcomes[-1]

    start = time.process_time()
    try:
        check()
    except AssertionError:
        assert any(outcomes)
    return sum(outcomes), (time.process_time() - start) / len(outcomes)


class CountingWorker(Worker):
    deaths = 0

    def run(self, job: Job) -> Outcome:
        outcome = super().run(job)
        self.deaths += outcome.fault is not None and job.function.endswith(":judge")
        return outcome


def by_the_engine(worker: CountingWorker, folder: Path, condition: str, seed: int) -> int:
    """The processes that died, or 0 if the fault was not found."""
    (path := folder / "reference.py").write_text(SOURCE.format(condition))
    worker.deaths = 0
    request: dict[str, Any] = {"api": "numpy.f", "laws": ["crash"], "seed": seed}
    request["conventions"] = {"axis-parameters": ["axis"]}
    request["examples"] = ["np.f(np.array([[1, 2, 4], [3, 7, 5]], 'float32'))"]
    request["mount"] = [{"path": str(path), "text": path.read_text()}]
    return worker.deaths if hold_to_laws(worker, request)[0]["status"] == "failed" else 0


def summary(deaths: list[int]) -> str:
    found = [each for each in deaths if each]
    return f"found with {len(found)} of {len(deaths)} seeds, {statistics.median(found or [0]):g} deaths"


def main() -> None:
    overheads = []
    with (
        tempfile.TemporaryDirectory() as name,
        CountingWorker(Device("cpu", "cpu", "python", Path(name), "numpy")) as worker,
    ):
        for fault, condition in CONDITIONS.items():
            theirs = [by_hypothesis(condition, seed) for seed in SEEDS]
            ours = [by_the_engine(worker, Path(name), condition, seed) for seed in SEEDS[:3]]
            overheads += [seconds for _, seconds in theirs]
            print(f"{fault}: Hypothesis {summary([deaths for deaths, _ in theirs])}; the engine {summary(ours)}")
    print(f"Hypothesis {hypothesis.__version__} spends {1000 * statistics.median(overheads):.1f} ms on a call")


if __name__ == "__main__":
    main()
