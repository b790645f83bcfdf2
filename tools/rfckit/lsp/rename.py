"""Renames a parameter wherever an RFC means it, and in its reference implementation."""

import keyword

from lsprotocol import types

from rfckit.analysis.model import Word
from rfckit.documents.source import Edit, Source, Span
from rfckit.errors import RfckitError
from rfckit.findings import Text
from rfckit.linting.files import linted_implementation
from rfckit.lsp.block_places import places_in_blocks
from rfckit.lsp.cursor import word_at
from rfckit.lsp.python_places import PythonPlaces, places_in_python
from rfckit.lsp.ranges import Ranges
from rfckit.lsp.view import View
from rfckit.rules.registry import Context
from rfckit.spelling import last_part


def parameter_at(view: View, rfc: Context, offset: int) -> Word | None:
    """The parameter of a proposed API that the word at `offset` means, if it means one."""
    word, _ = word_at(view.source.text, offset)
    if word.text not in _parameter_names(rfc):
        return None
    in_rfc = view.context is rfc
    places = _places_in_rfc(rfc, word.text) if in_rfc else _places_in_file(view.source, rfc, word.text).spans
    return word if word.span in places else None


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
    places = [(rfc.analysis.source, _places_in_rfc(rfc, word.text))]
    taken = {name for each in rfc.proposal.signatures if word.text in each.param_names for name in each.param_names}
    if path := linted_implementation(rfc):
        source = view.session.tree.read(path)
        found = _places_in_file(source, rfc, word.text)
        if found.problem:
            raise RfckitError(f"{path.name}: {view.say(found.problem)}")
        places.append((source, found.spans))
        taken |= found.neighbours
    if new != word.text and new in taken:
        raise RfckitError(view.say(Text(f"the name `{new}` is already in use there", f"名称 `{new}` 已被使用")))
    changes = {
        view.uri_of(source): Ranges(source, view.encoding).text_edits(Edit(span, new) for span in spans)
        for source, spans in places
        if spans
    }
    return types.WorkspaceEdit(changes=changes)


def _parameter_names(rfc: Context) -> set[str]:
    return {name for each in (*rfc.proposal.signatures, *rfc.proposal.implementation) for name in each.param_names}


def _places_in_rfc(rfc: Context, name: str) -> set[Span]:
    spans = (*rfc.names.places(name), *places_in_blocks(rfc.analysis, name, _bare_names(rfc)))
    return {span for span in spans if rfc.analysis.source[span] == name}


def _places_in_file(source: Source, rfc: Context, name: str) -> PythonPlaces:
    return places_in_python(source, name, _bare_names(rfc))


def _bare_names(rfc: Context) -> set[str]:
    return set(map(last_part, rfc.analysis.implementation.names))
