"""Pair lists with a skin outlive a step, and must never miss a pair."""

import numpy as np
import pytest
from crowd import crowd, start

import openmmpolar
from support.cases import NONBONDED
from support.checks import assert_same
from support.targets import REFERENCE

pytestmark = pytest.mark.cpu_only
SHEARS = {"rectangular": (0, 0, 0), "triclinic": (0.5, -0.5, 0.5)}  # of a tile, which leave the structure whole


def count_searches(run):
    return sum(s.launches for s in openmmpolar.getDeviceReport(run.context).kernels if s.name == "listClusters")


@pytest.mark.parametrize("shear", SHEARS.values(), ids=SHEARS)
def test_old_lists_agree_with_new_ones_while_layers_slide(target, shear):
    case = crowd().keeping(NONBONDED)
    box = case.box
    box[1, 0], box[2, 0], box[2, 1] = shear[0] * box[0, 0], shear[1] * box[0, 0], shear[2] * box[1, 1]
    lasting, fresh = (start(case, target, predictor).move(box=box) for predictor in (True, False))
    openmmpolar.setKernelProfiling(lasting.context, True)
    # Molecules move as a whole, in opposite directions, so that pairs close in at twice the speed of an atom.
    directions = np.repeat(np.where(case.positions[::3, 1] % 1.24 < 0.62, 1, -1), 3)
    num_steps = 14
    for step in range(num_steps):
        positions = case.positions + np.outer(directions, [0.0145 * step, 0, 0])
        assert_same(lasting.move(positions).evaluate(), fresh.move(positions).evaluate(), 2e-6, f"step {step}")
    assert 2 < count_searches(lasting) < num_steps  # of two forces
    assert_same(lasting.evaluate(), start(case, REFERENCE).move(positions, box).evaluate(), target.tolerance)


def test_queries_elsewhere_leave_no_trace_in_the_lists(target):
    watched, unwatched = (start(crowd().keeping(NONBONDED), target) for _ in range(2))
    for _ in range(3):
        positions = watched.positions
        watched.move(positions + 0.1).query("getSystemDipole")
        watched.vdw.getVirial(watched.context)
        watched.move(positions).integrator.step(2)
    unwatched.integrator.step(6)
    np.testing.assert_array_equal(watched.positions, unwatched.positions)


def test_a_new_box_renews_the_lists(target):
    case = crowd().keeping(NONBONDED)
    run = start(case, target)
    run.move(box=case.box * 1.3).evaluate()
    assert_same(run.move(box=case.box).evaluate(), start(case, REFERENCE).evaluate(), target.tolerance)


@pytest.mark.parametrize(("polarization", "predictor"), [("Mutual", False), ("Extrapolated", True)])
def test_without_a_predictor_the_bits_depend_on_the_positions_alone(target, polarization, predictor):
    case = crowd(polarization).keeping(NONBONDED)
    run = start(case, target, predictor)
    run.move(case.positions + 0.02).evaluate()
    assert_same(run.move(case.positions).evaluate(), start(case, target, predictor).evaluate(), 0.0)


def test_a_droplet_in_a_huge_box(target):
    case = crowd().keeping(NONBONDED)
    box = np.diag([300.0, 40.0, 90.0])
    actual, expected = (start(case, on).move(case.positions - 1, box).evaluate() for on in (target, REFERENCE))
    assert_same(actual, expected, target.tolerance)
