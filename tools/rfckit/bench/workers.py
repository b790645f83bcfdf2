"""Chooses the worker for each implementation, and keeps one for each framework and interpreter."""

from contextlib import ExitStack

from rfckit.errors import RfckitError
from rfckit.project import Project
from rfckit.settings.doctest import DeviceSettings, Framework
from rfckit.workers.devices import named_device
from rfckit.workers.model import Device, Unavailable
from rfckit.workers.worker import Worker

_ADAPTERS: dict[str, Framework] = {"paddle": "paddle", "torch": "torch", "tensorflow": "tensorflow"}
_THREAD_VARIABLES = (
    "OMP_NUM_THREADS",
    "MKL_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "TF_NUM_INTRAOP_THREADS",
    "TF_NUM_INTEROP_THREADS",
)


class NotInstalled(Unavailable):
    def __init__(self, framework: str, device: Device) -> None:
        where = device.python or "this environment"
        super().__init__(f"{framework} is not installed in {where}; name another in `bench.interpreters`")


def device_for(name: str, framework: str, chosen: Device, project: Project) -> Device:
    """Where the implementation `name` runs when the user has `chosen` a device. NumPy has only the cpu."""
    settings, adapter = project.settings.bench, _ADAPTERS.get(framework, "python")
    python = settings.interpreters.get(name) or settings.interpreters.get(framework)
    device = named_device("cpu", project, DeviceSettings(python=python, framework=adapter))
    if adapter == chosen.framework:
        # A device's own interpreter has the build for that device, so only the implementation's own comes before it.
        own = name != framework and name in settings.interpreters
        device = chosen._replace(python=device.python if own else chosen.python or device.python)
    elif adapter != "python":
        device = device._replace(name=chosen.name, place=chosen.place)
    threads = tuple((variable, str(settings.threads)) for variable in _THREAD_VARIABLES)
    # An interpreter that is started ahead of need would import its framework while another is being timed.
    return device._replace(
        package=framework if adapter == "python" else "", environment=(*threads, *device.environment), ahead=False
    )


class Workers(ExitStack):
    """Use it in a `with`."""

    def __init__(self) -> None:
        super().__init__()
        self._started: dict[Device, Worker | RfckitError] = {}

    def ready(self, device: Device) -> Worker:
        """A worker that has finished importing. Raises `Unavailable` if the framework or the device is not there."""
        if device not in self._started:
            try:
                worker = self._started[device] = self.enter_context(Worker(device))
                if not worker.greeting().version and device.package == "numpy":  # plain Python starts without it
                    self._started[device] = NotInstalled("numpy", device)
            except RfckitError as error:
                absent = f"No module named '{device.framework}'" in str(error)
                self._started[device] = NotInstalled(device.framework, device) if absent else error
        started = self._started[device]
        if isinstance(started, RfckitError):
            raise started
        return started
