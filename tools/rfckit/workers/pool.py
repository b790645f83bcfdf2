"""Several workers for each of several devices."""

import contextlib
import queue
import threading
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from rfckit.errors import RfckitError
from rfckit.workers.model import Device
from rfckit.workers.worker import Worker

Item = TypeVar("Item")
Answer = TypeVar("Answer")


class Pool(contextlib.AbstractContextManager["Pool"]):
    """Use it in a `with`. Workers start when they are first needed, and are kept until they are released."""

    def __init__(self) -> None:
        self._workers: dict[Device, list[Worker]] = {}
        self._broken: dict[Device, RfckitError] = {}

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        for device in list(self._workers):
            self.release(device)

    def workers(self, device: Device, count: int) -> list[Worker]:
        started = self._workers.setdefault(device, [])
        while len(started) < count:
            started.append(Worker(device))
        return started[:count]

    def ready(self, device: Device) -> Worker:
        """A worker that has imported its framework. A device that failed raises the same error again, at once."""
        if device not in self._broken:
            worker = self.workers(device, 1)[0]
            try:
                worker.greeting()
                return worker
            except RfckitError as error:
                self._broken[device] = error
                self.release(device)
        raise self._broken[device]

    def release(self, device: Device, keep: int = 0) -> None:
        """Each worker holds a framework's worth of memory."""
        started = self._workers.get(device, [])
        while len(started) > keep:
            started[-1].close()
            started.pop()

    def map(
        self,
        function: Callable[[Item, Worker], Answer],
        items: Sequence[Item],
        device: Device,
        count: int,
        depth: int = 1,
    ) -> Iterator[Answer]:
        """Each item's answer, as soon as it is known.

        A worker takes `depth` items at a time. With two, we prepare or judge one while it runs the other's job.
        """
        pending = iter(list(items))  # a list's iterator is safe to share between threads
        answers: queue.SimpleQueue[Answer | BaseException] = queue.SimpleQueue()

        def work(worker: Worker) -> None:
            try:
                worker.greeting()  # one that is still importing takes no item from those that are ready
                for item in pending:
                    answers.put(function(item, worker))
            except BaseException as error:
                answers.put(error)

        for worker in self.workers(device, min(count, len(items))) * depth:
            threading.Thread(target=work, args=[worker], daemon=True).start()
        for _ in items:
            if isinstance(answer := _next(answers), BaseException):
                raise answer
            yield answer


def _next(answers: "queue.SimpleQueue[Answer]") -> Answer:
    while True:
        try:
            return answers.get(timeout=0.5)  # on Windows, Ctrl-C cannot interrupt a wait without an end
        except queue.Empty:
            continue
