"""Restraints, constraints and heavy hydrogens."""

import math

import numpy as np
import openmm
import pytest
from openmm import app, unit

from openmmpolar.tinker import TinkerFileError, TinkerWarning
from support.tinker_files import angle, context_of, dihedral, energy_of, load_molecule, terms_of

pytestmark = pytest.mark.filterwarnings("error")

POINTS = np.array([[-0.5, 1.1, 0.3], [0, 0, 0], [1.5, 0, 0], [2.0, -1.0, 0.2], [18, 0, 0]])
THETA, PHI = angle(*POINTS[:3]), dihedral(*POINTS[:4])
CENTER = (12.011 * POINTS[1] + 1.008 * POINTS[0]) / 13.019


def restrained(tmp_path, lines):
    return load_molecule(tmp_path, "HCCOO", POINTS, [(1, 2), (2, 3), (3, 4)], f"restrainterm only\n{lines}")


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ("restrain-position 3 1.5 3 4 2.0 1.0", 2 * 4**2),
        ("restrain-position 5 0 0 0", 100 * 18**2),
        ("restrain-position 5 0 0 0\na-axis 20", 100 * 2**2),
        ("restrain-plane y 4 2.0 10 0.5", 10 * 2.5**2),
        ("restrain-plane X 5 1.0 10\na-axis 20", 10 * 3**2),
        ("restrain-distance 2 3 10 1.0 1.2\nrestrain-distance 2 3 10 2.0\nrestrain-distance 2 3 10 1 2", 0.9 + 2.5),
        ("restrain-distance 2 5 1 0.5\na-axis 20", 1.5**2),
        ("restrain-distance 2 4 1 0.5\na-axis 3", (math.dist(POINTS[1], POINTS[3]) - 0.5) ** 2),
        ("group 4 -1 2\ngroup 7 5\nrestrain-groups 7 4 3 1 2", 3 * (math.dist(CENTER, POINTS[4]) - 2) ** 2),
        ("restrain-angle 1 2 3 5 90 100", 5 * math.radians(THETA - 100) ** 2),
        ("restrain-torsion 1 2 3 4 5 -170", 5 * math.radians(math.remainder(PHI + 170, 360)) ** 2),
        ("restrain-torsion 1 2 3 4 5 100 -100", 0),
        ("restrain-torsion 1 2 3 4 5 260 100", 5 * math.radians(abs(PHI) - 100) ** 2),
        ("restrain-torsion 1 2 3 4 5 -180 180", 0),
        ("restrain-distance 2 3 10 1.0\nrestrainterm none", 0),
    ],
)
def test_restraints(tmp_path, lines, expected):
    assert 150 < abs(PHI) < 179
    assert terms_of(restrained(tmp_path, lines)) == pytest.approx({"restraint": expected} if expected else {})


@pytest.mark.parametrize("box", ["", "a-axis 50"])
def test_restraints_without_limits_hold_the_start(tmp_path, mixed_target, box):
    lines = "restrain-position -1 2\nrestrain-position 3\nrestrain-distance 1 4\nrestrain-angle 1 2 3\n"
    model = restrained(tmp_path, f"{lines}restrain-torsion 1 2 3 4\n{box}")
    system = model.createSystem()
    assert not any(isinstance(force, openmm.CMMotionRemover) for force in system.getForces())
    context = mixed_target.create_context(system, openmm.VerletIntegrator(0.001))
    context.setPositions(model.positions)
    assert np.abs(context.getState(forces=True).getForces(asNumpy=True)._value).max() < 0.05
    context.setPositions((POINTS + np.array([0, 0, 0.1])) / 10)
    assert context.getState(energy=True).getPotentialEnergy()._value == pytest.approx(3 * 4.184, rel=1e-4)


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ("restrain-distance 1 6", "there is no atom 6"),
        ("restrain-distance 1 1", "names an atom twice"),
        ("restrain-angle 1 2", "needs 3 atoms"),
        ("restrain-distance 1 2 10 3 2", "ends before it begins"),
        ("restrain-groups 1 2", "group 1 has no atom"),
        ("restrain-plane 3 1", "Begin with the axis"),
    ],
)
def test_bad_restraints(tmp_path, lines, message):
    with pytest.raises(TinkerFileError, match=f"test.key, line 2: .*{message}"):
        restrained(tmp_path, lines).createSystem()


#: Half the height of these cells, in Å.
SKEWED = {"octahedron": 7.5, "dodecahedron": 10.6, "beta 120": 13.0, "gamma 60": 13.0}


def two_atoms(tmp_path, offset, lines):
    key = f"restrainterm only\n{lines}\na-axis 30\ngroup 1 1\ngroup 2 2"
    return load_molecule(tmp_path, "CO", [[0, 0, 0], offset], [], key)


@pytest.mark.parametrize("cell", SKEWED)
@pytest.mark.parametrize(
    "line", ["restrain-distance 1 2 {} 0 {}", "restrain-groups 1 2 {} 0 {}", "restrain-position 2 0 0 0 {} {}"]
)
def test_a_restraint_takes_the_nearest_image_or_is_refused(tmp_path, line, cell):
    limit, axis = SKEWED[cell], np.eye(3)[1 if "gamma" in cell else 2]
    within = two_atoms(tmp_path, (limit - 0.1) * axis, f"{line.format(6, limit - 1.1)}\n{cell}")
    assert energy_of(within) == pytest.approx(6)
    for distance, k, high in [(limit + 0.1, 6, 1), (1, 6, limit - 0.9), (1, 0.03, 1), (1, -1, 1)]:
        lines = line.format(k, high)
        with pytest.raises(TinkerFileError, match=f"line 2: this restraint can reach .* only up to {limit} Å"):
            two_atoms(tmp_path, distance * axis, f"{lines}\n{cell}").createSystem()
        assert energy_of(two_atoms(tmp_path, distance * axis, lines)) == pytest.approx(k * max(0, distance - high) ** 2)
    assert energy_of(two_atoms(tmp_path, 14 * axis, f"{line.format(0, 1)}\n{cell}")) == 0


def test_a_frame_beyond_the_nearest_image_gets_a_warning(tmp_path):
    model = two_atoms(tmp_path, [0, 0, 3], "restrain-plane z 2\noctahedron")
    with open(tmp_path / "test.arc", "w") as file:
        for height in (1.0, 1.1):
            model.writeXyz(file, [[0, 0, 0], [0, 0, height]])
    frames = model.readFrames(tmp_path / "test.arc")
    next(frames)
    with pytest.warns(TinkerWarning, match="line 2: a frame of .*test.arc takes this restraint beyond half"):
        next(frames)


#: A water, and then a methyl group that is bonded to an oxygen.
POSITIONS = [
    [0, 0, 0],
    [1, 0, 0],
    [-0.3, 0.9, 0],
    [4, 0, 0],
    [5, 0, 0],
    [3.7, 1, 0],
    [3.7, -0.5, 0.9],
    [3.5, -0.6, -1.2],
]
RECORDS = """
nonbondterm none
bond 1 2 500 0.95\nbond 3 4 400 1.1\nbond 3 5 300 1.4
angle 2 1 2 50 105\nangle 4 3 4 40 108\nangle 4 3 5 40 110
"""
WATER = {(0, 1): 0.95, (0, 2): 0.95, (1, 2): 1.9 * math.sin(math.radians(52.5))}
METHYL = dict.fromkeys([(3, 4), (3, 5), (3, 6)], 1.1)
OH = {pair: WATER[pair] for pair in [(0, 1), (0, 2)]}


def mixture(tmp_path, lines):
    bonds = [(1, 2), (1, 3), (4, 5), (4, 6), (4, 7), (4, 8)]
    return load_molecule(tmp_path, "OHHCHHHO", POSITIONS, bonds, RECORDS + lines, types=[1, 2, 2, 3, 4, 4, 4, 5])


def constraints_of(system):
    rows = map(system.getConstraintParameters, range(system.getNumConstraints()))
    return {(first, second): length / unit.angstrom for first, second, length in rows}


@pytest.mark.parametrize(
    ("lines", "arguments", "expected"),
    [
        ("", {}, {}),
        ("rattle", {}, OH | METHYL),
        ("freeze WATER", {}, WATER),
        ("freeze triatomic\nfreeze diatomic", {}, WATER),
        ("freeze bonds", {}, OH | METHYL | {(3, 7): 1.4}),
        (
            "freeze-distance 4 8\nfreeze-distance 4 1\nfreeze-distance 2 3 1.5",
            {},
            {(3, 7): 1.4, (0, 3): 4, (1, 2): 1.5},
        ),
        ("freeze\nfreeze water", {"constraints": None}, WATER),
        ("freeze water", {"rigidWater": False, "constraints": app.HBonds}, OH | METHYL),
        ("", {"rigidWater": True}, WATER),
    ],
)
def test_constraints(tmp_path, lines, arguments, expected):
    assert constraints_of(mixture(tmp_path, lines).createSystem(**arguments)) == pytest.approx(expected)


def test_the_keys_constraints_keep_their_terms_and_the_callers_do_not(tmp_path):
    flexible = terms_of(mixture(tmp_path, ""))
    assert terms_of(mixture(tmp_path, "freeze angles")) == flexible
    assert terms_of(mixture(tmp_path, ""), constraints=app.AllBonds) == {"angle": flexible["angle"]}
    assert terms_of(mixture(tmp_path, ""), constraints=app.HAngles, flexibleConstraints=True) == flexible


@pytest.mark.parametrize(
    ("lines", "arguments", "in_water", "in_methyl"),
    [
        ("heavy-hydrogen", {}, 4, 15.035 / 4),
        ("heavy-hydrogen 2.5", {}, 2.5, 2.5),
        ("heavy-hydrogen", {"hydrogenMass": 3 * unit.amu}, 3, 3),
        ("freeze water", {"hydrogenMass": 3}, 1.008, 3),
    ],
)
def test_heavy_hydrogens(tmp_path, lines, arguments, in_water, in_methyl):
    system = mixture(tmp_path, lines).createSystem(**arguments)
    expected = [18.015 - 2 * in_water, in_water, in_water, 15.035 - 3 * in_methyl, *[in_methyl] * 3, 15.999]
    assert [system.getParticleMass(atom)._value for atom in range(8)] == pytest.approx(expected)


def test_the_fourth_site_of_rigid_water_follows_its_atoms(tmp_path):
    key = "nonbondterm none\nfreeze water\nbond 1 2 9 1.0\nbond 1 3 9 0.2\nangle 2 1 2 9 90"
    positions = [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0.3, 0.1, 0]]
    context = context_of(load_molecule(tmp_path, "OHHX", positions, [(1, 2), (1, 3), (1, 4)], key, types=[1, 2, 2, 3]))
    context.computeVirtualSites()
    site = context.getState(positions=True).getPositions(asNumpy=True)[3] / unit.angstrom
    assert site == pytest.approx(0.2 * np.sqrt([0.5, 0.5, 0]))


def test_group_molecule_makes_small_molecules_rigid_and_is_refused_for_others(tmp_path):
    with pytest.warns(TinkerWarning, match="only the terms between molecules"):
        model = load_molecule(tmp_path, "NN", POINTS[1:3], [(1, 2)], "bondterm only\nbond 1 2 9 1\ngroup-molecule")
        assert (energy_of(model), constraints_of(model.createSystem())) == (0, pytest.approx({(0, 1): 1.5}))
    with pytest.raises(TinkerFileError, match="group-molecule is supported only"):
        mixture(tmp_path, "group-molecule").createSystem()
