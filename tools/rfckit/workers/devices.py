"""Turns the names that a user gives into devices."""

import re
import sys
from collections.abc import Sequence
from pathlib import Path

from rfckit.documents.modules import source_folders
from rfckit.errors import RfckitError
from rfckit.language import localized
from rfckit.project import Project
from rfckit.settings.doctest import DeviceSettings
from rfckit.workers.model import Device
from rfckit.workers.remote.frameworks import FRAMEWORKS
from rfckit.workers.sim import sim_environment
from rfckit.workers.worker import Worker

_PLACE = re.compile(r"([a-z_]\w*)(?::(\d{1,4}))?", re.ASCII | re.IGNORECASE)


def choose_devices(names: Sequence[str], project: Project) -> list[Device]:
    """By default, those of the settings. Whether one is present is known only once a `Worker` has started on it."""
    devices: dict[Device, Device] = {}
    for name in names or project.settings.doctest.devices:
        for device in _all_devices(project) if name == "all" else [named_device(name, project)]:
            devices.setdefault(device._replace(name=""), device)  # `gpu` and `gpu:0` are one
    return list(devices.values())


def named_device(name: str, project: Project, own: DeviceSettings | None = None) -> Device:
    """`own` stands in for the table `[doctest.device.NAME]`."""
    settings, package = project.settings.doctest, project.profile.package
    own = own or settings.device.get(name) or settings.device.get(_place(name), DeviceSettings())
    framework = own.framework or project.profile.framework
    if framework not in FRAMEWORKS:
        raise RfckitError(
            f"{project.settings_file}: `{framework}` is no framework; there are {', '.join(FRAMEWORKS)}",
            f"{project.settings_file}: `{framework}` 不是框架；可选 {'、'.join(FRAMEWORKS)}",
        )
    device = Device(
        name,
        _place(own.place or name),
        framework,
        project.root,
        "" if package in FRAMEWORKS else package,
        interpreter_path(own.python, project.root),
        tuple(own.environment.items()),
        settings.fork,
        settings.allow_network,
        project.profile.install if framework == package and not own.python else "",
        import_path=(*project.import_path, *source_folders(project.settings.modules, project.root)),
    )
    if device.kind == "sim":
        return device._replace(environment=(*sim_environment(device), *device.environment))
    return device


def framework_of(package: str) -> str:
    return package if package in FRAMEWORKS else "python"


def _place(name: str) -> str:
    match = _PLACE.fullmatch(name)
    if match is None:
        raise RfckitError(
            f"`{name}` is not a device; write cpu, gpu:0, xpu:0, a custom device such as npu:0, sim or all",
            f"`{name}` 不是设备；请写 cpu、gpu:0、xpu:0、npu:0 等自定义设备、sim 或 all",
        )
    kind = {"cpu": "cpu", "gpu": "gpu", "cuda": "gpu", "xpu": "xpu"}.get(match[1].lower(), match[1])
    return "cpu" if kind == "cpu" else f"{kind}:{int(match[2] or 0)}"


def interpreter_path(python: str | None, root: Path) -> str | None:
    """A bare command is left to PATH. A link is not resolved, since a virtual environment's interpreter is one."""
    return str(root / Path(python).expanduser()) if python and Path(python).name != python else python


def _all_devices(project: Project) -> list[Device]:
    """Every device at hand: the framework's own, `sim` if it can be built, and those of the settings that work."""
    cpu = named_device("cpu", project)
    with Worker(cpu) as worker:
        found = [named_device(name, project) for name in worker.greeting().devices]
    for name in dict.fromkeys([*(["sim"] if cpu.framework == "paddle" else []), *project.settings.doctest.device]):
        try:
            device = named_device(name, project)
            if name in project.settings.doctest.device and device not in found:
                with Worker(device) as worker:
                    worker.greeting()
            found.append(device)
        except RfckitError as error:
            print(
                localized(f"rfckit: `all` leaves out {name}: {error}", f"rfckit: `all` 不包含 {name}：{error}"),
                file=sys.stderr,
            )
    return found
