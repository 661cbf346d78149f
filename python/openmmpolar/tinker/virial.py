"""The internal virial of a whole System, by Tinker's conventions."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
import openmm
from openmm import unit

from .._core.bindings import GeneralizedKirkwoodForce, PolarizableMultipoleForce
from .._util.arrays import Array, nearest_image
from .building import multipoles, restraints
from .units import ANGSTROM, COULOMB, KCAL

_WITHOUT_ENERGY = (
    openmm.CMMotionRemover,
    openmm.AndersenThermostat,
    openmm.MonteCarloBarostat,
    openmm.MonteCarloAnisotropicBarostat,
    openmm.MonteCarloMembraneBarostat,
    openmm.MonteCarloFlexibleBarostat,
)


def getInternalVirial(context: openmm.Context) -> unit.Quantity:
    """Gets the tensor that Tinker prints as the internal virial, the sum of r dE/dr, as a 3 x 3 array in kJ/mol.

    It covers the plugin's forces and the key's restraints, and raises a ValueError for implicit solvent and for any
    other force that has an energy. Its sign is opposite to that of the forces' getVirial(). Like Tinker's, it is
    symmetric, and leaves out the neutralizing background of a charged cell.
    """
    if not isinstance(context, openmm.Context):
        raise TypeError(f"getInternalVirial needs a Context, but got a {type(context).__name__}.")
    forces = context.getSystem().getForces()
    if any(isinstance(force, GeneralizedKirkwoodForce) for force in forces):
        raise ValueError("getInternalVirial: the plugin has no virial for implicit solvent.")
    total = sum((_virial_of(force, context) for force in forces), np.zeros((3, 3)))
    return unit.Quantity((total + total.T) / 2, unit.kilojoule_per_mole)


def _virial_of(force: Any, context: openmm.Context) -> Array:
    """In kJ/mol, with Tinker's sign."""
    if isinstance(force, _WITHOUT_ENERGY):
        return np.zeros((3, 3))
    if hasattr(force, "getVirial"):
        virial: Array = -force.getVirial(context, asNumpy=True).value_in_unit(unit.kilojoule_per_mole)
        # An energy E that goes with 1/V has added -E to each diagonal element.
        return virial + _background_energy(force, context) * np.eye(3)
    if multipoles.is_removal(force):
        # This gives the inner Context the present positions, box and parameters.
        force.getCollectiveVariableValues(context)
        inner = force.getInnerContext(context)
        return -_virial_of(inner.getSystem().getForce(0), inner)
    if restraints.is_restraint(force):
        return _restraint_virial(force, context)
    raise ValueError(
        f"getInternalVirial: the {type(force).__name__} named {force.getName()!r} has no virial. Only the plugin's "
        "forces and the key's restraints have one. Use a Context without that force."
    )


def _background_energy(force: openmm.Force, context: openmm.Context) -> float:
    """-k pi Q^2 / (2 V alpha^2) in kJ/mol, for an Ewald sum of a cell with the charge Q."""
    if not isinstance(force, PolarizableMultipoleForce) or force.getNonbondedMethod() != force.PME:
        return 0.0
    charge, alpha = force.getSystemMultipoleMoments(context)[0], force.getPMEParametersInContext(context)[0]
    volume = context.getState().getPeriodicBoxVolume().value_in_unit(unit.nanometer**3)
    return float(-COULOMB * KCAL * ANGSTROM * math.pi * charge**2 / (2 * volume * alpha**2))


def _restraint_virial(force: Any, context: openmm.Context) -> Array:
    """The sum of r dE/dr over a copy of the force in which each term has particles of its own.

    Each r is then measured from within its term, to the image that the term takes.
    """
    state, system, copy = context.getState(positions=True), openmm.System(), openmm.XmlSerializer.clone(force)
    positions = state.getPositions(asNumpy=True).value_in_unit(unit.nanometer)
    box = state.getPeriodicBoxVectors(asNumpy=True).value_in_unit(unit.nanometer)

    def to_image(vectors: Array) -> Array:
        return nearest_image(vectors, box) if force.usesPeriodicBoundaryConditions() else vectors

    if isinstance(force, openmm.CustomExternalForce):
        points, offsets = _separate_anchored(copy, positions)
        arms = to_image(offsets)
    else:
        if isinstance(force, openmm.CustomCentroidBondForce):
            copy, positions = _to_bonds_of_centers(force, positions, context.getSystem())
        chains = _separate_bonded(copy, positions)
        points = arms = np.cumsum(to_image(np.diff(chains, axis=1, prepend=chains[:, :1])), axis=1).reshape(-1, 3)
    for _ in points:
        system.addParticle(1.0)
    system.setDefaultPeriodicBoxVectors(*box)
    system.addForce(copy)
    apart = openmm.Context(system, openmm.VerletIntegrator(0.001), openmm.Platform.getPlatformByName("Reference"))
    apart.setPositions(points)
    forces = apart.getState(forces=True).getForces(asNumpy=True)
    virial: Array = -arms.T @ forces.value_in_unit(unit.kilojoule_per_mole / unit.nanometer)
    return virial


def _separate_anchored(force: openmm.CustomExternalForce, positions: Array) -> tuple[Array, Array]:
    """Gives each term a particle. Returns their positions, and their offsets from the anchors on the held axes."""
    atoms, rows = zip(*map(force.getParticleParameters, range(force.getNumParticles())), strict=True)
    for index, row in enumerate(rows):
        force.setParticleParameters(index, index, row)
    points, (anchors, axes) = positions[list(atoms)], np.hsplit(np.array(rows)[:, -6:], 2)
    return points, axes * (points - anchors)


def _separate_bonded(force: Any, positions: Array) -> Array:
    """Gives each term its own particles, and returns their positions by term."""
    term, chains = restraints.term_of(type(force)), []
    for index in range(getattr(force, f"getNum{term}s")()):
        *atoms, row = getattr(force, f"get{term}Parameters")(index)
        getattr(force, f"set{term}Parameters")(index, *range(index * len(atoms), (index + 1) * len(atoms)), row)
        chains.append(positions[atoms])
    return np.array(chains)


def _to_bonds_of_centers(
    force: openmm.CustomCentroidBondForce, positions: Array, system: openmm.System
) -> tuple[openmm.CustomBondForce, Array]:
    """The same restraints between particles at the groups' centers of mass, and the positions of those."""
    bonds, centers = restraints.create_force(openmm.CustomBondForce, force.usesPeriodicBoundaryConditions()), []
    for atoms, weights in map(force.getGroupParameters, range(force.getNumGroups())):
        masses = weights or [system.getParticleMass(atom).value_in_unit(unit.dalton) for atom in atoms]
        centers.append(np.average(positions[list(atoms)], 0, masses))
    for groups, row in map(force.getBondParameters, range(force.getNumBonds())):
        bonds.addBond(*groups, row)
    return bonds, np.array(centers)
