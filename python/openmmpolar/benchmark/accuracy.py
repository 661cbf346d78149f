"""Measures what speed must not cost: the error of the forces, and the drift of the energy."""

from __future__ import annotations

import dataclasses

import numpy as np
import openmm
from openmm import unit

import openmmpolar

from .._util.arrays import Array
from .._util.arrays import relative_error as relative_error
from .._util.frames import Frame
from .._util.units import GAS_CONSTANT
from .cases import Case
from .systems import SLOW_GROUP, TEMPERATURE, create_context, remove_forces

#: The tuple holds the Ewald parameter (1/nm) and the three sizes of the grid.
PmeParameters = tuple[float, int, int, int]

TIGHT_TOLERANCE = 1e-8  # Debye
DRIFT_STEP_SIZE = 0.0005  # ps
DRIFT_WINDOWS = 20
DRIFT_SAMPLES_PER_WINDOW = 15


def slow_forces(context: openmm.Context) -> Array:
    """Evaluates multipoles and van der Waals, in kJ/mol/nm."""
    forces = context.getState(forces=True, groups={SLOW_GROUP}).getForces(asNumpy=True)
    return np.asarray(forces.value_in_unit_system(unit.md_unit_system))


def tight_forces(system: openmm.System, frame: Frame, pme: PmeParameters | None, case: Case) -> Array:
    """The slow forces from a tight solve in double precision, with these PME parameters.

    This uses up the System: it keeps only its slow forces, which spares copying it and compiling the others.
    """
    remove_forces(system, lambda force: force.getForceGroup() != SLOW_GROUP)
    force = openmmpolar.findForce(system)
    force.setMutualInducedTargetEpsilon(TIGHT_TOLERANCE)
    force.setMutualInducedMaxIterations(200)
    force.setUseDipolePredictor(False)
    if pme is not None:
        force.setPMEParameters(*pme)
    platform = "Reference" if case.platform == "CPU" else case.platform
    case = dataclasses.replace(case, platform=platform, precision="double")
    context = create_context(system, openmm.VerletIntegrator(DRIFT_STEP_SIZE), case)
    frame.apply(context)
    return slow_forces(context)


def measure_drift(system: openmm.System, frame: Frame, case: Case) -> dict[str, float]:
    """Runs NVE dynamics from a frame, with Verlet's integrator or the plugin's. This removes the System's barostat."""
    remove_forces(system, lambda force: isinstance(force, openmm.MonteCarloBarostat))
    if case.integrator == "polar":
        integrator = openmmpolar.PolarLangevinIntegrator(TEMPERATURE, 0.0, DRIFT_STEP_SIZE)
    else:
        integrator = openmm.VerletIntegrator(DRIFT_STEP_SIZE)
    context = create_context(system, integrator, case)
    frame.apply(context)
    window_steps = round(case.drift / DRIFT_STEP_SIZE / DRIFT_WINDOWS)
    samples = min(DRIFT_SAMPLES_PER_WINDOW, window_steps)
    interval = round(window_steps / samples)
    energies = []
    for _ in range(samples * DRIFT_WINDOWS):
        integrator.step(interval)
        state = context.getState(energy=True)
        energies.append((state.getPotentialEnergy() + state.getKineticEnergy()).value_in_unit(unit.kilojoule_per_mole))
    # The centre of mass is held still.
    freedom = 3 * system.getNumParticles() - system.getNumConstraints() - 3
    return fit_drift(np.array(energies), interval * DRIFT_STEP_SIZE, freedom)


def fit_drift(energies: Array, interval: float, freedom: int) -> dict[str, float]:
    """The slope of energies (kJ/mol), sampled every interval (ps), in kT per ns and degree of freedom.

    The line goes through the means of windows, since neighbouring samples are correlated and would give too small
    an uncertainty.
    """
    thermal_energy = GAS_CONSTANT * TEMPERATURE
    times = (np.arange(len(energies)) * interval / 1000).reshape(DRIFT_WINDOWS, -1).mean(axis=1)
    means = (energies - energies[0]).reshape(DRIFT_WINDOWS, -1).mean(axis=1) / (thermal_energy * freedom)
    line, covariance = np.polyfit(times, means, 1, cov=True)
    return {
        "kt_per_ns_per_dof": float(line[0]),
        "uncertainty": float(np.sqrt(covariance[0, 0])),
        "ps": len(energies) * interval,
    }
