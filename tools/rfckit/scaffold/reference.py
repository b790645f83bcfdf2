"""The first version of a reference implementation: a stub of each API, or a call of the one that has shipped."""

from collections.abc import Iterator, Sequence
from textwrap import indent

from rfckit.findings import Language
from rfckit.profiles.templates import GAP
from rfckit.scaffold.family import Family, Member
from rfckit.signatures.parameter import Parameter, ParameterKind
from rfckit.signatures.printing import printed
from rfckit.spelling import is_class_name


def reference_module(family: Family, language: Language) -> str:
    """`language` is the RFC's."""
    written = sorted(family.defined, key=lambda each: is_class_name(each.name))
    definitions = [
        _class(each, family, language) if is_class_name(each.name) else _function(each, family, language)
        for each in written
    ]
    # Bound while the file is imported: afterwards the reference itself stands at these names.
    kept = [f"_shipped_{each.last} = {each.name}" for each in written if each.shipped and not is_class_name(each.name)]
    head = [f'"""The reference implementation of {family.main.name}."""', f"import {family.profile.package}"]
    return "\n\n\n".join(["\n\n".join(filter(None, [*head, "\n".join(kept)])), *definitions]) + "\n"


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
        body = f"return _shipped_{member.last}({', '.join([*receiver, *arguments(_shared(member))])})"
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
    return _definition(f"def {member.last}({_listed(receiver, member.params)})", docstring, body)


def _class(member: Member, family: Family, language: Language) -> str:
    profile = family.profile
    bases = {"layer": profile.layer and profile.layer.base, "scheduler": profile.scheduler}
    base = member.name if member.shipped else bases.get(member.kind)
    constructor = _definition(
        f"def __init__({_listed(['self'], member.params)})", "\n".join(_initialise(member, family))
    )
    methods = [constructor]
    if member.kind == "layer":
        summary = f'"""Applies ``{family.function.last}``."""' if family.function else '"""Applies the layer."""'
        methods.append(
            _definition(f"def forward({_listed(['self'], family.inputs)})", summary, _forward(member, family))
        )
    elif member.kind == "scheduler":
        summary = '"""The learning rate at ``self.last_epoch``, which starts from ``self.base_lr``."""'
        body = "return super().get_lr()" if member.shipped else _unwritten(member)
        methods.append(_definition("def get_lr(self)", summary, body))
    head = f"class {member.last}({base})" if base else f"class {member.last}"
    return _definition(head, "\n\n".join([_docstring(member, family, language), *methods]))


def _initialise(member: Member, family: Family) -> Iterator[str]:
    kept = (f"self._{each.name} = {each.name}" for each in member.params)
    if member.shipped:
        yield f"super().__init__({', '.join(arguments(_shared(member)))})"
    elif member.kind == "layer":
        yield from ("super().__init__()", *kept)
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


def _forward(layer: Member, family: Family) -> str:
    function, inputs = family.function, arguments(family.inputs)
    if layer.shipped or function is None:
        return f"return super().forward({', '.join(inputs)})"
    options = [each for each in function.params if each.name in {option.name for option in layer.params}]
    if function.shipped:  # whose other parameters may stand between these
        passed = [f"{each.name}=self._{each.name}" for each in options]
    else:
        passed = arguments(options, "self._{}")
    return f"return {function.last}({', '.join([*inputs, *passed])})"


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
        trailing, name_text = family.profile.trailing_name, "A name for the operation. Rarely needed."
        items = (
            f"    {p.stars}{p.name}: {name_text if p.name == trailing else f'{GAP}: its meaning.'}"
            for p in member.params
        )
        sections.append("\n".join(["Args:", *items]))
    sections += [f"{result}:\n    {GAP}: what it returns."] if result else []
    return '"""' + "\n\n".join(sections) + ('\n"""' if len(sections) > 1 else '"""')


def _unwritten(member: Member) -> str:
    return f'raise NotImplementedError("{member.last} is still to be written")'


def _listed(receiver: list[str], params: Sequence[Parameter]) -> str:
    return ", ".join(filter(None, [*receiver, printed(params)]))


def _definition(head: str, *body: str) -> str:
    return f"{head}:\n" + indent("\n".join(body), "    ")
