"""The global names that an example starts with. The setting `setup` runs after they are bound."""

from __future__ import annotations

import importlib
from collections.abc import Sequence
from typing import Any

from rfckit.workers.remote.frameworks.base import Framework


def example_globals(framework: Framework, module: str = "", import_names: Sequence[str] = ()) -> dict[str, Any]:
    """The framework's usual names, the package under its `import_names`, and the globals of `module`, as in doctest.

    `module` holds the example's docstring, if it stands in one.
    """
    names = framework.usual_names() if framework.module else {}
    if package := framework.package:
        names |= dict.fromkeys([package.__name__, *import_names], package)
    is_library = module and module.partition(".")[0] != framework.name
    own = vars(importlib.import_module(module)) if is_library else framework.names_of(module)
    return names | {name: value for name, value in own.items() if not name.startswith("__")}
