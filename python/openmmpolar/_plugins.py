"""Loads the plugin's kernels for each platform that OpenMM has."""

import warnings
from pathlib import Path

import openmm

PLUGIN_DIRECTORY = Path(__file__).parent / "lib" / "plugins"
# The library that serves each platform.
_LIBRARIES = {
    "Reference": "libOpenMMPolarReference.so",
    "CPU": "libOpenMMPolarReference.so",
    "OpenCL": "libOpenMMPolarOpenCL.so",
    "CUDA": "libOpenMMPolarCUDA.so",
}
_KERNELS = ["CalcPolarizableMultipoleForce", "CalcBufferedVdwForce"]


def load_plugins() -> dict[str, str]:
    """Load the kernels. Warn of each platform that is left without them, and return why, by its name."""
    failures = {}
    for index in range(openmm.Platform.getNumPlatforms()):
        platform = openmm.Platform.getPlatform(index)
        name = platform.getName()
        if reason := _load(platform):
            failures[name] = reason
            # OpenMM passes over such a platform in silence, and a simulation then runs on a slower one.
            warnings.warn(f"openmmpolar cannot use the {name} platform. {reason}", RuntimeWarning, stacklevel=3)
    return failures


def _load(platform: openmm.Platform) -> str | None:
    """Give a platform the kernels, or return why not."""
    name = platform.getName()
    if platform.supportsKernels(_KERNELS):
        return None
    if name not in _LIBRARIES:
        return f"The plugin has no kernels for {name}. Use the OpenCL platform for this device."
    library = PLUGIN_DIRECTORY / _LIBRARIES[name]
    if not library.exists():
        return f"{library} was not built. Install the {name} headers, then install openmm-polar again."
    try:
        openmm.Platform.loadPluginLibrary(str(library))
    except openmm.OpenMMException as error:
        return f"{error}. Install openmm-polar again, in this environment."
    if not platform.supportsKernels(_KERNELS):
        return f"{library} loaded, but registered no kernels. Install openmm-polar again, in this environment."
    return None
