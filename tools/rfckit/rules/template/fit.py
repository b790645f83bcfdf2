"""The template of a rule's document."""

from functools import lru_cache

from rfckit.analysis.templates import fit
from rfckit.rules.registry import Context


@lru_cache(maxsize=1)
def template_fit(context: Context) -> fit.TemplateFit | None:
    return fit.fit_template(context.document, context.proposal, context.project, context.tree)
