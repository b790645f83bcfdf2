"""The APIs to export, each with its code and with all that is said of it."""

import ast
import re
from dataclasses import dataclass, replace
from textwrap import dedent

from rfckit.analysis.analysis import Analysis
from rfckit.analysis.python import parse_python, signature_of
from rfckit.documents.excerpt import Excerpt, excerpt_of
from rfckit.documents.source import Source, Span, display_path
from rfckit.errors import RfckitError
from rfckit.export.examples import DocExample, examples_in_docstring, examples_in_rfc
from rfckit.export.from_docstring import stated_in_docstring
from rfckit.export.from_rfc import stated_in_rfc
from rfckit.export.rest import hanging
from rfckit.export.statements import Statements
from rfckit.export.wording import Wording
from rfckit.findings import Language
from rfckit.profiles import Profile
from rfckit.profiles.templates import GAP
from rfckit.signatures.parameter import Parameter, ParameterKind
from rfckit.signatures.printing import printed
from rfckit.spelling import is_class_name, key_of, last_part, module_of

Definition = ast.FunctionDef | ast.ClassDef
_CALLED_BY_PADDLE = ("forward", "extra_repr")


@dataclass(frozen=True)
class ExportedApi:
    name: str  # dotted
    aliases: list[str]  # other proposed names of the same definition, such as its method's
    definition: Definition
    params: tuple[Parameter, ...]
    inputs: tuple[Parameter, ...]  # of a layer's `forward`
    examples: list[DocExample]
    in_rfc: Statements
    in_docstring: Statements
    profile: Profile
    kin: tuple["ExportedApi", ...] = ()  # the RFC's other APIs, its own layer or function first
    members: tuple["ExportedApi", ...] = ()  # a class's public methods and properties

    @property
    def is_class(self) -> bool:
        return isinstance(self.definition, ast.ClassDef)

    @property
    def plain_form(self) -> str | None:
        """For an in-place function, the proposed one that it is a form of."""
        plain = self.name.removesuffix(self.profile.in_place_suffix or "")
        return plain if any(each.name == plain for each in self.kin) else None

    @property
    def is_member(self) -> bool:
        """Whether it is documented on the page of its class."""
        return is_class_name(module_of(self.name)) and module_of(self.name) != self.profile.receiver

    @property
    def has_method(self) -> bool:
        return any(module_of(name) == self.profile.receiver for name in self.aliases)

    @property
    def is_property(self) -> bool:
        return any(ast.unparse(decorator).endswith("property") for decorator in self.definition.decorator_list)

    @property
    def keyword_aliases(self) -> dict[str, list[str]]:
        """By parameter, as Paddle's decorators take them: `["x", "input"]` or `{"x": ["input"]}`."""
        decorators = getattr(constructor_of(self.definition), "decorator_list", ())
        calls = (
            node for node in decorators if isinstance(node, ast.Call) and "alias" in ast.unparse(node.func).lower()
        )
        entries = (entry for call in calls for entry in ast.unparse(call).split("]"))
        return {names[0]: names[1:] for entry in entries if (names := re.findall(r"'(\w+)'", entry))}

    def documented_params(self) -> tuple[list[Parameter], list[Parameter]]:
        """The others and the keyword-only ones. Those that `**kwargs` takes are among them, if a source lists them."""
        if self.is_member and not (self.in_docstring.params or self.in_rfc.params):
            return [], []
        own = {param.name for param in (*self.params, *self.inputs)}
        listed = [name for name in (*self.in_docstring.params, *sorted(self.in_rfc.keywords)) if name not in own]
        keywords = [param for param in self.params if param.kind == ParameterKind.KEYWORD_ONLY]
        keywords += map(Parameter, dict.fromkeys(listed))
        described = self.in_rfc.params | self.in_docstring.params
        hidden = [param for param in self.params if param.stars == "**" and listed and param.name not in described]
        return [param for param in self.params if param not in (*keywords, *hidden)], keywords

    def result(self, language: Language) -> str:
        """Empty for a class or a member of which nothing is said."""
        wording = self.wording(language)
        is_optional = self.is_class or self.is_member
        if is_optional and not any(source.returns for source in wording.own):
            return ""
        return wording.returns(wording.own if is_optional else [*wording.own, *(api.in_rfc for api in self.kin)])

    def output(self, language: Language) -> str:
        """What a layer gives, which is what its function returns."""
        wording = self.wording(language)
        return wording.returns(wording.kin)

    def wording(self, language: Language) -> Wording:
        """A page prefers the RFC's words, and a docstring its own."""

        def sources(api: ExportedApi) -> list[Statements]:
            return [api.in_rfc, api.in_docstring] if language == "zh" else [api.in_docstring, api.in_rfc]

        kin = [statements for each in self.kin for statements in sources(each)]
        return Wording(self.name, language, sources(self), kin, self.profile)


def implementation_code(analysis: Analysis) -> tuple[Source, list[str]]:
    """The reference implementation as one module, and the APIs that it lacks, for each of which it gets a stub."""
    implementation = analysis.implementation
    if implementation.problem:
        raise RfckitError(
            f"cannot read the reference implementation: {implementation.problem}",
            f"无法读取参考实现：{implementation.problem}",
        )
    path = implementation.file.source.path if implementation.file else analysis.source.path
    code = "\n\n\n".join(dedent(part.text).strip("\n") for part in implementation.parts)
    tree, _ = _parsed(Source(path, code))
    stubs = {
        last_part(each.api): _stub(each.api, each.params, analysis.project.profile)
        for each in reversed(analysis.proposal.proposes)
        if each.api and _definition(tree, each.api) is None and last_part(each.api).isidentifier()
    }
    return Source(path, "\n\n\n".join([code, *reversed(stubs.values())]) + "\n"), list(reversed(stubs))


def exported_apis(analysis: Analysis, module: Source) -> list[ExportedApi]:
    """One for each definition in `module` that the RFC proposes."""
    tree, text = _parsed(module)
    profile, names = analysis.project.profile, dict[Definition, list[str]]()
    for name in sorted(analysis.implementation.names, key=lambda name: module_of(name) == profile.receiver):
        if (definition := _definition(tree, name)) and all(part.isidentifier() for part in name.split(".")):
            names.setdefault(definition, []).append(name)
    apis = []
    for definition, (name, *aliases) in names.items():
        public = _public_members(definition)
        function, forward = constructor_of(definition), constructor_of(definition, "forward")
        stated = next((signature.params for signature in analysis.proposal.proposes if signature.api == name), ())
        params = signature_of(function, text).params if function else stated
        inputs = signature_of(forward, text).params if forward and forward is not definition else ()
        in_rfc = stated_in_rfc(analysis, name, public)
        members = [
            _member(f"{name}.{last}", node, in_rfc.members.pop(last, ""), text, profile)
            for last, node in public.items()
        ]
        inherited = in_rfc.members.items()
        in_rfc.remarks += (hanging(f"- ``{last}``: ", said, "  ") for last, said in inherited)
        in_docstring = stated_in_docstring(ast.get_docstring(definition) or "", profile.vocabulary)
        examples = examples_in_docstring(in_docstring.examples, profile.package)
        sessions = {example.session for example in examples}
        examples += (
            found for found in examples_in_rfc(definition.name, analysis) if found.session not in sessions - {""}
        )
        apis.append(
            ExportedApi(
                name, aliases, definition, params, inputs, examples, in_rfc, in_docstring, profile, (), tuple(members)
            )
        )
    by_kinship = {api.name: sorted(apis, key=lambda other: key_of(other.name) != key_of(api.name)) for api in apis}
    return [replace(api, kin=tuple(each for each in by_kinship[api.name] if each is not api)) for api in apis]


def constructor_of(definition: Definition, method: str = "__init__") -> ast.FunctionDef | None:
    """A function itself, or that method of a class."""
    if isinstance(definition, ast.FunctionDef):
        return definition
    return next(
        (node for node in definition.body[::-1] if isinstance(node, ast.FunctionDef) and node.name == method), None
    )


def _public_members(definition: Definition) -> dict[str, ast.FunctionDef]:
    body = definition.body if isinstance(definition, ast.ClassDef) else []
    return {
        node.name: node
        for node in body
        if isinstance(node, ast.FunctionDef)
        and not (node.name.startswith("_") or node.name in _CALLED_BY_PADDLE)
        and not any(ast.unparse(decorator).endswith(".setter") for decorator in node.decorator_list)
    }


def _member(name: str, node: ast.FunctionDef, in_rfc: str, text: Excerpt, profile: Profile) -> ExportedApi:
    own = stated_in_docstring(ast.get_docstring(node) or "", profile.vocabulary)
    examples, params = examples_in_docstring(own.examples, profile.package), signature_of(node, text).params
    return ExportedApi(name, [], node, params, (), examples, Statements([in_rfc] if in_rfc else []), own, profile)


def _parsed(module: Source) -> tuple[ast.Module, Excerpt]:
    tree, error, text = parse_python(excerpt_of(module, Span(0, len(module.text))))
    if tree is None:
        raise RfckitError(
            f"{display_path(module.path)}: the reference implementation is not valid Python: {error}",
            f"{display_path(module.path)}: 参考实现不是有效的 Python：{error}",
        )
    return tree, text


def _definition(tree: ast.Module, api: str) -> Definition | None:
    """The last one at the top level with the API's name, or else a method of that name in a class of its owner's."""
    owners = [each for each in tree.body if isinstance(each, ast.ClassDef) and each.name == last_part(module_of(api))]
    nodes = [*(node for owner in owners for node in owner.body), *tree.body]
    return next((each for each in nodes[::-1] if isinstance(each, Definition) and each.name == last_part(api)), None)


def _stub(api: str, params: tuple[Parameter, ...], profile: Profile) -> str:
    """With the defaults that are Python: an RFC may write `axis=最后一维`."""
    name, body = last_part(api), f"raise NotImplementedError  # {GAP}: write it."
    function = "__init__" if is_class_name(api) else name
    receiver = ["self"] if is_class_name(api) or module_of(api) == profile.receiver else []
    for listed in ([printed(params, annotations=False)], dict.fromkeys(each.name for each in params), ["*args"]):
        head = f"def {function}({', '.join(filter(None, [*receiver, *listed]))}):"
        if parse_python(Excerpt(f"{head} ...", (0,), (0,))).tree:
            break
    return f"class {name}:\n    {head}\n        {body}" if is_class_name(api) else f"{head}\n    {body}"
