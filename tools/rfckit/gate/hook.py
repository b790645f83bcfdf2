"""Chooses the base when pre-commit runs the gate, which it does for more than plain commits."""

import os
from pathlib import Path

from rfckit.gate import git

_MAIN_BRANCHES = ("origin/HEAD", "origin/main", "origin/master", "main", "master")


def hook_base(root: Path) -> str:
    """A commit or a tree to compare the working tree with."""
    if start := os.environ.get("PRE_COMMIT_FROM_REF"):
        return git.merge_base(root, start)
    if merged := git.resolve(root, "MERGE_HEAD"):
        return git.resolve(root, "AUTO_MERGE") or merged  # git's own merge holds the faults of both branches
    is_committing = "GIT_INDEX_FILE" in os.environ or git.try_asking(root, "diff", "--cached", "--quiet") is None
    if is_committing:
        return git.merge_base(root, "HEAD")
    # With nothing staged it was run by hand or in CI, as with `--all-files`, and is asked about more than a commit.
    main = next((name for name in _MAIN_BRANCHES if git.resolve(root, name)), None)
    base = git.merge_base(root, main) if main else None
    return base if base and base != git.resolve(root, "HEAD") else git.empty_tree(root)
