"""A change to a file as a unified diff, which `git apply` and `patch -p1` accept."""

import difflib
import io
from collections.abc import Iterator

from rfckit.documents.source import Source, display_path


def patch_lines(before: Source, after: Source) -> Iterator[str]:
    """Without their "\\n". A carriage return or a byte order mark stays, as part of its line."""
    name = display_path(before.path)
    name += "\t" if " " in name else ""  # how git marks the end of such a name
    old, new = (io.StringIO(source.saved, newline="\n").readlines() for source in (before, after))
    for line in difflib.unified_diff(old, new, f"a/{name}", f"b/{name}"):
        yield line.removesuffix("\n")
        if not line.endswith("\n"):
            yield "\\ No newline at end of file"
