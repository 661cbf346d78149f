"""What prepare() or a reporter changes outlasts a restart and a new stage, or the run is refused."""

import json

import pytest

from openmmpolar.supervisor import SupervisorError
from supervisor import script

LAMBDA = """
    def adjust(system, stage_name):
        if stage_name != "without":
            openmmpolar.findForce(system).addGlobalParameter("lambda", 0.5 if stage_name == "other" else 1.0)

    def prepare(simulation, original=prepare):
        original(simulation)
        simulation.context.setParameter("lambda", 0.25)

    def finish(simulation, stage):
        if stage.name == "assigned":
            simulation.context.setParameter("lambda", 1.0)
"""
FAULT = {"kind": "raise", "text": "device fault", "step": 25}


@pytest.mark.parametrize(("last", "value"), [("assigned", 1.0), ("other", 0.5)])
def test_a_parameter_lasts_until_a_stage_sets_its_own(job, last, value):
    job.edit(LAMBDA)
    job.run(stages={"first": 2, "without": 2})
    stages = dict.fromkeys(["first", "without", "second", last], 2)
    job.run(stages=stages)
    assert [dict(job.final_state(stage).getParameters()).get("lambda") for stage in stages] == [0.25, None, 0.25, value]


def test_the_final_state_of_npt_loads_without_a_barostat(job):
    job.run(stages={"npt": 10})
    simulation = script.build("first")
    simulation.loadState(str(job.directory / "npt.xml"))
    assert simulation.currentStep == 10


@pytest.mark.parametrize(
    ("integrator", "thermostat"),
    [
        ("openmm.LangevinMiddleIntegrator(300, 5, 0.001)", "simulation.integrator"),
        ("openmm.NoseHooverIntegrator(300, 5, 0.001)", "simulation.integrator"),
        ("compound()", "simulation.integrator.getIntegrator(0)"),
    ],
    ids=["Langevin", "Nose-Hoover", "compound"],
)
def test_adjusted_settings_outlast_a_restart_and_each_stage_has_its_own(job, integrator, thermostat):
    job.edit(f"""
        def compound():
            integrator = openmm.CompoundIntegrator()
            integrator.addIntegrator(openmm.LangevinMiddleIntegrator(300, 5, 0.001))
            return integrator

        def create_integrator():
            return {integrator}

        def adjust(system, stage_name):
            system.addForce(openmm.MonteCarloBarostat(1, 300, 25))

        def prepare(simulation, original=prepare):
            original(simulation)
            {thermostat}.setTemperature(350)
            simulation.context.setParameter("MonteCarloTemperature", 350)
            simulation.integrator.setStepSize(0.0005)
            simulation.system.getForce(2).setFrequency(0)

        def finish(simulation, stage):
            def note(simulation):
                values = [{thermostat}.getTemperature()._value]
                values += [simulation.context.getParameter("MonteCarloTemperature")]
                values += [simulation.integrator.getStepSize()._value, simulation.system.getForce(2).getFrequency()]
                Path(__file__).with_name(stage.name).write_text(json.dumps(values))
            simulation.reporters.append(EveryStep(note))
    """)
    job.run(FAULT, stages={"first": 30, "second": 1})
    assert json.loads((job.root / "first").read_text()) == [350, 350, 0.0005, 0]
    assert json.loads((job.root / "second").read_text()) == [300, 300, 0.001, 25]


def test_an_integrators_variables_outlast_a_change_of_platform(job):
    job.edit("""
        def create_integrator():
            integrator = openmm.CustomIntegrator(0.001)
            integrator.addGlobalVariable("steps", 0)
            integrator.addPerDofVariable("each", 0)
            integrator.addComputeGlobal("steps", "steps + 1")
            integrator.addComputePerDof("each", "each + 1")
            integrator.addComputePerDof("v", "each + steps")
            return integrator
    """)
    job.run(FAULT, {"kind": None, "platform": "CPU"}, stages={"first": 30})
    assert job.final_state("first").getVelocities()[0].x == 60


@pytest.mark.parametrize(
    ("code", "message"),
    [
        (
            """
            def prepare(simulation, original=prepare):
                original(simulation)
                bonds = simulation.system.getForce(1)
                bonds.setBondParameters(0, 0, 1, 0.2, 1e4)
                bonds.updateParametersInContext(simulation.context)
            """,
            r"would be lost: the content of force 1 \(HarmonicBondForce\) is different",
        ),
        ("def create_integrator(): return openmm.RPMDIntegrator(2, 300, 1, 0.001)", "cannot run an RPMDIntegrator"),
        (
            """
            def create_integrator():
                integrator = openmm.VerletIntegrator(0.001)
                integrator.step = lambda steps: None
                return integrator
            """,
            "step count went from 0 to 0.*VerletIntegrator must count each step",
        ),
        (
            "def finish(simulation, stage): app.SimulatedTempering(simulation, [300, 310], reportInterval=1000)",
            "SimulatedTempering would lose its state",
        ),
    ],
    ids=["prepare changes a force", "RPMD", "no step count", "tempering"],
)
def test_what_cannot_last_is_refused(job, code, message):
    job.edit(code)
    with pytest.raises(SupervisorError, match=message):
        job.run(stages={"first": 2}, setupTimeout=60, maxRetries=0)


@pytest.mark.devices_only
def test_rpmd_is_refused_where_its_steps_are_counted_too(job, mixed_target):
    job.edit("""
        def build(stage_name, platform):
            system = openmm.System()
            for _ in range(ATOMS):
                system.addParticle(12.0)
            integrator = openmm.RPMDIntegrator(2, 300, 1, 0.001)
            return app.Simulation(app.Topology(), system, integrator, openmm.Platform.getPlatform(platform))
    """)
    with pytest.raises(SupervisorError, match="cannot run an RPMDIntegrator"):
        job.run({"kind": None, "platform": mixed_target.platform}, stages={"a": 2, "b": 2}, trajectoryInterval=0)
