"""A barostat would count the work of a uniform field on a charged molecule as volume work."""

import numpy as np
import openmm
import pytest

from support import features, synthetic
from support.cases import Run, Stock, find
from support.features import FIELD
from support.synthetic import site

Membrane = openmm.MonteCarloMembraneBarostat
ALONG_Z = dict.fromkeys(FIELD, 0.0) | {"Ez": 50.0}


def anisotropic(*scaled_axes):
    return openmm.MonteCarloAnisotropicBarostat(openmm.Vec3(1, 1, 1), 300.0, *(a in scaled_axes for a in "xyz"), 1)


def membrane(z_mode):
    return Membrane(1.0, 0.0, 300.0, Membrane.XYIsotropic, z_mode, 1)


SCALING_Z = {
    "isotropic": lambda: openmm.MonteCarloBarostat(1.0, 300.0, 1),
    "flexible": lambda: openmm.MonteCarloFlexibleBarostat(1.0, 300.0, 1),
    "anisotropic": lambda: anisotropic("z"),
    "membrane": lambda: membrane(Membrane.ZFree),
    "constant volume": lambda: membrane(Membrane.ConstantVolume),
}
KEEPING_Z = {"anisotropic": lambda: anisotropic("x", "y"), "membrane": lambda: membrane(Membrane.ZFixed)}


def start(target, barostat, bonded=False):
    """Two opposite ions, or one neutral molecule of them, as yet in no field. The parameter "a" scales the first."""
    sites = [site(1.0, 0.001), site(-1.0, 0.001)]
    case = synthetic.from_sites(sites, [[0.1, 0.2, 0.3], [0.3, 0.4, 0.6]]).using("PME", "Mutual")
    if bonded:
        case.system.addConstraint(0, 1, np.linalg.norm(case.positions[1] - case.positions[0]))
        for i in (0, 1):
            case.multipoles.setCovalentMap(i, Stock.Covalent12, [1 - i])
    barostat.setRandomNumberSeed(1)
    case.system.addForce(barostat)
    system = case.accelerated(target.epsilon)
    features.add_controls(find(system, features.Force), [((0,), "a", "b")])
    return Run(system, case.positions, target).set(dict.fromkeys(FIELD, 0.0) | {"a": 1.0})


def assert_barostat_works(run):
    box = run.box
    run.integrator.step(12)
    assert not np.array_equal(run.box, box)
    assert np.isfinite(run.energy())


def assert_refused(run, barostat_name):
    for call in (run.energy, lambda: run.integrator.step(1)):
        with pytest.raises(openmm.OpenMMException, match=f"external field.*particle 0.*{barostat_name}"):
            call()


@pytest.mark.exhaustive
@pytest.mark.parametrize("kind", SCALING_Z)
def test_ions_are_refused_while_the_field_is_on(mixed_target, kind):
    barostat = SCALING_Z[kind]()
    name = barostat.getName()
    run = start(mixed_target, barostat)
    assert_barostat_works(run)
    assert_refused(run.set(ALONG_Z), name)
    assert_barostat_works(run.set({"Ez": 0.0}))


@pytest.mark.exhaustive
@pytest.mark.parametrize("kind", KEEPING_Z)
def test_ions_may_have_a_field_along_a_fixed_axis(mixed_target, kind):
    barostat = KEEPING_Z[kind]()
    name = barostat.getName()
    run = start(mixed_target, barostat)
    assert_barostat_works(run.set(ALONG_Z))
    assert_refused(run.set({"Ex": 1.0}), name)


@pytest.mark.exhaustive
@pytest.mark.parametrize("change", ["scaling", "update"])
def test_molecule_may_have_a_field_while_it_is_neutral(mixed_target, change):
    run = start(mixed_target, SCALING_Z["isotropic"](), bonded=True)
    assert_barostat_works(run.set(FIELD))
    if change == "scaling":
        run.set({"a": 0.5})
    else:
        run.multipoles.setMultipoleParameters(0, *site(0.5, 0.001).values())
        run.update()
    assert_refused(run, "MonteCarloBarostat")
