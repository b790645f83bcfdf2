"""Workers in which another library, such as PyTorch, answers the questions of a job that judges."""

import contextlib
import math
import os
import tempfile
import threading
import uuid
from collections.abc import Iterable, Iterator
from multiprocessing.connection import Client
from pathlib import Path

from rfckit.api.catalogue import Catalogue
from rfckit.api.store import load_catalogue
from rfckit.errors import RfckitError
from rfckit.project import Project
from rfckit.spelling import module_of
from rfckit.verify.model import Request
from rfckit.workers.devices import framework_of, interpreter_path
from rfckit.workers.model import Device, Job, Limits, Unavailable
from rfckit.workers.worker import Worker

_SERVE = "rfckit.verify.remote.peers.channel:serve"
_NEEDS = ("rfckit.verify.remote.job:judge",)  # its questions use the kinds and the laws' helpers
# What a library imports on first use, which would cost each job a second or two.
_PRELOADS = {("torch", kind): ("torch._dynamo:",) for kind in ("scheduler", "optimizer")}
_SCIPY_MODULES = {"scipy.special", "scipy.linalg", "scipy.stats"}  # which hold the counterparts of many APIs
ONE_THREAD = (("OMP_NUM_THREADS", "1"),)  # the inputs are small, and threads that spin for a busy core cost tenfold
_HOURS = 24 * 3600  # the job ends when its API is done, and each question has a limit of its own


class Libraries(contextlib.AbstractContextManager["Libraries"]):
    """Use it in a `with`. Each thread that verifies has workers of its own, which start when they are first needed."""

    def __init__(self) -> None:
        self._workers: dict[tuple[int, Device], Worker | RfckitError] = {}
        self._catalogues: dict[Path, Catalogue] = {}

    def __exit__(self, *_: object) -> None:
        for worker in list(self._workers.values()):
            if isinstance(worker, Worker):
                worker.close()

    @property
    def upsets(self) -> float:
        """As a worker counts them. It is nan, which equals no other count, once an installed library did not start."""
        started = [found for found in list(self._workers.values()) if not isinstance(found, Unavailable)]
        return sum(found.upsets if isinstance(found, Worker) else math.nan for found in started)

    def catalogue(self, project: Project) -> Catalogue:
        """Of the project's own package: the same for all APIs of a run, since what is learnt from it is cached."""
        if project.root not in self._catalogues:
            self._catalogues[project.root] = load_catalogue(project, may_be_absent=True)
        return self._catalogues[project.root]

    def worker(self, library: str, project: Project, beside: Worker) -> Worker | RfckitError | None:
        """None if the library is to be imported by the job itself, and the error if it cannot be loaded.

        It is looked for in the interpreter that `bench.interpreters` names, or else in that of the worker `beside`.
        """
        python = interpreter_path(project.settings.bench.interpreters.get(library), project.root)
        if library == beside.device.framework or (not python and framework_of(library) == "python"):
            return None
        device = Device(library, "cpu", framework_of(library), project.root, python=python or beside.device.python)
        if (key := (id(beside), device)) not in self._workers:
            try:
                self._workers[key] = worker = Worker(
                    device._replace(fork=beside.device.fork, ahead=False, environment=ONE_THREAD)
                )
                worker.greeting()
            except RfckitError as error:
                if isinstance(started := self._workers.get(key), Worker):
                    started.close()
                self._workers[key] = error
        return self._workers[key]


def slow_imports(request: Request, device: Device) -> tuple[str, ...]:
    """The modules that the job that judges would import on first use, and that later jobs are likely to need too."""
    modules = {module_of(pairing.counterpart) for pairing in request.pairings} & _SCIPY_MODULES
    has_sot = device.framework == "paddle" and "static" in request.laws
    return (*sorted(modules), *["paddle.jit.sot"] * has_sot)


@contextlib.contextmanager
def serving(workers: Iterable[tuple[str, Worker]], limits: Limits, kind: str) -> Iterator[dict[str, str]]:
    """The address at which each library answers until the block ends. `kind` is that of the API."""
    with contextlib.ExitStack() as stack:
        yield {
            library: stack.enter_context(_served(worker, limits, _PRELOADS.get((library, kind), ())))
            for library, worker in workers
        }


@contextlib.contextmanager
def _served(worker: Worker, limits: Limits, preloads: tuple[str, ...]) -> Iterator[str]:
    done = threading.Event()

    def keep_serving(job: Job) -> None:
        with contextlib.suppress(RfckitError):  # the worker was stopped
            while not done.is_set():  # a question may kill the job
                worker.run(job)

    with tempfile.TemporaryDirectory(prefix="rfckit-") as folder:
        address = rf"\\.\pipe\rfckit-{uuid.uuid4()}" if os.name == "nt" else str(Path(folder, "peer"))
        job = Job(
            _SERVE,
            {"address": address, "seconds": limits.seconds},
            limits._replace(seconds=_HOURS),
            (*_NEEDS, *preloads),
        )
        (thread := threading.Thread(target=keep_serving, args=[job], daemon=True)).start()
        try:
            yield address
        finally:
            done.set()
            while thread.is_alive():
                with contextlib.suppress(OSError), Client(address) as connection:
                    connection.send_bytes(b"")
                thread.join(0.01)
