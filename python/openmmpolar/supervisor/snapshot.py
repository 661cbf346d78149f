"""Takes the state out of a Context, and puts it into another."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np
import openmm
from openmm import unit

from .._util.arrays import Array
from . import adjustments
from .settings import SupervisorError


@dataclass(frozen=True)
class Snapshot:
    """OpenMM's checkpoint, which suits only the same System and platform, and the part of it that suits any."""

    native: bytes
    #: A Context must have this in common with the first one in order to load native.
    origin: list[str]
    #: The rows are the box vectors (nm), then all positions (nm), then all velocities (nm/ps).
    vectors: Array
    time: float
    parameters: dict[str, float]
    #: These are the settings that OpenMM's checkpoint lacks, such as the integrator's temperature.
    settings: dict[str, float] = field(default_factory=dict)
    #: This is the XML of a State with the integrator's variables. Format 1 does not have it.
    integrator: str = ""

    @classmethod
    def of(cls, context: openmm.Context) -> Snapshot:
        """Refuses a state that has blown up, so that it never displaces a good checkpoint."""
        state = context.getState(positions=True, velocities=True, parameters=True)
        getters = (state.getPeriodicBoxVectors, state.getPositions, state.getVelocities)
        vectors = np.vstack([get(asNumpy=True).value_in_unit_system(unit.md_unit_system) for get in getters])
        if not np.isfinite(vectors).all():
            raise SupervisorError(
                f"A position or velocity is not finite at step {context.getStepCount()}. Relax the starting "
                "structure, or shorten the time step."
            )
        time = state.getTime().value_in_unit(unit.picosecond)
        parameters, settings = dict(state.getParameters()), adjustments.read_settings(context)
        integrator = openmm.XmlSerializer.serialize(context.getState(integratorParameters=True))
        return cls(context.createCheckpoint(), _origin(context), vectors, time, parameters, settings, integrator)

    def transfer(self, context: openmm.Context) -> None:
        """Sets box, positions and velocities."""
        self.require_same_size(context)
        positions, velocities = np.split(self.vectors[3:], 2)
        context.setPeriodicBoxVectors(*self.vectors[:3])
        context.setPositions(positions)
        context.setVelocities(velocities)

    def restore(self, context: openmm.Context, step: int) -> bool:
        """Resumes the stage. Returns False if OpenMM's checkpoint, with the random numbers, could not be used."""
        self.require_same_size(context)
        adjustments.restore_settings(context, self.settings)
        if _origin(context) == self.origin:
            context.loadCheckpoint(self.native)
            return True
        if self.integrator:
            context.setState(openmm.XmlSerializer.deserialize(self.integrator))
        self.transfer(context)
        context.setTime(self.time)
        context.setStepCount(step)
        for name in self.parameters.keys() & set(context.getParameters()):
            context.setParameter(name, self.parameters[name])
        return False

    def to_xml(self, step: int) -> str:
        """Returns the State for Simulation.loadState().

        The parameters of barostats and thermostats are left out, since a System without them would refuse the State.
        """
        system, holder = openmm.System(), openmm.CustomExternalForce("0")
        for _ in range(self._particle_count):
            system.addParticle(1.0)
        for name, value in self.parameters.items():
            if not adjustments.is_ensemble_parameter(name):
                holder.addGlobalParameter(name, value)
        system.addForce(holder)
        # Only a Context can make a State. This one needs neither the script nor a device.
        context = openmm.Context(system, openmm.VerletIntegrator(0.001), openmm.Platform.getPlatform("Reference"))
        self.transfer(context)
        context.setTime(self.time)
        context.setStepCount(step)
        return openmm.XmlSerializer.serialize(context.getState(positions=True, velocities=True, parameters=True))

    @property
    def _particle_count(self) -> int:
        return (len(self.vectors) - 3) // 2

    def require_same_size(self, context: openmm.Context) -> None:
        """Refuses a Context with another number of particles."""
        stored, found = self._particle_count, context.getSystem().getNumParticles()
        if stored != found:
            raise SupervisorError(
                f"The checkpoint has {stored} particles, but the script's System has {found}. The script must build "
                "the same atoms each time it runs, and in every stage."
            )


def _origin(context: openmm.Context) -> list[str]:
    platform = context.getPlatform()
    properties = [name for name in ("Precision", "DeviceName") if name in platform.getPropertyNames()]
    return [
        openmm.version.short_version,
        platform.getName(),
        *(platform.getPropertyValue(context, name) for name in properties),
        type(context.getIntegrator()).__name__,
        *sorted(context.getParameters()),
    ]
