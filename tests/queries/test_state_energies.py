"""getEnergies against one evaluation for each state."""

import numpy as np
import openmm
import pytest
from openmm import unit

import openmmpolar
from openmmpolar import BufferedVdwForce, PolarLangevinIntegrator
from support import amoeba, features, synthetic
from support.cases import MULTIPOLE_GROUP, VDW_GROUP, Run, as_array, find, plain
from support.features import VDW_LAMBDA
from support.targets import REFERENCE

ALL_GROUPS = set(range(32))
LIGAND = range(6)
SCHEDULE = [{"ele": x, "vdw": 1.0} for x in np.linspace(1, 0, 10)] + [
    {"ele": 0.0, "vdw": x, "restraint": 1 - x} for x in np.linspace(0.9, 0, 10)
]


def energies_of(run, states):
    return as_array(openmmpolar.getEnergies(run.context, states))


def one_by_one(run, states):
    current = dict(run.context.getParameters())
    energies = [run.set(current | state).energy(ALL_GROUPS) for state in states]
    run.set(current)
    return np.array(energies)


def check(run, states, tolerance):
    """The tolerance is relative to the largest energy."""
    energies, expected = energies_of(run, states), one_by_one(run, states)
    assert len(np.unique(expected.round(3))) > len(states) / 2
    assert energies == pytest.approx(expected, abs=tolerance * np.abs(expected).max())


def solvated(epsilon=1e-5, valence=True):
    """Water, of which two molecules are the ligand. A restraint that depends on a parameter holds it."""
    case = amoeba.heavy_water()
    multipoles = openmmpolar.accelerate(case.system, valence=valence)
    multipoles.setMutualInducedTargetEpsilon(epsilon)
    multipoles.addGlobalParameter("ele", 1.0)
    multipoles.addParticleScaling(LIGAND, "ele", "ele")
    vdw = find(case.system, BufferedVdwForce)
    vdw.setLambdaName("vdw")
    vdw.setAlchemicalMethod(vdw.Decouple)
    for atom in LIGAND:
        parameters = vdw.getParticleParameters(atom)
        vdw.setParticleParameters(atom, *parameters[:4], True, *parameters[5:])
    restraint = openmm.CustomCompoundBondForce(2, "restraint * 100 * distance(p1, p2)^2")
    restraint.addGlobalParameter("restraint", 0.25)
    restraint.addBond([0, 30])
    restraint.setForceGroup(5)
    case.system.addForce(restraint)
    return case


@features.variants()
def test_every_kind_of_parameter(target, method, polarization):
    run = features.start(features.molecules(method, polarization), target)
    rng = np.random.default_rng(0)
    lines = [{name: x} for name in ("a", "b", "ion", VDW_LAMBDA) for x in (0.0, 1e-9, 0.2, 0.4, 0.5, 0.9, 1.0)]
    scattered = [dict(zip(("a", "b", VDW_LAMBDA), rng.random(3), strict=True)) for _ in range(5)]
    in_other_fields = [{"Ex": field, "ion": x} for field in (0.0, 90.0) for x in (0.0, 0.3, 0.6, 0.7, 1.0)]
    check(run, [*lines, {}, *scattered, *in_other_fields, *lines[:2]], target.tolerance)


@pytest.mark.parametrize("name", ["a", "b", "ion"])
def test_most_states_on_a_line_need_no_solve(target, name):
    system = features.full_system(case := features.molecules(), 1e-5)
    run = Run(system, case.positions, target)
    states = [{name: x} for x in np.linspace(0, 1, 30)]
    energies = energies_of(run, states)
    assert run.statistics.totalSolves <= 7
    assert energies == pytest.approx(one_by_one(run, states), abs=max(1e-4, 200 * target.tolerance))


@pytest.mark.exhaustive
@pytest.mark.parametrize("valence", [True, False])
def test_a_usual_schedule(target, valence):
    case = solvated(valence=valence)
    run = Run(case.system, case.positions, target).set({"ele": 0.35, "vdw": 0.8})
    check(run, SCHEDULE, max(target.tolerance / 5, 5e-7))


@pytest.mark.parametrize("potential", ["Buffered147", "LennardJones"])
@pytest.mark.parametrize("alchemy", ["Decouple", "Annihilate"])
@pytest.mark.parametrize("boundary", ["CutoffPeriodic", "CutoffNonPeriodic", "NoCutoff"])
def test_van_der_waals_settings(potential, alchemy, boundary):
    case = synthetic.vdw_fluid(BufferedVdwForce, synthetic.TRICLINIC_BOX, count=3, use_types=True)
    force = find(case.system, BufferedVdwForce)
    force.setPotentialFunction(getattr(force, potential))
    force.setAlchemicalMethod(getattr(force, alchemy))
    force.setNonbondedMethod(getattr(force, boundary))
    force.setBufferingConstants(0.1, 0.2)
    force.setSwitchingDistance(0.5)
    force.setSoftcorePower(2)
    for first, second in ((0, 2), (5, 20), (30, 22), (7, 25)):
        force.addScaledPair(first, second, 0.3)
    positions = case.positions + np.repeat(np.random.default_rng(0).integers(-2, 3, (27, 3)), 2, 0) @ case.box
    run = Run(case.system, positions if boundary == "CutoffPeriodic" else case.positions, REFERENCE)
    check(run, [{VDW_LAMBDA: x} for x in (1.0, 0.2, 0.6, 0.0)], 1e-12)


def test_many_alchemical_sites():
    case = synthetic.vdw_fluid(BufferedVdwForce, 1.3 * synthetic.BOX, count=5)
    force = find(case.system, BufferedVdwForce)
    force.setAlchemicalMethod(force.Annihilate)
    for atom in range(240):
        parameters = force.getParticleParameters(atom)
        force.setParticleParameters(atom, *parameters[:4], True, *parameters[5:])
    check(Run(case.system, case.positions, REFERENCE), [{VDW_LAMBDA: x} for x in (1.0, 0.5, 0.7)], 1e-12)


def inside_a_cv(system):
    """Moves the nonbonded forces into a CustomCVForce."""
    outer = openmm.CustomCVForce("weight * (u1 + u2)")
    outer.addGlobalParameter("weight", 0.9)
    for index, force in reversed(list(enumerate(system.getForces()))):
        if force.getForceGroup() in (MULTIPOLE_GROUP, VDW_GROUP):
            outer.addCollectiveVariable(f"u{force.getForceGroup()}", force.__copy__())
            system.removeForce(index)
    system.addForce(outer)


def test_forces_inside_another():
    case = solvated(1e-8)
    inside_a_cv(case.system)
    check(Run(case.system, case.positions, REFERENCE), [{"ele": 0.3}, {"vdw": 0.5}, {"weight": 0.2}, {}], 1e-9)


@pytest.mark.skipif(not hasattr(openmm, "PythonForce"), reason="OpenMM 8.4 has no PythonForce")
def test_a_python_force_may_use_any_parameter():
    case = solvated(1e-8)
    zeros = np.zeros_like(case.positions)
    case.system.addForce(openmm.PythonForce(lambda state: (50 * state.getParameters()["vdw"], zeros)))
    check(Run(case.system, case.positions, REFERENCE), [{"vdw": 0.3}, {"vdw": 0.5}], 1e-9)


def test_states_without_an_energy(mixed_target):
    case = features.molecules()
    case.positions[features.ION] = case.positions[10]
    run = features.start(case, mixed_target).set({"ion": 0.0})
    states = [{"ion": 1.0}, {"ion": 0.0, VDW_LAMBDA: 1.0}, {"ion": 0.5}, {"ion": 0.0, VDW_LAMBDA: 0.0}]
    energies = energies_of(run, states)
    assert list(energies[::2]) == [np.inf, np.inf]
    assert energies[1::2] == pytest.approx(one_by_one(run, states[1::2]), rel=10 * mixed_target.tolerance)


def test_other_terms_without_an_energy():
    case = synthetic.vdw_fluid(BufferedVdwForce, count=3)
    force = find(case.system, BufferedVdwForce)
    force.setPotentialFunction(force.LennardJones)
    force.setAlchemicalMethod(force.Decouple)
    root = openmm.CustomExternalForce("sqrt(s) + log(t)")
    root.addGlobalParameter("s", 1.0)
    root.addGlobalParameter("t", 1.0)
    root.addParticle(0)
    case.system.addForce(root)
    case.positions[:2] += case.positions[30] - case.positions[0]
    run = Run(case.system, case.positions, REFERENCE).set({VDW_LAMBDA: 0.0})
    energies = energies_of(run, [{VDW_LAMBDA: 0.1}, {"s": -1.0}, {"t": 0.0}, {}])
    assert list(energies) == [np.inf, np.inf, np.inf, pytest.approx(run.energy(ALL_GROUPS))]


def test_arguments():
    case = solvated()
    run = Run(case.system, case.positions, REFERENCE)
    result = openmmpolar.getEnergies(run.context, (state for state in [run.context.getParameters(), {"ele": 1}]))
    assert result.unit == unit.kilojoule_per_mole
    assert isinstance(plain(result), np.ndarray)
    assert result[0] == result[1]
    assert energies_of(run, []).shape == (0,)
    assert energies_of(run, [{"restraint": 1 * unit.kilocalorie_per_mole}]) == energies_of(run, [{"restraint": 4.184}])
    for states in ({"ele": 1.0}, [0.5], [{"ele": "1"}], [{1: 1.0}], None):
        with pytest.raises(TypeError, match="must be"):
            openmmpolar.getEnergies(run.context, states)


@pytest.mark.parametrize(
    ("state", "message"),
    [
        ({"elec": 0.5}, "state 1: the Context has no parameter 'elec'. Use one of ele, restraint, vdw"),
        ({"restraint": np.nan}, "state 1: the parameter 'restraint' is nan"),
        ({"vdw": 1.5}, "parameter vdw is 1.5. Set it between 0 and 1"),
        ({"ele": -0.5}, "parameter 'ele' is -0.5"),
    ],
)
def test_bad_states(state, message):
    case = solvated()
    run = Run(case.system, case.positions, REFERENCE)
    with pytest.raises(openmm.OpenMMException, match=message):
        energies_of(run, [{"ele": 0.5}, state])
    assert dict(run.context.getParameters()) == {"ele": 1.0, "restraint": 0.25, "vdw": 1.0}


def test_bad_positions():
    case = solvated()
    context = REFERENCE.create_context(case.system, integrator := openmm.VerletIntegrator(0.001))
    with pytest.raises(openmm.OpenMMException, match="positions have not been set"):
        openmmpolar.getEnergies(context, [{}])
    case.positions[7] = np.nan
    context.setPositions(case.positions)
    for states in ([{}], SCHEDULE):
        with pytest.raises(openmm.OpenMMException, match="position of particle 7"):
            openmmpolar.getEnergies(context, states)
    del context, integrator


def seeded(integrator):
    integrator.setRandomNumberSeed(1)
    return integrator


def velocity_verlet():
    """It keeps the forces from the end of one step for the next."""
    integrator = openmm.CustomIntegrator(0.001)
    integrator.addUpdateContextState()
    for variable, expression in [("v", "v + dt*f/(2*m)"), ("x", "x + dt*v"), ("v", "v + dt*f/(2*m)")]:
        integrator.addComputePerDof(variable, expression)
    return integrator


def compare_trajectories(case, target, create, steps):
    threads = {"Threads": "1"} if target.platform == "CPU" else {}
    asked, alone = (Run(case.system, case.positions, target, create(), **threads).set({"ele": 0.5}) for _ in range(2))
    for count in steps:
        for run in (asked, alone):
            run.integrator.step(count)
        assert np.array_equal(asked.positions, alone.positions)
        assert np.all(np.isfinite(energies_of(asked, SCHEDULE[::3])))
        assert np.isinf(energies_of(asked, [{"ele": 40.0}]))
        with pytest.raises(openmm.OpenMMException, match="between 0 and 1"):
            energies_of(asked, [{"ele": 0.1, "vdw": 2.0}])


@pytest.mark.exhaustive
@pytest.mark.parametrize(
    "create",
    [
        pytest.param(velocity_verlet, id="custom"),
        pytest.param(lambda: openmm.VerletIntegrator(0.001), id="leapfrog", marks=pytest.mark.exhaustive),
        pytest.param(lambda: seeded(PolarLangevinIntegrator(300, 5, 0.004)), id="polar", marks=pytest.mark.exhaustive),
    ],
)
def test_trajectory_is_unchanged(mixed_target, create):
    compare_trajectories(solvated(), mixed_target, create, [3, 1, 2])


@pytest.mark.fast_only
@pytest.mark.exhaustive
def test_trajectory_is_unchanged_where_the_surrogate_is_fitted(mixed_target):
    compare_trajectories(solvated(), mixed_target, lambda: seeded(PolarLangevinIntegrator(300, 5, 0.004)), [256, 2])


@pytest.mark.cpu_only
def test_trajectory_is_unchanged_with_forces_inside_another(mixed_target):
    case = solvated()
    inside_a_cv(case.system)
    compare_trajectories(case, mixed_target, lambda: openmm.VerletIntegrator(0.001), [3, 1, 2])
