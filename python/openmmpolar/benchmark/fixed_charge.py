"""The same structure with Amber's fixed charges, which shows what polarization costs."""

from __future__ import annotations

import openmm
from openmm import app, unit

from . import systems
from .cases import BenchmarkError, Case

#: "mts" is integrated like AMOEBA, flexible and with two time steps. "constrained" is as Amber is usually run.
VARIANTS = ("mts", "constrained")


def create_context(case: Case, variant: str) -> openmm.Context:
    """A Context with Amber99SB and TIP3P, and PME with a cutoff of 0.9 nm."""
    topology, _ = systems.load_structure(case)
    if systems.tiles_of(case) != (1, 1, 1) or case.nocutoff or topology.getPeriodicBoxVectors() is None:
        raise BenchmarkError("fixed-charge needs a periodic structure that is not tiled")
    constrained = variant == "constrained"
    system = app.ForceField("amber99sb.xml", "tip3p.xml").createSystem(
        topology,
        nonbondedMethod=app.PME,
        nonbondedCutoff=0.9 * unit.nanometer,
        constraints=app.HBonds if constrained else None,
        rigidWater=constrained,
    )
    for force in system.getForces():
        if isinstance(force, openmm.NonbondedForce):
            force.setForceGroup(systems.SLOW_GROUP)
    if constrained:
        integrator = openmm.LangevinMiddleIntegrator(systems.TEMPERATURE, 1.0, systems.STEP_SIZE)
    else:
        integrator = systems.create_integrator()
    return systems.create_context(system, integrator, case)
