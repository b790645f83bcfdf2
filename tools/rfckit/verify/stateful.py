"""Holds a scheduler, an optimizer or a Layer to the laws about state. The laws are in `remote/stateful`."""

from typing import Any

from rfckit.workers.model import Job, Limits
from rfckit.workers.worker import Worker

_MOST_CRASHES = 3
_CASES_OF_TIME = 20  # a job's limit, in limits of one case


def hold_stateful_to_laws(worker: Worker, request: dict[str, Any]) -> dict[str, dict[str, Any]]:
    """Results as the engine gives them, by law. After a case that kills the process, a new job leaves that case out."""
    seconds, memory, output = request["limits"]
    limits = Limits(seconds * _CASES_OF_TIME, memory, output)
    crashes: list[dict[str, Any]] = []
    found: dict[str, dict[str, Any]] = {}
    files: set[str] = set()
    for _ in range(_MOST_CRASHES):
        payload = request | {"done": list(found), "left_out": [crash["call"] for crash in crashes]}
        outcome = worker.run(Job("rfckit.verify.remote.stateful.job:run", payload, limits))
        files.update(outcome.files)
        found |= {value["law"]: value for value in outcome.values if "status" in value}
        if not outcome.fault:
            break
        last = next((value for value in reversed(outcome.values) if "script" in value), {"call": request["api"]})
        hangs = outcome.fault.startswith(("crashed with SIGPROF", "timed out")) or "Timeout (" in outcome.output
        reason = f"{last['call']} {f'does not end within {seconds:g} s' if hangs else outcome.fault}"
        crashes.append({"call": last["call"], "reason": reason, "reproducer": last.get("script")})
        if hangs:
            break
    else:
        found.pop("crash", None)
    if crashes:
        for law in {"resume"} & set(request["laws"]) - set(found):
            found[law] = {"status": "skipped", "reason": "its cases kill or hang the process"}
        law = "crash" if "crash" in request["laws"] else request["laws"][0]
        found[law] = {"status": "failed", "cases": len(crashes), **crashes[0]}
    return {law: result | {"files": sorted(files)} for law, result in found.items()}
