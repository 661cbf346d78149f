"""A System that is large enough for every stage to be shared among threads."""

import functools

import numpy as np
import openmm

import openmmpolar
from openmmpolar.benchmark import tiling
from openmmpolar.benchmark.frames import Frame
from support import amoeba
from support.cases import Run, Stock, find

TILES = (2, 2, 1)


@functools.cache
def _tiled(polarization):
    case = amoeba.water().using("PME", polarization)
    frame = tiling.tile_frame(Frame(case.positions, amoeba.thermal_velocities(case.system), case.box), TILES)
    case.multipoles.setPMEParameters(5.0, 30, 28, 15)
    tiling.tile_system(case.system, TILES)
    case.system.setDefaultPeriodicBoxVectors(*frame.box)
    case.positions = frame.positions + np.random.default_rng(0).normal(0, 0.002, frame.positions.shape)
    # Some hydrogens leave their polarization groups, so that the two sets of dipoles differ.
    for oxygen in range(0, len(case.positions), 12):
        for atom, group in enumerate([[0, 1], [0, 1], [2]]):
            case.multipoles.setCovalentMap(oxygen + atom, Stock.PolarizationCovalent11, [oxygen + i for i in group])
    return case


def crowd(polarization="Mutual"):
    """256 flexible waters."""
    return _tiled(polarization).copy()


def start(case, target, predictor=True, integrator=None, **properties):
    """Run the plugin with thermal velocities and a parameter that scales some molecules."""
    system = case.accelerated(target.epsilon)
    force = find(system, openmmpolar.PolarizableMultipoleForce)
    force.setUseDipolePredictor(predictor)
    force.addGlobalParameter("scale", 0.8)
    force.addEnergyParameterDerivative("scale")
    force.addParticleScaling(range(0, len(case.positions), 5), multipoles="scale", polarizability="scale")
    run = Run(system, case.positions, target, integrator or openmm.VerletIntegrator(0.0005), **properties)
    run.context.setVelocities(amoeba.thermal_velocities(system))
    return run
