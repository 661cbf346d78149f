"""The four kinds of run under PolarLangevinIntegrator. Each writes one file of series."""

import dataclasses
from collections.abc import Callable
from pathlib import Path

import numpy as np
import openmm

import openmmpolar
from openmmpolar._util.arrays import Array
from openmmpolar._util.frames import Frame
from openmmpolar._util.units import GAS_CONSTANT, plain
from openmmpolar.benchmark import systems
from openmmpolar.benchmark.cases import Case

from .. import files, observables, water
from ..files import Record
from ..sampling import Protocol, add_barostat, collect, describe
from . import structures

#: The mean square displacement is recorded over up to so many intervals between samples.
DIFFUSION_LAGS = 20


@dataclasses.dataclass(frozen=True)
class Kind:
    """A kind of run, with the defaults of its command."""

    summary: str
    structures: tuple[str, ...]
    friction: float  # 1/ps
    picoseconds: float
    #: So many ps lie between samples.
    interval: float
    #: These structures are under a barostat.
    at_pressure: tuple[str, ...] = ()


KINDS = {
    "heating": Kind("Sample the nonbonded energy at constant volume.", ("water", "dhfr"), 5.0, 40, 0.12),
    "bulk": Kind("Sample liquid water at 1 bar, with a low friction.", ("water",), 1.0, 200, 0.4, ("water",)),
    # Without outer forces the friction does not shift the mean, and a high one gives more independent samples.
    "vapor": Kind("Sample isolated water molecules, for the heat of vaporization.", ("water",), 10.0, 100, 0.2),
    "stability": Kind("Watch a long run.", ("brine", "dhfr"), 1.0, 1000, 2.0, ("brine",)),
}


def file_name(kind: str, structure: str, timestep: float) -> str:
    """The step is in fs."""
    return f"{kind}-{structure}-{timestep:g}fs.npz"


def run(
    path: Path, kind: str, case: Case, cache: Path, protocol: Protocol, picoseconds: float, deadline: float
) -> None:
    """Samples for so long, or until time.monotonic() reaches the deadline."""
    files.require_new(path)
    system, frame = structures.load(case, cache)
    force = openmmpolar.accelerate(system, valence=True)
    if kind == "vapor":
        # AMOEBA excludes both nonbonded forces within a water molecule.
        systems.remove_forces(system, lambda force: force.getForceGroup() == systems.SLOW_GROUP)
    elif kind == "bulk":
        frame = structures.compress_water(frame)
    context = _start(system, frame, case, protocol)
    atoms = system.getNumParticles()
    record = {
        **describe(context, case),
        "protocol": dataclasses.asdict(protocol),
        "atoms": atoms,
        "mass": sum(plain(system.getParticleMass(atom)) for atom in range(atoms)),
        "hydrogen_mass": case.hydrogen_mass,
        "substeps": context.getIntegrator().getSubsteps(),
    }
    observers = [_energies(context)] if kind == "vapor" else [_solver_and_energies(context, force)]
    if kind == "bulk":
        record["edges"] = water.rdf_edges(frame)
        observers.append(_liquid(context, force, record["edges"]))
    elif kind == "stability" and (backbone := structures.find_backbone(case)):
        observers.append(_backbone(context, backbone, frame))

    def observe() -> Record:
        return {name: value for observer in observers for name, value in observer().items()}

    collect(path, record, context, observe, picoseconds, deadline)


def _start(system: openmm.System, frame: Frame, case: Case, protocol: Protocol) -> openmm.Context:
    if protocol.barostat_interval:
        add_barostat(system, protocol, protocol.seed)
    integrator = openmmpolar.PolarLangevinIntegrator(protocol.temperature, protocol.friction, protocol.step)
    integrator.setRandomNumberSeed(protocol.seed)
    context = systems.create_context(system, integrator, case)
    frame.apply(context)
    if case.pdb is None:
        # The tiles of a water box would otherwise begin as copies of each other.
        context.setVelocitiesToTemperature(protocol.temperature, protocol.seed)
    return context


def _energies(context: openmm.Context) -> Callable[[], Record]:
    # The centre of mass is held still.
    freedom = 3 * context.getSystem().getNumParticles() - 3

    def observe() -> Record:
        state = context.getState(energy=True, groups={0})
        valence = plain(state.getPotentialEnergy())
        nonbonded = plain(context.getState(energy=True, groups={systems.SLOW_GROUP}).getPotentialEnergy())
        return {
            "energy": valence + nonbonded,
            "valence": valence,
            "nonbonded": nonbonded,
            "temperature": 2 * plain(state.getKineticEnergy()) / (freedom * GAS_CONSTANT),
            "volume": plain(state.getPeriodicBoxVolume()),
        }

    return observe


def _solver_and_energies(context: openmm.Context, force: openmmpolar.PolarizableMultipoleForce) -> Callable[[], Record]:
    """The passes are the mean of the solves since the last sample, without that sample's own."""
    energies = _energies(context)
    counts = [force.getSolverStatistics(context)]

    def observe() -> Record:
        before, now = counts.pop(), force.getSolverStatistics(context)
        passes = (now.totalIterations - before.totalIterations) / max(1, now.totalSolves - before.totalSolves)
        sample = {"passes": passes, **energies()}
        counts.append(force.getSolverStatistics(context))
        return sample

    return observe


def _liquid(
    context: openmm.Context, force: openmmpolar.PolarizableMultipoleForce, edges: Array
) -> Callable[[], Record]:
    charges = water.charges_of(force)
    displacements = observables.Displacements(DIFFUSION_LAGS)

    def observe() -> Record:
        state = context.getState(positions=True)
        positions = plain(state.getPositions(asNumpy=True))
        box = plain(state.getPeriodicBoxVectors(asNumpy=True)).diagonal()
        dipoles = force.getTotalDipoles(context)
        return {
            "dipole": lambda: observables.mean_molecular_dipole(positions, charges, np.array(plain(dipoles))),
            "rdf": lambda: observables.radial_distribution(positions[::3], box, edges).astype(np.float32),
            "msd": displacements.add(positions[::3], box).astype(np.float32),
        }

    return observe


def _backbone(context: openmm.Context, atoms: list[int], start: Frame) -> Callable[[], Record]:
    def observe() -> Record:
        positions = plain(context.getState(positions=True).getPositions(asNumpy=True))
        return {"rmsd": observables.fitted_rmsd(positions[atoms], start.positions[atoms])}

    return observe
