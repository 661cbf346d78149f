"""A stage that is under way never goes on with a mixture of old and new settings."""

import json
import shutil
import zipfile

import pytest

from openmmpolar.supervisor import SupervisorError
from supervisor.harness import Job

NPT = """
    T, P, DT, K, VARIABLES, FRICTION = 300, 100, 0.001, 1.0, [], "a"

    def adjust(system, stage_name):
        system.addForce(openmm.MonteCarloBarostat(P, T, 5))
        wall = openmm.CustomExternalForce("k*x^2")
        wall.addPerParticleParameter("k")
        wall.addParticle(0, [K])
        system.addForce(wall)

    def create_integrator():
        u = openmm.unit
        integrator = openmm.MTSLangevinIntegrator(T * u.kelvin, 5 / u.picosecond, DT * u.picosecond, [(0, 1)])
        for name in VARIABLES:
            integrator.addGlobalVariable(name, 7)
        integrator.addComputePerDof("v", f"{FRICTION}*v")
        return integrator
"""
#: Each change of the script, and what the refusal says of it.
CHANGES = {
    "T = 350": "MonteCarloTemperature was 300.* and is 350.*variable kT of the integrator was 2.49.* and is 2.91",
    "P = 200": "MonteCarloPressure was 100.* and is 200",
    "DT = 0.002": r"stepSize of the integrator was 0?\.001 and is 0?\.002",
    "VARIABLES = ['extra']": "variables of the integrator was a, b, kT, x1 and is a, b, kT, extra, x1",
    "FRICTION = 'b'": "program of the integrator is different",
    "K = 2.0": r"content of force 3 \(CustomExternalForce\) is different",
}


@pytest.fixture(scope="module")
def _stopped_npt(tmp_path_factory):
    job = Job(tmp_path_factory.mktemp("npt"))
    job.edit(NPT)
    with pytest.raises(SupervisorError, match="broken off"):
        job.run({"kind": "raise", "text": "broken off", "step": 30})
    return job


@pytest.fixture
def stopped_npt(_stopped_npt, job):
    """A run that got to step 30, with a checkpoint at step 20."""
    shutil.copytree(_stopped_npt.directory, job.directory)
    return job


def assert_refused_with_reports_intact(job, message):
    before = job.outputs()
    with pytest.raises(SupervisorError, match=rf"{message}.*end the stage here, as first:20"):
        job.run(stages={"first": 40})
    assert [job.outputs()[name] for name in ("first.dcd", "first.csv")] == [before["first.dcd"], before["first.csv"]]


def rewrite_in_format_1(job):
    path = job.private / "checkpoint.zip"
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in ("context.chk", "vectors.f64")}
        fields = json.loads(archive.read("checkpoint.json"))
    old = {name: fields[name] for name in ("progress", "ended", "intervals", "marks")}
    old["snapshot"] = {name: fields["snapshot"][name] for name in ("origin", "time", "parameters")}
    with zipfile.ZipFile(path, "w") as archive:
        for name, data in {**members, "checkpoint.json": json.dumps({"version": 1, **old})}.items():
            archive.writestr(name, data)


@pytest.mark.parametrize("change", CHANGES)
def test_a_change_is_refused_by_name(stopped_npt, change):
    stopped_npt.edit(NPT, change)
    assert_refused_with_reports_intact(stopped_npt, CHANGES[change])


def test_the_remedy_of_a_new_stage_works(stopped_npt):
    stopped_npt.edit(NPT, "T = 350")
    stopped_npt.run(stages={"first": 20, "hot": 12})
    stopped_npt.assert_complete("first", 20)
    stopped_npt.assert_complete("hot", 12)
    assert stopped_npt.final_state("first").getStepCount() == 20
    assert "In hot, MonteCarloTemperature is 350. It was 300 before." in stopped_npt.log


@pytest.mark.parametrize(
    ("change", "message"),
    [
        *((change, CHANGES[change]) for change in ("T = 350", "DT = 0.002")),
        ("VARIABLES = ['extra']", "variables of the integrator is different"),
    ],
    ids=["temperature", "time step", "variables"],
)
def test_format_1_refuses_the_changes_that_it_can_show(stopped_npt, change, message):
    rewrite_in_format_1(stopped_npt)
    stopped_npt.edit(NPT, change)
    assert_refused_with_reports_intact(stopped_npt, message)


def test_format_1_resumes_with_the_same_bits(broken_off):
    rewrite_in_format_1(broken_off)
    broken_off.run()
    broken_off.assert_same_as_plain_run()


def test_format_1_resumes_with_a_barostat_and_a_custom_integrator(stopped_npt):
    rewrite_in_format_1(stopped_npt)
    stopped_npt.edit(NPT)
    stopped_npt.run(stages={"first": 40})
    stopped_npt.assert_complete("first", 40)
    assert "starts anew" not in stopped_npt.log


def test_seeds_and_the_order_of_terms_and_of_sets_are_no_change(job):
    job.edit("""
        import random

        def adjust(system, stage_name):
            bonds, typed = openmm.HarmonicBondForce(), openmm.CustomExternalForce("0*kind")
            for atom in random.sample(range(1, ATOMS), ATOMS - 1):
                bonds.addBond(0, atom, 1.0, 0.0)
            typed.addPerParticleParameter("kind")
            for atom, name in enumerate(set("abcdef")):
                typed.addParticle(atom, [ord(name)])
            thermostat = openmm.AndersenThermostat(300, 1)
            thermostat.setRandomNumberSeed(os.getpid())
            for force in (bonds, typed, thermostat):
                system.addForce(force)
    """)
    job.run({"kind": "raise", "text": "device fault", "step": 25}, stages={"first": 40})
    assert "Resuming first at step 20" in job.log


@pytest.mark.parametrize("stage", ["first", "second"])
def test_a_stage_that_kept_no_step_begins_anew(job, stage):
    bad_start = {
        "first": "def prepare(simulation): simulation.context.setPositions([(0, 0, 0)] * ATOMS)",
        "second": """
            def finish(simulation, stage):
                if stage.name == "second":
                    simulation.integrator.setStepSize(1e200)
        """,
    }
    job.edit(bad_start[stage])
    with pytest.raises(SupervisorError, match="OpenMMException"):
        job.run(**({"energyInterval": 1} if stage == "first" else {}))
    job.edit()
    job.run()
    job.assert_same_as_plain_run()


def test_a_restart_after_a_fault_does_not_prepare_again(job):
    job.edit("""
        def prepare(simulation, original=prepare):
            Path(__file__).with_name("prepared").touch(exist_ok=False)
            original(simulation)
    """)
    job.run({"kind": "raise", "text": "device fault", "step": 5}, stages={"first": 12})
    assert "Resuming first at step 0" in job.log


def test_a_failed_lengthening_leaves_the_finished_stage_as_it_was(job):
    job.run(stages={"first": 30})
    before = job.outputs()
    for mishap in ({"kind": "sys.exit"}, {"kind": "raise", "text": "broken off", "step": 37}):
        with pytest.raises(SupervisorError, match=r"SystemExit|broken off"):
            job.run(mishap, stages={"first": 60})
        assert job.outputs()["first.xml"] == before["first.xml"]
    job.run(stages={"first": 30})
    assert job.outputs() == before
