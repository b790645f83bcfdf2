"""The APIs to export, each with its code and with all that is said of it."""

import ast
import re
from dataclasses import dataclass, replace
from pathlib import Path
from textwrap import dedent

from rfckit.analysis.analysis import Analysis
from rfckit.analysis.python import parse_python, signature_of
from rfckit.documents.excerpt import Excerpt, excerpt_of
from rfckit.documents.source import Source, Span, display_path
from rfckit.errors import RfckitError
from rfckit.export.examples import examples_for
from rfckit.export.statements import Statements, stated_in_docstring, stated_in_rfc
from rfckit.export.wording import Wording
from rfckit.findings import Language
from rfckit.profiles import Profile
from rfckit.profiles.templates import GAP
from rfckit.signatures.parameter import Parameter
from rfckit.signatures.printing import printed
from rfckit.spelling import is_class_name, key_of, last_part, module_of

Definition = ast.FunctionDef | ast.ClassDef


@dataclass(frozen=True)
class ExportedApi:
    name: str  # dotted
    aliases: list[str]  # other proposed names of the same definition, such as its method's
    definition: Definition
    params: tuple[Parameter, ...]
    inputs: tuple[Parameter, ...]  # of a layer's `forward`
    examples: list[str]
    in_rfc: Statements
    in_docstring: Statements
    profile: Profile
    kin: tuple["ExportedApi", ...] = ()  # the RFC's other APIs, its own layer or function first

    @property
    def is_class(self) -> bool:
        return isinstance(self.definition, ast.ClassDef)

    @property
    def plain_form(self) -> str | None:
        """For an in-place function, the proposed one that it is a form of."""
        plain = self.name.removesuffix(self.profile.in_place_suffix or "")
        return plain if any(each.name == plain for each in self.kin) else None

    def wording(self, language: Language) -> Wording:
        """A page prefers the RFC's words, and a docstring its own."""

        def sources(api: ExportedApi) -> list[Statements]:
            return [api.in_rfc, api.in_docstring] if language == "zh" else [api.in_docstring, api.in_rfc]

        kin = [statements for each in self.kin for statements in sources(each)]
        return Wording(self.name, language, sources(self), kin, self.profile)


def implementation_code(analysis: Analysis) -> tuple[Source, list[str]]:
    """The reference implementation as one module, and the APIs that it lacks, for each of which it gets a stub."""
    implementation, package = analysis.implementation, analysis.project.profile.package
    if implementation.problem:
        raise RfckitError(f"cannot read the reference implementation: {implementation.problem}")
    path = implementation.file.source.path if implementation.file else analysis.source.path
    code = "\n\n\n".join(dedent(part.text).strip("\n") for part in implementation.parts)
    if not implementation.file and not re.search(rf"^import {package}$", code, re.MULTILINE):
        code = f"import {package}\n\n\n{code}".strip()  # a block of the RFC may take that for granted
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
    lists = Analysis(Source(Path("module.py"), module.text), analysis.project, analysis.tree).proposal.parameter_lists
    apis = []
    for definition, (name, *aliases) in names.items():
        methods = {each.name: each for each in definition.body if isinstance(each, ast.FunctionDef)}
        function = definition if isinstance(definition, ast.FunctionDef) else methods.get("__init__")
        stated = next((each.params for each in analysis.proposal.proposes if each.api == name), ())
        params = signature_of(function, text).params if function else stated
        inputs = signature_of(methods["forward"], text).params if is_class_name(name) and "forward" in methods else ()
        own_lists = [each for each in lists if each.signatures[0].api == definition.name]
        in_docstring = stated_in_docstring(ast.get_docstring(definition) or "", own_lists, profile.vocabulary)
        examples, in_rfc = examples_for(definition.name, analysis), stated_in_rfc(analysis, name)
        apis.append(ExportedApi(name, aliases, definition, params, inputs, examples, in_rfc, in_docstring, profile))
    by_kinship = {api.name: sorted(apis, key=lambda other: key_of(other.name) != key_of(api.name)) for api in apis}
    return [replace(api, kin=tuple(each for each in by_kinship[api.name] if each is not api)) for api in apis]


def _parsed(module: Source) -> tuple[ast.Module, Excerpt]:
    tree, error, text = parse_python(excerpt_of(module, Span(0, len(module.text))))
    if tree is None:
        raise RfckitError(f"{display_path(module.path)}: the reference implementation is not valid Python: {error}")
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
