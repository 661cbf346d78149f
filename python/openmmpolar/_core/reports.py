"""Snapshots of what the plugin does in a Context. The fields are those of the C++ structs, in the same order."""

from dataclasses import dataclass

from openmm.unit import Quantity


@dataclass(frozen=True)
class EnergyComponents:
    """The parts of a PolarizableMultipoleForce's energy, in kJ/mol. They sum to it."""

    permanent: Quantity
    """The permanent moments with one another: the energy without polarization and without the external field."""
    polarization: Quantity
    """All that the induced dipoles add, their response to the external field included."""
    external: Quantity
    """The charges and permanent dipoles in the external field."""


@dataclass(frozen=True)
class SolverStatistics:
    """The work that finding the induced dipoles has taken in one Context."""

    iterations: int
    """Applications of the full mutual field in the last solve, the first included."""
    residual: float
    """Root mean square residual of the last solve, in Debye. Zero unless the polarization is Mutual."""
    totalSolves: int
    """Solves since the Context was created."""
    totalIterations: int
    """Sum of the iterations of all those solves."""


@dataclass(frozen=True)
class KernelProfile:
    """What one GPU kernel cost while profiling was on."""

    name: str
    launches: int
    microseconds: float
    """Time of all the launches together."""
    registers: int
    """Registers per thread, or -1 where the platform does not tell."""
    spilledBytes: int
    """Bytes per thread that did not fit in registers, or -1 where the platform does not tell."""


@dataclass(frozen=True)
class DeviceReport:
    """The device behind a Context, and what the plugin uses on it. All empty on Reference."""

    deviceName: str
    driverVersion: str
    compilerVersion: str
    """The version of NVRTC on CUDA. On OpenCL, that of OpenCL C, and the warps in use."""
    totalMemory: int
    """Memory of the device, in bytes."""
    pluginMemory: int
    """Device memory that the plugin's arrays hold for this Context, in bytes."""
    kernels: tuple[KernelProfile, ...]
    """The kernels launched since profiling was last turned on."""
