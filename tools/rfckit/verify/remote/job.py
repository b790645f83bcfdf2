"""The jobs that judge an API, and that run a reproducer."""

from __future__ import annotations

import contextlib
import faulthandler
import os
import runpy
import signal
import subprocess
import sys
import warnings
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from rfckit.verify.remote.asking import GAVE_UP, Asker
from rfckit.verify.remote.cases import CallCase
from rfckit.verify.remote.checks import NO_TENSOR, NUMBERS, RANDOM
from rfckit.verify.remote.consulting import load_packages
from rfckit.verify.remote.deaths import STRAY
from rfckit.verify.remote.inputs.binding import bind
from rfckit.verify.remote.inputs.plan import plan
from rfckit.verify.remote.journal import Journal
from rfckit.verify.remote.keeping import kept_cases
from rfckit.verify.remote.laws.table import LAWS
from rfckit.verify.remote.recording.job import read_calls
from rfckit.verify.remote.search import Search, Tally
from rfckit.verify.remote.subject import Subject
from rfckit.workers.remote.frameworks.base import Framework


def judge(payload: dict[str, Any], framework: Framework) -> Iterator[list[dict[str, Any]] | str]:
    """Yields the result of each law, or the one reason why none can be tried."""
    with _silenced(), np.errstate(all="ignore"):
        subject, folder = Subject(payload, framework), Path(payload["folder"])
        asker = Asker(subject, Journal(folder, payload["seconds"]))
        calls = read_calls(folder)
        recorded = [
            bind(call, subject.target, subject.taken_names, subject.docstring)
            for call in calls
            if not isinstance(call, str)
        ]
        if reason := _obstacle(asker, recorded, [call for call in calls if isinstance(call, str)]):
            yield reason
            return
        asker.random_members |= {case.member for case in recorded if (seen := asker.see(case)) and seen.text == RANDOM}
        load_packages(payload if "oracle" in payload["laws"] else {})
        search = Search(subject, asker, {name: law for name, law in LAWS.items() if name in payload["laws"]})
        search.run(plan(subject, recorded, asker.accepts))
        yield [_result(name, tally, asker) for name, tally in search.tallies.items()]


def reproduce(payload: dict[str, Any], framework: Framework) -> Iterator[bool]:
    """Yields whether the script of `payload["fault"]` fails as it should.

    A crash may depend on the layout of the heap, so its script gets an interpreter of its own.
    """
    fault, script = payload["fault"], Path("reproducer.py")
    script.write_text(fault["script"], "utf-8")
    with _silenced():
        if fault["status"] == "died" or fault["kind"] == STRAY:
            environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
            yield subprocess.run([sys.executable, "-B", script], env=environment).returncode != 0
            return
        try:
            runpy.run_path(str(script), run_name="__main__")
        except (Exception, SystemExit) as error:
            yield fault["kind"].startswith("raises") or isinstance(error, AssertionError)


def _obstacle(asker: Asker, recorded: Sequence[CallCase], unrecordable: Sequence[str]) -> str:
    if not recorded:
        return f"no call can be recorded: {unrecordable[0]}" if unrecordable else "no example calls it"
    outcomes = [asker.see(case, retry=True) for case in recorded]
    if all(seen and not seen.is_accepted for seen in outcomes):
        return f"no valid input: on the calls in the examples {outcomes[0] and outcomes[0].text}"
    gives_tensor = any(not seen or (seen.is_accepted and seen.text not in (NO_TENSOR, NUMBERS)) for seen in outcomes)
    return "" if gives_tensor or any(case.arrays for case in recorded) else "it takes no tensor and returns none"


def _result(name: str, tally: Tally, asker: Asker) -> dict[str, Any]:
    """`doubt` is why a law without a fault of its own has not passed."""
    doubt = ""
    if tally.elsewhere:
        doubt = f"it meets a fault that {tally.elsewhere[0].law} reports: {tally.elsewhere[0].verdict.text}"
    elif GAVE_UP in tally.skips or (asker.subject.request["is_last_process"] and name == "crash"):
        doubt = GAVE_UP
    elif name == "crash" and asker.journal.unexplained_deaths():
        doubt = "the process died, but no single case kills it: one of them may write outside a tensor"
    elif not tally.held:
        reasons = [*tally.unavailable, *sorted(tally.skips, key=lambda reason: reason.startswith("no valid input"))]
        doubt = reasons[0] if reasons else "no valid input"
    return {
        "law": name,
        "cases": tally.held.total() + len(tally.faults),
        "faults": [fault.verdict._asdict() | {"is_suspicion": fault.verdict.kind == STRAY} for fault in tally.faults],
        "doubt": doubt,
        "unavailable": list(dict.fromkeys(tally.unavailable)),
        "kept": kept_cases(asker, tally.passes) if name != "crash" else [],
    }


@contextlib.contextmanager
def _silenced() -> Iterator[None]:
    """No warnings and no output, and a crash is quick: no handler writes a backtrace, and no core is dumped."""
    warnings.simplefilter("ignore")
    faulthandler.disable()
    for name in ("SIGSEGV", "SIGABRT", "SIGFPE", "SIGBUS", "SIGILL", "SIGALRM", "SIGPROF"):
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), signal.SIG_DFL)
    with contextlib.suppress(ImportError):
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    saved, nowhere = os.dup(2), os.open(os.devnull, os.O_WRONLY)
    os.dup2(nowhere, 1)
    os.dup2(nowhere, 2)
    try:
        yield
    finally:
        os.dup2(saved, 2)
