"""The vdW wall is finite, so opposite multipoles can fall into each other. A step that meets this is an error."""

import numpy as np
import openmm
import pytest

from support import features, synthetic
from support.cases import VDW_GROUP, Run, Stock, find
from support.checks import assert_close
from support.oracles import stock_result
from support.synthetic import site

COLLAPSE = r"collapse: particle 1 and particle 2 are 0\.0[0-3]\d* nm apart"


def head_on(gap):
    return np.outer([-0.11 - gap / 2, -gap / 2, gap / 2, 0.11 + gap / 2], [0.0, 0.6, 0.8])


def two_groups(gap):
    """Two rigid groups X-H whose hydrogens, particles 1 and 2, have opposite charges and reduced vdW sites."""
    case = synthetic.from_sites([site(charge, 0.0005) for charge in (-0.6, 0.6, -0.6, 0.6)], head_on(gap))
    for i in range(4):
        case.multipoles.setCovalentMap(i, Stock.Covalent12, [i ^ 1])
        case.multipoles.setCovalentMap(i, Stock.PolarizationCovalent11, [i, i ^ 1])
    for first in (0, 2):
        case.system.addConstraint(first, first + 1, 0.11)
    return case


def test_energy_and_forces_are_given_but_a_step_is_refused(target):
    case = two_groups(0.035)
    run, expected = case.start(target), stock_result(case)
    assert_close(run.energy(), expected.energy, target.tolerance, "energy")
    assert_close(run.evaluate().forces, expected.forces, target.tolerance, "forces")
    with pytest.raises(openmm.OpenMMException, match=COLLAPSE):
        run.integrator.step(1)
    run.move(head_on(0.3)).context.setVelocities(np.zeros((4, 3)))
    run.integrator.step(2)
    assert_close(run.energy(), stock_result(case, run.positions).energy, target.tolerance, "after mending")


@pytest.mark.exhaustive
@pytest.mark.parametrize("kind", ["Verlet", "LangevinMiddle", "MTS"])
def test_groups_that_fall_through_the_wall_are_stopped(mixed_target, kind):
    case, vdw = two_groups(0.12), openmm.AmoebaVdwForce()
    vdw.setForceGroup(VDW_GROUP)
    for i, parent in enumerate([0, 0, 3, 3]):
        vdw.addParticle(parent, 0.1, 0.1, 0.0 if i == parent else 0.4)
        vdw.setParticleExclusions(i, [i ^ 1])
    case.system.addForce(vdw)
    integrator = {
        "Verlet": openmm.VerletIntegrator(0.0002),
        "LangevinMiddle": openmm.LangevinMiddleIntegrator(0.0, 1.0, 0.0002),
        "MTS": openmm.MTSIntegrator(0.0004, [(2, 1), (1, 2)]),
    }[kind]
    run = case.start(mixed_target, integrator)
    with pytest.raises(openmm.OpenMMException, match=COLLAPSE):
        run.integrator.step(200)


@pytest.mark.exhaustive
def test_sites_that_are_switched_off_may_pass_through_each_other(mixed_target):
    case = two_groups(0.035)
    system = case.accelerated(mixed_target.epsilon)
    features.add_controls(find(system, features.Force), [((2, 3), "a", "a")])
    run = Run(system, case.positions, mixed_target).set(dict.fromkeys(features.FIELD, 0.0))
    for value in (0.0, 1e-3):
        run.set({"a": value}).integrator.step(3)
        assert np.linalg.norm(run.positions[2] - run.positions[1]) < 0.04
    with pytest.raises(openmm.OpenMMException, match=COLLAPSE):
        run.set({"a": 1.0}).integrator.step(1)


@pytest.mark.exhaustive
def test_a_harmless_contact_hides_no_collapse(mixed_target):
    positions = np.outer([0.0, 0.03, 1.0, 1.03], [0.0, 0.6, 0.8])
    case = synthetic.from_sites([site(charge, 0.0) for charge in (0.01, 0.01, 0.6, -0.6)], positions)
    run = case.start(mixed_target, openmm.VerletIntegrator(1e-6))
    run.context.setStepCount(1)
    with pytest.raises(openmm.OpenMMException, match="collapse: particle 2 and particle 3"):
        run.integrator.step(16)
