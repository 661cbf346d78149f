"""Builds the Systems, Integrators and Contexts of the benchmark, with the settings of OpenMM's amoebapme test."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
import openmm
from openmm import app, unit

import openmmpolar

from .._util.arrays import Array
from ..platforms import GPU_PLATFORMS
from .cases import STOCK_TIMESTEP, TILE_ATOMS, BenchmarkError, Case
from .tiling import Tiles, choose_tiles

TEMPERATURE = 300.0  # K
FRICTION = 1.0  # 1/ps
STEP_SIZE = STOCK_TIMESTEP / 1000  # ps
TILE_EDGE = 3.0  # nm
BAROSTAT_INTERVAL = 25
#: The nonbonded forces are in this force group. All else is in group 0.
SLOW_GROUP = 1

#: Modeller leaves clashes across the faces of its box, which a gap of this width, in nm, removes.
_FACE_GAP = 0.2
_MULTIPOLES = (openmm.AmoebaMultipoleForce, openmm.HippoNonbondedForce)
_NONBONDED = (
    *_MULTIPOLES,
    openmm.AmoebaVdwForce,
    openmm.AmoebaGeneralizedKirkwoodForce,
    openmm.AmoebaWcaDispersionForce,
)
_TERM_COUNTERS = ("getNumBonds", "getNumAngles", "getNumTorsions", "getNumTorsionTorsions")


def tiles_of(case: Case) -> Tiles:
    """How often the case repeats the structure that build_system() gives."""
    return choose_tiles(case.atoms) if case.pdb is None else (1, 1, 1)


def load_structure(case: Case, whole: bool = False) -> tuple[app.Topology, Array]:
    """The topology and positions (nm) of a case, before any tiling.

    A whole water box is a cube of the full size, which can take a step without being minimized.
    """
    if case.pdb is None:
        edge = TILE_EDGE * ((case.atoms if whole else min(case.atoms, TILE_ATOMS)) / TILE_ATOMS) ** (1 / 3)
        source = app.Modeller(app.Topology(), [])
        source.addSolvent(app.ForceField("tip3p.xml"), boxSize=openmm.Vec3(edge, edge, edge))
        if whole:
            source.topology.setUnitCellDimensions(openmm.Vec3(1, 1, 1) * (edge + _FACE_GAP))
    else:
        try:
            source = app.PDBFile(str(case.pdb))
        except (AttributeError, IndexError, ValueError) as error:
            raise BenchmarkError(f"{case.pdb} cannot be read as a PDB file: {error}") from error
    return source.topology, np.array(source.positions.value_in_unit(unit.nanometer))


def load_force_field(case: Case) -> app.ForceField:
    """The case's force field, which must be AMOEBA or HIPPO."""
    force_field = app.ForceField(*case.forcefield)
    if not (_is_hippo(force_field) or _has_generator(force_field, app.forcefield.AmoebaMultipoleGenerator)):
        raise BenchmarkError(f"{'+'.join(case.forcefield)} has no AMOEBA multipoles; choose one such as amoeba2018.xml")
    return force_field


def _has_generator(force_field: app.ForceField, kind: type) -> bool:
    return any(isinstance(maker, kind) for maker in force_field.getGenerators())


def _is_hippo(force_field: app.ForceField) -> bool:
    return _has_generator(force_field, app.forcefield.HippoNonbondedGenerator)


def system_arguments(topology: app.Topology, case: Case) -> dict[str, Any]:
    """The arguments of createSystem for AMOEBA that do not depend on the polarization type or the integrator."""
    periodic = topology.getPeriodicBoxVectors() is not None and not case.nocutoff
    return {
        "nonbondedMethod": app.PME if periodic else app.NoCutoff,
        "nonbondedCutoff": 0.7 * unit.nanometer,
        "vdwCutoff": 0.9 * unit.nanometer,
        "ewaldErrorTolerance": 7.5e-4,
        "constraints": None,
        "rigidWater": False,
        "mutualInducedTargetEpsilon": 1e-5,
    }


def arguments_for(force_field: app.ForceField, topology: app.Topology, case: Case) -> dict[str, Any]:
    """The arguments of createSystem that this force field takes, with the polarization type."""
    arguments = system_arguments(topology, case)
    if not _is_hippo(force_field):
        return arguments | {"polarization": case.polarization}
    _require_extrapolated(case)
    del arguments["vdwCutoff"], arguments["mutualInducedTargetEpsilon"]
    return arguments | {"switchDistance": 0.6 * unit.nanometer}


def _require_extrapolated(case: Case) -> None:
    if case.polarization != "extrapolated":
        raise BenchmarkError("OpenMM's HIPPO has only one kind of polarization; give polarization=extrapolated")


def build_system(case: Case) -> tuple[openmm.System, Array]:
    """The System with OpenMM's own forces and its positions (nm), before tiling and configure()."""
    topology, positions = load_structure(case)
    force_field = load_force_field(case)
    system = force_field.createSystem(topology, **arguments_for(force_field, topology, case))
    # An empty valence force costs nothing in a step, but seconds in each new Context.
    remove_forces(system, lambda force: any(getattr(force, name, lambda: 1)() == 0 for name in _TERM_COUNTERS))
    group_forces(system)
    return system, positions


def group_forces(system: openmm.System) -> None:
    """Puts the nonbonded forces into SLOW_GROUP."""
    for force in system.getForces():
        if isinstance(force, _NONBONDED):
            force.setForceGroup(SLOW_GROUP)


def configure(system: openmm.System, case: Case) -> None:
    """Gives a System from build_system() the case's polarization type and barostat."""
    multipoles = stock_multipoles(system)
    if isinstance(multipoles, openmm.HippoNonbondedForce):
        _require_extrapolated(case)
    else:
        multipoles.setPolarizationType(getattr(multipoles, case.polarization.capitalize()))
    add_barostat(system, case)


def add_barostat(system: openmm.System, case: Case) -> None:
    """Adds the case's barostat, if it has one."""
    if case.barostat:
        if not system.usesPeriodicBoundaryConditions():
            raise BenchmarkError(f"a barostat needs a periodic box, and {case.structure} has none")
        system.addForce(openmm.MonteCarloBarostat(1.0, TEMPERATURE, BAROSTAT_INTERVAL))


def stock_multipoles(system: openmm.System) -> Any:
    """The AmoebaMultipoleForce or HippoNonbondedForce of a System that has not been accelerated."""
    for force in system.getForces():
        if type(force) in _MULTIPOLES:  # The plugin's forces are instances of these classes too.
            return force
    raise BenchmarkError("the System lacks OpenMM's own AmoebaMultipoleForce; use one from before accelerate()")


def put_sites_on_atoms(force: openmm.AmoebaVdwForce) -> None:
    """OpenMM's Reference platform cuts by the distance of atoms, not of sites. After this the two are the same."""
    for atom in range(force.getNumParticles()):
        _, sigma, epsilon, _, *rest = force.getParticleParameters(atom)
        force.setParticleParameters(atom, atom, sigma, epsilon, 1.0, *rest)


def remove_forces(system: openmm.System, unwanted: Callable[[openmm.Force], bool]) -> None:
    """Removes each force for which unwanted(force) holds."""
    for index in reversed(range(system.getNumForces())):
        if unwanted(system.getForce(index)):
            system.removeForce(index)


def create_integrator(case: Case | None = None) -> openmm.Integrator:
    """The case's integrator. Without a case it is stock's, which takes two valence steps for one of the slow forces."""
    if case is not None and case.integrator == "polar":
        return openmmpolar.PolarLangevinIntegrator(TEMPERATURE, FRICTION, case.timestep / 1000)
    groups = [(0, 2), (SLOW_GROUP, 1)]
    return openmm.MTSLangevinIntegrator(
        TEMPERATURE * unit.kelvin, FRICTION / unit.picosecond, STEP_SIZE * unit.picosecond, groups
    )


def create_context(system: openmm.System, integrator: openmm.Integrator, case: Case) -> openmm.Context:
    """A Context on the case's platform, device and precision."""
    properties = {}
    if case.platform in GPU_PLATFORMS:
        properties["Precision"] = case.precision
        if case.device is not None:
            properties["DeviceIndex"] = case.device
    elif case.platform == "CPU" and case.threads is not None:
        properties["Threads"] = str(case.threads)
    return openmm.Context(system, integrator, openmm.Platform.getPlatformByName(case.platform), properties)
