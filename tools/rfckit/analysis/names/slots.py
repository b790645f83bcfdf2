"""Groups the statements of one API into a slot for each parameter, and votes on what each slot holds."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import takewhile

from msgspec.structs import replace

from rfckit.analysis.names.collect import Statement
from rfckit.analysis.names.dissent import Dissent, DissentKind, Place, weight_of, weightiest_first
from rfckit.profiles import Profile
from rfckit.signatures.diff import counterparts, diff
from rfckit.signatures.parameter import Parameter
from rfckit.signatures.values import same_value

_Slot = dict[Statement, Parameter]  # what each statement that has the parameter says of it
_SIGNATURES = ("implementation", "stated", "definition")


class SlotVote:
    def __init__(self, statements: Sequence[Statement], corrections: Mapping[str, str], profile: Profile) -> None:
        self._trailing = profile.trailing_name
        self.statements, self.best = statements, statements[0]
        self.slots: dict[str, _Slot] = {}  # by the name in the best statement, or else in the first that has it
        self._owing_all = [each for each in statements if each.owes == "all"]
        self._owing_required = [each for each in statements if each.owes in ("all", "required")]
        standard = _corrected(self.best, corrections)
        known = dict(profile.preferred)
        for statement in statements:
            params = _corrected(statement, corrections)
            # `**kwargs` may take the further item of a list, and a final `name` may be left out.
            by_place = statement.is_ordered and not (self.best.is_open and statement.owes == "none")
            spared = statement.tolerated.intersection(statement.excused).difference(each.name for each in params)
            owed = [each for each in standard if each.name not in spared]
            pairs = counterparts(params, owed, synonyms=known, by_place=by_place)
            for param in params:
                other = pairs.get(param.name, param)
                key = other.name if param.stars or not other.stars else param.name
                self.slots.setdefault(key, {}).setdefault(statement, param)
                known |= {param.name: key} if key != param.name else {}

    def dissent(self, prior: Callable[[str], float]) -> Iterator[Dissent]:
        """`prior` is the weight that a name has besides these statements."""
        for key, slot in self.slots.items():
            yield from self._on_presence(key, slot)
            if len(slot) > 1:
                yield from _outvoted("name", {each: param.name for each, param in slot.items()}, slot, prior)
                starred = {each: param.stars + key for each, param in slot.items() if each.form in _SIGNATURES}
                yield from _outvoted("stars", starred, slot)
                yield from (each._replace(parameter=key) for each in self._on_default(slot))
        yield from self._on_order()

    def _on_presence(self, key: str, slot: _Slot) -> Iterator[Dissent]:
        first = next(iter(slot.values()))
        is_required = self.best in slot and first.is_required and key != self._trailing
        owing = self._owing_required if is_required else self._owing_all
        lacking = [each for each in owing if each not in slot and key not in each.excused]
        if self.best not in slot:  # a list or a call is not the one to say that the API has one more
            if self.best.is_open or all(key in each.tolerated for each in slot):
                return
            lacking = [self.best, *(each for each in lacking if each is not self.best)]
        having = weightiest_first(Place(param.span, each.form, each.api) for each, param in slot.items())
        without = weightiest_first(Place(each.span, each.form, each.api) for each in lacking)
        if without and (weight_of(having), self.best in slot) > (weight_of(without), self.best not in slot):
            yield Dissent("missing", None, first.name, without, having)
        elif without:
            yield Dissent("extra", first.name, None, having, without)

    def _on_default(self, slot: _Slot) -> Iterator[Dissent]:
        """A signature that shows no defaults at all is a shorthand, and says nothing of them."""
        values: dict[Statement, str] = {}
        name = next(iter(slot.values())).name  # a parameter under another name is reported for that alone
        for statement, param in (each for each in slot.items() if each[1].name == name):
            if param.default not in (None, "..."):
                alike = (each for each in values.values() if each and same_value(each, param.default))
                values[statement] = next(alike, param.default)
            elif param.is_required and statement.form in _SIGNATURES and statement.shows_defaults:
                values[statement] = ""
        # Where a signature has `None` or nothing, a list may say what is used instead.
        if any(value in ("", "None") for each, value in values.items() if each.form != "list"):
            values = {each: value for each, value in values.items() if each.form != "list"}
        if name == self._trailing and values.get(self.best) == "" and "None" in values.values():
            values = {statement: value for statement, value in values.items() if value}  # param-missing-name reports it
        return _outvoted("default", values, slot)

    def _on_order(self) -> Iterator[Dissent]:
        """One dissent for each pair of parameters that a statement is the first to swap."""
        keys = {(each, param.span): key for key, slot in self.slots.items() for each, param in slot.items()}
        orders = {}
        for each in (each for each in self.statements if each.is_ordered):
            placed = (p for p in each.params if (each, p.span) in keys and p.name not in each.unordered)
            orders[each] = [replace(p, name=keys[each, p.span]) for p in placed]
        # Nobody passes a final `name`, or what follows it, by position.
        standard = list(takewhile(lambda param: param.name not in self.best.excused, orders.get(self.best, ())))
        swaps = ([c for c in diff(standard, order) if c.kind == "moved"][:1] for order in orders.values())
        for pair in dict.fromkeys((c.parameter.name, c.displaced.name) for swap in swaps for c in swap if c.displaced):
            both = {each: [p for p in order if p.name in pair] for each, order in orders.items()}
            said = {each: ", ".join(p.name for p in params) for each, params in both.items() if len(params) == 2}
            yield from _outvoted("order", said, {each: both[each][0] for each in said})


def _corrected(statement: Statement, corrections: Mapping[str, str]) -> list[Parameter]:
    """Its parameters, spelt rightly: a slip of the keys is reported once, and not as a disagreement as well."""
    return [
        replace(each, name=corrections[each.name]) if each.name in corrections else each for each in statement.params
    ]


def _outvoted(
    kind: DissentKind, said: Mapping[Statement, str], slot: _Slot, prior: Callable[[str], float] = lambda _: 0
) -> Iterator[Dissent]:
    """A dissent for each thing that is `said` against the majority. The first statement wins a tie."""
    places: dict[str, list[Place]] = {value: [] for value in said.values()}
    for statement, value in said.items() if len(places) > 1 else ():
        param = slot[statement]
        span = param.default_span if kind == "default" and value else param.span
        places[value].append(Place(span, statement.form, statement.api))
    winner = max(places, key=lambda value: weight_of(places[value]) + prior(value)) if len(places) > 1 else None
    for value in (value for value in places if winner not in (None, value)):
        yield Dissent(kind, value, winner, weightiest_first(places[value]), weightiest_first(places[winner or ""]))
