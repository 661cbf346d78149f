"""A solve in dynamics may use a coarse mesh and end without a pass. Its tolerance keeps its meaning."""

import numpy as np
import openmm
import pytest

import openmmpolar
from support import amoeba, synthetic
from support.cases import MULTIPOLE_GROUP, Run, Stock, get_multipole, plain
from support.checks import assert_close, assert_same
from support.synthetic import site
from support.targets import REFERENCE

pytestmark = pytest.mark.fast_only
DEBYE_PER_E_NM = 48.033324
COULOMB = 138.935457644382
EPSILON = 1e-5


def water(method="PME", sets=1):
    case = amoeba.water().using(method, "Mutual")
    if sets == 2:  # Hydrogens that leave their polarization groups make the two sets differ.
        for oxygen in range(0, len(case.positions), 12):
            for atom, group in enumerate([[0, 1], [0, 1], [2]]):
                members = [oxygen + i for i in group]
                case.multipoles.setCovalentMap(oxygen + atom, Stock.PolarizationCovalent11, members)
    return case


def start_moving(case, target, integrator, **properties):
    run = case.start(target, integrator, EPSILON, **properties)
    run.context.setVelocities(amoeba.thermal_velocities(run.system))
    return run


def newtonian_steps():
    """Each step ends with its solve, so that queries get the dipoles behind its forces."""
    return openmmpolar.PolarLangevinIntegrator(0.0, 0.0, 0.001)


def recompute_residual(run):
    """That of the d dipoles of the last solve, in Debye."""
    solves = run.statistics.totalSolves
    particles = range(run.system.getNumParticles())
    alpha = np.array([get_multipole(run.multipoles, i)["polarizability"] for i in particles])
    residuals = alpha[:, None] * run.query("getElectricField", particles) / COULOMB - run.query("getInducedDipoles")
    assert run.statistics.totalSolves == solves
    return DEBYE_PER_E_NM * np.linalg.norm(residuals) / np.sqrt(len(alpha))


def launches(run, stage):
    return sum(kernel.launches for kernel in openmmpolar.getDeviceReport(run.context).kernels if kernel.name == stage)


@pytest.mark.exhaustive
@pytest.mark.parametrize(("method", "sets"), [("PME", 1), ("PME", 2), ("NoCutoff", 2)])
def test_the_reported_residual_is_the_true_one(target, method, sets):
    case = water(method, sets)
    run = start_moving(case, target, newtonian_steps())
    rounding = 1e-9 if target.precision == "double" else 3e-7
    for _ in range(10):
        run.integrator.step(1)
        reported, of_d = plain(run.statistics.residual), recompute_residual(run)
        assert reported < EPSILON
        # The report is for the worse set, and the p dipoles are not public.
        assert of_d - rounding < reported < (1 if sets == 1 else 1.5) * of_d + rounding
    assert_same(run.evaluate(), case.start(REFERENCE).move(run.positions).evaluate(), target.usual_tolerance)


@pytest.mark.parametrize("sets", [1, 2])
def test_forces_take_fewer_passes_than_dipoles_alone(target, sets):
    """Both start from the same guess, but only the sums for the forces can verify a shortcut."""
    run = start_moving(water(sets=sets), target, openmm.VerletIntegrator(0.001))
    run.integrator.step(7)
    saved = []
    for _ in range(8):
        run.query("getInducedDipoles")
        without = run.statistics.iterations
        run.integrator.step(1)
        saved.append(without - run.statistics.iterations)
    assert np.mean(saved) > 0.6


def start_misleading(target, integrator=None):
    """A charge flies past a lone site, whose large residual one pass removes. Far away, a chain converges slowly."""
    charges = [-0.4, 0.35, 0.05, 0.05, 0.35, -0.4]
    chain = np.outer(np.cumsum([0.0, 0.116, 0.137, 0.12, 0.137, 0.116]), [0.6, 0.0, 0.8])
    sites = [*(site(charge, 0.002) for charge in charges), site(0.0, 0.002), site(1.0)]
    case = synthetic.from_sites(sites, np.vstack([chain, [[3.0, 0.0, 0.0], [3.0, 0.25, 0.0]]]))
    system = case.accelerated(REFERENCE.epsilon if target is REFERENCE else EPSILON)
    for particle in range(len(sites)):
        system.setParticleMass(particle, 1e4)
    run = Run(system, case.positions, target, integrator or openmm.VerletIntegrator(0.001))
    velocities = np.zeros_like(case.positions)
    velocities[0], velocities[-1] = [0.0, 0.0, 0.5], [0.0, 100.0, 0.0]
    run.context.setVelocities(velocities)
    run.integrator.step(1)
    return run


def test_a_miss_is_made_good(target):
    run, exact = start_misleading(target), start_misleading(REFERENCE)
    if target.platform == "CPU":
        openmmpolar.setKernelProfiling(run.context, True)
    result = run.evaluate({MULTIPOLE_GROUP})
    if target.platform == "CPU":
        assert launches(run, "pairForces") == 2
    assert plain(run.statistics.residual) < EPSILON
    assert recompute_residual(run) == pytest.approx(plain(run.statistics.residual), abs=5e-7)
    assert_same(result, exact.evaluate({MULTIPOLE_GROUP}), target.usual_tolerance)

    # A step that misses gets its forces once.
    before = run.velocities, exact.velocities
    for each in (run, exact):
        each.integrator.step(1)
    assert_close(run.velocities[1:6] - before[0][1:6], exact.velocities[1:6] - before[1][1:6], 1e-3)


@pytest.mark.exhaustive
def test_queries_that_miss_leave_no_trace(target):
    """A step that misses makes the later ones more cautious. A query must not."""
    # Unlike VerletIntegrator, this one asks for no forces when the caller wants an energy.
    watched, unwatched = (start_misleading(target, openmm.LangevinMiddleIntegrator(0, 0, 0.001)) for _ in range(2))
    rng = np.random.default_rng(0)
    for _ in range(30):
        positions = watched.positions
        positions[:6] += rng.normal(0, 5e-5, (6, 3))  # keeps the steps' own solves at work
        nearby = positions.copy()
        nearby[-1] = nearby[-2] + [0.15, 0.0, 0.0]
        watched.move(nearby).energy()
        watched.move(positions).evaluate(dipoles=True)
        for run in (watched, unwatched):
            run.move(positions).integrator.step(1)
    np.testing.assert_array_equal(watched.velocities, unwatched.velocities)


@pytest.mark.cpu_only
def test_coarse_passes_give_the_same_bits_on_any_number_of_threads(target):
    def simulate(threads):
        # Without OpenMM's valence forces, some of which are summed in an order that depends on the threads.
        system = water(sets=2).system
        openmmpolar.accelerate(system, valence=True).setMutualInducedTargetEpsilon(EPSILON)
        run = Run(system, water().positions, target, newtonian_steps(), Threads=str(threads))
        run.context.setVelocities(amoeba.thermal_velocities(system))
        openmmpolar.setKernelProfiling(run.context, True)
        run.integrator.step(10)
        assert launches(run, "lastStep") >= 5
        assert launches(run, "splines") >= run.statistics.totalSolves + 5
        return run.positions

    np.testing.assert_array_equal(simulate(1), simulate(3))


def test_the_coarse_mesh_follows_the_box(mixed_target):
    case = water()
    run = start_moving(case, mixed_target, newtonian_steps())
    for factor in (1.0, 1.2, 1.0):
        run.move(amoeba.scale_waters(case.positions, factor), case.box * factor).integrator.step(7)
        passes = run.statistics.iterations
        assert plain(run.statistics.residual) < EPSILON
        assert recompute_residual(run) < 1.03 * EPSILON
        assert passes <= 4
