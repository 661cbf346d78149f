"""Each type of term against finite differences and invariances, and at its singular geometries."""

import functools

import numpy as np
import openmm
import pytest
from valence_cases import (
    BRANCHED,
    TERMS,
    VALENCE,
    grid_of,
    made_up_force,
    made_up_run,
    surface,
    system_of,
    term_energies,
    valence_of,
)

from openmmpolar import ValenceForce
from support.cases import Run, as_array
from support.checks import assert_close, assert_same
from support.oracles import numerical_forces, numerical_virial
from support.synthetic import random_rotation
from support.targets import REFERENCE

# The ends of a torsion are more than half of these boxes apart.
BOXES = {"cubic": 0.625 * np.eye(3), "triclinic": np.array([[0.625, 0, 0], [0.25, 0.6875, 0], [-0.25, 0.3125, 0.75]])}


def virial(run):
    return as_array(valence_of(run.system).getVirial(run.context, asNumpy=True))


@functools.cache
def finite_differences(name):
    run = made_up_run(REFERENCE, [name])
    strain = numerical_virial(run, VALENCE)
    run.energy = functools.partial(run.energy, VALENCE)
    return run.energy(), numerical_forces(run, BRANCHED), strain


@pytest.mark.exhaustive
@pytest.mark.parametrize("name", TERMS)
def test_term_has_the_forces_and_virial_of_its_energy(target, name):
    energy, forces, strain = finite_differences(name)
    run = made_up_run(target, [name])
    result = run.evaluate(VALENCE)
    assert abs(energy) > 0.1
    # One term alone has no others to hide the rounding of its small stretch.
    tolerance = max(3 * target.tolerance, 1e-6)
    assert_close(result.energy, energy, tolerance, "energy")
    assert_close(result.forces, forces, tolerance, "forces")
    assert_close(virial(run), strain, tolerance, "virial")
    assert [value for value in term_energies(run).values() if value != 0] == [pytest.approx(energy, rel=tolerance)]


@pytest.mark.representative
def test_all_terms_together(target):
    energy, forces, strain = map(sum, zip(*map(finite_differences, TERMS), strict=True))
    run = made_up_run(target)
    assert_close(virial(run), strain, target.tolerance, "virial")
    assert_close(sum(term_energies(run).values()), energy, target.tolerance, "terms")
    assert_close(run.energy(VALENCE), energy, target.tolerance, "energy")
    assert_close(run.evaluate(VALENCE).forces, forces, target.tolerance, "forces")
    assert run.energy({1}) == 0
    turn = random_rotation(np.random.default_rng(0))
    assert_close(run.move(BRANCHED @ turn + 1).evaluate(VALENCE).forces, forces @ turn, 3 * target.tolerance, "turned")


@pytest.mark.exhaustive
@pytest.mark.parametrize("shape", [pytest.param("cubic", marks=pytest.mark.exhaustive), "triclinic"])
def test_molecule_may_be_bonded_across_the_box(target, shape):
    whole = made_up_run(REFERENCE)
    force, box = made_up_force(), BOXES[shape]
    force.setUsesPeriodicBoundaryConditions(True)
    system = system_of(len(BRANCHED), force)
    system.setDefaultPeriodicBoxVectors(*2 * box)
    run, rng = Run(system, BRANCHED, target), np.random.default_rng(0)
    assert system.usesPeriodicBoundaryConditions()
    for _ in range(3):
        run.move(BRANCHED + rng.integers(-1, 2, BRANCHED.shape) @ box, box)
        assert_same(run.evaluate(VALENCE), whole.evaluate(VALENCE), 3 * target.tolerance)
        assert_close(virial(run), virial(whole), 3 * target.tolerance, "virial")


def test_box_has_no_effect_without_the_flag(mixed_target):
    system = system_of(len(BRANCHED), made_up_force())
    system.setDefaultPeriodicBoxVectors(*0.2 * np.eye(3))
    result = Run(system, BRANCHED, mixed_target).evaluate(VALENCE)
    assert_same(result, made_up_run(REFERENCE).evaluate(VALENCE), mixed_target.tolerance)


def test_mirror_image_has_the_same_energy_only_with_a_chirality_particle():
    run = made_up_run(REFERENCE, ["TorsionTorsion"])
    assert_close(run.energy(VALENCE), run.move(-BRANCHED).energy(VALENCE), 1e-12)
    valence_of(run.system).setTermParameters(ValenceForce.TorsionTorsion, 0, [0, 1, 2, 3, 4, -1], [1])
    run.context.reinitialize(preserveState=True)
    assert abs(run.energy(VALENCE) - run.move(BRANCHED).energy(VALENCE)) > 1


def test_fourier_and_wilson_angles_against_their_formulas():
    def direction(vector):
        return vector / np.linalg.norm(vector)

    (a, b, c), (periodicity, phase, k) = TERMS["FourierAngle"]
    theta = np.arccos(direction(BRANCHED[a] - BRANCHED[b]) @ direction(BRANCHED[c] - BRANCHED[b]))
    expected = {"angle": k * (1 + np.cos(periodicity * theta - phase))}
    (a, b, c, d), (k, *series) = TERMS["WilsonOutOfPlaneBend"]
    arms = BRANCHED - BRANCHED[b]
    chi = abs(np.arcsin(direction(np.cross(arms[a], arms[c])) @ direction(arms[d])))
    expected["opbend"] = k * chi**2 * np.polynomial.Polynomial([1, *series])(chi)
    run = made_up_run(REFERENCE, ["FourierAngle", "WilsonOutOfPlaneBend"])
    for positions in (BRANCHED, -BRANCHED):
        energies = term_energies(run.move(positions))
        assert {key: value for key, value in energies.items() if value != 0} == pytest.approx(expected, rel=1e-10)


def eighths(*points):
    """Positions that single precision holds exactly."""
    return np.array(points, dtype=float) / 8


HARMONIC = [100.0, 0, 0, 0, 0]
TINY = 2.0**-23  # a sine below the limit of a plane
ON_A_LINE = eighths([0, 0, 0], [1, 0, 0], [2, 0, 0], [2, 1, 0])
NO_PLANE = eighths([1, 0, 0], [0, 0, 1], [-1, TINY, 0], [2, 0, 0])  # and a right angle at particle 2
PLANAR = eighths([1, 0, 0], [0, 0, 0], [0, 1, 0], [-1, -1, 0])
TRANS = eighths([0, 0, 0], [1, 1, 0], [2, 0, 0], [3, 1, 0], [4, 0, 0])
#: Each entry has the type, the parameters, the positions, the energy, and the forces where no gradient tells them.
SINGULAR = {
    "bond of no length": ("Bond", [0.1, 1e3, 0, 0], np.zeros((2, 3)), 10.0, 0),
    "straight angle": ("Angle", [2.0, *HARMONIC], ON_A_LINE[:3], 100 * (np.pi - 2) ** 2, 0),
    "straight angle at its minimum": ("Angle", [np.pi, *HARMONIC], ON_A_LINE[:3], 0.0, None),
    "folded angle": ("Angle", [2.0, *HARMONIC], ON_A_LINE[[1, 0, 2]], 400.0, 0),
    "angle without an arm": ("Angle", [2.0, *HARMONIC], eighths([0, 0, 0], [0, 0, 0], [-1, -1, -1]), 400.0, 0),
    "nearly straight angle": (
        "Angle",
        [np.pi - 1, *HARMONIC],
        eighths([-1, 0, 0], [0, 0, 0], [1, 2.0**-30, 0]),
        100.0,
        [[0, 1600, 0], [0, -3200, 0], [0, 1600, 0]],
    ),
    "straight Fourier angle": ("FourierAngle", [1.5, 1.0, 5.0], ON_A_LINE[:3], 5 * (1 + np.cos(1.5 * np.pi - 1)), 0),
    "planar center of Wilson": ("WilsonOutOfPlaneBend", HARMONIC, PLANAR, 0.0, None),
    "out of no plane of Wilson": ("WilsonOutOfPlaneBend", HARMONIC, ON_A_LINE, 0.0, 0),
    "straight stretch-bend": (
        "StretchBend",
        [0.1, 0.1, np.pi - 1, 40, 80],
        ON_A_LINE[:3],
        3.0,
        [[40, 0, 0], [40, 0, 0], [-80, 0, 0]],
    ),
    "planar center": ("OutOfPlaneBend", HARMONIC, PLANAR, 0.0, None),
    "out of no plane": ("OutOfPlaneBend", HARMONIC, NO_PLANE, 0.0, 0),
    "center on particle 4": ("OutOfPlaneBend", HARMONIC, eighths([1, 0, 0], [0, 0, 0], [0, 1, 0], [0, 0, 0]), 0.0, 0),
    "in no plane": (
        "InPlaneAngle",
        [np.pi / 2 - 1, *HARMONIC],
        NO_PLANE,
        100.0,
        [[-800, 0, -800], [0, 0, 1600], [800, 0, -800], [0, 0, 0]],
    ),
    "straight torsion": ("Torsion", [2, 1.0, 5.0], ON_A_LINE, 5 * (1 + np.cos(1)), 0),
    "torsion without an axis": ("Torsion", [2, 1.0, 5.0], ON_A_LINE[[0, 1, 1, 3]], 5 * (1 + np.cos(1)), 0),
    "trans torsion": ("Torsion", [1, 1.0, 5.0], TRANS[:4], 5 * (1 - np.cos(1)), None),
    "straight stretch-torsion": (
        "StretchTorsion",
        [100, *[0] * 8, 0.1, 0.1, 0.1, 0, 0, 0],
        ON_A_LINE,
        5.0,
        [[200, 0, 0], [-200, 0, 0], [0, 0, 0], [0, 0, 0]],
    ),
    "straight angle-torsion": ("AngleTorsion", [3, *[0] * 5, np.pi - 1, 2, 0, 0, 0], ON_A_LINE, 6.0, 0),
    "pi-torsion without a plane": (
        "PiTorsion",
        [20.0],
        eighths([-1, 1, 0], [3, -1, 0], [0, 0, 0], [1, 0, 0], [2, 1, 1], [2, -1, 0]),
        0.0,
        0,
    ),
    "straight torsion-torsion": ("TorsionTorsion", [0], eighths(*([i, 0, 0] for i in range(5))), surface(0, 0)[0], 0),
    "trans torsion-torsion": ("TorsionTorsion", [1], TRANS, -1.0, None),
}


def periodic_grid():
    """The energy cos(phi) + sin(psi), which is the same at both ends."""
    nodes = np.linspace(-np.pi, np.pi, 25)
    return 25, np.ravel([[np.cos(a) + np.sin(b), -np.sin(a), np.cos(b), 0] for a in nodes for b in nodes])


def singular_run(target, names):
    force, start = ValenceForce(), 0
    force.addTorsionGrid(*grid_of(5))
    force.addTorsionGrid(*periodic_grid())
    for kind, parameters, positions, *_ in map(SINGULAR.get, names):
        particles = [*range(start, start + len(positions)), *[-1] * (kind == "TorsionTorsion")]
        force.addTerm(getattr(force, kind), particles, parameters)
        start += len(positions)
    return Run(system_of(start, force), np.concatenate([SINGULAR[name][2] for name in names]), target)


@pytest.mark.representative
def test_singular_geometries(target):
    run = singular_run(target, SINGULAR)
    result, start = run.evaluate(VALENCE), 0
    assert_close(result.energy, sum(entry[3] for entry in SINGULAR.values()), target.tolerance)
    assert np.isfinite(virial(run)).all()
    for name, (_, _, positions, energy, forces) in SINGULAR.items():
        alone = singular_run(REFERENCE, [name])
        alone.energy = functools.partial(alone.energy, VALENCE)
        assert alone.energy() == pytest.approx(energy, abs=1e-6), name
        expected = numerical_forces(alone, positions) if forces is None else np.broadcast_to(forces, positions.shape)
        actual = result.forces[start : start + len(positions)]
        assert actual == pytest.approx(expected, rel=target.tolerance, abs=2e-3), name
        start += len(positions)


@pytest.mark.parametrize("bad", [np.nan, np.inf])
def test_position_that_is_not_finite_is_an_error(mixed_target, bad):
    run, positions = made_up_run(mixed_target), BRANCHED.copy()
    expected = run.evaluate(VALENCE)
    positions[2, 1] = bad
    run.move(positions)
    for query in (functools.partial(run.evaluate, VALENCE), lambda: virial(run), lambda: term_energies(run)):
        with pytest.raises(openmm.OpenMMException, match="NaN"):
            query()
    assert_same(run.move(BRANCHED).evaluate(VALENCE), expected, mixed_target.tolerance)


def test_force_beyond_the_limit_is_an_error_but_its_energy_is_not(mixed_target):
    run, positions = made_up_run(mixed_target, ["Bond"]), BRANCHED.copy()
    positions[0] = positions[1] + [10.14, 0, 0]
    assert_close(run.move(positions).energy(VALENCE), 5e4 * 100 * (1 - 255 + 37900), 10 * mixed_target.tolerance)
    with pytest.raises(openmm.OpenMMException, match=r"ValenceForce: overflow: the force on particle [01] "):
        run.evaluate(VALENCE)
