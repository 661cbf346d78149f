"""The script that wrote data/forces, data/runs and data/interface.json, with release 0.1.0 (commit 2c9f3e0).

    PYTHONPATH=.:tests:examples python tests/released/write_files.py

The files stand for those that users have, so the script refuses to write over them.
"""

import inspect
import json
import os
import pickle
import subprocess
import sys

import openmm

import openmmpolar
from openmmpolar import BufferedVdwForce
from released import interface
from released.stored_files import DATA, SCRIPT, SUPERVISOR_OPTIONS, as_json
from support import amoeba, features
from support.cases import Run, find
from support.features import Force
from support.targets import REFERENCE

MULTIPOLE_SETTINGS = {
    "Name": "multipoles & <more>",
    "EwaldErrorTolerance": 3e-4,
    "MutualInducedMaxIterations": 77,
    "ExtrapolationCoefficients": [0.1, -0.2, 1.1],
    "UseDipolePredictor": False,
}
VDW_SETTINGS = {
    "Name": "repulsion and dispersion",
    "PotentialFunction": BufferedVdwForce.LennardJones,
    "SigmaCombiningRule": "GEOMETRIC",
    "EpsilonCombiningRule": "W-H",
    "UseDispersionCorrection": False,
    "SoftcorePower": 3,
    "SoftcoreAlpha": 0.45,
}


def write_json(path, entries):
    """Write one entry on each line."""
    lines = ",\n".join(f"{json.dumps(key)}: {json.dumps(value)}" for key, value in entries.items())
    with path.open("x", encoding="utf-8") as file:
        file.write(f"{{\n{lines}\n}}\n")


def answers_of(force):
    """The arguments and the answer of each call of a getter that needs no Context."""
    counts = {
        "getMultipoleParameters getCovalentMaps getTholeType": "getNumMultipoles",
        "getTholePairParameters": "getNumTholePairs",
        "getGlobalParameterName getGlobalParameterDefaultValue": "getNumGlobalParameters",
        "getEnergyParameterDerivativeName": "getNumEnergyParameterDerivatives",
        "getParticleScalingParameters": "getNumParticleScalings",
        "getParticleParameters getParticleExclusions": "getNumParticles",
        "getParticleTypeParameters": "getNumParticleTypes",
        "getTypePairParameters": "getNumTypePairs",
    }
    getters = {name: getattr(force, name) for name in dir(force) if name.startswith("get")}
    calls = {name: [[]] for name, getter in getters.items() if not inspect.signature(getter).parameters}
    calls["getScaleFactors"] = [[kind] for kind in features.SCALE_FACTORS]
    for names, count in counts.items():
        calls |= {name: [[i] for i in range(getters[count]())] for name in names.split() if name in getters}
    return {name: [[a, as_json(getters[name](*a))] for a in calls[name]] for name in getters if name in calls}


def write_forces(directory):
    """A System with every feature, whose settings are not the defaults."""
    directory.mkdir()
    system = features.full_system(features.molecules("PME", "Extrapolated"), 3e-7)
    answers = {}
    for force_class, settings in ((Force, MULTIPOLE_SETTINGS), (BufferedVdwForce, VDW_SETTINGS)):
        force = find(system, force_class)
        for name, value in settings.items():
            getattr(force, f"set{name}")(value)
        (directory / f"{force_class.__name__}.pickle").write_bytes(pickle.dumps(force))
        answers |= {f"{force_class.__name__}.{name}": calls for name, calls in answers_of(force).items()}
    (directory / "System.pickle").write_bytes(pickle.dumps(system))
    (directory / "System.xml").write_text(openmm.XmlSerializer.serialize(system), encoding="utf-8")
    write_json(directory / "answers.json", answers)


def write_runs(directory):
    directory.mkdir()
    case = amoeba.droplet()
    case.vdw.setUseDispersionCorrection(False)
    system = case.accelerated(1e-7)
    force = openmmpolar.findForce(system)
    force.addGlobalParameter("ion", 1.0)
    force.addParticleScaling([18], multipoles="ion")
    run = Run(system, case.positions, REFERENCE)
    run.context.setVelocities(amoeba.thermal_velocities(system))
    for name, value in (("system", system), ("start", run.context.getState(positions=True, velocities=True))):
        (directory / f"{name}.xml").write_text(openmm.XmlSerializer.serialize(value), encoding="utf-8")

    def python(*arguments, status=0, **variables):
        search_path = os.pathsep.join(map(os.path.abspath, sys.path))
        environment = os.environ | variables | {"PYTHONPATH": search_path}
        assert subprocess.run([sys.executable, *arguments], cwd=directory, env=environment).returncode == status

    supervise = ("-m", "openmmpolar", "run", SCRIPT)
    python(*supervise, "finished", *SUPERVISOR_OPTIONS)
    python(*supervise, "stopped", *SUPERVISOR_OPTIONS, status=1, SCRIPT_DIES_AT="27")
    benchmark = "water:650 --platform CPU --threads 1 --equilibrate 10 --warmup 2 --blocks 3 --steps 2 --drift 0.02"
    python("-m", "openmmpolar", "benchmark", *benchmark.split(), "--json", "benchmark.json")
    python("-m", "hydration_free_energy", "--quick", "--no-analysis", "--platform", "CPU", "--output", "hydration")


def main():
    write_forces(DATA / "forces")
    write_runs(DATA / "runs")
    names = {name: interface.facts_about(name) for name in interface.public_names(openmmpolar)}
    programs = {f"python -m {name}": interface.facts_about_command_line(name) for name in interface.PROGRAMS}
    write_json(DATA / "interface.json", names | programs)


if __name__ == "__main__":
    main()
