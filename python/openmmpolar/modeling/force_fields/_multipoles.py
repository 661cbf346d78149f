"""Assigns the multipoles with OpenMM's own builder, but works out the polarization groups once for each group."""

from __future__ import annotations

import copy
import functools
from collections.abc import Sequence
from typing import Any

import openmm

from ..._util import graph

_GROUP_MAPS = [getattr(openmm.AmoebaMultipoleForce, f"PolarizationCovalent1{distance}") for distance in (1, 2, 3, 4)]


def add_multipoles(generator: Any, _generators: list[Any], *arguments: Any) -> None:
    """Calls OpenMM's createForce on copies of the generator and its builder."""
    # The builder stores the topology's bonds in itself, and adds an entry for a type without a <Polarize> tag.
    generator = copy.copy(generator)
    builder = generator.builder = copy.copy(generator.builder)
    builder.polarizationParams = copy.copy(builder.polarizationParams)
    builder.setPolarGroups = functools.partial(_set_group_maps, builder)
    type(generator).createForce(generator, *arguments)
    # This breaks a reference cycle, so that the sets of bonded atoms are freed at once.
    del builder.setPolarGroups


def _set_group_maps(builder: Any, force: openmm.AmoebaMultipoleForce, types: Sequence[int]) -> None:
    """Gives each atom the atoms of its group, and those of the groups at distances of one, two and three.

    Bonded atoms share a group if either lists the other's type.
    """
    bonded = builder.bonded12ParticleSets
    partners = {atom_type: builder.polarizationParams[atom_type].groupAtomTypes for atom_type in set(types)}

    def joins(atom: int, other: int) -> bool:
        return types[other] in partners[types[atom]] or types[atom] in partners[types[other]]

    for shells in graph.group_shells(bonded, graph.components(bonded, joins)):
        for covalent_map, shell in zip(_GROUP_MAPS, shells, strict=True):
            if atoms := sorted(shell):
                for member in shells[0]:
                    force.setCovalentMap(member, covalent_map, atoms)
