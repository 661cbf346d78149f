"""Memory on a device: Systems that are too large are refused, and none is lost."""

import numpy as np
import openmm
import pytest

import openmmpolar
from support import amoeba, synthetic
from support.cases import NONBONDED, as_array
from support.checks import assert_close, assert_same
from support.oracles import stock_result
from support.synthetic import site

pytestmark = pytest.mark.devices_only


def ions(count, edge):
    """Alternating charges at random places in a periodic box."""
    system, force = openmm.System(), openmmpolar.PolarizableMultipoleForce()
    system.setDefaultPeriodicBoxVectors(*edge * np.eye(3))
    for i in range(count):
        system.addParticle(1.0)
        force.addMultipole(*site(0.1 * (-1) ** i).values())
    system.addForce(force)
    return system, openmmpolar.findForce(system)


def test_pair_lists_beyond_the_memory_are_refused_with_their_size(mixed_target):
    system, force = ions(400_000, 16.0)
    force.setNonbondedMethod(force.PME)
    force.setCutoffDistance(8.0)
    with pytest.raises(openmm.OpenMMException, match=r"needs 40\d{4} MB of device memory"):
        mixed_target.create_context(system, openmm.VerletIntegrator(0.001))


@pytest.mark.exhaustive
def test_too_many_particles_without_a_cutoff_are_refused(mixed_target):
    system, _ = ions(250_001, 16.0)
    with pytest.raises(openmm.OpenMMException, match="NoCutoff handles at most 250000 particles"):
        mixed_target.create_context(system, openmm.VerletIntegrator(0.001))


@pytest.mark.exhaustive
def test_memory_stays_flat_through_updates_and_queries(mixed_target):
    case = amoeba.droplet().keeping(NONBONDED)
    run = case.start(mixed_target)
    held = []
    for count in (10, 1000, 10):
        run.update().evaluate(dipoles=True)
        run.potential(np.full((count, 3), 1.5))
        held.append(openmmpolar.getDeviceReport(run.context).pluginMemory)
    assert held[0] > 0
    assert held == held[:1] * 3


def test_a_mesh_that_overflows_is_spread_again_more_coarsely(target):
    """Sixty like charges within one mesh cell exceed the range that the fixed-point sums start with."""
    crowd = 0.02 * np.indices((4, 4, 4)).reshape(3, -1).T[:60] + 0.5
    case = synthetic.from_sites([site(0.1)] * 60, crowd).using("PME", "Mutual")
    assert_same(case.start(target).evaluate(), stock_result(case), target.tolerance)


@pytest.mark.exhaustive
def test_a_mesh_overflow_is_noticed_when_only_forces_are_asked_for(mixed_target):
    crowd = 0.2 * np.indices((4, 4, 4)).reshape(3, -1).T + 5.0
    case = synthetic.from_sites([site(1.0)] * 64, crowd, 20.0 * np.eye(3)).using("PME", "Mutual")
    case.multipoles.setPMEParameters(1.0, 24, 24, 24)
    forces = case.start(mixed_target).context.getState(forces=True).getForces(asNumpy=True)
    assert_close(as_array(forces), stock_result(case).forces, mixed_target.tolerance)
