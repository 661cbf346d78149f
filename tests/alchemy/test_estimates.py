"""The restraints' free energy and the estimators, where the answer is known."""

import math

import numpy as np
import openmm
import pytest
from alchemy_cases import THERMAL_ENERGY
from openmm import app
from scipy import signal
from scipy.spatial.transform import Rotation

from openmmpolar.alchemy import analysis, boresch, estimators, schedules

RECEPTOR = np.array([[0.0, 0.15, 0.1], [0, 0, 0], [0.15, 0, 0]])
LIGAND = np.array([[0.0, 0, 0], [0.14, 0, 0.02], [0.18, 0.13, 0]])
SITE = np.array([0.3, -0.4, 0.2])


def choose(size, strength):
    topology = app.Topology()
    residue = topology.addResidue("UNL", topology.addChain())
    atoms = [topology.addAtom("C", app.element.carbon, residue) for _ in range(3 + size)]
    for first in (0, 1, *range(3, 2 + size)):
        topology.addBond(atoms[first], atoms[first + 1])
    positions = np.concatenate([RECEPTOR, SITE + LIGAND[:size]])
    return boresch.choose(topology, range(3, 3 + size), positions[None], 9 * np.eye(3)[None], strength)


@pytest.mark.parametrize("size", [1, 2, 3])
def test_the_confinement_is_the_integral_over_the_ligands_poses(size):
    """The force itself is evaluated at random places and orientations, so no Jacobian enters."""
    restraints, count, reach = choose(size, 0.02), 30_000, 1.2
    system = openmm.System()
    for _ in range(3 + size):
        system.addParticle(1.0)
    system.setDefaultPeriodicBoxVectors(*9 * np.eye(3))
    system.addForce(restraints.create_force())
    context = openmm.Context(system, openmm.VerletIntegrator(0.001), openmm.Platform.getPlatformByName("Reference"))
    context.setParameter("lambda_restraints", 1)
    rng = np.random.default_rng(size)
    places, turns = rng.uniform(-reach, reach, (count, 1, 3)), Rotation.random(count, rng).as_matrix()
    poses = np.concatenate([np.tile(RECEPTOR, (count, 1, 1)), places + LIGAND[:size] @ turns], axis=1)
    weights = np.empty(count)
    for n, pose in enumerate(poses):
        context.setPositions(pose)
        weights[n] = math.exp(-context.getState(energy=True).getPotentialEnergy()._value / THERMAL_ENERGY)
    error = weights.std() / weights.mean() / math.sqrt(count)
    assert error < 0.03
    expected = math.log(1.66054 / ((2 * reach) ** 3 * weights.mean()))
    assert restraints.confinement(THERMAL_ENERGY) / THERMAL_ENERGY == pytest.approx(expected, abs=3 * error)


def test_stiff_restraints_have_boreschs_formula():
    restraints = choose(3, 1000)
    r, theta_a, _, theta_b, *_ = restraints.values
    ratio = 8 * math.pi**2 * 1.66054 * math.sqrt(math.prod(restraints.constants))
    ratio /= r**2 * math.sin(theta_a) * math.sin(theta_b) * (2 * math.pi * THERMAL_ENERGY) ** 3
    assert restraints.confinement(THERMAL_ENERGY) == pytest.approx(THERMAL_ENERGY * math.log(ratio), abs=1e-3)


def linear_response(states, depth, memory, drift=0.0, samples=400):
    """Windows of U = kT x^2 / 2 + lambda c x, whose free energy is -depth lambda^2, with correlated samples."""
    rng, coupling = np.random.default_rng(0), math.sqrt(2 * depth * THERMAL_ENERGY)
    lambdas, derivatives, energies = np.array(states)[:, 0], [], []
    for value in lambdas:
        noise = signal.lfilter([math.sqrt(1 - memory**2)], [1, -memory], rng.normal(size=samples + 50))[50:]
        x = noise - value * coupling / THERMAL_ENERGY + drift * (np.arange(samples) > samples / 2)
        derivatives.append(np.outer(coupling * x, [1, 0, 0]))
        energies.append(THERMAL_ENERGY * x[:, None] ** 2 / 2 + np.outer(coupling * x, lambdas))
    return estimators.analyze_leg(states, derivatives, energies, THERMAL_ENERGY), coupling


def test_both_estimates_find_the_free_energy_and_allow_for_correlation():
    states = schedules.in_gas(schedules.decoupling(None, 1), annihilate=False)
    leg, coupling = linear_response(states, 380, 0.7)
    error = coupling * math.sqrt(1.7 / 0.3 / 400 / 12)
    for estimate in (leg.integration, leg.mbar):
        assert estimate.value == pytest.approx(380, abs=3 * error)
        assert estimate.error == pytest.approx(error, rel=0.25)
    assert not list(analysis._doubts("test", leg))


def test_poor_overlap_and_a_drift_get_warnings():
    states = [schedules.State(value, 1) for value in (1, 0.5, 0)]
    assert "overlap by only" in " ".join(analysis._doubts("test", linear_response(states, 200, 0)[0]))
    assert "two halves of the run disagree" in " ".join(analysis._doubts("test", linear_response(states, 5, 0, 1)[0]))


def test_the_default_windows_integrate_a_restraint_and_a_cubic():
    states = schedules.with_restraints(schedules.decoupling(None, 0), None)
    weights, (electrostatics, sterics, restraints) = estimators.integration_weights(states), np.array(states).T
    assert weights[:, 0] @ electrostatics**3 == pytest.approx(-1 / 4)
    assert weights[:, 1] @ sterics**4 == pytest.approx(-1 / 5, abs=1e-3)
    # A repulsion that comes on late, as between the atoms of a ligand in the gas.
    assert weights[:, 1] @ sterics**8 == pytest.approx(-1 / 9, rel=3e-3)
    # A harmonic well whose stiffness grows twentyfold.
    assert weights[:, 2] @ (19 / (1 + 19 * restraints)) == pytest.approx(math.log(20), rel=0.01)


def test_a_wide_first_gap_does_not_magnify_noise():
    states = [schedules.State(0, value) for value in (1, 0.7, 0.65, 0.6, 0.55, 0.5, 0.3, 0)]
    assert np.linalg.norm(estimators.integration_weights(states)[:, 1]) < 1


@pytest.mark.parametrize(
    ("lambdas", "message"),
    [
        ([1, 0.5, 0], "must be pairs"),
        ([(1, 1), (0, 0)], r"must hold \(1, 1\), \(0, 1\) and \(0, 0\)"),
        ([(1, 1), (0.5, 0.5), (0, 1), (0, 0)], "charges could collapse"),
        ([(1, 1), (0, 1.5)], "from 0 to 1"),
    ],
)
def test_bad_schedules(lambdas, message):
    with pytest.raises(ValueError, match=message):
        schedules.decoupling(lambdas, 0)
