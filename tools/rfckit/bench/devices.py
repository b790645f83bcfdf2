"""Chooses the device and the interpreter for each contender."""

from rfckit.project import Project
from rfckit.settings.doctest import DeviceSettings
from rfckit.workers.devices import framework_of, named_device
from rfckit.workers.model import Device

_THREAD_VARIABLES = (
    "OMP_NUM_THREADS",
    "MKL_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "TF_NUM_INTRAOP_THREADS",
    "TF_NUM_INTEROP_THREADS",
)


def device_for(name: str, framework: str, chosen: Device, project: Project) -> Device:
    """Where the contender `name` runs when the user has `chosen` a device. NumPy has only the cpu."""
    settings, runs_in = project.settings.bench, framework_of(framework)
    python = settings.interpreters.get(name) or settings.interpreters.get(framework)
    device = named_device("cpu", project, DeviceSettings(python=python, framework=runs_in))
    if runs_in == chosen.framework:
        # A device's own interpreter has the build for that device, so only the contender's own comes before it.
        own = name != framework and name in settings.interpreters
        device = chosen._replace(python=device.python if own else chosen.python or device.python)
    elif runs_in != "python":
        device = device._replace(name=chosen.name, place=chosen.place)
    threads = tuple((variable, str(settings.threads)) for variable in _THREAD_VARIABLES)
    # An interpreter that is started ahead of need would import its framework while another is being timed.
    return device._replace(
        package=framework if runs_in == "python" else "", environment=(*threads, *device.environment), ahead=False
    )
