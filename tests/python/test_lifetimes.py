"""A force whose owner lets go of it works or raises. Each case has its own process, which a failure may crash."""

from pathlib import Path

import pytest
from binding_helpers import run_script, stock_dimer
from openmm import XmlSerializer

TESTS = Path(__file__).parents[1]
# glibc then overwrites freed memory, so that a use after free cannot pass by luck.
POISON = "glibc.malloc.perturb=165:glibc.malloc.tcache_count=0"
PREAMBLE = f"""
import sys
sys.path[:0] = [{str(TESTS)!r}, {str(TESTS / "python")!r}]
import copy, gc, pickle
import openmm, pytest
import openmmpolar
from binding_helpers import energy_of, reference_context
from openmmpolar import BufferedVdwForce, PolarizableMultipoleForce

system = openmm.XmlSerializer.deserialize(sys.stdin.read())

def remove(system, name):
    system.removeForce([force.getName() for force in system.getForces()].index(name))

def assert_deleted(force):
    uses = [copy.copy, pickle.dumps, openmm.System().addForce, type(force).getCutoffDistance, type(force).getName]
    for use in uses:
        with pytest.raises(openmm.OpenMMException, match="was deleted with.*Keep a reference"):
            use(force)
    for use in (openmm.XmlSerializer.serialize, openmm.Force.getName, type(force)):
        with pytest.raises(TypeError):
            use(force)
    assert type(force).__name__ in repr(force)
"""
CASES = {
    "removed force": """
        force = openmmpolar.accelerate(system)
        vdw = next(BufferedVdwForce.cast(f) for f in system.getForces() if BufferedVdwForce.isinstance(f))
        count, expected = system.getNumForces(), energy_of(reference_context(system))
        remove(system, "AmoebaMultipoleForce")
        remove(system, "AmoebaVdwForce")
        assert (system.getNumForces(), force.getNumMultipoles(), vdw.getNumParticles()) == (count - 2, 6, 6)
        with pytest.raises(Exception, match="does not own"):
            system.addForce(force)
        system.addForce(copy.copy(force))
        system.addForce(copy.copy(vdw))
        assert energy_of(reference_context(system)) == pytest.approx(expected, rel=1e-12)
    """,
    "Context of a removed force": """
        openmmpolar.accelerate(system).setForceGroup(3)
        context = reference_context(system)
        def multipole_energy():
            return context.getState(energy=True, groups={3}).getPotentialEnergy()._value
        expected = multipole_energy()
        remove(context.getSystem(), "AmoebaMultipoleForce")
        assert multipole_energy() == pytest.approx(expected) != 0
        context.reinitialize(preserveState=True)
        assert multipole_energy() == 0
    """,
    "retired forces": """
        system.addForce(openmm.AmoebaTorsionTorsionForce())
        old, context = system.getForces(), reference_context(system)
        names, expected = [force.getName() for force in old], energy_of(context)
        openmmpolar.accelerate(system)
        remove(system, "AmoebaMultipoleForce")
        remove(context.getSystem(), "AmoebaVdwForce")
        assert [force.getName() for force in old] == names
        assert energy_of(context) == pytest.approx(expected)
    """,
    "inner forces of a removed force": """
        variable, atm = openmm.CustomCVForce("x"), openmm.ATMForce("u0")
        given = BufferedVdwForce()
        atm.addForce(given)
        variable.addCollectiveVariable("x", atm)
        variable.addCollectiveVariable("y", PolarizableMultipoleForce())
        fetched = PolarizableMultipoleForce.cast(variable.getCollectiveVariable(1))
        system.removeForce(system.addForce(variable))
        assert (given.getSoftcorePower(), fetched.getMutualInducedMaxIterations()) == (5, 60)
    """,
    "fetched from a deleted System": """
        openmmpolar.accelerate(system)
        force = next(PolarizableMultipoleForce.cast(f) for f in system.getForces() if "Multipole" in f.getName())
        del system
        gc.collect()
        assert force.getNumMultipoles() == 6
    """,
    "given to a deleted owner": """
        made, read = PolarizableMultipoleForce(), pickle.loads(pickle.dumps(BufferedVdwForce()))
        system.addForce(made)
        variable = openmm.CustomCVForce("x")
        variable.addCollectiveVariable("x", read)
        fetched = variable.getCollectiveVariable(0)
        system.addForce(variable)
        del system
        for force in (made, read, fetched):
            assert_deleted(force)
    """,
    "fetched from a deleted Context": """
        openmmpolar.accelerate(system)
        context = reference_context(system)
        force = openmmpolar.findForce(context.getSystem())
        del context, system
        assert_deleted(force)
    """,
    "removed forces are freed": """
        import resource
        big = PolarizableMultipoleForce()
        big.setExtrapolationCoefficients([0.0] * 1_000_000)
        before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        for _ in range(40):
            force = PolarizableMultipoleForce(big)
            system.removeForce(system.addForce(force))
            assert force.getMutualInducedMaxIterations() == 60
        assert resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before < 100_000  # kB; 320,000 if all stayed
    """,
}


@pytest.mark.parametrize("case", CASES)
def test_force_works_or_raises(case, monkeypatch):
    monkeypatch.setenv("GLIBC_TUNABLES", POISON)
    result = run_script(PREAMBLE, CASES[case], input=XmlSerializer.serialize(stock_dimer()))
    assert result.returncode == 0, result.stderr
