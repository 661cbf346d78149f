"""The restraints that hold a decoupled ligand in its site (Boresch et al. 2003).

Three atoms of the receptor and three of the ligand form the chain c-b-a-A-B-C. Its distance a-A, its two angles at a
and A, and its three torsions each have the energy k (x - x0)^2 / 2. A ligand of one atom needs only the first three of
these coordinates, and a linear one the first five.
"""

from __future__ import annotations

import dataclasses
import itertools
import math
from collections.abc import Iterator, Sequence

import numpy as np
import openmm
from openmm import app

from .._util.arrays import Array, nearest_image
from .coupling import RESTRAINTS

#: This is the volume of one molecule at 1 mol/l, in nm^3.
STANDARD_VOLUME = 1e24 / 6.02214076e23
#: These force constants are 10 kcal/mol per Å^2 and 20 per rad^2, in kJ/mol per nm^2 and per rad^2.
_DISTANCE_K, _ANGLE_K = 4184.0, 83.68
#: The places in the chain of each coordinate's atoms, in the order in which a larger ligand needs them.
_COORDINATES = ((2, 3), (1, 2, 3), (0, 1, 2, 3), (2, 3, 4), (1, 2, 3, 4), (2, 3, 4, 5))
#: By the number of the ligand's anchors: the coordinates that it needs, and the measure of its orientations.
_SHAPES = {1: (3, 1.0), 2: (5, 4 * math.pi), 3: (6, 8 * math.pi**2)}
#: A torsion has no value where three of its atoms are in line. So no angle of the chain may have a sine below this.
_LEAST_SINE = 0.5
_BEST_DISTANCE = 0.7  # nm
_RECEPTOR_CHOICES, _LIGAND_CHOICES = 60, 24
_NODES = 400
#: The distance must fit in half the box with so many standard deviations, at about room temperature, in kJ/mol.
_WIDTHS, _USUAL_THERMAL_ENERGY = 2.5, 2.5


@dataclasses.dataclass(frozen=True)
class Restraints:
    """The chain of atoms, and each coordinate's reference value and force constant."""

    atoms: Sequence[int]
    values: Sequence[float]
    constants: Sequence[float]

    def create_force(self) -> openmm.CustomCompoundBondForce:
        """The energy goes with lambda_restraints, which is 0 in a new Context."""
        terms = []
        for places, value, k in zip(_COORDINATES, self.values, self.constants, strict=False):
            measure = ("distance", "angle", "dihedral")[len(places) - 2]
            d = f"({measure}({', '.join(f'p{place + 1}' for place in places)}) - ({value!r}))"
            # A torsion deviates the short way round.
            d = f"({d} - {math.tau!r}*floor({d}/{math.tau!r} + 0.5))" if len(places) == 4 else d
            terms.append(f"{k / 2!r}*{d}^2")
        force = openmm.CustomCompoundBondForce(len(self.atoms), f"{RESTRAINTS}*({' + '.join(terms)})")
        force.setName("boresch")
        force.addGlobalParameter(RESTRAINTS, 0.0)
        force.addEnergyParameterDerivative(RESTRAINTS)
        force.setUsesPeriodicBoundaryConditions(True)
        force.addBond(list(self.atoms), [])
        return force

    def confinement(self, thermal_energy: float) -> float:
        """The free energy of restraining a ligand that is free at 1 mol/l, in kJ/mol: kT ln(8 pi^2 V / Z).

        Z is the integral of r^2 sin(theta_a) sin(theta_A) exp(-U / kT), a product of one integral for each coordinate.
        Boresch's formula is its limit for stiff restraints.
        """
        nodes, weights = np.polynomial.legendre.leggauss(_NODES)
        logarithm = math.log(STANDARD_VOLUME * _SHAPES[len(self.atoms) - 3][1])
        for places, value, k in zip(_COORDINATES, self.values, self.constants, strict=False):
            reach = 12 * math.sqrt(thermal_energy / k)
            low, high = {2: (0, math.inf), 3: (0, math.pi), 4: (value - math.pi, value + math.pi)}[len(places)]
            low, high = max(low, value - reach), min(high, value + reach)
            x = low + (high - low) * (nodes + 1) / 2
            jacobian = {2: x**2, 3: np.sin(x), 4: 1.0}[len(places)]
            integrand = jacobian * np.exp(-k * (x - value) ** 2 / (2 * thermal_energy))
            logarithm -= math.log((high - low) / 2 * weights @ integrand)
        return thermal_energy * logarithm


def require_receptor(topology: app.Topology, ligand: Sequence[int]) -> list[int]:
    """The heavy atoms outside the ligand that are bonded to other heavy atoms."""
    bonded = {atom.index for bond in topology.bonds() if all(map(_is_heavy, bond)) for atom in bond}
    if len(receptor := sorted(bonded.difference(ligand))) < 3:
        raise ValueError("Beside the ligand, the model needs a receptor with at least three bonded heavy atoms.")
    return receptor


def choose(
    topology: app.Topology, ligand: Sequence[int], positions: Array, boxes: Array, strength: float
) -> Restraints:
    """The restraints that a trajectory of the complex strains least. Positions and boxes have a row a frame."""
    atoms = list(topology.atoms())
    bonded: dict[int, list[int]] = {atom.index: [] for atom in atoms}
    for first, second in topology.bonds():
        bonded[first.index].append(second.index)
        bonded[second.index].append(first.index)
    heavy_ligand = [atom for atom in ligand if _is_heavy(atoms[atom])] or list(ligand)
    last = positions[-1]
    center = last[heavy_ligand].mean(axis=0)
    heavy_ligand.sort(key=lambda atom: math.dist(last[atom], center))
    ligand_chains = _ligand_chains(heavy_ligand, ligand, bonded, last)

    receptor = require_receptor(topology, ligand)
    # A protein's backbone moves less than its side chains.
    receptor = [
        atom for atom in receptor if atoms[atom].name in ("N", "CA", "C") and _is_amino(atoms[atom])
    ] or receptor
    distances = np.linalg.norm(nearest_image(last[receptor] - center, boxes[-1]), axis=-1)
    ranked = [receptor[n] for n in np.argsort(np.abs(distances - _BEST_DISTANCE))]
    receptor_chains = list(itertools.islice(_bent_chains(ranked, bonded, last), _RECEPTOR_CHOICES))

    best, least = None, math.inf
    for near, far in itertools.product(receptor_chains, ligand_chains):
        restraints, strain = _fit([*near[::-1], *far], positions, boxes, strength)
        best, least = (restraints, strain) if strain < least else (best, least)
    if best is None:
        raise ValueError(
            "No Boresch restraints were found. The receptor needs three bonded heavy atoms that are not in line, and "
            "the ligand must stay well within half a box of them. Check the pose, and whether it stays in its site."
        )
    return best


def _is_heavy(atom: app.topology.Atom) -> bool:
    return atom.element is not None and atom.element.atomic_number > 1


def _is_amino(atom: app.topology.Atom) -> bool:
    return atom.residue.name in app.PDBFile._standardResidues


def _bent_chains(ranked: Sequence[int], bonded: dict[int, list[int]], positions: Array) -> Iterator[tuple[int, ...]]:
    """Three of the atoms that bonds join and that are not in line, by the rank of the first."""
    allowed = set(ranked)
    for first in ranked:
        for second in filter(allowed.__contains__, bonded[first]):
            for third in sorted(allowed.intersection([*bonded[second], *bonded[first]]) - {first, second}):
                if math.sin(_measure(np.diff(positions[[first, second, third]], axis=0))) > _LEAST_SINE * 0.9:
                    yield first, second, third


def _ligand_chains(
    heavy: Sequence[int], ligand: Sequence[int], bonded: dict[int, list[int]], positions: Array
) -> list[tuple[int, ...]]:
    """Heavy atoms serve if they can. Without a bend two atoms do, and without a bond one."""
    for ranked in (heavy, [*heavy, *sorted(set(ligand) - set(heavy))]):
        if chains := list(itertools.islice(_bent_chains(ranked, bonded, positions), _LIGAND_CHOICES)):
            return chains
    return [(first, second) for first in heavy for second in bonded[first]] or [(heavy[0],)]


def _measure(links: Array) -> Array:
    """The length of one link, the angle of two, or the torsion of three. The links lie along the second last axis."""
    first, *others = np.moveaxis(links, -2, 0)
    if not others:
        return np.linalg.norm(first, axis=-1)
    normal = np.cross(first, others[0])
    if len(others) == 1:
        return np.arctan2(np.linalg.norm(normal, axis=-1), -np.sum(first * others[0], axis=-1))
    sine = np.linalg.norm(others[0], axis=-1) * np.sum(normal * others[1], axis=-1)
    return np.arctan2(sine, np.sum(normal * np.cross(*others), axis=-1))


def _fit(chain: list[int], positions: Array, boxes: Array, strength: float) -> tuple[Restraints, float]:
    """The restraints at the coordinates' means, and their mean energy, which is infinite if they will not do."""
    links = nearest_image(np.diff(positions[:, chain], axis=1), boxes[:, None])
    values, constants, strain = [], [], 0.0
    for places in _COORDINATES[: _SHAPES[len(chain) - 3][0]]:
        series = _measure(links[:, places[0] : places[-1]])
        k = strength * (_DISTANCE_K if len(places) == 2 else _ANGLE_K)
        mean = float(np.angle(np.exp(1j * series).mean()) if len(places) == 4 else series.mean())
        deviations = np.angle(np.exp(1j * (series - mean))) if len(places) == 4 else series - mean
        # Of chains that are strained alike, that with angles nearer to 90 degrees is the safer.
        flatness = 0.0 if len(places) != 3 else math.cos(mean) ** 2 if math.sin(mean) > _LEAST_SINE else math.inf
        strain += k / strength * float(np.mean(deviations**2)) / 2 + 4 * flatness
        values.append(mean)
        constants.append(k)
    # The force takes the nearest image, and so would cut off a distance that Z counts.
    reach = values[0] + _WIDTHS * math.sqrt(_USUAL_THERMAL_ENERGY / constants[0])
    fits = 2 * reach < np.diagonal(boxes, axis1=1, axis2=2).min()
    return Restraints(chain, values, constants), strain if fits else math.inf
