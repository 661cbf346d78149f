"""Crowded neighborhoods, sudden changes of density, and rough starting structures."""

import functools

import numpy as np
import openmm
import pytest

from support import amoeba
from support.cases import MULTIPOLE_GROUP, NONBONDED, VDW_GROUP, Run
from support.checks import assert_same
from support.oracles import stock_result
from support.targets import REFERENCE

ALL_GROUPS = {0, *NONBONDED}


@functools.cache
def water_ball_results():
    """Stock is too slow for these millions of pairs. Reference is checked against it on smaller systems."""
    run = amoeba.water_ball().keeping(NONBONDED).start(REFERENCE, epsilon=1e-7)
    return {group: run.evaluate({group}) for group in NONBONDED}


@pytest.mark.exhaustive
@pytest.mark.fast_only
def test_thousands_of_neighbors(target):
    case = amoeba.water_ball().keeping(NONBONDED)
    assert np.sum(np.linalg.norm(case.positions, axis=1) < 1.98) > 3000
    case.system.setDefaultPeriodicBoxVectors(*4 * case.box)
    run = case.start(target).move(amoeba.scale_waters(case.positions, 4.0))
    run.evaluate()  # a dilute gas first, so that every list has to grow
    run.move(case.positions, case.box / 4)
    for group, expected in water_ball_results().items():
        assert_same(run.evaluate({group}), expected, target.tolerance, f"group {group}")


@pytest.mark.representative
@pytest.mark.exhaustive
def test_sudden_compression(target):
    case = amoeba.water().keeping(NONBONDED)
    liquid = case.box
    case.system.setDefaultPeriodicBoxVectors(*3 * liquid)
    run = case.start(target)
    for factor in (3.0, 0.9, 1.0):
        positions, box = amoeba.scale_waters(case.positions, factor), factor * liquid
        for group in (MULTIPOLE_GROUP, VDW_GROUP):
            expected = stock_result(case, positions, box, {group})
            assert_same(run.move(positions, box).evaluate({group}), expected, target.tolerance, f"scale {factor}")


def test_atoms_that_creep_into_range(mixed_target):
    """Steps too small to show one by one must still add up to a new pair list."""
    case = amoeba.droplet().keeping(NONBONDED)
    run = case.start(mixed_target)
    away = np.zeros_like(case.positions)
    away[-1] = 0.75
    for fraction in np.linspace(1, 0, 60):
        result = run.move(case.positions + fraction * away).evaluate()
    assert_same(result, stock_result(case), mixed_target.tolerance)


@pytest.mark.minimizes
def test_minimize_a_freshly_solvated_box(mixed_target):
    case = amoeba.fresh_water()
    run = case.start(mixed_target, epsilon=1e-5)
    before = run.energy(ALL_GROUPS)
    openmm.LocalEnergyMinimizer.minimize(run.context, maxIterations=40)  # all that Simulation.minimizeEnergy() does
    num_waters = len(case.positions) / 3
    assert run.energy(ALL_GROUPS) < -30 * num_waters < before
    run.integrator.step(10)
    assert_same(run.evaluate(), stock_result(case, run.positions), mixed_target.usual_tolerance)


@pytest.mark.minimizes
def test_a_minimization_may_stop_at_forces_that_overflow(mixed_target):
    """The atoms that clash are fixed, so the clash outlasts the minimization. Using the forces then raises."""
    case = amoeba.droplet()
    case.positions[4] = case.positions[1] + [0.003, 0.0, 0.0]
    for atom in range(6):
        case.system.setParticleMass(atom, 0.0)
    run = case.using("PME", "Direct").start(mixed_target)
    openmm.LocalEnergyMinimizer.minimize(run.context, maxIterations=1)
    with pytest.raises(openmm.OpenMMException, match="overflow"):
        run.evaluate()


@pytest.mark.minimizes
def test_scatter_minimize_and_start_again(mixed_target):
    case = amoeba.water()
    system, positions = case.accelerated(1e-5), case.positions
    rng = np.random.default_rng(0)
    for _ in range(3):
        positions[rng.choice(len(positions), 3, replace=False)] = rng.uniform(size=(3, 3)) @ case.box
        run = Run(system, positions, mixed_target)
        before = run.energy(ALL_GROUPS)
        openmm.LocalEnergyMinimizer.minimize(run.context, maxIterations=40)
        assert run.energy(ALL_GROUPS) < 0.01 * before
        positions = run.positions
    assert_same(run.evaluate(), case.start(REFERENCE).move(positions).evaluate(), mixed_target.usual_tolerance)
