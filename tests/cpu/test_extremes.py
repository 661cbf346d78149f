"""Where single precision or a cold start could give a wrong number in silence."""

import numpy as np
import openmm
import pytest

import openmmpolar
from support import synthetic
from support.cases import Run
from support.synthetic import site

pytestmark = pytest.mark.cpu_only


def test_a_loose_target_still_polarizes(target):
    case = synthetic.from_sites([site(1.0), site(0.0, 0.001, damping=0.0)], [[0, 0, 0], [3.0, 0, 0]])
    run = case.start(target, epsilon=1e-2)
    run.multipoles.setMutualInducedMaxIterations(1)
    assert run.update().query("getInducedDipoles")[1] == pytest.approx([0.001 / 9, 0, 0], rel=1e-6)


def test_dipoles_beyond_the_range_of_floats_raise(target):
    ions = [site(1.0, 0.001, damping=0.0), site(-1.0, 0.001, damping=0.0)]
    case = synthetic.from_sites(ions, [[0, 0, 0], [0.003, 0, 0]]).using("NoCutoff", "Extrapolated")
    case.multipoles.setExtrapolationCoefficients([0.1] * 10)
    with pytest.raises(openmm.OpenMMException, match="overflow"):
        case.start(target).query("getInducedDipoles")


def test_a_decoupled_pair_that_overflows_has_no_derivative(target):
    system, force = openmm.System(), openmmpolar.BufferedVdwForce()
    force.setPotentialFunction(force.LennardJones)
    force.setAlchemicalMethod(force.Decouple)
    force.addEnergyParameterDerivative(force.Lambda())
    for particle in range(2):
        system.addParticle(1.0)
        force.addParticle(particle, 1.0, 1.0, 0.0, particle == 0)
    system.addForce(force)
    run = Run(system, np.array([[0, 0, 0], [0.0011, 0, 0]]), target).set({force.Lambda(): 0.0})
    assert run.derivatives({0}) == {force.Lambda(): 0.0}
