"""Fills one row of the matrix: one API on one device."""

import re
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from rfckit.dependencies import RecordingTree
from rfckit.documents.tree import DiskTree
from rfckit.errors import RfckitError
from rfckit.examples.results import Against
from rfckit.verify import engine
from rfckit.verify.conventions import load_conventions
from rfckit.verify.known import with_known_failures
from rfckit.verify.laws import LAWS
from rfckit.verify.results import LawFault, LawResult, NamedCase, Tested
from rfckit.verify.stateful import hold_stateful_to_laws
from rfckit.verify.targets import Target
from rfckit.workers.devices import interpreter_path
from rfckit.workers.model import Job, Limits
from rfckit.workers.mounting import implementation_payload
from rfckit.workers.worker import Worker

Found = dict[str, dict[str, Any]]  # the engine's result for each law
# Skips that are the author's to mend: the oracle judges no case, or the reference raises on every example.
_USELESS_ORACLE = re.compile(
    r"no valid input: the oracle (?:does not use|raises (?!ModuleNotFound|\w+: .* no answer))"
    r"|it is random|its result is no tensor"
)
_REFUSES_EXAMPLES = "no valid input: on the calls in the examples"
_DRAFT_NOTE = "the RFC has no `Reference` row, so the code in its design was tried"
_RESUME_NOTE = "; that code gives `resume` nothing to judge, so this law was tried on the shipped API"


class VerifyOptions(NamedTuple):
    against: Against = "reference"
    laws: tuple[str, ...] = tuple(LAWS)
    seed: int = 0
    keep: int = 0  # how many of the cases that pass to return for each law


class _Survey(msgspec.Struct):
    """What the job `survey.describe` has found."""

    is_shipped: bool = False
    problem: str = ""  # why the code that stands in for the API cannot be used
    kind: str = ""  # of a stateful class, such as "scheduler"
    parameters: list[str] | None = None
    loading: tuple[str, ...] = ()  # the lines with which a script loads that code
    own_name: str = ""  # what they call the API


def verify_api(target: Target, worker: Worker, options: VerifyOptions) -> list[LawResult]:
    """One result for each law. Raises `RfckitError` if the device does not work, or the notes do not fit the API."""
    tree = RecordingTree(DiskTree(), target.project.root)
    tree.note(part.source.path for part in target.parts if part.block is None)
    tested, note, found = _choose_and_run(target, worker, options, tree)
    tree.note(Path(file) for each in found.values() for file in each.get("files", ()))
    digest, record, results = target.digest, tree.record(), []
    for law in options.laws:
        each = found[law]
        result = LawResult(
            *(target.path, target.api, law, worker.device.name),
            *(each["status"], each.get("cases", 0), each.get("reason") or None, each.get("reproducer")),
            *(each.get("tested", tested), target.line, note),
            other_faults=msgspec.convert(each.get("faults", [])[1:], tuple[LawFault, ...]),
            kept=msgspec.convert(each.get("kept", []), tuple[NamedCase, ...]),
            digest=digest,
            dependencies=record,
        )
        results.append(result if each.get("broken") else with_known_failures(result, target.notes, worker.device))
    return results


def _choose_and_run(
    target: Target, worker: Worker, options: VerifyOptions, tree: RecordingTree
) -> tuple[Tested, str, Found]:
    """A reference implementation is never replaced by the shipped API. A draft that does not run is, with a note."""
    request, note = _request(target, options), ""
    survey = _survey(request, worker, tree)
    wants_own = options.against == "reference" and bool(target.parts)
    problem = survey.problem
    if wants_own and not problem:
        found = _run_laws(request, survey, worker)
        reasons = (each.get("reason", "") for each in found.values())
        problem = next((reason.partition(": ")[2] for reason in reasons if reason.startswith(_REFUSES_EXAMPLES)), "")
        if not problem:
            return _of_draft(request, survey, worker, found) if target.is_draft else ("reference", "", found)
    if problem and wants_own and not target.is_draft:
        return "reference", "", _unusable(options, problem)
    if problem:
        whose = "the code in the design" if target.is_draft else "the reference implementation"
        request, note = request | {"mount": []}, f"{whose} is left out: {problem}"
    if not survey.is_shipped and (name := target.released_as()) not in (None, target.api):
        request, note = request | {"api": name, "mount": []}, f"it has shipped as {name}"
        survey = _survey(request, worker, tree)
    if not survey.is_shipped:
        absent = "has not shipped" if options.against == "shipped" else "has no implementation yet"
        return "shipped", note, _skipped(options.laws, f"{target.api} {absent}")
    return "shipped", note, _run_laws(request | {"against": "shipped"}, survey, worker)


def _of_draft(request: dict[str, Any], survey: _Survey, worker: Worker, found: Found) -> tuple[Tested, str, Found]:
    """Where a draft is too bare to be resumed, the class that shipped from it is, since that is what people use."""
    if survey.kind and survey.is_shipped and found.get("resume", {}).get("status") == "skipped":
        shipped = _run_laws(request | {"against": "shipped", "laws": ["resume"]}, survey, worker)["resume"]
        if shipped["status"] != "skipped":
            return "design", _DRAFT_NOTE + _RESUME_NOTE, found | {"resume": shipped | {"tested": "shipped"}}
    return "design", _DRAFT_NOTE, found


def _request(target: Target, options: VerifyOptions) -> dict[str, Any]:
    """The argument of `engine.hold_to_laws`."""
    project, notes, limits = target.project, target.notes, target.project.settings.doctest
    interpreters = project.settings.bench.interpreters
    needed = (name for name in re.findall(r"\b(\w+)\.", notes.oracle or "") if name != project.profile.package)
    python = next((interpreters[name] for name in needed if name in interpreters), None)
    return {
        **target.promises,
        **options._asdict(),
        "api": target.api,
        "examples": [*notes.examples, *target.promises.get("examples", ())],
        "has_own_examples": bool(notes.examples),
        "mount": [implementation_payload(part) for part in target.parts],
        "proposed": target.proposed,
        "draft": target.is_draft,
        "oracle": notes.oracle and notes.oracle.strip(),
        "oracle_python": interpreter_path(python, project.root),
        "domains": msgspec.to_builtins(notes.domain),
        "finite_gradients": notes.finite_gradients,
        "half_everywhere": notes.half_everywhere,
        "conventions": load_conventions(project),
        "limits": [limits.timeout, limits.memory_limit, limits.output_limit],
    }


def _survey(request: dict[str, Any], worker: Worker, tree: RecordingTree) -> _Survey:
    outcome = worker.run(Job("rfckit.verify.remote.survey:describe", request, Limits(*request["limits"])))
    tree.note(map(Path, outcome.files))
    found = {key: value for part in outcome.values for key, value in part.items()}
    if outcome.fault:
        found["problem"] = f"loading it {outcome.fault}".partition("\n")[0]
    return msgspec.convert(found, _Survey)


def _run_laws(request: dict[str, Any], survey: _Survey, worker: Worker) -> Found:
    """A scheduler or an optimizer has laws of its own. A Layer has both those and the laws of a function."""
    laws = request["laws"]
    unknown = [name for name in request["domains"] if survey.parameters is not None and name not in survey.parameters]
    if unknown:
        raise RfckitError(f"{request['api']}: `domain` names `{unknown[0]}`, which is none of its parameters")
    found = _skipped(laws, f"does not apply to {survey.kind}s" if survey.kind else "applies to objects with a state")
    kind = request["conventions"]["stateful"].get(survey.kind)
    if (not kind or kind.get("is-called")) and (wanted := [law for law in laws if law in engine.LAWS]):
        found |= {each["law"]: each for each in engine.hold_to_laws(worker, request | {"laws": wanted})}
    if request["has_own_examples"] and any(each.get("reason") == "no example calls it" for each in found.values()):
        raise RfckitError(f"{request['api']}: `examples` never calls it; does one of its statements raise?")
    if _USELESS_ORACLE.match(reason := found.get("oracle", {}).get("reason", "")):
        found["oracle"] |= {"status": "failed", "reason": f"the oracle can judge no case: {reason}", "broken": True}
    if kind:
        about_state = hold_stateful_to_laws(worker, request | msgspec.structs.asdict(survey))
        found |= {law: each for law, each in about_state.items() if found[law]["status"] != "failed"}
    return found


def _skipped(laws: tuple[str, ...], reason: str) -> Found:
    return {law: {"status": "skipped", "reason": reason} for law in laws}


def _unusable(options: VerifyOptions, problem: str) -> Found:
    """One cause is reported once, so only the first law fails."""
    failure = {"status": "failed", "reason": f"cannot use the reference implementation: {problem}", "broken": True}
    return _skipped(options.laws, "the reference implementation cannot be used") | {options.laws[0]: failure}
