"""The records of the key and the parameter files, by the atom types or classes that they are for."""

from __future__ import annotations

import collections
import copy
import re
from collections.abc import Iterable
from dataclasses import dataclass

from . import text, vocabulary
from .text import Line

Classes = tuple[int, ...]

#: These are the records that HIPPO and AMOEBA+ add to a site.
_OF_CLOUDS = ("chgpen", "repulsion", "dispersion", "chgtrn", "exchpol")
#: Among the parameter files, the last of two such records counts. Of two valence records it is the first.
_LAST_COUNTS = ("atom", "vdw", "vdwpair", "polarize", "polpair", "solute", *_OF_CLOUDS)
_FOR_SINGLE_ATOMS = (
    *_OF_CLOUDS,
    "atom",
    "multipole",
    "bond",
    "angle",
    "anglep",
    "anglef",
    "strbnd",
    "ureybrad",
    "opbend",
    "torsion",
)
_ATOM = re.compile(r"""\s*(\S+?)[\s,]+(?:(\d+)[\s,]+)?([^\s"]+)\s*"(.*)"(.*)""")


@dataclass(frozen=True, eq=False)
class Record:
    """A record. Its values are read when it is used, so a faulty one for other atoms does no harm."""

    line: Line
    #: Whether its classes stand in the reverse of the order under which it is filed.
    is_turned: bool
    #: Its place among those of its keyword. A record that replaces another takes that one's place.
    rank: int

    def values(self, fields: str, least: int, most: int) -> list[float]:
        """The numbers after the classes, filled up with zeros to the most."""
        count = vocabulary.RECORDS[self.line.keyword]
        subject = "an atom type or class" if count == 1 else f"{count} atom types or classes"
        values = self.line.numbers(f"{subject}, {fields}", count + least)[count:]
        if any(values[most:]):
            self.line.warn(f"{self.line.keyword} takes {fields}, so its further numbers are skipped, as in Tinker.")
        return [*values, *[0.0] * most][:most]


@dataclass(frozen=True)
class AtomType:
    """What an atom record says."""

    atom_class: int
    symbol: str
    description: str
    atomic_number: int
    mass: float
    bonds: int

    @classmethod
    def read(cls, line: Line) -> AtomType:
        """Reads the record of a type."""
        match = _ATOM.match(line.text)
        numbers = text.to_numbers(text.split(match[5]), line) if match else []
        if match is None or len(numbers) < 2:
            raise line.error(
                'an atom record has a type, a class, a symbol, a "description" in straight quotes, the atomic number, '
                "the mass and the number of bonds. Complete or correct the line."
            )
        atomic_number, bonds = text.to_integers([numbers[0], [*numbers, 0.0][2]], line)
        if not 0 <= atomic_number <= 118 or numbers[1] < 0:
            raise line.error(
                f"no atom has the atomic number {atomic_number} and the mass {numbers[1]:g}. Correct them."
            )
        own, atom_class = text.to_integers([*text.to_numbers([match[1]], line), float(match[2] or 0)], line)
        return cls(atom_class or max(own, 0), match[3], match[4].strip(), atomic_number, numbers[1], bonds)


def turn(keyword: str, classes: Classes) -> tuple[Classes, bool]:
    """The order in which classes are filed, and whether that is their reverse."""
    if keyword == "opbend":
        return (*classes[:2], *sorted(classes[2:])), False
    # From the middle outwards, the lower class comes first.
    inner = classes[: len(classes) // 2][::-1]
    outer = classes[(len(classes) + 1) // 2 :]
    return (classes[::-1], True) if inner > outer else (classes, False)


class Records:
    """Tables of the implemented records."""

    def __init__(self, lines: Iterable[Line]) -> None:
        self.tables: dict[str, dict[Classes, Record]] = {keyword: {} for keyword in vocabulary.RECORDS}
        #: The key's records for single atoms, by atom number.
        self.singles: dict[str, dict[Classes, Record]] = {keyword: {} for keyword in _FOR_SINGLE_ATOMS}
        #: All multipoles of each type, in the order in which they are tried.
        self.multipoles: dict[int, list[Line]] = collections.defaultdict(list)
        for line in lines:
            if line.keyword in vocabulary.RECORDS:
                self._add(line)
        for candidates in self.multipoles.values():
            candidates.sort(key=lambda line: not line.in_key)

    def find(self, keyword: str, classes: Classes, single: bool = False) -> tuple[Record, bool] | None:
        """The record for some classes or atom numbers, and whether it lists them in reverse."""
        filed, is_turned = turn(keyword, classes)
        record = (self.singles.get(keyword, {}) if single else self.tables[keyword]).get(filed)
        return None if record is None else (record, record.is_turned != is_turned)

    def for_other_atoms(self) -> Records:
        """The same records without those for single atoms, whose numbers are those of the file."""
        records = copy.copy(self)
        records.singles = {keyword: {} for keyword in self.singles}
        return records

    def _add(self, line: Line) -> None:
        keyword, count = line.keyword, vocabulary.RECORDS[line.keyword]
        numbers = text.to_numbers(line.words[:count], line)
        if len(numbers) < count:
            raise line.error(f"{keyword} begins with {count} atom types or classes. Complete or correct the line.")
        classes = text.to_integers(numbers, line)
        table = self.tables[keyword]
        if min(classes) < 0:
            if not (line.in_key and keyword in _FOR_SINGLE_ATOMS):
                where = "" if line.in_key else " in a parameter file"
                line.warn(f"Tinker takes no {keyword} record for single atoms{where}, so this is skipped. Use a type.")
                return
            table, classes = self.singles[keyword], tuple(map(abs, classes))
        elif keyword == "multipole":
            self.multipoles[classes[0]].append(line)
            return
        filed, is_turned = turn(keyword, classes)
        earlier = table.get(filed)
        if earlier is None or line.in_key or keyword in _LAST_COUNTS:
            table[filed] = Record(line, is_turned, earlier.rank if earlier else len(table))
