"""On a device, OpenMM swaps molecules that it takes to be identical. A thermostat for one would then heat another."""

import numpy as np
import openmm
import pytest

from openmmpolar import BufferedVdwForce, PolarizableMultipoleForce
from support import amoeba
from support.cases import Run, find, set_multipole

pytestmark = pytest.mark.devices_only
ODD = 21  # the water that differs


def other_polarizability(system):
    set_multipole(find(system, PolarizableMultipoleForce), 3 * ODD, polarizability=0.0007)


def other_vdw_scale(system):
    force = find(system, BufferedVdwForce)
    force.setParticleParameters(3 * ODD, *force.getParticleParameters(3 * ODD)[:-1], 0.9)


def sorter(count):
    """OpenMM sorts molecules only if one of its own forces has a cutoff."""
    force = openmm.NonbondedForce()
    force.setNonbondedMethod(force.CutoffPeriodic)
    force.setCutoffDistance(0.55)
    for _ in range(count):
        force.addParticle(0.0, 0.1, 1e-9)
    return force


@pytest.mark.parametrize("when", ["before", "update"])
@pytest.mark.parametrize("change", [other_polarizability, other_vdw_scale])
def test_thermostat_of_one_water_heats_that_water(mixed_target, change, when):
    case = amoeba.water()
    case.system.addForce(sorter(len(case.positions)))
    system = case.accelerated(mixed_target.epsilon)
    if when == "before":
        change(system)
    integrator = openmm.NoseHooverIntegrator(0.0005)
    integrator.addSubsystemThermostat([3 * ODD + i for i in range(3)], [], 3000.0, 200.0, 3000.0, 200.0)
    integrator.setIntegrationForceGroups({31})  # none, so only the thermostat changes a velocity
    run = Run(system, case.positions, mixed_target, integrator)
    if when == "update":
        change(system)
        run.update()
    velocities = amoeba.thermal_velocities(system)
    run.move(case.positions).context.setVelocities(velocities)
    integrator.step(10)
    gains = np.linalg.norm(run.velocities.reshape(-1, 9), axis=1) / np.linalg.norm(velocities.reshape(-1, 9), axis=1)
    assert np.flatnonzero(np.abs(gains - 1) > 1e-3).tolist() == [ODD]
    assert gains[ODD] > 1
