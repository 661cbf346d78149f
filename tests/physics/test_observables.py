"""The external field, the virial, the system dipole and the polarizability, and what asking for them costs."""

import functools

import numpy as np
import openmm
import pytest

from support import amoeba, features, synthetic
from support.cases import MULTIPOLE_GROUP, VDW_GROUP, Run, as_array, get_multipole, plain, set_multipole
from support.checks import assert_close
from support.dense import COULOMB
from support.features import FIELD, ION
from support.oracles import numerical_forces, numerical_virial, parameter_slope, stock_run
from support.targets import REFERENCE

QUERIES = {
    "getEnergyComponents": lambda run: plain(run.multipoles.getEnergyComponents(run.context).polarization),
    "getSystemDipole": lambda run: run.query("getSystemDipole"),
    "getElectricField": lambda run: run.query("getElectricField", [2, ION], [0, 1]),
    "getVirial": lambda run: run.query("getVirial"),
    "getInducedDipoles": lambda run: run.query("getInducedDipoles"),
    "getSystemMultipoleMoments": lambda run: run.query("getSystemMultipoleMoments"),
    "getElectrostaticPotential": lambda run: run.potential([[0.8, 0.7, 0.6]]),
}


def strainable(method, polarization):
    frames = features.COVARIANT_FRAMES if method == "PME" else tuple(synthetic.FRAMES)
    return features.molecules(method, polarization, frames)


@functools.cache
def finite_differences(method, polarization):
    case = strainable(method, polarization)
    run = features.start(case, REFERENCE)
    responses = [parameter_slope(run, name, 50.0, QUERIES["getSystemDipole"]) for name in FIELD]
    return {
        "forces": numerical_forces(run, case.positions),
        "virial": numerical_virial(run, {MULTIPOLE_GROUP}, tuple(FIELD)),
        "vdW virial": numerical_virial(run, {VDW_GROUP}),
        "polarizability": COULOMB * np.transpose(responses),
    }


@features.variants()
def test_forces_virials_and_polarizability_equal_finite_differences(target, method, polarization):
    run = features.start(strainable(method, polarization), target)
    results = {
        "virial": run.query("getVirial"),
        "vdW virial": as_array(run.vdw.getVirial(run.context)),
        "polarizability": run.query("getPolarizabilityTensor"),
        "forces": run.evaluate().forces,
    }
    for name, expected in finite_differences(method, polarization).items():
        assert_close(results[name], expected, target.tolerance, name)


@pytest.mark.exhaustive
def test_virial_of_water(target):
    """With no field and no scaling, in a rectangular box, and with many pairs in the vdW taper."""
    case = amoeba.droplet()
    case.vdw.setCutoffDistance(0.45)
    run, reference = case.start(target), case.start(REFERENCE)
    run.integrator.step(2)
    reference.move(run.positions)
    for force, group in ((run.multipoles, MULTIPOLE_GROUP), (run.vdw, VDW_GROUP)):
        assert_close(as_array(force.getVirial(run.context)), numerical_virial(reference, {group}), target.tolerance)


@pytest.mark.exhaustive
def test_polarizability_of_a_water_molecule(target):
    case = amoeba.monomer().keeping({MULTIPOLE_GROUP}).using("NoCutoff", "Mutual")
    run = case.start(target, epsilon=1e-5)
    tensor = run.multipoles.getPolarizabilityTensor(run.context, asNumpy=True).value_in_unit(openmm.unit.angstrom**3)
    assert np.linalg.eigvalsh(tensor) == pytest.approx([1.22, 1.33, 1.66], abs=0.005)

    # Stock's response to a charge of either sign, far enough away for its field to be uniform.
    case.system.addParticle(1.0)
    case.multipoles.addMultipole(*synthetic.site(1.0).values())
    case.positions = np.vstack([case.positions, np.ones(3)])
    stock, distance = stock_run(case), 50.0

    def dipole(place):
        return stock.move(np.vstack([case.positions[:3], place])).query("getInducedDipoles").sum(0)

    probed = [(dipole(-distance * axis) - dipole(distance * axis)) * distance**2 / 2 for axis in np.eye(3)]
    # The probe's field is not quite uniform, which leaves an error of 5e-5 in the expected value.
    assert_close(tensor, 1000 * np.transpose(probed), 1e-4)


@pytest.mark.exhaustive
def test_queries_reuse_the_last_solve_until_something_changes(mixed_target):
    case = features.molecules()
    run = features.start(case, mixed_target)
    changes = {
        "nothing": lambda run: run,
        "a scaling": lambda run: run.set({"b": 0.2}),
        "the field": lambda run: run.set({"Ez": -30.0}),
        "the box": lambda run: run.move(box=0.98 * case.box),
        "the positions": lambda run: run.move(1.01 * case.positions),
        "the model": lambda run: run.multipoles.addTholePair(7, 7, 0.1) and run.update(),
    }
    for count, (what, change) in enumerate(changes.items(), 1):
        fresh = features.start(case, REFERENCE)
        for earlier in list(changes.values())[:count]:
            earlier(fresh)
        solves = run.statistics.totalSolves
        change(run)
        if what == "nothing":
            run.evaluate()
        for name, query in QUERIES.items():
            assert_close(query(run), query(fresh), mixed_target.tolerance, f"{name} after changing {what}")
            assert run.statistics.totalSolves == solves + 1, f"{name} after changing {what}"
        tensor = run.query("getPolarizabilityTensor")
        assert_close(tensor, fresh.query("getPolarizabilityTensor"), mixed_target.tolerance, f"after changing {what}")
        solves = run.statistics.totalSolves
        assert np.array_equal(run.query("getPolarizabilityTensor"), tensor)
        assert run.statistics.totalSolves == solves
        run.query("getSystemDipole")  # the next change then meets an ordinary solve, not a probe


def test_queries_leave_the_trajectory_unchanged(mixed_target):
    case = features.molecules()
    runs = [Run(features.full_system(case, 1e-3), case.positions, mixed_target) for _ in range(2)]
    for step in range(10):
        for run in runs:
            run.integrator.step(1)
            run.set({"Ex": 20.0 * step})
        watched = runs[1]
        for query in QUERIES.values():
            query(watched)
        watched.vdw.getVirial(watched.context)
        if step % 2:
            watched.query("getPolarizabilityTensor")
        if step % 3 == 0:
            watched.derivatives()
            watched.set({"b": 0.1}).energy()
            watched.set(features.LAMBDAS)
    assert np.array_equal(runs[0].positions, runs[1].positions)
    assert np.array_equal(runs[0].velocities, runs[1].velocities)


@pytest.mark.exhaustive
def test_system_dipole_is_continuous_across_wrapping_and_reordering(mixed_target):
    """Ions drift through several boxes. A force with a cutoff makes a device wrap and sort them as they go."""
    case, scalings = synthetic.ions().using("PME", "Mutual"), [(range(0, 64, 5), "a", "b")]
    system, sorter = case.accelerated(mixed_target.epsilon), openmm.NonbondedForce()
    features.add_controls(features.find(system, features.Force), scalings)
    sorter.setNonbondedMethod(sorter.CutoffPeriodic)
    sorter.setCutoffDistance(0.7)
    for _ in case.positions:
        sorter.addParticle(0.0, 0.1, 1e-9)
    system.addForce(sorter)
    integrator = openmm.VerletIntegrator(0.01)
    integrator.setIntegrationForceGroups({0})
    run, velocity = Run(system, case.positions, mixed_target, integrator), np.array([0.9, -0.5, 0.7])
    run.context.setVelocities(np.tile(velocity, (64, 1)))
    by_hand = features.scaled_by_hand(case, scalings=scalings)
    charges = np.array([get_multipole(by_hand.multipoles, i)["charge"] for i in range(64)])
    for steps in range(130, 651, 130):
        integrator.step(130)
        positions = run.positions
        assert_close(positions, case.positions + 0.01 * steps * velocity, 1e-5)
        external = plain(run.set(FIELD).multipoles.getEnergyComponents(run.context).external)
        assert_close(external, -charges @ positions @ list(FIELD.values()), mixed_target.tolerance, f"step {steps}")
        expected = charges @ positions + stock_run(by_hand).move(positions).query("getInducedDipoles").sum(0)
        dipole = run.set(dict.fromkeys(FIELD, 0.0)).query("getSystemDipole")
        assert_close(dipole, expected, mixed_target.tolerance, f"step {steps}")


@pytest.mark.exhaustive
def test_barostat_does_not_make_the_system_dipole_jump(mixed_target):
    case, barostat = synthetic.ions().using("PME", "Direct"), openmm.MonteCarloBarostat(1.0, 300.0, 1)
    barostat.setRandomNumberSeed(1)
    case.system.addForce(barostat)
    case.positions[0] += 2 * case.box[0]
    run = case.start(mixed_target)
    before = run.query("getSystemDipole")
    run.integrator.step(6)
    scale = run.box[0, 0] / case.box[0, 0]
    assert scale != 1.0
    assert np.linalg.norm(run.query("getSystemDipole") - scale * before) < 0.1  # wrapping that ion would give 6.4


@pytest.mark.exhaustive
def test_field_is_damped_though_nothing_is_polarizable(target):
    """Thole's factor on the field of a charge is 1 - exp(-a (r/(f_i f_j))^3)."""
    r, thole, factor = 0.6, 0.39, 0.8
    case = synthetic.from_sites([synthetic.site(charge, 0.0) for charge in (1.0, 0.0)], [(0, 0, 0), (r, 0, 0)])
    for particle in range(2):
        set_multipole(case.multipoles, particle, thole=thole, damping=factor)
    expected = COULOMB / r**2 * (1 - np.exp(-thole * (r / factor**2) ** 3))
    assert_close(case.start(target).query("getElectricField", [1]), [[expected, 0, 0]], target.tolerance)
