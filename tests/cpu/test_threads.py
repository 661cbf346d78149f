"""What sharing the work among threads must not change."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import openmm
import pytest
from crowd import crowd, start

import openmmpolar
from support.cases import MULTIPOLE_GROUP, NONBONDED, POLARIZATIONS, VDW_GROUP, Run, as_array
from support.checks import assert_close, assert_same
from support.targets import REFERENCE

pytestmark = pytest.mark.cpu_only


def observe(run):
    result = run.evaluate(dipoles=True)
    return {
        "energy": result.energy,
        "forces": result.forces,
        "dipoles": result.induced,
        "derivative": run.derivatives()["scale"],
        "virial": run.query("getVirial"),
        "vdW virial": as_array(run.vdw.getVirial(run.context)),
        "system dipole": run.query("getSystemDipole"),
        "field": run.query("getElectricField", [0, 400], [1, 2]),
        "potential": run.potential([[0.1, 0.2, 0.3], [2.0, 1.0, -4.0], [1.0, 1.0, 1.0]]),
    }


@pytest.mark.parametrize("polarization", POLARIZATIONS)
def test_every_result_matches_reference(target, polarization):
    case = crowd(polarization)
    expected = observe(start(case, REFERENCE))
    for name, value in observe(start(case, target, Threads="3")).items():
        assert_close(value, expected[name], target.tolerance, name)


@pytest.mark.parametrize(("method", "polarization"), [("PME", "Mutual"), ("NoCutoff", "Extrapolated")])
def test_any_number_of_threads_gives_the_same_bits(target, method, polarization):
    # Without the valence forces, some of which OpenMM sums in an order that depends on the threads.
    case = crowd(polarization).using(method, polarization).keeping(NONBONDED)

    def simulate(threads):
        run = start(case, target, integrator=openmm.VerletIntegrator(0.0001), Threads=str(threads))
        run.integrator.step(8)
        return observe(run)

    with ThreadPoolExecutor() as contexts:  # at once, so that the threads are interrupted at random
        expected, *others = contexts.map(simulate, [1, 2, 2, 7])
    for actual in others:
        np.testing.assert_equal(actual, expected)


@pytest.mark.parametrize("rigid", [False, True])
def test_the_integrator_leaves_the_threads_to_openmm_for_constraints(target, rigid):
    case = crowd("Direct")
    openmmpolar.accelerate(case.system, valence=True)
    for oxygen in range(0, len(case.positions) if rigid else 0, 3):
        for first, second, length in ((0, 1, 0.0957), (0, 2, 0.0957), (1, 2, 0.1514)):
            case.system.addConstraint(oxygen + first, oxygen + second, length)

    def simulate(threads):
        integrator = openmmpolar.PolarLangevinIntegrator(300, 1, 0.002)
        integrator.setRandomNumberSeed(1)
        run = Run(case.system, case.positions, target, integrator, Threads=str(threads))
        integrator.step(2)
        return run.positions

    np.testing.assert_equal(simulate(3), simulate(1))


@pytest.mark.parametrize("group", [MULTIPOLE_GROUP, VDW_GROUP])
def test_an_error_in_any_thread_reaches_the_caller(target, group):
    case = crowd()
    runs = [start(case, target, predictor=False, Threads=threads) for threads in ("1", "4")]
    expected = runs[0].evaluate({group})
    for molecules in ([(0, 1)], [(254, 255)], [(3, 77), (130, 131), (200, 250)]):
        clash = case.positions.copy()
        for first, second in molecules:
            clash[3 * second : 3 * second + 3] = clash[3 * first : 3 * first + 3]
        messages = []
        for run in runs:
            with pytest.raises(openmm.OpenMMException, match="particles") as error:
                run.move(clash).evaluate({group})
            messages.append(str(error.value))
            assert_same(run.move(case.positions).evaluate({group}), expected, 0.0)
        assert messages[0] == messages[1]


def test_the_profile_has_the_stages_of_both_forces(target):
    run = start(crowd(), target)
    run.integrator.step(1)
    before = run.statistics.totalIterations
    openmmpolar.setKernelProfiling(run.context, True)
    run.integrator.step(3)
    openmmpolar.setKernelProfiling(run.context, False)
    passes = run.statistics.totalIterations - before
    run.integrator.step(1)
    report = openmmpolar.getDeviceReport(run.context)
    launches = {stage.name: stage.launches for stage in report.kernels}
    assert (launches["vdwPairs"], launches["pairFields"] + launches["pairMutualFields"]) == (3, passes)
    assert 1000 < report.pluginMemory / len(run.positions) < 20000
