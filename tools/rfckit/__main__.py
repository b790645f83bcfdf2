"""`python -m rfckit`."""

import sys

from rfckit.cli.main import start

sys.exit(start())
