"""Check, run and publish API proposals.

The interface is the command line, the settings, the Sphinx extension and the pytest plug-in.
Every module below this one is internal.
"""

__version__ = "0.1.0"
