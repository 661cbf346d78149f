"""ValenceForce and the rewritten expressions against stock Reference.

Stock's two slow expressions take 13 s to compile, so only one test uses them. It shows that the rewritten ones give the
same, and the other tests use those.
"""

import copy
import functools
from collections import Counter

import numpy as np
import openmm
import pytest
from valence_cases import (
    KEYS,
    MOLECULES,
    SLOW_NAMES,
    VALENCE,
    accelerated,
    named,
    names_in,
    protein,
    system_of,
    term_energies,
)

import openmmpolar
from support.cases import Case, Result, Run
from support.checks import assert_close, assert_same
from support.oracles import slope
from support.targets import REFERENCE


@functools.cache
def stock_results(name):
    """The result of all valence forces, and the energy of each kind."""
    case = MOLECULES[name]()
    system = accelerated(case, valence=False)
    for group, force in enumerate(system.getForces()):
        force.setForceGroup(group)
    run, energies = Run(system, case.positions, REFERENCE), Counter(dict.fromkeys(KEYS.values(), 0.0))
    for group, force in enumerate(system.getForces()):
        energies[KEYS[force.getName()]] += run.energy({group})
    return run.evaluate(-1), dict(energies)


@pytest.mark.parametrize(
    "name",
    [pytest.param(name, marks=() if name == "protein-mirrored" else pytest.mark.exhaustive) for name in MOLECULES],
)
def test_force_equals_stock(target, name):
    case = MOLECULES[name]()
    run = Run(accelerated(case, valence=True), case.positions, target)
    assert names_in(run.system) == ["ValenceForce"]
    expected, by_term = stock_results(name)
    tolerance = 1e-11 if target == REFERENCE else target.tolerance
    assert_same(run.evaluate(VALENCE), expected, tolerance)
    assert term_energies(run) == pytest.approx(by_term, rel=10 * tolerance, abs=0.1 * tolerance * expected.energy)


def test_the_molecules_have_every_type_of_term_that_stock_has():
    forces = [accelerated(MOLECULES[name](), valence=True).getForce(0) for name in ("protein-2018", "nucleic-2018")]
    kinds = range(openmmpolar.ValenceForce.TorsionTorsion + 1)
    assert all(any(force.getNumTerms(kind) for force in forces) for kind in kinds)


@pytest.mark.parametrize("name", ["protein-mirrored", "nucleic-edited"])
def test_forces_are_the_gradient(name):
    case = MOLECULES[name]()
    run = Run(accelerated(case, valence=True), case.positions, REFERENCE)
    run.energy = functools.partial(run.energy, VALENCE)
    forces = run.evaluate(VALENCE).forces
    for direction in np.random.default_rng(0).normal(size=(2, *forces.shape)):
        assert_close(slope(run, case.positions, direction, 1e-6), -np.sum(forces * direction), 1e-6)


def centers():
    """Trivalent centers that are planar or nearly so, also with a nearly straight angle at any two of the bonds."""
    regular = [[0.125, 0, 0], [0, 0, 0], [-0.0625, 0.125, 0], [-0.0625, -0.09375, 0]]
    straight = np.array([[0.125, 0, 0], [0, 0, 0], [-0.125, 2.0**-12, 0], [0.03125, -0.125, 0]])
    for shape in (regular, straight, straight[[0, 1, 3, 2]], straight[[3, 1, 0, 2]]):
        for height in (0, 2.0**-40, -(2.0**-20), 2.0**-12, -0.03125):
            yield np.array(shape) + np.outer([0, 1, 0, 0], [0, 0, height])
    yield np.array([[0.125, 0, 0], [0, 0, 0], [-0.0625, 0.125, 0], [-0.125, 0, 0]])  # 1, 2 and 4 on a line


def centers_case():
    """Both slow forces of stock's, with a term for each of those centers."""
    source, positions = protein().system, np.concatenate(list(centers()))
    multipoles = openmm.AmoebaMultipoleForce()
    multipoles.setForceGroup(1)
    forces = [emptied(named(source, name)) for name in SLOW_NAMES]
    for start in range(0, len(positions), 4):
        forces[0].addBond(range(start, start + 4), [150.0, 0.01])
        forces[1].addBond(range(start, start + 4), [0.1])
    return Case(system_of(len(positions), multipoles, *forces), positions)


def emptied(force):
    result = openmm.CustomCompoundBondForce(4, force.getEnergyFunction())
    for index in range(force.getNumPerBondParameters()):
        result.addPerBondParameter(force.getPerBondParameterName(index))
    return result


class SlowOracle:
    """One of stock's slow expressions in a Context with a single term, which stands for each term in turn."""

    def __init__(self, original):
        self.force = emptied(original)
        self.force.addBond(*[range(4), original.getBondParameters(0)[1]])
        self.run = Run(system_of(4, self.force), np.zeros((4, 3)), REFERENCE)

    def evaluate(self, force, positions):
        total = Result(0.0, np.zeros_like(positions))
        for particles, parameters in map(force.getBondParameters, range(force.getNumBonds())):
            assert force.getEnergyFunction() == self.force.getEnergyFunction()
            self.force.setBondParameters(0, range(4), parameters)
            self.force.updateParametersInContext(self.run.context)
            term = self.run.move(positions[list(particles)]).evaluate(VALENCE)
            total.energy += term.energy
            total.forces[list(particles)] += term.forces
        return total


def test_slow_expressions_are_replaced_by_equal_ones():
    case = protein()
    oracles = [SlowOracle(named(case.system, name)) for name in SLOW_NAMES]
    system = case.accelerated(1e-5)
    for name, oracle in zip(SLOW_NAMES, oracles, strict=True):
        assert named(system, name).getEnergyFunction() != oracle.force.getEnergyFunction()

    cases = [MOLECULES[name]() for name in ("protein-2009", "protein-2013", "protein-2018", "nucleic-2018")]
    for case in cases:
        forces = [named(case.system, name) for name in SLOW_NAMES]
        parts = [oracle.evaluate(force, case.positions) for oracle, force in zip(oracles, forces, strict=True)]
        expected = Result(sum(part.energy for part in parts), sum(part.forces for part in parts))
        alone = Case(system_of(len(case.positions), *map(copy.copy, (case.multipoles, *forces))), case.positions)
        for valence in (False, True):
            assert_same(Run(accelerated(alone, valence), case.positions, REFERENCE).evaluate(VALENCE), expected, 1e-11)

    # Stock weakens the force within 1e-5 nm of the plane, by up to 0.1 kJ/mol/nm.
    case = centers_case()
    parts = [oracle.evaluate(case.system.getForce(1 + i), case.positions) for i, oracle in enumerate(oracles)]
    actual = Run(accelerated(case, valence=False), case.positions, REFERENCE).evaluate(VALENCE)
    assert_close(actual.energy, parts[0].energy + parts[1].energy, 1e-11)
    assert np.abs(actual.forces - parts[0].forces - parts[1].forces).max() < 0.1


@pytest.mark.parametrize("valence", [False, True], ids=["rewritten", "converted"])
def test_planar_centers_and_nearly_straight_angles(target, valence):
    case = centers_case()
    expected = Run(accelerated(case, valence=True), case.positions, REFERENCE).evaluate(VALENCE)
    actual = Run(accelerated(case, valence), case.positions, target).evaluate(VALENCE)
    assert_close(actual.energy, expected.energy, target.tolerance)
    for ours, right in zip(actual.forces.reshape(-1, 4, 3), expected.forces.reshape(-1, 4, 3), strict=True):
        assert_close(ours, right, target.tolerance)


@pytest.mark.exhaustive
@pytest.mark.devices_only
def test_rewritten_expressions_are_precise_on_a_device(mixed_target):
    case = protein()
    run = Run(accelerated(case, valence=False), case.positions, mixed_target)
    assert_same(run.evaluate(VALENCE), stock_results("protein-2018")[0], 3e-6)
