"""Carries a question to the interpreter that can answer it, which is a job in a worker of that library."""

from __future__ import annotations

import contextlib
import io
import pickle
import time
from collections.abc import Iterator
from multiprocessing.connection import Client, Connection, Listener
from pathlib import Path
from typing import Any, Protocol, TypeVar

import numpy as np

from rfckit.reasons import because
from rfckit.verify.remote.journal import end_after
from rfckit.verify.remote.quiet import silenced
from rfckit.verify.remote.script import Script
from rfckit.verify.remote.verdicts import Discard
from rfckit.workers.remote.frameworks.base import Framework

Answer_co = TypeVar("Answer_co", covariant=True)
_PATIENCE = 60  # seconds, for a job that has died to be started again
_connections: dict[str, Connection] = {}


class Question(Protocol[Answer_co]):
    def answer(self, framework: Framework) -> Answer_co: ...


def ask(script: Script, library: str, question: Question[Answer_co]) -> Answer_co:
    """A library that has no address answers in this process. Raises `Discard` if the question kills the other one."""
    script.watch()
    if (address := script.subject.request.addresses.get(library)) is None:
        return question.answer(script.subject.framework)
    try:
        connection = _connections.get(address) or _connections.setdefault(address, _connect(address))
        connection.send_bytes(_packed(question))
        answer: Answer_co | Exception = pickle.loads(connection.recv_bytes())
    except (EOFError, ConnectionError):
        _connections.pop(address, None)
        raise Discard(because("peer-died", library=library)) from None
    if isinstance(answer, Exception):  # our own
        raise answer
    return answer


def serve(payload: dict[str, Any], framework: Framework) -> Iterator[None]:
    """The job that answers, one client after another, until one of them sends nothing."""
    with contextlib.suppress(OSError):  # a job before this one may have died
        Path(payload["address"]).unlink()
    with Listener(payload["address"]) as listener, silenced():
        while True:
            with listener.accept() as connection, contextlib.suppress(EOFError, ConnectionError):
                while message := connection.recv_bytes():
                    end_after(payload["seconds"])
                    answer = _answer(message, framework)
                    end_after(0)
                    connection.send_bytes(answer)
                break
    yield None


def _answer(message: bytes, framework: Framework) -> bytes:
    try:
        return _packed(pickle.loads(message).answer(framework))
    except Exception as error:
        return _packed(RuntimeError(repr(error)))


def _connect(address: str) -> Connection:
    deadline = time.monotonic() + _PATIENCE
    while True:
        try:
            return Client(address)
        except OSError:
            if time.monotonic() > deadline:
                raise TimeoutError(f"no job listens at {address}") from None
            time.sleep(0.005)


class _Pickler(pickle.Pickler):
    """Writes an array as plain data, since one version of NumPy cannot read another's pickles."""

    def reducer_override(self, value: object) -> Any:
        if isinstance(value, np.ndarray):
            return _array, (value.tobytes(), value.dtype.name, value.shape)
        return NotImplemented


def _array(content: bytes, dtype: str, shape: tuple[int, ...]) -> np.ndarray:
    return np.frombuffer(content, dtype).reshape(shape).copy()


def _packed(value: object) -> bytes:
    _Pickler(buffer := io.BytesIO(), 4).dump(value)
    return buffer.getvalue()
