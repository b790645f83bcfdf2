"""Renames a parameter wherever an RFC means it, and in its reference implementation."""

import keyword

from lsprotocol import types

from rfckit.analysis.model import Word
from rfckit.analysis.python import parse_python
from rfckit.documents.excerpt import excerpt_of
from rfckit.documents.source import Edit, Source, Span
from rfckit.errors import RfckitError
from rfckit.findings import Text
from rfckit.linting.files import linted_implementation
from rfckit.lsp.block_places import places_in_blocks
from rfckit.lsp.cursor import word_at
from rfckit.lsp.own_apis import OwnApis, own_apis
from rfckit.lsp.python_places import PythonPlaces, places_in_python
from rfckit.lsp.view import View
from rfckit.rules.registry import Context


def parameter_at(view: View, rfc: Context, offset: int) -> Word | None:
    """The parameter of a proposed API that the word at `offset` means, if it means one."""
    word, _ = word_at(view.source.text, offset)
    if word.text not in _parameter_names(rfc):
        return None
    places = _places_in_rfc(rfc, word.text) if view.context is rfc else _places_in_file(view.source, rfc, word.text)
    return word if word.span in places.spans else None


def prepare_rename(view: View, params: types.PrepareRenameParams) -> types.Range | None:
    word = (rfc := view.rfc()) and parameter_at(view, rfc, view.ranges.offset_of(params.position))
    return view.ranges.range_of(word.span) if word else None


def rename(view: View, params: types.RenameParams) -> types.WorkspaceEdit | None:
    """Raises `RfckitError` rather than rename only some places, or merge two names."""
    rfc, new = view.rfc(), params.new_name.strip()
    if rfc is None or (word := parameter_at(view, rfc, view.ranges.offset_of(params.position))) is None:
        return None
    if not new.isidentifier() or keyword.iskeyword(new):
        raise RfckitError(view.say(Text(f"`{new}` is not a Python name", f"`{new}` 不是合法的 Python 名称")))
    places = {rfc.analysis.source: _places_in_rfc(rfc, word.text)}
    if path := linted_implementation(rfc):
        source = view.session.tree.read(path)
        places[source] = _places_in_file(source, rfc, word.text)
    elif (file := rfc.analysis.implementation.file) and view.session.tree.exists(file.source.path):
        why = Text("is excluded or outside the project, so it cannot be changed", "已被排除或在项目之外，无法修改")
        places[file.source] = PythonPlaces(problem=why)
    taken = {name for each in rfc.proposal.signatures if word.text in each.param_names for name in each.param_names}
    if any(places_in_blocks(rfc.analysis, new, OwnApis((), {}))):  # such as `np`, in an oracle
        taken.add(new)
    for source, found in places.items():
        if found.problem:
            raise RfckitError(f"{source.path.name}: {view.say(found.problem)}")
        taken |= found.neighbours
    if new != word.text and new in taken:
        raise RfckitError(view.say(Text(f"the name `{new}` is already in use there", f"名称 `{new}` 已被使用")))
    changes = {
        view.uri_of(source): view.ranges_in(source).text_edits(Edit(span, new) for span in found.spans)
        for source, found in places.items()
        if found.spans
    }
    return types.WorkspaceEdit(changes=changes)


def _parameter_names(rfc: Context) -> set[str]:
    return {name for each in (*rfc.proposal.signatures, *rfc.proposal.implementation) for name in each.param_names}


def _places_in_rfc(rfc: Context, name: str) -> PythonPlaces:
    """The table of names knows prose and signatures. Inside a definition, Python's scopes decide."""
    source, apis = rfc.analysis.source, _own_apis(rfc)
    places = PythonPlaces({*rfc.names.places(name), *places_in_blocks(rfc.analysis, name, apis)})
    for block in (each for each in rfc.analysis.code_blocks if each.is_python):
        is_reference = block.role == "implementation"
        if is_reference or ("def " in block.code.body.text and any(block.code.span.holds(s) for s, _ in places.spans)):
            found = places_in_python(block.parsed, source, name, apis)
            outside = {span for span in places.spans if not any(each.holds(span.start) for each in found.scopes)}
            places.spans = outside | found.spans
            places.neighbours |= found.neighbours
            if is_reference and found.problem:  # a sketch need not be valid
                line = source.position(block.code.span.start).line
                places.problem = Text(
                    f"the block at line {line}: {found.problem.en}", f"第 {line} 行的代码块：{found.problem.zh}"
                )
    places.spans = {span for span in places.spans if source[span] == name}
    return places


def _places_in_file(source: Source, rfc: Context, name: str) -> PythonPlaces:
    code = parse_python(excerpt_of(source, Span(0, len(source.text))))
    return places_in_python(code, source, name, _own_apis(rfc, source.text))


def _own_apis(rfc: Context, *code: str) -> OwnApis:
    return own_apis(rfc.analysis.implementation.names, rfc.project.profile, rfc.analysis.source.text, *code)
