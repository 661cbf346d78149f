"""Reads a System of fixed charges for addInducedDipoles(), and refuses what that cannot convert."""

import math
from dataclasses import dataclass
from typing import NoReturn

import openmm

from .._core.bindings import PolarizableMultipoleForce
from . import _bond_chains

#: Ratios of a charge product to q_i q_j that agree to so many decimals are one scale factor.
_RATIO_DECIMALS = 12
_IMPLICIT_SOLVENT = "in implicit solvent, which induced dipoles would not feel. Use explicit solvent"
_CONFLICTS = {
    openmm.GBSAOBCForce: _IMPLICIT_SOLVENT,
    openmm.CustomGBForce: _IMPLICIT_SOLVENT,
    openmm.AmoebaGeneralizedKirkwoodForce: _IMPLICIT_SOLVENT,
    openmm.DrudeForce: "polarizable already. Use a force field of fixed charges",
    openmm.HippoNonbondedForce: "polarizable already. Use a force field of fixed charges",
    openmm.AmoebaMultipoleForce: "polarizable already. Call accelerate() instead",
}


@dataclass(frozen=True)
class ExceptionPair:
    """One of the NonbondedForce's exceptions."""

    first: int
    second: int
    #: The ratio is the charge product over q_i q_j. It is None if any factor fits, and infinite if none does.
    ratio: float | None
    is_exclusion: bool


def refuse(reason: str) -> NoReturn:
    """Raises the error of a System that cannot be converted."""
    raise openmm.OpenMMException(f"addInducedDipoles: {reason}.")


def find_nonbonded(system: openmm.System) -> openmm.NonbondedForce:
    """The one NonbondedForce of a System that has no force in conflict with induced dipoles."""
    if not isinstance(system, openmm.System):
        raise TypeError(f"system must be a System, not {type(system).__name__}.")
    for index, force in enumerate(system.getForces()):
        if isinstance(force, PolarizableMultipoleForce):
            refuse("the System has a PolarizableMultipoleForce already. Change that one, which findForce() returns")
        if type(force) in _CONFLICTS:
            refuse(f"with force {index} ({type(force).__name__}) the System is {_CONFLICTS[type(force)]}")
    found = [force for force in system.getForces() if isinstance(force, openmm.NonbondedForce)]
    if len(found) != 1:
        refuse(f"the System has {len(found)} NonbondedForces. Put all charges in one, directly in the System")
    if found[0].getNumParticles() != system.getNumParticles():
        refuse(
            f"the NonbondedForce has {found[0].getNumParticles()} particles, and the System "
            f"{system.getNumParticles()}. Add the missing ones"
        )
    return found[0]


def require_plain_coulomb(force: openmm.NonbondedForce) -> None:
    """Refuses electrostatics that a PolarizableMultipoleForce cannot reproduce."""
    if force.getNonbondedMethod() not in (force.NoCutoff, force.PME, force.LJPME):
        method = "plain Ewald summation" if force.getNonbondedMethod() == force.Ewald else "a reaction field"
        refuse(f"the NonbondedForce uses {method}, which induced dipoles lack. Use NoCutoff, PME or LJPME")
    if not force.getIncludeDirectSpace():
        refuse("the NonbondedForce leaves direct space to another force. Call setIncludeDirectSpace(True)")
    if force.usesPeriodicBoundaryConditions() and force.getReciprocalSpaceForceGroup() not in (
        -1,
        force.getForceGroup(),
    ):
        refuse(
            f"reciprocal space is in force group {force.getReciprocalSpaceForceGroup()}, but polarization cannot be "
            "split between groups. Call setReciprocalSpaceForceGroup(-1)"
        )
    offsets = [("particle", force.getParticleParameterOffset(i)) for i in range(force.getNumParticleParameterOffsets())]
    offsets += [
        ("exception", force.getExceptionParameterOffset(i)) for i in range(force.getNumExceptionParameterOffsets())
    ]
    for kind, (parameter, index, charge_scale, _, _) in offsets:
        if charge_scale != 0:
            refuse(
                f"the parameter '{parameter}' offsets the charge of {kind} {index} by {charge_scale}. Set that to 0, "
                "and call addParticleScaling() on the new force"
            )


def read_exceptions(force: openmm.NonbondedForce, charges: list[float]) -> list[ExceptionPair]:
    """The force's exceptions, in its order. The charges are in e."""
    pairs = []
    for index in range(force.getNumExceptions()):
        first, second, product, _, epsilon = force.getExceptionParameters(index)
        if first == second or not (0 <= first < len(charges) and 0 <= second < len(charges)):
            refuse(f"exception {index} is between particles {first} and {second}. Name two of the System's particles")
        product, plain = product.value_in_unit(product.unit), charges[first] * charges[second]
        ratio = round(product / plain, _RATIO_DECIMALS) if plain != 0 else None if product == 0 else math.inf
        pairs.append(ExceptionPair(first, second, ratio, product == 0 and epsilon.value_in_unit(epsilon.unit) == 0))
    return pairs


def require_short(system: openmm.System, pairs: list[ExceptionPair]) -> None:
    """The new force scales the nearest image of a pair. NonbondedForce by default takes the positions as they are."""
    vectors = system.getDefaultPeriodicBoxVectors()
    limit = min(vectors[axis][axis] for axis in range(3)).value_in_unit(openmm.unit.nanometer) / 2
    links = _bond_chains.find_links(system)
    for index, pair in enumerate(pairs):
        if not _bond_chains.is_within(links, pair.first, pair.second, limit):
            refuse(
                f"no chain of bonds keeps particles {pair.first} and {pair.second} of exception {index} within half "
                f"the box, {limit:g} nm, beyond which the exception would pass to another image. Use a larger box, "
                "or pass assumeShortExceptions=True if they do stay that close"
            )
