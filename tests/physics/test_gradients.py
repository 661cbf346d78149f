"""Forces against finite differences of the energy, for every kind of frame."""

import functools

import numpy as np
import pytest

from support import synthetic
from support.cases import METHODS, POLARIZATIONS, Stock, get_multipole, set_multipole
from support.checks import assert_close
from support.oracles import numerical_forces, slope, stock_result
from support.synthetic import site
from support.targets import REFERENCE


def two_molecules(frame, method, polarization):
    case = synthetic.random_molecules(6, count=2, frames=(frame,)).using(method, polarization)
    case.multipoles.setPMEParameters(4.0, 10, 10, 12)
    case.positions += 0.013  # off the grid's planes, where the splines' higher derivatives jump
    return case


@functools.cache
def gradient_forces(*settings):
    """Differences need an energy in double precision, so they come from Reference. Stock vouches for that energy."""
    case = two_molecules(*settings)
    return numerical_forces(case.start(REFERENCE), case.positions)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("polarization", POLARIZATIONS)
def test_forces_are_the_gradient(target, method, polarization):
    run = two_molecules("ZThenX", method, polarization).start(target)
    for frame in synthetic.FRAMES:
        case = two_molecules(frame, method, polarization)
        for i in range(len(case.positions)):
            set_multipole(run.multipoles, i, **get_multipole(case.multipoles, i))
        result, stock = run.update().evaluate(dipoles=True), stock_result(case, dipoles=True)
        assert_close(result.energy, stock.energy, target.tolerance, f"{frame} energy")
        assert_close(result.induced, stock.induced, target.tolerance, f"{frame} dipoles")
        assert_close(result.forces, gradient_forces(frame, method, polarization), target.tolerance, f"{frame} forces")


def test_forces_follow_the_platforms_own_energy(target):
    case = synthetic.random_molecules(7, count=3, box=synthetic.TRICLINIC_BOX, frames=tuple(synthetic.FRAMES))
    case.using("PME", "Mutual").multipoles.setPMEParameters(5.5, 16, 18, 20)  # no step at the cutoff to speak of
    run = case.start(target)
    forces = run.evaluate().forces
    size = np.linalg.norm(forces)
    # In float, the energy's rounding calls for a long step, and the difference quotient still loses a digit.
    step = 1e-4 if target.precision == "double" else 4e-3
    assert_close(-slope(run, case.positions, forces / size, step), size, 10 * target.tolerance)


def pyramid(axis, angles):
    """Ammonia with its three bonds at these azimuths, in degrees, and a charge nearby."""
    hydrogens = [[0.094 * np.cos(angle), 0.094 * np.sin(angle), -0.038] for angle in np.radians(angles)]
    quadrupole = synthetic.random_quadrupole(np.random.default_rng(0))
    nitrogen = site(-0.6, 0.001, dipole=[0.002, 0.0, 0.01], quadrupole=quadrupole, axis=axis, z=1, x=2, y=3)
    sites = [nitrogen, *[site(0.2, 0.0005)] * 3, site(1.0)]
    case = synthetic.from_sites(sites, [[0, 0, 0], *hydrogens, [0.2, 0.1, 0.25]])
    case.multipoles.setCovalentMap(0, Stock.Covalent12, [1, 2, 3])
    for i in range(4):
        case.multipoles.setCovalentMap(i, Stock.PolarizationCovalent11, [0, 1, 2, 3])
        if i > 0:
            case.multipoles.setCovalentMap(i, Stock.Covalent12, [0])
            case.multipoles.setCovalentMap(i, Stock.Covalent13, [j for j in (1, 2, 3) if j != i])
    return case


@pytest.mark.parametrize(("axis", "angles"), [(Stock.ThreeFold, (0, 120, 240)), (Stock.ZBisect, (0, 95, 195))])
def test_ammonia(target, axis, angles):
    case = pyramid(axis, angles)
    result = case.start(target).evaluate()
    assert_close(result.energy, stock_result(case).energy, target.tolerance, "energy")
    assert_close(result.forces, numerical_forces(case.start(REFERENCE), case.positions), target.tolerance, "forces")


def test_z_only_frame_on_both_sides_of_its_switch(target):
    quadrupole = synthetic.random_quadrupole(np.random.default_rng(0))
    sites = [
        site(0.2, 0.001, dipole=[0.004, 0.003, 0.01], quadrupole=quadrupole, axis=Stock.ZOnly, z=1),
        site(),
        site(1.0),
    ]
    case = synthetic.from_sites(sites, np.zeros((3, 3)))
    run, reference = case.start(target), case.start(REFERENCE)
    for cosine in (0.3, 0.85, 0.88, -0.88, 1.0):
        sine = np.sqrt(1 - cosine**2)
        positions = np.array([[0, 0, 0], 0.12 * np.array([cosine, 0.6 * sine, 0.8 * sine]), [-0.1, 0.25, -0.15]])
        result = run.move(positions).evaluate()
        assert_close(result.energy, stock_result(case, positions).energy, target.tolerance, f"energy at {cosine}")
        assert_close(result.forces, numerical_forces(reference, positions), target.tolerance, f"forces at {cosine}")
