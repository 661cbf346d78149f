"""Input that is odd, but valid."""

import numpy as np
import pytest

from support import synthetic
from support.cases import METHODS, POLARIZATIONS, Result, Stock, get_multipole, set_multipole
from support.checks import assert_close, assert_same
from support.oracles import stock_result
from support.synthetic import site


@pytest.mark.parametrize("method", METHODS)
def test_zeros_on_some_atoms(target, method):
    case = synthetic.random_molecules(1).using(method, "Mutual")
    for i in range(0, len(case.positions), 6):
        set_multipole(case.multipoles, i, polarizability=0.0)
        set_multipole(case.multipoles, i + 1, damping=0.0, polarizability=1e-4)  # no damping at all
        set_multipole(case.multipoles, i + 2, thole=0.0)  # damping that never ends
        set_multipole(case.multipoles, i + 3, charge=0.0, dipole=[0.0] * 3, quadrupole=[0.0] * 9)
    result = case.start(target).evaluate(dipoles=True)
    assert_same(result, stock_result(case, dipoles=True), target.tolerance)
    assert not result.induced[::6].any()


def test_no_field_at_all(mixed_target):
    case = synthetic.from_sites([site(0.0, 0.001)] * 2, [[0, 0, 0], [0.3, 0, 0]]).using("PME", "Mutual")
    run = case.start(mixed_target)
    run.integrator.step(3)
    assert_same(run.evaluate(dipoles=True), Result(0.0, np.zeros((2, 3)), np.zeros((2, 3))), 0.0)


def test_field_in_one_set_only(target):
    """A lone polarization group has no d field, but its 1-4 and further pairs give it a p field."""
    case = synthetic.random_molecules(1, count=1)
    for i in range(6):
        case.multipoles.setCovalentMap(i, Stock.PolarizationCovalent11, list(range(6)))
    assert_same(case.start(target).evaluate(dipoles=True), stock_result(case, dipoles=True), target.tolerance)


def test_covalent_maps_on_one_atom_of_each_pair(mixed_target):
    case = synthetic.random_molecules(1)
    run = case.start(mixed_target)
    for keep in (int.__lt__, int.__gt__):
        for i in range(len(case.positions)):
            for relation, atoms in enumerate(case.multipoles.getCovalentMaps(i)):
                run.multipoles.setCovalentMap(i, relation, [j for j in atoms if keep(i, j)])
        assert_same(run.update().evaluate(dipoles=True), stock_result(case, dipoles=True), mixed_target.tolerance)


@pytest.mark.parametrize(
    ("method", "polarization"),
    [("NoCutoff", "Mutual"), pytest.param("PME", "Mutual", marks=pytest.mark.representative), ("PME", "Direct")],
)
def test_coincident_sites_that_do_not_interact(target, method, polarization):
    """A site split into two that exclude each other is the same site. An empty site anywhere changes nothing."""
    rng = np.random.default_rng(0)
    moments = {"dipole": [0.004, -0.002, 0.008], "quadrupole": synthetic.random_quadrupole(rng)}
    others = [site(-0.7, 0.001), site(0.3, 0.002, **moments)]
    positions = np.array([[0.3, 0.1, 0.0], [0.0, 0.4, 0.1], [0.0, 0.0, 0.0]])
    whole = synthetic.from_sites([*others, site(0.5, 0.001, **moments)], positions).using(method, polarization)

    half = get_multipole(whole.multipoles, 2) | {name: np.divide(value, 2).tolist() for name, value in moments.items()}
    share = 0.0004 if POLARIZATIONS[polarization] == Stock.Direct else 0.0  # Direct dipoles do not see each other
    parts = [half | {"charge": 0.9, "polarizability": 0.001 - share}, half | {"charge": -0.4, "polarizability": share}]
    split = synthetic.from_sites([*others, *parts, site()], positions[[0, 1, 2, 2, 0]]).using(method, polarization)
    for relation in (Stock.Covalent12, Stock.PolarizationCovalent11):
        split.multipoles.setCovalentMap(2, relation, [3])

    run, expected = split.start(target), stock_result(whole, dipoles=True)
    result = run.evaluate(dipoles=True)
    merge = np.eye(3)[[0, 1, 2, 2, 0]].T
    assert_same(Result(result.energy, merge @ result.forces, merge @ result.induced), expected, target.tolerance)
    assert not result.forces[4].any()

    # The result is continuous as the parts come apart.
    split.positions[3, 0] += 1e-8
    assert_close(run.move(split.positions).evaluate().forces, result.forces, target.tolerance)


@pytest.mark.parametrize(
    ("polarization", "distances"), [("Direct", (0.003, 0.01, 0.05, 0.07)), ("Mutual", (0.02, 0.05, 0.07))]
)
def test_a_polarizable_site_deep_inside_a_quadrupole(mixed_target, polarization, distances):
    """As under a soft core. Damping leaves a few millionths of the bare interaction."""
    source = site(-0.5, 0.001, dipole=[0, 0, 0.007], quadrupole=[3e-4, 0, 0, 0, -4e-4, 0, 0, 0, 1e-4])
    case = synthetic.from_sites([source, site(0.0, 0.001), site(1.0)], np.eye(3)).using("NoCutoff", polarization)
    run = case.start(mixed_target)
    for distance in distances:
        positions = np.array([[0, 0, 0], [0.6 * distance, 0, 0.8 * distance], [0.2, 0.3, 0]])
        expected = stock_result(case, positions)
        assert_same(run.move(positions).evaluate(), expected, mixed_target.tolerance, f"at {distance} nm")
