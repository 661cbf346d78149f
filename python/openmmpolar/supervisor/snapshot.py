"""Takes the state out of a Context, and puts it into another."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import openmm
from numpy.typing import NDArray
from openmm import unit

from .settings import SupervisorError


@dataclass(frozen=True)
class Snapshot:
    """OpenMM's checkpoint, which suits only the same System and platform, and the part of it that suits any."""

    native: bytes
    #: What a Context must have in common with the first one to load native.
    origin: list[str]
    #: Rows of three: the box vectors (nm), then all positions (nm), then all velocities (nm/ps).
    vectors: NDArray[np.float64]
    time: float
    parameters: dict[str, float]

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
        return cls(context.createCheckpoint(), _origin(context), vectors, time, dict(state.getParameters()))

    def transfer(self, context: openmm.Context) -> None:
        """Sets box, positions and velocities, which is all that one stage hands to the next."""
        self._require_same_size(context)
        positions, velocities = np.split(self.vectors[3:], 2)
        context.setPeriodicBoxVectors(*self.vectors[:3])
        context.setPositions(positions)
        context.setVelocities(velocities)

    def restore(self, context: openmm.Context, step: int) -> bool:
        """Resumes the stage. Returns False if the integrator's variables and random numbers had to start anew."""
        self._require_same_size(context)
        if _origin(context) == self.origin:
            context.loadCheckpoint(self.native)
            return True
        self.transfer(context)
        context.setTime(self.time)
        context.setStepCount(step)
        for name in self.parameters.keys() & set(context.getParameters()):
            context.setParameter(name, self.parameters[name])
        return False

    def _require_same_size(self, context: openmm.Context) -> None:
        stored, found = (len(self.vectors) - 3) // 2, context.getSystem().getNumParticles()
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
