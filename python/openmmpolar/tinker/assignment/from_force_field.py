"""All parameters of a Topology, from one of OpenMM's AMOEBA force fields."""

from __future__ import annotations

import copy
import math
from collections.abc import Iterator
from typing import Any

import openmm
from openmm import app
from openmm.app import forcefield as stock

from ..._core.bindings import BufferedVdwForce, PolarizableMultipoleForce, ValenceForce
from ..._util.units import plain
from ...modeling import createSystem
from .. import rules
from ..errors import Place
from ..files import vocabulary
from ..files.settings import Settings
from .parameters import NO_VDW, Multipole, Parameters, Polarizability, VdwPairs, VdwSite, VdwType


class _TypeRecorder:
    """A generator that adds no force, and notes each atom's type and class."""

    def __init__(self) -> None:
        self.types: list[str] = []
        self.classes: list[str] = []

    def createForce(self, _system: openmm.System, data: Any, *_: Any) -> None:
        self.types, self.classes = [data.atomType[atom] for atom in data.atoms], list(data.atomClasses)


def assign(
    force_field: app.ForceField, topology: app.Topology, settings: Settings, source: Place, **arguments: Any
) -> tuple[Parameters, list[str]]:
    """The parameters, and each atom's type. The settings are those of the files that these atoms are to join."""
    if not isinstance(force_field, app.ForceField):
        raise TypeError(f"The force field must be an openmm.app.ForceField, not {type(force_field).__name__}.")
    recorder, working = _TypeRecorder(), copy.copy(force_field)
    working._forces = [*force_field.getGenerators(), recorder]
    system = createSystem(working, topology, constraints=None, rigidWater=False, removeCMMotion=False, **arguments)
    valence, multipoles, vdw = _sort_forces(system)
    builder = next(g.builder for g in working.getGenerators() if isinstance(g, stock.AmoebaVdwGenerator))
    _require_same_rules(settings, source, multipoles, vdw, builder)

    count = system.getNumParticles()
    parameters = Parameters(
        [atom.element.atomic_number if atom.element else 0 for atom in topology.atoms()],
        [plain(system.getParticleMass(atom)) for atom in range(count)],
    )
    for force in valence:
        _read_valence(force, parameters)
    for atom in range(count):
        charge, dipole, quadrupole, axes, z, x, y, *polarization = map(plain, multipoles.getMultipoleParameters(atom))
        parameters.multipoles.append(Multipole(charge, tuple(dipole), tuple(quadrupole), axes, (z, x, y)))
        parameters.polarizabilities.append(Polarizability(*polarization[::-1]))
        parameters.groups.append(min([atom, *multipoles.getCovalentMap(atom, multipoles.PolarizationCovalent11)]))
    _read_vdw(vdw, builder, recorder.classes, parameters)
    return parameters, recorder.types


def _sort_forces(system: openmm.System) -> tuple[list[ValenceForce], PolarizableMultipoleForce, BufferedVdwForce]:
    found: dict[type, list[Any]] = {ValenceForce: [], PolarizableMultipoleForce: [], BufferedVdwForce: []}
    for force in system.getForces():
        if type(force) not in found:
            raise ValueError(
                f"The force field makes a {force.getName()}, which cannot join Tinker's files. Use AMOEBA."
            )
        found[type(force)].append(force)
    has_sites = any(map(system.isVirtualSite, range(system.getNumParticles())))
    if has_sites or system.getNumConstraints() or len(found[BufferedVdwForce]) != 1:
        raise ValueError(
            "Only a force field with one AMOEBA van der Waals force, and without virtual sites or constraints of its "
            "own, can join Tinker's files. Use one such as amoeba2018.xml."
        )
    return found[ValenceForce], found[PolarizableMultipoleForce][0], found[BufferedVdwForce][0]


def _require_same_rules(
    settings: Settings, source: Place, multipoles: PolarizableMultipoleForce, vdw: BufferedVdwForce, builder: Any
) -> None:
    """These settings hold for the whole System, so the two sources must agree on them."""

    def of_force_field() -> Iterator[tuple[str, float | str]]:
        for kind, keywords in rules.SCALE_KEYWORDS.items():
            yield from zip(keywords, multipoles.getScaleFactors(kind), strict=True)
        yield from zip(rules.VDW_SCALE_KEYWORDS, (0.0, builder.vdw13Scale, 1.0, 1.0), strict=True)
        yield "vdwtype", next(word for word, form in rules.POTENTIALS.items() if form == vdw.getPotentialFunction())
        yield "radiusrule", vdw.getSigmaCombiningRule().lower()
        yield "epsilonrule", vdw.getEpsilonCombiningRule().lower()
        yield from zip(("delta-halgren", "gamma-halgren"), vdw.getBufferingConstants(), strict=True)
        yield from ((keyword, vocabulary.NUMBERS[keyword]) for keyword in ("electric", "dielectric"))

    for keyword, value in of_force_field():
        own = settings.choices.get(keyword) or settings.numbers[keyword]
        if own != value and (isinstance(own, str) or not math.isclose(own, float(value), rel_tol=1e-6)):
            stated = "is" if settings.last(keyword) else "is not set, so it has Tinker's default of"
            raise (settings.last(keyword) or source).error(
                f"{keyword} {stated} {own}, but OpenMM's force field has {value}. It holds for the whole System, so "
                "the two conflict. Combine parameters that were made for the same force field."
            )


def _read_valence(force: ValenceForce, parameters: Parameters) -> None:
    first_grid = len(parameters.grids)
    for index in range(force.getNumTorsionGrids()):
        size, values = force.getTorsionGridParameters(index)
        parameters.grids.append((size, list(values)))
    for kind in range(force.getNumTermTypes()):
        for index in range(force.getNumTerms(kind)):
            atoms, row = force.getTermParameters(kind, index)
            row = [first_grid + row[0]] if kind == force.TorsionTorsion else row
            parameters.terms[kind].append((tuple(atoms), tuple(map(plain, row))))


def _read_vdw(force: BufferedVdwForce, builder: Any, classes: list[str], parameters: Parameters) -> None:
    """The pairs come from the file and not from the force, since they may name classes that only other atoms have."""
    types, sigma_per_size = {}, 0.5
    for atom, label in enumerate(classes):
        parent, _, _, reduction, _, index, _ = force.getParticleParameters(atom)
        if label not in types:
            sigma, epsilon = map(plain, force.getParticleTypeParameters(index))
            types[label] = VdwType(label, sigma, epsilon) if sigma else NO_VDW
            sigma_per_size = sigma / builder.classParams[label][0] if sigma else sigma_per_size
        parameters.vdw.append(VdwSite(types[label], parent, reduction))
    defined = {label: VdwType(label, size * sigma_per_size, e) for label, (size, e, _) in builder.classParams.items()}
    parameters.vdw_pairs = [VdwPairs(list(builder.pairParams), defined)]
