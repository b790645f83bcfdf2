"""`python -m rfckit`."""

import sys

if not sys.flags.safe_path:
    del sys.path[0]  # the working directory, where a checkout's `msgspec.py` would be imported in place of the real one

from rfckit.cli.main import start

sys.exit(start())
