"""Constraints, and the masses of heavy hydrogens."""

from __future__ import annotations

import collections
import functools
import itertools
import math
from collections.abc import Iterable, Iterator

import numpy as np
import openmm
from openmm import app

from ..._core.bindings import ValenceForce
from ..._util import graph
from ..assignment.parameters import Atoms
from ..contents import Contents
from ..errors import Place
from ..files import text
from ..units import ANGSTROM
from .options import Options

_KINDS = ("hydrogen", "water", "bonds", "angles", "diatomic", "triatomic")
_HEAVY_HYDROGEN = 4.0


class Constraints:
    """The pairs of atoms whose distance is fixed, each with the lower atom first."""

    def __init__(self, contents: Contents, options: Options) -> None:
        self._contents, self._graph = contents, contents.structure.neighbors
        self._elements = contents.parameters.atomic_numbers
        self._place: Place = Place(contents.structure.path)
        #: Each pair's distance in nm.
        self.lengths: dict[Atoms, float] = {}
        #: The massless fourth site of each rigid water that has one.
        self.sites: dict[int, openmm.VirtualSite] = {}
        self.rigid_oxygens: set[int] = set()
        self._add_those_of_key(options)
        # As in Tinker, the key's constraints leave the terms in place. As in OpenMM, the caller's remove them.
        of_key = dict(self.lengths)
        self.lengths.clear()
        self._add_those_of_arguments(options)
        self.without_terms: set[Atoms] = set() if options.flexibleConstraints else set(self.lengths)
        self.lengths.update(of_key)

    def add_to(self, system: openmm.System) -> None:
        """Adds the constraints and the virtual sites."""
        crossing = set(self._contents.crossing_bonds)
        for pair, length in self.lengths.items():
            if pair in crossing:
                raise self._contents.structure.place(pair[0]).error(
                    f"the bond of atoms {pair[0] + 1} and {pair[1] + 1} crosses the box, where OpenMM cannot constrain "
                    "it. Make the molecule whole, or do without constraints."
                )
            if self.sites.keys().isdisjoint(pair):
                system.addConstraint(*pair, length)
        for atom, site in self.sites.items():
            system.setParticleMass(atom, 0.0)
            system.setVirtualSite(atom, site)

    def _add_those_of_key(self, options: Options) -> None:
        settings = self._contents.settings
        for line in settings.all("freeze"):
            self._place, kind = line, line.words[0].lower() if line.words else _KINDS[0]
            if kind not in _KINDS:
                raise line.error(f"freeze {text.quote(kind)} is not supported. Use {', '.join(_KINDS[1:])} or no word.")
            if (options.rigidWater if kind == "water" else options.constraints) is None:
                self._freeze(kind)
        for line in settings.all("freeze-distance") if options.constraints is None else ():
            numbers = line.numbers("two atoms, and perhaps a distance", 2)
            pair = tuple(sorted(line.atoms(numbers[:2], self._contents.file_atoms)))
            length = ANGSTROM * [*numbers, 0.0][2] or self._ideal.get(pair) or self._distance(pair)
            if length <= 0 or pair[0] == pair[1]:
                raise line.error("freeze-distance needs two different atoms and a positive distance. Correct them.")
            self.lengths[pair] = length
        if self._contents.has_rigid_molecules:
            for atoms in graph.members(self._contents.molecules).values():
                self.lengths.update({pair: self._distance(pair) for pair in itertools.combinations(atoms, 2)})

    def _add_those_of_arguments(self, options: Options) -> None:
        self._place = Place(self._contents.structure.path)
        (choice,) = options.constraints or [None]
        if choice is not None:
            self._freeze("hydrogen" if choice is app.HBonds else "bonds")
        if choice is app.HAngles:
            self._fix_angles(
                (a, b, c)
                for a, b, c in graph.angles(self._graph)
                if (self._elements[a], self._elements[c]).count(1) >= (1 if self._elements[b] == 8 else 2)
            )
        if options.rigidWater:
            self._freeze("water")

    def _freeze(self, kind: str) -> None:
        if kind == "water":
            for oxygen in self._contents.water_oxygens:
                self._freeze_water(oxygen)
            return
        counts = collections.Counter(self._contents.molecules)
        sizes = [counts[molecule] for molecule in self._contents.molecules]
        size = {"diatomic": 2, "triatomic": 3}.get(kind)
        for bond in graph.bonds(self._graph):
            if sizes[bond[0]] == (size or sizes[bond[0]]) and (kind != "hydrogen" or 1 in self._elements_of(bond)):
                self.lengths[bond] = self._require_ideal(bond)
        if kind in ("angles", "triatomic"):
            self._fix_angles(angle for angle in graph.angles(self._graph) if size in (None, sizes[angle[0]]))

    def _elements_of(self, atoms: Iterable[int]) -> Iterator[int]:
        return (self._elements[atom] for atom in atoms)

    def _freeze_water(self, oxygen: int) -> None:
        first, second = (atom for atom in self._graph[oxygen] if self._elements[atom] == 1)
        bonds = [tuple(sorted((oxygen, hydrogen))) for hydrogen in (first, second)]
        self.lengths.update({bond: self._require_ideal(bond) for bond in bonds})
        self._fix_angles([(first, oxygen, second)])
        self.rigid_oxygens.add(oxygen)
        extra = [atom for atom in self._graph[oxygen] if atom not in (first, second)]
        if len(extra) > 1:
            raise self._place.error("rigid water with five sites is not supported. Use a model with three or four.")
        for site in extra:
            # The site lies on the bisector, and the middle of the hydrogens at r cos(theta / 2) from the oxygen.
            middle = self.lengths[bonds[0]] * math.cos(self._require_ideal((first, oxygen, second)) / 2)
            weight = self._require_ideal(tuple(sorted((oxygen, site)))) / middle / 2
            self.sites[site] = openmm.ThreeParticleAverageSite(oxygen, first, second, 1 - 2 * weight, weight, weight)

    def _fix_angles(self, angles: Iterable[Atoms]) -> None:
        for a, b, c in angles:
            first, second = (self._require_ideal(tuple(sorted((b, end)))) for end in (a, c))
            cosine = math.cos(self._require_ideal((a, b, c)))
            self.lengths.setdefault((a, c), math.sqrt(first**2 + second**2 - 2 * first * second * cosine))

    @functools.cached_property
    def _ideal(self) -> dict[Atoms, float]:
        """The length of each bond and the size of each angle, with the lower end first."""
        terms = self._contents.parameters.terms
        kinds = (ValenceForce.Bond, ValenceForce.Angle, ValenceForce.InPlaneAngle)
        return {min(atoms[:3], atoms[:3][::-1]): row[0] for kind in kinds for atoms, row in terms.get(kind, ())}

    def _require_ideal(self, atoms: Atoms) -> float:
        if atoms not in self._ideal:
            numbers, types = [atom + 1 for atom in atoms], [self._contents.structure.types[atom] for atom in atoms]
            raise self._place.error(
                f"a constraint needs the ideal value for atoms {numbers} of types {types}. Add their "
                f"{'bond' if len(atoms) == 2 else 'angle'} record."
            )
        return self._ideal[atoms]

    def _distance(self, pair: Atoms) -> float:
        first, second = self._contents.structure.positions[list(pair)]
        return ANGSTROM * float(np.linalg.norm(second - first))


def find_masses(contents: Contents, options: Options, rigid_oxygens: set[int]) -> list[float]:
    """The masses, once hydrogens have taken theirs from the atoms that they are bonded to."""
    masses, elements = list(contents.parameters.masses), contents.parameters.atomic_numbers
    line = contents.settings.last("heavy-hydrogen")
    if options.hydrogenMass is None and line is None:
        return masses
    target = options.hydrogenMass or [*(line.numbers() if line else ()), 0.0][0] or _HEAVY_HYDROGEN
    if line is not None and target < 0:
        raise line.error(f"the mass is {target:g}. Give a positive one.")
    for parent, others in enumerate(contents.structure.neighbors):
        hydrogens = [atom for atom in others if elements[atom] == 1 and elements[parent] > 1]
        total = masses[parent] + sum(masses[atom] for atom in hydrogens)
        if options.hydrogenMass is None:
            # Tinker only raises a mass, and at most to the mean of the parent and its hydrogens.
            new = [max(masses[atom], min(target, total / (len(hydrogens) + 1))) for atom in hydrogens]
        else:
            new = [masses[atom] if parent in rigid_oxygens else target for atom in hydrogens]
        if hydrogens and total <= sum(new):
            raise ValueError(f"createSystem: a hydrogenMass of {target:g} leaves atom {parent + 1} no mass. Lower it.")
        masses[parent] = total - sum(new)
        for atom, mass in zip(hydrogens, new, strict=True):
            masses[atom] = mass
    return masses
