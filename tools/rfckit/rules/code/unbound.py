"""The variables that the proposed API's own code reads, and that nothing gives a value."""

import ast
import builtins
import sys
from collections.abc import Iterator

from rfckit.analysis.model import Word
from rfckit.analysis.python import dotted_name, excerpt_of_node, is_excerpt, leading_word, nodes_in
from rfckit.analysis.rfc.calls import bound_by
from rfckit.analysis.subjects import own_keys
from rfckit.documents.excerpt import Excerpt
from rfckit.rules.registry import Context
from rfckit.spelling import key_of


def own_definitions(context: Context) -> list[tuple[ast.stmt, Excerpt]]:
    """The functions and classes that bear the name of a proposed API, each with the code that it stands in."""
    own = own_keys(context.analysis)
    blocks = [(tree.body, code) for tree, _, code in context.analysis.own_python if tree] if own else []
    return [(node, code) for body, code in blocks for node in body if key_of(getattr(node, "name", "")) in own]


def unbound_in_design(context: Context) -> list[Word]:
    """The first use of each in a function, but for those that the table of names reports."""
    definitions = own_definitions(context)
    blocks = [(tree.body, code) for tree, _, code in context.analysis.own_python if tree] if definitions else []
    if not definitions or any("import *" in code.text for _, code in blocks):
        return []
    known = {*vars(builtins), *sys.stdlib_module_names, *(fault.found for fault in context.names.dissent)}
    known |= {fault.right for fault in context.names.dissent if fault.wrong[0].form == "definition"}
    known |= {name for body, _ in blocks for statement in body for name in _bound_at_top(statement)}
    return [
        leading_word(name, node, code)
        for definition, code in definitions
        for function in (definition.body if isinstance(definition, ast.ClassDef) else [definition])
        if isinstance(function, ast.FunctionDef) and not is_excerpt(excerpt_of_node(function, code).text)
        for name, node in _unbound_in(function, context).items()
        if name not in known
    ]


def unset_attributes(context: Context) -> Iterator[Word]:
    """What a proposed class reads and never sets. Only the counterpart's names count: a base may set others."""
    proposal = context.proposal
    for definition, code in own_definitions(context):
        text, nodes = excerpt_of_node(definition, code).text, nodes_in(definition)
        if "def __init__" not in text or is_excerpt(text):
            continue
        foreign = {name for each in proposal.foreign_signatures for name in each.param_names}
        foreign |= context.names.quoted.renamed.keys()
        attributes = [node for node in nodes if isinstance(node, ast.Attribute) and dotted_name(node.value) == "self"]
        known = {*map(bound_by, nodes), *(node.attr for node in attributes if isinstance(node.ctx, ast.Store))}
        known |= {*proposal.variables, *context.names.declared}
        for node in (node for node in attributes if node.attr in foreign and node.attr not in known):
            yield Word(f"self.{node.attr}", excerpt_of_node(node, code).span)


def _bound_at_top(statement: ast.stmt) -> Iterator[str | None]:
    return map(bound_by, [statement] if isinstance(statement, ast.FunctionDef | ast.ClassDef) else nodes_in(statement))


def _unbound_in(function: ast.FunctionDef, context: Context) -> dict[str, ast.Name]:
    """What is called may only lack its import. So may a module or an API, unless parameters have its name too."""
    catalogue, package = context.catalogue, context.project.profile.package
    nodes = [node for statement in function.body for node in nodes_in(statement)]
    bound = {*map(bound_by, nodes_in(function)), package}
    called = {node.func for node in nodes if isinstance(node, ast.Call)}
    owners = {node.value for node in nodes if isinstance(node, ast.Attribute)}
    return {
        node.id: node
        for node in reversed(nodes)
        if isinstance(node, ast.Name) and node.id.islower() and node.id[0] != "_"
        if node.id not in bound and node not in called
        if node.id in catalogue.users
        or not (node in owners or catalogue.named(key_of(node.id)) or catalogue.exists(f"{package}.{node.id}"))
    }
