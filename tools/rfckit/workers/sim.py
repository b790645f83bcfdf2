"""Builds `sim`, a second Paddle device that needs no hardware, into the cache."""

import atexit
import hashlib
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path

from rfckit.cache import cache_dir
from rfckit.language import localized
from rfckit.saved.writing import write_atomically
from rfckit.workers.model import Device, Unavailable

_SOURCE = Path(__file__).with_name("sim_device.cc")
_HEADER = "paddle/phi/backends/device_ext.h"
_FIND_PADDLE = "import importlib.util as u; print(u.find_spec('paddle').submodule_search_locations[0])"


def sim_environment(device: Device) -> tuple[tuple[str, str], ...]:
    if device.framework != "paddle" or sys.platform == "win32":
        raise Unavailable(
            "device sim is absent: it is a plug-in for Paddle on Linux and macOS",
            "没有设备 sim：它是飞桨的插件，仅支持 Linux 和 macOS",
        )
    folder = _plugin_folder(device.python or sys.executable, cache_dir().absolute(), os.environ.get("CXX") or "c++")
    return (("CUSTOM_DEVICE_ROOT", str(folder)), ("FLAGS_use_stride_kernel", "0"))


@cache
def _plugin_folder(python: str, cache_folder: Path, compiler: str) -> Path:
    include = _include_folder(python)
    key = hashlib.sha256(_SOURCE.read_bytes() + (include / _HEADER).read_bytes()).hexdigest()[:16]
    library = cache_folder / f"sim-{key}" / "libsim.so"
    if not _is_whole(library):
        built = _compile(compiler, include)
        try:
            _store(library, built)
        except OSError:  # a read-only cache
            library = Path(tempfile.mkdtemp(prefix="rfckit-sim-"), library.name)
            atexit.register(shutil.rmtree, library.parent, ignore_errors=True)
            _store(library, built)
    return library.parent


def _store(library: Path, content: bytes) -> None:
    library.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(library, content)
    write_atomically(library.with_name("sha256"), hashlib.sha256(content).digest())


def _is_whole(library: Path) -> bool:
    try:
        return hashlib.sha256(library.read_bytes()).digest() == library.with_name("sha256").read_bytes()
    except OSError:
        return False


def _include_folder(python: str) -> Path:
    try:
        found = subprocess.run([python, "-X", "utf8", "-c", _FIND_PADDLE], capture_output=True, cwd=_SOURCE.parent)
    except OSError as error:
        raise Unavailable(
            f"device sim: cannot start {python}: {error.strerror}", f"设备 sim：无法启动 {python}：{error.strerror}"
        ) from None
    include = Path(os.fsdecode(found.stdout.strip()), "include")
    if found.returncode or not (include / _HEADER).is_file():
        raise Unavailable(
            f"device sim is absent: {python} has no Paddle with {_HEADER}",
            f"没有设备 sim：{python} 中没有带 {_HEADER} 的飞桨",
        )
    return include


def _compile(compiler: str, include: Path) -> bytes:
    print(
        localized(
            "rfckit: compiling the sim device, once for each version of Paddle…",
            "rfckit: 正在编译 sim 设备，每个飞桨版本只需一次…",
        ),
        file=sys.stderr,
    )
    with tempfile.TemporaryDirectory() as scratch:
        library = Path(scratch, "libsim.so")
        options = ["-std=c++17", "-O1", "-shared", "-fPIC", f"-I{include}", str(_SOURCE), "-o", str(library)]
        try:
            done = subprocess.run([*shlex.split(compiler), *options], capture_output=True, text=True, errors="replace")
        except OSError:
            raise Unavailable(
                f"device sim is absent: it needs a C++ compiler; install `{compiler}` or set CXX",
                f"没有设备 sim：它需要 C++ 编译器；请安装 `{compiler}` 或设置 CXX",
            ) from None
        if done.returncode:
            raise Unavailable(
                f"device sim is absent: `{compiler}` failed on it: {done.stderr.strip()[:500]}",
                f"没有设备 sim：`{compiler}` 编译失败：{done.stderr.strip()[:500]}",
            )
        return library.read_bytes()
