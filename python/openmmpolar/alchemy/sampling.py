"""What a worker's child process does: it samples a stretch of a window, or evaluates stored frames."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable

import numpy as np
import openmm

from .._core.bindings import getEnergies
from .._util.arrays import Array
from .._util.frames import Frame
from .._util.units import plain
from ..modeling import relax
from .contexts import Setup
from .coupling import RESTRAINTS
from .schedules import PARAMETERS, State

#: The child shows that it is alive after so many steps.
_BATCH = 64

Arrays = dict[str, Array]


@dataclasses.dataclass(frozen=True)
class Task:
    """With a start, so many samples are taken in one state. Without one, the given frames are evaluated."""

    setup: Setup
    #: Each sample's energy is taken in all of these.
    states: tuple[State, ...]
    state: State
    start: Frame | None = None
    #: Whether the start has yet to be relaxed and given velocities.
    is_raw: bool = False
    samples: int = 0
    steps_per_sample: int = 0
    frames: tuple[Array, Array] | None = None  # positions and boxes


def carry_out(task: Task, context: openmm.Context, show_life: Callable[[], None]) -> Arrays:
    """Gives the arrays of a stretch, as the store keeps them, or only the energies of given frames."""
    has_restraints = RESTRAINTS in context.getParameters()
    for name, value in task.state.parameters(has_restraints).items():
        context.setParameter(name, value)
    states = [state.parameters(has_restraints) for state in task.states]

    def energies() -> Array:
        values = plain(getEnergies(context, states)) if states else np.zeros(0)
        show_life()
        return values

    if task.frames is not None:
        rows = []
        for positions, box in zip(*task.frames, strict=True):
            Frame(positions.astype(float), np.zeros(positions.shape), box).apply(context)
            rows.append(energies())
        return {"energies": np.array(rows)}

    assert task.start is not None
    task.start.apply(context)
    if task.is_raw:
        relax(context)
        context.setVelocitiesToTemperature(task.setup.temperature)
    samples = []
    for _ in range(task.samples):
        for done in range(0, task.steps_per_sample, _BATCH):
            context.getIntegrator().step(min(_BATCH, task.steps_per_sample - done))
            show_life()
        frame, slopes = Frame.of(context), _read_derivatives(context)
        samples.append((frame.positions, frame.box, [slopes.get(name, 0.0) for name in PARAMETERS], energies()))
    if not (np.isfinite(frame.positions).all() and np.isfinite(frame.velocities).all()):
        raise openmm.OpenMMException("A position or a velocity is not finite. Use a shorter timestep.")
    positions, boxes, derivatives, all_energies = map(np.array, zip(*samples, strict=True))
    return {
        **{"positions": positions.astype(np.float32), "boxes": boxes, "derivatives": derivatives},
        **{"energies": all_energies, "last_positions": frame.positions, "last_velocities": frame.velocities},
    }


def _read_derivatives(context: openmm.Context) -> dict[str, float]:
    return dict(context.getState(parameterDerivatives=True).getEnergyParameterDerivatives())
