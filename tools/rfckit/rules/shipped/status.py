"""Goes as soon as site/page.py imports this from its new home."""

from rfckit.analysis.shipping import shipping_of

__all__ = ["shipping_of"]
