"""The platforms and precisions that the tests run on."""

import functools
import os
from dataclasses import dataclass

import openmm
import pytest

import openmmpolar
from openmmpolar.platforms import has_kernels

DEVICE_PLATFORMS = ("OpenCL", "CUDA")


@dataclass(frozen=True)
class Target:
    platform: str
    precision: str = "double"
    instruction_set: str = ""

    def __str__(self):
        variant = self.precision if self.is_device else self.instruction_set
        return f"{self.platform}-{variant}" if variant else self.platform

    @property
    def is_device(self):
        return self.platform in DEVICE_PLATFORMS

    @property
    def is_emulated(self):
        """Whether this is OpenCL on a CPU."""
        return self.platform == "OpenCL" and any(word in _probe(self).lower() for word in ("cpu", "portable computing"))

    @property
    def tolerance(self):
        """The relative error allowed in energies, forces and dipoles."""
        return {"double": 1e-6, "mixed": 1e-5, "single": 1e-4}[self.precision]

    @property
    def usual_tolerance(self):
        """The error allowed after a solve to the usual target of 1e-5 Debye, whose own error is about 1e-5."""
        return max(self.tolerance, 4e-5)

    @property
    def epsilon(self):
        """A solver target, in Debye, whose error is well within the tolerance."""
        return 1e-9 if self.precision == "double" else 1e-6

    def create_context(self, system, integrator, **properties):
        if self.is_device:
            properties["Precision"] = self.precision
        elif self.platform == "CPU":
            properties.setdefault("Threads", "2")
            # It stays set, for the Contexts that OpenMM makes later, as in reinitialize().
            os.environ["OPENMM_POLAR_SIMD"] = self.instruction_set
        return openmm.Context(system, integrator, openmm.Platform.getPlatformByName(self.platform), properties)


REFERENCE = Target("Reference")
ALL_TARGETS = (
    REFERENCE,
    *(Target("CPU", "mixed", name) for name in ("baseline", "avx2")),
    *(Target(platform, precision) for platform in DEVICE_PLATFORMS for precision in ("single", "mixed", "double")),
)


@functools.cache
def _probe(target):
    """Describe the target's device. Raises OpenMMException if there is none, or the plugin has no kernels for it."""
    platform = openmm.Platform.getPlatformByName(target.platform)
    if not has_kernels(platform):
        raise openmm.OpenMMException(openmmpolar.pluginLoadFailures.get(target.platform, "the plugin has no kernels"))
    system = openmm.System()
    system.addParticle(1.0)
    if target.platform == "CPU":  # whose kernels choose the instruction set
        force = openmmpolar.BufferedVdwForce()
        force.addParticle(0, 0.1, 0.1, 0.0)
        system.addForce(force)
    context = target.create_context(system, openmm.VerletIntegrator(0.001))
    if target.platform == "CPU" and openmmpolar.getDeviceReport(context).compilerVersion != target.instruction_set:
        raise openmm.OpenMMException("other kernels than the CPU platform's own are in use")
    names = [name for name in platform.getPropertyNames() if name in ("DeviceName", "OpenCLPlatformName")]
    return " ".join(platform.getPropertyValue(context, name) for name in names)


def _why_absent(target):
    try:
        _probe(target)
    except openmm.OpenMMException as error:
        return str(error)
    return None


@functools.cache
def selected_targets():
    """The targets that POLAR_TEST_PLATFORMS names, each of which must be present, or else all that are present."""
    names = {name.strip() for name in os.environ.get("POLAR_TEST_PLATFORMS", "").split(",")} - {""}
    if unknown := names - {name for target in ALL_TARGETS for name in (target.platform, str(target))}:
        choices = ", ".join(map(str, ALL_TARGETS))
        raise pytest.UsageError(f"POLAR_TEST_PLATFORMS names {sorted(unknown)}, but the choices are {choices}")
    if not names:
        return [target for target in ALL_TARGETS if target == REFERENCE or _why_absent(target) is None]
    targets = [target for target in ALL_TARGETS if names & {target.platform, str(target)}]
    for target in targets:
        if (reason := _why_absent(target)) is not None:
            raise pytest.UsageError(f"POLAR_TEST_PLATFORMS asks for {target}, which is absent: {reason}")
    return targets
