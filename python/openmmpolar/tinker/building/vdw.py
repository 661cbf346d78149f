"""Builds the van der Waals force."""

from __future__ import annotations

import collections
import itertools
import math

import openmm

from ..._core.bindings import BufferedVdwForce
from ..._util import graph
from .. import rules
from ..assignment.parameters import VdwType
from ..contents import Contents
from .boundary import Boundary
from .options import Options


def create_forces(contents: Contents, options: Options, boundary: Boundary) -> list[openmm.Force]:
    """The force, if its term is on."""
    settings = contents.settings
    if contents.parameters.lacks_vdw:
        options.refuse("useDispersionCorrection", "the model has no van der Waals term")
    if "vdw" not in settings.terms or contents.parameters.lacks_vdw:
        return []
    force = BufferedVdwForce()
    force.setPotentialFunction(rules.POTENTIALS[settings.choices["vdwtype"]])
    force.setSigmaCombiningRule(settings.choices["radiusrule"].upper())
    force.setEpsilonCombiningRule(settings.choices["epsilonrule"].upper())
    if force.getPotentialFunction() == force.Buffered147:
        force.setBufferingConstants(settings.numbers["delta-halgren"], settings.numbers["gamma-halgren"])
    _add_sites(force, contents, _set_lambda(force, contents))
    _scale_neighbors(force, contents)
    if boundary.vdw_cutoff < math.inf:
        force.setNonbondedMethod(force.CutoffNonPeriodic if boundary.box is None else force.CutoffPeriodic)
        force.setCutoffDistance(boundary.vdw_cutoff)
        force.setSwitchingDistance(boundary.taper_start)
        force.setUseAllImages(boundary.box is not None)
    if boundary.box is None:
        options.refuse("useDispersionCorrection", "there is no box")
    asked = options.useDispersionCorrection
    is_corrected = boundary.box is not None and (
        settings.last("vdw-correction") is not None if asked is None else asked
    )
    force.setUseDispersionCorrection(is_corrected)
    if is_corrected:
        force.setDispersionCorrectionMethod(force.TinkerCorrection)
    return [force]


def _set_lambda(force: BufferedVdwForce, contents: Contents) -> set[int]:
    """Returns the alchemical atoms."""
    settings, line = contents.settings, contents.settings.last("vdw-lambda")
    if line is None or not contents.ligand:
        return set()
    if force.getPotentialFunction() != force.Buffered147:
        if settings.numbers["vdw-lambda"] == 1:
            return set()
        raise line.error("vdw-lambda is supported only with vdwtype buffered-14-7. Remove the line.")
    force.setAlchemicalMethod(force.Annihilate if settings.last("vdw-annihilate") else force.Decouple)
    force.setDefaultLambda(settings.numbers["vdw-lambda"])
    return contents.ligand


def _add_sites(force: BufferedVdwForce, contents: Contents, alchemical: set[int]) -> None:
    indices: dict[VdwType, int] = {}
    for atom, (kind, parent, reduction) in enumerate(contents.parameters.vdw):
        if kind not in indices:
            indices[kind] = force.addParticleType(kind.sigma, kind.epsilon)
        force.addParticle(parent, indices[kind], reduction, atom in alchemical)
    labeled = collections.defaultdict(list)
    for kind in indices:
        labeled[kind.label].append(kind)
    # Of two entries for one pair of types, the force takes the later.
    for source in reversed(contents.parameters.vdw_pairs):
        for *labels, sigma, epsilon in source.pairs:
            for first, second in itertools.product(*(labeled[label] for label in labels)):
                if source.means(first) and source.means(second):
                    force.addTypePair(indices[first], indices[second], sigma, epsilon)
    # An atom without van der Waals energy must have none under the arithmetic rule for epsilon either.
    if force.getEpsilonCombiningRule() == "ARITHMETIC":
        for inert, other in itertools.product(labeled[""], indices):
            force.addTypePair(indices[inert], indices[other], inert.sigma, 0.0)


def _scale_neighbors(force: BufferedVdwForce, contents: Contents) -> None:
    scales = [contents.settings.numbers[keyword] for keyword in rules.VDW_SCALE_KEYWORDS]
    while scales and scales[-1] == 1:
        scales.pop()
    for atom in range(force.getNumParticles()):
        shells = graph.shells(contents.structure.neighbors, atom, len(scales))
        scaled = [(other, scale) for shell, scale in zip(shells, scales, strict=True) for other in shell if scale != 1]
        force.setParticleExclusions(atom, [other for other, scale in scaled if scale == 0])
        for other, scale in scaled:
            if scale != 0 and atom < other:
                force.addScaledPair(atom, other, scale)
