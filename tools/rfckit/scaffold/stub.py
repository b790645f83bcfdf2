"""The API that a new RFC starts from, and its first statements: signature, example and reference implementation."""

import ast
import keyword
import re
from typing import NamedTuple

from rfckit.analysis.python import parameters_of
from rfckit.api.catalogue import Catalogue
from rfckit.documents.excerpt import Excerpt
from rfckit.errors import RfckitError
from rfckit.findings import Language, Text
from rfckit.profiles import Profile
from rfckit.scaffold.blank import todo
from rfckit.signatures.parameter import Parameter
from rfckit.signatures.printing import printed
from rfckit.spelling import last_part, module_of

_CONSTRUCTORS = ("to_tensor", "tensor", "asarray", "array")
_DESCRIBE = Text("its type and meaning.", "类型和含义。")
_TRAILING_NAME = Text("a name for the operation. Rarely needed.", "操作的名称，通常不必设置。")


class Stub(NamedTuple):
    name: str  # dotted
    params: list[Parameter]
    is_method: bool
    sample: str  # code for an input

    @property
    def last(self) -> str:
        return last_part(self.name)

    @property
    def is_class(self) -> bool:
        return self.last[0].isupper()

    @property
    def module_name(self) -> str:
        """The suffix keeps a file for `paddle.random` from hiding Python's own module."""
        return re.sub(r"(?<=[a-z])(?=[A-Z])", "_", self.last).lower().strip("_") + "_reference"


def read_stub(text: str, profile: Profile, catalogue: Catalogue) -> Stub:
    """`text` is a dotted name, with or without parameters in brackets."""
    name, bracket, rest = (part.strip() for part in text.partition("("))
    package, *words = name.split(".")
    if package != profile.package or not words or not all(map(_is_name, words)):
        raise RfckitError(f"`{name}` is no API name; write it in full, such as {profile.package}.foo")
    is_method = module_of(name) == profile.receiver
    written = bracket + rest if bracket else f"({', '.join(_usual_params(name, is_method, profile, catalogue))})"
    params = _read_params(written)
    constructor = next((each for each in _CONSTRUCTORS if catalogue.exists(f"{package}.{each}")), None)
    return Stub(name, params, is_method, f"{package}.{constructor}([1.0, 2.0])" if constructor else "[1.0, 2.0]")


def _read_params(written: str) -> list[Parameter]:
    code = f"def function{written}: ..."
    try:
        compile(code, "", "exec")  # finds a repeated name, which parsing does not
        (function,) = ast.parse(code).body
    except (SyntaxError, ValueError):
        function = ast.Pass()
    if not isinstance(function, ast.FunctionDef):
        raise RfckitError(f"`{written}` is no Python parameter list; write it like (x, axis=None)")
    return parameters_of(function.args, Excerpt(code, (0,), (0,)))


def _is_name(word: str) -> bool:
    return word.isascii() and word.isidentifier() and not keyword.iskeyword(word)


def _usual_params(name: str, is_method: bool, profile: Profile, catalogue: Catalogue) -> list[str]:
    container, _, last = name.rpartition(".")
    params = [] if is_method or last[0].isupper() else ["x"]
    found = catalogue.resolve(container)
    members = catalogue.members(found).values() if isinstance(found, str) else ()
    apis = [api for each in members if (api := catalogue.index.apis.get(each)) and api.params]
    alike = [api for api in apis if (api.kind == "class") == last[0].isupper()]
    if profile.trailing_name and 2 * sum(profile.trailing_name in api.param_names for api in alike) >= len(alike):
        params.append(f"{profile.trailing_name}=None")
    return params


def signature_section(stub: Stub, profile: Profile, language: Language) -> str:
    items = [
        f"- `{name}`{'：' if language == 'zh' else ': '}"
        + (_TRAILING_NAME.in_language(language) if name == profile.trailing_name else todo(_DESCRIBE, language))
        for name in (param.name for param in stub.params)
    ]
    return "\n\n".join(filter(None, [f"```python\n{stub.name}({printed(stub.params)})\n```", "\n".join(items)]))


def example_section(stub: Stub, language: Language) -> str:
    required = [param.name for param in stub.params if param.is_required and param.by_position]
    keywords = [param.name for param in stub.params if param.is_required and not param.by_position]
    inputs = dict.fromkeys([*(["x"] if stub.is_method else []), *required, *keywords])
    call = f"x.{stub.last}" if stub.is_method else f"instance = {stub.name}" if stub.is_class else stub.name
    lines = [
        f"import {stub.name.partition('.')[0]}",
        *(f"{name} = {stub.sample}" for name in inputs),
        f"{call}({', '.join([*required, *(f'{name}={name}' for name in keywords)])})",
    ]
    advice = Text(
        f"Write `{stub.module_name}.py` and fit this example to it. `rfckit doctest --update` then adds the output.",
        f"写好 `{stub.module_name}.py` 并调整下面的示例，再用 `rfckit doctest --update` 填入输出。",
    )
    # A statement with no output under it is not compared, so the example would pass whatever it printed.
    session = "\n".join([*(f">>> {line}" for line in lines), *([] if stub.is_class else ["TODO"])])
    return f"{todo(advice, language)}\n\n```python\n{session}\n```"


def reference_module(stub: Stub) -> str:
    params = printed(stub.params)
    with_self = f"self, {params}" if params else "self"
    summary = f'"""TODO: say in one line what `{stub.last}` does."""'
    failure = f'raise NotImplementedError("{stub.name} is still to be written")'
    if stub.is_class:
        body = f"class {stub.last}:\n    {summary}\n\n    def __init__({with_self}):\n        {failure}"
    else:
        body = f"def {stub.last}({with_self if stub.is_method else params}):\n    {summary}\n    {failure}"
    return f'"""The reference implementation of {stub.name}."""\n\n\n{body}\n'
