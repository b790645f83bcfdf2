"""Which rules run on a file, and how severe each is."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from msgspec.structs import replace

from rfckit.documents.discovery import matches_any
from rfckit.documents.source import display_path
from rfckit.errors import error_at
from rfckit.project import Project
from rfckit.rules.registry import Rule, failed_rule_plugins
from rfckit.rules.selectors import explain_unknown_rule, is_named, rules_named
from rfckit.settings.lint import Choice, LintSettings, Override

_NO_CHOICE = LintSettings()


def check_settings(project: Project) -> None:
    origin = display_path(project.settings_file) if project.settings_file else "settings"
    for choice in (project.settings.lint, *project.settings.lint.overrides):
        _check_names((*(choice.select or ()), *choice.ignore, *choice.severity), origin)


def _check_names(names: Iterable[str], origin: str) -> None:
    """Refuses an unknown name, which would otherwise switch a rule off, or leave it on, in silence."""
    for name in names:
        if not rules_named(name) and not failed_rule_plugins():  # it may be a rule of such a plug-in
            raise error_at(origin, explain_unknown_rule(name))


def narrowed(project: Project, select: Sequence[str] | None, ignore: Sequence[str] | None) -> Project:
    """The project with the command line's choice, which has the last word on every file."""
    _check_names(select or (), "--select")
    _check_names(ignore or (), "--ignore")
    last = Override(paths=("*",), select=tuple(select) if select else None, ignore=tuple(ignore or ()))
    lint = replace(project.settings.lint, overrides=(*project.settings.lint.overrides, last))
    return replace(project, settings=replace(project.settings, lint=lint))


def chosen_rules(project: Project, path: Path, rules: Iterable[Rule]) -> list[Rule]:
    """The `lint` table decides first, then each override whose paths match, in order."""
    settings = project.settings.lint
    overrides = [override for override in settings.overrides if matches_any(path, project.root, override.paths)]
    choices = [choice for choice in (settings, *overrides) if choice != _NO_CHOICE]
    chosen = []
    for rule in rules:
        enabled = True
        for choice in choices:
            enabled = _enables(choice, rule, enabled)
            if name := _closest(choice.severity, rule):
                rule = rule._replace(severity=choice.severity[name])
        if enabled:
            chosen.append(rule)
    return chosen


def _enables(choice: Choice, rule: Rule, so_far: bool) -> bool:
    """A rule's own name outweighs its family's; between equals, `ignore` wins."""
    selected, ignored = _closest(choice.select or (), rule), _closest(choice.ignore, rule)
    if ignored:
        return selected == rule.name != ignored
    return so_far if choice.select is None else selected is not None


def _closest(names: Iterable[str], rule: Rule) -> str | None:
    return max((name for name in names if is_named(rule, name)), key=len, default=None)
