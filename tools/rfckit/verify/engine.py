"""Holds one API to the laws on one worker: starts the jobs of `remote`, and starts them again after a crash."""

import ast
import itertools
import json
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from rfckit.errors import RfckitError
from rfckit.workers.model import Job, Limits, Outcome
from rfckit.workers.worker import Worker

_REMOTE = "rfckit.verify.remote"
_NAMES = ("crash", "static", "gradient", "dtype", "precision", "shape", "forms", "device", "oracle", "shipped")
_MOST_PROCESSES = 80
_MOST_FAULTS = 3  # `crash` can have more, since it gets the deaths that other laws meet
_CHECKS_IN_A_JOB = 40  # its time limit, in those of one check


def _page(law: str) -> str:
    """The law's docstring, read from its source because importing it needs NumPy."""
    module = ast.parse((Path(__file__).parent / "remote" / "laws" / f"{law}.py").read_text("utf-8"))
    return next(
        ast.get_docstring(node) or "" for node in module.body if isinstance(node, ast.FunctionDef) and node.name == law
    )


LAWS = {name: _page(name) for name in _NAMES}


def hold_to_laws(worker: Worker, request: Mapping[str, Any]) -> list[dict[str, Any]]:
    """A result for each law that `request` asks for. Only its `api` is required.

    api: the dotted name of a function, method or class.
    examples: Python sources whose calls serve as inputs, beside those in the docstring.
    mount, proposed: the reference implementation, as for `mount`.
    against: "shipped" to test the shipped API although there is a reference.
    laws, seed, limits: which laws; the seed of the variations; the fields of `Limits`, with the seconds for one check.
    dtypes, choices, dynamic_only: what the RFC promises: the first tensor's dtypes, and values for each parameter.
    defaults: those of the RFC's signature, as source.
    finite_gradients, half_everywhere: the promises of `ApiNotes`.
    domains: for a parameter, any of "low", "high" and "choices".
    oracle, oracle_python: an expression, and the interpreter for it if the worker's lacks its packages.
    conventions: the table that `Conventions` reads.
    keep: how many passing cases of each law to return as code.

    A result has law, status, cases, reason, reproducer, `faults` (a reason and a reproducer for each cause), `kept`
    (a name and code for each case), and the `files` that the jobs read. It is `broken` if the reference does not load.
    """
    with tempfile.TemporaryDirectory(prefix="rfckit-verify-", ignore_cleanup_errors=True) as folder:
        run = _Examination(worker, request, Path(folder))
        results = run.results()
    return [result | {"files": sorted(run.files)} for result in results]


class _Examination:
    def __init__(self, worker: Worker, request: Mapping[str, Any], folder: Path) -> None:
        self.worker, self.folder = worker, folder
        self.limits = Limits(*request.get("limits", ()))
        self.laws = [name for name in LAWS if name in (request.get("laws") or LAWS)]
        self.payload = {**request, "laws": self.laws, "folder": str(folder), "seconds": self.limits.seconds}
        self.files: set[str] = set()

    def results(self) -> list[dict[str, Any]]:
        if cause := self._record():
            return self._all("failed", f"the reference implementation {cause}", broken=True)
        if reason := self.payload["obstacle"]:
            return self._all("skipped", reason)
        found = self._judge()
        if isinstance(found, str):
            return self._all("skipped", found)
        results = {each["law"]: self._confirmed(each) for each in found}
        return [results[name] for name in self.laws]

    def _job(self, function: str, checks: int, **more: object) -> Outcome:
        limits = self.limits._replace(seconds=checks * self.limits.seconds)
        outcome = self.worker.run(Job(f"{_REMOTE}.{function}", self.payload | more, limits))
        self.files.update(outcome.files)
        return outcome

    def _record(self) -> str | None:
        """Returns the cause if the reference implementation does not load."""
        first = 0
        while True:
            outcome = self._job("recording.job:record", 4, first_example=first)
            if not outcome.values:
                if not self.payload.get("mount"):
                    raise self._error(outcome)
                return outcome.fault
            self.payload |= outcome.values[0]
            if outcome.fault is None or "example" not in outcome.values[-1]:
                return None
            first = outcome.values[-1]["example"] + 1

    def _judge(self) -> Any:
        previous = None
        for number in range(1, _MOST_PROCESSES + 1):
            outcome = self._job("job:judge", _CHECKS_IN_A_JOB, is_last_process=number == _MOST_PROCESSES)
            if outcome.values:
                return outcome.values[0]
            if (outcome.fault or "").startswith("raised") and outcome.fault == previous:
                break  # one such error may come of damaged memory, but not two that are the same
            previous = outcome.fault
            if outcome.fault != "exited with status 75":  # which asks for a process with a sound device
                with (self.folder / "journal").open("a", encoding="utf-8") as journal:
                    journal.write(f"{json.dumps(self._cause(outcome))}\n")
        raise self._error(outcome)

    def _cause(self, outcome: Outcome) -> str:
        is_timer = outcome.fault in ("crashed with SIGPROF", "crashed with SIGALRM") or "Timeout (" in outcome.output
        return f"ran for more than {self.limits.seconds:g} s" if is_timer else str(outcome.fault)

    def _confirmed(self, found: dict[str, Any]) -> dict[str, Any]:
        """The result, with only those faults whose script fails in a new process too."""
        recurring = itertools.islice(filter(self._recurs, found["faults"]), _MOST_FAULTS)
        faults = [{"reason": each["text"], "reproducer": each["script"]} for each in recurring]
        result = _result(found["law"], "passed", "; ".join(found["unavailable"]))
        result |= {"cases": found["cases"], "kept": found["kept"]}
        if faults:
            return result | {"status": "failed", "faults": faults, **faults[0]}
        if seen := next((each["text"] for each in found["faults"] if not each["is_suspicion"]), None):
            return result | {"status": "skipped", "reason": f"a new process did not repeat this: {seen}"}
        return result | {"status": "skipped", "reason": found["doubt"]} if found["doubt"] else result

    def _recurs(self, fault: dict[str, str]) -> bool:
        outcome = self._job("job:reproduce", _CHECKS_IN_A_JOB, fault=fault)
        return any(outcome.values) or (outcome.fault or "").startswith(("crashed", "exited"))

    def _all(self, status: str, reason: str, **more: object) -> list[dict[str, Any]]:
        return [_result(name, status, reason) | more for name in self.laws]

    def _error(self, outcome: Outcome) -> RfckitError:
        return RfckitError(
            f"cannot verify {self.payload['api']}: its job {outcome.fault}\n{outcome.output[-1500:]}".strip()
        )


def _result(law: str, status: str, reason: str) -> dict[str, Any]:
    return {"law": law, "status": status, "cases": 0, "reason": reason, "reproducer": None, "faults": [], "kept": []}
