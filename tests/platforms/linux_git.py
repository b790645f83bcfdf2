"""The body of a `git.exe` for Wine. It runs Linux's git, and speaks in paths such as `Z:/tmp`, as Git for Windows does.

Wine can start a Linux program but not wait for it, so the answer comes back in files.
"""

import ctypes
import os
import re
import shlex
import sys
import tempfile
import time
from pathlib import Path


def on_linux(text):
    drives = {"Z": "", "C": os.environ["WINEPREFIX"] + "/drive_c"}
    return re.sub(r"\b([CZ]):([\\/].*)", lambda path: drives[path[1]] + path[2].replace("\\", "/"), text)


def main():
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        folder, index = Path(name), os.environ.get("GIT_INDEX_FILE")
        git = ["env", *([f"GIT_INDEX_FILE={index}"] if index else []), "git", "-C", Path.cwd(), *sys.argv[1:]]
        script = f"""
            cd {shlex.quote(on_linux(name))}
            {shlex.join(on_linux(str(each)) for each in git)} < /dev/null > out 2> err
            echo $? > ending && mv ending status
        """
        (folder / "script").write_bytes(script.encode())
        ctypes.windll.kernel32.WinExec(f'Z:\\bin\\sh "{on_linux(str(folder / "script"))}"'.encode(), 0)
        deadline = time.monotonic() + 60
        while not (folder / "status").exists() and time.monotonic() < deadline:
            time.sleep(0.01)
        status = int((folder / "status").read_bytes())
        sys.stdout.buffer.write(b"Z:" * ("--show-toplevel" in git and not status) + (folder / "out").read_bytes())
        sys.stderr.buffer.write((folder / "err").read_bytes())
        return status
