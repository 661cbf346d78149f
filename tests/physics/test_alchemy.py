"""Scalings by global parameters, and the derivatives of the energy by them."""

import copy
import functools

import numpy as np
import openmm
import pytest

from openmmpolar import BufferedVdwForce
from support import features, synthetic
from support.cases import MULTIPOLE_GROUP, VDW_GROUP, Result, Run, plain
from support.checks import assert_close, assert_same
from support.features import FIELD, ION, LAMBDAS, VDW_LAMBDA
from support.oracles import parameter_slope, stock_result, stock_run
from support.targets import REFERENCE

NO_FIELD = dict.fromkeys(FIELD, 0.0)
STATES = {
    "between": LAMBDAS | {VDW_LAMBDA: 0.75},
    "off": dict.fromkeys(LAMBDAS, 0.0) | {VDW_LAMBDA: 0.3},
    "mixed": {"a": 1.0, "b": 0.0, "ion": 1.0, VDW_LAMBDA: 1.0},
}


@functools.cache
def numerical_derivatives(method, polarization, state):
    run = features.start(features.molecules(method, polarization), REFERENCE).set(STATES[state])
    steps = dict.fromkeys(LAMBDAS, 1e-3) | dict.fromkeys(FIELD, 10.0) | {VDW_LAMBDA: -1e-3}
    return {name: parameter_slope(run, name, step) for name, step in steps.items()}


def assert_same_derivatives(actual, expected, tolerance, what=""):
    for names in (LAMBDAS, FIELD, [VDW_LAMBDA]):
        assert_close([actual[n] for n in names], [expected[n] for n in names], tolerance, f"{what} {list(names)}")


@features.variants()
def test_derivatives_equal_finite_differences(target, method, polarization):
    run = features.start(features.molecules(method, polarization), target)
    for state, parameters in STATES.items():
        solves = run.statistics.totalSolves
        derivatives = run.set(parameters).derivatives()
        assert run.statistics.totalSolves == solves + 1
        assert_same_derivatives(
            derivatives, numerical_derivatives(method, polarization, state), target.tolerance, state
        )
    assert run.derivatives({MULTIPOLE_GROUP})[VDW_LAMBDA] == 0.0
    assert run.derivatives({VDW_GROUP})["a"] == 0.0


@features.variants()
def test_each_force_gives_its_derivatives_from_the_last_evaluation(mixed_target, method, polarization):
    run = features.start(features.molecules(method, polarization), mixed_target)
    owners = dict.fromkeys(LAMBDAS | FIELD, run.multipoles) | {VDW_LAMBDA: run.vdw}
    for state, parameters in STATES.items():
        expected = numerical_derivatives(method, polarization, state)
        for evaluate_first in (False, True):
            solves = run.set(parameters).statistics.totalSolves
            if evaluate_first:
                run.context.getState(forces=True)
            actual = {
                name: plain(force.getEnergyParameterDerivative(run.context, name)) for name, force in owners.items()
            }
            assert run.statistics.totalSolves == solves + 1
            assert_same_derivatives(actual, expected, mixed_target.tolerance, state)
    for force in (run.multipoles, run.vdw):
        with pytest.raises(
            openmm.OpenMMException, match=r"not differentiated by 'other'.*addEnergyParameterDerivative"
        ):
            force.getEnergyParameterDerivative(run.context, "other")


@pytest.mark.parametrize(
    ("method", "polarization"),
    [
        ("PME", "Mutual"),
        pytest.param("PME", "Direct", marks=pytest.mark.exhaustive),
        pytest.param("NoCutoff", "Extrapolated", marks=pytest.mark.exhaustive),
    ],
)
def test_scaling_equals_stock_scaled_by_hand(target, method, polarization):
    case = features.molecules(method, polarization, synthetic.STOCK_FRAMES)
    run, points = features.start(case, target, stock_model=True).set(NO_FIELD), [[0.8, 0.7, 0.6], [-0.7, 0.1, 0.9]]
    for state, parameters in STATES.items():
        by_hand = features.scaled_by_hand(case, parameters)
        run.set(parameters)
        stock = stock_run(by_hand)
        for query in ("getTotalDipoles", "getSystemMultipoleMoments"):
            assert_close(run.query(query), stock.query(query), target.tolerance, f"{state} {query}")
        assert_close(run.potential(points), stock.potential(points), target.tolerance, f"{state} potential")
        expected = stock_result(by_hand, dipoles=True, vdw_lambda=parameters[VDW_LAMBDA])
        assert_same(run.evaluate(dipoles=True), expected, target.tolerance, state)


@pytest.mark.exhaustive
@pytest.mark.parametrize("potential", ["Buffered147", "LennardJones"])
def test_softcore_derivative(target, potential):
    case = synthetic.vdw_fluid(BufferedVdwForce, box=synthetic.TRICLINIC_BOX)
    force = BufferedVdwForce.cast(case.system.getForce(0))
    force.setPotentialFunction(getattr(force, potential))
    force.addEnergyParameterDerivative(VDW_LAMBDA)
    run, reference = Run(case.system, case.positions, target), Run(case.system, case.positions, REFERENCE)
    assert run.derivatives()[VDW_LAMBDA] == 0.0  # there is no alchemical method yet
    for alchemy, power, value in [(force.Decouple, 5, 0.6), (force.Annihilate, 1, 0.0), (force.Annihilate, 2, 1.0)]:
        force.setAlchemicalMethod(alchemy)
        force.setSoftcorePower(power)
        expected = parameter_slope(reference.update().set({VDW_LAMBDA: value}), VDW_LAMBDA, np.sign(0.5 - value) / 1e3)
        assert_close(run.update().set({VDW_LAMBDA: value}).derivatives()[VDW_LAMBDA], expected, target.tolerance)
    force.setSoftcorePower(0)
    assert np.isfinite(run.update().set({VDW_LAMBDA: 0.0}).derivatives()[VDW_LAMBDA])


@pytest.mark.parametrize("method", ["PME", pytest.param("NoCutoff", marks=pytest.mark.exhaustive)])
def test_decoupled_atom_may_sit_on_another(mixed_target, method):
    case = features.molecules(method)
    run = features.start(case, mixed_target)
    run.integrator.step(2)  # the solver's history now has a dipole on the ion
    apart = run.set({"ion": 0.0, VDW_LAMBDA: 0.0}).move(case.positions).evaluate(dipoles=True)
    case.positions[ION] = case.positions[10]
    together = run.move(case.positions).evaluate(dipoles=True)
    assert_same(together, apart, mixed_target.tolerance)
    assert not together.induced[ION].any()
    derivatives = run.derivatives()
    expected = features.start(case, REFERENCE).set({"ion": 0.0, VDW_LAMBDA: 0.0}).derivatives()
    assert np.isfinite(list(expected.values())).all()
    assert_same_derivatives(derivatives, expected, mixed_target.tolerance)
    assert np.isfinite([*run.query("getVirial"), *run.query("getElectricField", [ION, 10])]).all()
    with pytest.raises(openmm.OpenMMException, match=f"particle 10 and particle {ION} coincide"):
        run.set({"ion": 0.1}).evaluate()


def test_parameters_may_change_every_step_and_are_in_the_checkpoint(mixed_target):
    case = features.molecules()
    run, reference = features.start(case, mixed_target), features.start(case, REFERENCE)
    reference.multipoles.setUseDipolePredictor(False)
    reference.update()
    for step, value in enumerate([1.0, 0.9, 0.8, 1e-9, 0.0, 0.5]):
        parameters = {"a": 1 - 0.1 * step, "b": value, "Ex": 50.0 * step}
        run.set(parameters).integrator.step(1)
        expected = reference.set(parameters).move(run.positions).evaluate(dipoles=True)
        assert_same(run.evaluate(dipoles=True), expected, mixed_target.tolerance, f"step {step}")
    checkpoint = run.context.createCheckpoint()
    run.set(STATES["off"] | NO_FIELD).integrator.step(1)
    run.context.loadCheckpoint(checkpoint)
    assert_close(run.query("getInducedDipoles"), expected.induced, mixed_target.tolerance)
    assert_same(run.evaluate(), expected, mixed_target.tolerance)


@pytest.mark.exhaustive
def test_integrator_gets_derivatives_without_the_energy(mixed_target):
    integrator = openmm.CustomIntegrator(0.001)
    integrator.addGlobalVariable("slope", 0.0)
    integrator.addComputeGlobal("slope", "deriv(energy, b)")
    run = features.start(features.molecules(), mixed_target, integrator)
    run.integrator.step(1)
    expected = numerical_derivatives("PME", "Mutual", "between")["b"]
    assert_close(integrator.getGlobalVariableByName("slope"), expected, mixed_target.tolerance)


def test_inside_a_custom_cv_force(mixed_target):
    case = features.molecules()
    system, outer = features.full_system(case, mixed_target.epsilon), openmm.CustomCVForce("2*multipoles + 2*vdw")
    for name in ("multipoles", "vdw"):
        outer.addCollectiveVariable(name, copy.deepcopy(system.getForce(0)))
        system.removeForce(0)
    for name in (*LAMBDAS, *FIELD, VDW_LAMBDA):
        outer.addGlobalParameter(name, (LAMBDAS | FIELD).get(name, 1.0))
        outer.addEnergyParameterDerivative(name)
    outer.setForceGroup(MULTIPOLE_GROUP)
    system.addForce(outer)
    run, reference = Run(system, case.positions, mixed_target), features.start(case, REFERENCE)
    for state in ("between", "off"):
        alone = reference.set(STATES[state]).evaluate()
        assert_same(
            run.set(STATES[state]).evaluate(), Result(2 * alone.energy, 2 * alone.forces), mixed_target.tolerance
        )
        halves = {name: value / 2 for name, value in run.derivatives().items()}
        assert_same_derivatives(halves, numerical_derivatives("PME", "Mutual", state), mixed_target.tolerance, state)


@pytest.mark.exhaustive
def test_update_adds_and_moves_scalings(mixed_target):
    case = features.molecules(frames=synthetic.STOCK_FRAMES).keeping({MULTIPOLE_GROUP})
    system = case.accelerated(mixed_target.epsilon)
    force = features.find(system, features.Force)
    features.add_controls(force, scalings=[])
    force.setExternalFieldParameters(None, None, None)
    run = Run(system, case.positions, mixed_target)
    assert_same(run.evaluate(), stock_result(case), mixed_target.tolerance, "unscaled")
    assert not any(run.derivatives().values())
    force.addParticleScaling([0], "a")
    for scaling in [((1, 2, 7), "a", "b"), ((ION,), "b", None)]:
        force.setParticleScalingParameters(0, scaling[0] * 2, *scaling[1:])  # a particle listed twice counts once
        expected = stock_result(features.scaled_by_hand(case, scalings=[scaling]), dipoles=True)
        assert_same(run.update().evaluate(dipoles=True), expected, mixed_target.tolerance, f"{scaling}")
