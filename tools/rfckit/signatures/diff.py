"""How one list of parameters differs from another, and which of the differences break callers."""

from collections.abc import Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from enum import StrEnum
from typing import NamedTuple

from rfckit.signatures.parameter import Parameter
from rfckit.signatures.values import same_value
from rfckit.spelling import closest, words_of

_MOST_COMPARED = 100  # no API is wider, and comparing each name with every other takes quadratic time


class ChangeKind(StrEnum):
    ADDED = "added"
    REMOVED = "removed"
    RENAMED = "renamed"
    MOVED = "moved"  # it changed places with another parameter
    KIND = "kind"  # such as from `*inputs` to `inputs`, or to keyword-only
    DEFAULT_GAINED = "default gained"
    DEFAULT_LOST = "default lost"
    DEFAULT_CHANGED = "default changed"


class ParameterChange(NamedTuple):
    kind: ChangeKind
    old: Parameter | None  # None if it was added
    new: Parameter | None  # None if it was removed
    breaks: bool  # a call that was right for the old parameters may fail, or mean something else, with the new
    displaced: Parameter | None = None  # the old parameter whose position an added or a moved one takes

    @property
    def parameter(self) -> Parameter:
        """The old parameter, or the new one if it was added."""
        parameter = self.old or self.new
        assert parameter is not None
        return parameter


def diff(
    old: Sequence[Parameter],
    new: Sequence[Parameter],
    *,
    aliases: Mapping[str, str] | None = None,
    synonyms: Mapping[str, str] | None = None,
    method: bool = False,
    by_place: bool = False,
) -> list[ParameterChange]:
    """The changes from `old` to `new`: those of the old parameters in their order, then additions, then moves.

    `aliases` are the other keywords that the new API accepts, each with the parameter that it stands for; a rename that
    one of them covers breaks nobody. For a `method`, a receiver that only one side spells out is no difference. See
    `counterparts` for `synonyms` and `by_place`.
    """
    if method:
        old, new = without_receiver(old, new), without_receiver(new, old)
    aliases = aliases or {}
    pairs = counterparts(old, new, synonyms={**(synonyms or {}), **aliases}, by_place=by_place)
    former = {pairs[each.name].name: each for each in old if each.name in pairs}
    pushed = _pushed_back(new, former)
    changes = [change for each in old for change in _changes_of(each, pairs.get(each.name), aliases, pushed)]
    for added in (each for each in new if each.name not in former):
        breaks = added.is_required or added.name in pushed
        changes.append(ParameterChange(ChangeKind.ADDED, None, added, breaks, pushed.get(added.name)))
    return changes + list(_moves(old, new, former))


def counterparts(
    old: Sequence[Parameter],
    new: Sequence[Parameter],
    *,
    synonyms: Mapping[str, str] | None = None,
    by_place: bool = False,
) -> dict[str, Parameter]:
    """For the name of each old parameter that is still there, the new parameter that it is.

    Another name counts only on evidence: it is one of `synonyms` (`dim` for `axis`, in either direction), a slip of the
    keys, or made of the same word (`parameter_list`, `parameters`). A name that merely stands in the same place counts
    if both are required, since callers pass those by position, if both have the same default other than `None`, or
    with `by_place`, which is for two statements that are meant to say the same.
    """
    unpaired = {each.name: each for each in new}
    pairs = {each.name: unpaired.pop(each.name) for each in old if each.name in unpaired}
    gone = [each for each in old if each.name not in pairs]
    if not gone or not unpaired or max(len(gone), len(unpaired)) > _MOST_COMPARED:
        return pairs
    for each in gone:
        if name := _synonym(each.name, unpaired, synonyms or {}) or closest(each.name, unpaired):
            pairs[each.name] = unpaired.pop(name)
    for before, after in _in_the_same_place(old, new, pairs, by_place):
        if before.name not in pairs and after.name in unpaired:
            pairs[before.name] = unpaired.pop(after.name)
    for each in (each for each in gone if each.name not in pairs):
        alike = [name for name in unpaired if _stem(name) == _stem(each.name)]
        if len(alike) == 1:
            pairs[each.name] = unpaired.pop(alike[0])
    return pairs


def _synonym(name: str, candidates: Mapping[str, Parameter], synonyms: Mapping[str, str]) -> str | None:
    return next((each for each in candidates if synonyms.get(name) == each or synonyms.get(each) == name), None)


def _stem(name: str) -> frozenset[str]:
    """The words of a name, apart from a plural: `parameter_list` and `parameters` are both {parameter}."""
    return frozenset(word.removesuffix("s") for word in words_of(name) if word != "list")


def _in_the_same_place(
    old: Sequence[Parameter], new: Sequence[Parameter], pairs: Mapping[str, Parameter], by_place: bool
) -> Iterator[tuple[Parameter, Parameter]]:
    """The parameters that stand between the same neighbours, and that something more shows to be one."""
    names = [pairs.get(each.name, each).name for each in old]
    steps = SequenceMatcher(None, names, [each.name for each in new], autojunk=False).get_opcodes()
    for start, end, new_start, new_end in (step[1:] for step in steps if step[0] == "replace"):
        ours, theirs = old[start:end], new[new_start:new_end]
        as_many_required = sum(each.is_required for each in ours) == sum(each.is_required for each in theirs)
        for before, after in zip(ours, theirs, strict=False):
            if (
                (by_place and (len(ours) == len(theirs) or start == new_start))
                or (as_many_required and before.is_required and after.is_required)
                or (before.stars and before.stars == after.stars)
                or (
                    len(ours) == len(theirs)
                    and before.default == after.default
                    and before.default not in (None, "None")
                )
            ):
                yield before, after


def _pushed_back(new: Sequence[Parameter], former: Mapping[str, Parameter]) -> dict[str, Parameter]:
    """For each new positional parameter, the next one after it that callers could already pass by position."""
    pushed, following = {}, None
    for each in reversed(new):
        before = former.get(each.name)
        if before and (before.by_position or before.stars == "*") and (each.by_position or each.stars == "*"):
            following = before
        elif following:
            pushed[each.name] = following
    return pushed


def without_receiver(parameters: Sequence[Parameter], other: Sequence[Parameter]) -> Sequence[Parameter]:
    """`Tensor.sgn(x, name=None)` spells out the `x` that `Tensor.sgn(name=None)` is called on."""
    ours, theirs = ([each.name for each in side if each.is_required] for side in (parameters, other))
    spells_it_out = len(ours) > len(theirs) and ours[0] == parameters[0].name
    return parameters[1:] if spells_it_out and all(each.name != ours[0] for each in other) else parameters


def _changes_of(
    old: Parameter, new: Parameter | None, aliases: Mapping[str, str], pushed: Mapping[str, Parameter]
) -> Iterator[ParameterChange]:
    if new is None:
        yield ParameterChange(ChangeKind.REMOVED, old, None, breaks=True)
        return
    if old.name != new.name:
        yield ParameterChange(ChangeKind.RENAMED, old, new, old.by_keyword and aliases.get(old.name) != new.name)
    if old.kind != new.kind:
        narrows = old.by_position > new.by_position or old.by_keyword > new.by_keyword
        yield ParameterChange(
            ChangeKind.KIND, old, new, narrows or old.stars != new.stars or new.name in pushed, pushed.get(new.name)
        )
    if old.default is not None and new.default is not None:
        if not same_value(old.default, new.default):
            yield ParameterChange(ChangeKind.DEFAULT_CHANGED, old, new, breaks=True)
    elif old.default is not None and new.is_required:
        yield ParameterChange(ChangeKind.DEFAULT_LOST, old, new, breaks=True)
    elif new.default is not None and old.is_required:
        yield ParameterChange(ChangeKind.DEFAULT_GAINED, old, new, breaks=False)


def _moves(
    old: Sequence[Parameter], new: Sequence[Parameter], former: Mapping[str, Parameter]
) -> Iterator[ParameterChange]:
    """One change for each parameter that has overtaken others. The order of keyword-only parameters means nothing."""
    kept = [(former[each.name], each) for each in new if each.by_position and each.name in former]
    names = {before.name for before, _ in kept if before.by_position}
    waiting = {each.name: each for each in old if each.name in names}
    for before, after in kept:
        if before.name in waiting:
            first = next(iter(waiting.values()))
            if first.name != before.name:
                yield ParameterChange(ChangeKind.MOVED, before, after, breaks=True, displaced=first)
            del waiting[before.name]
