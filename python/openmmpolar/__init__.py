"""Fast AMOEBA forces for OpenMM.

Call `accelerate(system)` before creating a Simulation. Importing this package loads the kernels for every platform.
"""

# ruff: noqa: E402
from . import _compatibility

# Before any module loads the plugin's libraries, which fail obscurely beside another OpenMM.
_compatibility.require_matching_openmm()

from . import _build, _lost_device, _minimization, _plugins, _teardown
from ._bindings import (
    BufferedVdwForce,
    PolarizableMultipoleForce,
    accelerate,
    findForce,
    getDeviceReport,
    probeAllDevices,
    probeDevice,
    setKernelProfiling,
)
from ._minimization import MinimizationScope
from ._reports import DeviceReport, EnergyComponents, KernelProfile, SolverStatistics
from .polarization import addInducedDipoles
from .relaxation import relax
from .reporters import SolverStatisticsReporter, SystemDipoleReporter
from .supervisor import RunInterrupted, Stage, SupervisorError, supervise

__all__ = [
    "BufferedVdwForce",
    "DeviceReport",
    "EnergyComponents",
    "KernelProfile",
    "MinimizationScope",
    "PolarizableMultipoleForce",
    "RunInterrupted",
    "SolverStatistics",
    "SolverStatisticsReporter",
    "Stage",
    "SupervisorError",
    "SystemDipoleReporter",
    "accelerate",
    "addInducedDipoles",
    "findForce",
    "getDeviceReport",
    "pluginLoadFailures",
    "probeAllDevices",
    "probeDevice",
    "relax",
    "setKernelProfiling",
    "supervise",
]
__version__: str = _build.VERSION

pluginLoadFailures: dict[str, str] = _plugins.load_plugins()
"""For each of OpenMM's platforms that the plugin cannot use, the reason and its remedy."""

_teardown.install()
_lost_device.install()
_minimization.install()
