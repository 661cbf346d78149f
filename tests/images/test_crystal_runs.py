"""Cutoffs beyond half the box: dynamics, changes of the box and the parameters, and errors."""

import copy

import crystals
import numpy as np
import openmm
import pytest

import openmmpolar
from openmmpolar import MinimizationScope, PolarLangevinIntegrator
from support import amoeba
from support.cases import MULTIPOLE_GROUP, VDW_GROUP, Run, plain, set_multipole
from support.checks import assert_close, assert_same
from support.targets import REFERENCE

FS = 0.001


def raises(pattern):
    return pytest.raises(openmm.OpenMMException, match=pattern)


def water(target, integrator, cutoff, vdw_cutoff, case=None, predictor=True, all_images=True):
    """64 waters in a box of 1.24 nm, with thermal velocities."""
    case = case or amoeba.heavy_water()
    case.using("PME", "Mutual").multipoles.setCutoffDistance(cutoff)
    case.vdw.setCutoffDistance(vdw_cutoff)
    force = openmmpolar.accelerate(case.system, valence=True)
    force.setMutualInducedTargetEpsilon(1e-5)
    force.setUseDipolePredictor(predictor)
    run = Run(crystals.use_all_images(case.system) if all_images else case.system, case.positions, target, integrator)
    run.context.setVelocities(amoeba.thermal_velocities(case.system))
    return run


def langevin(step):
    integrator = PolarLangevinIntegrator(300.0, 0.0, step)
    integrator.setRandomNumberSeed(1)
    return integrator


@pytest.mark.exhaustive
def test_a_wide_box_gives_the_ordinary_bits(mixed_target):
    runs = [water(mixed_target, langevin(4 * FS), 0.55, 0.62, all_images=flag) for flag in (True, False)]
    for run in runs:
        run.integrator.step(3)
    assert np.array_equal(runs[0].positions, runs[1].positions)
    first, second = (openmmpolar.getDeviceReport(run.context).pluginMemory for run in runs)
    assert first == pytest.approx(second, rel=0.01)


@pytest.mark.exhaustive
def test_results_are_continuous_where_the_box_becomes_too_small(mixed_target):
    run = water(mixed_target, openmm.VerletIntegrator(FS), 0.62, 0.62)
    positions, box = run.positions, run.box
    results = [run.move(positions, box * scale).evaluate(dipoles=True) for scale in (1.0, 1 - 1e-6, 1 + 1e-6, 1.0)]
    solves = run.statistics.totalSolves
    # The box alone changes the forces by 1e-5, so the test is on the mean of the two sides.
    assert_close(results[1].forces + results[2].forces, 2 * results[0].forces, mixed_target.usual_tolerance)
    assert_same(results[3], results[0], mixed_target.usual_tolerance)
    with raises("getElectrostaticPotential.*nearest images"):
        run.move(positions, box * (1 - 1e-6)).potential([[0.1, 0.2, 0.3]])
    assert solves == 4


@pytest.mark.fast_only
@pytest.mark.exhaustive
@pytest.mark.parametrize("cutoff", [0.55, 0.7])
def test_long_steps_follow_short_ones(mixed_target, cutoff):
    """The surrogate's range is 0.6 nm. On a GPU it shares a list with any force that the box is wide enough for."""
    short, long, without_surrogate = (water(mixed_target, langevin(step * FS), cutoff, 1.0) for step in (1, 6, 6))
    without_surrogate.integrator.setSubsteps(1, 6)
    start, energies = short.positions, []
    for run, steps in ((short, 18), (long, 3), (without_surrogate, 3)):
        run.integrator.step(steps)
        state = run.context.getState(energy=True)
        energies.append(plain(state.getPotentialEnergy() + state.getKineticEnergy()))
    assert_close(long.positions - start, short.positions - start, 0.02)
    assert abs(energies[1] - energies[0]) < abs(energies[2] - energies[0]) / 4


@pytest.mark.fast_only
@pytest.mark.exhaustive
def test_energy_is_conserved(mixed_target):
    """No valence term holds the chain, so its atoms gain much kinetic energy."""
    case = crystals.molecular().case()
    case.multipoles.setPMEParameters(7.0, 16, 16, 20)
    run = crystals.start(case, mixed_target, langevin(0.25 * FS))
    run.context.setVelocities(np.outer([1, 0, -1, 0, -1, 0], [1.0, 0, 0]))
    kinetic, total = [], []
    for _ in range(10):
        run.integrator.step(4)
        state = run.context.getState(energy=True)
        kinetic.append(plain(state.getKineticEnergy()))
        total.append(kinetic[-1] + plain(state.getPotentialEnergy()))
    assert np.ptp(total) < 1e-3 * np.ptp(kinetic)


@pytest.mark.fast_only
@pytest.mark.exhaustive
def test_a_barostat_shrinks_the_box_below_twice_the_cutoffs(mixed_target):
    case = amoeba.heavy_water()
    barostat = openmm.MonteCarloBarostat(2e4, 300.0, 1)
    barostat.setRandomNumberSeed(1)
    case.system.addForce(barostat)
    run = water(mixed_target, langevin(4 * FS), 0.6195, 0.6195, case)
    run.integrator.step(12)
    assert run.box[0, 0] < 2 * 0.6195
    fresh = Run(run.system, run.positions, REFERENCE).move(box=run.box)
    assert_same(run.evaluate(), fresh.evaluate(), mixed_target.usual_tolerance)


@pytest.mark.fast_only
@pytest.mark.exhaustive
def test_a_checkpoint_restarts_bitwise(mixed_target):
    first, second = (water(mixed_target, langevin(4 * FS), 0.55, 0.7, predictor=False) for _ in range(2))
    first.integrator.step(2)
    second.context.loadCheckpoint(first.context.createCheckpoint())
    for run in (first, second):
        run.integrator.step(2)
    assert np.array_equal(first.positions, second.positions)


def test_a_long_step_is_refused_where_no_surrogate_fits():
    run = crystals.start(crystals.molecular().case(), REFERENCE, langevin(11 * FS))
    with raises("box is too small for the middle steps.*11 fs is too long.*shorter step"):
        run.integrator.step(1)


@pytest.mark.exhaustive
def test_updates_reach_the_copies(mixed_target):
    case = crystals.molecular().case()
    run = crystals.start(case, mixed_target)
    before = run.evaluate()
    for cutoff in (crystals.VDW_CUTOFF, 1.1):
        for multipoles, vdw in ((run.multipoles, run.vdw), (case.multipoles, case.vdw)):
            set_multipole(multipoles, 2, charge=cutoff)
            vdw.setCutoffDistance(cutoff)
        assert_same(run.update().evaluate(), crystals.start(case, REFERENCE).evaluate(), mixed_target.tolerance)
    assert abs(run.energy() - before.energy) > 1.0
    run.context.reinitialize(preserveState=True)
    assert_same(run.evaluate(), crystals.start(case, REFERENCE).evaluate(), mixed_target.tolerance)


@pytest.mark.exhaustive
def test_inside_a_custom_cv_force(mixed_target):
    case = crystals.molecular().case()
    alone = crystals.start(case, REFERENCE)
    outer = openmm.CustomCVForce("2*vdw")
    outer.addCollectiveVariable("vdw", copy.deepcopy(alone.vdw))
    case.keeping(set()).system.addForce(outer)
    result = Run(case.system, case.positions, mixed_target).evaluate(groups=-1)
    assert_close(result.energy, 2 * alone.energy({VDW_GROUP}), mixed_target.tolerance)
    assert_close(result.forces, 2 * alone.evaluate({VDW_GROUP}).forces, mixed_target.tolerance)


@pytest.mark.exhaustive
def test_errors_name_the_particles_of_the_cell(mixed_target):
    case = crystals.molecular().case().keeping({MULTIPOLE_GROUP})
    run = crystals.start(case, mixed_target)
    expected = run.evaluate()
    places = {
        r"sites of particle 0 and particle 5 coincide": (5, case.positions[0] + case.box[2]),
        r"frame of particle [0-5] is degenerate .*Z is particle [0-5] .*X is particle [0-5] ": (1, case.positions[0]),
        r"position of particle 4, at .*beyond": (4, 2e9),
    }
    for message, (atom, place) in places.items():
        positions = case.positions.copy()
        positions[atom] = place
        with raises(message):
            run.move(positions).evaluate()
        with MinimizationScope():
            assert run.energy() == 1e20
    assert_same(run.move(case.positions).evaluate(), expected, mixed_target.tolerance)
    run.multipoles.setMutualInducedMaxIterations(2)
    with raises(r"not converge.*worst is particle [0-5],.*neighbor is particle [0-5],"):
        run.update().evaluate()


def test_an_overlap_with_an_image_gives_its_energy_but_no_forces(mixed_target):
    case = crystals.vdw_sites([[0, 0, 0], [0.59, 0, 0]], [[0.6, 0, 0], [0.1, 0.6, 0], [0, 0, 0.6]], 0.4)
    run = Run(case.system, case.positions, mixed_target)
    assert_close(run.energy(), crystals.buffered_energy(np.array([0.01]), 0.38, 1.0, 0.4), 10 * mixed_target.tolerance)
    for call in (run.evaluate, lambda: run.integrator.step(2)):
        with raises(r"overflow: the force on particle [01] .*neighbor is particle [01],"):
            call()


@pytest.mark.exhaustive
def test_too_many_images_are_refused(mixed_target):
    positions, box = [[0, 0, 0], [0.2, 0.2, 0.2]], np.diag([0.4, 0.4, 0.4])
    message = r"cutoff of 9 nm needs 45 x 45 x 45 copies.*limits are 8192 copies"
    with raises(message):
        Run(crystals.vdw_sites(positions, box, 9.0).system, positions, mixed_target)
    run = Run(crystals.vdw_sites(positions, box, 0.9).system, positions, mixed_target)
    expected = run.energy()
    run.vdw.setCutoffDistance(9.0)
    with raises(message):
        run.update()
    with raises("needs .* copies"):
        run.move(box=1e-12 * box).energy()
    assert run.move(box=box).energy() == expected


@pytest.mark.parametrize("size", [6, 8, 9])
def test_a_polymer_needs_nine_bonds_in_a_cell(size):
    crystal = crystals.polymer(size)
    run = crystals.start(crystal.case("Direct"), REFERENCE)
    assert_close(run.energy({VDW_GROUP}), crystal.vdw_energy(), REFERENCE.tolerance)
    if size == 9:
        whole = crystals.start(crystal.case("Direct", (1, 1, 2)), REFERENCE)
        assert_close(run.energy(), whole.energy() / 2, REFERENCE.tolerance)
        return
    for _ in range(2):
        with raises(rf"{size} bonds lead from particle \d to its own image.*several copies"):
            run.energy()


def test_too_many_pairs_are_refused():
    with raises(r"PolarizableMultipoleForce: the cutoff of 9 nm needs .* pairs.*are in nm"):
        water(REFERENCE, None, 9.0, 0.55)


def test_without_the_flag_the_error_names_it():
    with raises("more than half of the periodic box.*setUseAllImages"):
        crystals.molecular().case().start(REFERENCE)
