"""Gives a ligand the Context parameters that couple it to its surroundings."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import openmm
from openmm import app

from .._core import arguments, force_objects
from .._core.bindings import BufferedVdwForce, PolarizableMultipoleForce, accelerate

ELECTROSTATICS, STERICS, RESTRAINTS = "lambda_electrostatics", "lambda_sterics", "lambda_restraints"
#: The ligand would go on interacting through these.
_UNSCALED = (
    *(openmm.NonbondedForce, openmm.CustomNonbondedForce, openmm.CustomGBForce, openmm.GBSAOBCForce),
    *(openmm.AmoebaGeneralizedKirkwoodForce, openmm.AmoebaWcaDispersionForce, openmm.HippoNonbondedForce),
)


def to_indices(ligand: Iterable[Any], count: int) -> list[int]:
    """The sorted indices of some Atoms or indices, in a System of so many particles."""
    if isinstance(ligand, app.topology.Residue | app.topology.Chain):
        ligand = ligand.atoms()
    if isinstance(ligand, str | bytes) or not isinstance(ligand, Iterable):
        raise TypeError(f"ligand must be a list of indices or Atoms, not {ligand!r}.")
    atoms = {a.index if isinstance(a, app.topology.Atom) else arguments.to_int(a, "ligand", "1") for a in ligand}
    if not atoms:
        raise ValueError("The ligand has no atoms. Give their indices, or the Atoms.")
    for atom in (min(atoms), max(atoms)):
        if not 0 <= atom < count:
            raise ValueError(f"The ligand has the atom {atom}, but indices run from 0 to {count - 1}.")
    return sorted(atoms)


def makeAlchemical(system: openmm.System, ligand: Iterable[Any], annihilate: bool = False) -> None:
    """Gives a ligand the Context parameters lambda_electrostatics and lambda_sterics, with their derivatives.

    Both are 1 in a new Context, and act as Tinker's ele-lambda and vdw-lambda do. The first multiplies the ligand's
    multipoles and polarizabilities. The second softens its van der Waals energy with other atoms, and scales its share
    of the long-range correction. Take lambda_electrostatics to 0 before lowering lambda_sterics.

    Parameters
    ----------
    system
        A System with AMOEBA's forces. OpenMM's own are converted, as by accelerate().
    ligand
        Indices or Atoms.
    annihilate
        Whether lambda_sterics also acts within the ligand.
    """
    atoms = to_indices(ligand, system.getNumParticles())
    annihilate = arguments.to_bool(annihilate, "annihilate", "1")
    for force in system.getForces():
        if isinstance(force, (*_UNSCALED, openmm.CustomCVForce, openmm.ATMForce)) and _may_couple(force):
            raise ValueError(
                f"makeAlchemical cannot scale the System's {type(force).__name__}. It serves only AMOEBA's "
                "multipoles and van der Waals, in explicit solvent or a vacuum."
            )
    if any(type(force) in (openmm.AmoebaMultipoleForce, openmm.AmoebaVdwForce) for force in system.getForces()):
        accelerate(system)
    multipoles = [force for force in system.getForces() if isinstance(force, PolarizableMultipoleForce)]
    vdw = [force for force in system.getForces() if isinstance(force, BufferedVdwForce)]
    if not multipoles or not vdw:
        raise ValueError("makeAlchemical needs a System with AMOEBA's multipoles and its van der Waals force.")
    # Nothing changes until all has been checked.
    for force in vdw:
        if force.getPotentialFunction() != force.Buffered147:
            raise ValueError("makeAlchemical needs the buffered 14-7 potential, since Lennard-Jones has no soft core.")
        if force.getAlchemicalMethod() != force._None:
            _require_same(atoms, [i for i in range(force.getNumParticles()) if force.getParticleParameters(i)[4]])
    for force in multipoles:
        for particles, *names in map(force.getParticleScalingParameters, range(force.getNumParticleScalings())):
            if ELECTROSTATICS in names:
                _require_same(atoms, particles)
    for force in multipoles:
        _scale_multipoles(force, atoms)
    for force in vdw:
        _soften(force, set(atoms), annihilate)


def _may_couple(force: openmm.Force) -> bool:
    """Whether a force is, or holds, a nonbonded one."""
    nonbonded = (*_UNSCALED, openmm.AmoebaMultipoleForce, openmm.AmoebaVdwForce)
    return any(isinstance(inner, nonbonded) for inner in force_objects.unwrap(force))


def _require_same(atoms: list[int], earlier: Iterable[int]) -> None:
    if (others := sorted(set(earlier))) and others != atoms:
        raise ValueError(
            f"makeAlchemical: the System has another ligand already, of {len(others)} atoms from index {others[0]} on. "
            "Give the same atoms, or remove the key's ligand line."
        )


def _scale_multipoles(force: PolarizableMultipoleForce, atoms: list[int]) -> None:
    names = [force.getGlobalParameterName(i) for i in range(force.getNumGlobalParameters())]
    index = names.index(ELECTROSTATICS) if ELECTROSTATICS in names else force.addGlobalParameter(ELECTROSTATICS, 1.0)
    force.setGlobalParameterDefaultValue(index, 1.0)
    if not any(ELECTROSTATICS in force.getParticleScalingParameters(i) for i in range(force.getNumParticleScalings())):
        force.addParticleScaling(atoms, ELECTROSTATICS, ELECTROSTATICS)
    force.addEnergyParameterDerivative(ELECTROSTATICS)


def _soften(force: BufferedVdwForce, atoms: set[int], annihilate: bool) -> None:
    for atom in range(force.getNumParticles()):
        parent, sigma, epsilon, reduction, is_alchemical, kind, scale = force.getParticleParameters(atom)
        if is_alchemical != (atom in atoms):
            force.setParticleParameters(atom, parent, sigma, epsilon, reduction, atom in atoms, kind, scale)
    force.setAlchemicalMethod(force.Annihilate if annihilate else force.Decouple)
    force.setLambdaName(STERICS)
    force.setDefaultLambda(1.0)
    force.addEnergyParameterDerivative(STERICS)
