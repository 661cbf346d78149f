"""The internal virial, against strains of the whole System and closed formulas."""

import itertools
import math

import numpy as np
import openmm
import pytest
from openmm import unit

from openmmpolar import tinker
from openmmpolar.__main__ import main
from support.tinker_files import (
    COULOMB,
    HEADER,
    KCAL,
    context_of,
    load_molecule,
    load_quietly,
    multipole,
    write_molecule,
)

pytestmark = pytest.mark.filterwarnings("error")

POINTS = np.array([[-0.5, 1.1, 0.3], [0, 0, 0], [1.5, 0, 0], [2.0, -1.0, 0.2], [17, 1, 22]])
BONDS = [(1, 2), (2, 3), (3, 4)]
IONS = "vdwterm none\n" + multipole(1, 1.0) + multipole(2, -1.0) + "polarize 1 0 0\npolarize 2 2.0 0\n"
APART = np.array([2.0, 1.0, -2.0])


def virial_of(context):
    return tinker.getInternalVirial(context).value_in_unit(unit.kilocalorie_per_mole)


def strain_derivative(context, step=1e-5):
    """dE/dε in kcal/mol. The strains keep the box's vectors in the lower triangle, as OpenMM needs."""
    state, result = context.getState(positions=True), np.zeros((3, 3))
    positions, box = state.getPositions(asNumpy=True)._value, state.getPeriodicBoxVectors(asNumpy=True)._value
    for (a, b), sign in itertools.product(zip(*np.tril_indices(3), strict=True), (1, -1)):
        strain = np.eye(3)
        strain[a, b] += sign * step
        context.setPeriodicBoxVectors(*box @ strain)
        context.setPositions(positions @ strain)
        result[a, b] += sign * context.getState(energy=True).getPotentialEnergy()._value / (2 * step * KCAL)
    return result + np.tril(result, -1).T


def pair(tmp_path, key):
    return load_molecule(tmp_path, "CO", [[0, 0, 0], APART], [], key)


@pytest.mark.parametrize("box", ["", "a-axis 20\nbeta 100"])
@pytest.mark.parametrize(
    "lines",
    [
        "restrain-distance 2 5 1 0.5\nrestrain-distance 5 3 2 0.5\nrestrain-distance 2 4 3 4.0",
        "group 4 -1 2\ngroup 7 5\ngroup 2 3 4\nrestrain-groups 7 4 3 1 2\nrestrain-groups 2 4 3 1 2",
        "restrain-angle 1 2 3 5 90 100\nrestrain-angle 1 5 3 5 90 100",
        "restrain-torsion 1 2 3 4 5 30\nrestrain-torsion 1 2 3 5 5 -170",
    ],
)
def test_restraints_between_atoms_follow_a_strain(tmp_path, lines, box):
    context = context_of(load_molecule(tmp_path, "HCCOO", POINTS, BONDS, f"restrainterm only\n{lines}\n{box}"))
    virial = virial_of(context)
    assert np.abs(virial).max() > 1
    assert virial == pytest.approx(strain_derivative(context), abs=1e-5)


@pytest.mark.parametrize(("box", "offset"), [("", [16, 1, 22]), ("a-axis 20", [-4, 1, 2])])
def test_a_held_atom_counts_from_each_of_its_anchors(tmp_path, box, offset):
    key = f"restrainterm only\nrestrain-position 5 1 0 0 3\nrestrain-plane y 5 4 10 1\n{box}"
    expected = 2 * 3 * np.outer(offset, offset) + np.diag([0, 3 * 2 * 10 * (3 - 1), 0])
    assert virial_of(context_of(load_molecule(tmp_path, "HCCOO", POINTS, BONDS, key))) == pytest.approx(expected)


def test_a_molecule_with_all_its_terms(ligand):
    model = load_quietly(ligand, parameters=[HEADER])
    system = model.createSystem(mutualInducedTargetEpsilon=1e-9)
    system.addForce(openmm.AndersenThermostat(300, 1))
    context = context_of(model, system)
    assert virial_of(context) == pytest.approx(strain_derivative(context), abs=1e-5)


@pytest.mark.exhaustive
def test_polarization_alone_follows_the_context(tmp_path, mixed_target):
    model = pair(tmp_path, IONS + "polarizeterm only\nligand 2\nele-lambda 0.5")
    context = mixed_target.create_context(model.createSystem(), openmm.VerletIntegrator(0.001))
    for stretch, scale in ((1, 0.5), (1.2, 0.8)):
        context.setPositions(model.positions * stretch)
        context.setParameter("lambda_electrostatics", scale)
        # With a polarizability of 2 Å³, E = -k λ / r⁴, so that r dE/dr = -4 E.
        expected = 4 * COULOMB * scale / (3 * stretch) ** 4 * np.outer(APART, APART) / 9
        assert virial_of(context) == pytest.approx(expected, rel=1e-3)


def test_the_torque_of_a_field_is_left_out(tmp_path):
    context = context_of(pair(tmp_path, IONS + "polarizeterm none\nexternal-field 100 0 0"))
    of_field = np.outer(APART, [23.060548, 0, 0])
    assert virial_of(context) == pytest.approx(COULOMB * np.outer(APART, APART) / 27 + (of_field + of_field.T) / 2)


@pytest.mark.parametrize(("settings", "charge"), [("", 2), ("ligand 1\nele-lambda 0.5", 1), ("dielectric 4", 1)])
def test_the_background_of_a_charged_cell_is_left_out(tmp_path, settings, charge):
    key = f"multipoleterm only\n{multipole(1, 2.0)}a-axis 20\newald\newald-alpha 0.4\npme-grid 64\n{settings}"
    context = context_of(load_molecule(tmp_path, "C", [[1, 2, 3]], [], key))
    # The energy of Wigner's lattice goes with 1/L, and that of the background with 1/V.
    lattice, background = -2.837297 / (2 * 20), -math.pi / (2 * 20**3 * 0.4**2)
    assert virial_of(context) == pytest.approx(COULOMB * charge**2 * (background - lattice / 3) * np.eye(3), abs=5e-3)


@pytest.mark.parametrize("force", [openmm.HarmonicBondForce(), openmm.CustomBondForce("r"), openmm.CustomCVForce("1")])
def test_another_force_is_refused_by_name(tmp_path, force):
    model = pair(tmp_path, IONS)
    system = model.createSystem()
    system.addForce(openmm.XmlSerializer.clone(force))
    with pytest.raises(ValueError, match=f"the {type(force).__name__} named .* has no virial"):
        tinker.getInternalVirial(context_of(model, system))
    with pytest.raises(TypeError, match="needs a Context, but got a System"):
        tinker.getInternalVirial(system)


def test_analyze_prints_it_on_request(tmp_path, capsys):
    command = ["analyze", str(write_molecule(tmp_path, "CO", [[0, 0, 0], APART], [], IONS)), "--platform", "Reference"]
    assert main(command) == 0
    assert "virial" not in capsys.readouterr().out.partition("Frame 1")[2]
    assert main([*command, "--energy-only", "--virial"]) == 0
    printed = np.array(capsys.readouterr().out.partition("Internal virial, kcal/mol")[2].split(), float)
    assert printed.reshape(3, 3) == pytest.approx(COULOMB * (1 / 3 + 4 / 81) * np.outer(APART, APART) / 9, abs=1e-4)
