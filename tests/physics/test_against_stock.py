"""Energies, forces and induced dipoles against stock Reference."""

import pytest

from support import amoeba, synthetic
from support.cases import METHODS, MULTIPOLE_GROUP, POLARIZATIONS, VDW_GROUP
from support.checks import assert_same
from support.oracles import stock_result

BUILDERS = {
    "water": amoeba.water,
    "ions": synthetic.ions,
    "brine": amoeba.droplet,
    "villin": amoeba.villin,
    "random1": lambda: synthetic.random_molecules(1),
    "random2": lambda: synthetic.random_molecules(2, count=11),
    "triclinic": lambda: synthetic.random_molecules(3, box=synthetic.TRICLINIC_BOX),
}
REPRESENTATIVE = {
    ("water", "PME", "Mutual"),
    ("random1", "NoCutoff", "Extrapolated"),
}


def combinations():
    for name in BUILDERS:
        for method in ["PME"] if name == "triclinic" else METHODS:
            for polarization in POLARIZATIONS:
                marks = []
                if (name, method, polarization) in REPRESENTATIVE:
                    marks = [pytest.mark.representative]
                elif name in ("brine", "random2") or (name != "random1" and polarization != "Mutual"):
                    marks = [pytest.mark.exhaustive]
                yield pytest.param(name, method, polarization, marks=marks)


@pytest.mark.parametrize(("name", "method", "polarization"), list(combinations()))
def test_multipoles(target, name, method, polarization):
    case = BUILDERS[name]().keeping({MULTIPOLE_GROUP}).using(method, polarization)
    assert_same(case.start(target).evaluate(dipoles=True), stock_result(case, dipoles=True), target.tolerance)


@pytest.mark.parametrize("name", ["water", "villin"])
def test_vdw_of_the_force_field(target, name):
    case = BUILDERS[name]().keeping({MULTIPOLE_GROUP, VDW_GROUP})
    assert_same(case.start(target).evaluate({VDW_GROUP}), stock_result(case, groups={VDW_GROUP}), target.tolerance)


def test_extrapolation_of_any_order(target):
    case = synthetic.random_molecules(1).using("PME", "Extrapolated")
    run = case.start(target)
    for coefficients in ([0.9], [0.3, 0.7], [0.1, -0.2, 0.3, 0.0, 0.5, 0.3]):
        run.multipoles.setExtrapolationCoefficients(coefficients)
        case.multipoles.setExtrapolationCoefficients([*coefficients, 0.0])  # stock crashes on a single one
        result = run.update().evaluate(dipoles=True)
        assert_same(result, stock_result(case, dipoles=True), target.tolerance, f"coefficients {coefficients}")
        assert run.statistics.iterations == len(coefficients) - 1


@pytest.mark.parametrize("method", METHODS)
def test_mirror_image(target, method):
    """A chiral site decides its handedness anew at each evaluation."""
    case = synthetic.random_molecules(4, frames=("chiral",)).using(method, "Mutual")
    run = case.start(target)
    for positions in (case.positions, case.positions * [-1, 1, 1]):
        result = run.move(positions).evaluate(dipoles=True)
        assert_same(result, stock_result(case, positions, dipoles=True), target.tolerance)


def test_cutoff_of_half_the_box(target):
    case = synthetic.random_molecules(5, count=11, box=synthetic.TRICLINIC_BOX).using("PME", "Mutual")
    case.multipoles.setCutoffDistance(0.8)
    case.multipoles.setPMEParameters(2.0, 10, 12, 14)  # real space is far from negligible at the cutoff
    assert_same(case.start(target).evaluate(dipoles=True), stock_result(case, dipoles=True), target.tolerance)
