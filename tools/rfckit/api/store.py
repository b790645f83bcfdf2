"""Where the index comes from: a file that the settings name, the installed package, or the packaged export."""

import contextlib
import importlib.util
import os
import sys
import zlib
from pathlib import Path

import msgspec

from rfckit.api.catalogue import Catalogue
from rfckit.api.model import FORMAT, ApiIndex, export_bytes
from rfckit.cache import cache_dir
from rfckit.documents.source import display_path
from rfckit.errors import RfckitError
from rfckit.language import Text, localized
from rfckit.profiles import Profile, load_profile
from rfckit.project import Project, repository_top
from rfckit.saved.formats import SavedFormat
from rfckit.saved.writing import write_atomically

_HERE = Path(__file__).parent
_BUILD_SECONDS = 600
INDEX_FILE = SavedFormat(ApiIndex, None, Text("an API index", "索引文件"), "rfckit index", FORMAT)


def load_catalogue(project: Project, *, may_be_absent: bool = False) -> Catalogue:
    """With `may_be_absent`, it is empty for a package that only a device's own Python has."""
    package = project.profile.package
    if not package:
        return Catalogue(ApiIndex(FORMAT, "", "", {}, {}), "none")
    if project.settings.index:
        file = project.root / project.settings.index
        return Catalogue(read_export(file, package), display_path(file))
    origin = _package_file(package) or _own_source(package, project)
    # Importing a checkout's own package, as after `pip install -e .`, would run whatever its branch holds.
    source = origin if origin and _is_in_checkout(origin, project) else None
    if (origin is None or source) and (packaged := packaged_export(package)).is_file():
        return Catalogue(read_export(packaged, package), "packaged")
    if origin is None and may_be_absent:
        return Catalogue(ApiIndex(FORMAT, package, "", {}, {}), "none")
    return Catalogue(installed_index(project.profile, source), "source" if source else "installed")


def _own_source(package: str, project: Project) -> Path | None:
    from rfckit.documents.modules import import_folder, source_of

    folder = None if packaged_export(package).is_file() else import_folder(package, project.root)
    return source_of(package, folder) if folder else None


def _is_in_checkout(origin: Path, project: Project) -> bool:
    origin = origin.resolve()
    if not {"site-packages", "dist-packages"}.isdisjoint(origin.parts) or Path(os.__file__).parent in origin.parents:
        return False
    folders = (project.root.resolve(), Path.cwd())
    return any(origin.is_relative_to(repository_top(folder) or folder) for folder in folders)


def packaged_export(package: str) -> Path:
    return _HERE / "exports" / f"{package}.json"


def read_export(file: Path, package: str) -> ApiIndex:
    name, index = display_path(file), INDEX_FILE.load(file)
    if index.package != package:
        raise RfckitError(
            f"{name}: is an index of `{index.package}`, but the setting `package` is `{package}`",
            f"{name}: 是 `{index.package}` 的索引，而设置 `package` 是 `{package}`",
        )
    return index


def installed_index(profile: Profile, source: Path | None = None) -> ApiIndex:
    """From the cache; a missing or damaged entry is built again: from the package's file `source`, or by an import."""
    file = _cache_file(profile, source)
    with contextlib.suppress(OSError, msgspec.DecodeError, UnicodeDecodeError):
        return msgspec.json.decode(file.read_bytes(), type=ApiIndex)
    if source:
        from rfckit.api.from_source import index_from_source  # griffe is slow to import

        content = export_bytes(index_from_source(profile.package, source))
    else:
        content = _build(profile.package)
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(file, content)  # two runs at once each write a whole file, and either may win
    except OSError as error:
        print(
            localized(
                f"rfckit: cannot cache the index in {file.parent}: {error.strerror}; set RFCKIT_CACHE_DIR",
                f"rfckit: 无法把索引缓存到 {file.parent}：{error.strerror}；请设置 RFCKIT_CACHE_DIR",
            ),
            file=sys.stderr,
        )
    return msgspec.json.decode(content, type=ApiIndex)


def small_index(profile: Profile) -> ApiIndex:
    """Of an installed library. It is made to be exported, and is not cached."""
    if not profile.core_modules:
        raise RfckitError(
            f"`{profile.package}` has no profile that names its `core-modules`",
            f"`{profile.package}` 没有指明 `core-modules` 的 profile",
        )
    return msgspec.json.decode(_build(profile.package, "small"), type=ApiIndex)


def _package_file(package: str) -> Path | None:
    spec = importlib.util.find_spec(package) if package.isidentifier() else None
    return Path(spec.origin) if spec and spec.origin and spec.has_location else None


def _cache_file(profile: Profile, source: Path | None) -> Path:
    """Keyed by the installed files, since asking the package for its version would mean importing it."""
    if not profile.package:
        raise RfckitError(
            "the setting `package` is empty, so there is no package to index", "设置 `package` 为空，没有可建立索引的包"
        )
    origin = source or _package_file(profile.package)
    if origin is None:
        raise RfckitError(
            f"the package `{profile.package}` is not installed; run `{profile.install}`, "
            "or name an exported index in the setting `index`",
            f"`{profile.package}` 未安装；请运行 `{profile.install}`，或在设置 `index` 中指定导出的索引",
        )
    # An installer rewrites every file of a new version. A working copy changes file by file.
    installed = origin.name != "__init__.py" or not {"site-packages", "dist-packages"}.isdisjoint(origin.parts)
    files = [origin] if installed else sorted(origin.parent.rglob("*.py"))
    stamps = [(str(file), (status := file.stat()).st_mtime_ns, status.st_size) for file in files]
    packaged = load_profile(profile.package)
    indexers = ("from_source.py",) if source else ("introspect.py", "describe.py")
    indexer = [(_HERE / name).read_bytes() for name in indexers]
    asked = (packaged.no_precedent, packaged.private_modules, packaged.public_modules, packaged.receiver)
    key = zlib.crc32(repr((stamps, indexer, asked)).encode())
    return cache_dir() / f"index-{profile.package}-{FORMAT}-{key:08x}.json"


def _build(package: str, *options: str) -> bytes:
    import subprocess
    import tempfile

    print(
        localized(
            f"rfckit: indexing the API of {package}, once for each installed version…",
            f"rfckit: 正在为 {package} 的 API 建立索引，每个已安装的版本只需一次…",
        ),
        file=sys.stderr,
    )
    with tempfile.TemporaryDirectory() as scratch:
        output = Path(scratch, "index.json")
        command = [sys.executable, "-P", "-m", "rfckit.api.introspect", package, str(output), *options]
        environment = os.environ | {"PYTHONPATH": os.pathsep.join(str(Path(entry).absolute()) for entry in sys.path)}
        try:
            done = subprocess.run(
                command, cwd=scratch, env=environment, input=b"", capture_output=True, timeout=_BUILD_SECONDS
            )
        except subprocess.TimeoutExpired:
            raise RfckitError(
                f"importing `{package}` did not end within {_BUILD_SECONDS} s",
                f"导入 `{package}` 未能在 {_BUILD_SECONDS} 秒内完成",
            ) from None
        if not output.is_file():
            cause = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
            cause = cause or Text(f"exit status {done.returncode}", f"退出状态码 {done.returncode}").localized()
            raise RfckitError(
                f"cannot import `{package}` to index it: {cause}", f"无法导入 `{package}` 来建立索引：{cause}"
            )
        return output.read_bytes()
