"""A project's own templates."""

from rfckit.analysis.templates.own import check_own_templates

__all__ = ["check_own_templates"]
