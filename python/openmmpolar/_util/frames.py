"""The state of a simulation, in a form that is quick to send to another process and to store."""

from __future__ import annotations

from dataclasses import dataclass

import openmm

from .arrays import Array
from .units import plain


@dataclass(frozen=True)
class Frame:
    """Positions (nm), velocities (nm/ps) and box vectors (nm, as rows)."""

    positions: Array
    velocities: Array
    box: Array

    @classmethod
    def of(cls, context: openmm.Context, wrap: bool = False) -> Frame:
        """Takes the current frame. With wrap, the molecules of a periodic System are moved into the box."""
        wrap = wrap and context.getSystem().usesPeriodicBoundaryConditions()
        state = context.getState(positions=True, velocities=True, enforcePeriodicBox=wrap)
        getters = (state.getPositions, state.getVelocities, state.getPeriodicBoxVectors)
        return cls(*(plain(get(asNumpy=True)) for get in getters))

    def apply(self, context: openmm.Context) -> None:
        """Puts a Context into this frame."""
        context.setPeriodicBoxVectors(*self.box)
        context.setPositions(self.positions)
        context.setVelocities(self.velocities)
