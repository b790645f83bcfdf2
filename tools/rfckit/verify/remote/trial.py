"""A trial runs a check as lines of Python and keeps them, so a reproducer is exactly what was run."""

from __future__ import annotations

import dis
import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np

from rfckit.verify.remote.cases import Array, CallCase, Callee
from rfckit.verify.remote.subject import Subject, compiled
from rfckit.verify.remote.transcript import Transcript

# The errors that Python raises by itself, unless a `raise` statement is where they come from.
_SLIPS = (IndexError, KeyError, AttributeError, ZeroDivisionError, NameError, RecursionError, StopIteration)
_ABOUT_SHAPE = r"(?i)rank|dim|shape|size|\d-?d\b|ax[ie]s|empty|zero|numel|element|length|scalar|matri|vector|should be"


class Skip(Exception):
    """The check does not apply to the case, for the reason given."""


class NotOnDevice(Skip):
    """The device lacks something that is not required of it. The matrix says so even where the law passes."""


class Broken(Exception):
    """The law does not hold. Faults of one `kind` may have one cause, and shrinking keeps to the kind."""

    def __init__(self, kind: str, message: str, trial: Trial) -> None:
        super().__init__(message)
        self.kind, self.trial = kind, trial


class Refused(Exception):
    """The code under test raised `error`."""

    def __init__(self, error: BaseException, trial: Trial) -> None:
        self.text = " ".join(str(error).split())
        super().__init__(f"{type(error).__name__}: {_gist(self.text)}".removesuffix(": "))
        self.opening = str(error).partition("\n")[0][:40]
        self.trial, self.is_accident = trial, is_accident(error)

    @property
    def is_about_shape(self) -> bool:
        """Whether it is meant, and tells the caller what is wrong with a shape."""
        return not self.is_accident and re.search(_ABOUT_SHAPE, self.text) is not None

    def as_fault(self, what: str) -> Broken:
        """`what` raises, and should not. Numbers are left out of the kind, so that shrinking may change them."""
        kind = re.sub(r"[-\d\[\](), ]+", " ", str(self))[:70]
        return Broken(f"raises {kind}", f"{what} raises {self}", self.trial)

    def as_unclear(self, what: str) -> Broken:
        """`what` may raise, but not this."""
        self.trial.transcript.tolerate_errors(
            unless=f"not str(error).startswith({self.opening!r})" if self.opening else "str(error)"
        )
        return self.as_fault(what)


class Output(NamedTuple):
    """One tensor or number of a result."""

    name: str  # as source, such as `got[1]`
    source: str  # of `data`
    data: np.ndarray
    dtype: str
    value: Any


class Trial:
    """`note` is told the transcript before each statement that may kill the process."""

    def __init__(self, subject: Subject, note: Callable[[Transcript], None], *, is_kept: bool = False) -> None:
        self.subject, self.idioms, self._note = subject, subject.idioms, note
        self.is_kept = is_kept  # its lines are wanted even if it passes
        self.scope = dict(subject.scope)
        self.transcript = Transcript(uses_reference=subject.is_reference)

    def aside(self) -> Trial:
        """A trial for calls that inform a verdict, and have no place in its reproducer."""
        return Trial(self.subject, self._note)

    def load_reference(self) -> None:
        """Bring the reference implementation into a script that tests the shipped API."""
        self.transcript.uses_reference = True
        self.scope |= self.subject.reference_scope

    def write(self, line: str) -> None:
        """Add a line without running it."""
        self.transcript.lines.append(line)

    def run(self, code: str, *, is_input: bool = False) -> None:
        """Raises `Refused`, unless the statement only makes an input."""
        self.write(code)
        if not is_input:
            self._note(self.transcript)
        try:
            exec(compiled(code), self.scope)
            self.subject.framework.synchronize()
        except (Exception, SystemExit) as error:
            if is_input:
                raise Skip(f"no valid input: it cannot be made: {Refused(error, self)}") from None
            raise Refused(error, self) from None

    def expect_error(self, expression: str) -> None:
        """Add, without running them, lines that fail unless `expression` raises."""
        self.write(f"try:\n    got = {expression}\nexcept Exception:\n    pass\nelse:\n    assert False, got")

    def constant(self, data: np.ndarray) -> str:
        """Source for `data`."""
        self.scope[name := self.transcript.name(data)] = data
        return name

    def tensor(self, array: Array, *, watched: bool = False) -> str:
        idioms, data = self.idioms, self.constant(array.data)
        if idioms.tensor == "{array}":
            data += ".copy()"  # or the API could change the case
        source = (idioms.watched if watched else idioms.tensor).format(array=data)
        if array.dtype == "bfloat16":
            source = idioms.cast.format(tensor=source, dtype=array.dtype)
        if array.layout != "dense":
            source = getattr(idioms, array.layout).format(tensor=source, rank=array.data.ndim)
        return source

    def bind(self, case: CallCase, instead: Mapping[str, str] = {}) -> None:
        """Make the case's tensors. `instead` has other source for some of them."""
        for name, array in case.arrays.items():
            self.run(f"{name} = {instead.get(name) or self.tensor(array, watched=name in case.watched)}", is_input=True)

    def expression(self, case: CallCase, callee: Callee | None = None) -> str:
        """Source for the call. A layer with parameters is built first: from a seed, and in the inputs' dtype."""
        callee = callee or self.subject.callee
        if not case.member or not hasattr(self.subject.target, "parameters"):
            return case.source(callee)
        self.run(f"{self.idioms.seed}\nlayer = {case.constructor(callee)}")
        if not self.has_weights():
            return case.source(callee, "layer")
        if dtype := next(
            (each.dtype for each in case.arrays.values() if each.is_float and each.dtype != "float32"), ""
        ):
            self.run(self.idioms.cast_layer.format(layer="layer", dtype=dtype))
        return case.source(callee, "layer")

    def has_weights(self) -> bool:
        return "layer" in self.scope and bool(self.scope["layer"].state_dict())

    def call(self, variable: str, case: CallCase, callee: Callee | None = None) -> list[Output]:
        self.bind(case)
        return self.assign(variable, self.expression(case, callee))

    def accepts(self, case: CallCase) -> bool:
        """Whether the API returns for `case`. The call is no part of the script."""
        try:
            self.aside().call("got", case)
        except Refused:
            return False
        return True

    def assign(self, variable: str, expression: str) -> list[Output]:
        self.transcript.result = variable
        self.run(f"{variable} = {expression}")
        return self.outputs(variable)

    def outputs(self, variable: str) -> list[Output]:
        return list(self._outputs(variable, self.scope[variable]))

    def _outputs(self, name: str, value: Any) -> Iterator[Output]:
        framework = self.subject.framework
        if isinstance(value, list | tuple):
            for index, each in enumerate(value):
                yield from self._outputs(f"{name}[{index}]", each)
        elif isinstance(value, np.ndarray | np.generic | int | float | complex):
            if (data := np.array(value)).dtype.kind in "biufc":
                yield Output(
                    name, name if isinstance(value, np.ndarray) else f"np.array({name})", data, data.dtype.name, value
                )
        elif framework.is_tensor(value):
            dtype = framework.dtype_name(value.dtype) or ""
            dense = name if framework.layout(value) == "dense" else f"{name}.to_dense()"
            wide = self.idioms.cast.format(tensor=dense, dtype="float32") if dtype == "bfloat16" else dense
            source = self.idioms.array.format(tensor=wide)
            try:
                data = np.array(eval(compiled(source, "eval"), self.scope))
            except Exception:  # a tensor without memory, which stands for None
                return
            yield Output(name, source, data, dtype, value)


def _gist(text: str) -> str:
    """Without the traceback that a framework may put before its message, and the hints and source path after it."""
    if 'File "' in text:
        text = re.split(r"\w+Error: ", text)[-1]
    return re.split(r" \[Hint: | \(at [/\w]", text)[0][:240]


def is_accident(error: BaseException) -> bool:
    """Whether nobody meant to raise it: an IndexError from `shape[-1]`, say, or an `assert` without a message."""
    if not str(error).strip():
        return True
    last = error.__traceback__
    while last and last.tb_next:
        last = last.tb_next
    operation = dis.opname[last.tb_frame.f_code.co_code[last.tb_lasti]] if last else ""
    if operation == "RAISE_VARARGS":
        return False
    # Native code reports its checks from within a call, as any of these classes.
    return isinstance(error, _SLIPS) and not operation.startswith(("CALL", "PRECALL"))
