"""A frame needs only the axes that its moments use."""

import numpy as np
import openmm
import pytest

from support import synthetic
from support.cases import Stock, set_multipole
from support.checks import assert_close, assert_same
from support.oracles import numerical_forces, stock_result, stock_run
from support.synthetic import site

AXIAL = {"dipole": [0.0, 0.0, 0.008], "quadrupole": np.diag([-3e-4, -3e-4, 6e-4]).ravel().tolist()}
NONE = {"dipole": [0.0] * 3, "quadrupole": [0.0] * 9}
TURN = synthetic.random_rotation(np.random.default_rng(1))


def molecule(arms, **center):
    """A center (particle 0), three atoms around it, and an ion."""
    sites = [site(0.3, 0.001, **center), *[site(-0.1, 0.0005)] * 3, site(-1.0, 0.001)]
    case = synthetic.from_sites(sites, np.array([[0, 0, 0], *arms, [0.25, 0.2, 0.15]]) @ TURN)
    for i in range(4):
        case.multipoles.setCovalentMap(i, Stock.Covalent12, [j for j in range(4) if j != i])
        case.multipoles.setCovalentMap(i, Stock.PolarizationCovalent11, range(4))
    return case


def straight(bend):
    return [[0, 0, 0.116], [0.116 * np.sin(bend), 0, -0.116 * np.cos(bend)], [0, 0, 0.23]]


@pytest.mark.parametrize("moments", [AXIAL, NONE], ids=["axial", "none"])
def test_straight_molecule_equals_stock_with_one_axis(target, moments):
    run = molecule(straight(0.0), axis=Stock.ZThenX, z=1, x=2, **moments).start(target)
    for bend in (0.0, 5e-5, 0.01):
        case = molecule(straight(bend), axis=Stock.ZOnly, z=1, **moments)
        result = run.move(case.positions).evaluate(dipoles=True)
        assert_same(result, stock_result(case, dipoles=True), target.tolerance, f"{bend} rad")


def test_moments_off_the_axis_need_the_second_one(mixed_target):
    case = molecule(straight(5e-5), axis=Stock.ZThenX, z=1, x=2, **AXIAL)
    run = case.start(mixed_target)
    expected = run.evaluate()
    for change in [
        {"dipole": [1e-4, 0.0, 0.008]},
        {"dipole": [0.0, 1e-4, 0.008]},
        {"quadrupole": np.diag([-2e-4, -4e-4, 6e-4]).ravel().tolist()},
        *({"quadrupole": (1e-4 * (np.eye(9)[k] + np.eye(9)[m])).tolist()} for k, m in [(1, 3), (2, 6), (5, 7)]),
    ]:
        set_multipole(run.multipoles, 0, **AXIAL | change)
        with pytest.raises(openmm.OpenMMException, match="frame of particle 0 is degenerate"):
            run.update().evaluate()
    set_multipole(run.multipoles, 0, **AXIAL)
    assert_same(run.update().evaluate(), expected, mixed_target.tolerance)


@pytest.mark.parametrize("axis", ["ZThenX", "Bisector", "ZBisect", "ThreeFold"])
def test_axial_moments_in_each_frame_equal_stock(target, axis):
    """Stock's forces are not the gradient of its energy in every frame, so they are taken from differences."""
    arms = [[0.1, 0.0, 0.04], [-0.05, 0.09, 0.03], [-0.04, -0.1, 0.05]]
    case = molecule(arms, axis=getattr(Stock, axis), z=1, x=2, y=-1 if axis == "Bisector" else 3, **AXIAL)
    run, stock = case.start(target), stock_run(case)
    expected = stock.evaluate(dipoles=True)
    expected.forces = numerical_forces(stock, case.positions)
    assert_same(run.evaluate(dipoles=True), expected, target.tolerance)
    query = "getLabFramePermanentDipoles"
    assert_close(run.query(query), stock.query(query), target.tolerance, "permanent dipoles")
