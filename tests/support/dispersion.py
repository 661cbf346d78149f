"""The vdW dispersion correction, put together from what stock gives for Systems of one and two particles.

Stock's correction is the sum of c_ij / V over all ordered pairs of particles, i = j included. The plugin weights each
term with the scale factors of its two sites, and with lambda if lambda acts on the pair.
"""

import functools
import itertools

import numpy as np
import openmm

from .cases import Run, plain
from .targets import REFERENCE

EDGE = 10.0
SETTINGS = ("CutoffDistance", "PotentialFunction", "SigmaCombiningRule", "EpsilonCombiningRule")


def _rows(getter, count):
    return tuple(tuple(map(plain, getter(i))) for i in range(count))


@functools.cache
def _stock_coefficient(settings, types, type_pairs, *kinds):
    """Stock's correction times the volume, for particles that are out of each other's reach."""
    system, force = openmm.System(), openmm.AmoebaVdwForce()
    system.setDefaultPeriodicBoxVectors(*EDGE * np.eye(3))
    force.setNonbondedMethod(force.CutoffPeriodic)
    for name, value in zip(SETTINGS, settings, strict=True):
        getattr(force, f"set{name}")(value)
    for parameters in types:
        force.addParticleType(*parameters)
    for parameters in type_pairs:
        force.addTypePair(*parameters)
    for kind in kinds:
        force.addParticle(system.addParticle(1.0), *kind, 0.0)
    system.addForce(force)
    return Run(system, EDGE / 3 * np.eye(3)[: len(kinds)], REFERENCE).energy({0}) * EDGE**3


def _pair_coefficients(force, particles):
    """The matrix c_ij, in kJ/mol nm^3."""
    coefficient = functools.partial(
        _stock_coefficient,
        tuple(plain(getattr(force, f"get{name}")()) for name in SETTINGS),
        _rows(force.getParticleTypeParameters, force.getNumParticleTypes()),
        _rows(force.getTypePairParameters, force.getNumTypePairs()),
    )
    own_kinds = [particle[5:6] if force.getUseParticleTypes() else particle[1:3] for particle in particles]
    kinds = sorted(set(own_kinds))
    matrix = np.diag([coefficient(kind) for kind in kinds])
    for a, b in itertools.combinations(range(len(kinds)), 2):
        matrix[a, b] = matrix[b, a] = (coefficient(kinds[a], kinds[b]) - matrix[a, a] - matrix[b, b]) / 2
    indices = [kinds.index(kind) for kind in own_kinds]
    return matrix[np.ix_(indices, indices)]


def excess_over_stock(force, box, vdw_lambda=1.0):
    """What the weights add to stock's correction, in kJ/mol. The force may be stock's or the plugin's."""
    if force.getNonbondedMethod() != force.CutoffPeriodic or not force.getUseDispersionCorrection():
        return 0.0
    particles = _rows(force.getParticleParameters, force.getNumParticles())
    alchemical, scales = (np.array([particle[field] for particle in particles]) for field in (4, 6))
    weights = np.outer(scales, scales)
    if method := force.getAlchemicalMethod():
        follows_lambda = np.logical_xor if method == force.Decouple else np.logical_or
        weights[follows_lambda.outer(alchemical, alchemical)] *= vdw_lambda
    if np.all(weights == 1):
        return 0.0
    return np.sum((weights - 1) * _pair_coefficients(force, particles)) / np.linalg.det(box)
