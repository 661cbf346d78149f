"""The device is probed before a Context or its Integrator is destroyed, however that comes about.

These tests watch the order of events. What the probe does to a faulted device is tested in tests/gpu.
"""

import openmm
import pytest
from binding_helpers import accelerated_dimer, energy_of, reference_context, run_script

import openmmpolar

# Installs the hooks again, around a probe that reports. Each C++ object's handle reports its own death too.
PROLOGUE = """
    import gc, os
    import openmm, openmmpolar
    from openmmpolar._core import _openmmpolar, teardown

    # These get a namespace of their own. In this module's they would keep its variables alive at exit.
    spies = {"real_probe": _openmmpolar.probeDevice, "write": os.write}
    exec("def probe(context): write(1, b'probe '); return real_probe(context)", spies)
    exec("class Witness(bytes): __del__ = lambda self: write(1, self)", spies)
    Witness, _openmmpolar.probeDevice = spies["Witness"], spies["probe"]
    teardown.install()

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


def test_reinitialize_leaves_a_context_with_a_lost_device_whole(monkeypatch):
    context = reference_context(accelerated_dimer())
    context.getIntegrator().step(2)
    monkeypatch.setattr(openmmpolar._core._openmmpolar, "probeDevice", lambda context: False)
    with pytest.raises(openmm.OpenMMException, match="device is lost"):
        context.reinitialize()
    assert context.getStepCount() == 2
