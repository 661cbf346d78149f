"""Bad global parameters, scalings, scale factors, Thole pairs and queries. Each error leaves things usable."""

import numpy as np
import openmm
import pytest

import openmmpolar
from support import features, synthetic
from support.cases import Run
from support.checks import assert_same
from support.features import ION, LAMBDAS, Force
from support.targets import REFERENCE

NAN, INF = float("nan"), float("inf")


def refuses(message):
    return pytest.raises(openmm.OpenMMException, match=message)


@pytest.mark.parametrize(
    ("method", "arguments", "message"),
    [
        ("addParticleScaling", ([0],), "names no global parameter"),
        ("setParticleScalingParameters", (0, [0], None, ""), "names no global parameter"),
        ("getParticleScalingParameters", (5,), "particle scaling index 5 is out of range"),
        ("addEnergyParameterDerivative", ("typo",), "'typo', which is not a global parameter"),
        ("getEnergyParameterDerivativeName", (-1,), "derivative index -1 is out of range"),
        ("setGlobalParameterDefaultValue", (6, 1.0), "global parameter index 6 is out of range"),
        ("setScaleFactors", (Force.DirectScale, [0, 1, 1]), "scale factors has length 3"),
        ("setScaleFactors", (5, [0, 1, 1, 1]), "scale factor type 5 is unknown"),
        ("getScaleFactors", (-1,), "scale factor type -1 is unknown"),
        ("setTholeType", (ION + 1, 0), "particle index 19 is out of range"),
        ("setTholePairParameters", (5, 0, 0, 0.1), "Thole pair index 5 is out of range"),
    ],
)
def test_setter_refuses(method, arguments, message):
    force = openmmpolar.findForce(features.full_system(features.molecules(), 1e-5))
    before = openmm.XmlSerializer.serialize(force)
    with refuses(message):
        getattr(force, method)(*arguments)
    assert openmm.XmlSerializer.serialize(force) == before


@pytest.mark.parametrize(
    ("method", "arguments", "message"),
    [
        ("addParticleScaling", ([0, 19], "a"), "particle scaling 5: the particle index 19 is out of range"),
        ("addParticleScaling", ([0], "a", "typo"), "particle scaling 5: 'typo' is not a global parameter"),
        ("setExternalFieldParameters", ("Ex", "ey", ""), "component 1: 'ey' is not a global parameter"),
        ("addGlobalParameter", ("", 1.0), "global parameter 6: the name is empty"),
        ("addGlobalParameter", ("a", 0.1), "'a' has the default values 0.7 and 0.1"),
        ("setGlobalParameterDefaultValue", (0, NAN), "default value of 'a' is nan"),
        ("setScaleFactors", (Force.MutualScale, [1, -0.5, 1, 1]), "MutualScale factor is -0.5"),
        ("setScaleFactors", (Force.PolarScale, [0, 0, INF, 1]), "PolarScale factor is inf"),
        ("setTholeType", (3, -2), "particle 3: the Thole type is -2"),
        ("addTholePair", (7, -1, 0.3), "Thole pair 5: the second type is -1"),
        ("addTholePair", (7, 7, -0.3), "Thole pair 5: the Thole parameter is -0.3"),
    ],
)
def test_context_and_update_refuse(method, arguments, message):
    case = features.molecules("NoCutoff")
    run = features.start(case, REFERENCE)
    before = run.evaluate()
    getattr(run.multipoles, method)(*arguments)
    with refuses(message):
        run.update()
    assert_same(run.evaluate(), before, 0.0)
    with refuses(message):
        Run(run.system, case.positions, REFERENCE)


def test_new_parameters_and_derivatives_need_reinitialize():
    run = features.molecules("NoCutoff").start(REFERENCE)
    with refuses("no derivative by 'a'.*AmoebaVdwLambda"):
        run.vdw.addEnergyParameterDerivative("a")
    for change in (
        lambda: run.multipoles.addGlobalParameter("a", 1.0),
        lambda: run.multipoles.addEnergyParameterDerivative("a"),
        lambda: run.vdw.addEnergyParameterDerivative(features.VDW_LAMBDA),
    ):
        change()
        with refuses(r"derivatives have changed. Call Context.reinitialize\(\)"):
            run.update()
        run.context.reinitialize(True)
    assert run.update().derivatives()[features.VDW_LAMBDA] != 0.0


def test_limits_of_thole_pairs():
    case = synthetic.from_sites([synthetic.site()] * 1024, np.zeros((1024, 3)))
    run = case.start(REFERENCE)
    for index in range(1024):
        run.multipoles.addTholePair(index, index, 0.2)
    with refuses("no particle has a type.*setTholeType"):
        run.update()
    for index in range(1023):
        run.multipoles.setTholeType(index, index)
    run.update().multipoles.setTholeType(1023, 1023)
    with refuses("join 1024 types of particles, but the limit is 1023"):
        run.update()


def test_queries_need_positions():
    system = features.full_system(features.molecules(), 1e-5)
    context = REFERENCE.create_context(system, openmm.VerletIntegrator(0.001))
    force, vdw = openmmpolar.findForce(system), features.find(system, openmmpolar.BufferedVdwForce)
    queries = [force.getEnergyComponents, force.getSystemDipole, force.getPolarizabilityTensor, force.getVirial]
    for query in (*queries, vdw.getVirial, lambda context: force.getElectricField(context, [0])):
        with refuses("positions have not been set"):
            query(context)


def test_bad_values_and_queries_in_a_context(mixed_target):
    case = features.molecules()
    case.positions[ION] = np.round(case.positions[ION] * 64) / 64  # the same point in every precision
    run = features.start(case, mixed_target)
    before = run.evaluate(dipoles=True)
    for name, value, message in [
        ("Ex", NAN, "parameter 'Ex' is nan"),
        ("a", INF, "parameter 'a' is inf"),
        ("a", 1e200, "product of the . global parameters that scale a particle overflows"),
        ("b", -0.1, "parameter 'b' is -0.1, but it scales a polarizability"),
    ]:
        run.set({name: value})
        for action in (run.evaluate, lambda: run.query("getVirial"), lambda: run.query("getPolarizabilityTensor")):
            with refuses(message):
                action()
        run.set(LAMBDAS | features.FIELD)
    with refuses("particle index 19 is out of range"):
        run.query("getElectricField", [0, ION + 1])
    with refuses("excluded source -1 is out of range"):
        run.query("getElectricField", [0], [-1])
    with refuses("point 1 of the grid.*lies on a particle"):
        run.potential([[0.8, 0.7, 0.6], case.positions[ION]])
    assert_same(run.evaluate(dipoles=True), before, mixed_target.tolerance)
