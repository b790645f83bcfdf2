"""What goes to a worker, and what comes back."""

from pathlib import Path
from typing import Any, NamedTuple

from rfckit.errors import RfckitError
from rfckit.reasons import Reason
from rfckit.reports.words import words
from rfckit.workers.remote.frameworks.base import HOST_PLACES

_TF32_OVERRIDE = "NVIDIA_TF32_OVERRIDE"


class Unavailable(RfckitError):
    """The interpreter, the framework or the device is not there, as opposed to being there and broken."""


class NotInstalled(Unavailable):
    """The interpreter runs, and lacks the framework."""


class Device(NamedTuple):
    name: str  # as reports give it
    place: str  # "cpu", or a kind and a number, as in "gpu:0"
    framework: str  # a key of `FRAMEWORKS`
    root: Path  # the project's, which jobs can import from
    package: str = ""  # the project's, unless that is a framework: imported once, if it is installed
    python: str | None = None  # by default, our own interpreter
    environment: tuple[tuple[str, str], ...] = ()
    fork: bool = True  # False asks for fresh interpreters even where forks would do
    allow_network: bool = False
    install: str = ""  # the command that installs the framework in our own interpreter
    ahead: bool = True  # False starts no process for the next job while one runs, which would spoil its timings
    import_path: tuple[Path, ...] = ()  # folders that are searched before what is installed

    @property
    def kind(self) -> str:
        return self.place.partition(":")[0]

    @property
    def variables(self) -> dict[str, str]:
        """What is added to a worker's environment.

        TF32 keeps 10 bits of a float32 in products and convolutions, so NVIDIA's libraries are told not to use it.
        """
        usual = {"PYTHONUTF8": "1", "PYTHONHASHSEED": "0", "MPLBACKEND": "agg", _TF32_OVERRIDE: "0"}
        return usual | dict(self.environment)

    @property
    def tf32(self) -> bool | None:
        """Whether TF32 is allowed. None for a device that has no such mode."""
        return self.variables[_TF32_OVERRIDE] != "0" if self.kind == "gpu" else None


class Limits(NamedTuple):
    seconds: float = 15
    memory_mib: int = 4096
    output_kib: int = 1024
    seconds_by_value: tuple[float, ...] = ()  # that the job may take for its first value, then for its second, ...


class Job(NamedTuple):
    """`function` is "module:name" of a generator `(payload, framework)` in a `remote` package of rfckit.

    The payload, and each value that the function yields, must be fit for JSON, or be a dataclass.
    """

    function: str
    payload: object
    limits: Limits = Limits()
    needs: tuple[str, ...] = ()  # further functions, whose modules a worker imports once as it does that of `function`


class Outcome(NamedTuple):
    values: list[Any]  # what the function yielded before it ended, in whatever way
    ending: Reason | None  # None if the function returned; else one of reports/words/workers.toml
    output: str  # the end of standard output and error
    seconds: float
    refused: tuple[str, ...] = ()  # hosts that it tried to reach
    files: tuple[str, ...] = ()  # the project's modules and files that it imported or read: absolute, sorted

    @property
    def fault(self) -> str | None:
        """`ending` in words, for the message of an error: "crashed with SIGSEGV"."""
        return words(self.ending).localized() if self.ending else None


class Greeting(NamedTuple):
    """What a worker found once it had imported the framework."""

    version: str  # of the device's package, else of its framework
    devices: list[str]
    python: str
    platform: str
    fork_error: str  # see `Framework`
    built_on: str = ""  # such as "torch 2.13.0", for a package that is built on a framework

    @property
    def has_accelerator(self) -> bool:
        return any(name not in HOST_PLACES for name in self.devices)
