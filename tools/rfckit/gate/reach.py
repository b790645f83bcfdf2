"""Follows a change of Python code through the names that use it. What cannot be followed counts as reached."""

import ast
import copy
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from itertools import chain, starmap

from rfckit.gate.statements import ANY_CODE, ANY_DATA, DEFINITIONS, Import, Statement, subclass_hook
from rfckit.spelling import last_part

Modules = Mapping[str, list[Statement]]


class Reach:
    """`names` holds the dotted names, each in the module that binds it, whose meaning the change may alter.

    `head` has every module, and `base` the old version of those that changed.
    """

    def __init__(self, head: Modules, base: Modules, *, data_changed: bool) -> None:
        self._head, self.is_everything = head, False
        self._imports: dict[str, list[Import]] = defaultdict(list)  # by the name that each binds
        self._definitions: dict[str, list[Statement]] = defaultdict(list)
        self._users: dict[str, list[Statement]] = defaultdict(list)
        self.trail = cache(self._trail)
        for statement in chain(*head.values()):
            for found in statement.imports:
                if (found.module, found.name) != (statement.module, found.alias):  # `from . import x` in a package
                    self._imports[f"{statement.module}.{found.alias}"].append(found)
            for name in () if isinstance(statement.node, ast.Import | ast.ImportFrom) else statement.binds:
                self._definitions[f"{statement.module}.{name}"].append(statement)
        for statement in chain(*head.values()):
            for name in self._resolved(statement, statement.uses):
                self._users[name].append(statement)
        changed = [statement for module in base for statement in _differing(head.get(module, []), base[module])]
        self.is_everything = any(found.alias == "*" for statement in changed for found in statement.imports)
        self.names: set[str] = set()
        self._reached = {id(statement): statement for statement in changed}
        self._spread([*[ANY_CODE] * bool(base), *[ANY_DATA] * data_changed, *chain(*map(self._altered, changed))])
        single = {name for name in self.names if not name.endswith("*")} - {ANY_CODE}
        self._aliases = [name for name in self._imports if not single.isdisjoint(self._from_top(name))]
        of_code = (name for name in self._aliases if not any(step.endswith("*") for step in self._from_top(name)))
        self._words = set(map(last_part, [*single, *of_code]))  # an example that names a module names its member too
        self._old = {module: {ast.dump(statement.node) for statement in old} for module, old in base.items()}

    def touches(self, statement: Statement) -> bool:
        """Whether the statement or an example in its docstrings may behave differently, or the docstrings changed."""
        old = self._old.get(statement.module)
        if self.is_everything or id(statement) in self._reached or self.is_named_in(statement.example_words):
            return True
        return not self.names.isdisjoint(f"{statement.module}.{name}" for name in statement.binds) or (
            old is not None and ast.dump(statement.node) not in old
        )

    @property
    def is_anything(self) -> bool:
        return bool(self.is_everything or self._old or self._reached)

    def is_named_in(self, words: Iterable[str]) -> bool:
        return not self._words.isdisjoint(words)

    def definitions(self, dotted: str) -> list[Statement]:
        """The statements that bind what a caller knows as `dotted`."""
        return [statement for name in sorted(self._from_top(dotted)) for statement in self._definitions.get(name, ())]

    def touches_name(self, dotted: str) -> bool:
        """A name that no statement binds is made at run time, from any of the code."""
        found = self.definitions(dotted)
        is_reached = not self.names.isdisjoint(self._from_top(dotted)) if found else bool(self.names)
        return self.is_everything or is_reached or any(map(self.touches, found))

    def doubtful_modules(self) -> set[str]:
        """Those that may no longer be importable: they changed, or import or run something that did."""
        running = (statement.module for statement in self._reached.values())
        return {*self._old, *running, *(name.rpartition(".")[0] for name in self._aliases)} & self._head.keys()

    def _spread(self, pending: list[str]) -> None:
        while pending:
            if (name := pending.pop()) not in self.names:
                self.names.add(name)
                parts = name.split(".")
                pending += [".".join([*parts[:end], "*"]) for end in range(1, len(parts))]
                for user in self._users.get(name, ()):
                    if id(user) not in self._reached:
                        self._reached[id(user)] = user
                        pending += self._altered(user)

    def _altered(self, statement: Statement) -> list[str]:
        """What it binds, and what it or the code that it runs on import stores into, such as a registry."""
        seen, pending = {id(statement): statement}, list(self._resolved(statement, statement.runs))
        for hook in map(subclass_hook, self._ancestors(statement)):
            seen[id(hook)] = hook
            pending += self._resolved(hook, hook.uses)
        while pending:
            for callee in self._definitions.get(pending.pop(), ()):
                if id(callee) not in seen:
                    seen[id(callee)] = callee
                    pending += self._resolved(callee, callee.uses)
        stores = {name for found in seen.values() for name in self._resolved(found, found.alters)}
        stores &= self._definitions.keys()
        if not any("__all__" in found.alters for found in seen.values()):  # a trail through `import *` only reads it
            stores = {name for name in stores if last_part(name) != "__all__"}
        self.is_everything |= statement.has_effect and not stores  # such as `paddle.set_default_dtype("float64")`
        return [*(f"{statement.module}.{name}" for name in statement.binds), *stores]

    def _ancestors(self, statement: Statement) -> list[Statement]:
        found = [statement]
        for child in found:
            names = self._resolved(child, child.bases)
            found += [base for name in names for base in self._definitions.get(name, ()) if base not in found]
        return found[1:]

    def _resolved(self, statement: Statement, names: set[str]) -> set[str]:
        starts = (("", name[1:]) if name.startswith(".") else (statement.module, name) for name in names)
        return set(chain(*starmap(self.trail, starts), {ANY_CODE, ANY_DATA} & names))

    def _from_top(self, dotted: str) -> set[str]:
        return self.trail("", dotted)

    def _trail(self, module: str, dotted: str) -> set[str]:
        """Each name on the way from `dotted`, as `module` spells it, to its definition. `M.*` is all of a module."""
        names, seen, pending = set(), set(), [(module, dotted)]
        while pending:
            if (step := pending.pop()) not in seen:
                seen.add(step)
                # A module's own code does not go through its `__getattr__`.
                names |= set(self._step(*step, pending)) - ({f"{module}.__getattr__"} if len(seen) == 1 else set())
        return names

    def _step(self, module: str, dotted: str, pending: list[tuple[str, str]]) -> Iterator[str]:
        first, _, rest = dotted.partition(".")
        name, stars = f"{module}.{first}".lstrip("."), self._imports.get(f"{module}.*", [])
        if not dotted:  # the module itself is used, as by `getattr`
            yield f"{module}.*"
            imports = (found for statement in self._head.get(module, ()) for found in statement.imports)
            pending += [(module, found.alias) if found.alias != "*" else (found.module, "") for found in imports]
            return
        yield name
        for found in self._imports.get(name, ()):
            target = found.name if found.module else first  # `import a.b` binds `a`
            pending.append((found.module, ".".join(filter(None, (target, rest)))))
        is_function = any((found.module, found.name) == (name, first) for found in self._imports.get(name, ()))
        if (rest or not is_function) and (name in self._head or not module):  # `from .blur import blur`
            pending.append((name, rest))
        yield from (f"{star.module}.__all__" for star in stars)
        pending += [(star.module, dotted) for star in stars]
        if name not in self._definitions and name not in self._imports and name not in self._head:
            yield f"{module}.__getattr__"


def _differing(head: list[Statement], base: list[Statement]) -> list[Statement]:
    """The statements whose code one side lacks. Where a name is bound twice or an effect moves, order counts too."""

    def histories(statements: list[Statement]) -> dict[str, list[str]]:
        found = defaultdict(list)
        for statement in statements:
            code = _code(statement)
            for name in [*statement.binds, *[""] * statement.has_effect]:
                found[name].append(code)
        return found

    new, old = histories(head), histories(base)
    names = {name for name in new.keys() | old.keys() if new.get(name) != old.get(name)}
    moved = sorted(new.get("", [])) == sorted(old.get("", []))
    both = set(new.get("", [])) & set(old.get("", []))
    return [
        statement
        for statement in (*head, *base)
        if statement.binds & names or (statement.has_effect and "" in names and (moved or _code(statement) not in both))
    ]


def _code(statement: Statement) -> str:
    """Without comments, layout and the docstring of a function or a class."""
    node = statement.node
    if isinstance(node, ast.Import | ast.ImportFrom):
        return repr(statement.imports)
    if isinstance(node, DEFINITIONS) and ast.get_docstring(node, clean=False) is not None:
        node = copy.copy(node)
        node.body = node.body[1:]
    return ast.dump(node)
