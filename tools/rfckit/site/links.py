"""Turns the addresses that an RFC holds for GitHub into addresses on the site."""

import base64
import os
import re
from collections.abc import Callable
from pathlib import Path
from urllib.parse import quote, unquote, urljoin

from rfckit.documents.anchors import anchor_id
from rfckit.documents.source import display_path
from rfckit.errors import RfckitError, error_at
from rfckit.language import Text
from rfckit.site.addresses import Addresses, page_name
from rfckit.site.folder import FolderTree
from rfckit.site.markup.raw_html import PLAYERS
from rfckit.site.markup.sanitise import Resolver

MAX_INLINED = 16 * 2**20  # bytes of SVG on one page
REMOTE = re.compile(r"https?://|mailto:|//", re.IGNORECASE)
_LINES = re.compile(r"(l\d+)(?:c\d+)?(-l\d+)(?:c\d+)?")
_GITHUB_BLOB = re.compile(r"^(https://github\.com/[^/]+/[^/]+)/blob/")
IMAGES = frozenset({".png", ".jpg", ".jpeg", ".gif", ".webp", ".avif", ".bmp", ".ico"})
_INERT = IMAGES | {*PLAYERS, ".pdf", ".zip", ".gz", ".docx", ".xlsx", ".pptx", ".npy", ".npz"}


def attachment_name(name: str, is_text: bool) -> str:
    """Where a linked file is published. One that is not text gains `.bin` if a browser might run it."""
    return f"_files/{page_name(name)}" + ("" if is_text or Path(name).suffix.lower() in _INERT else ".bin")


class Links(Resolver):
    def __init__(
        self, path: Path, tree: FolderTree, addresses: Addresses, docname_of: Callable[[Path], str | None]
    ) -> None:
        self.attachments: dict[str, bool] = {}
        self.warnings: dict[Text, None] = {}
        self._path, self._tree, self._addresses, self._docname_of = path, tree, addresses, docname_of
        self._inlined = 0

    def link(self, written: str) -> str | None:
        if REMOTE.match(written := written.strip()):
            return written
        address, _, fragment = written.partition("#")
        anchor = f"#{quote(anchor_id(unquote(fragment)))}" if fragment else ""
        if not address.partition("?")[0]:
            return anchor or "#"
        target = self.target(address)
        if page := self.page_for(target):
            # `#L2-L3` must name an element. The script that shades the other lines reads the end from the query.
            lines = None if self._docname_of(target) else _LINES.fullmatch(anchor[1:])
            return f"{page}?to={lines[2][1:]}#{lines[1]}" if lines else page + anchor
        return self._elsewhere(target, written, f"#{quote(unquote(fragment))}" if fragment else "")

    def image(self, written: str) -> str | None:
        if REMOTE.match(written := written.strip()):
            return _GITHUB_BLOB.sub(r"\1/raw/", written)
        target = self.target(written.partition("#")[0])
        if self._tree.finds(target) and target.is_file():
            if target.suffix.lower() == ".svg":
                return self._inline_svg(target)
            if target.suffix.lower() in IMAGES or not target.suffix:
                return self._attach(target, is_text=False)
            self.warn(
                Text(
                    f"{unquote(written)!r} is no picture that browsers show; link to it instead",
                    f"浏览器无法把 {unquote(written)!r} 显示为图片；请改用链接",
                )
            )
        remote = self._elsewhere(target, written, "")
        return remote and _GITHUB_BLOB.sub(r"\1/raw/", remote)

    def warn(self, cause: Text, file: Path | None = None) -> None:
        self.warnings[error_at(display_path(file or self._path), cause).text] = None

    def page_for(self, target: Path) -> str | None:
        """The address of a document, of a folder's RFCs, or of a file that this publishes."""
        found = self._tree.finds(target)
        if docname := self._docname_of(target):
            return self._addresses.page(docname)
        if found and target.is_dir():
            return self._addresses.folder(self._tree.folder.name_of(target))
        return self._attach(target, self._is_text(target)) if found and target.is_file() else None

    def target(self, address: str) -> Path:
        """The file that an address without a fragment names."""
        name = unquote(address.partition("?")[0])
        if not name.startswith("/"):
            return Path(os.path.normpath(self._path.parent / name))
        # From the root of the repository, which is the folder of RFCs or one above it.
        root = self._tree.folder.root
        targets = [Path(os.path.normpath(top / name.lstrip("/"))) for top in (root, *root.parents)]
        return next((target for target in targets if self._tree.finds(target)), targets[0])

    def _is_text(self, file: Path) -> bool:
        try:
            return file.suffix.lower() not in _INERT and self._tree.read(file) is not None
        except RfckitError:
            return False

    def _attach(self, file: Path, is_text: bool) -> str | None:
        if not os.access(file, os.R_OK):
            self.warn(Text("not published, since it cannot be read", "无法读取，因此未发布"), file)
            return None
        name = self._tree.folder.name_of(file)
        is_text = self.attachments.setdefault(name, is_text)
        return (self._addresses.page if is_text else self._addresses.file)(attachment_name(name, is_text))

    def _inline_svg(self, file: Path) -> str | None:
        """The image as a `data:` address. Published as a file, it could be opened alone and run its scripts."""
        try:
            content = self._tree.read(file).text.encode()
        except RfckitError as error:
            self.warnings[error.text] = None
            return None
        self._inlined += len(content)
        if self._inlined > MAX_INLINED:
            self.warn(
                Text(
                    f"more than the limit of {MAX_INLINED >> 20} MiB of SVG",
                    f"SVG 超过了 {MAX_INLINED >> 20} MiB 的上限",
                )
            )
            return None
        return f"data:image/svg+xml;base64,{base64.b64encode(content).decode()}"

    def _elsewhere(self, target: Path, written: str, anchor: str) -> str | None:
        """The repository's address for a file outside the folder. None for a dead link, which lint reports."""
        root, source_url = self._tree.folder.root, self._addresses.source_url
        if self._tree.folder.holds(target):
            return None
        if source_url and target.drive == root.drive:
            return urljoin(source_url, "./" + quote(Path(os.path.relpath(target, root)).as_posix())) + anchor
        name = repr(unquote(written))
        cause = Text(
            f"{name} is outside the folder of RFCs, so it is not linked; the setting `site.source-url` would link it",
            f"{name} 在 RFC 文件夹之外，因此未生成链接；设置 `site.source-url` 即可链接",
        )
        self.warn(cause)
        return None
