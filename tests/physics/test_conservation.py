"""Dynamics without a thermostat conserves the energy, with the predictor at work."""

import numpy as np
import openmm
import pytest

from support import amoeba
from support.cases import plain

STEP = 0.00025  # ps
NUM_STEPS = 100
USUAL_EPSILON = 1e-5
# The energy must stay within a range of this many kJ/mol. The finite step accounts for 0.008, and multipole forces that
# differ from the gradient by 1 part in 10,000 give 0.05.
BOUND = 0.025


def shadow_energies(target, polarization, epsilon):
    """The energy that Verlet's method conserves to fourth order in the step h, along a trajectory of water.

    It is K + U + h^2 (v.U''v / 12 - F.F/m / 24), where U''v = -dF/dt. K + U alone swings by about 1 kJ/mol, which
    would hide a fault.
    """
    case = amoeba.water().using("PME", polarization)
    # The energy jumps when a pair crosses the cutoff. This Ewald parameter makes the jumps negligible.
    case.multipoles.setPMEParameters(7.5, 24, 24, 24)
    run = case.start(target, openmm.VerletIntegrator(STEP), epsilon)
    run.context.setVelocities(amoeba.thermal_velocities(run.system))
    masses = np.array([[plain(run.system.getParticleMass(i))] for i in range(len(case.positions))])
    energies, forces, half_step_velocities = [], [], []
    for _ in range(NUM_STEPS):
        result = run.evaluate(groups=-1)
        energies.append(result.energy)
        forces.append(result.forces)
        half_step_velocities.append(run.velocities)
        run.integrator.step(1)
    forces, half_step_velocities = np.array(forces), np.array(half_step_velocities)
    velocities = (half_step_velocities[1:-1] + half_step_velocities[2:]) / 2
    curvature = -velocities * (forces[2:] - forces[:-2]) / (2 * STEP)
    terms = masses * velocities**2 / 2 + STEP**2 * (curvature / 12 - forces[1:-1] ** 2 / masses / 24)
    return energies[1:-1] + terms.sum(axis=(1, 2))


@pytest.mark.parametrize(
    "polarization",
    ["Mutual", *(pytest.param(name, marks=pytest.mark.exhaustive) for name in ("Direct", "Extrapolated"))],
)
def test_energy_is_conserved(target, polarization):
    assert np.ptp(shadow_energies(target, polarization, USUAL_EPSILON)) < BOUND


@pytest.mark.fast_only
@pytest.mark.exhaustive
def test_a_loose_solve_breaks_the_bound(mixed_target):
    assert np.ptp(shadow_energies(mixed_target, "Mutual", 1e-2)) > 4 * BOUND
