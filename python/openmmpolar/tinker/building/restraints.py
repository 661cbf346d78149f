"""Builds Tinker's restraints. Each has the energy k d^2, where d is the distance from an allowed range."""

from __future__ import annotations

import dataclasses
import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import openmm

from ..._util import graph
from ..._util.arrays import Array
from ..contents import Contents
from ..files import vocabulary
from ..files.coordinates import Structure
from ..files.text import Line, to_integers
from ..units import ANGSTROM, DEGREE, KCAL

#: getEnergyTerms adds up the forces of one name.
NAME = "restraint"
#: These are Tinker's force constants where a line has none, in kcal/mol per Å^2 or rad^2.
_DEFAULT_K = {"restrain-angle": 10.0, "restrain-torsion": 1.0}
_DEFAULT_LENGTH_K = 100.0
#: Dynamics does not strain a restraint beyond this energy, which is 10 kT at room temperature, in kJ/mol.
_HIGHEST_STRAIN = 25.0

_WELL = "k*(min(0, {0} - low)^2 + max(0, {0} - high)^2)"
#: The deviation from the middle of the range is taken the short way round.
_TORSION_WELL = (
    f"k*max(0, abs(d - {math.tau}*floor(d/{math.tau} + 0.5)) - (high - low)/2)^2; d = theta - (low + high)/2"
)
_ENERGIES = {
    openmm.CustomBondForce: _WELL.format("r"),
    openmm.CustomCentroidBondForce: _WELL.format("distance(g1, g2)"),
    openmm.CustomAngleForce: _WELL.format("theta"),
    openmm.CustomTorsionForce: _TORSION_WELL,
}
#: The factors a, b and c are 1 for the axes that count, and the last term keeps the root's slope finite at 0.
_FREE_ANCHOR = "k*max(0, sqrt(a*(x - x0)^2 + b*(y - y0)^2 + c*(z - z0)^2 + 1e-24) - free)^2"
_PERIODIC_ANCHOR = "k*max(0, periodicdistance(a*x, b*y, c*z, a*x0, b*y0, c*z0) - free)^2"


def create_force(kind: type, is_periodic: bool) -> Any:
    """A force of one of OpenMM's custom classes, with the energy and the parameters of its restraints, and no term."""
    if kind is openmm.CustomExternalForce:
        force = kind(_PERIODIC_ANCHOR if is_periodic else _FREE_ANCHOR)
        for name in ("k", "free", "x0", "y0", "z0", "a", "b", "c"):
            force.addPerParticleParameter(name)
    else:
        force = kind(2, _ENERGIES[kind]) if kind is openmm.CustomCentroidBondForce else kind(_ENERGIES[kind])
        force.setUsesPeriodicBoundaryConditions(is_periodic)
        for name in ("k", "low", "high"):
            getattr(force, f"addPer{term_of(kind)}Parameter")(name)
    force.setName(NAME)
    return force


def term_of(kind: type) -> str:
    """What the methods of a class of bonded forces call one term."""
    return {openmm.CustomAngleForce: "Angle", openmm.CustomTorsionForce: "Torsion"}.get(kind, "Bond")


def is_restraint(force: Any) -> bool:
    """Whether create_force made it."""
    energies = (*_ENERGIES.values(), _FREE_ANCHOR, _PERIODIC_ANCHOR)
    is_custom = isinstance(force, (openmm.CustomExternalForce, *_ENERGIES))
    return is_custom and force.getEnergyFunction() in energies and not force.getNumGlobalParameters()


class _Restraints:
    """Makes each force when its first term comes."""

    def __init__(self, contents: Contents, box: Array | None, masses: Sequence[float]) -> None:
        self._contents, self._box, self._masses = contents, box, np.array(masses)
        # A restart must not move the restraints, or they would drift from one run to the next.
        self._start = dataclasses.replace(contents, structure=contents.anchors) if contents.anchors else contents
        self._positions = self._start.structure.positions * ANGSTROM
        self._present = contents.structure.positions * ANGSTROM
        self._count = contents.file_atoms
        self._groups = _read_groups(contents)
        self.forces: dict[tuple[type, bool], Any] = {}
        #: For each line, the longest distance between images that its restraints have or allow, in nm.
        self.reaches: dict[Line, float] = {}
        for line in _read_lines(contents):
            self._add(line)

    def _add(self, line: Line) -> None:
        kind = line.keyword.removeprefix("restrain-")
        if kind == "position":
            self._add_positions(line)
        elif kind == "plane":
            self._add_plane(line)
        elif kind in ("distance", "groups"):
            self._add_distance(line)
        else:
            self._add_angle(line, 3 if kind == "angle" else 4)

    def _force(self, kind: type, is_periodic: bool) -> Any:
        if (kind, is_periodic) not in self.forces:
            self.forces[kind, is_periodic] = create_force(kind, is_periodic)
        return self.forces[kind, is_periodic]

    def _note_reach(self, line: Line, vectors: Array, k: float, high: float | None = None) -> None:
        """Takes in the present vectors of a term, and the upper limit of its distance if it has one."""
        if k == 0:
            return
        reach = float(np.linalg.norm(self._contents.nearest_image(vectors), axis=-1).max())
        if high is not None:
            reach = max(reach, high + math.sqrt(_HIGHEST_STRAIN / k)) if k > 0 else math.inf
        self.reaches[line] = max(self.reaches.get(line, 0.0), reach)

    def _hold(self, line: Line, atom: int, point: Sequence[float], axes: Sequence[float], rest: list[float]) -> None:
        k, free = _force_constant(line, rest), [*rest, 0.0, 0.0][1]
        if free < 0:
            raise line.error(f"the free distance is {free:g}. It may not be negative.")
        force = self._force(openmm.CustomExternalForce, self._box is not None)
        well = (k / ANGSTROM**2, free * ANGSTROM)
        force.addParticle(atom, [*well, *point, *axes])
        self._note_reach(line, (self._present[atom] - point) * axes, *well)

    def _add_positions(self, line: Line) -> None:
        first, *rest = line.numbers("an atom, and then x, y, z, a force constant and a free radius", 1)
        if first < 0:
            ends = line.atoms([-first, abs(line.numbers("the first and the last atom of a range", 2)[1])], self._count)
            if ends[1] < ends[0]:
                raise line.error("the range of atoms ends before it begins. Give the lower atom first.")
            for atom in range(ends[0], ends[1] + 1):
                self._hold(line, atom, self._positions[atom].tolist(), (1, 1, 1), rest[1:])
            return
        (atom,) = line.atoms([first], self._count)
        point = [*(ANGSTROM * x for x in rest[:3]), *self._positions[atom, len(rest) :].tolist()]
        self._hold(line, atom, point, (1, 1, 1), rest[3:])

    def _add_plane(self, line: Line) -> None:
        fields = "X, Y or Z, an atom, and then a coordinate, a force constant and a free distance"
        number, *rest = line.numbers(fields, 1, start=1)
        if (axis := line.words[0].upper()) not in ("X", "Y", "Z"):
            raise line.error(f"restrain-plane needs {fields}. Begin with the axis.")
        (atom,) = line.atoms([number], self._count)
        point = [ANGSTROM * rest[0]] * 3 if rest else self._positions[atom].tolist()
        self._hold(line, atom, point, [float(name == axis) for name in "XYZ"], rest[1:])

    def _add_distance(self, line: Line) -> None:
        is_of_groups = line.keyword == "restrain-groups"
        numbers = line.numbers(f"two {'groups' if is_of_groups else 'atoms'}, and then a force constant and a range", 2)
        if is_of_groups:
            ends = [self._group(line, number) for number in to_integers(numbers[:2], line)]
        else:
            ends = [[atom] for atom in _distinct(line, line.atoms(numbers[:2], self._count))]
        first, second, present_first, present_second = (
            np.average(positions[end], 0, self._masses[end] if is_of_groups else None)
            for positions in (self._positions, self._present)
            for end in ends
        )
        # Within a molecule the distance is taken as it stands.
        molecules = self._contents.molecules
        is_periodic = self._box is not None and (
            molecules[ends[0][0]] != molecules[ends[1][0]] or bool(self._contents.crossing_bonds)
        )
        start = np.linalg.norm(self._start.nearest_image(second - first) if is_periodic else second - first)
        low, high = _range(line, numbers[3:], float(start), ANGSTROM)
        row = [_force_constant(line, numbers[2:]) / ANGSTROM**2, low, high]
        if is_periodic:
            self._note_reach(line, present_second - present_first, row[0], high)
        if is_of_groups:
            force = self._force(openmm.CustomCentroidBondForce, is_periodic)
            force.addBond([force.addGroup(end) for end in ends], row)
        else:
            self._force(openmm.CustomBondForce, is_periodic).addBond(*ends[0], *ends[1], row)

    def _group(self, line: Line, number: int) -> list[int]:
        if not self._masses[self._groups.get(number, [])].any():
            raise line.error(f"group {number} has no atom with a mass. Define it with a line: group {number} LIST.")
        return self._groups[number]

    def _add_angle(self, line: Line, size: int) -> None:
        numbers = line.numbers(f"{size} atoms, and then a force constant and a range in degrees", size)
        atoms = _distinct(line, line.atoms(numbers[:size], self._count))
        k, limits = _force_constant(line, numbers[size:]), numbers[size + 1 :]
        is_periodic = bool(self._contents.crossing_bonds)
        if is_periodic:
            self._note_reach(line, np.diff(self._present[list(atoms)], axis=0), k)
        bonds = np.diff(self._positions[list(atoms)], axis=0)
        b1, b2, *b3 = self._start.nearest_image(bonds) if is_periodic else bonds
        normal = np.cross(b1, b2)
        if size == 3:
            low, high = _range(line, limits, math.atan2(np.linalg.norm(normal), -b1 @ b2), DEGREE)
            self._force(openmm.CustomAngleForce, is_periodic).addAngle(*atoms, [k, low, high])
            return
        start = math.atan2(np.linalg.norm(b2) * (normal @ b3[0]), normal @ np.cross(b2, b3[0]))
        low, high = _range(line, limits, start, DEGREE, wraps=True)
        self._force(openmm.CustomTorsionForce, is_periodic).addTorsion(*atoms, [k, low, high])


def create_forces(contents: Contents, box: Array | None, masses: Sequence[float]) -> list[openmm.Force]:
    """One force for each kind of restraint that the key has."""
    if not _read_lines(contents):
        return []
    restraints, limit = _Restraints(contents, box, masses), _image_limit(box)
    for line, reach in restraints.reaches.items():
        if reach > limit:
            raise line.error(
                f"this restraint can reach {reach / ANGSTROM:.1f} Å, but in this cell OpenMM finds the nearest image "
                f"only up to {limit / ANGSTROM:.1f} Å. Use a rectangular or a larger box, or a tighter restraint."
            )
    return list(restraints.forces.values())


def warn_of_distant_images(contents: Contents, frame: Structure) -> None:
    """A frame from elsewhere may strain a restraint further than dynamics would."""
    box = frame.cell.vectors() if frame.cell else None
    if (limit := _image_limit(box)) == math.inf or not _read_lines(contents):
        return
    moved = dataclasses.replace(contents, structure=frame, anchors=contents.anchors or contents.structure)
    for line, reach in _Restraints(moved, box, contents.parameters.masses).reaches.items():
        if reach > limit:
            line.warn(
                f"a frame of {frame.path} takes this restraint beyond half the height of its cell. OpenMM may miss the "
                "nearest image there, and give the restraint too high an energy."
            )


def _image_limit(box: Array | None) -> float:
    """OpenMM wraps z, y and x in turn. That finds the nearest image within half the height of each leaning vector."""
    heights = [] if box is None else [float(box[axis, axis]) for axis in (1, 2) if box[axis, :axis].any()]
    return min(heights, default=math.inf) / 2


def _read_lines(contents: Contents) -> list[Line]:
    return contents.settings.all(*vocabulary.RESTRAINTS) if "restrain" in contents.settings.terms else []


def _read_groups(contents: Contents) -> dict[int, list[int]]:
    """An atom belongs to one group: the last that lists it."""
    if contents.has_rigid_molecules:
        return dict(enumerate(graph.members(contents.molecules).values(), 1))
    owners = {}
    for line in contents.settings.all("group"):
        (number,) = to_integers(line.numbers("a number and a list of atoms", 2)[:1], line)
        owners.update(dict.fromkeys(line.atom_list(contents.file_atoms, start=1), number))
    groups: dict[int, list[int]] = {}
    for atom, number in sorted(owners.items()):
        groups.setdefault(number, []).append(atom)
    return groups


def _distinct(line: Line, atoms: tuple[int, ...]) -> tuple[int, ...]:
    if len(set(atoms)) < len(atoms):
        raise line.error(f"{line.keyword} names an atom twice. Give different atoms.")
    return atoms


def _force_constant(line: Line, numbers: Sequence[float]) -> float:
    """The line's force constant, or else Tinker's default, in kJ/mol per Å^2 or rad^2."""
    return KCAL * (numbers[0] if numbers else _DEFAULT_K.get(line.keyword, _DEFAULT_LENGTH_K))


def _range(line: Line, limits: Sequence[float], start: float, unit: float, wraps: bool = False) -> tuple[float, float]:
    """A missing lower limit is the starting value, and a missing or zero upper one is the lower."""
    low = limits[0] * unit if limits else start
    high = limits[1] * unit if len(limits) > 1 and limits[1] != 0 else low
    if wraps:
        low, high = math.remainder(low, math.tau), math.remainder(high, math.tau)
        return low, high if high >= low - 1e-12 else high + math.tau
    if high < low:
        raise line.error(f"the range of {line.keyword} ends before it begins. Give the lower limit first.")
    return low, high
