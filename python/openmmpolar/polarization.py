"""Adds induced dipoles to a force field of fixed charges."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NoReturn

import numpy as np
import openmm
from openmm import unit

from . import _arguments
from ._bindings import PolarizableMultipoleForce, findForce

_Force = PolarizableMultipoleForce

#: Ratios of a charge product to q_i q_j that agree to so many decimals are one scale factor.
_RATIO_DECIMALS = 12
#: In nm, the length assumed for a bond whose length is unknown, and from a virtual site to each of its atoms.
_CUSTOM_BOND_LENGTH, _VIRTUAL_SITE_LENGTH = 0.2, 0.1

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
class _Pair:
    """One of the NonbondedForce's exceptions."""

    first: int
    second: int
    #: Its charge product over q_i q_j. None if both are zero, so that any factor fits; infinite if none does.
    ratio: float | None
    is_exclusion: bool


def addInducedDipoles(
    system: openmm.System, polarizabilities: Any, thole: Any = 0.39, *, assumeShortExceptions: bool = False
) -> PolarizableMultipoleForce:
    """Moves the charges of a System's NonbondedForce into a new PolarizableMultipoleForce.

    Lennard-Jones, LJPME included, stays in the NonbondedForce. With zero polarizabilities the energy is unchanged, to
    within the error of PME. The charges of an excluded pair do not polarize each other; those of all other pairs do so
    in full, with Thole damping. Call this before creating a Context.

    Parameters
    ----------
    system
        A System with one NonbondedForce, which uses NoCutoff, PME or LJPME.
    polarizabilities
        One for each particle, in nm^3. Zero is allowed.
    thole
        The Thole parameter: one for all particles, or one for each. Zero turns damping off.
    assumeShortExceptions
        Under PME the particles of an exception must stay within the cutoff. True skips the check that bonds,
        constraints and virtual sites hold them there.

    Returns
    -------
    The new force, which has the NonbondedForce's force group, cutoff and PME settings, and Mutual polarization.

    Raises
    ------
    OpenMMException
        If the System cannot be converted. It is then as it was.
    """
    nonbonded = _find_nonbonded(system)
    _require_plain_coulomb(nonbonded)
    count = system.getNumParticles()
    alphas = _per_particle(polarizabilities, "polarizabilities", "nm^3", count)
    tholes = _per_particle(thole if isinstance(thole, Iterable) else [thole] * count, "thole", "1", count)
    charges = [nonbonded.getParticleParameters(i)[0].value_in_unit(unit.elementary_charge) for i in range(count)]
    pairs = _read_exceptions(nonbonded, charges)
    if nonbonded.usesPeriodicBoundaryConditions() and not assumeShortExceptions:
        _require_short(system, pairs, nonbonded.getCutoffDistance().value_in_unit(unit.nanometer))

    force = _create_force(nonbonded)
    for charge, alpha, a in zip(charges, alphas, tholes, strict=True):
        damping = alpha ** (1 / 6) if a > 0 else 0.0
        force.addMultipole(charge, [0.0] * 3, [0.0] * 9, _Force.NoAxisType, -1, -1, -1, a, damping, alpha)
    moved = _relate_pairs(force, pairs)

    # Nothing can fail from here on.
    system.addForce(force)
    for index in range(count):
        nonbonded.setParticleParameters(index, 0.0, *nonbonded.getParticleParameters(index)[1:])
    for index in moved:
        first, second, _, sigma, epsilon = nonbonded.getExceptionParameters(index)
        nonbonded.setExceptionParameters(index, first, second, 0.0, sigma, epsilon)
    return findForce(system)


def _refuse(reason: str) -> NoReturn:
    raise openmm.OpenMMException(f"addInducedDipoles: {reason}.")


def _find_nonbonded(system: openmm.System) -> openmm.NonbondedForce:
    if not isinstance(system, openmm.System):
        raise TypeError(f"system must be a System, not {type(system).__name__}.")
    for index, force in enumerate(system.getForces()):
        if _Force.isinstance(force):
            _refuse("the System has a PolarizableMultipoleForce already. Change that one, which findForce() returns")
        if type(force) in _CONFLICTS:
            _refuse(f"with force {index} ({type(force).__name__}) the System is {_CONFLICTS[type(force)]}")
    found = [force for force in system.getForces() if isinstance(force, openmm.NonbondedForce)]
    if len(found) != 1:
        _refuse(f"the System has {len(found)} NonbondedForces. Put all charges in one, directly in the System")
    if found[0].getNumParticles() != system.getNumParticles():
        _refuse(
            f"the NonbondedForce has {found[0].getNumParticles()} particles, and the System "
            f"{system.getNumParticles()}. Add the missing ones"
        )
    return found[0]


def _require_plain_coulomb(force: openmm.NonbondedForce) -> None:
    if force.getNonbondedMethod() not in (force.NoCutoff, force.PME, force.LJPME):
        method = "plain Ewald summation" if force.getNonbondedMethod() == force.Ewald else "a reaction field"
        _refuse(f"the NonbondedForce uses {method}, which induced dipoles lack. Use NoCutoff, PME or LJPME")
    if not force.getIncludeDirectSpace():
        _refuse("the NonbondedForce leaves direct space to another force. Call setIncludeDirectSpace(True)")
    if force.usesPeriodicBoundaryConditions() and force.getReciprocalSpaceForceGroup() not in (
        -1,
        force.getForceGroup(),
    ):
        _refuse(
            f"reciprocal space is in force group {force.getReciprocalSpaceForceGroup()}, but polarization cannot be "
            "split between groups. Call setReciprocalSpaceForceGroup(-1)"
        )
    offsets = [("particle", force.getParticleParameterOffset(i)) for i in range(force.getNumParticleParameterOffsets())]
    offsets += [
        ("exception", force.getExceptionParameterOffset(i)) for i in range(force.getNumExceptionParameterOffsets())
    ]
    for kind, (parameter, index, charge_scale, _, _) in offsets:
        if charge_scale != 0:
            _refuse(
                f"the parameter '{parameter}' offsets the charge of {kind} {index} by {charge_scale}. Set that to 0, "
                "and call addParticleScaling() on the new force"
            )


def _per_particle(values: Any, name: str, unit_name: str, count: int) -> list[float]:
    numbers: list[float] = np.frombuffer(_arguments.pack_floats(values, name, unit_name)).tolist()
    if len(numbers) != count:
        _refuse(f"{name} has {len(numbers)} entries. Give one for each of the {count} particles, virtual sites too")
    for particle, number in enumerate(numbers):
        if not 0 <= number < math.inf:
            _refuse(f"{name} has the value {number} for particle {particle}. Give a finite number, 0 or more")
    return numbers


def _read_exceptions(force: openmm.NonbondedForce, charges: list[float]) -> list[_Pair]:
    pairs = []
    for index in range(force.getNumExceptions()):
        first, second, product, _, epsilon = force.getExceptionParameters(index)
        if first == second or not (0 <= first < len(charges) and 0 <= second < len(charges)):
            _refuse(f"exception {index} is between particles {first} and {second}. Name two of the System's particles")
        product, plain = product.value_in_unit(product.unit), charges[first] * charges[second]
        ratio = round(product / plain, _RATIO_DECIMALS) if plain != 0 else None if product == 0 else math.inf
        pairs.append(_Pair(first, second, ratio, product == 0 and epsilon.value_in_unit(epsilon.unit) == 0))
    return pairs


def _require_short(system: openmm.System, pairs: list[_Pair], cutoff: float) -> None:
    """Beyond the cutoff NonbondedForce still corrects an exception's reciprocal part, and the new force does not."""
    links = _find_links(system)
    for index, pair in enumerate(pairs):
        if not _is_within(links, pair.first, pair.second, cutoff):
            _refuse(
                f"no chain of bonds keeps particles {pair.first} and {pair.second} of exception {index} within the "
                f"cutoff of {cutoff:g} nm, beyond which the exception would be lost. Use a longer cutoff or NoCutoff, "
                "or pass assumeShortExceptions=True if they do stay that close"
            )


def _find_links(system: openmm.System) -> dict[int, dict[int, float]]:
    """For each particle, those that are tied to it, and their distances in nm."""
    measured = [system.getConstraintParameters(i) for i in range(system.getNumConstraints())]
    ties: list[tuple[int, int, float]] = []
    for force in system.getForces():
        if isinstance(force, openmm.HarmonicBondForce):
            measured += [force.getBondParameters(i)[:3] for i in range(force.getNumBonds())]
        # A force with a term for each 1-4 pair also lands here, and those pairs are short too.
        elif isinstance(force, openmm.CustomBondForce):
            bonds = map(force.getBondParameters, range(force.getNumBonds()))
            ties += [(first, second, _CUSTOM_BOND_LENGTH) for first, second, _ in bonds]
    for particle in filter(system.isVirtualSite, range(system.getNumParticles())):
        site = system.getVirtualSite(particle)
        ties += [(particle, site.getParticle(i), _VIRTUAL_SITE_LENGTH) for i in range(site.getNumParticles())]
    ties += [(first, second, length.value_in_unit(unit.nanometer)) for first, second, length in measured]
    links: dict[int, dict[int, float]] = defaultdict(dict)
    for first, second, length in ties:
        links[first][second] = links[second][first] = length
    return links


def _is_within(links: dict[int, dict[int, float]], start: int, goal: int, limit: float) -> bool:
    """Whether some chain of links between two particles is shorter than the limit. The search is breadth first."""
    reached = {start: 0.0}
    queue = [start]
    for particle in queue:
        for other, length in links[particle].items():
            distance = reached[particle] + length
            if distance < reached.get(other, limit):
                if other == goal:
                    return True
                reached[other] = distance
                queue.append(other)
    return False


def _create_force(nonbonded: openmm.NonbondedForce) -> PolarizableMultipoleForce:
    force = _Force()
    force.setForceGroup(nonbonded.getForceGroup())
    if nonbonded.usesPeriodicBoundaryConditions():
        force.setNonbondedMethod(_Force.PME)
        force.setCutoffDistance(nonbonded.getCutoffDistance())
        force.setEwaldErrorTolerance(nonbonded.getEwaldErrorTolerance())
        force.setPMEParameters(*nonbonded.getPMEParameters())
    return force


def _relate_pairs(force: PolarizableMultipoleForce, pairs: list[_Pair]) -> list[int]:
    """Expresses the exceptions as covalent maps, and returns the indices of those whose Coulomb term the force has.

    Exclusions become Covalent12 within one polarization group, and pairs with the commonest ratio Covalent14. The rest
    become Covalent15 with a factor of 0, so their Coulomb terms must stay in the NonbondedForce.
    """
    ratios = Counter(pair.ratio for pair in pairs if pair.ratio is not None and 0 < pair.ratio < math.inf)
    common = ratios.most_common(1)[0][0] if ratios else 1.0
    force.setScaleFactors(_Force.PermanentScale, [0.0, 0.0, common, 0.0])
    force.setScaleFactors(_Force.PolarIntraScale, [0.0, 0.0, 1.0, 1.0])
    maps: dict[tuple[int, int], list[int]] = defaultdict(list)
    moved = []
    for index, pair in enumerate(pairs):
        if pair.is_exclusion:
            relations = [_Force.Covalent12, _Force.PolarizationCovalent11]
        elif pair.ratio in (None, common):
            relations = [_Force.Covalent14]
            moved.append(index)
        else:
            relations = [_Force.Covalent15]
        for relation in relations:
            maps[pair.first, relation].append(pair.second)
            maps[pair.second, relation].append(pair.first)
    for (particle, relation), others in maps.items():
        force.setCovalentMap(particle, relation, others)
    return moved
