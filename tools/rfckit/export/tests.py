"""A unittest file from the cases that passed `rfckit verify`. It needs Paddle and NumPy, and no rfckit."""

import re
from collections.abc import Iterator, Sequence
from textwrap import fill, indent

from rfckit.api.catalogue import Catalogue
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
    import {module} as implementation

{mounting}


class DynamicModeCase(unittest.TestCase):
    def setUp(self):
        paddle.disable_static()
        self.addCleanup(paddle.disable_static)
"""


def unittest_file(module: str, apis: Sequence[ExportedApi], results: Sequence[LawResult], catalogue: Catalogue) -> str:
    """`module` is the name of the exported implementation, and `results` are those of one device."""
    mounted = {name: f"implementation.{_path_in_module(api)}" for api in apis for name in (api.name, *api.aliases)}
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
    if not methods:
        failure = f"{GAP}: no case passed `rfckit verify`, so write the tests."
        methods = [f"def test_output(self):\n    self.fail({failure!r})"]
    left_out = [
        f"{each.law} {each.status}: {' '.join((each.reason or '').split())}"
        for each in results
        if each.status != "passed"
    ]
    comments = [fill(line, 110, initial_indent="# ", subsequent_indent="#   ") for line in left_out]
    # With the module, since a layer and its function may differ only in case.
    title = "".join(word[:1].upper() + word[1:] for word in re.split(r"[._]", name)[1:]) + "Inplace" * name.endswith(
        "_"
    )
    body = "\n\n".join(filter(None, ["\n".join(comments), *methods]))
    return f"class Test{title}(DynamicModeCase):\n{indent(body, '    ')}\n"


def _methods(results: Sequence[LawResult], apis: Sequence[ExportedApi]) -> Iterator[str]:
    """A case calls the reference by its bare name, and the test calls it where users will."""
    dotted = {api.definition.name: api.name for api in apis}
    bare = re.compile(rf"(?<![\w.])(?<!def )(?:{'|'.join(dotted)})(?=\()")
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
            yield f"def {name}(self):\n{indent(bare.sub(lambda found: dotted[found[0]], case.code), '    ')}"
