"""The Mutual solver: convergence, statistics and the predictor."""

import numpy as np
import openmm
import pytest

from support import amoeba, synthetic
from support.cases import MULTIPOLE_GROUP, NONBONDED, POLARIZATIONS, Stock, plain
from support.checks import assert_close, assert_same, relative_error
from support.oracles import stock_result
from support.synthetic import site

DEBYE_PER_E_NM = 48.033324


def moving_water(target, predictor=True):
    """The water box at the usual solver target, with seeded thermal velocities."""
    run = amoeba.water().start(target, epsilon=1e-5)
    run.multipoles.setUseDipolePredictor(predictor)
    run.update().context.setVelocities(amoeba.thermal_velocities(run.system))
    return run


def iterations_per_step(run, steps):
    before = run.statistics
    run.integrator.step(steps)
    after = run.statistics
    assert after.totalSolves - before.totalSolves == steps
    return (after.totalIterations - before.totalIterations) / steps


def test_statistics(mixed_target):
    run = synthetic.random_molecules(1).using("PME", "Mutual").start(mixed_target)
    assert (run.statistics.totalSolves, run.statistics.totalIterations) == (0, 0)
    counts = []
    for epsilon in (1e-1, 1e-3, 1e-5):
        run.multipoles.setMutualInducedTargetEpsilon(epsilon)
        run.update().evaluate()
        counts.append(run.statistics.iterations)
        assert 0 < plain(run.statistics.residual) < epsilon
    assert 1 <= counts[0] < counts[1] < counts[2] <= 10
    for polarization, iterations in (("Direct", 0), ("Extrapolated", 3)):
        run.multipoles.setPolarizationType(POLARIZATIONS[polarization])
        run.update().evaluate()
        assert (run.statistics.iterations, plain(run.statistics.residual)) == (iterations, 0.0)
    assert (run.statistics.totalSolves, run.statistics.totalIterations) == (5, sum(counts) + 3)


def test_iteration_limit_is_exact(mixed_target):
    case = synthetic.random_molecules(1).using("PME", "Mutual")
    run = case.start(mixed_target)
    run.evaluate()
    needed = run.statistics.iterations
    for limit in (1, needed - 1):
        run.multipoles.setMutualInducedMaxIterations(limit)
        run.update()
        for call in (run.evaluate, run.energy, lambda: run.query("getInducedDipoles")):
            with pytest.raises(openmm.OpenMMException, match="converge"):
                call()
    run.multipoles.setMutualInducedMaxIterations(needed)
    assert_same(run.update().evaluate(), stock_result(case), mixed_target.tolerance)
    assert run.statistics.iterations == needed


def test_energy_error_is_of_second_order(target):
    case = amoeba.water().keeping({MULTIPOLE_GROUP})
    loose, exact = case.start(target, epsilon=5e-3).evaluate(dipoles=True), stock_result(case, dipoles=True)
    dipole_error = relative_error(loose.induced, exact.induced)
    assert 1e-3 < dipole_error < 1e-1
    polarizabilities = np.array([plain(case.multipoles.getMultipoleParameters(i)[-1]) for i in range(3)] * 64)
    # The error is (k/2) delta.(1/alpha - T).delta, and in water alpha T has no eigenvalue below -1.
    bound = 138.935 * np.sum((loose.induced - exact.induced) ** 2 / polarizabilities[:, None])
    assert abs(loose.energy - exact.energy) < bound + target.tolerance / 10 * abs(exact.energy)


def indole():
    """Regular rings with bonds of 0.139 nm, and AMOEBA's aromatic polarizabilities."""
    rings, hydrogens = [], []
    for corners, side, first in ((6, -1, 0), (5, 1, 1)):
        radius = 0.139 / 2 / np.sin(np.pi / corners)
        center = np.array([side * radius * np.cos(np.pi / corners), 0.0, 0.0])
        for k in range(first, corners - first):
            angle = (2 * k + 1) * np.pi / corners
            outward = np.array([-side * np.cos(angle), np.sin(angle), 0.0])
            rings.append(center + radius * outward)
            if 0 < k < corners - 1:
                hydrogens.append(center + (radius + 0.108) * outward)
    charges = [0.1, -0.15, -0.1, -0.1, -0.15, 0.0, -0.35, 0.05, -0.2, 0.1, 0.1, 0.1, 0.1, 0.3, 0.1, 0.1]
    return charges, [0.00175] * 6 + [0.001073] + [0.00175] * 2 + [0.000696] * 7, rings + hydrogens


def dicyanoacetylene():
    positions = np.outer(np.cumsum([0.0, 0.116, 0.137, 0.12, 0.137, 0.116]), [0.6, 0.0, 0.8])
    return [-0.4, 0.35, 0.05, 0.05, 0.35, -0.4], [0.0015, 0.002, 0.002, 0.002, 0.002, 0.0015], positions


def thole_equations(charges, polarizabilities, positions):
    """The matrix and the right side of (1 - alpha T) mu = alpha E, for charges that are all unscaled."""
    count, alpha = len(charges), np.array(polarizabilities)
    r = positions[:, None] - positions[None]
    distance = np.linalg.norm(r, axis=-1) + np.eye(count)
    x = 0.39 * distance**3 / np.sqrt(np.outer(alpha, alpha))
    first = (1 - np.eye(count)) * (1 - np.exp(-x)) / distance**3
    second = 3 * (1 - (1 + x) * np.exp(-x)) / distance**5
    tensor = np.einsum("ij,ija,ijb->iajb", second, r, r) - np.einsum("ij,ab->iajb", first, np.eye(3))
    matrix = np.eye(3 * count) - np.repeat(alpha, 3)[:, None] * tensor.reshape(3 * count, -1)
    return matrix, np.einsum("i,ij,ija,j->ia", alpha, first, r, charges).ravel()


@pytest.mark.parametrize("molecule", [indole, dicyanoacetylene])
def test_conjugated_molecule_converges_by_default(target, molecule):
    charges, polarizabilities, positions = molecule()
    case = synthetic.from_sites(list(map(site, charges, polarizabilities)), positions)
    run = case.start(target, epsilon=Stock().getMutualInducedTargetEpsilon())
    dipoles = run.query("getInducedDipoles").ravel()
    assert run.statistics.iterations <= 20
    matrix, right_side = thole_equations(charges, polarizabilities, case.positions)
    # The default target, and not the arithmetic, leaves an error of 3e-5 in these small dipoles.
    assert_close(dipoles, np.linalg.solve(matrix, right_side), 1e-4)
    if target.precision == "double":
        residual = DEBYE_PER_E_NM * np.linalg.norm(right_side - matrix @ dipoles) / np.sqrt(len(charges))
        assert plain(run.statistics.residual) == pytest.approx(residual, rel=1e-3, abs=1e-11)


@pytest.mark.representative
def test_tightest_target(target):
    charges, polarizabilities, positions = indole()
    case = synthetic.from_sites(list(map(site, charges, polarizabilities)), positions)
    epsilon = 1e-11 if target.precision == "double" else 1e-6
    dipoles = case.start(target, epsilon=epsilon).query("getInducedDipoles").ravel()
    matrix, right_side = thole_equations(charges, polarizabilities, case.positions)
    assert_close(
        dipoles, np.linalg.solve(matrix, right_side), 1e-9 if target.precision == "double" else target.tolerance
    )


def test_predictor_saves_iterations_and_keeps_the_accuracy(target):
    warm, cold = moving_water(target), moving_water(target, predictor=False)
    for run in (warm, cold):
        run.integrator.step(8)
    assert iterations_per_step(warm, 10) <= iterations_per_step(cold, 10) - 1
    assert_same(warm.evaluate(), stock_result(amoeba.water(), warm.positions), target.usual_tolerance)


def test_history_is_only_a_guess(mixed_target):
    """A jump in the positions, the time or the parameters leaves the result right, and the predictor recovers."""
    case, run = amoeba.water(), moving_water(mixed_target)
    run.integrator.step(8)
    usual = iterations_per_step(run, 4)
    reordered = case.positions.reshape(-1, 3, 3)[::-1].reshape(-1, 3)
    for jump in (lambda: run.move(reordered), lambda: run.context.setTime(0.0), run.update):
        jump()
        assert_same(run.move(reordered).evaluate(), stock_result(case, reordered), mixed_target.usual_tolerance)
        run.context.setVelocities(amoeba.thermal_velocities(run.system))
        run.integrator.step(8)
        assert iterations_per_step(run, 4) <= usual + 1


def test_failed_evaluation_leaves_the_history(mixed_target):
    run = moving_water(mixed_target)
    run.integrator.step(8)
    usual, positions = iterations_per_step(run, 4), run.positions
    clashing = positions.copy()
    clashing[3:6] += positions[0] - positions[3]
    with pytest.raises(openmm.OpenMMException):
        run.move(clashing).evaluate({MULTIPOLE_GROUP})
    assert iterations_per_step(run.move(positions), 2) <= usual + 1


def test_looking_leaves_no_trace(target):
    watched, unwatched = moving_water(target), moving_water(target)
    for _ in range(5):
        watched.energy()
        watched.evaluate(dipoles=True)
        watched.potential([[0.1, 0.2, 0.3]])
        watched.query("getSystemMultipoleMoments")
        watched.integrator.step(2)
    unwatched.integrator.step(10)
    np.testing.assert_array_equal(watched.positions, unwatched.positions)


def test_energy_alone_equals_energy_with_forces(target):
    run = moving_water(target)
    for _ in range(3):
        before, with_forces, after = run.energy(), run.evaluate(), run.energy()
        assert [before, after] == pytest.approx([with_forces.energy] * 2, rel=target.tolerance / 10)
        forces_alone = plain(run.context.getState(forces=True, groups=NONBONDED).getForces(asNumpy=True))
        assert_close(forces_alone, with_forces.forces, target.tolerance / 10)
        run.integrator.step(3)


def test_checkpoint_restarts_bitwise_without_the_predictor(target):
    run = moving_water(target, predictor=False)
    run.integrator.step(4)
    checkpoint = run.context.createCheckpoint()
    run.integrator.step(6)
    expected = run.positions, run.velocities
    for restarted in (run, moving_water(target, predictor=False)):
        restarted.context.loadCheckpoint(checkpoint)
        restarted.integrator.step(6)
        np.testing.assert_array_equal((restarted.positions, restarted.velocities), expected)


def test_checkpoint_restarts_closely_with_the_predictor(mixed_target):
    run = moving_water(mixed_target)
    run.integrator.step(8)
    checkpoint = run.context.createCheckpoint()
    run.integrator.step(6)
    expected = run.velocities
    run.context.loadCheckpoint(checkpoint)
    run.integrator.step(6)
    assert_close(run.velocities, expected, 1e-5)
