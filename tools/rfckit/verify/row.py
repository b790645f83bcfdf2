"""Fills one row of the matrix: one API on one device."""

import contextlib
import re
import sys
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import msgspec

from rfckit.dependencies import RecordingTree
from rfckit.documents.tree import DiskTree
from rfckit.errors import RfckitError, error_at
from rfckit.examples.results import Against
from rfckit.reasons import Reason, because
from rfckit.reports.words import words
from rfckit.verify.cells import filled, with_known_failures, with_note
from rfckit.verify.conventions import conventions_of, load_conventions
from rfckit.verify.counterparts import is_also_a_method, pairings_for, why_none
from rfckit.verify.libraries import Libraries, serving, slow_imports
from rfckit.verify.model import USELESS_ORACLE, Difference, Domain, Fault, Judgement, OwnCode, Request, Tally
from rfckit.verify.notes import check_keys
from rfckit.verify.pairings import Comparison
from rfckit.verify.registry import law_names, plug_in_modules
from rfckit.verify.results import LawResult, Tested
from rfckit.verify.runner import Runner
from rfckit.verify.targets import Target
from rfckit.workers.devices import framework_of
from rfckit.workers.model import Limits
from rfckit.workers.mounting import implementation_payload
from rfckit.workers.worker import Worker

_NO_CALL = ("no-example", "example-raises")


class VerifyOptions(NamedTuple):
    against: Against = "reference"
    laws: tuple[str, ...] = ()  # none stands for all
    seed: int = 0
    keep: int = 0  # how many of the cases that pass to return for each law
    tries_forms: bool = False  # each way to write the counterpart's call
    counterpart: str | None = None  # in place of the one that the notes state, or that would be found
    finds_all: bool = False  # and not only three faults of a law: where runs are compared, old faults would hide new
    uses_cache: bool = False
    is_base: bool = False  # it compares with a target's `answers`, where any other run saves them


class _Verdict(NamedTuple):
    tally: Tally
    tested: Tested
    note: Reason | None = None


def verify_api(
    target: Target, worker: Worker, options: VerifyOptions, libraries: Libraries | None = None
) -> list[LawResult]:
    """One result for each law. Raises `RfckitError` if the device does not work, or the notes do not fit the API."""
    if options.counterpart:
        target = replace(target, notes=msgspec.structs.replace(target.notes, counterpart=options.counterpart))
    settings = target.project.settings.doctest
    limits = Limits(settings.timeout, settings.memory_limit, settings.output_limit)
    with Runner(worker, limits) as runner, contextlib.nullcontext(libraries) if libraries else Libraries() as others:
        verdicts = (row := _Row(target, runner, others)).verdicts(_request(target, options))
    tree = RecordingTree(DiskTree(), target.project.root)
    tree.note([*(part.source.path for part in target.parts if part.block is None), *map(Path, runner.files)])
    digest, record, results = target.digest, tree.record(), []
    for tally, tested, note in verdicts:
        blank = LawResult(target.path, target.api, tally.law, worker.device.name, "skipped", 0, None, None, tested)
        blank = msgspec.structs.replace(blank, line=target.line, digest=digest, dependencies=record)
        cell = with_note(filled(blank, tally), note)
        if (found := row.comparison) and found.is_confirmed:
            cell = msgspec.structs.replace(cell, counterpart=found.pairing.counterpart)
        if found and tally.law == "counterpart":
            cell = msgspec.structs.replace(cell, counterpart=found.pairing.counterpart, comparison=found)
        results.append(cell if tally.is_broken else with_known_failures(cell, target.notes, worker.device))
    return [msgspec.structs.replace(results[0], differences=row.differences), *results[1:]]


class _Row:
    def __init__(self, target: Target, runner: Runner, libraries: Libraries) -> None:
        self.target, self.runner, self.libraries = target, runner, libraries
        self.comparison: Comparison | None = None
        self.differences: tuple[Difference, ...] = ()

    def verdicts(self, request: Request) -> list[_Verdict]:
        """The shipped API never replaces a reference. It replaces a sketch that does not run, with a note."""
        request, is_sketch = self.runner.survey(request), self.target.is_draft
        problem = request.survey.problem
        if request.tests_code and not problem:
            judgement = self._judge(request)
            if not (judgement.obstacle and judgement.obstacle.code == "refuses-examples"):
                tallies = self._tallies(request, judgement)
                if is_sketch:
                    return self._of_sketch(request, tallies)
                return [_Verdict(tally, "reference") for tally in tallies]
            problem = judgement.obstacle
        if problem and request.tests_code and not is_sketch:  # one cause is reported once, so only the first law fails
            tallies = _skipped(request, because("reference-unusable"))
            fault = Fault(because("cannot-use-reference", problem=problem))
            tallies[0] = Tally(request.laws[0], faults=[fault], is_broken=True)
            return [_Verdict(tally, "reference") for tally in tallies]
        return self._of_shipped(request, problem)

    def _of_sketch(self, request: Request, tallies: list[Tally]) -> list[_Verdict]:
        """Where a sketch is too bare to be resumed, the shipped class is, since that is what people use."""
        verdicts = {tally.law: _Verdict(tally, "design", because("sketch-tried")) for tally in tallies}
        resume = verdicts.get("resume")
        if resume and not resume.tally.judged and request.survey.is_shipped and request.survey.kind != "function":
            shipped = self.runner.survey(replace(request, tests_code=False, laws=("resume",)))
            (tally,) = self._tallies(shipped, self._judge(shipped))
            verdicts["resume"] = _Verdict(tally, "shipped", because("resumed-as-shipped")) if tally.judged else resume
        return list(verdicts.values())

    def _of_shipped(self, request: Request, problem: Reason | None) -> list[_Verdict]:
        api, note, wanted_code = request.api, None, bool(self.target.parts)
        if problem:
            whose = because("the-sketch") if self.target.is_draft else because("the-reference")
            note = because("left-out", whose=whose, problem=problem)
            request = replace(request, code=None, tests_code=False)
        if not request.survey.is_shipped and (name := self.target.released_as()) not in (None, api):
            note, request = because("shipped-as", name=name), replace(request, api=str(name), code=None)
        if note:
            request = self.runner.survey(request)
        if request.survey.is_shipped:
            tallies = self._tallies(request, self._judge(request))
        else:
            absent = because("not-shipped", api=api) if wanted_code else because("no-implementation", api=api)
            tallies = _skipped(request, absent)
        return [_Verdict(tally, "shipped", note) for tally in tallies]

    def _judge(self, request: Request) -> Judgement:
        check_keys(self.target.notes, request, self.target.project)
        worker = self.runner.worker
        names = set(re.findall(r"\b(\w+)\.", " ".join(request.oracles.values()))) if "oracle" in request.laws else set()
        wanted = (
            pairings_for(self.target, request.api, request.survey.signature, self.libraries)
            if "counterpart" in request.laws
            else ()
        )
        names |= {pairing.library for pairing in wanted}
        others = {name: self.libraries.worker(name, self.target.project, worker) for name in sorted(names)}
        pairings = tuple(pairing for pairing in wanted if not isinstance(others[pairing.library], RfckitError))
        is_absent = bool(wanted) and wanted[0] not in pairings
        pairings = () if is_absent and wanted[0].origin == "stated" else pairings
        request = replace(
            request,
            pairings=pairings,
            foreign_conventions={
                pairing.library: conventions_of(framework_of(pairing.library)) for pairing in pairings
            },
            has_method=bool(pairings) and is_also_a_method(pairings[0].counterpart),
            answers=self.target.answers
            and f"{self.target.answers}-{request.tests_code}-{worker.device.name.encode().hex()}",
        )
        if request.laws == ("counterpart",) and not wanted:
            return Judgement(obstacle=because("no-counterpart"))
        self.runner.preloads = slow_imports(request, worker.device)
        running = [(name, other) for name, other in others.items() if isinstance(other, Worker)]
        with serving(running, self.runner.limits, request.survey.kind) as addresses:
            judgement = self.runner.judge(replace(request, addresses=addresses))
        self.differences = judgement.differences
        if wanted:
            lacks = (
                because("library-absent", name=wanted[0].counterpart, library=wanted[0].library) if is_absent else None
            )
            self.comparison = replace(
                judgement.comparison or Comparison((pairings or wanted)[0]),
                lacks=lacks,
                differences=request.differences,
            )
        return judgement

    def _tallies(self, request: Request, judgement: Judgement) -> list[Tally]:
        if (obstacle := judgement.obstacle) and obstacle.code in _NO_CALL and request.examples:
            raise error_at(request.api, words(because("examples-never-call", why=obstacle)))
        tallies = _skipped(request, obstacle) if obstacle else judgement.tallies
        for tally in tallies:
            if tally.doubt and tally.doubt.code == "no-such-counterpart":
                raise error_at(request.api, words(tally.doubt))
            lacks = self.comparison and self.comparison.lacks
            if tally.law == "counterpart" and tally.doubt and tally.doubt.code == "no-counterpart":
                tally.doubt = lacks or why_none(self.target)
            if tally.law == "oracle" and request.oracles and tally.doubt and tally.doubt.code in USELESS_ORACLE:
                tally.faults = tally.faults or [Fault(because("useless-oracle", why=tally.doubt))]
                tally.is_broken = True
        return tallies


def _skipped(request: Request, reason: Reason) -> list[Tally]:
    return [Tally(law, doubt=reason) for law in request.laws]


def _request(target: Target, options: VerifyOptions) -> Request:
    project, notes = target.project, target.notes
    parts = tuple(map(implementation_payload, target.parts))
    domains = {name: Domain(**msgspec.structs.asdict(declared)) for name, declared in notes.domain.items()}
    for name in target.promises.positive:
        declared = domains.get(name, Domain())
        domains[name] = declared if (declared.low or 0) > 0 else replace(declared, low=None, above=declared.above or 0)
    in_place = target.api + (project.profile.in_place_suffix or "")  # it is tested if the code defines it
    return Request(
        target.api,
        options.laws or law_names(),
        load_conventions(project),
        code=OwnCode(parts, (*dict.fromkeys([*target.proposed, in_place]),), target.is_draft) if parts else None,
        tests_code=bool(parts) and options.against == "reference",
        promises=target.promises,
        examples=notes.examples,
        docstring=target.docstring,
        setup=project.settings.doctest.setup,
        import_names=project.profile.import_names,
        oracles=notes.oracles,
        domains=domains,
        finite_gradients=bool(notes.finite_gradients),
        half_everywhere=bool(notes.half_everywhere),
        seed=options.seed,
        keep=options.keep,
        most_faults=sys.maxsize if options.finds_all else Request.most_faults,
        differences=notes.differences,
        without_partner=tuple(name for name, partner in notes.pairs.items() if not partner),
        tries_forms=options.tries_forms,
        seconds=project.settings.doctest.timeout,
        lines=target.lines,
        is_base=options.is_base,
        plug_ins=plug_in_modules(),
    )
