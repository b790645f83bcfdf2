"""The `doctest` table."""

from typing import Annotated, Literal

from msgspec import Meta

from rfckit.settings.base import TomlTable

# Whose conventions the examples follow: rfckit's, those of sphinx.ext.doctest, or those of scipy_doctest.
Style = Literal["default", "sphinx", "scipy"]
MOST_RESIDUE = 1e-9  # the largest difference that can count as rounding residue. It is below the usual `epsilon`


class DeviceSettings(TomlTable, frozen=True):
    """`[doctest.device.NAME]`: what `--device NAME` stands for."""

    place: str | None = None  # what the framework calls the device, if not NAME
    python: str | None = None  # another interpreter: a path from the project's root, or a command
    framework: str | None = None
    environment: dict[str, str] = {}  # noqa: RUF012 - msgspec copies it


class DoctestSettings(TomlTable, frozen=True):
    devices: Annotated[tuple[str, ...], Meta(min_length=1)] = ("cpu",)
    device: dict[str, DeviceSettings] = {}  # noqa: RUF012 - msgspec copies it
    framework: str | None = None  # by default, the one that `package` is or imports, else plain Python
    style: Style = "default"
    setup: str = ""  # code that runs before each page, docstring or example that has a process of its own
    relative_tolerance: Annotated[float, Meta(ge=0, lt=1)] = 2e-5
    absolute_tolerance: Annotated[float, Meta(ge=0)] | None = None  # None allows only rounding residue
    timeout: Annotated[float, Meta(gt=0)] = 15  # seconds
    memory_limit: Annotated[int, Meta(gt=0)] = 4096  # MiB
    output_limit: Annotated[int, Meta(gt=0)] = 1024  # KiB
    allow_network: bool = False
    fork: bool = True
    share_process: bool = False  # among the examples of a file or a module
    capabilities: tuple[str, ...] = ()  # met besides the device's own, for `+REQUIRES(env:NAME)`

    def deciding(self) -> dict[str, object]:
        """The settings on which a saved verdict depends. Limits and capabilities may differ between machines."""
        return {
            "doctest.style": self.style,
            "doctest.setup": self.setup,
            "doctest.relative-tolerance": self.relative_tolerance,
            "doctest.absolute-tolerance": MOST_RESIDUE if self.absolute_tolerance is None else self.absolute_tolerance,
        }
