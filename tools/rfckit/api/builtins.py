"""The signatures of callables that do not tell theirs: from PyTorch's stubs and operators, or else from docstrings."""

import ast
import inspect
import re
import sys
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from rfckit.api.model import Api, Form
from rfckit.signatures.parameter import Parameter, ParameterKind, declared_in

_ALIAS = re.compile(r"^\s*Alias (?:for|of) :\w+:`~?(\w+(?:\.\w+)+)`", re.MULTILINE)
_TORCH_STUBS = {"_VariableFunctionsClass": "_VariableFunctions.pyi", "TensorBase": "__init__.pyi"}


def completed(api: Api, value: Any) -> Api:
    """`api` with the forms that calls really take, and those that only its docstring gives."""
    text = value.__doc__ if isinstance(value.__doc__, str) else ""
    documented = _distinct(_documented(api.name.rpartition(".")[2], text))
    alias = _ALIAS.search(text[:300])
    api = replace(api, examples=(), alias_of=alias[1] if alias else None)
    if inspect.ismethod(value) and api.params:  # `numpy.random.rand` is bound already
        api = replace(api, stored_params=api.params[1:], positional_only=0)
    if not api.param_names:
        in_docs = {param.name: param for form in documented for param in form}
        real = _distinct(_stubs(value)) or _distinct(_operators(value, in_docs)) or _distribution(value) or documented
        real.sort(key=lambda form: (-sum(param.name in in_docs for param in form), -len(form)))
        if real:
            api = replace(api, stored_params=real[0], positional_only=0, overloads=tuple(real[1:]), wrapped=False)
    known = {(param.name, param.default) for form in api.forms for param in form}
    differing = (form for form in documented if any((param.name, param.default) not in known for param in form))
    firsts = "|".join(form[0].name for form in (*api.forms[:1], *documented) if form)
    takes_tensor = bool(re.search(rf"^\s*(?:{firsts}) ?(?:\(Tensor|: .*array)", text, re.MULTILINE))
    return replace(api, documented=tuple(differing), takes_tensor=takes_tensor)


def _distinct(forms: Iterable[Form]) -> list[Form]:
    """Overloads that differ only in their types are one."""
    distinct: dict[object, Form] = {}
    for form in forms:
        distinct.setdefault(tuple((param.name, param.kind, param.is_required) for param in form), form)
    return list(distinct.values())


def _documented(name: str, text: str) -> Iterator[Form]:
    """From the docstring's first line, and from each `.. function::` in it."""
    start = r"(?:\A\s*|\.\. (?:function|method):: *)"
    for match in re.finditer(rf"{start}(?:[\w.]*\b{name}|__init__)\((.*?)\) *(?:->|$)", text, re.DOTALL | re.MULTILINE):
        written = re.sub(r"<[\w ]+>", "...", match[1].replace("\\*", "*"))
        written = re.sub(r"(\*\w+,) \*,", r"\1", written)  # `zeros(*size, *, out=None)`
        try:
            yield _form(ast.parse(f"def f({written}): pass").body[0].args)  # type: ignore[attr-defined]
        except SyntaxError:
            continue


def _form(arguments: ast.arguments) -> Form:
    declared = declared_in(arguments)
    return tuple(Parameter(name.arg, ast.unparse(value) if value else None, kind) for name, value, kind in declared)


def _stubs(value: object) -> Iterator[Form]:
    owner, _, name = str(getattr(value, "__qualname__", "")).rpartition(".")
    for form in _stub_file(owner).get(name, ()) if owner in _TORCH_STUBS else ():
        if owner == "TensorBase":
            yield form[1:]
        elif all(param.name != "self" for param in form):  # such an overload is deprecated
            yield form


@cache
def _stub_file(owner: str) -> dict[str, list[Form]]:
    module = ast.parse(Path(sys.modules["torch"].__path__[0], "_C", _TORCH_STUBS[owner]).read_bytes())
    scope = next((node for node in module.body if isinstance(node, ast.ClassDef) and node.name == owner), module)
    forms: dict[str, list[Form]] = {}
    for node in scope.body:
        if isinstance(node, ast.FunctionDef):
            forms.setdefault(node.name, []).append(_form(node.args))
    return forms


def _operators(value: Any, in_docs: dict[str, Parameter]) -> Iterator[Form]:
    """`torch.linalg` and its like have no stubs, and their docstrings say `A` where a call must say `input`."""
    if not inspect.isbuiltin(value) or not str(value.__module__).startswith("torch._C."):
        return
    schemas = sys.modules["torch"]._C._jit_get_schemas_for_operator(f"aten::{value.__name__}")
    plain = [schema for schema in schemas if not any(argument.is_out for argument in schema.arguments)]
    for schema in plain:
        form = {}
        for argument in schema.arguments:
            name = "input" if argument.name == "self" else argument.name
            default = repr(argument.default_value) if argument.has_default_value() else None
            kind = ParameterKind.KEYWORD_ONLY if argument.kwarg_only else ParameterKind.ORDINARY
            form[name] = Parameter(name, default and ((name in in_docs and in_docs[name].default) or default), kind)
        # The bindings add these two.
        if "pin_memory" in form:
            form["requires_grad"] = Parameter("requires_grad", "False", ParameterKind.KEYWORD_ONLY)
        if len(plain) < len(schemas) and "out" in in_docs:
            form["out"] = Parameter("out", "None", ParameterKind.KEYWORD_ONLY)
        yield tuple(form.values())


def _distribution(value: Any) -> list[Form]:
    """A call of one of SciPy's distributions takes its shapes, a location and, if it is continuous, a scale."""
    if not hasattr(value, "numargs"):
        return []
    shapes = map(Parameter, (value.shapes or "").replace(",", " ").split())
    return [(*shapes, Parameter("loc", "0"), *([Parameter("scale", "1")] if hasattr(value, "pdf") else []))]
