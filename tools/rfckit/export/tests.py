"""A unittest file from the cases that passed `rfckit verify`. It needs Paddle and NumPy, and no rfckit."""

import ast
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from textwrap import fill

import jinja2

from rfckit.analysis.python import excerpt_of_node, parse_python
from rfckit.api.catalogue import Catalogue
from rfckit.documents.excerpt import excerpt_of
from rfckit.documents.source import Edit, Source, Span
from rfckit.export.references import STEPS
from rfckit.export.scripts import integrates, statistical_test, tidied
from rfckit.export.subjects import ExportedApi
from rfckit.export.tables import Table, title_of
from rfckit.profiles.templates import GAP
from rfckit.spelling import last_part, module_of
from rfckit.verify.results import LawResult

# The laws that the tests of a table cover.
_TABLED = {"static", "gradient", "dtype", "precision", "shape", "forms", "oracle", "counterpart", "refusal"}
# The tests that a table may lack, by the field that each needs.
_OPTIONAL_TESTS = {
    "is_static": "test_static",
    "dtypes": "test_dtypes",
    "gradient_cases": "test_gradients",
    "has_finite_gradients": "test_gradients_are_finite",
    "errors": "test_errors",
}
_SCRIPTS_OF_A_LAW = 2  # and more for the members that these leave out
_HELPER = re.compile(r'(?m)^def .*:\n    """(?:.*\n)(?: .*\n)*')  # of a law's, which several scripts may define
_ARRAY = re.compile(r"np\.array\([^()]*\)")


def unittest_file(
    modules: Mapping[Path, Sequence[ExportedApi]],
    tables: Sequence[Table],
    results: Sequence[LawResult],
    catalogue: Catalogue,
) -> str:
    """`modules` are the exported ones, and `results` are those of one device."""
    apis = [api for group in modules.values() for api in group]
    names = _array_names(tables)
    environment = jinja2.Environment(trim_blocks=True, undefined=jinja2.StrictUndefined)
    environment.filters["named"] = lambda source: _ARRAY.sub(lambda m: names.get(m[0], m[0]), source).replace('"', "'")
    scripts = {title_of(api.name): dict(_scripts(api, apis, tables, results)) for api in apis if not api.plain_form}
    codes = [code for methods in scripts.values() for code in methods.values()]
    environment.filters["without_helpers"] = lambda code: _HELPER.sub("", code)
    return environment.from_string(Path(__file__).with_name("test_file.py.jinja").read_text("utf-8")).render(
        modules=[path.stem for path in modules],
        mounting=list(_mounting(modules, catalogue)),
        scipy_modules=sorted({name for table in tables for name in re.findall(r"\bscipy\.\w+", table.reference)}),
        arrays={name: _wrapped(source) for source, name in names.items()},
        helpers=dict.fromkeys(helper.strip() for code in codes for helper in _HELPER.findall(code)),
        tables=tables,
        code="\n".join(codes),
        scripts={title: methods for title, methods in scripts.items() if methods},
        remarks=[
            fill(remark, 78, initial_indent="# ", subsequent_indent="# ")
            for remark in _remarks(tables, results, scripts)
        ],
        steps=STEPS,
        optional_tests=_OPTIONAL_TESTS,
    )


def _mounting(modules: Mapping[Path, Sequence[ExportedApi]], catalogue: Catalogue) -> Iterator[str]:
    """The statements that put the exported code where Paddle will have it."""
    mounted = {
        name: ".".join(
            [path.stem, *[last_part(module_of(api.name))] * (api.definition.col_offset > 0), api.definition.name]
        )
        for path, group in modules.items()
        for api in group
        for name in (api.name, *api.aliases)
    }
    owners = {name.rsplit(".", depth)[0] for name in mounted for depth in range(1, name.count("."))}
    yield from (
        f"{name} = type(sys)('{name}')" for name in sorted(owners - mounted.keys()) if not catalogue.exists(name)
    )
    for value in dict.fromkeys(mounted.values()):
        yield " = ".join([*(name for name in mounted if mounted[name] == value), value])


def _array_names(tables: Sequence[Table]) -> dict[str, str]:
    """For each array that is an argument, or too long to stand in its row: X, X_2 and so on."""
    names: dict[str, str] = {}
    counts: Counter[str] = Counter()
    for row in (row for table in tables for row in table.rows):
        for name, source in (*row.arguments.items(), *(("expected", text) for text in row.expected if len(text) > 60)):
            for array in (array for array in _ARRAY.findall(source) if array not in names):
                counts[name] += 1
                names[array] = f"{name.upper()}_{counts[name]}"
    return names


def _wrapped(array: str) -> str:
    """The formatter would give each number a line of its own."""
    array = array.replace('"', "'")
    if len(array) <= 80:
        return array
    inner = fill(
        array.removeprefix("np.array(")[:-1],
        80,
        initial_indent=" " * 4,
        subsequent_indent=" " * 5,
        break_on_hyphens=False,
    )
    return f"np.array(\n{inner}\n)  # fmt: skip"


def _scripts(
    api: ExportedApi, apis: Sequence[ExportedApi], tables: Sequence[Table], results: Sequence[LawResult]
) -> Iterator[tuple[str, str]]:
    """Tests for what no table holds, such as samples, weights and saved states, and one that fails for each fault."""
    dotted, tabled = {other.definition.name: other.name for other in apis}, {t.member for t in tables if t.api is api}
    own, done = [result for result in results if result.api == api.name], set[str]()
    untested = {member.definition.name for member in api.members} - {member.strip(".()") for member in tabled}
    for result in own:
        left = (
            case
            for case in (result.kept if result.law != "shipped" else ())  # the export replaces what is shipped
            if "assert" in case.code and not (case.member in tabled and result.law in _TABLED)
        )
        for number, case in enumerate(left):
            used, statistical = set(re.findall(r"\.(\w+)", case.code)), statistical_test(case)
            is_due = number < (1 if tabled and result.law in _TABLED else _SCRIPTS_OF_A_LAW) and not integrates(case)
            name = statistical[0] if statistical else f"{result.law}_{case.name}"
            if name not in done and (statistical or is_due or used & untested):
                done, untested = done | {name}, untested - used
                code = tidied(statistical[1] if statistical else case.code, has_table=case.member in tabled)
                yield name, _with_full_names(code, dotted)
        if result.status == "failed":  # the cases that passed may hold a faulty reference's own results
            yield result.law, f"self.fail({f'{GAP}: the law `{result.law}` fails; mend it and export again'!r})"
    if not (tabled or done):
        yield "output", f"self.fail('{GAP}: no case passed `rfckit verify`, so write the tests')"


def _remarks(tables: Sequence[Table], results: Sequence[LawResult], scripts: Mapping[str, object]) -> Iterator[str]:
    yield from (
        f"Not tested: {result.api} breaks the law `{result.law}`: {result.known}" for result in results if result.known
    )
    tested = " ".join([repr(scripts), *(table.member.replace(".step", ".get_lr") for table in tables)])
    members = dict.fromkeys(member.name for table in tables for member in table.api.members)
    if untested := [name for name in members if not re.search(rf"\.{last_part(name)}\b", tested)]:
        yield f"{GAP}: test {', '.join(untested)}, for which `rfckit verify` gave no case."
    for name in sorted({table.api.name for table in tables} - {table.api.name for table in tables if table.reference}):
        yield f"{GAP}: {name} is compared only with its own results. Give its RFC an `oracle`, and export again."
    for name in sorted({table.api.name for table in tables} - {table.api.name for table in tables if table.errors}):
        yield f"{GAP}: {name} raised no TypeError or ValueError for a bad argument. Check its arguments, and test that."


def _with_full_names(code: str, dotted: Mapping[str, str]) -> str:
    """A case knows the reference by its bare name, and the test finds it where users will."""
    source = Source(Path("case.py"), code)
    tree, _, text = parse_python(excerpt_of(source, Span(0, len(source.text))))
    nodes = list(ast.walk(tree)) if tree else []
    own = {node.arg for node in nodes if isinstance(node, ast.arg)}
    own |= {node.name for node in nodes if isinstance(node, ast.FunctionDef)}
    own |= {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
    uses = (node for node in nodes if isinstance(node, ast.Name) and node.id in dotted.keys() - own)
    return source.edited(Edit(excerpt_of_node(node, text).span, dotted[node.id]) for node in uses).text
