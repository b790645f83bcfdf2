"""The first version of a reference implementation: a stub of each API, or a call of the one that has shipped."""

import re
from collections.abc import Iterator, Sequence
from textwrap import indent

from msgspec.structs import replace

from rfckit.findings import Language
from rfckit.profiles.templates import GAP
from rfckit.scaffold.bases import Base
from rfckit.scaffold.family import Family, Member
from rfckit.signatures.annotations import annotation_for
from rfckit.signatures.parameter import Parameter, ParameterKind
from rfckit.signatures.printing import printed
from rfckit.spelling import is_class_name, last_part, module_of


def reference_module(family: Family, language: Language) -> str:
    """`language` is the RFC's."""
    written = sorted(family.defined, key=lambda each: is_class_name(each.name))
    definitions = [
        _class(each, family, language) if is_class_name(each.name) else _function(each, family, language)
        for each in written
    ]
    # Bound while the file is imported: afterwards the reference itself stands at these names.
    kept = [f"_shipped_{each.last} = {each.name}" for each in written if each.shipped and not is_class_name(each.name)]
    head = _imports("\n".join(definitions), family)
    return "\n\n\n".join(["\n\n".join(filter(None, [*head, "\n".join(kept)])), *definitions]) + "\n"


def _imports(code: str, family: Family) -> Iterator[str]:
    """In groups, as isort has them."""

    def of(*dotted: str) -> list[str]:
        used = (name for name in dotted if name and re.search(rf"[:|>] {last_part(name)}\b", code))
        return [f"from {module_of(name)} import {last_part(name)}" for name in used]

    yield "from __future__ import annotations"
    yield "\n".join(of("collections.abc.Sequence", "typing.Any"))
    yield "\n".join([f"import {family.profile.package}", *of(family.profile.receiver or "")])


def arguments(params: Sequence[Parameter], value: str = "{}") -> list[str]:
    """What passes `params` on: by position where they must be or have no default, and otherwise by keyword."""
    starred = any(each.kind == ParameterKind.VAR_POSITIONAL for each in params)
    passed = []
    for each in params:
        by_position = each.by_position and (starred or each.is_required or not each.by_keyword)
        passed.append((each.stars if each.stars or by_position else f"{each.name}=") + value.format(each.name))
    return passed


def _function(member: Member, family: Family, language: Language) -> str:
    receiver = ["self"] if member.kind == "method" else []
    function = family.function
    if member.shipped:
        call = f"return _shipped_{member.last}({', '.join([*receiver, *arguments(_shared(member))])})"
        body = "\n".join([*_refusals(member.params, _shared(member)), call])
    elif member.kind == "in-place" and function:
        target, (first, *rest) = member.params[0].name, arguments(member.params)
        # From a copy, since the gradient needs the values that are overwritten.
        result = f"{function.last}({', '.join([f'{first}.clone()', *rest])})"
        body = f"{family.profile.package}.assign({result}, {target})\nreturn {target}"
    else:
        body = _unwritten(member)
    if member.kind == "in-place" and function:
        docstring = f'"""The in-place form of ``{function.last}``, which overwrites ``{member.params[0].name}``."""'
    else:
        docstring = _docstring(member, family, language, "Returns")
    return _definition(
        f"def {member.last}({_listed(receiver, member.params, family)}) -> {_result(family)}", docstring, body
    )


def _class(member: Member, family: Family, language: Language) -> str:
    profile = family.profile
    bases = {"layer": profile.layer and profile.layer.base, "scheduler": profile.scheduler}
    base = member.name if member.shipped else family.base.name if family.base else bases.get(member.kind)
    constructor = _definition(
        f"def __init__({_listed(['self'], member.params, family)}) -> None", "\n".join(_initialise(member, family))
    )
    methods = [constructor]
    if member.kind == "layer":
        applied = family.applied or family.function
        summary = f'"""Applies ``{last_part(applied.name)}``."""' if applied else '"""Applies the layer."""'
        head = f"def forward({_listed(['self'], family.inputs, family)}) -> {_result(family)}"
        methods.append(_definition(head, summary, _forward(member, family)))
    elif member.kind == "scheduler":
        summary = '"""The learning rate at ``self.last_epoch``, which starts from ``self.base_lr``."""'
        body = "return super().get_lr()" if member.shipped else _unwritten(member)
        methods.append(_definition("def get_lr(self) -> float", summary, body))
    for method in family.base.methods if family.base else ():
        methods.append(_definition(method.head, f'"""{method.en}"""', method.body or _unwritten(member)))
    head = f"class {member.last}({base})" if base else f"class {member.last}"
    return _definition(head, "\n\n".join([_docstring(member, family, language), *methods]))


def _initialise(member: Member, family: Family) -> Iterator[str]:
    kept = (f"self._{each.name} = {each.name}" for each in member.params)
    if member.shipped:
        yield from _refusals(member.params, _shared(member))
        yield f"super().__init__({', '.join(arguments(_shared(member)))})"
    elif member.kind == "layer":
        passed = [param for param, _ in _passed_options(member, family)] if family.applied else member.params
        yield from (*_refusals(member.params, passed, family.profile.trailing_name), "super().__init__()", *kept)
    elif family.base:
        yield from _initialise_base(member, family.base, family)
    elif member.kind == "scheduler":
        base = family.catalogue.find(family.profile.scheduler or "")
        inherited = {each.name: each.name for each in member.params if base and each.name in base.param_names}
        if base and base.params and member.params and member.params[0].name in ("lr", "base_lr"):
            inherited.setdefault(base.params[0].name, member.params[0].name)
        # First, since the base class takes a step, and so calls `get_lr`.
        for name in (each.name for each in member.params if each.name not in inherited.values()):
            hides = family.catalogue.exists(f"{family.profile.scheduler}.{name}")  # such as the method `step`
            yield f"self.{name}{'_' * hides} = {name}"
        yield f"super().__init__({', '.join(f'{theirs}={ours}' for theirs, ours in inherited.items())})"
    else:
        yield _unwritten(member)


def _initialise_base(member: Member, base: Base, family: Family) -> Iterator[str]:
    known, package = family.catalogue.find(base.name), family.profile.package
    inherited = [param.name for param in member.params if known and param.name in known.param_names]
    tensors = [param.name for param in member.params if base.tensors and param.is_required]
    for name in tensors:
        yield f"if not {package}.is_tensor({name}):"
        yield f"    {name} = {package}.to_tensor({name}, {package}.get_default_dtype())"
    shapes = tensors[0] if len(tensors) == 1 else f"({' + '.join(tensors)})"
    yield f"super().__init__({f'{shapes}.shape' if tensors else ', '.join(f'{name}={name}' for name in inherited)})"
    for name in (param.name for param in member.params if param.name not in inherited):
        hides = family.catalogue.exists(f"{base.name}.{name}")
        yield f"self.{'_' * (hides or not base.tensors)}{name} = {name}"


def _refusals(params: Sequence[Parameter], used: Sequence[Parameter], harmless: str | None = None) -> Iterator[str]:
    """For the parameters that nothing uses yet, which must not be dropped without a word."""
    for param in (param for param in params if param not in used and param.name != harmless):
        test = "is not" if param.default in ("None", "True", "False") else "!="
        refusal = f'raise NotImplementedError("{param.name} is not used yet")'
        condition = param.name if param.stars else f"{param.name} {test} {param.default}"
        yield refusal if param.is_required else f"if {condition}:\n    {refusal}"


def _passed_options(layer: Member, family: Family) -> Iterator[tuple[Parameter, str]]:
    """Each with its name in the shipped function, which may go against the naming guide: `eps` for `epsilon`."""
    theirs = set(family.applied.param_names if family.applied else ())
    for param in layer.params:
        pairs = ({rule.avoid, rule.prefer} for rule in family.profile.conventions)
        names = [param.name, *(name for pair in pairs if param.name in pair for name in sorted(pair))]
        yield from [(param, name) for name in names if name in theirs][:1]


def _forward(layer: Member, family: Family) -> str:
    function, inputs = family.function, arguments(family.inputs)
    if family.applied:
        passed = [f"{name}=self._{param.name}" for param, name in _passed_options(layer, family)]
        return f"return {family.applied.name}({', '.join([*inputs, *passed])})"
    if layer.shipped or function is None:
        return f"return super().forward({', '.join(inputs)})"
    return f"return {function.last}({', '.join([*inputs, *arguments(layer.params, 'self._{}')])})"


def _shared(member: Member) -> list[Parameter]:
    """The parameters that the shipped API has too. What the RFC adds is the author's to use."""
    real = member.shipped.params if member.shipped else None
    return [each for each in member.params if real is None or each.name in {param.name for param in real}]


def _docstring(member: Member, family: Family, language: Language, result: str = "") -> str:
    """In English, as the package's are. It asks for nothing that an English RFC, or a layer's function, will say."""
    sections = [f"{GAP}: say in one line what ``{member.last}`` does."]
    if language == "en":
        return f'"""{sections[0]}"""'
    described = family.function.params if member.kind == "layer" and family.function else ()
    if not {each.name for each in member.params} <= {each.name for each in described}:
        trailing, name_text = family.profile.trailing_name, "The name of the operation."
        items = (
            f"    {p.stars}{p.name}: {name_text if p.name == trailing else f'{GAP}: its meaning.'}"
            for p in member.params
        )
        sections.append("\n".join(["Args:", *items]))
    sections += [f"{result}:\n    {GAP}: what it returns."] if result else []
    return '"""' + "\n\n".join(sections) + ('\n"""' if len(sections) > 1 else '"""')


def _unwritten(member: Member) -> str:
    return f'raise NotImplementedError("{member.last} is still to be written")'


def _listed(receiver: list[str], params: Sequence[Parameter], family: Family) -> str:
    """Annotated. `Any` stands where only the author knows the type."""

    def annotated(param: Parameter) -> Parameter:
        kind = annotation_for(family.type_of(param), param.default, family.profile)
        return param if param.annotation else replace(param, annotation=kind)

    return ", ".join(filter(None, [*receiver, printed([annotated(param) for param in params])]))


def _result(family: Family) -> str:
    return last_part(family.profile.receiver or "") or "Any"


def _definition(head: str, *body: str) -> str:
    return f"{head}:\n" + indent("\n".join(body), "    ")
