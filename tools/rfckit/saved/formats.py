"""The versioned JSON files that users keep: one way to read each kind, and to save it over nothing else."""

import os
import re
from pathlib import Path
from typing import Generic, TypeVar

import msgspec

from rfckit.documents.source import display_path
from rfckit.errors import RfckitError, error_at, system_message
from rfckit.language import Text
from rfckit.saved.writing import READ_ONLY, write_atomically

Model = TypeVar("Model", bound=msgspec.Struct)
_NOT_JSON = (msgspec.DecodeError, UnicodeDecodeError, RecursionError)


class _Envelope(msgspec.Struct):
    format: int
    kind: str | None = None


class SavedFormat(msgspec.Struct, Generic[Model], frozen=True):
    """One kind of file: a JSON object with `kind`, `format` and the fields of `model`.

    A model may gain fields that have defaults. Any other change needs a new `version`.
    """

    model: type[Model]
    kind: str | None  # None for the index, whose files have no such field
    noun: Text  # for messages: "a bench report"
    command: str  # that writes one: "rfckit bench --save"
    version: int = 1
    indent: int = 2

    def encode(self, value: Model) -> bytes:
        import json  # a command that only reads needs none

        content = {"kind": self.kind, "format": self.version} | msgspec.to_builtins(value)
        text = json.dumps(content, ensure_ascii=False, indent=self.indent)
        return f"{text}\n".encode(errors="replace")  # a file's name may not be valid Unicode

    def load(self, path: Path) -> Model:
        name, noun = display_path(path), self.noun
        cure = Text(f"`{self.command}` writes one", f"可用 `{self.command}` 生成")
        try:
            text = path.read_text("utf-8-sig")
            envelope = msgspec.json.decode(text, type=_Envelope)
            if envelope.kind != self.kind:
                raise RfckitError(f"{name}: not {noun.en}; {cure.en}", f"{name}: 不是{noun.zh}；{cure.zh}")
            if envelope.format != self.version:
                raise RfckitError(
                    f"{name}: has format {envelope.format}, and this rfckit reads format {self.version}; "
                    "upgrade rfckit",
                    f"{name}: 格式版本是 {envelope.format}，而此 rfckit 只能读取版本 {self.version}；请升级 rfckit",
                )
            return msgspec.json.decode(text, type=self.model)
        except OSError as error:
            cause = system_message(error)
            raise RfckitError(
                f"{name}: {cause.en}; `{self.command}` writes {noun.en}",
                f"{name}: {cause.zh}；可用 `{self.command}` 生成{noun.zh}",
            ) from None
        except UnicodeDecodeError:
            raise RfckitError(
                f"{name}: not UTF-8, so not {noun.en}; {cure.en}",
                f"{name}: 不是 UTF-8 编码，因此不是{noun.zh}；{cure.zh}",
            ) from None
        except _NOT_JSON as error:
            raise RfckitError(
                f"{name}: not {noun.en} ({error}); {cure.en}", f"{name}: 不是{noun.zh}（{error}）；{cure.zh}"
            ) from None

    def check_target(self, path: Path) -> None:
        """Raise `RfckitError` unless `path` is free, empty or of this kind. Call it before a long run starts.

        In `--save a.md b.md` the report's name was forgotten, and a.md must survive that.
        """
        name = display_path(path)
        try:
            if not _is_taken(path):
                folder = next(folder for folder in path.absolute().parents if folder.exists())
                if not folder.is_dir() or not os.access(folder, os.W_OK):
                    raise RfckitError(
                        f"{name}: cannot be written: {display_path(folder)} is not a writable folder",
                        f"{name}: 无法写入：{display_path(folder)} 不是可写的文件夹",
                    )
            elif not path.is_file() or not self._may_replace(path.read_bytes()):
                raise RfckitError(
                    f"{name}: is not {self.noun.en}, so it was left as it is; name another file",
                    f"{name}: 不是{self.noun.zh}，因此未作改动；请换一个文件名",
                )
            elif not os.access(path, os.W_OK):
                raise error_at(name, READ_ONLY)
        except OSError as error:
            raise _unwritable(path, error) from None

    def save(self, value: Model | bytes, path: Path) -> None:
        """Write `value`, making the folder if need be. Bytes are a value that the caller has laid out itself."""
        self.check_target(path)
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(path, value if isinstance(value, bytes) else self.encode(value))
        except OSError as error:
            raise _unwritable(path, error) from None

    def _may_replace(self, content: bytes) -> bool:
        """Whether `content` is empty or ours. A report that a merge has damaged is still known by its first field."""
        content = content.removeprefix(b"\xef\xbb\xbf")
        if not content or (self.kind and re.match(rb'\{\s*"kind":\s*"%b",' % self.kind.encode(), content)):
            return True
        try:
            kind = msgspec.json.decode(content, type=_Envelope).kind
            if kind is None:
                msgspec.json.decode(content, type=self.model)  # with no `kind`, only its shape tells
        except _NOT_JSON:
            return False
        return kind == self.kind


def _unwritable(path: Path, error: OSError) -> RfckitError:
    cause = system_message(error)
    return error_at(display_path(path), Text(f"cannot be written: {cause.en}", f"无法写入：{cause.zh}"))


def _is_taken(path: Path) -> bool:
    """Raises `OSError` for a name that can never be used, which `Path.exists` hides from Python 3.14 on."""
    try:
        path.stat()
    except (FileNotFoundError, NotADirectoryError):
        return False
    return True
