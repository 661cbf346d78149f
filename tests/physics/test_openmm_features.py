"""The forces among the rest of OpenMM: integrators, barostats, virtual sites, inner Contexts and other forces."""

import copy

import numpy as np
import openmm
import pytest

from support import amoeba, synthetic
from support.cases import MULTIPOLE_GROUP, NONBONDED, VDW_GROUP, Case, Result, Run, as_array, set_multipole
from support.checks import assert_close, assert_same
from support.oracles import stock_result, stock_run


def assert_right_where_it_is(run, case, tolerance):
    assert_same(run.evaluate(dipoles=True), stock_result(case, run.positions, run.box, dipoles=True), tolerance)


def fixed_charges(case, cutoff):
    """A NonbondedForce with charges and exclusions of its own, the same in each group of three atoms."""
    force = openmm.NonbondedForce()
    force.setNonbondedMethod(force.CutoffPeriodic)
    force.setCutoffDistance(cutoff)
    for i in range(len(case.positions)):
        force.addParticle(0.02 if i % 3 else -0.04, 0.1, 0.0)
        if i % 3:
            force.addException(i, i - i % 3, 0.0, 0.1, 0.0)
    return force


def test_force_groups(mixed_target):
    case = amoeba.droplet().keeping(NONBONDED)
    run = case.start(mixed_target)
    for groups in ({VDW_GROUP}, {0}, {MULTIPOLE_GROUP}, NONBONDED):
        solves = run.statistics.totalSolves
        assert_same(run.evaluate(groups), stock_result(case, groups=groups), mixed_target.tolerance, f"{groups}")
        assert run.statistics.totalSolves - solves == (MULTIPOLE_GROUP in groups)


@pytest.mark.parametrize(
    "create_integrator",
    [
        lambda: openmm.VerletIntegrator(0.0005),
        lambda: openmm.MTSIntegrator(0.001, [(MULTIPOLE_GROUP, 1), (VDW_GROUP, 2)]),
        pytest.param(
            lambda: openmm.MTSIntegrator(0.001, [(VDW_GROUP, 1), (MULTIPOLE_GROUP, 3)]), marks=pytest.mark.exhaustive
        ),
    ],
    ids=["Verlet", "MTS-outer", "MTS-inner"],
)
def test_trajectory_follows_stock(mixed_target, create_integrator):
    case = amoeba.droplet().keeping(NONBONDED)
    run, stock = case.start(mixed_target, create_integrator()), stock_run(case, create_integrator())
    run.integrator.step(6)
    stock.integrator.step(6)
    assert_close(run.velocities, stock.velocities, mixed_target.tolerance)


@pytest.mark.exhaustive
def test_mts_solves_once_a_step(mixed_target):
    integrator = openmm.MTSLangevinIntegrator(300, 1.0, 0.001, [(MULTIPOLE_GROUP, 1), (VDW_GROUP, 2), (0, 2)])
    run = amoeba.droplet().start(mixed_target, integrator)
    integrator.step(1)
    solves = run.statistics.totalSolves
    integrator.step(10)
    assert run.statistics.totalSolves - solves == 10


def test_constraints(mixed_target):
    case = amoeba.droplet().keeping(NONBONDED)
    for oxygen in range(0, 18, 3):
        for i, j in ((oxygen, oxygen + 1), (oxygen, oxygen + 2), (oxygen + 1, oxygen + 2)):
            case.system.addConstraint(i, j, np.linalg.norm(case.positions[i] - case.positions[j]))
    run, stock = (
        case.start(mixed_target, openmm.VerletIntegrator(0.002)),
        stock_run(case, openmm.VerletIntegrator(0.002)),
    )
    run.integrator.step(5)
    stock.integrator.step(5)
    assert_close(run.velocities, stock.velocities, mixed_target.tolerance)


@pytest.mark.parametrize(
    "create_barostat",
    [
        pytest.param(lambda: openmm.MonteCarloBarostat(1.0, 300.0, 1), id="isotropic"),
        pytest.param(
            lambda: openmm.MonteCarloAnisotropicBarostat([1.0] * 3, 300.0, True, True, True, 1),
            id="anisotropic",
            marks=pytest.mark.exhaustive,
        ),
        pytest.param(lambda: openmm.MonteCarloFlexibleBarostat(1.0, 300.0, 1), id="flexible"),
    ],
)
@pytest.mark.exhaustive
def test_barostat(mixed_target, create_barostat):
    """The results are right both after moves that are accepted and after those that are not."""
    case, barostat = amoeba.water(), create_barostat()
    barostat.setRandomNumberSeed(1)
    case.system.addForce(barostat)
    run = case.start(mixed_target)
    outcomes = set()
    for _ in range(200):
        box = run.box
        run.integrator.step(1)
        accepted = not np.array_equal(run.box, box)
        if accepted not in outcomes:
            outcomes.add(accepted)
            assert_right_where_it_is(run, case, mixed_target.tolerance)
        if len(outcomes) == 2:
            break
    assert outcomes == {True, False}


@pytest.mark.exhaustive
def test_virtual_site(mixed_target):
    """The site carries moments and is a frame atom of another."""
    case = synthetic.random_molecules(1).using("PME", "Mutual")
    case.system.setParticleMass(2, 0.0)
    weights = np.linalg.solve(
        np.transpose([*(arms := case.positions[[3, 4]] - case.positions[1]), np.cross(*arms)]),
        case.positions[2] - case.positions[1],
    )
    case.system.setVirtualSite(2, openmm.OutOfPlaneSite(1, 3, 4, *weights))
    run, stock = case.start(mixed_target), stock_run(case)
    run.integrator.step(3)
    stock.integrator.step(3)
    assert_close(run.velocities, stock.velocities, mixed_target.tolerance)
    assert_close(run.energy(), stock.energy(), mixed_target.tolerance)


def test_atom_reordering(mixed_target):
    """A GPU platform swaps and wraps identical molecules every 250 steps. Some here differ only in our parameters."""
    case = amoeba.water()
    for oxygen in range(0, len(case.positions), 12):
        set_multipole(case.multipoles, oxygen, polarizability=0.0005)
        set_multipole(case.multipoles, oxygen + 4, x=oxygen + 3, z=oxygen + 5)
        parent, sigma, epsilon, _, *rest = case.vdw.getParticleParameters(oxygen + 7)
        case.vdw.setParticleParameters(oxygen + 7, parent, sigma, epsilon, 0.8, *rest)
    case.system.addForce(fixed_charges(case, 0.55))
    case.positions += np.repeat(np.random.default_rng(0).integers(-1, 2, (64, 3)), 3, axis=0) @ case.box
    run = case.start(mixed_target, epsilon=1e-5)
    run.context.setVelocities(amoeba.thermal_velocities(run.system))
    iterations = []
    for _ in range(270 if mixed_target.is_device else 20):
        run.integrator.step(1)
        iterations.append(run.statistics.iterations)
    assert max(iterations[8:]) < iterations[0], "the history must follow its atoms"
    assert_right_where_it_is(run, case, mixed_target.usual_tolerance)


@pytest.mark.parametrize("first", [True, False], ids=["before", "after"])
def test_beside_a_nonbonded_force(mixed_target, first):
    case = amoeba.droplet().keeping(NONBONDED)
    other = fixed_charges(case, 0.8)
    other.setForceGroup(MULTIPOLE_GROUP)
    ours = [copy.deepcopy(force) for force in case.system.getForces()]
    combined, alone = case.copy().keeping(()), case.copy().keeping(())
    for force in [other, *ours] if first else [*ours, other]:
        combined.system.addForce(force)
    alone.system.addForce(copy.deepcopy(other))
    parts = stock_result(case), stock_run(alone).evaluate()
    expected = Result(parts[0].energy + parts[1].energy, parts[0].forces + parts[1].forces)
    run = combined.start(mixed_target)
    for _ in range(2):
        assert_same(run.evaluate(), expected, mixed_target.tolerance)


def test_two_multipole_forces(mixed_target):
    case, other = (synthetic.random_molecules(seed).using("PME", "Mutual") for seed in (1, 2))
    other = Case(other.system, case.positions)
    other.multipoles.setCutoffDistance(0.5)
    system = case.accelerated(mixed_target.epsilon)
    second = other.accelerated(mixed_target.epsilon)
    system.addForce(copy.deepcopy(second.getForce(0)))
    parts = stock_result(case), stock_result(other)
    expected = Result(parts[0].energy + parts[1].energy, parts[0].forces + parts[1].forces)
    assert_same(Run(system, case.positions, mixed_target).evaluate(), expected, mixed_target.tolerance)


def test_inside_a_custom_cv_force(mixed_target):
    case = amoeba.droplet().keeping(NONBONDED)
    inner = case.accelerated(mixed_target.epsilon)
    outer = openmm.CustomCVForce("0.5*(cv0 + cv1)")
    outer.setForceGroup(MULTIPOLE_GROUP)
    for index, force in enumerate(inner.getForces()):
        outer.addCollectiveVariable(f"cv{index}", copy.deepcopy(force))
    system = case.copy().keeping(()).system
    system.addForce(outer)
    run = Run(system, case.positions, mixed_target)
    run.integrator.step(4)
    whole = stock_result(case, run.positions)
    assert_same(run.evaluate(), Result(whole.energy / 2, whole.forces / 2), mixed_target.tolerance)


@pytest.mark.exhaustive
def test_ring_polymer(mixed_target):
    case, integrator = amoeba.droplet(), openmm.RPMDIntegrator(4, 300.0, 1.0, 0.0002)
    run = case.start(mixed_target, integrator)
    rng = np.random.default_rng(0)
    for bead in range(4):
        integrator.setPositions(bead, case.positions + rng.normal(0, 0.003, case.positions.shape))
    integrator.step(5)
    assert run.statistics.totalSolves >= 20
    for bead in range(4):
        state = integrator.getState(bead, getPositions=True, getForces=True, getEnergy=True, groups=NONBONDED)
        expected = stock_result(case, as_array(state.getPositions(asNumpy=True)))
        assert_same(Result.of(state), expected, mixed_target.tolerance, f"bead {bead}")


@pytest.mark.exhaustive
def test_several_contexts(mixed_target):
    """Two share one System and its forces, and a third has another."""
    case, other_case = amoeba.droplet().keeping(NONBONDED), synthetic.random_molecules(1)
    first, third = case.start(mixed_target), other_case.start(mixed_target)
    second = Run(first.system, case.positions[:, ::-1] + 0.1, mixed_target)
    for _ in range(3):
        for run in (first, second, third):
            run.integrator.step(1)
    assert first.statistics.totalSolves == 3
    assert_right_where_it_is(first, case, mixed_target.tolerance)
    del first
    assert_right_where_it_is(second, case, mixed_target.tolerance)
    assert_right_where_it_is(third, other_case, mixed_target.tolerance)


@pytest.mark.devices_only
def test_several_listed_devices(mixed_target):
    case = amoeba.droplet()
    run = case.start(mixed_target, DeviceIndex="0,0")
    assert_right_where_it_is(run, case, mixed_target.tolerance)
    run.integrator.step(3)
    assert_right_where_it_is(run, case, mixed_target.tolerance)
