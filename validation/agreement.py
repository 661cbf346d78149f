"""Compares energies, forces and induced dipoles on each platform and precision with stock's on Reference."""

import multiprocessing
import tempfile
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from pathlib import Path

import numpy as np
import openmm
from openmm import app, unit

import openmmpolar
from openmmpolar._util.arrays import Array, relative_error
from openmmpolar.benchmark import systems
from openmmpolar.benchmark.cases import Case
from openmmpolar.check import TOLERANCES
from openmmpolar.platforms import precisions_of

from . import files
from .files import Record

FILE = "agreement.json"
STRUCTURES = ("water", "villin", "villin-nocutoff")
QUANTITIES = ("multipole_energy", "multipole_forces", "induced_dipoles", "vdw_energy", "vdw_forces")
_GROUPS = {"multipole": systems.SLOW_GROUP, "vdw": systems.SLOW_GROUP + 1}
_DATA = Path(app.__file__).parent / "data"


def passes(result: Record) -> bool:
    """Whether one entry of the file's results was computed, and is within its tolerance."""
    return "errors" in result and all(error <= TOLERANCES[result["precision"]] for error in result["errors"].values())


def compare(directory: Path, structures: Sequence[str], platforms: Sequence[str], jobs: int) -> bool:
    """Evaluates each structure on each target, so many at once, and saves each result as it comes."""
    files.require_new(directory / FILE)
    cases = [Case(platform=name, precision=precision) for name in platforms for precision in precisions_of(name)]
    results: list[Record] = []
    with ThreadPoolExecutor(jobs) as threads:
        built = {name: _build(name) for name in structures}
        reference = Case(platform="Reference", precision="double")
        oracles = {name: threads.submit(_evaluate_apart, *built[name], reference, "stock") for name in structures}
        runs = [
            (name, case, threads.submit(_evaluate_apart, *built[name], case, "plugin"))
            for case in cases
            for name in structures
        ]
        for name, case, run in runs:
            result: Record = {"structure": name, "atoms": len(built[name][1])}
            result |= {"platform": case.platform, "precision": case.precision}
            try:
                found, expected = run.result(), oracles[name].result()
                result["device"] = found["device"]
                result["errors"] = {key: relative_error(found[key], expected[key]) for key in QUANTITIES}
            except (openmm.OpenMMException, BrokenProcessPool) as error:
                result["failure"] = str(error)
            results.append(result)
            files.save(directory / FILE, {"results": results})
            outcome = result.get("failure") or f"{max(result['errors'].values()):.1e}"
            print(name, case.platform, case.precision, outcome, "ok" if passes(result) else "FAILED", flush=True)
    return all(map(passes, results))


def _build(structure: str) -> tuple[str, Array]:
    """The XML of a System with only stock's multipoles and van der Waals, and its positions (nm)."""
    with tempfile.TemporaryDirectory() as folder:
        pdb = _DATA / "tip3p.pdb" if structure == "water" else _write_villin(Path(folder) / "villin.pdb")
        system, positions = systems.build_system(Case(pdb=pdb, nocutoff=structure.endswith("nocutoff")))
    systems.remove_forces(system, lambda force: force.getForceGroup() != systems.SLOW_GROUP)
    multipoles = systems.stock_multipoles(system)
    # No platform rounds this grid up.
    multipoles.setPMEParameters(3.6, 48, 48, 48)
    multipoles.setMutualInducedMaxIterations(200)
    vdw = next(force for force in system.getForces() if isinstance(force, openmm.AmoebaVdwForce))
    vdw.setForceGroup(_GROUPS["vdw"])
    if system.usesPeriodicBoundaryConditions():
        systems.put_sites_on_atoms(vdw)
    return openmm.XmlSerializer.serialize(system), positions


def _write_villin(path: Path) -> Path:
    """The protein and the ions of OpenMM's test structure, without the water."""
    pdb = app.PDBFile(str(_DATA / "test.pdb"))
    modeller = app.Modeller(pdb.topology, pdb.positions)
    modeller.deleteWater()
    app.PDBFile.writeFile(modeller.topology, modeller.positions, str(path))
    return path


def _evaluate_apart(xml: str, positions: Array, case: Case, engine: str) -> Record:
    """Evaluates in a new process, so that compilers run side by side, and a crash loses one result."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        return process.submit(_evaluate, xml, positions, case, engine).result()


def _evaluate(xml: str, positions: Array, case: Case, engine: str) -> Record:
    system = openmm.XmlSerializer.deserialize(xml)
    force = openmmpolar.accelerate(system) if engine == "plugin" else systems.stock_multipoles(system)
    force.setMutualInducedTargetEpsilon(1e-8 if case.precision == "double" else 1e-6)
    context = systems.create_context(system, openmm.VerletIntegrator(0.001), case)
    context.setPositions(positions)
    found: Record = {"device": openmmpolar.getDeviceReport(context).deviceName}
    for name, group in _GROUPS.items():
        state = context.getState(energy=True, forces=True, groups={group})
        found[f"{name}_energy"] = np.array([state.getPotentialEnergy().value_in_unit_system(unit.md_unit_system)])
        found[f"{name}_forces"] = state.getForces(asNumpy=True).value_in_unit_system(unit.md_unit_system)
    found["induced_dipoles"] = np.array(force.getInducedDipoles(context))
    return found
