"""Adds atoms to a model: those of a Topology with one of OpenMM's force fields, and water and ions."""

from __future__ import annotations

import dataclasses
import functools
import re
from collections.abc import Sequence
from typing import Any

import numpy as np
from openmm import app, unit

from .._util import graph
from .._util.arrays import Array
from ..modeling.solute import Solute
from .assignment import from_force_field, from_records
from .assignment.atoms import TypedAtoms
from .assignment.parameters import Parameters, join
from .contents import Contents
from .errors import Place
from .files.cells import Cell, warn_of_lost_shape
from .files.coordinates import Structure
from .files.keywords import parse_keywords
from .files.records import AtomType
from .files.settings import Settings
from .units import ANGSTROM

#: This gives the water and the ions that Tinker's files lack.
_DEFAULT_FORCE_FIELD = "amoeba2018.xml"
#: A model that gets its first box gets these lines too, since a liquid needs them.
_SETTINGS_OF_A_LIQUID = ("ewald", "dewald", "vdw-correction")
_GRIDS = ("pme-grid", "dpme-grid")

#: Some atoms' parameters, and the types by which an .xyz file names those atoms; 0 where it cannot.
Part = tuple[Parameters, list[int]]


def assign_part(contents: Contents, force_field: app.ForceField, topology: app.Topology, **arguments: Any) -> Part:
    """OpenMM's AMOEBA files keep Tinker's type numbers. One that Tinker's files here give another atom is dropped."""
    source = Place(contents.structure.path)
    if contents.parameters.clouds:
        raise source.error(
            "this model is HIPPO or AMOEBA+, so it cannot take atoms with AMOEBA's parameters from OpenMM's force "
            "field. Give Tinker's files records for all atoms, the water and the ions too."
        )
    parameters, names = from_force_field.assign(force_field, topology, contents.settings, source, **arguments)

    @functools.cache
    def to_type(name: str, atomic_number: int, atom_class: str) -> int:
        if not (name.isascii() and name.isdigit()):
            return 0
        record = contents.records.tables["atom"].get((int(name),))
        own = None if record is None else AtomType.read(record.line)
        return (
            int(name) if own is None or (own.atomic_number, str(own.atom_class)) == (atomic_number, atom_class) else 0
        )

    classes = [site.kind.label for site in parameters.vdw]
    return parameters, list(map(to_type, names, parameters.atomic_numbers, classes))


def extend(contents: Contents, topology: app.Topology, positions: Array, parts: Sequence[Part]) -> Contents:
    """The Topology and the positions, in nm, hold the old atoms and then those of the parts."""
    old, settings = contents.structure, contents.settings
    names = [re.sub(r"[^\w'*+-]|^[\W\d_]+", "", atom.name)[:3] or "X" for atom in topology.atoms()]
    vectors = topology.getPeriodicBoxVectors()
    like = Cell((1.0,) * 3, (90.0,) * 3, settings.shape) if settings.shape else old.cell
    structure = dataclasses.replace(
        old,
        names=old.names + names[len(old.names) :],
        types=old.types + [kind for _, types in parts for kind in types],
        neighbors=graph.from_bonds(len(names), ((a.index, b.index) for a, b in topology.bonds())),
        positions=positions / ANGSTROM,
        cell=None if vectors is None else Cell.of(np.array(vectors.value_in_unit(unit.nanometer)), like),
    )
    if structure.cell is not None and old.cell is None:
        added = parse_keywords(old.path, [(0, row) for row in _SETTINGS_OF_A_LIQUID], in_key=True)
        settings = Settings([*added, *settings.lines])
    for line in () if _is_same_cell(structure.cell, old.cell) else filter(None, map(settings.last, _GRIDS)):
        line.warn(f"{line.keyword} was chosen for another box, so the new box gets Tinker's default.")
        settings = settings.without(line.keyword)
    if structure.cell and not structure.cell.shape and (shape := settings.last(settings.shape)):
        warn_of_lost_shape(shape.keyword, shape)
        settings = settings.without(shape.keyword)
    parameters = join([contents.parameters, *(part for part, _ in parts)])
    if len(parameters.clouds) not in (0, len(names)):
        raise Place(old.path).error("only some atoms have the records of HIPPO or AMOEBA+. Give the solvent them too.")
    return Contents(structure, parameters, contents.records, settings, contents.anchors, contents.outer_water)


def _is_same_cell(first: Cell | None, second: Cell | None) -> bool:
    return np.allclose(first.vectors(), second.vectors()) if first and second else first is second


def describe_solute(contents: Contents) -> Solute:
    """What Modeller needs to know of the atoms that are there."""
    if contents.parameters.lacks_vdw:
        charges = (multipole.charge for multipole in contents.parameters.multipoles)
        return Solute.without_vdw(zip(charges, contents.parameters.masses, strict=True))
    sites = zip(contents.parameters.multipoles, contents.parameters.vdw, strict=True)
    is_lennard_jones = contents.settings.choices["vdwtype"] == "lennard-jones"
    return Solute([(multipole.charge, *site.kind[1:]) for multipole, site in sites], is_lennard_jones)


def assign_solvent(
    contents: Contents, residues: Sequence[app.Residue], force_field: app.ForceField | None
) -> list[Part]:
    """A part for each residue. Without a force field, Tinker's records serve where they have the molecule."""
    parts: dict[str, Part] = {}
    for residue in residues:
        if residue.name not in parts:
            alone = _isolate(residue)
            part = _from_records(contents, alone) if force_field is None else None
            parts[residue.name] = part or assign_part(contents, force_field or _load_default_force_field(), alone)
    return [parts[residue.name] for residue in residues]


@functools.cache
def _load_default_force_field() -> app.ForceField:
    return app.ForceField(_DEFAULT_FORCE_FIELD)


def _isolate(residue: app.Residue) -> app.Topology:
    """One water, whose oxygen comes first, or one ion."""
    topology = app.Topology()
    copy = topology.addResidue(residue.name, topology.addChain())
    first, *others = (topology.addAtom(atom.name, atom.element, copy) for atom in residue.atoms())
    for other in others:
        topology.addBond(first, other)
    return topology


def _from_records(contents: Contents, molecule: app.Topology) -> Part | None:
    elements = [atom.element.atomic_number for atom in molecule.atoms()]
    types = _find_water_types(contents) if len(elements) > 1 else _find_ion_type(contents, elements[0])
    if not types:
        return None
    neighbors = graph.from_bonds(len(types), ((a.index, b.index) for a, b in molecule.bonds()))
    names = [atom.name for atom in molecule.atoms()]
    structure = Structure("", names, types, neighbors, np.zeros((len(types), 3)), None, "the solvent")
    return from_records.assign(TypedAtoms(structure, contents.records.for_other_atoms(), contents.settings)), types


def _find_types(contents: Contents, atomic_number: int, bonds: int, description: str) -> list[int]:
    table = contents.records.tables["atom"]
    kinds = {
        kind: AtomType.read(record.line)
        for (kind,), record in table.items()
        if re.search(description, record.line.text)
    }
    return [kind for kind, own in kinds.items() if (own.atomic_number, own.bonds) == (atomic_number, bonds)]


def _find_water_types(contents: Contents) -> list[int]:
    """The atom types of the file's own water, or else of the only atom records that are described as water."""
    if types := contents.water_types:
        if len(types) != 3:
            raise Place(contents.structure.path).error("solvate has only water with three sites. Add it in Tinker.")
        return list(types)
    oxygens, hydrogens = (_find_types(contents, *kind, r"(?i)\bwater\b") for kind in ((8, 2), (1, 1)))
    if len(oxygens) > 1 or len(hydrogens) > 1:
        raise contents.records.tables["atom"][max(oxygens, hydrogens, key=len)[1],].line.error(
            "several atom types are described as water. Keep those of one model, or give solvate a force field."
        )
    return oxygens + 2 * hydrogens if oxygens and hydrogens else []


def _find_ion_type(contents: Contents, atomic_number: int) -> list[int]:
    """The first type of this element that has no bonds and a charge of one."""
    for kind in _find_types(contents, atomic_number, 0, ""):
        if any(abs(line.numbers()[-1]) == 1 for line in contents.records.multipoles.get(kind, [])[:1]):
            return [kind]
    return []
