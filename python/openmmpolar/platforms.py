"""Finds the platforms and devices on which the plugin runs."""

import itertools
from collections.abc import Callable, Iterator, Mapping

import openmm

from ._core.platforms import GPU_PLATFORMS, all_platforms, devices_of, has_kernels

__all__ = [
    "GPU_PLATFORMS",
    "all_platforms",
    "fastest_device",
    "has_kernels",
    "is_gpu",
    "precisions_of",
    "usable_devices",
]


def precisions_of(platform: str) -> tuple[str, ...]:
    """The precisions in which the plugin computes on the platform of this name."""
    if platform in GPU_PLATFORMS:
        return ("single", "mixed", "double")
    return ("mixed",) if platform == "CPU" else ("double",)


def is_gpu(properties: Mapping[str, str]) -> bool:
    """Tells a GPU from a CPU by the name of the device."""
    device = dict(properties).get("DeviceName", "cpu").lower()
    return "cpu" not in device and not device.startswith("pthread")


def fastest_device(
    name: str | None = None, log: Callable[[str], None] = print
) -> tuple[openmm.Platform, dict[str, str]] | None:
    """The named platform, or else the fastest usable one, and the properties of its first device in mixed precision.

    An OpenCL device that is a CPU does not count, because OpenMM's minimizer crashes on PoCL. The log is told what is
    passed over, and why. None means that nothing is left.
    """
    return next(_find_devices(name, log), None)


def usable_devices(name: str | None = None) -> tuple[openmm.Platform, list[dict[str, str]]]:
    """As fastest_device, but with all of that platform's devices. Raises ValueError if nothing is left."""
    reasons: list[str] = []
    for platform, found in itertools.groupby(_find_devices(name, reasons.append), lambda pair: pair[0]):
        return platform, [properties for _, properties in found]
    problem = "No platform can be used." if name is None else f"The platform {name} cannot be used."
    raise ValueError(" ".join([problem, *reasons, "Run: python -m openmmpolar check"]))


def _find_devices(name: str | None, log: Callable[[str], None]) -> Iterator[tuple[openmm.Platform, dict[str, str]]]:
    for platform in filter(has_kernels, reversed(all_platforms())):
        if name not in (None, platform.getName()):
            continue
        precision = {"Precision": "mixed"} if "Precision" in platform.getPropertyNames() else {}
        try:
            devices = devices_of(platform, precision)
        except openmm.OpenMMException as error:
            log(f"Passing over {platform.getName()}: {error}")
            continue
        for device in devices:
            if platform.getName() != "OpenCL" or is_gpu(device):
                yield platform, {**device, **precision}
            else:
                log(f"Passing over the OpenCL device {device['DeviceName']}: it is a CPU")
