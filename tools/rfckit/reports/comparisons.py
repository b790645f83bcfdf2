"""An API beside its counterpart: the tables and sentences that `rfckit compare` and the site both show."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from rfckit.reasons import Reason, because
from rfckit.reports.words import joined
from rfckit.verify.pairings import Comparison, Form, Pairing, Param
from rfckit.verify.results import LawResult

_ORIGINS = {
    "stated": because("origin-stated"),
    "prior art": because("origin-prior-art"),
    "namesake": because("origin-namesake"),
}


class ParameterRow(NamedTuple):
    ours: str  # such as `axis=None`, or nothing
    theirs: str
    differences: tuple[Reason, ...]


class FormRow(NamedTuple):
    name: Reason
    call: str
    works: dict[bool, bool]  # by whether the mode is static
    problem: Reason | None


def title_of(cell: LawResult, pairing: Pairing) -> Reason:
    return because("comparison-of", api=cell.api, name=pairing.counterpart, origin=_ORIGINS[pairing.origin])


def pairing_line(pairing: Pairing) -> str:
    """Such as `torch.sum(input=x, dim=axis)`."""
    pairs = (f"{theirs}={'not ' * (ours in pairing.negated)}{ours}" for ours, theirs in pairing.names.items())
    return f"{pairing.counterpart}({', '.join(pairs)})"


def parameter_rows(api: str, pairing: Pairing) -> list[ParameterRow]:
    """Ours in their order, and then those that only the counterpart has."""
    theirs, rows = {param.name: param for param in pairing.theirs}, []
    for param in pairing.ours:
        partner = theirs.pop(pairing.names.get(param.name, ""), None)
        differences = _differences(pairing, param, partner) if partner else [because("only-in", name=api)]
        rows.append(ParameterRow(_written(param), _written(partner) if partner else "", tuple(differences)))
    only_theirs = (because("only-in", name=pairing.counterpart),)
    return rows + [ParameterRow("", _written(param), only_theirs) for param in theirs.values()]


def form_rows(comparison: Comparison) -> list[FormRow]:
    rows = []
    for name in dict.fromkeys(form.name for form in comparison.forms):
        forms = [form for form in comparison.forms if form.name == name]
        shown = next((form for form in forms if form.problem), forms[0])
        rows.append(FormRow(name, shown.call, {form.is_static: not form.problem for form in forms}, shown.problem))
    return rows


def missing_libraries(cells: Iterable[LawResult]) -> list[Reason]:
    """For each cell whose counterpart's library is not installed, how to get it."""
    return [cell.comparison.lacks for cell in cells if cell.comparison and cell.comparison.lacks]


def is_compatible(cell: LawResult) -> bool:
    """Whether the counterpart's calls were tried, and all work."""
    forms = cell.comparison.forms if cell.comparison else ()
    has_theirs = any(form.name.code.startswith("form-their") for form in forms)
    return has_theirs and not any(form.problem for form in forms)


def what_to_mend(cell: LawResult, comparison: Comparison) -> Reason | None:
    """The steps to compatibility. A failure that the signatures do not explain is named by its call."""
    failing = [form for form in comparison.forms if form.problem]
    problems = [*(form.problem for form in failing), *(found.why for found in (*cell.faults, *cell.remarks))]
    count = next((part for problem in problems for part in _parts(problem) if part.code == "other-count"), None)
    failing = [form for form in failing if form.problem and form.problem.code != "other-count"]
    steps = list(_signature_steps(cell.api, comparison.pairing, failing))
    name = comparison.pairing.counterpart
    if count and comparison.forms:
        steps.append(because("return-as-many", count=count.details["expected"], name=name))
    if not steps and (calls := [form.call for form in failing if form.call]):
        steps.append(because("match-call", call=min(calls, key=len), name=name))
    return because("to-mend", step=joined(*steps)) if steps else None


def _signature_steps(api: str, pairing: Pairing, failing: Sequence[Form]) -> Iterator[Reason]:
    codes, own = {form.name.code for form in failing}, {param.name for param in pairing.ours}
    taken = own.union(*(form.aliases for form in failing))
    taken |= {param.name for param in pairing.theirs if param.kind in ("/", "*")}  # nobody can write their names
    aliases = ", ".join(f"`{theirs}` → `{ours}`" for ours, theirs in pairing.keywords.items() if theirs not in taken)
    if aliases and codes & {"form-their-keywords", "form-mixed"}:
        is_paddle = api.startswith("paddle.")
        yield (
            because("add-aliases-in-paddle", aliases=aliases) if is_paddle else because("add-aliases", aliases=aliases)
        )
    defaults = [f"`{name}`" for name in pairing.names if pairing.has_other_default(name)]
    if defaults and "form-defaults" in codes:
        yield because("change-defaults", names=", ".join(defaults))
    if "form-their-positions" in codes and any(_is_moved(pairing, ours) for ours in pairing.ours):
        yield because("reorder", names=", ".join(_positions(pairing.theirs)))
    extras = (form.name.details["name"] for form in failing if form.name.code == "form-parameter")
    if missing := [f"`{name}`" for name in dict.fromkeys(extras) if name not in own]:
        yield because("add-parameters", names=", ".join(missing))
    for problem in [form.problem for form in failing if form.name.code == "form-out"][:1]:
        if problem == because("out-not-returned"):
            yield because("return-out")
        elif "out" not in own and problem and problem.code == "raises":
            yield because("add-out")
        else:
            yield because("fill-out")


def _parts(reason: Reason | str | None) -> Iterator[Reason]:
    if isinstance(reason, Reason):
        yield reason
        yield from (part for detail in reason.details.values() for part in _parts(detail))


def result_lines(cell: LawResult) -> Iterator[Reason]:
    """Where the results differ, each with its smallest input, or that they agree."""
    for fault in cell.faults:
        text = fault.why or fault.reason
        yield because("stated-line", fault=text) if cell.known else because("fault-line", fault=text)
    yield from (because("remark-line", fault=remark.why or remark.reason) for remark in cell.remarks)
    if not cell.faults and cell.status == "skipped" and cell.why and cell.why.code != "only-remarks":
        yield because("results-not-compared", why=cell.why)
    elif agreeing := cell.cases - len(cell.faults) - len(cell.remarks):
        yield because("results-agree", count=agreeing)
    if cell.status == "passed" and cell.why:
        yield cell.why
    for key, text in cell.comparison.differences.items() if cell.comparison else ():
        yield because("difference-line", key=key, text=text)
    if cell.comparison and cell.comparison.second:
        yield because("second-opinion", name=cell.comparison.second)


def _differences(pairing: Pairing, ours: Param, theirs: Param) -> Iterator[Reason]:
    if ours.name != theirs.name and theirs.kind != "/":
        yield because("other-name")
    if _is_moved(pairing, ours):
        yield because("other-place")
    if ours.name in pairing.negated:
        yield because("opposite-flag")
    if pairing.has_other_default(ours.name):
        yield because("other-default")
    if ours.name in pairing.guessed:
        yield because("unconfirmed-pair")


def _is_moved(pairing: Pairing, ours: Param) -> bool:
    """Whether an argument that the counterpart takes by position would reach another parameter of ours."""
    partner, places = pairing.names.get(ours.name), _positions(pairing.theirs)
    return partner in places and _positions(pairing.ours)[places.index(partner) :][:1] != [ours.name]


def _positions(params: Sequence[Param]) -> list[str]:
    return [param.name for param in params if param.kind not in ("keyword", "**")]


def _written(param: Param) -> str:
    stars = param.kind if param.kind in ("*", "**") else ""
    return f"{stars}{param.name}" + (f"={param.default}" if param.default else "")
