"""All that a System is built from."""

from __future__ import annotations

import dataclasses
import functools
import math

import numpy as np

from .._util import graph
from .._util.arrays import Array, nearest_image
from .assignment.parameters import Parameters
from .files.coordinates import Structure
from .files.records import Records
from .files.settings import Settings
from .units import ANGSTROM, COULOMB

#: Rigid molecules with up to so many atoms have no nonbonded term within them, and need only distances fixed.
_MAX_RIGID_ATOMS = 3


@dataclasses.dataclass(frozen=True)
class Contents:
    """A structure with its parameters. The atoms of the file come first, and any that were added follow."""

    structure: Structure
    parameters: Parameters
    records: Records
    settings: Settings
    #: The structure from which restraints take their starting values, if a restart file has replaced it.
    anchors: Structure | None = None
    #: If this is a part of a structure, the types of the first water of the whole.
    outer_water: tuple[int, ...] = ()

    @property
    def file_atoms(self) -> int:
        """The number of atoms to which the key may refer."""
        return len(self.structure.lines)

    @property
    def moment_scale(self) -> float:
        """The factor on all moments that stands for another Coulomb constant, since the energy goes with its square."""
        return math.sqrt(self.settings.numbers["electric"] / self.settings.numbers["dielectric"] / COULOMB)

    @functools.cached_property
    def box(self) -> Array | None:
        """The box vectors as rows, in nm."""
        return self.structure.cell.vectors() if self.structure.cell else None

    @functools.cached_property
    def molecules(self) -> list[int]:
        """For each atom, the first atom of its molecule."""
        return graph.components(self.structure.neighbors)

    @functools.cached_property
    def ligand(self) -> set[int]:
        """The atoms on which the key's lambdas act."""
        return self.settings.listed_atoms("ligand", self.file_atoms)

    @functools.cached_property
    def water_oxygens(self) -> list[int]:
        """The oxygens whose molecule has two hydrogens, and otherwise at most sites without an element."""
        elements, neighbors = self.parameters.atomic_numbers, self.structure.neighbors
        return [
            atom
            for atom, others in enumerate(neighbors)
            if elements[atom] == 8
            and [elements[other] for other in others if elements[other]] == [1, 1]
            and all(len(neighbors[other]) == 1 for other in others)
        ]

    @property
    def water_types(self) -> tuple[int, ...]:
        """The atom types of the file's first water, with the oxygen first, or else those of outer_water."""
        for oxygen in self.water_oxygens[:1]:
            if oxygen < self.file_atoms:
                return tuple(self.structure.types[atom] for atom in (oxygen, *self.structure.neighbors[oxygen]))
        return self.outer_water

    @functools.cached_property
    def has_rigid_molecules(self) -> bool:
        """Whether group-molecule leaves only the terms between molecules, as Tinker's rigid-body runs have it."""
        if (line := self.settings.last("group-molecule")) is None:
            return False
        numbers = self.settings.numbers
        is_excluded = not any(numbers[f"{term}-1{n}-scale"] for term in ("vdw", "mpole", "polar") for n in (2, 3))
        is_excluded = is_excluded and not self.parameters.clouds
        if not is_excluded or max(map(len, graph.members(self.molecules).values())) > _MAX_RIGID_ATOMS:
            raise line.error(
                f"group-molecule is supported only for molecules of up to {_MAX_RIGID_ATOMS} atoms, without nonbonded "
                "terms within them. Remove the line to get all terms."
            )
        line.warn("group-molecule leaves only the terms between molecules, so constraints keep each molecule rigid.")
        return True

    @functools.cached_property
    def crossing_bonds(self) -> list[tuple[int, int]]:
        """The bonds whose atoms lie on opposite sides of the box."""
        bonds = list(graph.bonds(self.structure.neighbors))
        if self.box is None or not bonds:
            return []
        vectors = ANGSTROM * np.diff(self.structure.positions[np.array(bonds)], axis=1)[:, 0]
        return [bonds[index] for index in np.flatnonzero((self.nearest_image(vectors) != vectors).any(axis=1))]

    def nearest_image(self, vectors: Array) -> Array:
        """Takes displacements in nm to their nearest images, as OpenMM does."""
        return vectors if self.box is None else nearest_image(vectors, self.box)

    def place_molecules(self, structure: Structure) -> Structure:
        """In a field, Tinker moves each molecule's center of mass into the box, which decides the energy of an ion."""
        if structure.cell is None or self.settings.last("external-field") is None:
            return structure
        lattice, molecules = structure.cell.lattice() / ANGSTROM, np.array(self.molecules)
        weights = np.array(self.parameters.masses) + 1e-12
        sums = [np.bincount(molecules, weights * x)[molecules] for x in (*structure.positions.T, 1.0)]
        cells = np.round((np.array(sums[:3]) / sums[3]).T @ np.linalg.inv(lattice))
        return dataclasses.replace(structure, positions=structure.positions - cells @ lattice)
