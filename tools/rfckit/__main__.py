"""`python -m rfckit`."""

import sys

from rfckit.cli.main import main

sys.exit(main())
