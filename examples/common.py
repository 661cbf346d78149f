"""What the examples share: options, the platform, boxes of AMOEBA water, progress and tables."""

import argparse
import math
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import openmm
from numpy.typing import NDArray
from openmm import app, unit

import openmmpolar
from openmmpolar.platforms import fastest_device

Array = NDArray[np.float64]

TEMPERATURE = 298.15  # K
THERMAL_ENERGY: float = (unit.MOLAR_GAS_CONSTANT_R * TEMPERATURE * unit.kelvin).value_in_unit(unit.kilojoule_per_mole)
#: Multipoles and van der Waals are in this force group. The valence forces are in group 0.
SLOW_GROUP = 1
#: With multiple time steps, the nonbonded forces are computed once a step, and the valence forces twice.
SUBSTEPS = [(0, 2), (SLOW_GROUP, 1)]
#: The edge of the box, in nm, has the first value in quick mode, and must lie between the other two.
QUICK_BOX, MIN_BOX, MAX_BOX = 1.1, 1.0, 30.0


def bounded(kind: type[int] | type[float], low: float, high: float = math.inf) -> Callable[[str], float]:
    """Return an argparse type that accepts finite numbers in a range."""

    def number(text: str) -> float:
        value = kind(text)
        if not low <= value <= high or value == math.inf:
            limits = f"at least {low}" if high == math.inf else f"{low} to {high}"
            raise argparse.ArgumentTypeError(f"{text} is out of range; give {limits}")
        return value

    return number


def create_parser(description: str | None, output: str, box: float) -> argparse.ArgumentParser:
    """Return a parser with the options that all examples have."""
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("--platform", help="CUDA, OpenCL, CPU or Reference; None means the fastest")
    parser.add_argument("--output", type=Path, default=Path(output), metavar="DIR", help="where the results go")
    parser.add_argument("--box", type=bounded(float, MIN_BOX, MAX_BOX), default=box, help="edge of the box, in nm")
    parser.add_argument("--quick", action="store_true", help="take a few steps in a tiny box, only to try the script")
    return parser


def parse_arguments(parser: argparse.ArgumentParser, **quick_defaults: float) -> argparse.Namespace:
    """Read the command line, on which --quick changes the defaults, and create the output directory."""
    if parser.parse_args().quick:
        parser.set_defaults(box=QUICK_BOX, **quick_defaults)
    args = parser.parse_args()
    try:
        args.output.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        parser.error(f"cannot create the directory {args.output}: {error.strerror}")
    return args


def choose_platform(name: str | None) -> tuple[openmm.Platform, dict[str, str]]:
    """Return the named platform, or else the fastest one that has a device, and the properties of its first device."""
    if found := fastest_device(name):
        return found
    raise SystemExit(f"No usable platform{f' is named {name}' if name else ''}. Run: python -m openmmpolar check")


def solvate(edge: float, solute: app.Modeller | None = None) -> app.Modeller:
    """Fill a cubic box, with this edge in nm, with water. The solute's atoms come first, and get no counterions."""
    box = app.Modeller(app.Topology(), [])
    if solute is not None:
        box.add(solute.topology, solute.positions)
    # This force field gives only the sizes of the atoms.
    sizes = app.ForceField("amber99sb.xml", "tip3p.xml")
    box.addSolvent(sizes, boxSize=openmm.Vec3(edge, edge, edge) * unit.nanometer, neutralize=False)
    return box


def create_system(topology: app.Topology) -> openmm.System:
    """Apply AMOEBA with flexible water. In a box below 1.9 nm the cutoffs shrink to fit."""
    edge = topology.getUnitCellDimensions()[0].value_in_unit(unit.nanometer)
    longest = 0.9 if edge >= 1.9 else 0.45 * edge
    system = app.ForceField("amoeba2018.xml").createSystem(
        topology,
        nonbondedMethod=app.PME,
        nonbondedCutoff=min(0.7, longest) * unit.nanometer,
        vdwCutoff=longest * unit.nanometer,
        ewaldErrorTolerance=7.5e-4,
        polarization="mutual",
        mutualInducedTargetEpsilon=1e-5,
        rigidWater=False,
    )
    for force in system.getForces():
        if isinstance(force, openmm.AmoebaMultipoleForce | openmm.AmoebaVdwForce):
            force.setForceGroup(SLOW_GROUP)

    # This is the only line that a script for OpenMM's own AMOEBA forces lacks.
    openmmpolar.accelerate(system)
    return system


def create_integrator() -> openmm.MTSLangevinIntegrator:
    """Return Langevin dynamics with steps of 2 fs."""
    return openmm.MTSLangevinIntegrator(TEMPERATURE * unit.kelvin, 2 / unit.picosecond, 2 * unit.femtosecond, SUBSTEPS)


def add_barostat(system: openmm.System) -> openmm.MonteCarloBarostat:
    """Keep the pressure at 1 bar."""
    barostat = openmm.MonteCarloBarostat(1 * unit.bar, TEMPERATURE * unit.kelvin, 50)
    system.addForce(barostat)
    return barostat


def start_simulation(
    box: app.Modeller, system: openmm.System, integrator: openmm.Integrator, args: argparse.Namespace
) -> app.Simulation:
    """Create a Simulation, minimize, and run the equilibration that the command line asks for."""
    platform, properties = choose_platform(args.platform)
    print(f"{system.getNumParticles()} atoms on {platform.getName()}", flush=True)
    simulation = app.Simulation(box.topology, system, integrator, platform, properties)
    simulation.context.setPositions(box.positions)
    minimize(simulation.context, args.equilibrate)
    for steps in progress("Equilibrating", args.equilibrate):
        simulation.step(steps)
    return simulation


def minimize(context: openmm.Context, steps: int) -> None:
    """Prepare a fresh box for an equilibration of so many steps. A very short one gets as short a minimization."""
    openmm.LocalEnergyMinimizer.minimize(context, maxIterations=min(steps, 200))
    context.setVelocitiesToTemperature(TEMPERATURE * unit.kelvin)


def progress(label: str, total: int) -> Iterator[int]:
    """Divide work into at most ten batches, yield their sizes, and print a line after each."""
    start, done = time.monotonic(), 0
    for tenth in range(1, 11):
        if batch := total * tenth // 10 - done:
            yield batch
            done += batch
            left = (time.monotonic() - start) * (total - done) / done
            print(f"{label}: {done / total:4.0%}, {left:.0f} s left", flush=True)


def save_table(path: Path, columns: dict[str, Array]) -> None:
    """Write columns as CSV, under their names."""
    np.savetxt(path, np.column_stack(list(columns.values())), "%.9g", ",", header=",".join(columns), comments="")
