"""A device takes several steps without a wait. That must change neither the trajectory nor any error."""

import dynamics_cases as cases
import numpy as np
import openmm
import pytest
from dynamics_cases import FS, langevin

import openmmpolar
from support import amoeba, synthetic
from support.cases import Run, plain
from support.synthetic import site

pytestmark = pytest.mark.devices_only


def water(case, *forces):
    openmmpolar.accelerate(case.system, valence=True).setMutualInducedTargetEpsilon(1e-5)
    for force in forces:
        case.system.addForce(force)
    return case


def barostat():
    force = openmm.MonteCarloBarostat(1.0, 300.0, 11)
    force.setRandomNumberSeed(7)
    return force


def state_of(run):
    statistics = run.statistics
    return {
        "motion": cases.motion(run),
        "box": run.box,
        "clock": (plain(run.context.getTime()), run.context.getStepCount()),
        "solver": (statistics.totalSolves, statistics.totalIterations, plain(statistics.residual)),
    }


def take(steps, at_once, start):
    """A call for one step always waits. Returns the Run, and the message of any error."""
    run = start()
    try:
        for _ in range(steps // at_once):
            run.integrator.step(at_once)
    except openmm.OpenMMException as error:
        return run, str(error)
    return run, None


@pytest.mark.parametrize(
    ("build", "step", "steps"),
    [
        pytest.param(
            lambda: water(amoeba.water(), openmm.CMMotionRemover()), 2 * FS, 280, marks=pytest.mark.exhaustive
        ),
        (lambda: water(amoeba.water(), barostat()), 2 * FS, 60),
        (lambda: water(amoeba.heavy_water()), 8 * FS, 30),
        pytest.param(lambda: cases.droplet("NoCutoff", hydrogen_mass=3.0), 8 * FS, 30, marks=pytest.mark.exhaustive),
    ],
    ids=["past-a-reordering", "barostat", "middle-steps", "vacuum"],
)
def test_the_bits_do_not_depend_on_the_steps_in_a_call(mixed_target, build, step, steps):
    def start():
        case = build()
        run = Run(case.system, case.positions, mixed_target, langevin(step, friction=5.0))
        run.context.setVelocities(cases.thermal_velocities(case.system))
        return run

    (together, error), (singly, _) = (take(steps, at_once, start) for at_once in (steps, 1))
    assert error is None
    np.testing.assert_equal(state_of(together), state_of(singly))
    # The last solve of a flight serves a query too.
    assert np.array_equal(together.query("getInducedDipoles"), singly.query("getInducedDipoles"))
    assert together.statistics.totalSolves == singly.statistics.totalSolves


def start_shot(target, method, miss, *forces):
    """A heavy ion passes another at this distance in step 24. Far away, a third polarizes a site."""
    sites = [site(0.01), site(0.01), site(1.0), site(0.0, 0.001)]
    positions = [[0.0, 0.0, 0.0], [-0.72, miss, 0.0], [0.0, 0.0, 0.9], [0.3, 0.0, 0.9]]
    system = synthetic.from_sites(sites, np.array(positions)).using(method, "Mutual").accelerated(1e-5)
    for particle in range(len(sites)):
        system.setParticleMass(particle, 1e7)
    for force in forces:
        system.addForce(force)
    run = Run(system, positions, target, langevin(FS, (1, 1)))
    run.context.setVelocities([[0, 0, 0], [30, 0, 0], [0, 0.1, 0], [0, 0, 0]])
    return run


@pytest.mark.parametrize("method", ["PME", pytest.param("NoCutoff", marks=pytest.mark.exhaustive)])
def test_a_step_that_needs_the_host_is_repeated_in_its_place(mixed_target, method):
    """Within 0.05 nm, the host waits to see whether the forces overflow."""
    runs = [
        take(50, at_once, lambda: start_shot(mixed_target, method, 0.045, openmm.CMMotionRemover()))
        for at_once in (50, 1)
    ]
    assert [error for _, error in runs] == [None, None]
    np.testing.assert_equal(*(state_of(run) for run, _ in runs))


@pytest.mark.parametrize("method", ["PME", "NoCutoff"])
def test_an_error_comes_at_its_own_step(mixed_target, method):
    (together, error), (singly, expected) = (
        take(50, n, lambda: start_shot(mixed_target, method, 0.0)) for n in (50, 1)
    )
    assert "particle 0 and particle 1 coincide" in error
    assert error == expected
    assert together.context.getStepCount() == singly.context.getStepCount() in (23, 24)
    assert plain(together.context.getTime()) == plain(singly.context.getTime())
    np.testing.assert_array_equal(cases.motion(together), cases.motion(singly))
