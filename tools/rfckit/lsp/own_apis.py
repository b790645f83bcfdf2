"""Tells a call of an RFC's own API from a call of another function with the same last name."""

from collections.abc import Collection
from typing import NamedTuple

from rfckit.lsp.cursor import imports_in
from rfckit.profiles import Profile
from rfckit.spelling import is_class_name, last_part, module_of


class OwnApis(NamedTuple):
    names: Collection[str]  # dotted
    modules: dict[str, str]  # what each name that is no variable stands for: `F`, `np`, `paddle`

    @property
    def bare_names(self) -> set[str]:
        return set(map(last_part, self.names))

    def is_called_as(self, callee: str) -> bool:
        """For paddle.foo: `foo`, `paddle.foo`, and `x.foo` if it is a method too; not `np.foo` or `paddle.fft.foo`."""
        root, dot, rest = callee.partition(".")
        if not dot:
            return callee in self.bare_names
        if root in self.modules and "(" not in rest:
            return f"{self.modules[root]}.{rest}" in self.names
        methods = {last_part(name) for name in self.names if is_class_name(module_of(name))}
        return root != "super()" and last_part(callee) in methods


def own_apis(names: Collection[str], profile: Profile, *texts: str) -> OwnApis:
    """`texts` hold the imports that apply; a later one overrides an earlier."""
    modules = {root: root for root in ("np", "numpy", "scipy", *profile.frameworks)}
    modules |= dict.fromkeys((profile.package, *profile.import_names), profile.package)
    return OwnApis(names, modules | imports_in("\n".join(texts)))
