"""The settings of the key and the parameter files, with Tinker's defaults."""

from __future__ import annotations

import math
from collections.abc import Iterable

from . import text, vocabulary
from .cells import HEIGHTS, Cell
from .text import Line

_KEPT = vocabulary.SETTINGS | vocabulary.DYNAMICS
_POSITIVE = ("electric", "dielectric", "polar-eps", "polar-iter", "delta-halgren")
_LAMBDAS = ("ele-lambda", "vdw-lambda", "tors-lambda")
#: The term that each choice belongs to. While that is off, a value that the plugin lacks does no harm.
_TERM_OF = {
    "bondtype": "bond",
    "opbendtype": "opbend",
    "polarization": "polarize",
    "penetration": "multipole",
    "chargetransfer": "chgtrn",
    "exchange-polar": "polarize",
}


class Settings:
    """All lines that are not records. Of several for one setting, the last counts."""

    def __init__(self, lines: Iterable[Line]) -> None:
        self.lines = [line for line in lines if line.keyword in _KEPT]
        self.numbers = dict(vocabulary.NUMBERS)
        self.choices = {keyword: options[0] for keyword, options in vocabulary.CHOICES.items()}
        #: The terms that are on.
        self.terms = set(vocabulary.VALENCE_TERMS | vocabulary.NONBONDED_TERMS)
        self._last: dict[str, Line] = {}
        for line in self.lines:
            if line.keyword in vocabulary.NUMBERS:
                self._read_number(line)
            elif line.keyword in vocabulary.CHOICES:
                self._read_choice(line)
            elif line.keyword in vocabulary.SWITCHES:
                self._switch(line)
            else:
                self._last[line.keyword] = line
        for keyword, options in vocabulary.CHOICES.items():
            if self.choices[keyword] in options:
                continue
            if _TERM_OF.get(keyword, "vdw") in self.terms:
                raise self._last[keyword].error(
                    f"{keyword} {text.quote(self.choices[keyword])} is not supported. Use {', '.join(options)}."
                )
            self.choices[keyword] = options[0]

    def last(self, keyword: str) -> Line | None:
        """The line that counts for a setting."""
        return self._last.get(keyword)

    def all(self, *keywords: str) -> list[Line]:
        """The lines with any of some keywords, in order."""
        return [line for line in self.lines if line.keyword in keywords]

    def without(self, *keywords: str) -> Settings:
        """The settings that the other lines give."""
        return Settings(line for line in self.lines if line.keyword not in keywords)

    def listed_atoms(self, keyword: str, count: int) -> set[int]:
        """The atoms in all lists of one keyword."""
        return {atom for line in self.all(keyword) for atom in line.atom_list(count)}

    @property
    def has_solvent(self) -> bool:
        """Whether there is implicit solvent."""
        return "solvate" in self.terms and "solvate" in self._last

    @property
    def shape(self) -> str:
        """The shape of the cell, if it is no parallelepiped."""
        lines = self.all(*HEIGHTS)
        if len({line.keyword for line in lines}) > 1:
            raise lines[-1].error("the key asks for both an octahedron and a dodecahedron. Remove one.")
        return lines[0].keyword if lines else ""

    @property
    def cell(self) -> Cell | None:
        """The key's box. Here the first line counts."""
        first = {line.keyword: line for line in reversed(self.all(*vocabulary.BOX))}
        numbers = [first[name].numbers("a number", 1)[0] if name in first else 0.0 for name in vocabulary.BOX]
        return Cell.read(numbers, min(first.values(), key=lambda line: line.number), self.shape) if first else None

    @property
    def digits(self) -> int:
        """The decimals of the energies that Tinker prints."""
        line = self.last("digits")
        return int(min(max(line.numbers("a number", 1)[0], 4), 10)) if line else 4

    def _read_number(self, line: Line) -> None:
        if line.is_prose and not line.in_key:
            return
        value = line.numbers("a number", 1)[0]
        if len(line.numbers()) > 1:
            line.warn(f"{line.keyword} takes one number, so it is {value:g}. A decimal comma separates numbers.")
        lowest = 0.0 if line.keyword in (*vocabulary.SCALES, *_LAMBDAS, "gamma-halgren") else -math.inf
        if value < lowest or (value <= 0 and line.keyword in _POSITIVE):
            raise line.error(f"{line.keyword} is {value:g}. Give a positive number.")
        if line.keyword in _LAMBDAS and value > 1:
            raise line.error(f"{line.keyword} is {value:g}. Give a number from 0 to 1.")
        # A scale factor above 1 stands for its reciprocal.
        self.numbers[line.keyword] = 1 / value if line.keyword in vocabulary.SCALES and value > 1 else value
        self._last[line.keyword] = line

    def _read_choice(self, line: Line) -> None:
        word = line.words[0].lower() if line.words else ""
        if word in vocabulary.CHOICES[line.keyword] or line.in_key or not line.is_prose:
            self.choices[line.keyword] = word
            self._last[line.keyword] = line

    def _switch(self, line: Line) -> None:
        terms, word = vocabulary.SWITCHES[line.keyword], line.words[0].lower() if line.words else ""
        if word == "none":
            self.terms -= terms
        elif word == "only":
            self.terms = set(terms) | self.terms & {"chgflx"}
        else:
            self.terms |= terms
            if word:
                line.warn(f"{text.quote(word)} is neither NONE nor ONLY, so {line.keyword} turns its term on.")
