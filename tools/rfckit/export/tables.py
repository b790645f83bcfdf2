"""The cases that passed `rfckit verify`, as tables for a test file: one for each API, or each member of a class."""

import ast
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, zip_longest

from rfckit.analysis.prior_art import counterparts_of
from rfckit.api.catalogue import Catalogue
from rfckit.counterparts.conventions import pair_with
from rfckit.export.subjects import ExportedApi
from rfckit.verify.model import KeptCase
from rfckit.verify.results import LawResult
from rfckit.verify.targets import Target

_MOST_ROWS = 16
_LONGEST_ARRAY = 200  # characters
STEPS = 40  # of a scheduler


@dataclass
class Row:
    arguments: dict[str, str]  # as source, with NumPy's arrays for tensors
    expected: Sequence[str]  # empty where the reference gives it
    watched: Sequence[str] = ()  # the parameters whose gradients agree with finite differences


@dataclass
class Table:
    api: ExportedApi
    member: str  # "", or as in `KeptCase`
    inputs: str  # the parameters of the member, between commas
    rows: list[Row]
    reference: str = ""  # an expression in the parameters
    is_static: bool = False
    has_finite_gradients: bool = False
    dtypes: dict[str, str] = field(default_factory=dict)  # that of the result, by that of the inputs
    gpu_dtypes: list[str] = field(default_factory=list)  # promised, and without a kernel on the CPU
    errors: list[tuple[str, str]] = field(default_factory=list)  # what replaces some arguments, and the exception

    @property
    def title(self) -> str:
        """With the module, since a layer and its function may differ only in case."""
        words = re.findall("[A-Za-z0-9]+", f"{self.api.name.partition('.')[2]}.{self.member}")
        return "".join(word[0].upper() + word[1:] for word in words)


def tables_of(api: ExportedApi, target: Target, results: Sequence[LawResult], catalogue: Catalogue) -> Iterator[Table]:
    """With every row's result, and with each dtype and bad argument that may be worth a test. A trial run decides."""
    # The laws take turns, so that a short table has some of each.
    turns = zip_longest(*(result.kept for result in sorted(results, key=lambda result: result.law != "oracle")))
    cases = [case for case in chain.from_iterable(turns) if case and case.results]
    passed = {result.law for result in results if result.status == "passed"}
    for member in dict.fromkeys(case.member for case in cases):
        own = [case for case in cases if case.member == member]
        if not (rows := _rows(own, _MOST_ROWS if len({case.member for case in cases}) == 1 else _MOST_ROWS // 4)):
            continue
        inputs = list(dict.fromkeys(name for case in own for name in case.arguments)) if api.is_class else []
        table = Table(api, member, ", ".join(inputs), rows, _reference(api, member, target, catalogue))
        table.is_static, table.has_finite_gradients = "static" in passed, bool(target.notes.finite_gradients)
        if any('"float' in value for value in rows[0].arguments.values()):
            table.dtypes = dict.fromkeys(target.promises.dtypes or ("float32", "float64"), "")
        table.errors = [(change, "") for change in _bad_arguments(rows, api, target)]
        yield table


def _rows(cases: Sequence[KeptCase], count: int) -> list[Row]:
    """Those that bring a new value of a parameter come first, and then those with a new tensor."""
    rows: dict[str, Row] = {}
    for case in cases:
        if all(len(array) <= _LONGEST_ARRAY for array in case.arrays.values()):
            given = case.constructor | case.arguments
            arguments = {name: _with_arrays(source, case) for name, source in given.items()}
            expected = list(map(_first_steps, case.results)) if case.member == ".step()" else case.results
            row = rows.setdefault(repr(arguments), Row(arguments, expected))
            if case.name.startswith("backward_agrees") and "np.zeros(" not in repr(arguments):  # not an empty one
                row.watched = [name for name in given if given[name] in case.watched]
    seen: Counter[tuple[str, str]] = Counter()

    def rank(row: Row) -> int:
        new = [value for name, value in row.arguments.items() if not seen[name, value]]
        seen.update(row.arguments.items())
        return 0 if any("np." not in value for value in new) else 1 if new or row.watched else 2

    return sorted(rows.values(), key=rank)[:count]


def _with_arrays(source: str, case: KeptCase) -> str:
    return re.sub(r"(?<![\w.'\"])\w+", lambda word: case.arrays.get(word[0], word[0]), source)


def _first_steps(rates: str) -> str:
    call = ast.parse(rates, mode="eval").body
    if isinstance(call, ast.Call) and isinstance(values := call.args[0], ast.List):
        return re.sub(
            r"\d[\d.e-]{9,}",
            lambda rate: f"{float(rate[0]):.8g}",
            f"np.array({ast.unparse(ast.List(values.elts[:STEPS]))})",
        )
    return f"{rates}[:{STEPS}]"


def _reference(api: ExportedApi, member: str, target: Target, catalogue: Catalogue) -> str:
    """The oracle, or else a call of the counterpart in NumPy or SciPy. Paddle's tests cannot import PyTorch."""
    oracle = target.notes.oracles.get("", "")
    if oracle and not re.search(r"\btorch\.", oracle) and member in ("", "()", ".step()"):
        return f"np.array([{oracle} for epoch in range({STEPS})])" if member == ".step()" else oracle
    proposal = target.analysis.proposal if target.analysis else None
    for counterpart in counterparts_of(api.name, catalogue, api.profile, proposal) if not member else ():
        if counterpart.library != "torch" and counterpart.api.kind == "function":
            for pairing in pair_with(api.name, api.params, counterpart, catalogue, api.profile)[:1]:
                pairs = sorted(pairing.pairs, key=lambda pair: pairing.theirs.index(pair.theirs))
                passed = (f"{pair.theirs.name}=" * (not pair.theirs.is_required) + pair.ours.name for pair in pairs)
                return f"{counterpart.name.replace('numpy.', 'np.')}({', '.join(passed)})"
    return ""


def _bad_arguments(rows: Sequence[Row], api: ExportedApi, target: Target) -> Iterator[str]:
    """For each parameter, values of the wrong type, and values out of its range."""
    for name, value in {name: value for row in rows[::-1] for name, value in row.arguments.items()}.items():
        if name == api.profile.trailing_name or value in ("True", "False"):
            continue
        if value.startswith("np."):
            bad = ["'text'", *([] if "int32" in target.promises.dtypes else [f"{value}.astype('int32')"])]
        elif name.startswith("ax"):
            rank = len(re.findall(r"np\.array\((\[*)|$", repr(rows[0].arguments))[0])
            bad = ["1.5", "True", str(rank), str(-rank - 1), "[0, 0]"]
        else:
            bad = ["'text'"] if value.startswith("'") else ["'text'", "-99", "0"]
        yield from (f"{{{name!r}: {source}}}" for source in bad)
