"""Tells whether the installation works, and on which devices: ``python -m openmmpolar check``."""

from __future__ import annotations

import argparse
import multiprocessing
import sys
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import openmm

import openmmpolar

from ._core.load_failures import describe_load_failures
from ._core.platforms import devices_of
from ._util.arrays import Array, relative_error
from .benchmark import cases, systems
from .platforms import GPU_PLATFORMS, all_platforms, has_kernels, precisions_of

#: These limits repeat MaxParticles and MaxGridPoints of the C++ library.
MAX_PARTICLES, MAX_GRID_POINTS = 2**24, 2**28
#: The relative error of the forces must stay within these tolerances.
TOLERANCES = {"single": 1e-4, "mixed": 1e-4, "double": 1e-6}
_MULTIPOLE_GROUP, _VDW_GROUP = systems.SLOW_GROUP, systems.SLOW_GROUP + 1


@dataclass(frozen=True)
class _Sample:
    """A small periodic water box with OpenMM's own forces."""

    xml: str
    positions: Array

    @classmethod
    def build(cls) -> _Sample:
        system, positions = systems.build_system(cases.Case(atoms=cases.MIN_WATER_ATOMS))
        systems.remove_forces(system, lambda force: force.getForceGroup() != systems.SLOW_GROUP)
        for force in system.getForces():
            if isinstance(force, openmm.AmoebaVdwForce):
                force.setForceGroup(_VDW_GROUP)
                systems.put_sites_on_atoms(force)
        multipoles = systems.stock_multipoles(system)
        # No platform rounds this grid up.
        multipoles.setPMEParameters(3.6, 20, 20, 20)
        multipoles.setMutualInducedTargetEpsilon(1e-6)
        return cls(openmm.XmlSerializer.serialize(system), positions)

    def evaluate(self, platform: str, properties: dict[str, str], stock: bool = False) -> tuple[list[Array], str]:
        """The forces of multipoles and of van der Waals, and a description of the device."""
        system = openmm.XmlSerializer.deserialize(self.xml)
        if stock or _precision(platform, properties) == "double":
            systems.stock_multipoles(system).setMutualInducedTargetEpsilon(1e-8)
        if not stock:
            openmmpolar.accelerate(system)
        chosen = openmm.Platform.getPlatformByName(platform)
        context = openmm.Context(system, openmm.VerletIntegrator(0.001), chosen, properties)
        context.setPositions(self.positions)
        states = [context.getState(forces=True, groups={group}) for group in (_MULTIPOLE_GROUP, _VDW_GROUP)]
        forces = [state.getForces(asNumpy=True).value_in_unit_system(openmm.unit.md_unit_system) for state in states]
        return forces, "" if stock else _describe(openmmpolar.getDeviceReport(context))


def _precision(platform: str, properties: dict[str, str]) -> str:
    return properties.get("Precision", precisions_of(platform)[-1])


def _describe(report: openmmpolar.DeviceReport) -> str:
    if not report.deviceName:
        return str(report.compilerVersion)
    return f"{report.totalMemory / 2**30:.1f} GiB, driver {report.driverVersion}, compiler {report.compilerVersion}"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Adds the arguments of ``python -m openmmpolar check``."""
    names = [platform.getName() for platform in all_platforms()]
    parser.add_argument(
        "--platform", action="append", choices=names, help="compare forces on this platform only; may be repeated"
    )


def main(args: argparse.Namespace) -> int:
    """Returns 1 if a device gives wrong forces or fails, or a platform that was asked for cannot be used."""
    _print_installation()
    for line in describe_load_failures(openmm.Platform.getPluginLoadFailures()):
        print(line)
    for name, reason in openmmpolar.pluginLoadFailures.items():
        print(f"The plugin cannot use {name}. {reason}")
    if "Reference" in openmmpolar.pluginLoadFailures:
        return 1

    sample = _Sample.build()
    expected, _ = sample.evaluate("Reference", {}, stock=True)
    print(
        f"\nRelative errors of the forces on {len(sample.positions)} atoms of water, against OpenMM's own on Reference:"
    )
    passed = [
        _check_platform(platform, sample, expected, required=bool(args.platform))
        for platform in all_platforms()
        if not args.platform or platform.getName() in args.platform
    ]
    print("\nAll is well." if all(passed) else "\nSome checks FAILED.")
    return int(not all(passed))


def _print_installation() -> None:
    print(f"openmm-polar {openmmpolar.__version__} in {Path(openmmpolar.__file__).parent}")
    print(f"OpenMM {openmm.version.short_version} in {openmm.version.openmm_library_path}")
    print(f"Python {sys.version.split()[0]}, NumPy {np.__version__}")
    print("Platforms: " + ", ".join(platform.getName() for platform in all_platforms()))
    print(f"Limits: {MAX_PARTICLES:,} atoms, {MAX_GRID_POINTS:,} PME grid points, and the device's memory\n")


def _check_platform(platform: openmm.Platform, sample: _Sample, expected: list[Array], required: bool) -> bool:
    name = platform.getName()
    try:
        devices = devices_of(platform, {}) if has_kernels(platform) else []
    except openmm.OpenMMException as error:
        print(f"{name}: {error}")
        devices = []
    if not devices:
        print(f"{name}: no device that the plugin can use")
        return not required
    passed = []
    for device in devices:
        print(", ".join([name, *(f"{key} {value}" for key, value in device.items())]))
        variants = [device]
        if name in GPU_PLATFORMS:
            variants = [{**device, "Precision": precision} for precision in precisions_of(name)]
        for properties in variants:
            if name in GPU_PLATFORMS and not _supports(platform, properties):
                print(f"  {properties['Precision']:6}  not supported by this device")
            else:
                passed.append(_check_device(name, properties, sample, expected))
    return all(passed)


def _supports(platform: openmm.Platform, properties: dict[str, str]) -> bool:
    try:
        devices = devices_of(platform, {"Precision": properties["Precision"]})
    except openmm.OpenMMException:
        return False
    return any(device.items() <= properties.items() for device in devices)


def _check_device(platform: str, properties: dict[str, str], sample: _Sample, expected: list[Array]) -> bool:
    precision = _precision(platform, properties)
    try:
        # A faulty driver takes down only this process.
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
            forces, description = process.submit(sample.evaluate, platform, properties).result()
    except (openmm.OpenMMException, BrokenProcessPool) as error:
        print(f"  {precision:6}  FAILED: {error}", flush=True)
        return False
    multipoles, vdw = map(relative_error, forces, expected)
    passed = multipoles <= TOLERANCES[precision] and vdw <= TOLERANCES[precision]
    verdict = "ok" if passed else f"FAILED: the limit is {TOLERANCES[precision]:.0e}"
    line = f"  {precision:6}  multipoles {multipoles:.1e}  van der Waals {vdw:.1e}  {verdict}  {description}"
    print(line.rstrip(), flush=True)
    return passed
