"""The RFC's own Python, in code blocks and code spans: its calls of the package, and the bodies of its definitions."""

import ast
import re
from collections.abc import Collection, Iterator, Mapping, Sequence

from rfckit.analysis.model import Call, Signature, Word
from rfckit.analysis.python import (
    ParsedCode,
    defined_name,
    dotted_name,
    excerpt_of_node,
    expects_error,
    leading_word,
    nodes_in,
    parse_block,
    parse_python,
)
from rfckit.analysis.rfc.asides import is_aside, is_shown
from rfckit.analysis.rfc.naming import in_package, is_method
from rfckit.analysis.rfc.passages import Passage, may_be_python, voices_of
from rfckit.documents.model import Code, Document, Paragraph, inlines_of
from rfckit.documents.source import Source
from rfckit.profiles import Profile
from rfckit.spelling import last_part

_KEYWORD = re.compile(r"[(,]\s*+(?:\.\.\.|>>>|#.*)?+\s*+\w++ ?=")


def read_calls(
    source: Source, passages: Sequence[Passage], names: Sequence[str], declared: Collection[str], profile: Profile
) -> Iterator[Call]:
    """Only those with keywords, since nothing else about a call can be checked without running it.

    A call that is shown as a mistake or an alias keeps only the keywords that the proposal has `declared`.
    """
    own = {last_part(name): name for name in reversed(names) if not is_method(name, profile)}
    methods = own | {last_part(name): name for name in names if is_method(name, profile)}
    wanted = [profile.package, *profile.import_names, *methods]
    for passage in (each for each in passages if not each.quoted):
        block, role = passage.block, passage.role
        if isinstance(block, Paragraph) and block.quoted:
            continue
        if isinstance(block, Code):
            texts = [block.body] if may_be_python(block) else []
        else:
            texts = [span for inline in inlines_of(block) for span in inline.code_spans if role != "status"]
        for text in texts:
            if "=" in text.text and any(name in text.text for name in wanted) and _KEYWORD.search(text.text):
                parsed = parse_block(block) if isinstance(block, Code) else parse_python(text.stripped())
                is_mixed = voices_of(profile).other_code.search(text.text)  # then `x.f(…)` may be the other's
                for call in _calls(parsed, own, {} if is_mixed else methods, profile):
                    # A test also calls its baseline, which has methods of the same names, and errs on purpose.
                    if (call.is_sure or role != "tests") and not is_aside(call.span, passage, source, profile):
                        is_odd = is_shown(call.span, passage, source, profile)
                        keywords = tuple(each for each in call.keywords if not is_odd or each.text in declared)
                        is_sure = call.is_sure and isinstance(block, Code) and role != "tests"
                        yield Call(call.api, call.span, keywords, is_sure)


def _calls(code: ParsedCode, own: Mapping[str, str], methods: Mapping[str, str], profile: Profile) -> Iterator[Call]:
    nodes = [node for node in nodes_in(code.tree) if isinstance(node, (ast.stmt, ast.Call))] if code.tree else []
    roots = {name: name for name in (*profile.frameworks, "self")} | dict(own)
    roots |= dict.fromkeys((profile.package, *profile.import_names), profile.package) | dict(_imports(nodes))
    makers = dict(_makers(nodes, roots))
    roots |= {variable: "" for variable, library in makers.items() if library in profile.frameworks}
    meant_to_fail = {inner for node in nodes if expects_error(node) for inner in ast.walk(node)}
    for node in nodes:
        if isinstance(node, ast.Call) and node.keywords and node not in meant_to_fail:
            root, dot, rest = dotted_name(node.func).partition(".")
            name = roots[root] + dot + rest if root in roots else methods.get(rest, "") if root.islower() else ""
            is_sure = root in roots or makers.get(root) == profile.package
            is_anothers = not is_sure and not profile.frameworks.keys().isdisjoint(root.split("_"))  # as `x_np` is
            if (in_package(name, profile) or name in own.values()) and not is_anothers:
                keywords = tuple(leading_word(each.arg, each, code.text) for each in node.keywords if each.arg)
                yield Call(name, excerpt_of_node(node, code.text).span, keywords, is_sure)


def _makers(nodes: Sequence[ast.AST], roots: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    """Each variable with the library whose value it holds, as after `a = np.ones(3)`, and whose methods it has."""
    for node in nodes:
        if isinstance(node, ast.Assign) and isinstance(node.value, ast.Call):
            root = dotted_name(node.value.func).partition(".")[0]
            if library := roots.get(root, "").partition(".")[0]:
                yield from ((each.id, library) for each in node.targets if isinstance(each, ast.Name))


def _imports(nodes: Sequence[ast.AST]) -> Iterator[tuple[str, str]]:
    for node in nodes:
        if isinstance(node, ast.Import):
            yield from ((alias.asname or alias.name, alias.name) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from ((alias.asname or alias.name, f"{node.module}.{alias.name}") for alias in node.names)
        elif isinstance(node, ast.FunctionDef | ast.ClassDef):
            yield node.name, ""


def read_bodies(
    document: Document, signatures: Sequence[Signature]
) -> Iterator[tuple[Signature, list[Word], set[str]]]:
    """Each definition, with every use of a variable in its body, and every name that its code block binds."""
    defined = {each.name.span.start: each for each in signatures if each.form == "definition"}
    for block in document.blocks if defined else ():
        if not isinstance(block, Code) or "def " not in block.body.text or not any(map(block.span.holds, defined)):
            continue
        tree, _, text = parse_block(block)
        nodes = nodes_in(tree) if tree else []
        bound = {name for node in nodes if (name := bound_by(node))}
        for function in (node for node in nodes if isinstance(node, ast.FunctionDef)):
            if signature := defined.get(defined_name(function, text).span.start):
                names = (node for each in function.body for node in nodes_in(each) if isinstance(node, ast.Name))
                yield signature, [leading_word(node.id, node, text) for node in names], bound


def bound_by(node: ast.AST) -> str | None:
    match node:
        case ast.Name(id=name, ctx=ast.Store()) | ast.arg(arg=name):
            return name
        case ast.alias(name=name, asname=alias):
            return alias or name.partition(".")[0]
        case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef() | ast.ExceptHandler():
            return node.name
        case ast.MatchAs(name=captured) | ast.MatchStar(name=captured) | ast.MatchMapping(rest=captured):
            return captured
    return None
