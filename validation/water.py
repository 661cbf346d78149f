"""Simulates flexible AMOEBA water as a liquid, as an ideal gas, and at constant energy."""

import dataclasses
from pathlib import Path

import numpy as np
import openmm
from openmm import unit

import openmmpolar
from openmmpolar._util.arrays import Array
from openmmpolar._util.frames import Frame
from openmmpolar._util.units import plain
from openmmpolar.benchmark import accuracy, systems
from openmmpolar.benchmark.cases import TILE_ATOMS, Case
from openmmpolar.benchmark.tiling import tile_frame, tile_system

from . import files
from .files import Record, ValidationError
from .observables import mean_molecular_dipole, radial_distribution
from .sampling import Protocol as Protocol
from .sampling import add_barostat, collect, describe

ENGINES = ("plugin", "stock")
START_FILE, GAS_FILE = "start.npz", "gas.npz"
#: Each run has random numbers of its own: its seed is the protocol's plus its place here.
_RUNS = ("start", "gas", *ENGINES)
_RDF_RANGE, _RDF_BIN = (0.22, 0.8), 0.005  # nm
#: Cutoffs and g(r) end within this part of the box, which leaves the barostat room. Only tiny boxes are affected.
_REACH = 0.45


def liquid_file(engine: str) -> str:
    return f"liquid-{engine}.npz"


def rdf_edges(frame: Frame) -> Array:
    """The edges of the bins of g(r), in nm."""
    return np.arange(_RDF_RANGE[0], min(_RDF_RANGE[1], _REACH * frame.box.diagonal().min()) + 1e-9, _RDF_BIN)


def charges_of(force: openmm.AmoebaMultipoleForce) -> Array:
    """The charge of each atom in a box of water, in e."""
    return np.tile([plain(force.getMultipoleParameters(atom)[0]) for atom in range(3)], force.getNumMultipoles() // 3)


def build_box(atoms: int) -> tuple[openmm.System, Frame]:
    """A System with stock's forces, and a frame at rest as Modeller fills it."""
    case = Case(atoms=atoms)
    system, positions = systems.build_system(case)
    box = np.array([plain(vector) for vector in system.getDefaultPeriodicBoxVectors()])
    for force in system.getForces():
        if force.getForceGroup() == systems.SLOW_GROUP:
            force.setCutoffDistance(min(plain(force.getCutoffDistance()), _REACH * box[0, 0]))
    tiles = systems.tiles_of(case)
    tile_system(system, tiles)
    return system, tile_frame(Frame(positions, np.zeros_like(positions), box), tiles)


def equilibrate(directory: Path, protocol: Protocol, case: Case, picoseconds: float) -> None:
    """Makes the frame from which both engines start, with the plugin's forces."""
    files.require_new(directory / START_FILE)
    system, frame = build_box(protocol.atoms)
    openmmpolar.accelerate(system)
    context = _start_dynamics(system, frame, protocol, case, "start")
    steps = protocol.steps_in(picoseconds)
    openmm.LocalEnergyMinimizer.minimize(context, maxIterations=min(steps, 100))
    context.getIntegrator().step(steps)
    record = {"protocol": dataclasses.asdict(protocol), "equilibration": picoseconds}
    files.save(directory / START_FILE, {**record, **vars(Frame.of(context, wrap=True))})


def sample_liquid(directory: Path, engine: str, case: Case, picoseconds: float, deadline: float) -> None:
    """Samples at constant temperature and pressure, for so long or until time.monotonic() reaches the deadline."""
    path = directory / liquid_file(engine)
    files.require_new(path)
    protocol, system, frame = _load_start(directory)
    force = systems.stock_multipoles(system)
    charges = charges_of(force)
    if engine == "plugin":
        force = openmmpolar.accelerate(system)
    context = _start_dynamics(system, frame, protocol, case, engine)
    edges = rdf_edges(frame)
    record = {
        **describe(context, case),
        "protocol": dataclasses.asdict(protocol),
        "molecular_mass": sum(plain(system.getParticleMass(atom)) for atom in range(3)),
        "pme": list(force.getPMEParametersInContext(context)),
        "edges": edges,
    }

    def observe() -> Record:
        state = context.getState(positions=True, energy=True)
        positions = plain(state.getPositions(asNumpy=True))
        box = plain(state.getPeriodicBoxVectors(asNumpy=True)).diagonal()
        return {
            "energy": plain(state.getPotentialEnergy()),
            "volume": box.prod(),
            "dipole": mean_molecular_dipole(positions, charges, np.array(plain(force.getTotalDipoles(context)))),
            "rdf": radial_distribution(positions[::3], box, edges).astype(np.float32),
        }

    collect(path, record, context, observe, picoseconds, deadline)


def sample_gas(directory: Path, case: Case, picoseconds: float, deadline: float) -> None:
    """Samples many isolated molecules at once, as a box without multipoles and van der Waals.

    AMOEBA excludes both within a water molecule. So this is exact, and the same for both engines.
    """
    path = directory / GAS_FILE
    files.require_new(path)
    protocol = Protocol(**files.load(directory / START_FILE)["protocol"])
    system, frame = build_box(min(protocol.atoms, TILE_ATOMS))
    systems.remove_forces(system, lambda force: force.getForceGroup() == systems.SLOW_GROUP)
    context = _start_dynamics(system, frame, protocol, case, "gas")
    record = {**describe(context, case), "protocol": dataclasses.asdict(protocol)}

    def observe() -> Record:
        return {"energy": plain(context.getState(energy=True).getPotentialEnergy())}

    collect(path, record, context, observe, picoseconds, deadline)


def measure_drift(directory: Path, engine: str, case: Case, picoseconds: float) -> None:
    """Runs the benchmark's measurement of the drift from the common frame."""
    path = directory / f"drift-{engine}-{case.platform}-{case.precision}.json"
    files.require_new(path)
    _, system, frame = _load_start(directory)
    if engine == "plugin":
        openmmpolar.accelerate(system)
    drift = accuracy.measure_drift(system, frame, dataclasses.replace(case, drift=picoseconds))
    target = {"platform": case.platform, "precision": case.precision}
    files.save(path, {"engine": engine, **target, "atoms": system.getNumParticles(), **drift})


def _load_start(directory: Path) -> tuple[Protocol, openmm.System, Frame]:
    start = files.load(directory / START_FILE)
    protocol = Protocol(**start["protocol"])
    system, _ = build_box(protocol.atoms)
    if system.getNumParticles() != len(start["positions"]):
        raise ValidationError(f"{directory / START_FILE} does not fit the box that this OpenMM builds; make it anew")
    return protocol, system, Frame(start["positions"], start["velocities"], start["box"])


def _start_dynamics(system: openmm.System, frame: Frame, protocol: Protocol, case: Case, run: str) -> openmm.Context:
    """A Context at the frame's positions, with new velocities. A periodic System gets a barostat."""
    seed = protocol.seed + _RUNS.index(run)
    if system.usesPeriodicBoundaryConditions():
        add_barostat(system, protocol, seed)
    integrator = openmm.MTSLangevinIntegrator(
        protocol.temperature * unit.kelvin,
        protocol.friction / unit.picosecond,
        protocol.step * unit.picosecond,
        [(0, 2), (systems.SLOW_GROUP, 1)],
    )
    integrator.setRandomNumberSeed(seed)
    context = systems.create_context(system, integrator, case)
    frame.apply(context)
    context.setVelocitiesToTemperature(protocol.temperature, seed)
    return context
