"""What must not change the result: images, rigid motion, and the choice of Ewald parameters."""

import numpy as np
import pytest

from support import amoeba, synthetic
from support.cases import NONBONDED, Result, plain
from support.checks import assert_close, assert_same
from support.oracles import stock_result, stock_run
from support.synthetic import site


@pytest.mark.parametrize(
    "build",
    [lambda: amoeba.water().keeping(NONBONDED), lambda: synthetic.random_molecules(3, box=synthetic.TRICLINIC_BOX)],
    ids=["water", "triclinic"],
)
def test_atoms_moved_by_box_vectors(target, build):
    """Frames, chirality and vdW sites all use the minimum image."""
    case = build().using("PME", "Mutual")
    run, expected = case.start(target), stock_result(case, dipoles=True)
    one_atom = np.zeros_like(case.positions)
    one_atom[1, 0] = 1
    every_atom = np.random.default_rng(0).integers(-2, 3, case.positions.shape)
    for shifts in (one_atom, every_atom):
        assert_same(run.move(case.positions + shifts @ case.box).evaluate(dipoles=True), expected, target.tolerance)


def test_rigid_motion(target):
    case = synthetic.random_molecules(8, frames=("ZThenX", "chiral", "Bisector", "ZBisect", "ThreeFold"))
    run = case.start(target)
    before = run.evaluate(dipoles=True)
    rotation = synthetic.random_rotation(np.random.default_rng(0))
    after = run.move(case.positions @ rotation + [1.0, -2.0, 0.5]).evaluate(dipoles=True)
    assert_same(after, Result(before.energy, before.forces @ rotation, before.induced @ rotation), target.tolerance)
    size = np.linalg.norm(before.forces)
    assert np.linalg.norm(before.forces.sum(axis=0)) < target.tolerance * size
    assert np.linalg.norm(np.cross(case.positions, before.forces).sum(axis=0)) < target.tolerance * size


def charged_triclinic(alpha, cutoff, grid):
    case = synthetic.random_molecules(3, box=2 * synthetic.TRICLINIC_BOX).using("PME", "Mutual")
    case.multipoles.setCutoffDistance(cutoff)
    case.multipoles.setPMEParameters(alpha, *grid)
    return case


@pytest.mark.exhaustive
def test_ewald_parameters_do_not_matter(target):
    """With a net charge, and on odd grids too. What remains is the error of PME itself on these grids."""
    expected = stock_result(charged_triclinic(2.4, 1.6, (60, 64, 64)), dipoles=True)
    run = charged_triclinic(2.4, 1.6, (16, 16, 16)).start(target)
    for alpha, cutoff, grid in [(2.1, 1.6, (45, 49, 49)), (2.6, 1.3, (54, 63, 60))]:
        run.multipoles.setCutoffDistance(cutoff)
        run.multipoles.setPMEParameters(alpha, *grid)
        result = run.update().evaluate(dipoles=True)
        assert tuple(run.multipoles.getPMEParametersInContext(run.context))[1:] == grid
        assert_same(result, expected, 1e-4, f"alpha {alpha}")


def test_odd_grid_has_mirror_symmetry(target):
    """This needs moduli with b(n) = b(K - n). A coarse grid brings any difference out."""
    case = synthetic.ions().using("PME", "Mutual")
    case.multipoles.setPMEParameters(4.0, 7, 9, 7)
    run = case.start(target)
    before = run.evaluate(dipoles=True)
    for mirror in 1 - 2 * np.eye(3):
        after = run.move(case.positions * mirror).evaluate(dipoles=True)
        assert_same(after, Result(before.energy, before.forces * mirror, before.induced * mirror), target.tolerance)


def test_lone_ion_has_the_wigner_energy(target):
    """A charge in a cubic box with its neutralizing background has the energy -2.837297 k q^2 / 2L."""
    sites, positions = [site(1.0, 0.001)], [[0.3, 0.1, 0.7]]
    if target.is_emulated:  # On PoCL 3.1, OpenMM's kernel for the kinetic energy crashes with a single particle.
        sites, positions = [*sites, site()], [*positions, [1.0, 1.0, 1.0]]
    case = synthetic.from_sites(sites, positions, 2.0 * np.eye(3)).using("PME", "Mutual")
    case.multipoles.setPMEParameters(2.5, 48, 48, 48)
    assert_close(case.start(target).energy(), -2.8372974795 * 138.93545764438198 / 4.0, target.tolerance)


def test_parameters_from_the_error_tolerance(mixed_target):
    case = synthetic.random_molecules(1).using("PME", "Mutual")
    case.multipoles.setPMEParameters(0.0, 0, 0, 0)
    case.multipoles.setEwaldErrorTolerance(7e-4)
    run, stock = case.start(mixed_target), stock_run(case)
    alpha, *grid = run.multipoles.getPMEParametersInContext(run.context)
    stock_alpha, *stock_grid = stock.multipoles.getPMEParametersInContext(stock.context)
    assert plain(alpha) == pytest.approx(plain(stock_alpha), rel=1e-12)
    assert all(least <= size <= 1.2 * least for size, least in zip(grid, stock_grid, strict=True))
    case.multipoles.setPMEParameters(alpha, *grid)
    assert_same(run.evaluate(), stock_result(case), 1e-5)  # odd sizes have slightly other moduli than stock's
