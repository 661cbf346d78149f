"""Builds the multipole force."""

from __future__ import annotations

import dataclasses
import math
import statistics

import openmm

from ..._core.bindings import PenetrationForce, PolarizableMultipoleForce
from ..._util import graph
from .. import rules
from ..assignment.multipoles import read_thole_pairs
from ..contents import Contents
from ..files.settings import Settings
from ..units import ANGSTROM, MEGAVOLT_PER_CM
from . import penetration
from .boundary import Boundary, read_ewald
from .options import Options

#: These are the names of the Context parameters for ele-lambda and external-field.
LAMBDA = "lambda_electrostatics"
FIELD = ("field_x", "field_y", "field_z")
_PERMANENT = "permanent"
#: Mixed precision reaches this target, in Debye. Only a key that asks for less gets less.
_TIGHTEST_TARGET = 1e-6
#: These are Tinker's coefficients for the orders of perturbation theory (Simmonett et al. 2016).
_OPT4 = (-0.071, -0.096, 0.358, 0.587, 0.216)
_COEFFICIENTS = {"opt3": (-0.132, 0.218, 0.637, 0.293), "opt4": _OPT4, "opt": _OPT4}


def create_forces(contents: Contents, options: Options, boundary: Boundary) -> list[openmm.Force]:
    """The force, if a term of it is on. With polarization alone, a second one takes the permanent energy away."""
    terms = contents.settings.terms
    if not terms & {"multipole", "polarize"}:
        return [_create_without_electrostatics(contents, options, boundary)] if contents.parameters.clouds else []
    if "polarize" not in terms:
        options.refuse("polarization", "the key turns polarization off")
    force = _create_force(contents, options, boundary, "polarize" in terms)
    if isinstance(force, PenetrationForce):
        penetration.add_overlap_terms(force, contents, boundary)
    if "multipole" in terms:
        return [force]
    removal = openmm.CustomCVForce(f"-{_PERMANENT}")
    removal.setName("multipole")
    removal.addCollectiveVariable(_PERMANENT, _create_force(contents, options, boundary, is_polarizable=False))
    return [force, removal]


def is_removal(force: openmm.Force) -> bool:
    """Whether this is the force that takes the permanent energy away."""
    return isinstance(force, openmm.CustomCVForce) and force.getEnergyFunction() == f"-{_PERMANENT}"


def _create_without_electrostatics(contents: Contents, options: Options, boundary: Boundary) -> PenetrationForce:
    options.refuse("polarization ewaldErrorTolerance aEwald pmeGridDimensions", "the key turns the multipoles off")
    force = _create_force(contents, options, dataclasses.replace(boundary, uses_ewald=False), is_polarizable=False)
    assert isinstance(force, PenetrationForce)
    force.setIncludeElectrostatics(False)
    penetration.add_overlap_terms(force, contents, boundary)
    return force


def _create_force(
    contents: Contents, options: Options, boundary: Boundary, is_polarizable: bool
) -> PolarizableMultipoleForce:
    settings, scale = contents.settings, contents.moment_scale
    force = PenetrationForce() if contents.parameters.clouds else PolarizableMultipoleForce()
    for site, polarizability in zip(contents.parameters.multipoles, contents.parameters.polarizabilities, strict=True):
        polarity, damping, thole, _ = polarizability
        dipole, quadrupole = ([scale * value for value in moment] for moment in (site.dipole, site.quadrupole))
        z, x, y = site.frame
        force.addMultipole(
            scale * site.charge, dipole, quadrupole, site.axis_type, z, x, y, thole, damping, polarity * is_polarizable
        )
    if isinstance(force, PenetrationForce):
        penetration.add_electrostatics(force, contents, is_polarizable)
    else:
        _set_relations(force, contents)
    _set_boundary(force, contents, options, boundary)
    if is_polarizable:
        _set_polarization(force, contents, options)
        _set_thole_pairs(force, contents)
    if settings.last("ele-lambda") and contents.ligand and not contents.parameters.clouds:
        force.addGlobalParameter(LAMBDA, settings.numbers["ele-lambda"])
        force.addParticleScaling(sorted(contents.ligand), LAMBDA, LAMBDA)
    if line := settings.last("external-field"):
        if not math.isclose(scale, 1, rel_tol=1e-3):
            raise line.error("external-field is not supported with a dielectric other than 1. Remove one of them.")
        for name, value in zip(FIELD, [*line.numbers("three components", 1), 0, 0], strict=False):
            force.addGlobalParameter(name, value * MEGAVOLT_PER_CM)
        force.setExternalFieldParameters(*FIELD)
    return force


def _set_relations(force: PolarizableMultipoleForce, contents: Contents) -> None:
    for kind, keywords in rules.SCALE_KEYWORDS.items():
        force.setScaleFactors(kind, [contents.settings.numbers[keyword] for keyword in keywords])
    for by_group in graph.group_shells(contents.structure.neighbors, contents.parameters.groups):
        for atom in by_group[0]:
            for relation, related in enumerate([*graph.shells(contents.structure.neighbors, atom, 4), *by_group]):
                if related:
                    force.setCovalentMap(atom, relation, related)


def _set_boundary(force: PolarizableMultipoleForce, contents: Contents, options: Options, boundary: Boundary) -> None:
    if boundary.multipole_cutoff == math.inf:
        return
    force.setCutoffDistance(boundary.multipole_cutoff)
    force.setUseAllImages(boundary.box is not None)
    if not boundary.uses_ewald:
        force.setNonbondedMethod(force.CutoffNonPeriodic if boundary.box is None else force.CutoffPeriodic)
        return
    force.setNonbondedMethod(force.PME)
    force.setScaleDistantPairs(False)
    if ewald := read_ewald(contents, options, boundary):
        force.setPMEParameters(ewald[0], *ewald[1])
    elif options.ewaldErrorTolerance is not None:
        force.setEwaldErrorTolerance(options.ewaldErrorTolerance)


def _find_target(contents: Contents) -> float:
    """The solver's target in Debye.

    Tinker's polar-eps bounds the residual field times 1 Å^3, and the plugin's target that field times each site's
    polarizability. At half of polar-eps times a typical polarizability, the forces are as well converged as Tinker's.
    """
    asked = contents.settings.numbers["polar-eps"]
    polarities = [site.polarity for site in contents.parameters.polarizabilities if site.polarity]
    typical = statistics.median_low(polarities) / ANGSTROM**3 if polarities else 1.0
    return min(asked, max(asked * typical / 2, _TIGHTEST_TARGET))


def _set_polarization(force: PolarizableMultipoleForce, contents: Contents, options: Options) -> None:
    settings = contents.settings
    kind = settings.choices["polarization"]
    if options.polarization is not None and not (options.polarization == "extrapolated" and kind.startswith("opt")):
        kind = options.polarization
    if kind == "mutual":
        force.setPolarizationType(force.Mutual)
        force.setMutualInducedTargetEpsilon(options.mutualInducedTargetEpsilon or _find_target(contents))
        iterations = options.mutualInducedMaxIterations
        force.setMutualInducedMaxIterations(int(settings.numbers["polar-iter"]) if iterations is None else iterations)
        return
    options.refuse("mutualInducedTargetEpsilon mutualInducedMaxIterations", f"polarization is {kind}")
    force.setPolarizationType(force.Direct if kind == "direct" else force.Extrapolated)
    if kind.startswith("opt"):
        force.setExtrapolationCoefficients(_read_coefficients(settings, kind))


def _read_coefficients(settings: Settings, kind: str) -> list[float]:
    count = int(kind[3:] or 4) + 1
    if line := settings.last("opt-coeff"):
        coefficients = line.numbers("the weights of the orders", 1)
        if any(coefficients[count:]):
            raise line.error(
                f"{kind} has {count} coefficients, but there are more. Use a higher order, or remove them."
            )
        return [*coefficients, *[0.0] * count][:count]
    if kind not in _COEFFICIENTS:
        line = settings.last("polarization")
        assert line is not None
        raise line.error(f"the plugin lacks Tinker's default coefficients of {kind}. Give its {count} with opt-coeff.")
    return list(_COEFFICIENTS[kind])


def _set_thole_pairs(force: PolarizableMultipoleForce, contents: Contents) -> None:
    if isinstance(force, PenetrationForce):
        return
    pairs = read_thole_pairs(contents.records, set(contents.structure.types))
    paired = {kind for pair in pairs for kind in pair[:2]}
    for atom, kind in enumerate(contents.structure.types if pairs else ()):
        if kind in paired:
            force.setTholeType(atom, kind)
    for pair in pairs:
        force.addTholePair(*pair)
