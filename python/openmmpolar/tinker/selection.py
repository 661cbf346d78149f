"""Takes some molecules out of a model."""

from __future__ import annotations

import dataclasses
from collections.abc import Sequence
from typing import TypeVar

from .assignment.parameters import Atoms, Multipole, Parameters, VdwSite
from .contents import Contents
from .files import vocabulary

T = TypeVar("T")
#: These lines name atoms by number.
_BY_NUMBER = (*vocabulary.RESTRAINTS, "freeze-distance", "rotatable-bond")
#: These have no meaning for a part, so they need no warning.
_OF_THE_WHOLE = ("ligand", "group", "pme-grid", "dpme-grid")


def select(contents: Contents, atoms: Sequence[int]) -> Contents:
    """The contents of some atoms, which are in rising order and make whole molecules."""
    old, parameters, new = contents.structure, contents.parameters, {atom: n for n, atom in enumerate(atoms)}
    for atom in atoms:
        for other in old.neighbors[atom]:
            if other not in new:
                raise ValueError(f"Atom {atom} is bonded to atom {other}, which is left out. Give whole molecules.")

    def renumber(group: Atoms) -> Atoms:
        return tuple(new.get(atom, -1) for atom in group)

    def pick(values: Sequence[T]) -> list[T]:
        return [values[atom] for atom in atoms]

    structure = dataclasses.replace(
        old,
        names=pick(old.names),
        types=pick(old.types),
        neighbors=list(map(renumber, pick(old.neighbors))),
        positions=old.positions[list(atoms)],
        lines=tuple(old.lines[atom] for atom in atoms if atom < len(old.lines)),
    )
    part = Parameters(
        pick(parameters.atomic_numbers),
        pick(parameters.masses),
        [Multipole(*site[:4], renumber(site.frame)) for site in pick(parameters.multipoles)],
        pick(parameters.polarizabilities),
        list(renumber(tuple(pick(parameters.groups)))),
        [VdwSite(site.kind, new[site.parent], site.reduction) for site in pick(parameters.vdw)],
        parameters.vdw_pairs,
        grids=parameters.grids,
        clouds=parameters.clouds and pick(parameters.clouds),
        flux=[(renumber(group), row) for group, row in parameters.flux if group[0] in new],
        born=parameters.born and pick(parameters.born),
    )
    for kind, terms in parameters.terms.items():
        part.terms[kind] = [(renumber(group), row) for group, row in terms if group[0] in new]
    settings, anchors = contents.settings, contents.anchors
    if list(atoms) != list(range(contents.file_atoms)):
        for line in settings.all(*_BY_NUMBER)[:1]:
            line.warn(f"{line.keyword} and other lines with atom numbers do not apply to a part of the structure.")
        settings = settings.without(*_BY_NUMBER, *_OF_THE_WHOLE)
        anchors = None
    return Contents(structure, part, contents.records, settings, anchors, contents.water_types)
