"""Takes a structure with real clashes to one from which dynamics runs.

The real forces have no usable gradient where atoms overlap or a local frame is degenerate. So the atoms are first
shaken, and pushed apart in a stand-in System whose energy is finite everywhere. Only then is the real one minimized.
"""

from __future__ import annotations

import copy

import numpy as np
import openmm
from numpy.typing import NDArray
from openmm import unit

import openmmpolar

_Array = NDArray[np.float64]

#: The random displacement of each attempt, in nm.
_SHAKES = (0.003, 0.01, 0.03)
#: kJ/mol/nm. Several times the largest force at room temperature, and far below that of a clash.
_MAX_FORCE = 2e4
_STAND_IN_ITERATIONS = 500

# Radii in nm, a little short of the closest contacts in a liquid. Repartitioned hydrogens weigh up to 4 daltons.
_HEAVY_RADIUS, _HYDROGEN_RADIUS, _VIRTUAL_RADIUS = 0.12, 0.07, 0.03
_MAX_HYDROGEN_MASS = 4.5
_OVERLAP_ENERGY = 2000.0  # kJ/mol, of two atoms at one point
_CONSTRAINT_STIFFNESS = 1e6  # kJ/mol/nm^2
_TETHER_FORCE = 100.0  # kJ/mol/nm, at most
_TETHER_WIDTH = 0.02  # nm

#: These keep molecules in shape. The other valence forces would add seconds to creating the stand-in's Context.
_SHAPE_FORCES = (openmm.HarmonicBondForce, openmm.CustomBondForce, openmm.HarmonicAngleForce, openmm.CustomAngleForce)
_DEVICE_PROPERTIES = ("DeviceIndex", "OpenCLPlatformIndex", "Precision", "Threads")


def relax(context: openmm.Context, maxIterations: int = 200) -> None:
    """Removes clashes, atoms on top of each other and degenerate frames, and then minimizes the energy.

    Only the positions change. Constraints are met, particles without mass stay where they are, and virtual sites
    follow their atoms. Time and memory are proportional to the number of atoms, apart from the forces' own cost.

    Parameters
    ----------
    context
        A Context with positions, whose System holds a PolarizableMultipoleForce.
    maxIterations
        The most iterations to spend on minimizing the real energy, once the clashes are gone.

    Raises
    ------
    OpenMMException
        If no usable structure is found, for instance because two fixed atoms overlap. The positions are then as
        they were.
    """
    if maxIterations < 1:
        raise openmm.OpenMMException(f"relax: maxIterations is {maxIterations}; give at least 1")
    system = context.getSystem()
    original = _positions(context)
    masses = np.array([system.getParticleMass(i).value_in_unit(unit.dalton) for i in range(len(original))])
    movable = masses > 0
    start = _require_finite(system, original)
    stand_in = _create_stand_in(context, start, masses)
    random = np.random.default_rng(0)
    for shake in _SHAKES:
        try:
            stand_in.setPositions(start + movable[:, None] * random.normal(0, shake, start.shape))
            stand_in.computeVirtualSites()
            openmm.LocalEnergyMinimizer.minimize(stand_in, maxIterations=_STAND_IN_ITERATIONS)
            context.setPositions(np.where(movable[:, None], _positions(stand_in), start))
            _minimize(context, movable, maxIterations)
            return
        except openmm.OpenMMException as error:
            failure = error
    context.setPositions(original)
    raise openmm.OpenMMException(f"relax found no usable structure, and left the positions as they were: {failure}")


def _positions(context: openmm.Context) -> _Array:
    return np.array(context.getState(positions=True).getPositions(asNumpy=True).value_in_unit(unit.nanometer))


def _require_finite(system: openmm.System, positions: _Array) -> _Array:
    """The positions to start from. Those of virtual sites are computed anew, so they may be anything."""
    for atom in np.flatnonzero(~np.isfinite(positions).all(axis=1)):
        if not system.isVirtualSite(int(atom)):
            raise openmm.OpenMMException(
                f"relax: particle {atom} is at {positions[atom].tolist()}; give it a finite position first"
            )
    return np.nan_to_num(positions, nan=0.0, posinf=0.0, neginf=0.0)


def _minimize(context: openmm.Context, movable: NDArray[np.bool_], iterations: int) -> None:
    """Minimizes the real energy, and raises unless dynamics can start from the result."""
    context.computeVirtualSites()
    openmm.LocalEnergyMinimizer.minimize(context, maxIterations=iterations)
    context.applyConstraints(context.getIntegrator().getConstraintTolerance())
    state = context.getState(forces=True, groups=context.getIntegrator().getIntegrationForceGroups())
    forces = state.getForces(asNumpy=True).value_in_unit_system(unit.md_unit_system)
    sizes = np.where(movable, np.linalg.norm(forces, axis=1), 0.0)
    worst = int(np.argmax(sizes))
    if not sizes[worst] <= _MAX_FORCE:
        raise openmm.OpenMMException(
            f"the force on particle {worst} is still {sizes[worst]:.3g} kJ/mol/nm. Raise maxIterations, or look "
            "there for a bond through a ring or an atom caught between fixed ones"
        )


def _create_stand_in(context: openmm.Context, positions: _Array, masses: _Array) -> openmm.Context:
    """A Context in which atoms are soft spheres, held together by their bonds and loosely tied to where they are."""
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
    for force in (springs, repulsion, _create_tethers(positions, masses, real.usesPeriodicBoundaryConditions())):
        system.addForce(force)

    platform = context.getPlatform()
    names = [name for name in _DEVICE_PROPERTIES if name in platform.getPropertyNames()]
    properties = {name: platform.getPropertyValue(context, name) for name in names}
    stand_in = openmm.Context(system, openmm.VerletIntegrator(0.001), platform, properties)
    stand_in.setPeriodicBoxVectors(*context.getState().getPeriodicBoxVectors())
    for name in stand_in.getParameters():
        stand_in.setParameter(name, context.getParameter(name))
    return stand_in


def _create_repulsion(system: openmm.System, masses: _Array) -> openmm.CustomNonbondedForce:
    force = openmm.CustomNonbondedForce(f"{_OVERLAP_ENERGY}*max(0, 1-r/(radius1+radius2))^2")
    force.addPerParticleParameter("radius")
    force.setNonbondedMethod(
        force.CutoffPeriodic if system.usesPeriodicBoundaryConditions() else force.CutoffNonPeriodic
    )
    force.setCutoffDistance(2 * _HEAVY_RADIUS)
    for atom, mass in enumerate(masses):
        radius = _HYDROGEN_RADIUS if 0 < mass < _MAX_HYDROGEN_MASS else _HEAVY_RADIUS
        force.addParticle([_VIRTUAL_RADIUS if system.isVirtualSite(atom) else radius])
    for first, second in _bonded_pairs(system):
        force.addExclusion(first, second)
    return force


def _bonded_pairs(system: openmm.System) -> list[tuple[int, int]]:
    multipoles = openmmpolar.findForce(system)
    pairs = [system.getConstraintParameters(i)[:2] for i in range(system.getNumConstraints())]
    for atom in range(system.getNumParticles()):
        pairs += [(atom, other) for other in multipoles.getCovalentMap(atom, multipoles.Covalent12)]
        if system.isVirtualSite(atom):
            site = system.getVirtualSite(atom)
            pairs += [(atom, site.getParticle(i)) for i in range(site.getNumParticles())]
    return list({(min(pair), max(pair)) for pair in pairs if pair[0] != pair[1]})


def _create_tethers(positions: _Array, masses: _Array, periodic: bool) -> openmm.CustomExternalForce:
    """Keeps sound parts of the structure in place. The pull levels off, so it never holds an atom in a clash."""
    squared = "periodicdistance(x, y, z, x0, y0, z0)^2" if periodic else "(x-x0)^2 + (y-y0)^2 + (z-z0)^2"
    force = openmm.CustomExternalForce(f"{_TETHER_FORCE}*sqrt({_TETHER_WIDTH}^2 + {squared})")
    for name in ("x0", "y0", "z0"):
        force.addPerParticleParameter(name)
    for atom in np.flatnonzero(masses > 0):
        force.addParticle(int(atom), positions[atom].tolist())
    return force
