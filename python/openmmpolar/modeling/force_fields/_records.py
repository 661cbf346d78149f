"""Finds a force field's parameters for a chain of atoms.

Here and in the modules beside it, `data` is the record of the topology that ForceField hands to its generators.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

Atoms = tuple[int, ...]
Classes = tuple[str, ...]


def index_both_ways(records: Iterable[tuple[Sequence[str], Any]]) -> dict[Classes, tuple[Any, bool]]:
    """For each chain of classes, the first record that fits in either direction, and whether it fits backward."""
    index: dict[Classes, tuple[Any, bool]] = {}
    for classes, parameters in records:
        # A chain that reads the same both ways counts as backward, as in OpenMM's coupling terms.
        index.setdefault(tuple(classes[::-1]), (parameters, True))
        index.setdefault(tuple(classes), (parameters, False))
    return index


def classes_of(data: Any, atoms: Atoms) -> Classes:
    """The atom classes along a chain."""
    return tuple(map(data.atomClasses.__getitem__, atoms))


def atomic_number(data: Any, atom: int) -> int:
    """The atomic number, or 0 for a particle without an element."""
    element = data.atoms[atom].element
    return 0 if element is None else element.atomic_number


def describe(data: Any, atoms: Atoms) -> str:
    """Names the atoms of a term and their classes, for an error."""
    names = (f"{atom.index} ({atom.name} of {atom.residue.name})" for atom in map(data.atoms.__getitem__, atoms))
    return f"atoms {', '.join(names)}, of the classes {', '.join(classes_of(data, atoms))}"
