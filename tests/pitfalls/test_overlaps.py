"""An overlap has a finite energy, which free energy estimators need. Its force is an error only where it is used."""

import copy

import numpy as np
import openmm
import pytest

from openmmpolar import BufferedVdwForce, MinimizationScope
from support.cases import VDW_GROUP, Case, Run
from support.checks import assert_close
from support.features import VDW_LAMBDA
from support.oracles import parameter_slope, stock_run

OVERFLOW = r"BufferedVdwForce: overflow: the force on particle [01]\b"
INTEGRATORS = {
    "Verlet": lambda: openmm.VerletIntegrator(0.001),
    "LangevinMiddle": lambda: openmm.LangevinMiddleIntegrator(300.0, 1.0, 0.001),
    "NoseHoover": lambda: openmm.NoseHooverIntegrator(300.0, 1.0, 0.001),
    "Brownian": lambda: openmm.BrownianIntegrator(300.0, 1.0, 0.001),
    "VariableVerlet": lambda: openmm.VariableVerletIntegrator(1e-5),
    "MTS": lambda: openmm.MTSIntegrator(0.001, [(0, 1), (VDW_GROUP, 2)]),
}
APART, OVERLAP = 0.4, 0.01


def at(distance):
    return np.array([[0.0, 0.0, 0.0], [distance, 0.0, 0.0]])


def carbons(force_class=BufferedVdwForce, wrap=lambda force: force):
    system, force = openmm.System(), force_class()
    force.setAlchemicalMethod(force.Decouple)
    for i in range(2):
        force.addParticle(system.addParticle(12.0), 0.191, 0.422584, 0.0, i == 1)
    if force_class is BufferedVdwForce:
        force.addEnergyParameterDerivative(VDW_LAMBDA)
    outer = wrap(force)
    outer.setForceGroup(VDW_GROUP)
    system.addForce(outer)
    return system


def stock(distance=OVERLAP):
    return stock_run(Case(carbons(openmm.AmoebaVdwForce), at(distance)))


def in_cv_force(force):
    outer = openmm.CustomCVForce("vdw")
    outer.addCollectiveVariable("vdw", copy.deepcopy(force))
    outer.addGlobalParameter(VDW_LAMBDA, 1.0)
    outer.addEnergyParameterDerivative(VDW_LAMBDA)
    return outer


def in_atm_force(force, shift=0.0):
    """The second state has particle 1 moved along x, and the weight "weight"."""
    outer = openmm.ATMForce("u0 + weight * (u1 - u0)")
    outer.addGlobalParameter("weight", 0.0)
    outer.addForce(copy.deepcopy(force))
    for displacement in (0.0, shift):
        outer.addParticle(openmm.Vec3(displacement, 0, 0))
    return outer


def assert_overflows(call):
    with pytest.raises(openmm.OpenMMException, match=OVERFLOW):
        call()


@pytest.mark.parametrize(
    "kind", [pytest.param(k, marks=() if k == "Verlet" else pytest.mark.exhaustive) for k in INTEGRATORS]
)
def test_energy_is_given_and_forces_are_refused(target, kind):
    run, expected = Run(carbons(), at(OVERLAP), target, INTEGRATORS[kind]()), stock().energy()
    assert expected > 1e7
    assert_close(run.energy(), expected, target.tolerance)
    assert_overflows(run.evaluate)
    assert_overflows(lambda: run.context.getState(forces=True))
    assert_close(run.energy(), expected, target.tolerance, "after the error")
    assert_overflows(lambda: run.integrator.step(2))


@pytest.mark.parametrize("wrap", [lambda force: force, in_cv_force], ids=["alone", "CustomCVForce"])
def test_derivative_by_lambda_is_given(mixed_target, wrap):
    run = Run(carbons(wrap=wrap), at(OVERLAP), mixed_target)
    for value in (1.0, 0.9999):
        expected = parameter_slope(stock().set({VDW_LAMBDA: value}), VDW_LAMBDA, -2e-6)
        actual = run.set({VDW_LAMBDA: value}).derivatives()[VDW_LAMBDA]
        assert_close(actual, expected, 10 * mixed_target.tolerance, f"lambda {value}")


@pytest.mark.parametrize("wrap", [in_cv_force, pytest.param(in_atm_force, marks=pytest.mark.exhaustive)])
def test_inner_force_with_full_weight(mixed_target, wrap):
    run = Run(carbons(wrap=wrap), at(OVERLAP), mixed_target)
    assert_close(run.energy(), stock().energy(), mixed_target.tolerance)
    assert_overflows(run.evaluate)
    # An inner force learns of its weight from what the first step did.
    assert_overflows(lambda: run.integrator.step(2))


@pytest.mark.exhaustive
@pytest.mark.parametrize("kind", ["Verlet", "MTS"])
@pytest.mark.parametrize("frozen", [0, 1])
def test_inner_force_throws_the_partner_of_a_frozen_atom(mixed_target, kind, frozen):
    system = carbons(wrap=in_cv_force)
    system.setParticleMass(frozen, 0.0)
    run = Run(system, at(OVERLAP), mixed_target, INTEGRATORS[kind]())
    assert_overflows(lambda: run.integrator.step(3))


@pytest.mark.exhaustive
def test_forces_that_an_integrator_keeps_from_an_energy(mixed_target):
    leapfrog = openmm.CustomIntegrator(0.001)
    leapfrog.addComputePerDof("v", "v + dt*f/m")
    leapfrog.addComputePerDof("x", "x + dt*v")
    leapfrog.setKineticEnergyExpression("m*(v + 0.5*dt*f/m)^2/2")
    run = Run(carbons(), at(OVERLAP), mixed_target, leapfrog)
    run.context.getState(energy=True)
    assert_overflows(lambda: leapfrog.step(3))


@pytest.mark.exhaustive
@pytest.mark.parametrize("kind", ["Verlet", "MTS"])
def test_new_positions_after_an_overlap_are_no_explosion(mixed_target, kind):
    run = Run(carbons(wrap=in_cv_force), at(OVERLAP), mixed_target, INTEGRATORS[kind]())
    run.context.setTime(0.3)
    run.context.getState(energy=True)
    run.context.setTime(0.1 + 0.2)
    run.move(at(APART) + 50.3).integrator.step(3)
    assert_close(run.positions, at(APART) + 50.3, 1e-4)


def test_the_minimizer_sees_the_wall(target):
    with MinimizationScope():
        assert_close(Run(carbons(), at(OVERLAP), target).energy(), stock().energy(), target.tolerance)


def test_derivative_of_coincident_sites_can_be_queried(mixed_target):
    system = carbons()
    run = Run(system, at(5e-4), mixed_target)
    slope = system.getForce(0).getEnergyParameterDerivative(run.context, VDW_LAMBDA)._value
    # At lambda = 1 the buffer has no slope, which leaves that of lambda^5.
    assert_close(slope, 5 * stock(5e-4).energy(), 10 * mixed_target.tolerance)


def test_displaced_state_without_weight_may_overlap(mixed_target):
    run = Run(carbons(wrap=lambda force: in_atm_force(force, OVERLAP - APART)), at(APART), mixed_target)
    alone = stock_run(Case(carbons(openmm.AmoebaVdwForce), at(APART)))
    for each in (run, alone):
        each.integrator.step(20)
    assert_close(run.velocities, alone.velocities, 10 * mixed_target.tolerance, "velocities")
    assert_close(run.evaluate().forces, alone.evaluate().forces, 10 * mixed_target.tolerance, "forces")
    # The displaced distance is a difference of two large ones, and the wall is steep.
    run.move(at(APART)).set({"weight": 1.0})
    assert_close(run.energy(), stock().energy(), 10 * mixed_target.tolerance, "displaced energy")
    assert_overflows(run.evaluate)
