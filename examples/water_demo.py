"""Simulates a box of AMOEBA water for about a minute, on the best platform present, and reports the speed."""

import argparse
import time
from collections.abc import Mapping

import openmm
from openmm import app, unit

import openmmpolar

TEMPERATURE = 300 * unit.kelvin
TIME_STEP = 2 * unit.femtosecond
GAS_CONSTANT = unit.MOLAR_GAS_CONSTANT_R
# Box edges in nm. The smallest is just over twice the van der Waals cutoff.
GPU_BOX, CPU_BOX = 4.0, 1.9
NUM_REPORTS = 10


def choose_platform(name: str | None) -> tuple[openmm.Platform, dict[str, str]]:
    """Return the named platform, or else the fastest one that has a device, and the properties of its first device."""
    platforms = [openmm.Platform.getPlatform(index) for index in range(openmm.Platform.getNumPlatforms())]
    for platform in sorted(platforms, key=lambda platform: -platform.getSpeed()):
        if name not in (None, platform.getName()) or platform.getName() in openmmpolar.pluginLoadFailures:
            continue
        precision = {"Precision": "mixed"} if "Precision" in platform.getPropertyNames() else {}
        try:
            devices = platform.getDevices(precision)
        except openmm.OpenMMException as error:
            print(f"Passing over {platform.getName()}: {error}")
            continue
        for device in devices:
            if platform.getName() != "OpenCL" or is_gpu(device):
                return platform, {**device, **precision}
            # OpenMM's minimizer crashes on PoCL, the usual OpenCL for CPUs.
            print(f"Passing over the OpenCL device {device['DeviceName']}: it is a CPU")
    raise SystemExit(f"No usable platform{f' is named {name}' if name else ''}. Run: python -m openmmpolar check")


def is_gpu(properties: Mapping[str, str]) -> bool:
    """Tell a GPU from a CPU by the name of the device."""
    device = dict(properties).get("DeviceName", "cpu").lower()
    return "cpu" not in device and not device.startswith("pthread")


def create_simulation(edge: float, platform: openmm.Platform, properties: dict[str, str]) -> app.Simulation:
    """Fill a cubic box, with this edge in nm, with flexible AMOEBA water."""
    water = app.Modeller(app.Topology(), [])
    water.addSolvent(app.ForceField("tip3p.xml"), boxSize=openmm.Vec3(edge, edge, edge) * unit.nanometer)
    system = app.ForceField("amoeba2018.xml").createSystem(
        water.topology,
        nonbondedMethod=app.PME,
        nonbondedCutoff=0.7 * unit.nanometer,
        vdwCutoff=0.9 * unit.nanometer,
        ewaldErrorTolerance=7.5e-4,
        polarization="mutual",
        mutualInducedTargetEpsilon=1e-5,
        rigidWater=False,
    )
    # The nonbonded forces are computed once a step, and the bonded ones twice.
    for force in system.getForces():
        if isinstance(force, openmm.AmoebaMultipoleForce | openmm.AmoebaVdwForce):
            force.setForceGroup(1)

    openmmpolar.accelerate(system)  # The only line that a script for OpenMM's own AMOEBA forces lacks.

    integrator = openmm.MTSLangevinIntegrator(TEMPERATURE, 5 / unit.picosecond, TIME_STEP, [(0, 2), (1, 1)])
    simulation = app.Simulation(water.topology, system, integrator, platform, properties)
    simulation.context.setPositions(water.positions)
    return simulation


def run_for(simulation: app.Simulation, seconds: float) -> float:
    """Take steps for about this long, and return the speed in ns/day."""
    start = time.perf_counter()
    steps, elapsed = 0, 0.0
    while steps == 0 or elapsed < seconds:
        batch = 1 + steps // 10
        simulation.step(batch)
        steps += batch
        elapsed = time.perf_counter() - start
    return steps * TIME_STEP.value_in_unit(unit.nanosecond) * 86400 / elapsed


def print_progress(simulation: app.Simulation, fraction: float, speed: float) -> None:
    """Print one row of the table."""
    state = simulation.context.getState(energy=True)
    energy = state.getPotentialEnergy().value_in_unit(unit.kilojoule_per_mole) / simulation.topology.getNumResidues()
    degrees_of_freedom = 3 * simulation.system.getNumParticles() - 3
    temperature = (2 * state.getKineticEnergy() / (degrees_of_freedom * GAS_CONSTANT)).value_in_unit(unit.kelvin)
    print(f"{fraction:8.0%} {simulation.currentStep:8d} {energy:18.2f} {temperature:8.0f} {speed:9.3f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--platform", help="CUDA, OpenCL, CPU or Reference (default: the fastest)")
    parser.add_argument("--quick", action="store_true", help="take just a few steps, in the smallest box")
    args = parser.parse_args()

    platform, properties = choose_platform(args.platform)
    on_gpu = is_gpu(properties) and not args.quick
    print(f"Platform: {platform.getName()} {properties.get('DeviceName', '')}".rstrip())
    print("Building the box and compiling kernels...", flush=True)
    simulation = create_simulation(GPU_BOX if on_gpu else CPU_BOX, platform, properties)
    print(f"Minimizing {simulation.topology.getNumResidues()} water molecules...", flush=True)
    simulation.minimizeEnergy(maxIterations=2 if args.quick else 100 if on_gpu else 20)
    simulation.context.setVelocitiesToTemperature(TEMPERATURE)
    simulation.step(1)  # The first step compiles the integrator.

    print("Progress     Step  kJ/mol a molecule    T (K)    ns/day")
    speeds = []
    for report in range(1, NUM_REPORTS + 1):
        speeds.append(run_for(simulation, 0.0 if args.quick else 3.0))
        print_progress(simulation, report / NUM_REPORTS, speeds[-1])

    statistics = openmmpolar.findForce(simulation.system).getSolverStatistics(simulation.context)
    print(f"Speed: {sum(speeds) / len(speeds):.3f} ns/day")
    print(f"Dipole solver: {statistics.totalIterations / statistics.totalSolves:.1f} iterations a solve")


if __name__ == "__main__":
    main()
