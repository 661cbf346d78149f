"""A user's script with three polarizable dumbbells. mishaps.json beside it says what goes wrong in which process."""

import json
import os
import signal
import sys
import threading
import time
from pathlib import Path

import openmm
from openmm import app

import openmmpolar

BOX = 2.0
ATOMS = 6


def build(stage_name, platform="Reference"):
    system, topology = openmm.System(), app.Topology()
    system.setDefaultPeriodicBoxVectors((BOX, 0, 0), (0, BOX, 0), (0, 0, BOX))
    topology.setUnitCellDimensions((BOX, BOX, BOX))
    multipoles, bonds = openmm.AmoebaMultipoleForce(), openmm.HarmonicBondForce()
    residue = topology.addResidue("X", topology.addChain())
    for atom in range(ATOMS):
        system.addParticle(12.0)
        topology.addAtom("C", app.element.carbon, residue)
        multipoles.addMultipole(
            0.1 * (-1) ** atom, [0] * 3, [0] * 9, multipoles.NoAxisType, -1, -1, -1, 0.39, 0.3, 1e-3
        )
        multipoles.setCovalentMap(atom, multipoles.Covalent12, [atom ^ 1])
        if atom % 2:
            bonds.addBond(atom - 1, atom, 0.15, 2e4 if stage_name == "second" else 1e4)
    bonds.setUsesPeriodicBoundaryConditions(True)
    system.addForce(multipoles)
    system.addForce(bonds)
    if stage_name == "npt":
        system.addForce(openmm.MonteCarloBarostat(100, 300, 5))
    # Without the predictor, a restart gives the same bits.
    openmmpolar.accelerate(system).setUseDipolePredictor(False)
    adjust(system, stage_name)
    return app.Simulation(topology, system, create_integrator(), openmm.Platform.getPlatformByName(platform))


def create_integrator():
    integrator = openmm.LangevinMiddleIntegrator(300, 5, 0.001)
    integrator.setRandomNumberSeed(7)
    return integrator


def adjust(system, stage_name):
    """A test may redefine this, like any function here."""


def finish(simulation, stage):
    """A test may redefine this, to do more in createSimulation()."""


def prepare(simulation):
    simulation.context.setPositions([(0.15 * (atom % 2), 0.6 * (atom // 2), 0) for atom in range(ATOMS)])
    simulation.context.setVelocitiesToTemperature(300, 3)


class EveryStep:
    def __init__(self, action):
        self.action = action

    def describeNextReport(self, simulation):
        return {"steps": 1, "periodic": False, "include": []}

    def report(self, simulation, state):
        self.action(simulation)


def strike(mishap, simulation):
    kind = mishap["kind"]
    if kind == "signal":
        threading.Timer(mishap.get("delay", 0), os.kill, (os.getpid(), mishap["signal"])).start()
    elif kind == "stop supervisor":
        os.kill(os.getppid(), mishap["signal"])
    elif kind == "hang":
        Path(__file__).with_name("hanging").touch()
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        time.sleep(600)
    elif kind == "raise":
        raise openmm.OpenMMException(mishap["text"])
    elif kind == "overlap":
        simulation.context.setPositions([(0, 0, 0)] * ATOMS)
    elif kind == "nan":
        simulation.context.setVelocities([(float("nan"), 0, 0)] * ATOMS)
    elif kind == "exit":
        os._exit(3)


def createSimulation(stage):
    mishaps = json.loads(Path(__file__).with_name("mishaps.json").read_text())
    mishap = mishaps[stage.restarts] if stage.restarts < len(mishaps) else {"kind": None}
    time.sleep(mishap.get("slow setup", 0))
    if mishap["kind"] == "sys.exit":
        sys.exit(0)
    simulation = build(stage.name, mishap.get("platform", "Reference"))
    if mishap["kind"] == "own dcd":
        simulation.reporters.append(app.DCDReporter(str(Path(__file__).with_name("own.dcd")), 1))
    steps = stage.open("steps.txt")
    struck = []

    def after_step(simulation):
        print(simulation.currentStep, file=steps)
        if not struck and stage.name == mishap.get("stage", stage.name):
            if simulation.currentStep >= mishap.get("step", 1):
                struck.append(True)
                strike(mishap, simulation)
        elif struck and mishap["kind"] in ("signal", "stop supervisor"):
            # However slow the machine is, the signal arrives before the stage ends.
            time.sleep(mishap.get("pace", 0.1))

    finish(simulation, stage)
    simulation.reporters.append(EveryStep(after_step))
    return simulation
