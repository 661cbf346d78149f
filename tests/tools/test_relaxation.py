"""openmmpolar.relax()"""

import copy

import numpy as np
import openmm
import pytest
from openmm import app, unit

import openmmpolar
from support import amoeba

WATERS = 27


def build(periodic=False, rigid=False):
    """Waters on a lattice, as a System and positions."""
    molecule = [(0, 0, 0), (0.0957, 0, 0), (-0.024, 0.0927, 0)]
    positions = np.concatenate([0.33 * np.array(corner) + molecule for corner in np.ndindex(3, 3, 3)])
    topology = amoeba.water_topology(WATERS, 1.5)
    method = app.PME if periodic else app.NoCutoff
    system = amoeba.force_field().createSystem(
        topology, nonbondedMethod=method, nonbondedCutoff=0.7, vdwCutoff=0.7, ewaldErrorTolerance=1e-3, rigidWater=rigid
    )
    openmmpolar.accelerate(system)
    return system, positions


def create_context(system, positions, target):
    context = target.create_context(system, openmm.LangevinMiddleIntegrator(300, 1, 0.001))
    context.setPositions(positions)
    return context


def positions_of(context):
    return np.array(context.getState(positions=True).getPositions(asNumpy=True))


def assert_dynamics_runs(context):
    context.getIntegrator().step(30)
    kinetic = context.getState(energy=True).getKineticEnergy()
    assert kinetic / (4.5 * WATERS * unit.MOLAR_GAS_CONSTANT_R) < 300 * unit.kelvin


def add_clashes(positions):
    positions[3:6] = positions[0:3]  # two molecules at one place
    positions[7:9] = positions[6]  # a molecule in one point
    positions[11] = 2 * positions[9] - positions[10]  # a straight molecule
    positions[14] = positions[13]  # two frame atoms at one point
    positions[18:21] += positions[16] - positions[18] + (0.005, 0, 0)  # an oxygen next to another's hydrogen


@pytest.mark.parametrize("rigid", [False, pytest.param(True, marks=pytest.mark.exhaustive)], ids=["flexible", "rigid"])
@pytest.mark.minimizes
def test_dynamics_runs_after_clashes(mixed_target, rigid):
    system, positions = build(rigid=rigid)
    add_clashes(positions)
    context = create_context(system, positions, mixed_target)
    with pytest.raises(openmm.OpenMMException):
        context.getState(energy=True)
    openmmpolar.relax(context, maxIterations=30)

    relaxed = positions_of(context)
    assert system.getNumConstraints() == (3 * WATERS if rigid else 0)
    for first, second, length in map(system.getConstraintParameters, range(system.getNumConstraints())):
        distance = np.linalg.norm(relaxed[first] - relaxed[second])
        assert distance == pytest.approx(length.value_in_unit(unit.nanometer), rel=1e-4)
    assert_dynamics_runs(context)


@pytest.mark.exhaustive
@pytest.mark.minimizes
def test_a_clash_across_the_current_box(mixed_target):
    system, positions = build(periodic=True)
    positions[3:6] = positions[0:3] + np.array([1.8, 0, 0])
    context = create_context(system, positions, mixed_target)
    context.setPeriodicBoxVectors((1.8, 0, 0), (0, 1.5, 0), (0, 0, 1.5))
    openmmpolar.relax(context, maxIterations=10)
    relaxed = positions_of(context)
    assert np.linalg.norm(relaxed[3] - relaxed[0] - (1.8, 0, 0)) > 0.22


@pytest.mark.exhaustive
@pytest.mark.minimizes
def test_only_movable_positions_change(mixed_target):
    system, positions = build()
    add_clashes(positions)
    for atom in range(3):
        system.setParticleMass(atom, 0)
    # The last hydrogen becomes a virtual site.
    last = 3 * WATERS - 1
    system.setParticleMass(last, 0)
    system.setVirtualSite(
        last,
        openmm.LocalCoordinatesSite(
            [last - 2, last - 1, last - 5], [1, 0, 0], [-1, 1, 0], [-1, 0, 1], openmm.Vec3(-0.024, 0.0927, 0)
        ),
    )
    spring = openmm.CustomBondForce("stiffness*(r-0.4)^2")
    spring.addGlobalParameter("stiffness", 1.0)
    spring.addBond(30, 33)
    system.addForce(spring)
    before = copy.deepcopy(system)
    context = create_context(system, positions, mixed_target)
    context.setParameter("stiffness", 7.0)
    context.setVelocities(np.full_like(positions, 0.125))
    start = context.getState(positions=True, velocities=True, parameters=True)
    openmmpolar.relax(context, maxIterations=30)

    end = context.getState(velocities=True, parameters=True)
    assert openmm.XmlSerializer.serialize(system) == openmm.XmlSerializer.serialize(before)
    assert dict(end.getParameters()) == dict(start.getParameters())
    assert (end.getVelocities(), end.getTime()) == (start.getVelocities(), start.getTime())
    relaxed = positions_of(context)
    np.testing.assert_allclose(relaxed[:3], positions[:3], atol=1e-7, rtol=0)
    assert np.linalg.norm(relaxed[last] - relaxed[last - 2]) == pytest.approx(np.hypot(0.024, 0.0927), rel=1e-5)
    assert_dynamics_runs(context)


@pytest.mark.exhaustive
@pytest.mark.minimizes
def test_fixed_atoms_that_overlap_are_reported_and_nothing_moves(mixed_target):
    system, positions = build()
    positions[3] = positions[0]
    for atom in (0, 3):
        system.setParticleMass(atom, 0)
    context = create_context(system, positions, mixed_target)
    before = positions_of(context)
    with pytest.raises(openmm.OpenMMException, match=r"no usable structure.*\b0\b.*\b3\b"):
        openmmpolar.relax(context, maxIterations=5)
    assert (positions_of(context) == before).all()


def test_bad_input():
    system, positions = build()
    positions[5, 1] = np.nan
    context = openmm.Context(system, openmm.VerletIntegrator(0.001), openmm.Platform.getPlatformByName("Reference"))
    context.setPositions(positions)
    with pytest.raises(openmm.OpenMMException, match="particle 5"):
        openmmpolar.relax(context)
    with pytest.raises(openmm.OpenMMException, match="maxIterations is 0"):
        openmmpolar.relax(context, maxIterations=0)


def test_positions_that_were_never_set_are_not_invented(mixed_target):
    system, _ = build()
    context = mixed_target.create_context(system, openmm.VerletIntegrator(0.001))
    for call in (lambda: openmmpolar.relax(context), lambda: context.getState(energy=True)):
        with pytest.raises(openmm.OpenMMException, match=r"^Particle positions have not been set"):
            call()
