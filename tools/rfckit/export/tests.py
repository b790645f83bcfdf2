"""A unittest file from the cases that passed `rfckit verify`. It needs Paddle and NumPy, and no rfckit."""

import ast
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from textwrap import fill, indent

from rfckit.analysis.python import excerpt_of_node, parse_python
from rfckit.api.catalogue import Catalogue
from rfckit.documents.excerpt import excerpt_of
from rfckit.documents.source import Edit, Source, Span
from rfckit.export.subjects import ExportedApi
from rfckit.profiles.templates import GAP
from rfckit.spelling import last_part, module_of
from rfckit.verify.results import LawResult

_HEAD = """\
import unittest
from pathlib import Path

import numpy as np

import paddle

# Beside its implementation, this file tests that. Delete this block once the implementation is in Paddle.
if Path(__file__).with_name("{module}.py").exists():
    import sys

    sys.path.insert(0, str(Path(__file__).parent))

{mounting}


class DynamicModeCase(unittest.TestCase):
    def setUp(self):
        paddle.disable_static()
        self.addCleanup(paddle.disable_static)
"""


def unittest_file(
    modules: Mapping[Path, Sequence[ExportedApi]], results: Sequence[LawResult], analysis: object, catalogue: Catalogue
) -> str:
    module, apis = next(iter(modules)).stem, [api for group in modules.values() for api in group]
    mounted = {
        name: f"__import__({path.stem!r}).{_path_in_module(api)}"
        for path, group in modules.items()
        for api in group
        for name in (api.name, *api.aliases)
    }
    owners = {name.rsplit(".", depth)[0] for name in mounted for depth in range(1, name.count("."))}
    new_modules = sorted(each for each in owners if not catalogue.exists(each) and each not in mounted)
    mounting = [f'    {name} = type(sys)("{name}")' for name in new_modules]
    mounting += [
        f"    {name} = {value}" for name, value in sorted(mounted.items(), key=lambda each: each[0].count("."))
    ]
    # An in-place form is verified with its function.
    tested = [api.name for api in apis if not api.plain_form]
    classes = [_test_class(name, [each for each in results if each.api == name], apis) for name in tested]
    head = _HEAD.format(module=module, mounting="\n".join(mounting))
    return "\n\n".join([head, *classes, 'if __name__ == "__main__":\n    unittest.main()\n'])


def _path_in_module(api: ExportedApi) -> str:
    is_nested = api.definition.col_offset > 0
    return f"{last_part(module_of(api.name))}.{api.definition.name}" if is_nested else api.definition.name


def _test_class(name: str, results: Sequence[LawResult], apis: Sequence[ExportedApi]) -> str:
    methods = list(_methods(results, apis))
    # The cases that passed may hold a faulty reference's own results, so the file must not pass with those alone.
    methods += [
        _failing(each.law, f"the reference broke the law `{each.law}`; mend it and export again. {each.reason or ''}")
        for each in results
        if each.status == "failed"
    ]
    methods = methods or [_failing("output", "no case passed `rfckit verify`, so write the tests.")]
    left_out = [
        f"{each.law} skipped: {' '.join((each.reason or '').split())}" for each in results if each.status == "skipped"
    ]
    comments = [fill(line, 110, initial_indent="# ", subsequent_indent="#   ") for line in left_out]
    # With the module, since a layer and its function may differ only in case.
    title = "".join(word[:1].upper() + word[1:] for word in re.split(r"[._]", name)[1:]) + "Inplace" * name.endswith(
        "_"
    )
    body = "\n\n".join(filter(None, ["\n".join(comments), *methods]))
    return f"class Test{title}(DynamicModeCase):\n{indent(body, '    ')}\n"


def _failing(name: str, request: str) -> str:
    message = f"{GAP}: {request}".strip()
    return f"def test_{name}(self):\n    self.fail({message!r})"


def _methods(results: Sequence[LawResult], apis: Sequence[ExportedApi]) -> Iterator[str]:
    dotted = {api.definition.name: api.name for api in apis}
    taken: set[str] = set()
    for result in results:
        for case in result.kept:
            name = re.sub(r"\W+", "_", f"test_{result.law}_{case.name}", flags=re.ASCII).strip("_").lower()
            name = next(
                each
                for number in range(len(taken) + 1)
                if (each := name + f"_{number + 1}" * bool(number)) not in taken
            )
            taken.add(name)
            yield f"def {name}(self):\n{indent(_with_full_names(case.code, dotted), '    ')}"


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
