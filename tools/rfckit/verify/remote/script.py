"""A check runs as lines of Python, its assertions too. The lines are kept, so a reproducer is exactly what was run."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, NamedTuple

import numpy as np

from rfckit.reasons import Reason, because
from rfckit.verify.model import Symptom
from rfckit.verify.remote.cases import Array, Callee, Case
from rfckit.verify.remote.literals import array_literal, contrast
from rfckit.verify.remote.subject import Subject, compiled
from rfckit.verify.remote.verdicts import Discard, Plain, Refusal, Refused, Violation
from rfckit.workers.remote.numerics.closeness import Tolerance, are_integers, mismatches

_ATTEMPT = """\
error = None
try:
    got = {expression}
except (Exception, SystemExit) as raised:
    error = raised"""


@dataclass
class Transcript:
    """An array stands in `lines` by a name until the script is printed, since most scripts never are."""

    lines: list[str] = field(default_factory=list)
    constants: dict[str, np.ndarray] = field(default_factory=dict)
    uses_reference: bool = False
    dtype: str = ""  # to which the check has cast the case's floating-point tensors
    result: str = ""  # the variable that holds the last result

    def body(self) -> str:
        return re.sub(r"__array\d+__", lambda found: array_literal(self.constants[found[0]]), "\n".join(self.lines))


class Output(NamedTuple):
    """One tensor or number of a result."""

    name: str  # as source, such as `got[1]`
    source: str  # of `data`
    data: np.ndarray
    dtype: str
    value: Any


def _members(value: Any) -> Iterator[tuple[str, Any]]:
    """The items of a mapping, or else the public attributes, each with the source that takes it."""
    if isinstance(value, Mapping):
        yield from sorted((f"[{key!r}]", item) for key, item in value.items() if type(key) in (str, int))
        return
    for name in (name for name in dir(value) if not name.startswith("_")):
        with contextlib.suppress(Exception):  # a property may raise
            yield f".{name}", getattr(value, name)


class Script:
    """What a law works with. `watch` is told the transcript before each statement that may kill the process."""

    def __init__(self, subject: Subject, watch: Callable[[Transcript], None], plain: Plain | None = None) -> None:
        self.subject, self.idioms, self._watch = subject, subject.idioms, watch
        self.plain = plain or Plain()  # what the case gives when it is simply called
        self.transcript = Transcript(uses_reference=subject.is_reference)
        self.has_judged = False  # an assertion sets it; so may a check whose statements only have to run
        self.spares: Literal["nothing", "libraries", "shipped code", "all"] = "nothing"  # see `is_spared`
        self.epochs: Sequence[float] = ()  # at which the last result has seen a scheduler
        self.caveat: Reason | None = None  # the part of the result that the check has left out

    @cached_property
    def scope(self) -> dict[str, Any]:
        return dict(self.subject.scope)

    @property
    def is_spared(self) -> bool:
        """Whether a violation is only a remark. A library owes less than a framework, and that less than an RFC."""
        general, reference = self.subject.is_general, self.subject.is_reference
        return {"nothing": False, "libraries": not general, "shipped code": not reference, "all": True}[self.spares]

    def aside(self, variables: Mapping[str, Any] = {}) -> Script:
        """A script for calls that inform a verdict, and have no place in its reproducer."""
        (other := Script(self.subject, self._watch, self.plain)).scope.update(variables)
        return other

    def watch(self) -> None:
        """Put what follows under the time limit. Each statement does this itself."""
        self._watch(self.transcript)

    def load_reference(self) -> None:
        """Bring the reference implementation into a script that tests the shipped API."""
        self.transcript.uses_reference = True
        self.scope.update(self.subject.reference_scope)

    # Statements

    def run(self, code: str) -> None:
        """Raises `Refused` if the code raises."""
        self.transcript.lines.append(code)
        program = compiled(code)
        self.watch()
        try:
            exec(program, self.scope)
            self.subject.framework.synchronize()
        except (Exception, SystemExit) as error:
            raise Refused(Refusal.of(error), self.transcript) from None

    def assign(self, variable: str, expression: str) -> list[Output]:
        self.transcript.result = variable
        self.run(f"{variable} = {expression}")
        return self.outputs(variable)

    def attempt(self, expression: str) -> Refusal | None:
        """Assigns to `got`, or else to `error`, and goes on either way."""
        self.run(_ATTEMPT.format(expression=expression))
        return None if self.scope["error"] is None else Refusal.of(self.scope["error"])

    def constant(self, data: np.ndarray) -> str:
        """Source for `data`."""
        name = f"__array{len(self.transcript.constants)}__"
        self.scope[name] = self.transcript.constants[name] = data
        return name

    def expect(self, arrays: Iterable[np.ndarray], comment: str = "") -> list[Output]:
        return self.assign("expected", f"[{', '.join(map(self.constant, arrays))}]{comment}")

    def tensor(self, array: Array, *, watched: bool = False) -> str:
        """Source for a new tensor. It is contiguous, as it will be in a reproducer and in the gate's base."""
        idioms, data = self.idioms, self.constant(np.asarray(array.data, order="C"))
        if idioms.tensor == "{array}":
            data += ".copy()"  # or the API could change the case
        source = (idioms.watched if watched else idioms.tensor).format(array=data)
        if array.dtype == "bfloat16":
            source = idioms.cast.format(tensor=source, dtype=array.dtype)
        if array.layout != "dense":
            source = getattr(idioms, array.layout).format(tensor=source, rank=array.data.ndim)
        return source

    def bind(self, case: Case, instead: Mapping[str, str] = {}) -> None:
        """Make what the case's arguments name. `instead` has other source for some of its tensors."""
        tensors = {
            name: instead.get(name) or self.tensor(array, watched=name in case.watched)
            for name, array in case.arrays.items()
        }
        try:
            for statement in [*case.setup, *(f"{name} = {source}" for name, source in tensors.items())]:
                self.run(statement)
        except Refused as refused:
            raise Discard(because("input-cannot-be-made", error=refused.refusal)) from None

    def expression(self, case: Case, callee: Callee | None = None) -> str:
        """Source for the result, once the case is bound. The API's kind may run statements first."""
        return self.subject.kind.result(self, case, callee or self.subject.callee)

    def call(self, variable: str, case: Case, callee: Callee | None = None) -> list[Output]:
        self.bind(case)
        return self.assign(variable, self.expression(case, callee))

    def evaluate(self, case: Case, callee: Callee | None = None) -> list[np.ndarray]:
        """The API's results. The call is no part of the script."""
        return [output.data for output in self.aside().call("got", case.watching(), callee)]

    def accepts(self, case: Case) -> bool:
        try:
            self.evaluate(case)
        except Refused:
            return False
        return True

    def has_weights(self) -> bool:
        """Whether the Layer that was built last has a state."""
        return "layer" in self.scope and bool(self.scope["layer"].state_dict())

    def outputs(self, variable: str, depth: int = 0) -> list[Output]:
        """Also those inside mappings and other objects, down to `depth` of these."""
        return list(self._outputs(variable, self.scope[variable], depth))

    def _outputs(self, name: str, value: Any, depth: int) -> Iterator[Output]:
        framework = self.subject.framework
        if isinstance(value, list | tuple):
            for index, item in enumerate(value):
                yield from self._outputs(f"{name}[{index}]", item, depth)
        elif isinstance(value, np.ndarray | np.generic | int | float | complex):
            if (data := np.array(value)).dtype.kind in "biufc":
                yield Output(
                    name, name if type(value) is np.ndarray else f"np.array({name})", data, data.dtype.name, value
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
        elif depth and not callable(value):
            for access, member in _members(value):
                yield from self._outputs(name + access, member, depth - 1)

    # Assertions

    def check(self, condition: str, symptom: Symptom, reason: Reason | Callable[[], Reason], shown: str = "") -> None:
        """Run `assert condition, shown`, and raise `Violation` if that fails. `reason` may be made only then."""
        line = f"assert {condition}" + f", {shown}" * bool(shown)
        self.transcript.lines.append(line)
        try:
            exec(compiled(line), self.scope)
        except AssertionError:
            raise Violation(symptom, reason() if callable(reason) else reason, self.transcript) from None
        self.has_judged = True

    def assert_shape(self, output: Output, shape: Sequence[int], ours: Reason | str, theirs: Reason | str) -> None:
        def reason() -> Reason:
            return because("other-shape", ours=ours, got=list(output.data.shape), theirs=theirs, expected=list(shape))

        self.check(f"{output.source}.shape == {tuple(shape)}", "shape", reason, f"{output.source}.shape")

    def assert_close(
        self, got: Output, expected: Output, tolerance: Tolerance, ours: Reason | str, theirs: Reason | str
    ) -> None:
        """The two must have one shape. `ours` and `theirs` say where each comes from."""
        both, (rtol, atol) = f"{got.source}, {expected.source}", tolerance.rounded()
        is_exact = are_integers(got.data, expected.data)
        condition = f"np.array_equal({both})" if is_exact else f"np.allclose({both}, {rtol}, {atol}, equal_nan=True)"
        try:
            self.check(condition, "value", because("differs"), f"({both})")
        except Violation as violation:
            wrong = mismatches(got.data, expected.data, Tolerance(rtol, atol))
            found, wanted = contrast(got.data, expected.data, wrong, self.epochs)
            violation.reason = because("other-value", ours=ours, got=found, theirs=theirs, expected=wanted)
            if not (np.isfinite(got.data[wrong]).all() and np.isfinite(expected.data[wrong]).all()):
                violation.symptom = "not finite"
            raise

    def assert_refuses(self, case: Case, reason: Reason) -> None:
        self.bind(case)
        self.attempt(self.expression(case))
        self.check("error is not None", "accepts", reason, "got")

    def assert_other_error(self, refusal: Refusal, reason: Reason) -> None:
        """After `attempt` has given `refusal`: the API may return or raise, but not that."""
        is_other = f"not str(error).startswith({refusal.opening!r})" if refusal.opening else "str(error)"
        try:
            self.check(f"error is None or {is_other}", "raises", reason, "error")
        except Violation as violation:
            violation.exception = refusal.without_numbers
            raise
