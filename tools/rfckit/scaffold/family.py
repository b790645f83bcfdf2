"""The APIs that one new RFC proposes together: a function with its other forms, or a class with its function."""

import ast
import keyword
import re
from collections import Counter
from typing import Literal, NamedTuple

from rfckit.analysis.python import parameters_of
from rfckit.api.catalogue import Catalogue
from rfckit.api.model import Api
from rfckit.api.precedent import Precedent
from rfckit.documents.excerpt import Excerpt
from rfckit.errors import RfckitError
from rfckit.profiles import Profile
from rfckit.scaffold.bases import Base, base_for
from rfckit.signatures.annotations import evident_type
from rfckit.signatures.parameter import Parameter
from rfckit.spelling import is_class_name, key_of, last_part, module_of

MemberKind = Literal["function", "in-place", "method", "layer", "scheduler", "class"]


class Member(NamedTuple):
    name: str  # dotted
    kind: MemberKind
    params: tuple[Parameter, ...]  # without `self`
    shipped: Api | None = None

    @property
    def last(self) -> str:
        return last_part(self.name)


class Family(NamedTuple):
    members: list[Member]  # the one that was asked for first
    profile: Profile
    catalogue: Catalogue
    inputs: tuple[Parameter, ...] = ()  # of a layer's `forward`
    applied: Api | None = None  # the shipped function that a new layer calls
    base: Base | None = None  # of a new class of another kind

    @property
    def main(self) -> Member:
        return self.members[0]

    @property
    def defined(self) -> list[Member]:
        """The members that have code of their own: all but the methods that mirror a function."""
        return [each for each in self.members if each is self.main or each.kind != "method"]

    @property
    def function(self) -> Member | None:
        """The member that does the work of the others."""
        return next((each for each in self.members if each.kind == "function"), None)

    @property
    def file_name(self) -> str:
        """Of the reference implementation. The suffix keeps that of `paddle.random` from hiding Python's module."""
        return f"{_snake_case(self.main.last).strip('_')}_reference.py"

    def is_input(self, param: Parameter) -> bool:
        """Whether it is a tensor, as far as its name and place tell."""
        function = self.function or self.main
        first = function.params[:1] if function.kind in ("function", "in-place") else ()
        names = self.profile.inputs or [leading.name for leading in first]
        is_named_so = param.name in names or param.name.rstrip("123") in names
        return param.is_required and (is_named_so or param in self.inputs)

    def type_of(self, param: Parameter) -> str:
        """Empty where the author has to say."""
        tensor = last_part(self.profile.receiver or "")
        if param.annotation or not param.is_required:
            return evident_type(param, self.profile)
        if self.main.kind == "scheduler" and param == self.main.params[0]:
            return "float"  # the learning rate
        return f"float|{tensor}" if self.base and self.base.tensors else tensor * self.is_input(param)


def plan_family(text: str, profile: Profile, catalogue: Catalogue, *, in_place: bool = False) -> Family:
    """`text` is a dotted name, with or without parameters in brackets."""
    if "（" in text.partition("(")[0]:
        raise RfckitError(
            f"`{text}` has full-width brackets; type its brackets and commas as Python does: (x, y)",
            f"`{text}` 中有全角括号；请像 Python 那样使用半角括号和逗号：(x, y)",
        )
    name, bracket, rest = (part.strip() for part in text.partition("("))
    package, *words = name.split(".")
    if package != profile.package or not words or not all(map(_is_name, words)):
        raise RfckitError(
            f"`{name}` is no API name; write it in full, such as {profile.package}.foo",
            f"`{name}` 不是 API 名；请写出完整的名字，例如 {profile.package}.foo",
        )
    shipped, kind = catalogue.find(name), _kind_of(name, profile, catalogue)
    if shipped is None and catalogue.exists(name):
        raise RfckitError(
            f"`{name}` exists, and is no function or class; choose another name",
            f"`{name}` 已存在，且不是函数或类；请换一个名字",
        )
    if bracket:
        params = _read_params(bracket + rest)
    else:
        params = _real_params(shipped) if shipped else _usual_params(name, kind, profile, catalogue)
    if base := base_for(name) if kind == "class" and not shipped else None:
        params = _with_needed(params, base) if bracket else _read_params(base.parameters)
    family = Family([Member(name, kind, params, shipped)], profile, catalogue, base=base)
    if in_place and not (kind == "function" and profile.in_place_suffix and params and params[0].by_position):
        raise RfckitError(
            "--inplace needs a function that takes a tensor first, in a package that has such forms",
            "--inplace 要求函数的第一个参数是张量，且所在的包有 inplace 形式的 API",
        )
    if kind == "layer":
        return _with_functional(family)
    return _with_other_forms(family, in_place) if kind == "function" else family


def _with_needed(params: tuple[Parameter, ...], base: Base) -> tuple[Parameter, ...]:
    """They go before `name`, and before any parameter that cannot be passed by position."""
    given = {param.name for param in params}
    added = [param for param in _read_params(base.parameters) if param.name in set(base.needed) - given]
    end = next(
        (index for index, param in enumerate(params) if param.name == "name" or not param.by_position), len(params)
    )
    return (*params[:end], *added, *params[end:])


def _is_name(word: str) -> bool:
    return word.isascii() and word.isidentifier() and not keyword.iskeyword(word)


def _snake_case(name: str) -> str:
    """`MaxPool2D` gives max_pool2d, `CTCLoss` ctc_loss, and `PReLU` prelu."""
    return re.sub(r"(?<=[a-z\d])(?=[A-Z][a-z])|(?<=[A-Z]{2})(?=[A-Z][a-z]{2})", "_", name).lower()


def _kind_of(name: str, profile: Profile, catalogue: Catalogue) -> MemberKind:
    module, owner = module_of(name), catalogue.find(module_of(name))
    if module == profile.receiver or (owner and owner.kind == "class"):
        return "method"
    if not is_class_name(name):
        is_form = profile.in_place_suffix and name.endswith(profile.in_place_suffix)
        return "in-place" if is_form else "function"
    if profile.scheduler and module == module_of(profile.scheduler) and name != profile.scheduler:
        return "scheduler"
    if layer := profile.layer:
        # Also in the likes of paddle.sparse.nn.
        is_home = last_part(module) == last_part(module_of(layer.base))
        if is_home and name != layer.base and (not catalogue.exists(name) or catalogue.exists(f"{name}.forward")):
            return "layer"
    return "class"


def _read_params(written: str) -> tuple[Parameter, ...]:
    code = f"def function{written}: ..."
    try:
        compile(code, "", "exec")  # finds a repeated name, which parsing does not
        (function,) = ast.parse(code).body
    except (SyntaxError, ValueError):
        function = ast.Pass()
    if not isinstance(function, ast.FunctionDef):
        raise RfckitError(
            f"`{written}` is no Python parameter list; write it like (x, axis=None)",
            f"`{written}` 不是 Python 参数列表；请写成 (x, axis=None) 的形式",
        )
    return tuple(each for each in parameters_of(function.args, Excerpt(code, (0,), (0,))) if each.name != "self")


def _real_params(api: Api) -> tuple[Parameter, ...]:
    return _read_params("(*args, **kwargs)") if api.params is None else api.params


def _usual_params(name: str, kind: MemberKind, profile: Profile, catalogue: Catalogue) -> tuple[Parameter, ...]:
    if kind == "scheduler" and (base := catalogue.find(profile.scheduler or "")) and base.params:
        return (Parameter(base.params[0].name), *base.params[1:])
    params = _usual_inputs(name, profile, catalogue) if kind in ("function", "in-place") else ()
    found = catalogue.resolve(module_of(name))
    members = catalogue.members(found).values() if isinstance(found, str) else ()
    apis = [api for each in members if (api := catalogue.index.apis.get(each)) and api.params]
    alike = [api for api in apis if (api.kind == "class") == is_class_name(name)]
    if profile.trailing_name and 2 * sum(profile.trailing_name in api.param_names for api in alike) >= len(alike):
        return (*params, Parameter(profile.trailing_name, "None"))
    return params


def _usual_inputs(function: str, profile: Profile, catalogue: Catalogue) -> tuple[Parameter, ...]:
    """The leading parameters that most of its neighbours share: `input, label` for a loss, and mostly `x`."""
    lists = [api.param_names for api in Precedent(catalogue, profile, [function]).neighbourhood(function).apis]
    names: list[str] = []
    for place in (0, 1):
        for name, count in Counter(each[place] for each in lists if len(each) > place).most_common(1):
            names += [name] if 2 * count > len(lists) and len(names) == place else []
    return tuple(map(Parameter, names or ["x"]))


def _with_other_forms(family: Family, in_place: bool) -> Family:
    """With the in-place function if it is asked for, and with each function's method if such functions have one."""
    main, profile, catalogue = family.main, family.profile, family.catalogue
    members = [main]
    if in_place:
        name = f"{main.name}{profile.in_place_suffix}"
        members.append(Member(name, "in-place", main.params, catalogue.find(name)))
    if _has_method(main, profile, catalogue):
        names = [f"{profile.receiver}.{each.last}" for each in members]
        members += [Member(name, "method", main.params[1:], catalogue.find(name)) for name in names]
    return family._replace(members=members)


def _has_method(function: Member, profile: Profile, catalogue: Catalogue) -> bool:
    """Whether it is a method already or, if it is new, most functions beside it with the same first parameter are."""

    def is_mirrored(api: Api) -> bool:
        """`paddle.Tensor.abs` mirrors `paddle.abs`, and not `paddle.sparse.abs`."""
        last = last_part(api.name)
        return catalogue.exists(f"{profile.receiver}.{last}") and catalogue.find(f"{profile.package}.{last}") in (
            api,
            None,
        )

    if not profile.receiver or not function.params or not function.params[0].by_position:
        return False
    if function.shipped:
        return is_mirrored(function.shipped)
    beside = catalogue.defined_in(module_of(function.name))
    alike = [api for api in beside if api.param_names[:1] == [function.params[0].name]]
    return 2 * sum(map(is_mirrored, alike)) > len(alike) and not catalogue.exists(f"{profile.receiver}.{function.last}")


def _with_functional(family: Family) -> Family:
    """With the function that a layer's `forward` calls. A shipped layer that has none gets none."""
    layer, profile, catalogue = family.main, family.profile, family.catalogue
    module = f"{module_of(layer.name)}.{last_part(profile.layer.functional) if profile.layer else ''}"
    namesakes = [api for api in catalogue.defined_in(module) if key_of(api.name) == key_of(layer.name)]
    shipped = min(namesakes, key=lambda api: len(api.name), default=None)  # not the in-place one
    name = f"{module}.{last_part(shipped.name) if shipped else _snake_case(layer.last)}"
    forward, options = catalogue.find(f"{layer.name}.forward"), {each.name for each in layer.params}
    if forward:
        inputs = _real_params(forward)
    elif shipped:
        inputs = tuple(each for each in _real_params(shipped) if each.is_required and each.name not in options)
    else:
        inputs = _usual_inputs(name, profile, catalogue)
    if not layer.shipped and (clash := options.intersection(each.name for each in inputs)):
        raise RfckitError(
            f"a layer takes `{min(clash)}` in `forward`; give only the parameters of its constructor",
            f"`{min(clash)}` 是 Layer 的 `forward` 的参数；这里只需给出构造函数的参数",
        )
    if layer.shipped and not shipped:
        return family._replace(inputs=inputs)
    if shipped and not layer.shipped:  # the RFC proposes the layer alone
        return family._replace(inputs=inputs, applied=shipped)
    function = Member(name, "function", _real_params(shipped) if shipped else (*inputs, *layer.params), shipped)
    return Family([layer, function], profile, catalogue, inputs)
