"""Adds induced dipoles to a force field of fixed charges."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any

import numpy as np
import openmm
from openmm import unit

from .._core import arguments
from .._core.bindings import PolarizableMultipoleForce, findForce
from . import _fixed_charges

_Force = PolarizableMultipoleForce


def addInducedDipoles(
    system: openmm.System, polarizabilities: Any, thole: Any = 0.39, *, assumeShortExceptions: bool = False
) -> PolarizableMultipoleForce:
    """Moves the charges of a System's NonbondedForce into a new PolarizableMultipoleForce.

    Lennard-Jones, LJPME included, stays in the NonbondedForce. With zero polarizabilities the energy is unchanged, to
    within the error of PME. The charges of an excluded pair do not polarize each other; those of all other pairs do so
    in full, with Thole damping (Thole, Chem. Phys. 59, 341, 1981) in the form of AMOEBA (Ren and Ponder, J. Phys.
    Chem. B 107, 5933, 2003). Call this before creating a Context.

    Parameters
    ----------
    system
        A System with one NonbondedForce, which uses NoCutoff, PME or LJPME.
    polarizabilities
        One for each particle, in nm^3. Zero is allowed.
    thole
        The Thole parameter: one for all particles, or one for each. Zero turns damping off.
    assumeShortExceptions
        Under PME the particles of an exception must stay within half the box. True skips the check that bonds,
        constraints and virtual sites hold them there.

    Returns
    -------
    The new force, which has the NonbondedForce's force group, cutoff and PME settings, and Mutual polarization.

    Raises
    ------
    OpenMMException
        If the System cannot be converted. It is then as it was.
    """
    nonbonded = _fixed_charges.find_nonbonded(system)
    _fixed_charges.require_plain_coulomb(nonbonded)
    count = system.getNumParticles()
    alphas = _per_particle(polarizabilities, "polarizabilities", "nm^3", count)
    tholes = _per_particle(thole if isinstance(thole, Iterable) else [thole] * count, "thole", "1", count)
    charges = [nonbonded.getParticleParameters(i)[0].value_in_unit(unit.elementary_charge) for i in range(count)]
    pairs = _fixed_charges.read_exceptions(nonbonded, charges)
    is_safe = assumeShortExceptions or nonbonded.getExceptionsUsePeriodicBoundaryConditions()
    if nonbonded.usesPeriodicBoundaryConditions() and not is_safe:
        _fixed_charges.require_short(system, pairs)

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


def _per_particle(values: Any, name: str, unit_name: str, count: int) -> list[float]:
    numbers: list[float] = np.frombuffer(arguments.pack_floats(values, name, unit_name)).tolist()
    if len(numbers) != count:
        _fixed_charges.refuse(
            f"{name} has {len(numbers)} entries. Give one for each of the {count} particles, virtual sites too"
        )
    for particle, number in enumerate(numbers):
        if not 0 <= number < math.inf:
            _fixed_charges.refuse(
                f"{name} has the value {number} for particle {particle}. Give a finite number, 0 or more"
            )
    return numbers


def _create_force(nonbonded: openmm.NonbondedForce) -> PolarizableMultipoleForce:
    force = _Force()
    force.setForceGroup(nonbonded.getForceGroup())
    if nonbonded.usesPeriodicBoundaryConditions():
        force.setNonbondedMethod(_Force.PME)
        force.setCutoffDistance(nonbonded.getCutoffDistance())
        force.setEwaldErrorTolerance(nonbonded.getEwaldErrorTolerance())
        force.setPMEParameters(*nonbonded.getPMEParameters())
    return force


def _relate_pairs(force: PolarizableMultipoleForce, pairs: list[_fixed_charges.ExceptionPair]) -> list[int]:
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
