"""Which examples share their state: in a notebook, or where the setting `style` asks for that."""

from collections import defaultdict
from dataclasses import replace

from rfckit.analysis.code.directives import SPHINX_TESTS, CodeDirective
from rfckit.examples.model import Example, SharedPage, digest_of
from rfckit.examples.notebooks import is_cell
from rfckit.settings.doctest import Style

_DEFAULT_GROUP = "default"
_RUN_ORDER = {"testsetup": 0, "testcleanup": 2}  # tests have 1


def groups_of(directive: CodeDirective) -> list[str]:
    """The Sphinx test groups that a directive names. `*` stands for all."""
    named = directive.argument.split(",") if directive.name in SPHINX_TESTS else ()
    return [name.strip() for name in named if name.strip()] or [_DEFAULT_GROUP]


def on_one_page(examples: list[Example], style: Style) -> list[Example]:
    """The examples of a document or a docstring, each with the page that it shares with the others."""
    sharing = [example for example in examples if style != "default" or is_cell(example.directive)]
    running = [example for example in sharing if not example.skip and example.kind != "implementation"]
    page = SharedPage(_sphinx_groups(running) if style == "sphinx" else {_DEFAULT_GROUP: tuple(running)})
    preceding: dict[int, str] = defaultdict(str)
    for members in page.groups.values():
        state: str = style
        for member in members:
            preceding[member.index] += state
            state = digest_of([state, member.digest])
    return [
        replace(example, page=page, preceding=preceding[example.index]) if example.index in preceding else example
        for example in examples
    ]


def _sphinx_groups(examples: list[Example]) -> dict[str, tuple[Example, ...]]:
    """In Sphinx's order: set-up, tests and clean-up, and within each the group's own blocks before those of `*`."""
    groups: dict[str, list[Example]] = defaultdict(list)
    for example in examples:
        names = groups_of(example.directive)
        for name in ["*"] if "*" in names else dict.fromkeys(names):
            groups[name].append(example)
    everywhere = groups.pop("*", [])
    return {
        name: tuple(sorted([*members, *everywhere], key=lambda member: _RUN_ORDER.get(member.directive.name, 1)))
        for name, members in (groups or {_DEFAULT_GROUP: []}).items()
    }
