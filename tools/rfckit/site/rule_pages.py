"""A page for each lint rule, made from its docstring."""

from pathlib import Path

from rfckit.documents.source import Source
from rfckit.findings import Language
from rfckit.linting.manual import rule_page
from rfckit.rules.registry import Rule
from rfckit.site.markup.render import Rendering
from rfckit.site.markup.sanitise import AsWritten


def rule_body(rule: Rule, language: Language) -> str:
    """The rule's page below its title, as HTML. A plug-in's docstring is sanitised like any other Markdown."""
    source = Source(Path(rule.name), rule_page(rule, language).partition("\n")[2])
    rendering = Rendering(source, AsWritten(), {})
    return rendering.slots.filled(rendering.clean(rendering.tokens))
