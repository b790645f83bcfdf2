"""Whatever goes wrong, the file holds its old content or its new one."""

import os
import signal
import stat
import subprocess
import sys

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from rfckit.documents.source import Source, read_source
from rfckit.errors import RfckitError
from rfckit.saved.writing import replace_source

OLD, NEW = "旧\r\n" * 1000, "新\r\n" * 9000
seeded = settings(derandomize=True, deadline=None, max_examples=30, suppress_health_check=list(HealthCheck))

# Dies before the n-th line that the writing module runs.
KILLED = """
import os, pathlib, signal, sys
from rfckit.documents import source
from rfckit.saved import writing

path, left = pathlib.Path(sys.argv[1]), int(sys.argv[2])

def trace(frame, event, _):
    global left
    if frame.f_code.co_filename == writing.__file__:
        left -= event == "line"
        if not left:
            os.kill(os.getpid(), signal.SIGKILL)
        return trace

old = source.read_source(path)
sys.settrace(trace)
writing.replace_source(old, source.Source(path, "\\u65b0\\r\\n" * 9000))
"""


@pytest.fixture
def path(tmp_path):
    path = tmp_path / "rfc.md"
    path.write_bytes(OLD.encode())
    return path


def test_a_write_that_is_killed_at_any_line(path):
    outcomes, status = [], -signal.SIGKILL
    while status == -signal.SIGKILL:
        path.write_bytes(OLD.encode())
        status = subprocess.run([sys.executable, "-c", KILLED, path, str(len(outcomes) + 1)]).returncode
        outcomes.append(path.read_bytes().decode())
    assert status == 0
    assert set(outcomes[:-1]) == {OLD, NEW}
    assert [file.name for file in path.parent.iterdir() if not file.name.startswith(".")] == [path.name]


@seeded
@given(room=st.integers(0, len(NEW.encode()) - 1))
def test_a_disk_that_fills_at_any_byte(path, room):
    resource = pytest.importorskip("resource")
    old, limits = read_source(path), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, limits[1]))
    try:
        with pytest.raises(RfckitError, match=r"rfc\.md: cannot be written"):
            replace_source(old, Source(path, NEW))
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert path.read_bytes() == OLD.encode()
    assert list(path.parent.iterdir()) == [path]


@seeded
@given(bits=st.integers(0, 0o777))
def test_permissions_survive(path, bits):
    path.chmod(mode := bits | 0o600)
    replace_source(read_source(path), Source(path, f"{bits}"))
    assert (stat.S_IMODE(path.stat().st_mode), path.read_text()) == (mode, f"{bits}")


@seeded
@given(index=st.integers(0, len(OLD) - 1))
def test_an_edit_made_meanwhile_is_kept_even_with_the_same_size_and_time(path, index):
    path.write_bytes(OLD.encode())
    old, status = read_source(path), path.stat()
    edited = (OLD[:index] + ("改" if OLD[index] == "旧" else " ") + OLD[index + 1 :]).encode()
    path.write_bytes(edited)
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    with pytest.raises(RfckitError, match="changed while"):
        replace_source(old, Source(path, NEW))
    assert path.read_bytes() == edited


def test_a_file_deleted_meanwhile_stays_deleted(path):
    old = read_source(path)
    path.unlink()
    with pytest.raises(RfckitError):
        replace_source(old, Source(path, NEW))
    assert not path.exists()


def test_a_link_stays_a_link(path):
    link = path.with_name("link.md")
    link.symlink_to(path.name)
    replace_source(read_source(link), Source(link, NEW))
    assert link.is_symlink()
    assert path.read_bytes() == NEW.encode()
