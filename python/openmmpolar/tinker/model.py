"""A molecular system as Tinker's files describe it."""

from __future__ import annotations

import dataclasses
import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import IO, Any

import numpy as np
import openmm
from openmm import app, unit

from .._core import arguments
from .._util.arrays import Array
from .._util.files import write_atomically
from . import extending, selection
from .building import restraints
from .building.options import Options
from .building.system import create_system
from .contents import Contents
from .errors import Place
from .files import locating, vocabulary
from .files.coordinates import Structure, format_structure, read_structures
from .units import ANGSTROM


@dataclasses.dataclass(frozen=True)
class Frame:
    """One frame of an archive."""

    title: str
    #: An array with a row for each atom, in nm.
    positions: unit.Quantity
    #: The three box vectors, or None without a box.
    boxVectors: unit.Quantity | None


class Model:
    """Atoms with their parameters and settings. Get one from load().

    Attributes
    ----------
    topology
        The elements, bonds, chains and residues, and the box.
    positions, velocities
        Lists of Vec3 with units. The velocities are None unless a .dyn file gave them.
    files
        The paths that were read: the structure, the parameter files in their order, the key, and any .dyn file.
    """

    def __init__(
        self,
        contents: Contents,
        topology: app.Topology,
        files: Sequence[Path],
        velocities: Array | None = None,
        force_field: app.ForceField | None = None,
    ) -> None:
        self._contents, self._force_field = contents, force_field
        self.topology, self.files = topology, list(files)
        self.topology.setPeriodicBoxVectors(_vectors_of(contents.structure))
        self.positions = _vectors(contents.structure.positions * ANGSTROM, unit.nanometer)
        self.velocities = None if velocities is None else _vectors(velocities, unit.nanometer / unit.picosecond)

    @property
    def digits(self) -> int:
        """The decimals that the key asks for in printed energies."""
        return self._contents.settings.digits

    @property
    def cellShape(self) -> str:
        """Either "octahedron" or "dodecahedron" if the key says so, and otherwise empty."""
        cell = self._contents.structure.cell
        return cell.shape if cell else ""

    @property
    def momentScale(self) -> float:
        """The System's multipoles are the files' times this. It is 1 unless they set electric or dielectric."""
        return self._contents.moment_scale

    @property
    def dynamicsKeywords(self) -> list[str]:
        """The key's keywords for Tinker's integrator, thermostat and barostat, of which a System holds nothing."""
        return list(dict.fromkeys(line.keyword for line in self._contents.settings.all(*vocabulary.DYNAMICS)))

    @property
    def ligand(self) -> list[int]:
        """The indices of the key's ligand, or else of all but water and single atoms, or else of the only molecule."""
        contents = self._contents
        solvent = {contents.molecules[oxygen] for oxygen in contents.water_oxygens}
        bonded = (atom for atom, others in enumerate(contents.structure.neighbors) if others)
        solutes = [atom for atom in bonded if contents.molecules[atom] not in solvent]
        only = list(range(len(contents.molecules))) if self.getNumMolecules() == 1 else []
        return sorted(contents.ligand) or solutes or only

    @property
    def annihilates(self) -> bool:
        """Whether the key has vdw-annihilate."""
        return self._contents.settings.last("vdw-annihilate") is not None

    def getNumMolecules(self) -> int:
        """Gets the number of molecules, single atoms included."""
        return len(set(self._contents.molecules))

    def getTopology(self) -> app.Topology:
        """Gets the topology, as OpenMM's readers do."""
        return self.topology

    def getPositions(self, asNumpy: bool = False) -> unit.Quantity:
        """Gets the positions, as a list of Vec3 or as an array."""
        return unit.Quantity(np.array(_to_points(self.positions)), unit.nanometer) if asNumpy else self.positions

    def createSystem(self, **arguments: Any) -> openmm.System:
        """Creates the System that the files describe, with the plugin's forces.

        These arguments of ForceField.createSystem override the key: nonbondedMethod, nonbondedCutoff, vdwCutoff,
        switchDistance, useDispersionCorrection, ewaldErrorTolerance, aEwald, pmeGridDimensions, polarization,
        mutualInducedTargetEpsilon, mutualInducedMaxIterations, constraints, rigidWater, flexibleConstraints,
        hydrogenMass and removeCMMotion. One that would have no effect is an error.

        The plugin lacks Tinker's cavity term, so a key with solvate GK needs cavityTerm="openmm" or "none".
        """
        return create_system(self._current(), Options.read(arguments))

    def combine(self, topology: app.Topology, positions: Any, forceField: app.ForceField, **arguments: Any) -> Model:
        """Gives a new model that also has the atoms of a Topology, such as a protein from a PDB file.

        They follow this model's atoms, and get their parameters from one of OpenMM's AMOEBA force fields. The arguments
        residueTemplates and ignoreExternalBonds go to its template matching. The box is this model's, or else the
        Topology's. A TinkerFileError says so if the scale factors or combining rules of the two sources conflict.
        """
        for name in sorted(set(arguments) - {"residueTemplates", "ignoreExternalBonds"}):
            raise TypeError(f"combine takes no argument {name!r}. Settings of the forces go to createSystem.")
        if len(positions) != topology.getNumAtoms():
            raise ValueError(f"combine: there are {len(positions)} positions for {topology.getNumAtoms()} atoms.")
        contents = self._current()
        part = extending.assign_part(contents, forceField, topology, **arguments)
        modeller = self._to_modeller(contents)
        modeller.add(topology, _vectors(_to_points(positions), unit.nanometer))
        modeller.topology.setPeriodicBoxVectors(
            (self.topology if contents.structure.cell else topology).getPeriodicBoxVectors()
        )
        return self._extend(contents, modeller, [part], forceField)

    def solvate(self, forcefield: app.ForceField | None = None, model: str = "tip3p", *shape: Any, **box: Any) -> Model:
        """Gives a new model in water and ions. The arguments are those of Modeller.addSolvent.

        The solvent's parameters come from the force field that is given here or was given to combine(), or else from
        Tinker's files, or else from amoeba2018.xml. A model that had no box gets an Ewald sum and the long-range
        correction of van der Waals, as if its key had ewald, dewald and vdw-correction.
        """
        if model not in ("tip3p", "spce"):
            raise ValueError(f"solvate: model is {model!r}, but AMOEBA's water has three sites. Use 'tip3p' or 'spce'.")
        if box.get("residueTemplates"):
            raise ValueError("solvate: residueTemplates would have no effect. Give them to combine().")
        contents = self._current()
        sizes = [*shape[:4], *map(box.get, ("boxSize", "boxVectors", "padding", "numAdded"))]
        if contents.box is None and all(size is None for size in sizes):
            raise ValueError("solvate: the model has no box. Give padding, boxSize, boxVectors or numAdded.")
        modeller = self._to_modeller(contents)
        modeller.addSolvent(extending.describe_solute(contents), model, *shape, **box)
        added = list(modeller.topology.residues())[self.topology.getNumResidues() :]
        force_field = forcefield or self._force_field
        return self._extend(contents, modeller, extending.assign_solvent(contents, added, force_field), force_field)

    def select(self, atoms: Iterable[int]) -> Model:
        """Gives a new model with only some whole molecules, in the same box. The atoms keep their order."""
        indices, contents = sorted(set(atoms)), self._current()
        if not indices or indices[0] < 0 or indices[-1] >= len(contents.molecules):
            raise ValueError(f"select: give indices from 0 to {len(contents.molecules) - 1}.")
        part, modeller, kept = selection.select(contents, indices), self._to_modeller(contents), set(indices)
        modeller.delete([atom for atom in self.topology.atoms() if atom.index not in kept])
        return Model(part, modeller.topology, self.files, force_field=self._force_field)

    def readFrames(self, path: str | os.PathLike[str]) -> Iterator[Frame]:
        """Yields the frames of an .arc or .xyz file of this model, one at a time."""
        own = self._contents.structure
        for structure in read_structures(locating.require(path, ".arc"), self.cellShape):
            if (structure.types, structure.neighbors) != (own.types, own.neighbors):
                raise structure.place(0).error(
                    f"the {len(structure.types)} atoms of this frame differ from the model's {len(own.types)} in "
                    "number, types or bonds. Give the archive of this model."
                )
            placed = self._contents.place_molecules(dataclasses.replace(structure, cell=structure.cell or own.cell))
            restraints.warn_of_distant_images(self._contents, placed)
            yield Frame(placed.title, unit.Quantity(placed.positions * ANGSTROM, unit.nanometer), _vectors_of(placed))

    def writeXyz(self, file: str | os.PathLike[str] | IO[str], positions: Any = None, boxVectors: Any = None) -> None:
        """Writes an .xyz file, or one more frame to an open text file. Positions and box default to the model's."""
        own, box = (
            self._writable_structure(),
            self.topology.getPeriodicBoxVectors() if boxVectors is None else boxVectors,
        )
        points = _to_points(self.positions if positions is None else positions)
        text = format_structure(own.at(points, None if box is None else _to_points(box)), self.digits)
        if isinstance(file, str | os.PathLike):
            with write_atomically(Path(file)) as output:
                output.write(text.encode())
        else:
            file.write(text)

    def _writable_structure(self) -> Structure:
        structure = self._current().structure
        if 0 in structure.types:
            raise Place(structure.path).error(
                f"atom {structure.types.index(0) + 1} has a type of OpenMM's force field that Tinker's files here use "
                "for another atom, or that is no number. Write a PDB file, or load the parameters of that force field."
            )
        return structure

    def _current(self) -> Contents:
        """The contents with the positions and the box that the attributes now have."""
        box = self.topology.getPeriodicBoxVectors()
        structure = self._contents.structure.at(_to_points(self.positions), None if box is None else _to_points(box))
        return dataclasses.replace(self._contents, structure=structure)

    def _to_modeller(self, contents: Contents) -> app.Modeller:
        return app.Modeller(self.topology, _vectors(contents.structure.positions * ANGSTROM, unit.nanometer))

    def _extend(
        self,
        contents: Contents,
        modeller: app.Modeller,
        parts: Sequence[extending.Part],
        force_field: app.ForceField | None,
    ) -> Model:
        extended = extending.extend(contents, modeller.topology, _to_points(modeller.positions), parts)
        return Model(extended, modeller.topology, self.files, force_field=force_field)


def _to_points(values: Any) -> Array:
    """Points with or without units, in nm."""
    if unit.is_quantity(values):
        values = np.array(values.value_in_unit(unit.nanometer), dtype=float)
    return np.frombuffer(arguments.pack_points(values, "positions", "nm")).reshape(-1, 3)


def _vectors(rows: Array, of_unit: unit.Unit) -> unit.Quantity:
    return unit.Quantity([openmm.Vec3(*row) for row in rows.tolist()], of_unit)


def _vectors_of(structure: Structure) -> unit.Quantity | None:
    return structure.cell and _vectors(structure.cell.vectors(), unit.nanometer)
