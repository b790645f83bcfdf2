"""The reference implementation as modules of Paddle's: with their imports, annotations, docstrings and format."""

import ast
import datetime
import importlib.util
import re
import subprocess
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from rfckit.analysis.code.traits import undefined_names
from rfckit.analysis.python import dotted_name, excerpt_of_node, parameters_of, parse_python
from rfckit.api.catalogue import Catalogue
from rfckit.documents.excerpt import Excerpt, excerpt_of
from rfckit.documents.source import Edit, Source, Span
from rfckit.errors import RfckitError
from rfckit.export.docstrings import WIDTH, docstring_edit
from rfckit.export.subjects import ExportedApi, constructor_of
from rfckit.language import localized
from rfckit.signatures.annotations import annotation_for
from rfckit.spelling import module_of

_USUAL_IMPORTS = {
    "paddle": "import paddle",
    "np": "import numpy as np",
    "F": "import paddle.nn.functional as F",
    "nn": "from paddle import nn",
    "Any": "from typing import Any",
    "Sequence": "from collections.abc import Sequence",
    "Callable": "from collections.abc import Callable",
}
_TYPE = re.compile(
    r"(?:None|bool|int|float|complex|str|list|tuple|dict|(?:[\w.]+\.)?(?:Tensor|Value|Sequence|ndarray))(?:\[.*)?"
)
# Paddle's own settings: its oldest Python, its width, and its order of imports.
_RUFF_SETTINGS = f"--isolated --no-cache --target-version=py39 --line-length={WIDTH} --stdin-filename=a.py"
_RUFF_FORMAT = "format --config=format.quote-style='preserve'"
_RUFF_CHECK = (
    "check --fix --unsafe-fixes --output-format=concise --quiet --select=I,F401,F821,TC001,TC002,TC003"
    " --config=lint={isort.known-first-party=['paddle'],flake8-type-checking.strict=true}"
)


def paddle_module(
    module: Source, own: Sequence[ExportedApi], others: Sequence[ExportedApi], catalogue: Catalogue
) -> str:
    """`module` with the APIs `own`. The `others` go to another package, and are called there by their full names."""
    text, tree = excerpt_of(module, Span(0, len(module.text))), ast.parse(module.text)
    documented = [part for api in own for part in (api, *api.members)]
    edits = [docstring_edit(module, api) for api in documented]
    edits += (edit for api in documented for edit in _annotations(api, text))
    imports = ["from __future__ import annotations"]
    moved, elsewhere = _moved(tree, own, others), {api.definition.name: api.name for api in others}
    for node in tree.body:
        if node in moved:
            first = min(part.lineno for part in (node, *getattr(node, "decorator_list", ())))
            edits.append(Edit(Span(module.line_span(first).start, excerpt_of_node(node, text).span.end), ""))
            continue
        names = (name for name in ast.walk(node) if isinstance(name, ast.Name) and name.id in elsewhere)
        edits += (Edit(excerpt_of_node(name, text).span, elsewhere[name.id]) for name in names)
        # While Paddle is being imported, `paddle.nn.Layer` is not there yet.
        for base in (base for base in getattr(node, "bases", ()) if catalogue.find(dotted_name(base))):
            if not any(api.definition.name == base.attr for api in own):
                edits.append(Edit(excerpt_of_node(base, text).span, base.attr))
                imports.append(_import_of(dotted_name(base)))
    opening = tree.body[0] if ast.get_docstring(tree) is not None else None
    code = module.edited(edits).text
    lines, top = code.split("\n"), (opening.end_lineno or 0) if opening else 0
    imports += filter(None, (_missing_import(name, own[0], catalogue) for name in undefined_names(code)))
    body = [line for line in lines[top:] if line != imports[0]]
    if "Licensed under the Apache License" in code and not opening:  # its own header stays on top
        top = next(index for index, line in enumerate(body) if not line.startswith("#"))
        body = body[top:]
    return "\n".join([*lines[:top], "", *dict.fromkeys(imports), *body])


def formatted(code: str) -> tuple[str, list[str]]:
    """With Paddle's header and format, and what is wrong with it on Python 3.9."""
    if "Licensed under the Apache License" not in code:
        header = Path(__file__).with_name("header.txt").read_text("utf-8").format(year=datetime.date.today().year)
        code = f"{header}\n{code.lstrip()}"
    if importlib.util.find_spec("ruff") is None:
        raise RfckitError(
            "export needs `ruff`; run `pip install 'rfckit[paddle]'`",
            "export 需要 `ruff`；请运行 `pip install 'rfckit[paddle]'`",
        )
    checked = _ruff(_RUFF_CHECK, code)
    code = checked.stdout or code
    faults = [*re.findall(r"(?m)^a\.py:\d+:\d+: (.*)", checked.stderr), *_newer_than_3_9(code)]
    return _ruff(_RUFF_FORMAT, code).stdout or code, faults


def _newer_than_3_9(code: str) -> Iterator[str]:
    """The usual two things that ruff cannot see, since they are valid syntax there and fail only when they run."""
    tree = parse_python(Excerpt(code, (0,), (0,))).tree
    nodes = list(ast.walk(tree)) if tree else []
    annotations = filter(None, (getattr(node, field, None) for node in nodes for field in ("annotation", "returns")))
    unevaluated = {node for annotation in annotations for node in ast.walk(annotation)}
    for node in (node for node in nodes if node not in unevaluated):
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.BitOr) and _TYPE.fullmatch(ast.unparse(node.right)):
            yield localized(
                f"`{ast.unparse(node)}` fails on Python 3.9, which Paddle supports; use a tuple, or `Union`",
                f"`{ast.unparse(node)}` 在飞桨支持的 Python 3.9 上会出错；请改用元组或 `Union`",
            )
        elif isinstance(node, ast.Call) and dotted_name(node.func) == "zip" and node.keywords:
            yield localized(
                "`zip` has no `strict` on Python 3.9, which Paddle supports",
                "在飞桨支持的 Python 3.9 上，`zip` 没有 `strict` 参数",
            )


def _ruff(arguments: str, code: str) -> subprocess.CompletedProcess[str]:
    command = [sys.executable, "-P", "-m", "ruff", *arguments.split(), *_RUFF_SETTINGS.split()]
    return subprocess.run(command, input=code, capture_output=True, encoding="utf-8")


def _moved(tree: ast.Module, own: Sequence[ExportedApi], others: Sequence[ExportedApi]) -> list[ast.stmt]:
    """The definitions of `others`, and of the helpers that only they use."""
    defined = {node.name: node for node in tree.body if isinstance(node, ast.FunctionDef | ast.ClassDef)}

    def reached(apis: Sequence[ExportedApi], beyond: Sequence[ExportedApi]) -> list[str]:
        names, stops = [api.definition.name for api in apis], {api.definition.name for api in beyond}
        for name in names:  # which grows
            used = {node.id for node in ast.walk(defined.get(name, tree)) if isinstance(node, ast.Name)}
            names += sorted(used & defined.keys() - stops - set(names))
        return names

    return [defined[name] for name in set(reached(others, own)) - set(reached(own, others)) if name in defined]


def _annotations(api: ExportedApi, text: Excerpt) -> Iterator[Edit]:
    """For each parameter and result that has none or only `Any`, from the type that a description states."""
    wording, tensor = api.wording("en"), "Tensor"
    for function in {constructor_of(api.definition), constructor_of(api.definition, "forward")}:
        if function is None:
            continue
        params = parameters_of(function.args, text)
        written = {node.arg: node.annotation for node in ast.walk(function.args) if isinstance(node, ast.arg)}
        for param in (p for p in params if p.annotation in (None, "", "Any") and p.name not in ("self", "cls")):
            is_input = function.name == "forward" or (api.is_member and param.name == "value")
            kind = annotation_for(wording.type_of(param) or tensor * is_input, param.default, api.profile)
            end = excerpt_of_node(old, text).span.end if (old := written[param.name]) else param.span.end
            yield Edit(Span(param.span.end, end), f": {kind}")
        if function.returns is None:
            said = " ".join(source.returns for source in (*wording.own, *wording.kin[:1])).lower()
            is_tensor = (
                function.name == "forward"
                or api.plain_form
                or ("tensor" in said and not api.profile.vocabulary.regex("<export.several>").search(said))
            )
            is_tensor = is_tensor or (api.is_member and ".distribution." in api.name)
            kind = {"__init__": "None", "get_lr": "float"}.get(function.name, tensor if is_tensor else "Any")
            start = excerpt_of_node(function, text).span.start
            end = max((max(param.span.end, param.default_span.end) for param in params), default=start)
            closing = re.compile(r"(?:#.*|[^#])*?\)(?=\s*:)").match(text.text, end)
            yield from [Edit(Span(closing.end(), closing.end()), f" -> {kind}")] if closing else []


def _missing_import(name: str, api: ExportedApi, catalogue: Catalogue) -> str | None:
    """A block of an RFC may take for granted what the module that is to hold it has."""
    if name in _USUAL_IMPORTS or name in sys.stdlib_module_names:
        return _USUAL_IMPORTS.get(name, f"import {name}")
    homes = (module_of(api.name), catalogue.index.package)
    return next((_import_of(f"{home}.{name}") for home in homes if catalogue.exists(f"{home}.{name}")), None)


def _import_of(dotted: str) -> str:
    """From the module that defines it, since the package that gathers the names may be half imported."""
    module, _, name = dotted.rpartition(".")
    spec = importlib.util.find_spec("paddle")
    root = Path(spec.origin).parents[1] if spec and spec.origin and "." in module else None
    for file in sorted(root.joinpath(*module.split(".")).rglob("*.py")) if root else ():
        if root and re.search(rf"(?m)^class {name}\b", file.read_text("utf-8")):
            return f"from {'.'.join(file.relative_to(root).with_suffix('').parts)} import {name}"
    return f"from {module} import {name}"
