"""Works out which function a call reaches, without running it."""

import ast
import builtins
from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import Literal, NamedTuple

from rfckit.analysis.python import dotted_name
from rfckit.profiles import Profile
from rfckit.spelling import is_class_name, last_part, module_of

Function = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda
_FORWARDERS = ("partial", "to_static")  # what they return takes the keywords of their first argument


class Instance(NamedTuple):
    cls: ast.ClassDef
    is_super: bool = False  # its methods are looked up from the base classes on


class Undefined(NamedTuple):
    """One of the RFC's APIs, for which it has no code."""

    api: str


Value = Function | ast.ClassDef | Instance | Undefined | Literal["foreign", "unknown"]


class Callees:
    """Scopes are ignored: a name may have every value that any of the code gives it."""

    def __init__(self, apis: Collection[str], profile: Profile, module: str | None) -> None:
        """`module` is the name under which examples may import the reference implementation."""
        self.apis, self._module = apis, module
        self._modules = {root: root for root in ("np", "numpy", "scipy", *profile.frameworks)}
        self._modules |= dict.fromkeys((profile.package, *profile.import_names), profile.package)
        self._bound: dict[str, list[ast.AST]] = defaultdict(list)
        self._class_of: dict[ast.AST, ast.ClassDef] = {}
        self._methods: set[ast.AST] = set()

    def add(self, tree: ast.Module) -> None:
        for node in ast.walk(tree):
            match node:
                case ast.Import() | ast.ImportFrom():
                    prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                    for alias in node.names:
                        name = alias.name if alias.asname else alias.name.partition(".")[0]
                        self._modules[alias.asname or name] = prefix + name
                case ast.ClassDef():
                    self._bound[node.name].append(node)
                    self._class_of |= dict.fromkeys(ast.walk(node), node)
                    self._methods.update(node.body)
                case ast.FunctionDef() | ast.AsyncFunctionDef() if node not in self._methods:
                    self._bound[node.name].append(node)
                case ast.Assign(targets=[target, *_], value=value) | ast.AnnAssign(target=target, value=value) if value:
                    self._bound[dotted_name(target)].append(value)
                case ast.arg() if node.arg not in self._modules:
                    self._bound[node.arg].append(node)

    def is_defined(self, name: str) -> bool:
        return name in self._bound or name in self._modules or hasattr(builtins, name)

    def of_call(self, call: ast.Call) -> set[Value]:
        """The functions that may get the keywords of `call`."""
        if last_part(dotted_name(call.func)) == "partial" and call.args:
            return self._functions(self._values(call.args[0]))
        found = self._functions(self._values(call.func))
        # As in `assertRaises(ValueError, foo, axis=9)`, another library may pass its keywords on.
        return {"unknown"} if "foreign" in found and self._hands_over(call, ()) else found

    def method(self, owner: Instance, name: str) -> set[Value]:
        """Empty if neither the class nor a base in the code has it."""
        own = [] if owner.is_super else owner.cls.body
        if found := {node for node in own if isinstance(node, ast.FunctionDef) and node.name == name}:
            return {*found}
        bases = (value for base in owner.cls.bases for value in self._values(base) if value is not owner.cls)
        inherited = (self.method(Instance(base), name) for base in bases if isinstance(base, ast.ClassDef))
        return next(filter(None, inherited), set())

    def _functions(self, values: set[Value]) -> set[Value]:
        found: set[Value] = set()
        for value in values:
            if isinstance(value, ast.ClassDef):
                found |= self.method(Instance(value), "__init__") or {"unknown"}
            elif isinstance(value, Instance):
                found |= self.method(value, "__call__") or self.method(value, "forward") or {"unknown"}
            else:
                found.add(value)
        return found

    def _values(self, node: ast.AST, seen: tuple[str, ...] = ()) -> set[Value]:
        if isinstance(node, Function | ast.ClassDef):
            return {node}
        if isinstance(node, ast.Call):
            return set(self._results(node, seen))
        name = dotted_name(node) if isinstance(node, ast.expr) else ""
        root, dot, rest = name.partition(".")
        if name == "self" and node in self._class_of:
            return {Instance(self._class_of[node])}
        if name in seen:
            return set()
        if name and name in self._bound:
            return {value for bound in self._bound[name] for value in self._values(bound, (*seen, name))}
        if root in self._modules:
            full = self._modules[root] + dot + rest
            return self._api(full) if full in self.apis or module_of(full) == self._module else {"foreign"}
        if isinstance(node, ast.Attribute):
            return {value for owner in self._values(node.value, seen) for value in self._attribute(owner, node.attr)}
        api = next((api for api in self.apis if last_part(api) == name), None)
        return {Undefined(api) if api else "foreign" if hasattr(builtins, name) else "unknown"}

    def _api(self, api: str) -> set[Value]:
        definitions = self._bound.get(last_part(api), ())
        return {node for node in definitions if isinstance(node, Function | ast.ClassDef)} or {Undefined(api)}

    def _attribute(self, owner: Value, name: str) -> set[Value]:
        if isinstance(owner, Instance | ast.ClassDef):
            found = self.method(owner if isinstance(owner, Instance) else Instance(owner), name)
            return found or {"unknown" if f"self.{name}" in self._bound else "foreign"}
        if api := next((api for api in self.apis if last_part(api) == name and is_class_name(module_of(api))), None):
            return self._api(api)
        is_ours = any(isinstance(node, ast.FunctionDef) and node.name == name for node in self._methods)
        return {"unknown" if is_ours and owner == "unknown" else "foreign"}

    def _results(self, call: ast.Call, seen: tuple[str, ...]) -> Iterator[Value]:
        name = last_part(dotted_name(call.func))
        if name == "super" and call in self._class_of:
            yield Instance(self._class_of[call], is_super=True)
        elif name in _FORWARDERS and call.args:
            yield from self._values(call.args[0], seen)
        else:
            for callee in self._values(call.func, seen):
                is_foreign = callee == "foreign" and name != "getattr" and not self._hands_over(call, seen)
                yield Instance(callee) if isinstance(callee, ast.ClassDef) else "foreign" if is_foreign else "unknown"

    def _hands_over(self, call: ast.Call, seen: tuple[str, ...]) -> bool:
        """Whether an argument is a function, a class or an instance that the code defines."""
        return any(not isinstance(value, str) for argument in call.args for value in self._values(argument, seen))
