"""OpenMM's platforms, and whether they have the plugin's kernels."""

import openmm

from . import bindings

GPU_PLATFORMS = ("CUDA", "OpenCL")


def all_platforms() -> list[openmm.Platform]:
    """OpenMM's platforms, the slowest first."""
    platforms = [openmm.Platform.getPlatform(index) for index in range(openmm.Platform.getNumPlatforms())]
    return sorted(platforms, key=lambda platform: platform.getSpeed())


def has_kernels(platform: openmm.Platform) -> bool:
    """Whether the plugin has been loaded for this platform."""
    return bool(platform.supportsKernels(bindings._listKernelNames()))
