"""A System of soft spheres that stands in for the real one while relax() pushes atoms apart."""

import copy

import numpy as np
import openmm

from .._core.bindings import PenetrationForce, ValenceForce, findForce
from .._util.arrays import Array
from ._bond_chains import find_links
from .hydrogens import MAX_HYDROGEN_MASS

# These radii, in nm, fall a little short of the closest contacts in a liquid.
_HEAVY_RADIUS, _HYDROGEN_RADIUS, _VIRTUAL_RADIUS = 0.12, 0.07, 0.03
# Two atoms at one point have this energy, in kJ/mol.
_OVERLAP_ENERGY = 2000.0
_CONSTRAINT_STIFFNESS = 1e6  # kJ/mol/nm^2
# A position restraint pulls with at most this force, in kJ/mol/nm.
_RESTRAINT_FORCE = 100.0
_RESTRAINT_WIDTH = 0.02  # nm

#: These forces keep molecules in shape. OpenMM's other valence forces are slow to compile, and some give NaN.
_SHAPE_FORCES = (
    openmm.HarmonicBondForce,
    openmm.CustomBondForce,
    openmm.HarmonicAngleForce,
    openmm.CustomAngleForce,
    ValenceForce,
)
_DEVICE_PROPERTIES = ("DeviceIndex", "OpenCLPlatformIndex", "Precision", "Threads")


def create_context(context: openmm.Context, positions: Array, masses: Array) -> openmm.Context:
    """A Context in which atoms are soft spheres, held together by their bonds and weakly restrained in place."""
    real = context.getSystem()
    repulsion = _create_repulsion(real, masses)
    system = copy.deepcopy(real)
    for index in reversed(range(system.getNumForces())):
        if not isinstance(system.getForce(index), _SHAPE_FORCES):
            system.removeForce(index)
    # Constraint solvers need a nearly right geometry to start from. Springs do not.
    springs = openmm.HarmonicBondForce()
    for index in reversed(range(system.getNumConstraints())):
        springs.addBond(*system.getConstraintParameters(index), _CONSTRAINT_STIFFNESS)
        system.removeConstraint(index)
    for force in (springs, repulsion, _create_restraints(positions, masses, real.usesPeriodicBoundaryConditions())):
        system.addForce(force)

    platform = context.getPlatform()
    names = [name for name in _DEVICE_PROPERTIES if name in platform.getPropertyNames()]
    properties = {name: platform.getPropertyValue(context, name) for name in names}
    soft = openmm.Context(system, openmm.VerletIntegrator(0.001), platform, properties)
    soft.setPeriodicBoxVectors(*context.getState().getPeriodicBoxVectors())
    for name in soft.getParameters():
        soft.setParameter(name, context.getParameter(name))
    return soft


def _create_repulsion(system: openmm.System, masses: Array) -> openmm.CustomNonbondedForce:
    force = openmm.CustomNonbondedForce(f"{_OVERLAP_ENERGY}*max(0, 1-r/(radius1+radius2))^2")
    force.addPerParticleParameter("radius")
    force.setNonbondedMethod(
        force.CutoffPeriodic if system.usesPeriodicBoundaryConditions() else force.CutoffNonPeriodic
    )
    force.setCutoffDistance(2 * _HEAVY_RADIUS)
    for atom, mass in enumerate(masses):
        radius = _HYDROGEN_RADIUS if 0 < mass < MAX_HYDROGEN_MASS else _HEAVY_RADIUS
        force.addParticle([_VIRTUAL_RADIUS if system.isVirtualSite(atom) else radius])
    for first, second in _bonded_pairs(system):
        force.addExclusion(first, second)
    return force


def _bonded_pairs(system: openmm.System) -> list[tuple[int, int]]:
    """The multipoles' covalent maps name the bonds. Without such maps, the valence terms have to."""
    try:
        multipoles = findForce(system)
    except openmm.OpenMMException:
        multipoles = None
    if multipoles is None or isinstance(multipoles, PenetrationForce):
        return [(atom, other) for atom, links in find_links(system).items() for other in links if atom < other]
    pairs = [system.getConstraintParameters(i)[:2] for i in range(system.getNumConstraints())]
    for atom in range(system.getNumParticles()):
        pairs += [(atom, other) for other in multipoles.getCovalentMap(atom, multipoles.Covalent12)]
        if system.isVirtualSite(atom):
            site = system.getVirtualSite(atom)
            pairs += [(atom, site.getParticle(i)) for i in range(site.getNumParticles())]
    return list({(min(pair), max(pair)) for pair in pairs if pair[0] != pair[1]})


def _create_restraints(positions: Array, masses: Array, periodic: bool) -> openmm.CustomExternalForce:
    """Keeps sound parts of the structure in place. The pull levels off, so it never holds an atom in a clash."""
    squared = "periodicdistance(x, y, z, x0, y0, z0)^2" if periodic else "(x-x0)^2 + (y-y0)^2 + (z-z0)^2"
    force = openmm.CustomExternalForce(f"{_RESTRAINT_FORCE}*sqrt({_RESTRAINT_WIDTH}^2 + {squared})")
    for name in ("x0", "y0", "z0"):
        force.addPerParticleParameter(name)
    for atom in np.flatnonzero(masses > 0):
        force.addParticle(int(atom), positions[atom].tolist())
    return force
