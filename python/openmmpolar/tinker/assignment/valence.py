"""Assigns the valence terms by Tinker's rules."""

from __future__ import annotations

import collections
import functools
import math
from collections.abc import Callable, Iterable

from ..._core.bindings import ValenceForce
from ..._util import graph
from ..files.records import Classes, Record, turn
from ..files.vocabulary import POWERS
from ..units import ANGSTROM, DEGREE, KCAL
from .atoms import TypedAtoms
from .parameters import Atoms, Parameters
from .torsion_grids import read_grid

#: The sizes of the rings that have records of their own.
_RINGS = {"bond": (3, 4, 5), "angle": (3, 4, 5), "torsion": (4, 5)}

Row = tuple[float, ...]


class ValenceAssigner:
    """Finds every term. Those whose switch is off may lack their records."""

    def __init__(self, atoms: TypedAtoms, parameters: Parameters) -> None:
        self._atoms, self._graph, self._records = atoms, atoms.graph, atoms.records
        self._numbers, self._parameters = atoms.settings.numbers, parameters
        self._missing: dict[str, list[Atoms]] = collections.defaultdict(list)
        #: The ideal lengths and angles, and the torsions' phases, under the atoms in both directions.
        self.ideal: dict[Atoms, Row] = {}
        self._ringed = {term for term, sizes in _RINGS.items() if self._has_rings(term, sizes)}
        self._centers = {classes[1] for classes in self._records.tables["opbend"]}
        self._values = functools.cache(Record.values)

    def assign(self) -> None:
        """Adds the terms to the parameters."""
        bonds, angles = list(graph.bonds(self._graph)), list(graph.angles(self._graph))
        torsions = [torsion for bond in bonds for torsion in graph.extensions(self._graph, bond)]
        self._add_each((self._add_bond, self._add_pi_torsion), bonds)
        self._add_each((self._add_angle, self._add_urey_bradley), angles)
        self._add_each((self._add_torsion,), torsions)
        self._add_out_of_plane_bends()
        self._report_missing(self._atoms.settings.terms)
        self._add_each((self._add_stretch_bend,), angles)
        self._add_each((self._add_stretch_torsion, self._add_angle_torsion), torsions)
        self._add_torsion_torsions(angles)
        self._report_missing(["coupled"])

    @staticmethod
    def _add_each(adders: Iterable[Callable[[Atoms], None]], terms: Iterable[Atoms]) -> None:
        for add in adders:
            for atoms in terms:
                add(atoms)

    def _has_rings(self, term: str, sizes: Iterable[int]) -> bool:
        """Tinker uses a term's records for small rings only if there is one for every size."""
        tables = [self._records.tables[f"{term}{size}"] for size in sizes]
        if any(tables) and not all(tables):
            line = next(record.line for table in tables for record in table.values())
            line.warn(f"{line.keyword} has no effect, as in Tinker, unless each ring size of {term} has a record.")
        return all(tables)

    def _find(self, keyword: str, atoms: Atoms) -> tuple[Record, bool] | None:
        """The key's record for these very atoms, or else that of their classes."""
        if self._records.singles.get(keyword) and (found := self._single(keyword, atoms)):
            return found
        return self._records.find(keyword, self._atoms.classes_of(atoms)) if self._records.tables[keyword] else None

    def _single(self, keyword: str, atoms: Atoms) -> tuple[Record, bool] | None:
        return self._records.find(keyword, tuple(atom + 1 for atom in atoms), single=True)

    def _keywords(self, term: str, atoms: Atoms) -> list[str]:
        """The keywords to try for a term that may lie in a small ring."""
        size = graph.ring_size(self._graph, atoms) if term in self._ringed and not self._single(term, atoms) else 0
        return [f"{term}{size}", term] if size in _RINGS[term] else [term]

    def _add(self, kind: int, atoms: Atoms, *row: float) -> None:
        self._parameters.terms[kind].append((atoms, row))

    def _set_ideal(self, atoms: Atoms, *values: float) -> None:
        self.ideal[atoms] = self.ideal[atoms[::-1]] = values

    def _get_ideal(self, atoms: Atoms, size: int = 1) -> Row:
        """For a coupling term, which needs the record even if the term of that record is off."""
        if atoms not in self.ideal:
            self._miss("coupled", atoms)
        return self.ideal.get(atoms, (0.0,) * size)

    def _miss(self, term: str, atoms: Atoms) -> None:
        if all(self._atoms.atomic_numbers[atom] for atom in atoms):
            self._missing[term].append(atoms)

    def _report_missing(self, terms: Iterable[str]) -> None:
        names = {term: "bond, angle or torsion" if term == "coupled" else term for term in terms}
        missing = {names[term]: lacking for term, lacking in self._missing.items() if term in names}
        if missing:
            lists = [f"no {name} record for {self._atoms.describe_kinds(lacking)}" for name, lacking in missing.items()]
            raise self._atoms.structure.place(next(iter(missing.values()))[0][0]).error(
                f"there is {'; and '.join(lists)}. Add the records to the key, or name a parameter file with them."
            )

    def _anharmonic(self, term: str, unit: float, count: int) -> Row:
        """The coefficients of a polynomial, which Tinker gives per Å or per degree."""
        return tuple(self._numbers[f"{term}-{power}"] / unit**n for n, power in enumerate(POWERS[:count], 1))

    def _stretch(self, record: Record, term: str) -> Row:
        k, length = self._values(record, "a force constant and a distance", 2, 2)
        if length < 0 or (length == 0 and term == "bond" and k != 0):
            raise record.line.error(
                f"the distance is {length:g}. Give the force constant, and then a positive distance."
            )
        k *= self._numbers[f"{term}unit"] * KCAL / ANGSTROM**2
        return (length * ANGSTROM, k, *self._anharmonic(term, ANGSTROM, 2))

    def _add_bond(self, atoms: Atoms) -> None:
        for keyword in self._keywords("bond", atoms):
            if found := self._find(keyword, atoms):
                row = self._stretch(found[0], "bond")
                self._set_ideal(atoms, row[0])
                return self._add(ValenceForce.Bond, atoms, *row)
        self._miss("bond", atoms)

    def _add_urey_bradley(self, atoms: Atoms) -> None:
        if found := self._find("ureybrad", atoms):
            self._add(ValenceForce.UreyBradley, atoms[::2], *self._stretch(found[0], "urey"))

    def _add_angle(self, atoms: Atoms) -> None:
        others = [atom for atom in self._graph[atoms[1]] if atom not in atoms]
        hydrogens = sum(self._atoms.atomic_numbers[atom] == 1 for atom in others)
        keywords = [*self._keywords("angle", atoms), *(["anglep"] if len(others) == 1 else []), "anglef"]
        # A record for these very atoms comes before all those for classes.
        keywords.sort(key=lambda keyword: not (self._records.singles.get(keyword) and self._single(keyword, atoms)))
        for keyword in keywords:
            if (found := self._find(keyword, atoms)) is None:
                continue
            if keyword == "anglef":
                return self._add_fourier_angle(atoms, found[0])
            k, *ideals = self._values(found[0], "a force constant and up to three angles", 2, 4)
            if not all(0 <= ideal <= 180 for ideal in ideals):
                raise found[0].line.error(
                    f"the angles are {ideals}. Give the force constant, and then degrees up to 180."
                )
            ideal = [*ideals, *[0.0] * hydrogens][hydrogens] if any(ideals[1:]) else ideals[0]
            if ideal == 0:
                continue
            self._set_ideal(atoms, ideal * DEGREE)
            k *= self._numbers["angleunit"] * KCAL / DEGREE**2
            row = (ideal * DEGREE, k, *self._anharmonic("angle", DEGREE, 4))
            if keyword == "anglep" and (not self._centers or self._atoms.classes[atoms[1]] in self._centers):
                return self._add(ValenceForce.InPlaneAngle, (*atoms, *others), *row)
            return self._add(ValenceForce.Angle, atoms, *row)
        self._miss("angle", atoms)

    def _add_fourier_angle(self, atoms: Atoms, record: Record) -> None:
        """U = (2 k / m^2) (1 + cos(m theta - phase)), whose curvature at a minimum is that of k (theta - theta0)^2."""
        k, phase, periodicity = self._values(record, "a force constant, a phase and a periodicity", 3, 3)
        if periodicity < 1e-3:
            raise record.line.error(f"the periodicity is {periodicity:g}. Give a positive one.")
        self._set_ideal(atoms, phase * DEGREE)
        k *= 2 / periodicity**2 * self._numbers["angleunit"] * KCAL / DEGREE**2
        self._add(ValenceForce.FourierAngle, atoms, periodicity, phase * DEGREE, k)

    def _add_stretch_bend(self, atoms: Atoms) -> None:
        if found := self._find("strbnd", atoms):
            constants = self._values(found[0], "two force constants", 1, 2)[:: -1 if found[1] else 1]
            unit = self._numbers["strbndunit"] * KCAL / ANGSTROM / DEGREE
            ideal = (*self._get_ideal(atoms[:2]), *self._get_ideal(atoms[1:]), *self._get_ideal(atoms))
            self._add(ValenceForce.StretchBend, atoms, *ideal, *(unit * k for k in constants))

    def _add_out_of_plane_bends(self) -> None:
        is_allinger = self._atoms.settings.choices["opbendtype"] == "allinger"
        kind = ValenceForce.OutOfPlaneBend if is_allinger else ValenceForce.WilsonOutOfPlaneBend
        unit, anharmonic = self._numbers["opbendunit"] * KCAL / DEGREE**2, self._anharmonic("opbend", DEGREE, 4)
        for b, others in enumerate(self._graph):
            if len(others) != 3:
                continue
            for d in others:
                a, c = (atom for atom in others if atom != d)
                center, leaving = self._atoms.classes[b], self._atoms.classes[d]
                found = (
                    self._find("opbend", (d, b, a, c))
                    or self._records.find("opbend", (leaving, center, 0, 0))
                    or self._records.find("opbend", (0, center, 0, 0))
                )
                if found:
                    self._add(
                        kind, (a, b, c, d), unit * self._values(found[0], "a force constant", 1, 1)[0], *anharmonic
                    )
                elif center in self._centers:
                    self._miss("opbend", (d, b, a, c))

    def _add_torsion(self, atoms: Atoms) -> None:
        for keyword in self._keywords("torsion", atoms):
            if record := self._find_torsion(keyword, atoms):
                series = _read_series(record)
                self._set_ideal(atoms, *(series.get(n, (0.0, 0.0))[1] for n in (1, 2, 3)))
                for n, (amplitude, phase) in series.items():
                    if amplitude != 0:
                        self._add(
                            ValenceForce.Torsion, atoms, n, phase, amplitude * self._numbers["torsionunit"] * KCAL
                        )
                return
        self._miss("torsion", atoms)

    def _find_torsion(self, keyword: str, atoms: Atoms) -> Record | None:
        """The exact classes, or the earlier record with one end as a wildcard, or else that with both."""
        if found := self._find(keyword, atoms):
            return found[0]
        table = self._records.tables[keyword]
        a, b, c, d = turn(keyword, self._atoms.classes_of(atoms))[0]
        partial = [table[classes] for classes in ((0, b, c, d), (a, b, c, 0)) if classes in table]
        return min(partial, key=lambda record: record.rank) if partial else table.get((0, b, c, 0))

    def _add_pi_torsion(self, bond: Atoms) -> None:
        if all(len(self._graph[atom]) == 3 for atom in bond) and (found := self._find("pitors", bond)):
            first, second = ([other for other in self._graph[atom] if other not in bond] for atom in bond)
            k = self._values(found[0], "a force constant", 1, 1)[0] * self._numbers["pitorsunit"] * KCAL
            self._add(ValenceForce.PiTorsion, (*first, *bond, *second), k)

    def _add_stretch_torsion(self, atoms: Atoms) -> None:
        _, b, c, _ = self._atoms.classes_of(atoms)
        if found := self._find("strtors", atoms) or self._records.find("strtors", (0, b, c, 0)):
            atoms = atoms[::-1] if found[1] else atoms
            unit = self._numbers["strtorunit"] * KCAL / ANGSTROM
            constants = [unit * k for k in self._values(found[0], "nine force constants", 1, 9)]
            lengths = [self._get_ideal(atoms[n : n + 2])[0] for n in range(3)]
            self._add(ValenceForce.StretchTorsion, atoms, *constants, *lengths, *self._get_ideal(atoms, 3))

    def _add_angle_torsion(self, atoms: Atoms) -> None:
        if found := self._find("angtors", atoms):
            atoms = atoms[::-1] if found[1] else atoms
            unit = self._numbers["angtorunit"] * KCAL / DEGREE
            constants = [unit * k for k in self._values(found[0], "six force constants", 1, 6)]
            ideal = (*self._get_ideal(atoms[:3]), *self._get_ideal(atoms[1:]), *self._get_ideal(atoms, 3))
            self._add(ValenceForce.AngleTorsion, atoms, *constants, *ideal)

    def _add_torsion_torsions(self, angles: Iterable[Atoms]) -> None:
        middles: set[Classes] = {turn("angle", classes[1:4])[0] for classes in self._records.tables["tortors"]}
        grids: dict[Record, int] = {}
        for angle in angles:
            if not middles or turn("angle", self._atoms.classes_of(angle))[0] not in middles:
                continue
            for chain in graph.extensions(self._graph, angle):
                if found := self._find("tortors", chain):
                    record, is_turned = found
                    if record not in grids:
                        grids[record] = len(self._parameters.grids)
                        self._parameters.grids.append(read_grid(record.line, self._numbers["tortorunit"] * KCAL))
                    atoms = (*(chain[::-1] if is_turned else chain), self._chirality_atom(angle))
                    self._add(ValenceForce.TorsionTorsion, atoms, grids[record])

    def _chirality_atom(self, angle: Atoms) -> int:
        """Of the center's two side atoms, that with the higher atomic number or else type; -1 if there is none."""
        sides = [atom for atom in self._graph[angle[1]] if atom not in angle]
        ranked = {(self._atoms.atomic_numbers[atom], self._atoms.types[atom]): atom for atom in sides}
        return ranked[max(ranked)] if len(sides) == len(ranked) == 2 else -1


def _read_series(record: Record) -> dict[int, tuple[float, float]]:
    """A torsion's amplitude and phase, in radians, for each periodicity."""
    values = record.values("up to six triples of amplitude, phase and periodicity", 0, 18)
    series = {}
    for amplitude, phase, periodicity in zip(values[::3], values[1::3], values[2::3], strict=True):
        if periodicity in range(1, 7):
            series[int(periodicity)] = (amplitude, math.radians(phase))
        elif amplitude != 0:
            raise record.line.error(
                f"the amplitude {amplitude:g} has the periodicity {periodicity:g}. Give triples of an amplitude, a "
                "phase and a periodicity from 1 to 6."
            )
    return series
