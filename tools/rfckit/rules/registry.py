"""What a rule is, what it is given, and where all of them are found."""

import importlib
import inspect
import pkgutil
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Any, NamedTuple, TypeVar

from rfckit.analysis.analysis import Analysis
from rfckit.analysis.genre import WRITTEN_IN, Genre
from rfckit.analysis.model import Proposal
from rfckit.analysis.names.table import NameTable
from rfckit.api.catalogue import Catalogue
from rfckit.dependencies import Snapshot
from rfckit.documents.model import Document, Kind
from rfckit.documents.tree import Tree
from rfckit.findings import Problem, Severity
from rfckit.plugins import entry_points, failed, loading
from rfckit.profiles.vocabulary import Vocabulary
from rfckit.project import Project
from rfckit.rules.library import Library

_Result = TypeVar("_Result")


@dataclass(frozen=True, eq=False)
class Context:
    """What a rule is given: the analysis of one document, and the index of the package."""

    analysis: Analysis
    catalogue: Catalogue
    library: Library | None = field(default=None, kw_only=True)  # one that a run shares between its documents
    _results: dict[object, Any] = field(default_factory=dict, init=False, repr=False)

    def once(self, work: Callable[["Context"], _Result]) -> _Result:
        """`work(self)`, computed on the first call for this document. It lets several rules share one result."""
        if work not in self._results:
            self._results[work] = work(self)
        result: _Result = self._results[work]
        return result

    @cached_property
    def others(self) -> Library:
        """The other documents of the project."""
        return self.library or Library(self.project, Snapshot(self.tree))

    @cached_property
    def names(self) -> NameTable:
        return NameTable(self.analysis, self.catalogue)

    @property
    def document(self) -> Document:
        return self.analysis.document

    @property
    def proposal(self) -> Proposal:
        return self.analysis.proposal

    @property
    def project(self) -> Project:
        return self.analysis.project

    @property
    def vocabulary(self) -> Vocabulary:
        return self.project.profile.vocabulary

    @property
    def tree(self) -> Tree:
        """The only way for a rule to reach other files."""
        return self.analysis.tree


Check = Callable[[Context], Iterable[Problem]]


class Rule(NamedTuple):
    name: str
    severity: Severity
    syntaxes: tuple[Kind, ...]  # it reads every document in one of these,
    genres: tuple[Genre, ...]  # and every document of one of these
    check: Check
    plugin: str = ""  # the entry point that added it

    def reads(self, analysis: Analysis) -> bool:
        return analysis.document.kind in self.syntaxes or analysis.genre in self.genres

    @property
    def kinds(self) -> tuple[Kind, ...]:
        """Every syntax in which it may report something."""
        return tuple(dict.fromkeys([*self.syntaxes, *(kind for genre in self.genres for kind in WRITTEN_IN[genre])]))

    @property
    def family(self) -> str:
        return self.name.partition("-")[0]

    @property
    def documentation(self) -> str:
        return inspect.getdoc(self.check) or ""

    @property
    def summary(self) -> str:
        return self.documentation.partition("\n")[0]


def rule(
    severity: Severity, kinds: tuple[Kind, ...] | None = None, genres: tuple[Genre, ...] = ()
) -> Callable[[Check], Rule]:
    """Make a generator a rule. `param_misspelt` becomes `param-misspelt`, and its docstring the manual's page.

    It reads each document whose syntax is in `kinds` or whose genre is in `genres`. Given neither, it reads every RFC
    and every other Markdown file.

    The docstring is Markdown: a summary line, why it matters, then the rule's fixture, which the tests lint. That is
    a fence `~~~markdown bad` that must be reported and a fence `~~~markdown good` that must not. The language may
    also be `rst`, `python` or `yaml`, and a third word names the file.
    """
    if kinds is None and not genres:
        kinds, genres = ("markdown",), ("rfc",)
    return lambda check: Rule(check.__name__.replace("_", "-"), severity, kinds or (), genres, check)


@cache
def all_rules() -> dict[str, Rule]:
    """Every rule by name: those below `rfckit.rules`, and those of each plug-in that loads."""
    rules = _rules_in("rfckit.rules")
    for plugin, target in entry_points("rfckit.rules"):
        with loading(plugin):
            added = _rules_in(target)
            if taken := sorted(added.keys() & rules.keys()):
                raise ValueError(f"there is already a rule `{taken[0]}`")
            if not added:
                raise ValueError(f"`{target}` holds no rule")
            rules |= {name: each._replace(plugin=plugin) for name, each in added.items()}
    return dict(sorted(rules.items()))


def failed_rule_plugins() -> list[str]:
    """The names of the plug-ins whose rules could not be loaded."""
    all_rules()
    return [name for name, _ in entry_points("rfckit.rules") if name in failed]


def _rules_in(target: str) -> dict[str, Rule]:
    """The rules of a module and of every module below it, or the one rule that `module:function` names."""
    top = pkgutil.resolve_name(target)
    below = pkgutil.walk_packages(getattr(top, "__path__", []), f"{target}.")
    modules = [] if isinstance(top, Rule) else [top, *(importlib.import_module(module.name) for module in below)]
    members = [top, *(member for module in modules for member in vars(module).values())]
    return {member.name: member for member in members if isinstance(member, Rule)}
