"""The device is probed before a Context or its Integrator is destroyed, however that comes about.

These tests watch the order of events. What the probe does to a faulted device is tested in tests/gpu.
"""

import re

import pytest
from binding_helpers import accelerated_dimer, energy_of, reference_context, run_script

# This installs the hooks as if Reference were a GPU platform, around a probe that reports. Each C++ object's handle
# reports its own death too.
PROLOGUE = """
    import gc, os
    os.environ["OPENMM_PLUGIN_DIR"] = os.devnull
    import openmm, openmmpolar
    from openmmpolar._core import _openmmpolar, hooks

    # These get a namespace of their own. In this module's they would keep its variables alive at exit.
    spies = {"real_probe": _openmmpolar.probeDevice, "write": os.write}
    exec("def probe(context): write(1, b'probe '); return real_probe(context)", spies)
    exec("class Witness(bytes): __del__ = lambda self: write(1, self)", spies)
    Witness, _openmmpolar.probeDevice = spies["Witness"], spies["probe"]
    hooks.GPU_PLATFORMS = ("Reference",)
    hooks.install({})

    def create():
        system = openmm.System()
        system.addParticle(1.0)
        force = openmmpolar.PolarizableMultipoleForce()
        force.addMultipole(0.0, [0] * 3, [0] * 9, force.NoAxisType, -1, -1, -1, 0.39, 0.3, 1e-3)
        system.addForce(force)
        integrator = openmm.MTSIntegrator(0.001, [(0, 1)])
        context = openmm.Context(system, integrator, openmm.Platform.getPlatform("Reference"))
        context.setPositions([(0, 0, 0)])
        context.this.witness, integrator.this.witness = Witness(b"context "), Witness(b"integrator ")
        return context, integrator

    context, integrator = create()
"""
LEAVE = "; os._exit(0)"
ENDINGS = {
    "context first": "del context, integrator" + LEAVE,
    "integrator first": "del integrator, context" + LEAVE,
    "integrator torn from its context": "del context._integrator, integrator, context" + LEAVE,
    "garbage cycle": "integrator.context = context; del context, integrator; gc.collect()" + LEAVE,
    "exit": "",
    "exit with a cycle": "integrator.context = context",
    "exit with a reference from a module": "openmm.kept = context",
    "uncaught exception": "raise RuntimeError('fault')",
}


@pytest.mark.parametrize("ending", ENDINGS)
def test_probe_comes_before_any_destructor(ending):
    result = run_script(PROLOGUE, ENDINGS[ending])
    events = result.stdout.split()
    assert events[0] == "probe"
    assert sorted(event for event in events if event != "probe") == ["context", "integrator"]
    assert "probe" not in events[events.index("context") :]
    assert "Exception ignored" not in result.stderr
    assert result.returncode == (1 if ending == "uncaught exception" else 0)


def test_only_the_dying_context_is_probed():
    script = """
        other = openmm.VerletIntegrator(0.001)
        del other
        system = context.getSystem()
        try:
            openmm.Context(system, None)
        except (TypeError, ValueError):
            pass
        outer = openmm.System()
        outer.addParticle(1.0)
        variable = openmm.CustomCVForce("x")
        variable.addCollectiveVariable("x", openmm.XmlSerializer.clone(system.getForce(0)))
        outer.addForce(variable)
        holder = openmm.Context(outer, openmm.VerletIntegrator(0.001), openmm.Platform.getPlatform("Reference"))
        inner = variable.getInnerContext(holder)
        os.write(1, b"quiet ")
        del holder
        os.write(1, b"freed ")
        del inner
        os._exit(0)
    """
    result = run_script(PROLOGUE, script)
    assert (result.returncode, result.stdout.split()) == (0, ["quiet", "probe", "freed"])
    assert "Exception ignored" not in result.stderr


def test_reinitialize_still_takes_its_argument():
    context = reference_context(accelerated_dimer())
    context.getIntegrator().step(2)
    energy = energy_of(context)
    context.reinitialize(preserveState=True)
    assert energy_of(context) == pytest.approx(energy, rel=1e-6)
    context.reinitialize()
    assert context.getStepCount() == 0


def test_reinitialize_leaves_a_context_with_a_lost_device_whole():
    script = """
        integrator.step(2)
        _openmmpolar.probeDevice = lambda context: False
        try:
            context.reinitialize()
        except openmm.OpenMMException as error:
            print(error, context.getStepCount(), flush=True)
    """
    assert re.search("device is lost.* 2$", run_script(PROLOGUE, script, LEAVE[2:]).stdout)


@pytest.mark.parametrize("call", ["integrator.step(1)", "context.getState(energy=True)"])
def test_an_error_of_openmm_on_a_lost_device_is_explained(call):
    script = f"""
        def explain(context):
            raise openmm.OpenMMException("the device is lost")

        context.reinitialize()  # Without positions, OpenMM's own code raises.
        _openmmpolar.getDeviceReport = explain
        for works in (True, False):
            _openmmpolar.probeDevice = lambda context: works
            try:
                {call}
            except openmm.OpenMMException as error:
                print(error, flush=True)
    """
    own, explained = run_script(PROLOGUE, script, LEAVE[2:]).stdout.splitlines()
    assert "positions have not been set" in own
    assert explained == "the device is lost"


LIST_PATCHES = """
    print(*sorted(
        f"{cls.__name__}.{name}"
        for cls in vars(openmm.openmm).values() if isinstance(cls, type)
        for name in vars(cls)
        if "hooks.py" in getattr(getattr(getattr(cls, name), "__code__", None), "co_filename", "")
    ), flush=True)
"""


def test_without_a_gpu_platform_nothing_is_patched_for_device_faults():
    script = """
        import os
        os.environ.update(OPENMM_PLUGIN_DIR=os.devnull, CUDA_VISIBLE_DEVICES="", ROCR_VISIBLE_DEVICES="")
        import openmm, openmmpolar
    """
    assert run_script(script, LIST_PATCHES).stdout.split() == [
        "ATMForce.getForce",
        "CompoundIntegrator.getIntegrator",
        "Context.getState",
        "CustomCVForce.getCollectiveVariable",
        "LocalEnergyMinimizer.minimize",
        "System.getForce",
        "System.removeForce",
        "XmlSerializer._cloneForce",
        "XmlSerializer._cloneIntegrator",
        "XmlSerializer._deserializeForce",
        "XmlSerializer._deserializeIntegrator",
    ]


def test_step_is_patched_only_for_integrators_that_run_on_a_gpu_platform():
    patches = run_script(PROLOGUE, LIST_PATCHES, LEAVE[2:]).stdout.split()
    assert [name for name in patches if name.endswith(".step")] == ["CustomIntegrator.step"]
