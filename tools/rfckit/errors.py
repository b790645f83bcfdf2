"""The one exception that reaches the user as a message, with exit status 2."""

import errno

from rfckit.language import Text

# Python gives the system's messages in English, whatever the locale.
_SYSTEM_ERRORS = {
    errno.ENOENT: Text("No such file or directory", "没有这个文件或文件夹"),
    errno.EACCES: Text("Permission denied", "没有权限"),
    errno.EEXIST: Text("File exists", "文件已存在"),
    errno.EISDIR: Text("Is a directory", "这是文件夹，不是文件"),
    errno.ENOTDIR: Text("Not a directory", "不是文件夹"),
    errno.ENOSPC: Text("No space left on device", "磁盘空间不足"),
}


class RfckitError(Exception):
    """The tool cannot do its job. The message names the file or setting, the cause and, if known, the cure.

    It takes the two halves of a `Text`, and prints in the language of the process. A plug-in may give only English.
    """

    def __init__(self, english: str, chinese: str = "") -> None:
        super().__init__(english, chinese)
        self.text = Text(english, chinese or english)

    def __str__(self) -> str:
        return self.text.localized()


def error_at(place: object, cause: Text) -> RfckitError:
    """`place` is a file, a line or a name, which reads the same in both languages."""
    return RfckitError(f"{place}: {cause.en}", f"{place}: {cause.zh}")


def system_message(error: OSError) -> Text:
    """The system's own words, with a translation of the common ones."""
    english = error.strerror or str(error)
    return _SYSTEM_ERRORS.get(error.errno or 0, Text(english, english))._replace(en=english)
