"""Reads .xyz, .arc and .dyn files."""

from __future__ import annotations

import dataclasses
import itertools
import os
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..._util.arrays import Array
from ..errors import Place
from ..units import ANGSTROM
from . import text
from .cells import Cell, warn_of_lost_shape

MAX_ATOMS = 5_000_000
#: Tinker reads no more bonds of an atom.
MAX_BONDS = 8
#: A coordinate in Å, or a velocity in Å/ps, lies within this.
_MAX_COORDINATE = 1e7
_ATOM_FIELDS = "a number, a name, x, y, z, a type and the bonded atoms"

Lines = Iterator[tuple[int, str]]


@dataclass(frozen=True)
class Structure:
    """One frame of an .xyz or .arc file. Atoms are indexed in the order of the file."""

    title: str
    names: list[str]
    types: list[int]
    #: The atoms that are bonded to each, in rising order.
    neighbors: list[tuple[int, ...]]
    positions: Array  # Å
    cell: Cell | None
    path: str = ""
    #: The line of each atom, as far as the atoms come from the file.
    lines: tuple[int, ...] = ()

    def at(self, positions: Array, box: Array | None) -> Structure:
        """The same atoms at other positions and in another box, which are in nm."""
        if len(positions) != len(self.types) or not np.isfinite(positions).all():
            raise ValueError(
                f"The model needs {len(self.types)} finite positions, but there are "
                f"{np.isfinite(positions).all(axis=1).sum()} of {len(positions)}."
            )
        cell = None if box is None else Cell.of(box, self.cell)
        if cell and self.cell and cell.shape != self.cell.shape:
            warn_of_lost_shape(self.cell.shape, Place(self.path))
        return dataclasses.replace(self, positions=positions / ANGSTROM, cell=cell)

    def place(self, atom: int) -> Place:
        """Where an atom stands."""
        return Place(self.path, self.lines[atom] if atom < len(self.lines) else 0)


def read_structures(path: str | os.PathLike[str], shape: str = "") -> Iterator[Structure]:
    """Yields the frames one by one. The shape of their cells comes from the key."""
    name, lines = os.fspath(path), text.read_lines(path)
    header = next(lines, None)
    if header is None:
        raise Place(name).error("the file is empty. It should begin with the number of atoms.")
    while header is not None:
        structure = _read_frame(name, header, lines, shape)
        following = next(lines, None)
        if following is not None and _is_surplus_atom(following[1]):
            raise Place(name, following[0]).error(
                f"here is a further atom, but line {header[0]} counts {len(structure.names)}. Correct that number."
            )
        yield structure
        header = following


def _is_surplus_atom(line: str) -> bool:
    words = line.split()
    return len(words) >= 6 and not text.is_number(words[1]) and all(map(text.is_number, words[2:6]))


def _read_count(place: Place, line: str) -> tuple[int, str]:
    word, title = [*line.split(None, 1), ""][:2]
    if not (word.isascii() and word.isdigit() and word.strip("0")):
        raise place.error(f"a frame begins with its number of atoms, not {text.quote(line)}. Give a Tinker .xyz file.")
    if len(word) > 18 or int(word) > MAX_ATOMS:
        raise place.error(f"{text.quote(word)} atoms pass the limit of {MAX_ATOMS:,}. Use a smaller system.")
    return int(word), title


def _read_frame(path: str, header: tuple[int, str], lines: Lines, shape: str) -> Structure:
    count, title = _read_count(Place(path, header[0]), header[1])
    first = list(itertools.islice(lines, 1))
    cell = None
    if first and len(words := text.split(first[0][1])) >= 3 and all(map(text.resembles_number, words[:3])):
        place = Place(path, first.pop()[0])
        cell = Cell.read(text.to_numbers(words, place), place, shape)
    rows = [_read_atom(path, *line) for line in itertools.islice(itertools.chain(first, lines), count)]
    if len(rows) < count:
        raise Place(path, header[0]).error(
            f"this line counts {count} atoms, but the file ends after {len(rows)}. It may have been cut short."
        )
    numbers, labels, names, positions, types, bonded = zip(*rows, strict=True)
    neighbors = _resolve_bonds(path, numbers, labels, bonded)
    return Structure(title, list(names), list(types), neighbors, np.array(positions), cell, path, numbers)


def _read_atom(path: str, number: int, line: str) -> tuple[int, int, str, tuple[float, ...], int, tuple[int, ...]]:
    """Gives the line's number and its fields."""
    words = line.split()
    try:
        label, position = int(words[0]), (float(words[2]), float(words[3]), float(words[4]))
        kind, bonded = int(words[5]), tuple(map(int, words[6:]))
    except (ValueError, IndexError):
        # Only unusual lines take this slower way: those with commas, D exponents, remarks or mistakes.
        place, words = Place(path, number), text.split(line)
        values = text.to_numbers(words[:1] + words[2:], place)
        if len(values) < 5:
            raise place.error(
                f"an atom's line has {_ATOM_FIELDS}, but this is {text.quote(line)}. Give Tinker's own .xyz format."
            ) from None
        label, kind, *rest = text.to_integers([values[0], *values[4:]], place)
        position, bonded = (values[1], values[2], values[3]), tuple(rest)
    if not words[1][0].isalpha():
        raise Place(path, number).error(f"the atom's name is {text.quote(words[1])}. Begin it with a letter.")
    if not abs(position[0]) + abs(position[1]) + abs(position[2]) < _MAX_COORDINATE:
        raise Place(path, number).error(f"the position is {position}. Give finite values below {_MAX_COORDINATE:g} Å.")
    return number, label, words[1], position, kind, bonded


def _resolve_bonds(
    path: str, numbers: tuple[int, ...], labels: tuple[int, ...], bonded: tuple[tuple[int, ...], ...]
) -> list[tuple[int, ...]]:
    """Bonds refer to the atoms' labels, which may have gaps."""
    indices: dict[int, int] = {}
    for atom, label in enumerate(labels):
        if indices.setdefault(label, atom) != atom:
            raise Place(path, numbers[atom]).error(
                f"line {numbers[indices[label]]} has the atom number {label} too. Give each atom its own."
            )
    for atom, others in enumerate(bonded):
        if len(others) > MAX_BONDS:
            raise Place(path, numbers[atom]).error(f"the atom has {len(others)} bonds. List at most {MAX_BONDS}.")
        for other in filter(None, others):
            if indices.get(other, atom) == atom:
                cause = "itself" if other in indices else f"atom {other}, which the file lacks"
                raise Place(path, numbers[atom]).error(f"atom {labels[atom]} is bonded to {cause}. Correct its bonds.")
            if labels[atom] not in bonded[indices[other]]:
                raise Place(path, numbers[atom]).error(
                    f"atom {labels[atom]} is bonded to atom {other}, but line {numbers[indices[other]]} does not list "
                    "that bond. List each bond at both ends."
                )
    return [tuple(sorted({indices[other] for other in others if other})) for others in bonded]


@dataclass(frozen=True)
class Restart:
    """What a .dyn file holds, less the accelerations, which OpenMM computes anew."""

    cell: Cell | None
    positions: Array  # Å
    velocities: Array  # Å/ps


def read_restart(path: str | os.PathLike[str], atoms: int, shape: str = "") -> Restart:
    """Reads a .dyn file of so many atoms."""
    name, lines = os.fspath(path), text.read_lines(path)

    def take(what: str) -> tuple[Place, str]:
        for number, line in lines:
            return Place(name, number), line
        raise Place(name).error(f"the file ends before {what}. It may have been cut short.")

    def heading(title: str) -> Place:
        place, line = take(f"the heading {title!r}")
        if title.lower() not in " ".join(line.lower().split()):
            raise place.error(
                f"the heading {title!r} belongs here, not {text.quote(line)}. Give the .dyn file of an atomistic run; "
                "those of rigid bodies are not supported."
            )
        return place

    def block(title: str, rows: int) -> tuple[Place, Array]:
        start, values = heading(title), []
        for _ in range(rows):
            place, line = take(f"the end of {title!r}")
            values.append(text.to_numbers(text.split(line), place))
            if len(values[-1]) != 3 or max(map(abs, values[-1])) >= _MAX_COORDINATE:
                raise place.error(f"three numbers below {_MAX_COORDINATE:g} belong here, not {text.quote(line)}.")
        return start, np.array(values)

    heading("Number of Atoms")
    place, line = take("the number of atoms")
    if (count := _read_count(place, line)[0]) != atoms:
        raise place.error(f"the file has {count} atoms, and the structure {atoms}. Give the .dyn file of that one.")
    place, box = block("Periodic Box Dimensions", 2)
    positions = block("Current Atomic Positions", atoms)[1]
    velocities = block("Current Atomic Velocities", atoms)[1]
    return Restart(Cell.read(box.ravel().tolist(), place, shape), positions, velocities)


def format_structure(structure: Structure, digits: int = 0) -> str:
    """One frame in Tinker's own columns, which widen for large numbers. It has six decimals, unless digits is more."""
    count, digits = len(structure.names), max(6, digits)
    index, kind = max(6, len(str(count)) + 1), max(6, len(str(max(structure.types))) + 1)
    extremes = [structure.positions.min(), structure.positions.max(), *(structure.cell.edges if structure.cell else ())]
    real = f"{{:{max(digits + 6, *(len(f'{value:.{digits}f}') + 1 for value in extremes))}.{digits}f}}"
    lines = [f"{count:{index}d}  {' '.join(structure.title.splitlines())}".rstrip()]
    if structure.cell is not None:
        lines.append(" " + (real * 6).format(*structure.cell.edges, *structure.cell.angles))
    row = f"{{:{index}d}}  {{:3}}{real * 3}{{:{kind}d}}"
    atoms = zip(structure.names, structure.positions.tolist(), structure.types, structure.neighbors, strict=True)
    for number, (name, position, atom_type, others) in enumerate(atoms, 1):
        lines.append(row.format(number, name, *position, atom_type) + "".join(f"{i + 1:{index}d}" for i in others))
    return "\n".join(lines) + "\n"
