"""A Sphinx extension that publishes a folder of RFCs, as GitHub renders them, with the evidence for each."""

from rfckit.site.extension import setup

__all__ = ["setup"]
