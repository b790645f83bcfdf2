"""Where derived files are kept: never beside the files being checked."""

import os
from pathlib import Path


def cache_dir() -> Path:
    """The user's cache folder, or `RFCKIT_CACHE_DIR`. It may be missing or read-only."""
    if chosen := os.environ.get("RFCKIT_CACHE_DIR"):
        return Path(chosen)
    from platformdirs import user_cache_path

    return user_cache_path("rfckit", appauthor=False)
