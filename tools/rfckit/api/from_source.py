"""Indexes a package from its source files, and runs none of them. What only running them would tell stays unknown."""

import logging
from collections.abc import Iterator
from pathlib import Path

import griffe

from rfckit.api.model import FORMAT, Api, ApiIndex
from rfckit.errors import RfckitError
from rfckit.signatures.parameter import Parameter, ParameterKind
from rfckit.spelling import last_part

_KINDS = dict(zip(griffe.ParameterKind, ParameterKind, strict=True))
_ADDS_NAMES = ("globals()", "setattr(", "sys.modules", "__getattr__")
_PLAIN_DECORATORS = {"staticmethod", "classmethod", "abstractmethod", "dataclass"}


def index_from_source(package: str, origin: Path) -> ApiIndex:
    """`origin` is the package's `__init__.py`, or its only file."""
    home = origin.parent.parent if origin.stem == "__init__" else origin.parent
    try:
        root = load_source(package, home)
    except (griffe.GriffeError, ImportError) as error:
        raise RfckitError(
            f"{origin}: cannot be read for the index: {error}", f"{origin}: 无法读取，因此不能建立索引：{error}"
        ) from None
    assert isinstance(root, griffe.Module)
    modules = list(_modules(root))
    names: dict[str, str] = {}  # by where each is defined: the name that a user would know it by
    apis: dict[str, Api] = {}
    classes = []
    exports = [
        (name not in module.exports if module.exports else bool(root.exports), f"{module.path}.{name}", target)
        for module in modules
        for name, target in _members(module)
        if isinstance(target, griffe.Function | griffe.Class)
    ]
    for is_internal, path, target in sorted(exports, key=lambda row: (row[0], row[1].count("."), row[1])):
        if names.setdefault(target.path, path) == path:
            apis[path] = _describe(path, target, not is_internal)
            if isinstance(target, griffe.Class):
                classes.append((path, target, not is_internal))
    for path, cls, public in classes:
        for name, method in _members(cls):
            if isinstance(method, griffe.Function) and method.path not in names:
                names[method.path] = f"{path}.{name}"
                apis[f"{path}.{name}"] = _describe(f"{path}.{name}", method, public)
    names |= {module.path: module.path for module in modules}
    members = {module.path: _listing(module, names) for module in modules if _has_known_members(module)}
    members |= {path: _listing(cls, names) for path, cls, _ in classes if has_known_bases(cls)}
    version = root.members.get("__version__")
    stated = version.value if isinstance(version, griffe.Attribute) and isinstance(version.value, str) else ""
    return ApiIndex(FORMAT, package, stated.strip("'\""), dict(sorted(apis.items())), dict(sorted(members.items())))


def load_source(module: str, folder: Path) -> griffe.Object | griffe.Alias:
    """Raises `griffe.GriffeError` or `ImportError`."""
    logging.getLogger("griffe").setLevel(logging.CRITICAL)
    loader = griffe.GriffeLoader(search_paths=[folder], allow_inspection=False)
    top = loader.load(module, try_relative_path=False)
    loader.resolve_aliases(implicit=True, external=False)
    return top


def definition_of(member: griffe.Object | griffe.Alias | None) -> griffe.Object | None:
    """None if it is imported from outside the package."""
    try:
        return member.final_target if isinstance(member, griffe.Alias) else member
    except (griffe.AliasResolutionError, griffe.CyclicAliasError):
        return None


def parameters_of(function: griffe.Function) -> list[Parameter]:
    """Without `self`."""
    is_bound = bool(function.parent and function.parent.is_class) and "staticmethod" not in function.labels
    params = []
    for param in list(function.parameters)[is_bound:]:
        kind = _KINDS[param.kind or griffe.ParameterKind.positional_or_keyword]
        params.append(Parameter(param.name, None if param.default is None or "*" in kind else str(param.default), kind))
    return params


def _modules(module: griffe.Module) -> Iterator[griffe.Module]:
    yield module
    for name, member in _members(module):
        if isinstance(member, griffe.Module) and member.path == f"{module.path}.{name}":
            yield from _modules(member)


def _members(owner: griffe.Module | griffe.Class) -> Iterator[tuple[str, griffe.Object | None]]:
    """Each public attribute with its definition, if that is in the package."""
    for name, member in sorted(owner.all_members.items()):
        if name.isidentifier() and not name.startswith("_"):
            target = definition_of(member)
            # `from .blur import blur` hides the module `blur` behind its function.
            if isinstance(target, griffe.Module) and owner.imports.get(name) == f"{target.path}.{name}":
                target = dict(_members(target)).get(name)
            yield name, target


def _listing(owner: griffe.Module | griffe.Class, names: dict[str, str]) -> str:
    listed = ((name, target and names.get(target.path)) for name, target in _members(owner))
    return " ".join(f"{name}={indexed}" if indexed else name for name, indexed in listed)


def _has_known_members(module: griffe.Module) -> bool:
    """Not if it may get names as it runs, or from a compiled module or another package."""
    has_wildcard = any(name.endswith("/*") for name in module.members)
    source = module.source if isinstance(module.filepath, Path) else ""
    return bool(module.members) and not has_wildcard and not any(sign in source for sign in _ADDS_NAMES)


def has_known_bases(cls: griffe.Class) -> bool:
    return all(len(base.resolved_bases) == len(base.bases) for base in (cls, *cls.mro()))


def _describe(name: str, target: griffe.Function | griffe.Class, public: bool) -> Api:
    is_class = isinstance(target, griffe.Class)
    is_method = not is_class and bool(target.parent and target.parent.is_class)
    function = definition_of(target.all_members.get("__init__")) if is_class else target
    params = tuple(parameters_of(function)) if isinstance(function, griffe.Function) else None
    return Api(
        name,
        "class" if is_class else "method" if is_method else "function",
        params,
        wrapped=any(last_part(decorator.callable_path) not in _PLAIN_DECORATORS for decorator in target.decorators),
        public=public,
    ).as_stored()
