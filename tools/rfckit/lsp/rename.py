"""Renames a parameter wherever an RFC means it, and in its reference implementation."""

import keyword

from lsprotocol import types

from rfckit.analysis.model import Word
from rfckit.documents.editing import breaks_markup, with_markup
from rfckit.documents.read import read_document
from rfckit.documents.source import Edit, absolute_path
from rfckit.errors import RfckitError
from rfckit.findings import Text
from rfckit.linting.files import linted_implementation
from rfckit.linting.renaming.plan import name_in_use, parameter_names, plan_rename
from rfckit.lsp.cursor import word_at
from rfckit.lsp.view import View
from rfckit.reports.words import words
from rfckit.rules.registry import Context


def parameter_at(view: View, rfc: Context, offset: int) -> Word | None:
    """The parameter of a proposed API that the word at `offset` means, if it means one."""
    word, _ = word_at(view.source.text, offset)
    if word.text not in parameter_names(rfc):
        return None
    places = plan_rename(rfc, word.text).places
    is_meant = any(
        word.span in places[source].spans for source in places if absolute_path(source.path) == view.source.path
    )
    return word if is_meant else None


def prepare_rename(view: View, params: types.PrepareRenameParams) -> types.Range | None:
    word = (rfc := view.rfc()) and parameter_at(view, rfc, view.ranges.offset_of(params.position))
    return view.ranges.range_of(word.span) if word else None


def rename(view: View, params: types.RenameParams) -> types.WorkspaceEdit | None:
    """Raises `RfckitError` rather than rename only some places, or merge two names."""
    rfc, new = view.rfc(), params.new_name.strip()
    if rfc is None or (word := parameter_at(view, rfc, view.ranges.offset_of(params.position))) is None:
        return None
    if new == word.text:
        return view.workspace_edit({})
    plan, own = plan_rename(rfc, word.text), rfc.analysis.source
    if refusal := _refusal(rfc, word.text, new) or plan.obstacle(new):
        raise RfckitError(*refusal)
    edits = {source: [Edit(span, new) for span in places.spans] for source, places in plan.places.items()}
    edits[own] = with_markup(rfc.document, edits[own])
    if breaks_markup(rfc.document, read_document(own.edited(edits[own]))):
        raise RfckitError("the page would no longer build", "重命名后该页面将无法构建")
    return view.workspace_edit(edits)


def _refusal(rfc: Context, old: str, new: str) -> Text | None:
    if not new.isidentifier() or keyword.iskeyword(new):
        return Text(f"`{new}` is not a Python name", f"`{new}` 不是合法的 Python 名称")
    if any({old, new} <= set(signature.param_names) for signature in rfc.proposal.signatures):
        return name_in_use(new)
    file = rfc.analysis.implementation.file
    if file and rfc.tree.exists(file.source.path) and (file.problem or not linted_implementation(rfc)):
        name = file.source.path.name
        if file.problem:
            return words(file.problem)
        return Text(
            f"{name}: is excluded or outside the project, so it cannot be changed",
            f"{name}：已被排除或在项目之外，无法修改",
        )
    return None
