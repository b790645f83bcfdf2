"""What a worker's interpreter runs: `python start.py SETUP`. It loads rfckit from here, whatever is installed there."""

import importlib.util
import sys
from pathlib import Path


def _load_rfckit() -> None:
    """Putting our site-packages on the path instead would hide the other environment's own numpy."""
    here = Path(__file__).parent
    sys.path[:] = [entry for entry in sys.path if Path(entry) not in (here, here.resolve())]
    spec = importlib.util.spec_from_file_location("rfckit", here.parents[1] / "__init__.py")
    assert spec and spec.loader
    sys.modules["rfckit"] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(sys.modules["rfckit"])


if __name__ == "__main__":
    _load_rfckit()
    importlib.import_module("rfckit.workers.remote.server").serve(sys.argv.pop())
