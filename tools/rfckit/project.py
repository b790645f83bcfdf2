"""A folder of RFCs: its settings, and the profile of the package that they are written for."""

from pathlib import Path

import msgspec

from rfckit.errors import RfckitError, error_at
from rfckit.profiles import Profile, load_profile
from rfckit.profiles.built_on import find_framework
from rfckit.settings import Settings, find_settings_file, read_settings


class Project(msgspec.Struct, frozen=True):
    root: Path  # absolute; paths in the settings are relative to it
    settings_file: Path | None
    settings: Settings
    profile: Profile
    import_path: tuple[Path, ...] = ()  # folders that workers search before what is installed; the gate sets them


def load_project(settings_file: Path | None = None, start: Path | None = None) -> Project:
    """The project of `settings_file`, else of the nearest settings at or above `start` (the working directory)."""
    start = (start or Path.cwd()).absolute()
    file = settings_file.absolute() if settings_file else find_settings_file(start)
    settings = read_settings(file) if file else Settings()
    root = file.parent if file else start
    interpreters = [device.python for device in settings.doctest.device.values() if device.python]
    library = settings.package or next(iter(settings.modules), "")
    framework = settings.doctest.framework or find_framework(library.partition(".")[0], root, interpreters)
    try:
        profile = load_profile(settings.package, settings.profile, framework)
    except RfckitError as error:
        raise error_at(file, error.text) from None
    return Project(root, file, settings, profile)


def repository_top(folder: Path) -> Path | None:
    """The top of the git repository that holds `folder`, found without running git."""
    return next((above for above in (folder, *folder.parents) if (above / ".git").exists()), None)
