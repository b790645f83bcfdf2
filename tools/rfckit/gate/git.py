"""Asks git questions. Nothing here changes the working tree, what is staged, or a branch."""

import os
import subprocess
from pathlib import Path

from rfckit.errors import RfckitError
from rfckit.language import Text

_FULL_HISTORY = Text(
    "run `git fetch --unshallow`, or set `fetch-depth: 0` for actions/checkout",
    "请运行 `git fetch --unshallow`，或为 actions/checkout 设置 `fetch-depth: 0`",
)


def ask(folder: Path, *arguments: str, index: Path | None = None) -> bytes:
    done = _run(folder, *arguments, index=index)
    if done.returncode:
        raise RfckitError(
            f"git {arguments[0]} failed: {done.stderr.decode(errors='replace').strip()}",
            f"git {arguments[0]} 失败：{done.stderr.decode(errors='replace').strip()}",
        )
    return done.stdout


def try_asking(folder: Path, *arguments: str) -> bytes | None:
    done = _run(folder, *arguments)
    return None if done.returncode else done.stdout


def repository_root(folder: Path) -> Path:
    done = _run(folder, "rev-parse", "--show-toplevel")
    if done.returncode:
        cause = " ".join(done.stderr.decode(errors="replace").split())
        raise RfckitError(
            f"--base needs a git checkout, and git finds none at {folder}: {cause}",
            f"--base 需要 git 仓库，而 git 在 {folder} 没有找到仓库：{cause}",
        )
    return Path(os.fsdecode(done.stdout.removesuffix(b"\n")))


def merge_base(root: Path, ref: str) -> str:
    """The commit at which HEAD left `ref`."""
    if commit := try_asking(root, "merge-base", "--end-of-options", ref, "HEAD"):
        return commit.decode().strip()
    if ref == "HEAD":  # the first commit is about to be made, and everything is new
        return empty_tree(root)
    raise RfckitError(*_why_no_base(root, ref))


def empty_tree(root: Path) -> str:
    return ask(root, "hash-object", "-t", "tree", "--stdin").decode().strip()


def resolve(root: Path, name: str) -> str | None:
    """The id of the object that `name` stands for, if there is one."""
    found = try_asking(root, "rev-parse", "--verify", "--end-of-options", name)
    return found.decode().strip() if found else None


def export(root: Path, commit: str, scratch: Path) -> Path:
    """A folder in `scratch` with the commit's files. It has an index of its own, so the repository's is left alone."""
    (scratch / "files").mkdir()
    ask(root, "read-tree", commit, index=scratch / "index")
    ask(root, "checkout-index", "--all", f"--prefix={scratch.as_posix()}/files/", index=scratch / "index")
    return scratch / "files"


def unfollowed(root: Path) -> list[Path]:
    """The ignored and untracked files and folders, and the submodules, from `root`."""
    others = ask(root, "ls-files", "--others", "--directory", "-z").split(b"\0")[:-1]
    staged = ask(root, "ls-files", "--stage", "-z").split(b"\0")
    submodules = [entry.partition(b"\t")[2] for entry in staged if entry.startswith(b"160000 ")]
    return [Path(os.fsdecode(name)) for name in others + submodules]


def _why_no_base(root: Path, ref: str) -> Text:
    shallow = ask(root, "rev-parse", "--is-shallow-repository").strip() == b"true"
    if _is_commit(root, ref):
        if shallow:
            return Text(
                f"this clone is shallow, and lacks the commit at which HEAD left `{ref}`; {_FULL_HISTORY.en}",
                f"这是浅克隆，缺少 HEAD 从 `{ref}` 分出时的提交；{_FULL_HISTORY.zh}",
            )
        return Text(
            f"`{ref}` and HEAD have no commit in common; name the branch that this one started from",
            f"`{ref}` 与 HEAD 没有共同的提交；请指定当前分支的起点分支",
        )
    unknown = Text(f"unknown base `{ref}`", f"找不到基准 `{ref}`")
    if _is_commit(root, f"origin/{ref}"):
        return Text(f"{unknown.en}; did you mean `origin/{ref}`?", f"{unknown.zh}；是否应为 `origin/{ref}`？")
    # A clone of one branch keeps no other unless it is told where to.
    fetch = "`git fetch origin '+refs/heads/*:refs/remotes/origin/*'`"
    if shallow:
        return Text(
            f"{unknown.en} in this shallow clone; {_FULL_HISTORY.en}. To get the other branches too, run {fetch}",
            f"{unknown.zh}，这是浅克隆；{_FULL_HISTORY.zh}。要同时获取其他分支，请运行 {fetch}",
        )
    return Text(
        f"{unknown.en}; `git branch --all` lists the branches here, and {fetch} gets the others",
        f"{unknown.zh}；`git branch --all` 可列出本地已有的分支，{fetch} 可获取其余分支",
    )


def _is_commit(root: Path, ref: str) -> bool:
    return resolve(root, f"{ref}^{{commit}}") is not None


def _run(folder: Path, *arguments: str, index: Path | None = None) -> subprocess.CompletedProcess[bytes]:
    environment = os.environ | {"GIT_INDEX_FILE": str(index)} if index else None
    try:
        return subprocess.run(["git", *arguments], cwd=folder, env=environment, input=b"", capture_output=True)
    except FileNotFoundError:
        raise RfckitError(
            "--base needs git, which is not on the PATH; install it", "--base 需要 git，但 PATH 中没有；请安装它"
        ) from None
