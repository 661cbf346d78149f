"""updateParametersInContext: each change must give what stock gives for a System built that way."""

import numpy as np
import openmm
import pytest

from support import synthetic
from support.cases import METHODS, POLARIZATIONS, Stock, get_multipole, set_multipole
from support.checks import assert_same, relative_error
from support.oracles import stock_result


def apply_and_check(case, run, change, tolerance):
    """Make the same change to the stock force and to the plugin's."""
    before = stock_result(case, dipoles=True)
    change(case.multipoles)
    change(run.multipoles)
    expected = stock_result(case, dipoles=True)
    assert relative_error(before.forces, expected.forces) > 1e-3, "the change is too small to test anything"
    assert_same(run.update().evaluate(dipoles=True), expected, tolerance, change.__name__)


def take_from(source, *fields):
    def change(force):
        for i in range(force.getNumMultipoles()):
            values = get_multipole(source.multipoles, i)
            set_multipole(force, i, **{field: values[field] for field in fields})

    change.__name__ = ", ".join(fields)
    return change


def set_all(**values):
    def change(force):
        for i in range(force.getNumMultipoles()):
            set_multipole(force, i, **values)

    change.__name__ = str(values)
    return change


@pytest.mark.parametrize("method", METHODS)
def test_new_parameters_frames_and_maps(target, method):
    case = synthetic.random_molecules(1).using(method, "Mutual")
    other = synthetic.random_molecules(2, frames=("Bisector", "NoAxisType", "chiral"))
    run = case.start(target)
    run.evaluate()

    def regroup(force):
        for i in range(force.getNumMultipoles()):
            force.setCovalentMap(i, Stock.Covalent15, [])
            force.setCovalentMap(i, Stock.PolarizationCovalent11, list(range(i - i % 3, i - i % 3 + 3)))

    for change in (
        take_from(other, "charge", "dipole", "quadrupole"),
        take_from(other, "thole", "damping", "polarizability"),
        take_from(other, "axis", "z", "x", "y"),
        regroup,
    ):
        apply_and_check(case, run, change, target.tolerance)


@pytest.mark.exhaustive
@pytest.mark.parametrize("method", [pytest.param("NoCutoff", marks=pytest.mark.exhaustive), "PME"])
def test_terms_that_were_zero_at_creation(target, method):
    full = synthetic.random_molecules(1)
    case = full.copy().using(method, "Mutual")
    set_all(dipole=[0.0] * 3, quadrupole=[0.0] * 9, polarizability=0.0)(case.multipoles)
    run = case.start(target)
    assert_same(run.evaluate(dipoles=True), stock_result(case, dipoles=True), target.tolerance, "charges alone")
    for change in (
        take_from(full, "polarizability"),
        take_from(full, "dipole"),
        take_from(full, "quadrupole"),
        set_all(polarizability=0.0),
    ):
        apply_and_check(case, run, change, target.tolerance)


def test_d_and_p_dipoles_that_were_equal_at_creation(target):
    """With each molecule one group and all its pairs excluded, the two sets are the same."""
    full = synthetic.random_molecules(1)
    case = full.copy().using("PME", "Mutual")
    for i in range(len(case.positions)):
        molecule = [j for j in range(len(case.positions)) if j // 6 == i // 6]
        for relation in range(Stock.CovalentEnd):
            case.multipoles.setCovalentMap(i, relation, [])
        case.multipoles.setCovalentMap(i, Stock.Covalent12, [j for j in molecule if j != i])
        case.multipoles.setCovalentMap(i, Stock.PolarizationCovalent11, molecule)
    run = case.start(target)
    assert_same(run.evaluate(dipoles=True), stock_result(case, dipoles=True), target.tolerance, "equal sets")

    def restore_maps(force):
        for i in range(force.getNumMultipoles()):
            for relation, atoms in enumerate(full.multipoles.getCovalentMaps(i)):
                force.setCovalentMap(i, relation, atoms)

    apply_and_check(case, run, restore_maps, target.tolerance)


def test_new_settings(mixed_target):
    case = synthetic.random_molecules(1).using("PME", "Direct")
    run = case.start(mixed_target)
    run.evaluate()
    for change in (
        lambda force: force.setPolarizationType(POLARIZATIONS["Mutual"]),
        lambda force: force.setPolarizationType(POLARIZATIONS["Extrapolated"]),
        lambda force: force.setPMEParameters(2.5, 12, 10, 14),
        lambda force: force.setCutoffDistance(0.5),
        lambda force: force.setCutoffDistance(0.79),
    ):
        apply_and_check(case, run, change, mixed_target.tolerance)


def test_changes_that_need_a_new_context(mixed_target):
    case = synthetic.random_molecules(1)
    run = case.start(mixed_target)
    set_multipole(run.multipoles, 0, charge=1.0)
    assert_same(run.evaluate(), stock_result(case), mixed_target.tolerance, "before the update")

    run.multipoles.setNonbondedMethod(METHODS["PME"])
    with pytest.raises(openmm.OpenMMException, match="reinitialize"):
        run.update()
    assert_same(run.evaluate(), stock_result(case), mixed_target.tolerance, "after the refusal")

    run.context.reinitialize(preserveState=True)
    set_multipole(case.using("PME", "Mutual").multipoles, 0, charge=1.0)
    assert_same(run.evaluate(), stock_result(case), mixed_target.tolerance, "after reinitialize")

    run.multipoles.addMultipole(*synthetic.site(1.0).values())
    with pytest.raises(openmm.OpenMMException, match="reinitialize"):
        run.update()


def test_update_reaches_an_integrator_that_caches_forces(mixed_target):
    case = synthetic.random_molecules(1)
    integrator = openmm.CustomIntegrator(0.001)
    integrator.addPerDofVariable("seen", 0.0)
    integrator.addComputePerDof("seen", "f")
    run = case.start(mixed_target, integrator)
    integrator.step(1)
    for force in (case.multipoles, run.multipoles):
        set_multipole(force, 0, charge=1.0)
    run.update().integrator.step(1)
    seen = np.array(integrator.getPerDofVariableByName("seen"))
    assert relative_error(seen, stock_result(case).forces) <= mixed_target.tolerance
