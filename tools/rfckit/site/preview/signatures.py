"""What changed in the signatures that an RFC proposes."""

import html
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple

from rfckit.analysis.model import Signature
from rfckit.findings import Text
from rfckit.signatures.diff import ChangeKind, ParameterChange, diff
from rfckit.signatures.printing import printed
from rfckit.site.preview.elements import parse
from rfckit.site.preview.words import compared, tokens_of, written


class SignatureEdit(NamedTuple):
    markup: str  # the signature, with the insertions and deletions marked
    sentences: list[Text]


def signature_edits(old: Sequence[Signature], new: Sequence[Signature]) -> Iterator[SignatureEdit]:
    """An API keeps its name. Those that are left over on both sides are taken, in order, to be renamed."""
    before, after = ({each.api or each.name.text: each for each in side} for side in (old, new))
    pairs: list[tuple[str | None, str | None]] = [(name, name) for name in after if name in before]
    pairs += zip_longest((name for name in before if name not in after), (name for name in after if name not in before))
    for old_name, new_name in pairs:
        was, now = (
            f"{name}({printed(side[name].params)})" if name else ""
            for name, side in ((old_name, before), (new_name, after))
        )
        if was != now:
            changes = diff(before[old_name].params, after[new_name].params) if old_name and new_name else []
            tokens = compared(*(tokens_of(parse(html.escape(text))) for text in (was, now)))
            yield SignatureEdit(written(tokens), [_sentence(change) for change in changes])


def _sentence(change: ParameterChange) -> Text:
    old, new = change.old or change.parameter, change.new or change.parameter
    name, other = f"`{new.name}`", f"`{(change.displaced or new).name}`"
    was, now = (f"`{printed([each], annotations=False)}`" for each in (old, new))
    return {
        ChangeKind.ADDED: Text(f"{now} was added", f"新增 {now}"),
        ChangeKind.REMOVED: Text(f"{was} was removed", f"删除 {was}"),
        ChangeKind.RENAMED: Text(f"`{old.name}` is now {name}", f"`{old.name}` 改名为 {name}"),
        ChangeKind.MOVED: Text(f"{name} now comes before {other}", f"{name} 移到了 {other} 之前"),
        ChangeKind.KIND: Text(
            f"{name} is passed differently: {was} is now {now}", f"{name} 的传入方式由 {was} 改为 {now}"
        ),
        ChangeKind.DEFAULT_GAINED: Text(
            f"{name} now defaults to `{new.default}`", f"{name} 新增默认值 `{new.default}`"
        ),
        ChangeKind.DEFAULT_LOST: Text(f"{name} is now required", f"{name} 改为必选参数"),
        ChangeKind.DEFAULT_CHANGED: Text(
            f"{name} defaults to `{new.default}`, not `{old.default}`",
            f"{name} 的默认值由 `{old.default}` 改为 `{new.default}`",
        ),
    }[change.kind]
