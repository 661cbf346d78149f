"""The user's script of the stored supervisor runs: a droplet of brine under leapfrog dynamics.

SCRIPT_PLATFORM names the platform. With SCRIPT_DIES_AT, the process exits at that step of the second stage.
"""

import os
from pathlib import Path

import openmm
from openmm import app

INPUTS = Path(__file__).parent / "data" / "runs"


class Notebook:
    """Writes the integrator's own count of steps, and changes a Context parameter that a restart must bring back."""

    def __init__(self, stage):
        self.stage, self.file = stage.name, stage.open("counts.txt")

    def describeNextReport(self, simulation):
        return {"steps": 1, "periodic": False, "include": []}

    def report(self, simulation, state):
        print(
            simulation.currentStep, simulation.integrator.getGlobalVariableByName("count"), file=self.file, flush=True
        )
        if self.stage == "second" and simulation.currentStep == 5:
            simulation.context.setParameter("ion", 0.5)
        if self.stage == "second" and str(simulation.currentStep) == os.environ.get("SCRIPT_DIES_AT"):
            os._exit(3)


def createSimulation(stage):
    system = openmm.XmlSerializer.deserialize((INPUTS / "system.xml").read_text(encoding="utf-8"))
    topology = app.Topology()
    topology.setPeriodicBoxVectors(system.getDefaultPeriodicBoxVectors())
    residue = topology.addResidue("X", topology.addChain())
    for _ in range(system.getNumParticles()):
        topology.addAtom("X", None, residue)
    integrator = openmm.CustomIntegrator(0.0005)
    integrator.addGlobalVariable("count", 0)
    integrator.addComputePerDof("v", "v + dt*f/m")
    integrator.addComputePerDof("x", "x + dt*v")
    integrator.addComputeGlobal("count", "count + 1")
    platform = openmm.Platform.getPlatformByName(os.environ.get("SCRIPT_PLATFORM", "Reference"))
    simulation = app.Simulation(topology, system, integrator, platform)
    simulation.reporters.append(Notebook(stage))
    return simulation


def prepare(simulation):
    simulation.loadState(str(INPUTS / "start.xml"))
