"""The Context's time stands still in the inner loop of an MTS integrator, but the predictor must move on."""

import openmm

from support import amoeba
from support.cases import Run
from support.checks import assert_close
from support.oracles import stock_result

INNER_STEP, SUBSTEPS = 0.0005, 8


def passes_per_solve(target, integrator, substeps):
    case = amoeba.water()
    system = case.accelerated(1e-5)
    for force in system.getForces():
        force.setForceGroup(0)
    run = Run(system, case.positions, target, integrator)
    run.context.setVelocities(amoeba.thermal_velocities(run.system))
    integrator.step(16 // substeps)
    before = run.statistics
    integrator.step(16 // substeps)
    after = run.statistics
    expected = stock_result(case, run.positions, dipoles=True).induced
    assert_close(run.query("getInducedDipoles"), expected, target.usual_tolerance)
    return (after.totalIterations - before.totalIterations) / (after.totalSolves - before.totalSolves)


def test_multipoles_cost_as_few_passes_as_under_verlet(mixed_target):
    """The outer group is empty, so both follow one smooth path. Kicks from an outer force would cost a pass more."""
    groups = [(31, 1), (0, SUBSTEPS)]
    inner = passes_per_solve(mixed_target, openmm.MTSIntegrator(SUBSTEPS * INNER_STEP, groups), SUBSTEPS)
    assert inner <= passes_per_solve(mixed_target, openmm.VerletIntegrator(INNER_STEP), 1) + 0.5
