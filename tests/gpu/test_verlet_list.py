"""The Verlet list outlives a step, and must never miss a pair."""

import numpy as np
import openmm
import pytest

from support import amoeba
from support.cases import NONBONDED
from support.checks import assert_same
from support.targets import REFERENCE

pytestmark = pytest.mark.devices_only
SHEARS = [(0.0, 0.0, 0.0), pytest.param((0.5, -0.5, 0.5), marks=pytest.mark.exhaustive)]


def start_sliding(target, shear=(0.0, 0.0, 0.0)):
    """Layers of heavy waters slide past each other, so that pairs close in at twice the speed of an atom."""
    case = amoeba.water().using("PME", "Mutual").keeping(NONBONDED)
    box = case.box * 1.4
    box[1, 0], box[2, 0], box[2, 1] = shear[0] * box[0, 0], shear[1] * box[0, 0], shear[2] * box[1, 1]
    case.system.setDefaultPeriodicBoxVectors(*box)
    cells = np.repeat(list(np.ndindex(4, 4, 4)), 3, axis=0)
    case.positions = case.positions - np.repeat(case.positions[::3], 3, axis=0) + cells * box[0, 0] / 4
    for particle in range(len(case.positions)):
        case.system.setParticleMass(particle, 1e9)
    run = case.start(target, openmm.VerletIntegrator(0.001))
    run.context.setVelocities(np.outer((-1) ** cells[:, 1], [12.0, 0.0, 0.0]))
    return case, run


@pytest.mark.parametrize("shear", SHEARS, ids=["rectangular", "triclinic"])
def test_an_old_list_gives_the_forces_of_a_new_one(target, shear):
    case, run = start_sliding(target, shear)
    # Without steps, a Context lists its pairs anew each time.
    fresh = case.start(target)
    for step in range(12):
        run.integrator.step(1)
        assert_same(run.evaluate(), fresh.move(run.positions).evaluate(), target.tolerance, f"step {step}")
    assert_same(run.evaluate(), case.start(REFERENCE).move(run.positions).evaluate(), target.tolerance)


@pytest.mark.exhaustive
def test_queries_elsewhere_leave_no_trace(mixed_target):
    (_, watched), (_, unwatched) = (start_sliding(mixed_target) for _ in range(2))
    for _ in range(4):
        positions = watched.positions
        watched.move(positions + 0.3).query("getSystemDipole")
        watched.vdw.getVirial(watched.context)
        for run in (watched, unwatched):
            run.move(positions).integrator.step(3)
    np.testing.assert_array_equal(watched.velocities, unwatched.velocities)


def test_a_site_far_from_its_atom_keeps_its_pairs(mixed_target):
    case, run = start_sliding(mixed_target)
    reference = case.start(REFERENCE)
    positions = case.positions.copy()
    for force in (run.vdw, reference.vdw):
        for hydrogen in range(1, len(positions), 6):
            parent, sigma, epsilon, _, *rest = force.getParticleParameters(hydrogen)
            force.setParticleParameters(hydrogen, (parent + 3) % len(positions), sigma, epsilon, 0.6, *rest)
    for each in (run, reference):
        each.context.reinitialize(preserveState=True)
    assert_same(run.evaluate(), reference.evaluate(), mixed_target.tolerance)


def test_a_stretched_bond_leaves_no_trace(mixed_target):
    case = amoeba.water().using("PME", "Mutual").keeping(NONBONDED)
    case.vdw.setCutoffDistance(0.5)  # Its reach then divides the rows that the multipoles use.
    run = case.start(mixed_target)
    before = run.move(case.positions).evaluate()  # OpenMM has wrapped the first positions, which rounds them.
    stretched = case.positions.copy()
    stretched[1::3] += 0.9 * (stretched[1::3] - stretched[::3])
    run.move(stretched).vdw.getVirial(run.context)
    assert_same(run.move(case.positions).evaluate(), before, 0.0)
