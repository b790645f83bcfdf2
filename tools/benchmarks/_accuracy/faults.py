"""The faults that review makes. Each is planted only where the RFC itself then shows that something is wrong."""

import random
import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from _accuracy.layouts import LAYOUTS, rewritten
from _accuracy.subjects import Param, Subject

FAULTS = ("rename", "dropped", "added", "swapped", "default", "typo", "leftover")


class Planted(NamedTuple):
    text: str
    names: tuple[str, ...]  # a finding is about the fault if it speaks of one of these


class Planter:
    def __init__(self, subject: Subject, others: Sequence[Subject], chance: random.Random) -> None:
        self.subject, self.chance = subject, chance
        # A final `name` is left out of lists and signatures by custom, so it is never the faulty one.
        self.params = [param for param in subject.params if param.name != "name"]
        unused = {param.name for other in others for param in other.params if param.name not in subject.text}
        self.new_name = chance.choice(sorted(name for name in unused if len(name) > 3))
        self.other_api = chance.choice([other for other in others if other.short_name not in subject.text]).short_name

    def in_layout(self, fault: str, layout: str) -> Planted | None:
        """The RFC rewritten in `layout`, with `fault` in the signature or in the second statement."""
        right = list(self.subject.params)
        whole = LAYOUTS[layout].kind != "use"
        candidates = self._candidates(fault, self.params if whole else self.params[1:])
        if not candidates or not (whole or fault in ("rename", "typo", "leftover")):
            return None
        param = self.chance.choice(candidates)
        at, (replacement, names) = right.index(param), self._changed(fault, param)
        wrong = [*right[:at], *replacement, *right[at + (2 if fault == "swapped" else 1) :]]
        # A rename has reached the signature and missed the rest. What is left from another RFC is in the rest.
        sides = {"rename": True, "leftover": False}
        if LAYOUTS[layout].kind == "open":
            sides |= {"dropped": True, "added": False}
        if sides.get(fault, self.chance.random() < 0.5):
            return Planted(rewritten(self.subject, layout, wrong, right), names)
        return Planted(rewritten(self.subject, layout, right, wrong), names)

    def as_written(self, fault: str) -> Planted | None:
        """The real RFC, with `fault` in its signature, or another RFC's API in its title or table."""
        subject = self.subject
        if fault == "leftover":
            head = re.finditer(r"(?m)^(?:# |\|\s*API ?名称).*", subject.text[:600])
            lines = [line for line in head if subject.short_name in line[0]]
            if not lines:
                return None
            line = self.chance.choice(lines)
            changed = line[0].replace(subject.short_name, self.other_api)
            return Planted(subject.text[: line.start()] + changed + subject.text[line.end() :], (self.other_api,))
        shown = [param for param in self._candidates(fault, self.params) if self._would_show(fault, param)]
        if not shown:
            return None
        param = self.chance.choice(shown)
        at, (replacement, names) = subject.params.index(param), self._changed(fault, param)
        start, stop = subject.pieces[at].start, subject.pieces[at + (fault == "swapped")].stop
        if fault == "dropped":  # with its comma
            start = subject.pieces[at - 1].stop
        return Planted(subject.text[:start] + ", ".join(map(str, replacement)) + subject.text[stop:], names)

    def _candidates(self, fault: str, params: list[Param]) -> list[Param]:
        if fault == "swapped":  # with the next one, and so that the signature is still valid Python
            return [a for a, b in pairwise(params) if (a.default is None) == (b.default is None)]
        if fault == "default":
            return [param for param in params if param.default and _other_value(param.default)]
        if fault == "typo":
            return [param for param in params if len(param.name) >= 5]
        return params[1:] if fault == "dropped" else params

    def _would_show(self, fault: str, param: Param) -> bool:
        subject = self.subject
        if fault in ("rename", "typo"):
            places = subject.places(param.name)
            marked = any(subject.text[place.start - 1] + subject.text[place.stop] == "``" for place in places)
            return marked or subject.item(param.name) is not None
        if not all(subject.item(each.name) for each in self.params):
            return False
        item = subject.item(param.name)
        assert item
        stated = rf"(?:默认|[Dd]efault)[^，,。]{{0,8}}{re.escape(param.default or '')}"
        return fault != "default" or bool(re.search(stated, subject.text[item.start : item.stop]))

    def _changed(self, fault: str, param: Param) -> tuple[list[Param], tuple[str, ...]]:
        """What stands in place of `param`, and the names that are concerned."""
        if fault == "dropped":
            return [], (param.name,)
        if fault == "added":
            return [param, Param(self.new_name, param.default and "None")], (self.new_name,)
        if fault == "swapped":
            following = self.params[self.params.index(param) + 1]
            return [following, param], (param.name, following.name)
        if fault == "default":
            return [param._replace(default=_other_value(param.default or ""))], (param.name,)
        name = self._slip(param.name) if fault == "typo" else self.new_name
        return [param._replace(name=name)], (param.name, name)

    def _slip(self, name: str) -> str:
        at = self.chance.choice([at for at in range(1, len(name) - 1) if name[at] != name[at + 1]])
        before, letter, after = name[:at], name[at], name[at + 1 :]
        return self.chance.choice([before + after, before + letter * 2 + after, before + after[0] + letter + after[1:]])


def _other_value(default: str) -> str | None:
    if re.fullmatch(r"-?[\d.]+(?:e-?\d+)?", default):
        return "2" if float(default) != 2 else "3"
    return {"True": "False", "False": "True"}.get(default) or ("'other'" if default[0] in "'\"" else None)
