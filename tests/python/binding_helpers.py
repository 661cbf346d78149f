"""A tiny AMOEBA system, and a way to run a script in a fresh interpreter."""

import functools
import subprocess
import sys
import textwrap

import openmm
from openmm import app, unit

import openmmpolar
from support import amoeba

STOCK_CLASSES = {
    openmmpolar.PolarizableMultipoleForce: openmm.AmoebaMultipoleForce,
    openmmpolar.BufferedVdwForce: openmm.AmoebaVdwForce,
}
POSITIONS = [
    openmm.Vec3(*position)
    for position in [
        (0.0, 0.0, 0.0),
        (0.096, 0.0, 0.0),
        (-0.024, 0.093, 0.0),
        (0.29, 0.01, 0.02),
        (0.33, -0.03, 0.097),
        (0.33, -0.03, -0.056),
    ]
]


def dimer_topology():
    return amoeba.water_topology(2, 2.0)


@functools.cache
def _dimer():
    system = amoeba.force_field().createSystem(
        dimer_topology(),
        nonbondedMethod=app.PME,
        nonbondedCutoff=0.7 * unit.nanometer,
        mutualInducedTargetEpsilon=1e-8,
        rigidWater=False,
    )
    only_force(system, openmm.AmoebaMultipoleForce).setPMEParameters(4.0, 16, 16, 16)
    vdw = amoeba.with_used_types_only(only_force(system, openmm.AmoebaVdwForce))
    vdw.setCutoffDistance(0.9)
    # Water has no terms in the custom forces, and each would cost seconds in every Context.
    for index in reversed(range(system.getNumForces())):
        if isinstance(system.getForce(index), openmm.CustomCompoundBondForce | openmm.AmoebaVdwForce):
            system.removeForce(index)
    system.addForce(vdw)
    return system


def stock_dimer():
    """Two flexible waters under PME, with OpenMM's own forces."""
    return openmm.XmlSerializer.clone(_dimer())


def accelerated_dimer():
    system = stock_dimer()
    openmmpolar.accelerate(system)
    return system


def only_force(system, force_class):
    """The System's one force of a class of OpenMM's or of the plugin's."""
    (force,) = [force for force in system.getForces() if isinstance(force, force_class)]
    return force


def reference_context(system, positions=POSITIONS):
    context = openmm.Context(system, openmm.VerletIntegrator(0.0005), openmm.Platform.getPlatform("Reference"))
    context.setPositions(positions)
    return context


def energy_of(context):
    return context.getState(energy=True).getPotentialEnergy().value_in_unit(unit.kilojoule_per_mole)


def run_script(*parts, **options):
    source = "\n".join(textwrap.dedent(part) for part in parts)
    return subprocess.run([sys.executable, "-c", source], capture_output=True, text=True, timeout=300, **options)
