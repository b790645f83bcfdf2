"""Maps a function of our own over many items on several cores. Users' code runs in `workers/`, never here.

The standard library's pools can wait for ever if a process is killed while it answers. Here each process has a pipe of
its own, so either side sees the other's end.
"""

import contextlib
import os
import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

from rfckit.language import Language, current_language, set_language

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")

# A fork starts at once, with all that is loaded. Windows has none, and on macOS it is unsafe.
START_METHOD = "fork" if sys.platform == "linux" else "spawn"
_MOST_PROCESSES = 60  # Windows can wait for few more


def cores() -> int:
    """The number of cores that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def map_on_cores(work: Callable[[_Item], _Result], items: Sequence[_Item], processes: int) -> list[_Result]:
    """`list(map(work, items))`, from as many `processes`, each of which takes the next item when it is free.

    Each process has its own copy of `work`, which may keep state between items. It, the items and the results must be
    picklable. Whatever the processes leave undone is done in this one, so an exception is raised as it would be
    without them, and a machine that can start none only takes longer.
    """
    done: dict[int, _Result] = {}
    if (processes := min(processes, len(items), _MOST_PROCESSES)) > 1:
        with _started(work, processes) as pipes:
            done = dict(_answers(pipes, items))
    return [done[index] if index in done else work(item) for index, item in enumerate(items)]


@contextlib.contextmanager
def _started(work: Callable[[Any], Any], count: int) -> Iterator[list[Any]]:
    """The pipe to each process that could be started. They are all ended on leaving, even in the middle of an item."""
    import multiprocessing  # slow to import

    context: Any = multiprocessing.get_context(START_METHOD)
    pipes: list[Any] = []
    processes, language = [], current_language()
    try:
        with contextlib.suppress(OSError), _safe_path(), _interrupts_held():
            for _ in range(count):
                ours, theirs = context.Pipe()
                with theirs:
                    inherited = [*pipes, ours] if START_METHOD == "fork" else []
                    (process := context.Process(target=_serve, args=(work, theirs, inherited, language))).start()
                pipes.append(ours)
                processes.append(process)
        yield pipes
    finally:
        for process in processes:
            process.kill()
        for process, pipe in zip(processes, pipes, strict=True):
            process.join()
            pipe.close()


def _answers(pipes: list[Any], items: Sequence[Any]) -> Iterator[tuple[int, Any]]:
    """Each item's index and result, as they come. A process that dies gives none for its item, and gets no other."""
    from multiprocessing.connection import wait

    waiting, free = list(enumerate(items))[::-1], pipes.copy()
    busy: dict[Any, int] = {}
    while busy or (waiting and free):
        while waiting and free:
            pipe, (index, item) = free.pop(), waiting.pop()
            with contextlib.suppress(OSError):
                pipe.send(item)
                busy[pipe] = index
        ready: list[Any] = wait(list(busy), timeout=0.5)  # on Windows, Ctrl-C cannot interrupt a wait without an end
        for pipe in ready:
            index = busy.pop(pipe)
            with contextlib.suppress(EOFError, OSError):
                yield index, pipe.recv()
                free.append(pipe)


@contextlib.contextmanager
def _safe_path() -> Iterator[None]:
    """A spawned process starts as `python -c`, which would import the standard library from the working directory."""
    before = os.environ.get("PYTHONSAFEPATH", "")  # empty is the same as unset
    os.environ["PYTHONSAFEPATH"] = "1"
    try:
        yield
    finally:
        os.environ["PYTHONSAFEPATH"] = before


@contextlib.contextmanager
def _interrupts_held() -> Iterator[None]:
    """Puts Ctrl-C off. A process that is started meanwhile inherits that, so it prints no traceback as it starts."""
    if sys.platform == "win32":
        yield
        return
    if START_METHOD == "spawn":
        from multiprocessing import resource_tracker

        resource_tracker.ensure_running()  # the first spawn would start it, which lets Ctrl-C through again
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _serve(work: Callable[[Any], Any], pipe: Any, inherited: list[Any], language: Language) -> None:
    """Answers until the parent is gone or `work` fails. The parent then meets the same failure, and reports it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C
    set_language(language)  # a spawned process does not inherit it
    for parents_end in inherited:
        parents_end.close()
    with contextlib.suppress(Exception):
        while True:
            pipe.send(work(pipe.recv()))
