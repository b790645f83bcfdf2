"""The cases that passed `rfckit verify`, as tables for a test file: one for each API, or each member of a class."""

import ast
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, starmap, zip_longest

from rfckit.api.catalogue import Catalogue
from rfckit.export.references import STEPS, references
from rfckit.export.subjects import ExportedApi
from rfckit.signatures.parameter import Parameter
from rfckit.signatures.printing import printed
from rfckit.verify.model import KeptCase
from rfckit.verify.results import LawResult
from rfckit.verify.targets import Target

_MOST_ROWS = 16
_LONGEST_ARRAY = 200  # characters
_ODD_VALUES = {
    "nan": "nan",
    "infinite": "inf",
    "negative": r"[(\[ ]-",
    "zero": r"\b0\.0\b",
    "one": r"\b1\.0\b",
    "above one": r"(?<![\w.])[1-9]\d*\.\d*[1-9]",
    "huge": r"e\+",
    "tiny": "e-",
}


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
    candidates: list[tuple[str, str]]  # for the reference, each with its origin
    reference: str = ""  # an expression in the parameters
    is_static: bool = False
    has_finite_gradients: bool = False
    dtypes: dict[str, str] = field(default_factory=dict)  # that of the result, by that of the inputs
    gpu_dtypes: list[str] = field(default_factory=list)  # promised, and without a kernel on the CPU
    errors: list[tuple[str, str]] = field(default_factory=list)  # what replaces some arguments, and the exception

    @property
    def title(self) -> str:
        return title_of(f"{self.api.name}.{self.member}")

    @property
    def gradient_cases(self) -> dict[str, list[int]]:
        """The numbers of the rows, by parameter."""
        names = dict.fromkeys(name for row in self.rows for name in row.watched)
        return {name: [number for number, row in enumerate(self.rows) if name in row.watched] for name in names}

    def differs_only_in_call(self, other: "Table") -> bool:
        """Whether its class can inherit all else from the other's."""
        return self == replace(other, member=self.member, candidates=self.candidates, reference=self.reference)

    def parameters(self, reference: str) -> str:
        """Those that the expression or a row has, with their defaults."""
        used = {*re.findall(r"\w+", reference), *(name for row in self.rows for name in row.arguments)}
        defaults = dict.fromkeys(filter(None, self.inputs.split(", ")))
        defaults |= {p.name: p.default for p in (*self.api.inputs, *self.api.params) if p.name in used and not p.stars}
        return printed(sorted(starmap(Parameter, defaults.items()), key=lambda param: not param.is_required))


def title_of(dotted: str) -> str:
    """Of a test's class. With the module, since a layer and its function may differ only in case."""
    return "".join(word[0].upper() + word[1:] for word in re.findall("[A-Za-z0-9]+", dotted)[1:])


def tables_of(
    api: ExportedApi, targets: Mapping[str, Target], results: Sequence[LawResult], catalogue: Catalogue
) -> Iterator[Table]:
    """With every row's result, and with each dtype and bad argument that may be worth a test. A trial run decides."""
    target, results = targets[api.name], [result for result in results if result.api == api.name]
    # The laws take turns, so that a short table has some of each.
    turns = zip_longest(*(result.kept for result in sorted(results, key=lambda result: result.law != "oracle")))
    cases = [case for case in chain.from_iterable(turns) if case and case.results]
    passed = {result.law for result in results if result.status == "passed"}
    for member in dict.fromkeys(case.member for case in cases):
        own = [case for case in cases if case.member == member]
        if not (rows := _rows(own, _MOST_ROWS // (1 if own == cases else 2 if own[0].arguments else 4))):
            continue
        inputs = ", ".join(dict.fromkeys(name for case in own for name in case.arguments if api.is_class))
        table = Table(api, member, inputs, rows, list(references(api, member, inputs, target, catalogue)))
        for function in (other for other in api.kin[:1] if member == "()" and other.name in targets):  # a layer's own
            table.candidates += references(function, "", "", targets[function.name], catalogue)
        table.is_static, table.has_finite_gradients = "static" in passed, bool(target.notes.finite_gradients)
        if any('"float' in value for value in rows[0].arguments.values()):
            table.dtypes = dict.fromkeys(target.promises.dtypes or ("float32", "float64"), "")
        table.errors = [(change, "") for change in _bad_arguments(rows, api, target)]
        yield table


def _rows(cases: Sequence[KeptCase], count: int) -> list[Row]:
    """The first, which is nearest to an example; and then, in turn, the one with the most that is new."""
    rows: dict[str, Row] = {}
    for case in cases:
        if all(len(array) <= _LONGEST_ARRAY for array in case.arrays.values()):
            given = case.constructor | case.arguments
            arguments = {name: _with_arrays(source, case) for name, source in given.items()}
            expected = list(map(_first_steps, case.results)) if case.member == ".step()" else case.results
            row = rows.setdefault(repr(arguments), Row(arguments, expected))
            if case.name.startswith("backward_agrees") and "np.zeros(" not in repr(arguments):  # not an empty one
                row.watched = [name for name in given if given[name] in case.watched]
    traits = {key: set(_traits(row)) for key, row in rows.items()}
    chosen = list(rows)[:1]
    while len(chosen) < min(count, len(rows)):
        seen = set().union(*(traits[key] for key in chosen))
        chosen.append(max((key for key in rows if key not in chosen), key=lambda key: len(traits[key] - seen)))
    return [rows[key] for key in chosen]


def _traits(row: Row) -> Iterator[tuple[str, str]]:
    """What may take the code down another path: each option's value, and the shapes and odd values of tensors."""
    yield from (("gradient", name) for name in row.watched)
    for name, source in (*row.arguments.items(), *(("result", result) for result in row.expected)):
        if "np." not in source:
            yield from ((name, source), (name, f"{source} with {'nan' in repr(row)}"))
            continue
        yield name, re.sub(r"-?(?:np\.(?:nan|inf)|\b\d[\d.e+-]*)", "", source)  # its shape and dtype
        yield from ((name, odd) for odd, pattern in _ODD_VALUES.items() if re.search(pattern, source))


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
