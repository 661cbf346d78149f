"""Assigns the multipoles with their frames, the polarizabilities and the polarization groups, by Tinker's rules."""

from __future__ import annotations

import functools
import itertools
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..._core.bindings import PolarizableMultipoleForce as Force
from ..._util import graph
from ..files import text
from ..files.records import Records
from ..files.text import Line
from ..units import ANGSTROM, BOHR
from .atoms import TypedAtoms
from .parameters import Atoms, Multipole, Parameters, Polarizability

#: Tinker's Thole parameter of 0 yields to the partner's, and two of them mean no damping. The plugin takes the smaller
#: of two, so this value does the same: it leaves no damping beyond 0.2 of the Thole radius.
UNDAMPED = 1e4
#: The trace, in e bohr^2, that rounding in a file may leave.
_MAX_TRACE = 0.01

_NO_MULTIPOLE = Multipole(0.0, (0.0,) * 3, (0.0,) * 9, Force.NoAxisType, (-1, -1, -1))
_NO_POLARIZABILITY = Polarizability(0.0, 0.0, UNDAMPED)


class _Candidate(NamedTuple):
    """A multipole record. The frame holds atom types, of which 0 means none."""

    multipole: Multipole
    line: Line


def assign_multipoles(atoms: TypedAtoms, parameters: Parameters) -> None:
    """Gives zeros, with a warning, to an atom that no record fits."""
    candidates = functools.cache(lambda kind: [_read(line) for line in atoms.records.multipoles.get(kind, [])])
    missing: list[Atoms] = []
    used: dict[int, _Candidate] = {}
    hit: tuple[_Candidate, Atoms] | None
    for atom, kind in enumerate(atoms.types):
        if single := atoms.records.singles["multipole"].get((atom + 1,)):
            hit = _for_single_atom(atoms, atom, single.line)
        else:
            hit = next(_matches(atoms, atom, candidates(kind)), None)
        if hit is None:
            missing.append((atom,))
            parameters.multipoles.append(_NO_MULTIPOLE)
            continue
        (multipole, line), frame = hit
        used[id(line)] = hit[0]
        if multipole.axis_type == Force.ThreeFold:
            # Tinker takes this frame's x axis from the Z atom, and the plugin from the X atom.
            frame = (frame[1], frame[0], frame[2])
        parameters.multipoles.append(Multipole(*multipole[:4], frame))
    if atoms.settings.terms & {"multipole", "polarize"}:
        for candidate in used.values():
            _check(candidate)
        if missing:
            atoms.structure.place(missing[0][0]).warn(
                f"no multipole record fits {atoms.describe_kinds(missing)}, so their moments are zero, as in Tinker. "
                "Check the types of those atoms and of their neighbors."
            )


def _read(line: Line) -> _Candidate:
    *types, charge = line.numbers("a type, up to three types for the frame, and a charge", 2)
    if len(types) > 4:
        raise line.error("a multipole's first line has a type, up to three for the frame, and a charge. Correct it.")
    z, x, y = [*text.to_integers(types, line), 0, 0, 0][1:4]
    if (x and not z) or (y and not x):
        raise line.error(f"the frame is {z} {x} {y}. Give its types in the order z, x and y, with any zeros last.")
    if x < 0 and y < 0:
        axis_type = Force.ThreeFold if z < 0 else Force.ZBisect
    elif z < 0 or x < 0:
        axis_type = Force.Bisector if x else Force.ZOnly
    else:
        axis_type = Force.ZThenX if x else Force.ZOnly if z else Force.NoAxisType
    dipole, (xx, *_), (xy, yy, *_), (xz, yz, zz, *_) = (row.numbers() for row in line.continued)
    quadrupole = tuple(q * BOHR**2 / 3 for q in (xx, xy, xz, xy, yy, yz, xz, yz, zz))
    frame = (abs(z), abs(x), abs(y))
    return _Candidate(Multipole(charge, tuple(d * BOHR for d in dipole[:3]), quadrupole, axis_type, frame), line)


def _check(candidate: _Candidate) -> None:
    (_, dipole, q, axis_type, _), line = candidate
    if abs(trace := (q[0] + q[4] + q[8]) * 3 / BOHR**2) > _MAX_TRACE:
        raise line.error(f"this multipole's quadrupole has a trace of {trace:.5f}. Make Qxx + Qyy + Qzz zero.")
    off_axis = [dipole[0] / BOHR, dipole[1] / BOHR, *(value * 3 / BOHR**2 for value in (q[0] - q[4], q[1], q[2], q[5]))]
    if axis_type == Force.ZOnly and max(map(abs, off_axis)) > 2e-5:
        line.warn(
            "this multipole has only a z axis, but is not symmetric about it. Its energy then depends on how the "
            "molecule lies in the lab, and in some directions differs from Tinker's. Give it an x atom."
        )


def _matches(atoms: TypedAtoms, atom: int, candidates: Sequence[_Candidate]) -> Iterator[tuple[_Candidate, Atoms]]:
    """The records that fit an atom, each with the atoms of its frame, in Tinker's four passes."""
    types, bonded = atoms.types, atoms.graph[atom]
    for is_beyond_z in (False, True):
        for candidate in candidates:
            kz, kx, ky = candidate.multipole.frame
            for z in (other for other in bonded if types[other] == kz):
                pool = [i for i in atoms.graph[z] if i != atom and i not in bonded] if is_beyond_z else bonded
                xs, ys = ([other for other in pool if other != z and types[other] == kind] for kind in (kx, ky))
                for x, y in itertools.product(xs, ys if ky else [-1]):
                    if x != y:
                        yield candidate, (z, x, y)
    for candidate in candidates:
        kz, kx, _ = candidate.multipole.frame
        yield from ((candidate, (z, -1, -1)) for z in bonded if kx == 0 and types[z] == kz)
    yield from ((candidate, (-1, -1, -1)) for candidate in candidates if candidate.multipole.frame[0] == 0)


def _for_single_atom(atoms: TypedAtoms, atom: int, line: Line) -> tuple[_Candidate, Atoms]:
    candidate = _read(line)
    frame = line.atoms([number for number in candidate.multipole.frame if number], len(atoms.types))
    if len({atom, *frame}) <= len(frame):
        raise line.error("the frame names an atom twice, or the atom itself. Give different atoms.")
    return candidate, (*frame, -1, -1, -1)[:3]


def assign_polarizabilities(atoms: TypedAtoms, parameters: Parameters) -> None:
    """Also finds the groups: bonded atoms share one if each lists the other's type."""
    table, is_on = atoms.records.tables["polarize"], "polarize" in atoms.settings.terms
    read = {kind: _read_polarize(table[kind,].line, is_on) for kind in dict.fromkeys(atoms.types) if (kind,) in table}
    parameters.polarizabilities = [read[kind][0] if kind in read else _NO_POLARIZABILITY for kind in atoms.types]

    def lists(atom: int, other: int) -> bool:
        return atoms.types[atom] in read and atoms.types[other] in read[atoms.types[atom]][1]

    for atom, others in enumerate(atoms.graph if is_on else ()):
        for other in others:
            if lists(atom, other) and not lists(other, atom):
                raise table[atoms.types[atom],].line.error(
                    f"{atoms.describe([atom])} counts {atoms.describe([other])} to its polarization group, but not the "
                    f"reverse. List type {atoms.types[atom]} in the polarize record of type {atoms.types[other]}."
                )
    parameters.groups = graph.components(atoms.graph, lists)
    if is_on and (missing := [(atom,) for atom, kind in enumerate(atoms.types) if kind not in read]):
        atoms.structure.place(missing[0][0]).warn(
            f"there is no polarize record for {atoms.describe_kinds(missing)}, so they are not polarizable, as in "
            "Tinker. Add a record with a polarizability of 0 if that is meant."
        )


def _read_polarize(line: Line, is_on: bool) -> tuple[Polarizability, set[int]]:
    """The group's types begin at the first plain integer that is not 0. Before it stand the damping parameters."""
    _, alpha, *rest = line.numbers("a type, a polarizability, a Thole parameter and the types of its group", 2)
    words = line.words[2 : 2 + len(rest)]
    count = next((n for n, word in enumerate(words) if re.fullmatch(r"[-+]?0*[1-9]\d*", word)), len(rest))
    thole, direct, *further = [*rest[:count], 0.0, 0.0]
    if any(further) and is_on:
        raise line.error("a polarize record has at most two damping parameters. Give the group's types as integers.")
    if min(alpha, thole, direct) < 0:
        raise line.error(
            f"the polarizability is {alpha:g}, and the Thole parameter {min(thole, direct or thole):g}. "
            "Neither may be negative."
        )
    polarity = alpha * ANGSTROM**3
    site = Polarizability(polarity, polarity ** (1 / 6), thole or UNDAMPED, direct if is_on else 0.0)
    return site, set(text.to_integers(rest[count:], line))


def read_thole_pairs(records: Records, types: set[int]) -> list[tuple[int, int, float]]:
    """The polpair records for types that are there."""
    pairs = []
    for (first, second), record in records.tables["polpair"].items():
        if first in types and second in types:
            thole = record.values("a Thole parameter", 1, 1)[0]
            if thole < 0:
                raise record.line.error(f"the Thole parameter is {thole:g}. It may not be negative.")
            pairs.append((first, second, thole or UNDAMPED))
    return pairs
