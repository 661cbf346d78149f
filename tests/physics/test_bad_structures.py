"""Structures at which a force has no value get a clear error, and the Context works again once they are mended."""

import itertools

import numpy as np
import openmm
import pytest

import openmmpolar
from support import amoeba, synthetic
from support.cases import METHODS, MULTIPOLE_GROUP, NONBONDED, POLARIZATIONS, VDW_GROUP, Stock, set_multipole
from support.checks import assert_same
from support.oracles import stock_result
from support.synthetic import site


def assert_fails(run, message, groups=NONBONDED):
    """Every way of asking must fail, and fail again."""
    calls = [lambda: run.evaluate(groups), lambda: run.energy(groups)]
    if MULTIPOLE_GROUP in groups:
        calls += [lambda: run.query("getInducedDipoles"), lambda: run.potential([[0.5, 0.5, 0.5]])]
    for call in calls:
        with pytest.raises(openmm.OpenMMException, match=message):
            call()


def assert_recovers(run, case, tolerance):
    result = run.move(case.positions, case.box).evaluate(dipoles=True)
    assert_same(result, stock_result(case, dipoles=True), tolerance, "after mending")


def with_atom_at(positions, atom, position):
    positions = positions.copy()
    positions[atom] = position
    return positions


@pytest.mark.parametrize("method", METHODS)
def test_unusable_position(target, method):
    case = amoeba.droplet().keeping(NONBONDED).using(method, "Mutual")
    if method == "NoCutoff":
        case.vdw.setNonbondedMethod(case.vdw.NoCutoff)
    run = case.start(target)
    for atom, value in [(4, np.nan), (18, np.inf), (19, -1e12)]:
        run.move(with_atom_at(case.positions, atom, [0.1, value, 0.2]))
        message = rf"position of particle {atom}\b"
        if target.platform == "CPU" and np.isnan(value):  # which OpenMM looks for before it calls any force
            message += "|^Particle coordinate is NaN"
        for group in NONBONDED:
            assert_fails(run, message, {group})
        assert_recovers(run, case, target.tolerance)


def test_errors_reach_the_integrator(mixed_target):
    case = amoeba.droplet().keeping(NONBONDED)
    run = case.start(mixed_target).move(with_atom_at(case.positions, 19, case.positions[18]))
    with pytest.raises(openmm.OpenMMException, match="particle 18 and particle 19 coincide"):
        run.integrator.step(1)
    assert_recovers(run, case, mixed_target.tolerance)
    run.integrator.step(2)
    assert_same(run.evaluate(), stock_result(case, run.positions), mixed_target.tolerance)


def test_coincident_sites(target):
    case = amoeba.droplet().keeping(NONBONDED)
    run = case.start(target)
    for offset in ([0.0, 0.0, 0.0], [0.0, 5e-4, 0.0], case.box[2]):
        run.move(with_atom_at(case.positions, 19, case.positions[18] + offset))
        assert_fails(run, "PolarizableMultipoleForce.*particle 18 and particle 19 coincide", {MULTIPOLE_GROUP})
        with pytest.raises(openmm.OpenMMException, match=r"BufferedVdwForce.*particle 18 and particle 19 coincide"):
            run.evaluate({VDW_GROUP})
        # The buffered potential is finite there. Only its force has no direction.
        expected = stock_result(case, run.positions, groups={VDW_GROUP}).energy
        assert run.energy({VDW_GROUP}) == pytest.approx(expected, rel=10 * target.tolerance)
        assert_recovers(run, case, target.tolerance)


@pytest.mark.exhaustive
def test_each_kind_of_interaction_counts_as_coincidence(mixed_target):
    charge, polarizable = site(0.5), site(0.0, 0.001)
    case = synthetic.from_sites([charge, polarizable, site(-1.0)], [[0, 0, 0], [0, 0, 0], [0.3, 0, 0]])
    run = case.start(mixed_target)
    for first, second, relations in [
        (charge, charge, [Stock.Covalent14]),
        (charge, polarizable, [Stock.Covalent12]),
        (polarizable, charge, [Stock.PolarizationCovalent11]),
        (polarizable, polarizable, [Stock.Covalent12, Stock.PolarizationCovalent11]),
    ]:
        set_multipole(run.multipoles, 0, **first)
        set_multipole(run.multipoles, 1, **second)
        for relation in range(Stock.CovalentEnd):
            run.multipoles.setCovalentMap(0, relation, [1] if relation in relations else [])
        assert_fails(run.update(), "particle 0 and particle 1 coincide")


def test_degenerate_frames(target):
    quadrupole = synthetic.random_quadrupole(np.random.default_rng(0))
    center = site(0.3, 0.001, dipole=[0.001, 0.0, 0.01], quadrupole=quadrupole, axis=Stock.ZThenX, z=2, x=3)
    positions = np.array([[0.3, 0.2, 0.4], [0, 0, 0], [0.1, 0, 0.03], [-0.05, 0.09, 0.03], [-0.05, -0.09, 0.03]])
    case = synthetic.from_sites([site(-1.0), center, site(), site(), site()], positions)
    run = case.start(target)
    line = [[0.0625, 0.0625, 0], [-0.125, -0.125, 0], [0, 0, 0.1]]
    plane = 0.1 * np.array([[1, 0, 0], [-0.5, np.sqrt(0.75), 0], [-0.5, -np.sqrt(0.75), 0]])
    for axis, y, arms in [
        (Stock.ZThenX, -1, line),
        (Stock.Bisector, -1, line),
        (Stock.ZBisect, 4, plane),
        (Stock.ThreeFold, 4, plane),
        (Stock.ZOnly, -1, with_atom_at(plane, 0, 0.0)),
    ]:
        set_multipole(run.multipoles, 1, axis=axis, y=y)
        assert_fails(run.update().move(np.concatenate([positions[:2], arms])), "frame of particle 1 is degenerate")
    set_multipole(run.multipoles, 1, **center)
    assert_recovers(run.update(), case, target.tolerance)


def on_a_line(count, spacing):
    return np.outer(np.arange(count) * spacing, [0.0, 0.6, 0.8])


@pytest.mark.exhaustive
@pytest.mark.parametrize("method", ["NoCutoff", pytest.param("PME", marks=pytest.mark.exhaustive)])
def test_polarization_catastrophe_of_a_pair(target, method):
    """At 0.2 nm the coupling 2 alpha / r^3 is one. Just beyond that the dipoles are stable, but absurd."""
    ions = [site(1.0, 0.004, thole=100.0), site(-1.0, 0.004, thole=100.0)]
    case = synthetic.from_sites(ions, on_a_line(2, 0.3)).using(method, "Mutual")
    run = case.start(target)
    for distance in (0.1999, 0.2001, 0.15):
        assert_fails(run.move(on_a_line(2, distance)), rf"catastrophe.*particle [01], at {distance} nm")
        assert_recovers(run, case, target.tolerance)
    for polarization in ("Direct", "Extrapolated"):
        run.multipoles.setPolarizationType(POLARIZATIONS[polarization])
        result = run.update().move(on_a_line(2, 0.1999)).evaluate()
        expected = stock_result(case.using(method, polarization), on_a_line(2, 0.1999))
        assert_same(result, expected, target.tolerance, f"{polarization} has no catastrophe")


@pytest.mark.parametrize("method", METHODS)
def test_a_pair_is_judged_by_its_bare_coupling(mixed_target, method):
    """The charge lies across the pair's axis, so the solver never meets the mode that is unstable."""
    case = synthetic.from_sites([site(0.0, 0.001)] * 2 + [site(0.1)], np.eye(3)).using(method, "Mutual")
    run = case.start(mixed_target)
    for distance, coupling in [(0.12, 0.98), (0.25, 1.1), (0.3, 1.5), (0.45, 1.5)]:
        for force, particle in itertools.product((run.multipoles, case.multipoles), (0, 1)):
            set_multipole(force, particle, polarizability=coupling * distance**3 / 2, damping=0.0)
        positions = np.array([[-distance / 2, 0, 0], [distance / 2, 0, 0], [0, 0.6, 0]])
        run.update().move(positions)
        if coupling > 1:
            assert_fails(run, "catastrophe")
        else:
            assert run.energy() == pytest.approx(stock_result(case, positions).energy, rel=mixed_target.tolerance)


def test_collective_polarization_catastrophe(target):
    """Each pair of the chain is stable, and the equations have a small solution. But it is a saddle point."""
    chain = [site(0.0, 0.004, thole=100.0)] * 8
    case = synthetic.from_sites([*chain, site(0.01)], on_a_line(9, 0.35))
    run = case.start(target, epsilon=target.epsilon / 100)  # these dipoles are only 0.01 D
    assert_fails(run.move(on_a_line(9, 0.22)), "catastrophe")
    assert_recovers(run, case, target.tolerance)


def test_force_beyond_the_fixed_point_range(target):
    case = synthetic.from_sites([site(10.0), site(10.0)], on_a_line(2, 0.3))
    run = case.start(target).move(on_a_line(2, 0.002))
    with pytest.raises(openmm.OpenMMException, match=r"overflow: the force on particle [01]\b"):
        run.evaluate()
    assert_recovers(run, case, target.tolerance)
    result = run.move(on_a_line(2, 0.004)).evaluate()
    assert np.abs(result.forces).max() > 2**29
    assert_same(result, stock_result(case, on_a_line(2, 0.004)), target.tolerance, "just within the range")


def test_vdw_force_beyond_the_fixed_point_range(target):
    case = amoeba.droplet().keeping(NONBONDED)
    run = case.start(target).move(with_atom_at(case.positions, 19, case.positions[18] + [0.003, 0.0, 0.0]))
    with pytest.raises(openmm.OpenMMException, match=r"BufferedVdwForce: overflow: the force on particle 1[89]\b"):
        run.evaluate({VDW_GROUP})
    assert_recovers(run, case, target.tolerance)


def test_box_too_small_for_the_cutoff(mixed_target):
    case = amoeba.droplet().keeping(NONBONDED)
    run = case.start(mixed_target).move(box=0.85 * case.box)
    for group in NONBONDED:
        assert_fails(run, "cutoff", {group})
    assert_recovers(run, case, mixed_target.tolerance)


def test_minimizer_gets_a_rejection_instead_of_an_error(mixed_target):
    case = amoeba.droplet().keeping(NONBONDED)
    run = case.start(mixed_target).move(with_atom_at(case.positions, 19, case.positions[18]))
    with openmmpolar.MinimizationScope():
        for group in NONBONDED:
            result = run.evaluate({group})
            assert result.energy == pytest.approx(openmmpolar.MinimizationScope.RejectedEnergy)
            assert not result.forces.any(), "a failed evaluation must add no forces"
    assert_recovers(run, case, mixed_target.tolerance)
