"""Writes and runs the scripts that step a stateful object. A reproducer is exactly the script that was run."""

from __future__ import annotations

import contextlib
import faulthandler
import inspect
import io
import math
import signal
import textwrap
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from rfckit.verify.remote.stateful.constructions import Construction

STEPS = 14
_LARGEST_INPUT = 200_000  # elements


class Disagreement(NamedTuple):
    reason: str
    reproducer: str
    raises: bool = False  # as opposed to giving another value


class NoCase(Exception):
    """What was to be compared with has raised, so the construction is no valid input."""


class Driver:
    """`kind` is a table of profiles/verify/stateful-*.toml, and `classes` has the source for each class by its role."""

    def __init__(
        self, request: Mapping[str, Any], head: str, classes: Mapping[str, str], on_case: Callable[[str, str], None]
    ) -> None:
        self.request, self.kind = request, request["conventions"]["stateful"][request["kind"]]
        self.head, self.classes, self._on_case = head, classes, on_case
        self.scope: dict[str, Any] = {"__name__": "case"}
        exec(head, self.scope)
        self.tested = eval(classes["tested"], self.scope)
        step = getattr(self.tested, "step", None)
        self.step_parameters = dict(inspect.signature(step).parameters) if step else {}
        takes_more = not self.step_parameters.keys().isdisjoint(self.kind.get("step-arguments", ()))
        self.can_jump = self.kind.get("jump-parameter") in self.step_parameters and not takes_more
        self.last_body = ""  # the script that ran last, without its imports

    def call(self, construction: Construction) -> str:
        return f"{self.request['api'].rpartition('.')[2]}({construction.printed})"

    def unbroken(self, role: str, jump: float | None = None, steps: int = STEPS) -> str:
        """Source for a whole run of the class in that role."""
        other = self.classes[role] != self.classes["tested"]
        return f"run(range({steps}){f', jump={jump}' * (jump is not None)}{f', cls={self.classes[role]}' * other})"

    def observe(
        self, construction: Construction, role: str = "tested", jump: float | None = None, steps: int = STEPS
    ) -> list[Any] | Exception:
        """What an unbroken run shows at each step, or what it raises."""
        scope = self._run(construction, f"got = {self.unbroken(role, jump, steps)}[0]")[1]
        return scope.get("error") or list(scope["got"])

    def is_large(self, construction: Construction) -> bool:
        """Whether the example's tensors are too large to be run many times."""
        scope = dict(self.scope)
        with contextlib.suppress(Exception):
            exec("\n".join(construction.prelude), scope)
            shapes = (each.shape for each in scope.values() if hasattr(type(each), "shape"))
            return sum(map(math.prod, shapes)) > _LARGEST_INPUT
        return False

    def state_of(self, construction: Construction) -> Any:
        return self._run(construction, "got = run(range(1))[1]")[1].get("got")

    def compare(
        self, construction: Construction, expected: str, got: str, what: str, first: int = 0
    ) -> Disagreement | None:
        """`expected` and `got` are source for lists of what is seen from step `first` on. `what` says what `got` is."""
        tolerance = self.kind.get("tolerance", "rtol=1e-4, atol=1e-6")
        check = (
            f"expected = {expected}\ngot = {got}\n"
            f"for n, (left, right) in enumerate(zip(got, expected), {first}):\n"
            f"    same = np.allclose(left, right, {tolerance}, equal_nan=True)\n"
            '    assert same, f"step {n}: expected {right}, got {left}"'
        )
        script, scope = self._run(construction, check)
        if (error := scope.get("error")) is None:
            return None
        if "expected" not in scope:
            raise NoCase(f"with {self.call(construction)}: {described(error)}")
        outcome = f"at {_one_line(error)}" if "got" in scope else f"raises {described(error)}"
        return Disagreement(f"{self.call(construction)}, {what}: {outcome}", script, "got" not in scope)

    def script(self, construction: Construction, ending: str) -> str:
        return f"{self.head}\n\n\n{self._function(construction)}\n\n\n{ending}\n"

    def _run(self, construction: Construction, ending: str) -> tuple[str, dict[str, Any]]:
        script, scope = self.script(construction, ending), dict(self.scope)
        if self.call(construction) in self.request["left_out"]:
            return script, {"error": RuntimeError("it kills the process")}
        self.last_body = script.removeprefix(self.head).strip()
        self._on_case(self.call(construction), script)
        _end_after(self.request["limits"][0])
        try:
            with contextlib.redirect_stdout(io.StringIO()):
                exec(self.last_body, scope)
        except (Exception, SystemExit) as error:
            scope["error"] = error if isinstance(error, Exception) else RuntimeError(error)
        finally:
            _end_after(0)
        return script, scope

    def _function(self, construction: Construction) -> str:
        """`run` builds the object, restores or moves it, and steps it. It returns what it saw, and the last state."""
        kind = self.kind
        given = construction.having(**kind.get("given", {})).printed
        extra = {
            name: source for name, source in kind.get("step-arguments", {}).items() if name in self.step_parameters
        }
        arguments = construction.inputs or ", ".join(f"{name}={source}" for name, source in extra.items())
        seed = kind.get("seed", "")
        lines = [
            seed and f"{seed.format(seed=0)}\nnp.random.seed(0)",
            *(each for each in construction.prelude if each not in self.head.split("\n")),
            kind.get("before", ""),
            seed.format(seed="1 if state is None else 2"),  # a restored object starts with other weights
            f"it = cls({given}{', ' * bool(given)}**more)",
            f"if state is not None:\n{_indented(kind['restore'])}",
            "if jump is not None:\n    it.step(jump)" * ("jump-parameter" in kind),
            f"seen = []\nfor n in steps:\n{_indented(kind['step'].format(arguments=arguments))}",
            f"state = {kind['save']}\nreturn seen, copy.deepcopy(state)",
        ]
        body = "\n".join(filter(None, lines))
        body = f"with {kind['within']}:\n{_indented(body)}" if "within" in kind else body
        jump = "jump=None, " * ("jump-parameter" in kind)
        return f"def run(steps, state=None, {jump}cls={self.classes['tested']}, **more):\n{_indented(body)}"


def _end_after(seconds: float) -> None:
    """End the process after `seconds`, of CPU time where possible, so that load is no hang. 0 cancels that."""
    if hasattr(signal, "setitimer"):
        signal.setitimer(signal.ITIMER_PROF, seconds)
    elif seconds:
        faulthandler.dump_traceback_later(seconds, exit=True, file=2)
    else:
        faulthandler.cancel_dump_traceback_later()


def described(error: Exception) -> str:
    return f"{type(error).__name__}: {_one_line(error)}"


def _one_line(error: Exception) -> str:
    return textwrap.shorten(str(error)[:2000], 240, placeholder="…")


def _indented(code: str) -> str:
    return textwrap.indent(code, "    ")
