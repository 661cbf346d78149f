"""A value that would have no effect is an error when a program sets it, and is kept when it is stored or stock's."""

import copy
import re
import warnings

import openmm
import pytest
from binding_helpers import accelerated_dimer, energy_of, only_force, reference_context, stock_dimer
from openmm import OpenMMException, XmlSerializer, unit

import openmmpolar
from openmmpolar import BufferedVdwForce

FIELDS = ("parent", "sigma", "epsilon", "reduction", "is_alchemical", "type", "scale")


def vdw_of(system):
    (force,) = [force for force in system.getForces() if force.getName() == "AmoebaVdwForce"]
    return BufferedVdwForce.cast(force) if BufferedVdwForce.isinstance(force) else force


def multipoles_of(system):
    (force,) = [force for force in system.getForces() if force.getName() == "AmoebaMultipoleForce"]
    return force if type(force) is openmm.AmoebaMultipoleForce else openmmpolar.findForce(system)


def set_oxygen(system, **changes):
    vdw = vdw_of(system)
    vdw.setParticleParameters(3, *(dict(zip(FIELDS, vdw.getParticleParameters(3), strict=True)) | changes).values())


def oxygen_type(system):
    """The index, the sigma and the epsilon."""
    index = vdw_of(system).getParticleParameters(3)[5]
    return index, *vdw_of(system).getParticleTypeParameters(index)


def untyped_dimer():
    """With stock's forces. The particles have their own parameters, and there is a type that nothing uses."""
    system, vdw = stock_dimer(), openmm.AmoebaVdwForce()
    system.removeForce([force.getName() for force in system.getForces()].index(vdw.getName()))
    for index in range(system.getNumParticles()):
        vdw.addParticle(index, 0.17, 0.0 if index % 3 else 0.4, 0.0)
    vdw.addParticleType(0.2, 0.5)
    system.addForce(vdw)
    return system


def automatic_dimer():
    system = stock_dimer()
    only_force(system, openmm.AmoebaMultipoleForce).setPMEParameters(0.0, 0, 0, 0)
    return system


def double_epsilon(system):
    _, sigma, epsilon = oxygen_type(system)
    set_oxygen(system, sigma=sigma, epsilon=2 * epsilon)


TYPED, UNTYPED = r"particle 3: .*no effect.*setParticleTypeParameters", r": .*no effect.*setParticleParameters"
CHANGES = {
    "epsilon with a type": (stock_dimer, double_epsilon, TYPED),
    "sigma with a type": (stock_dimer, lambda system: set_oxygen(system, sigma=0.2), TYPED),
    "type index without types": (untyped_dimer, lambda system: set_oxygen(system, type=0), "particle 3" + UNTYPED),
    "type without types": (
        untyped_dimer,
        lambda system: vdw_of(system).setParticleTypeParameters(0, 0.2, 1.0),
        "type 0" + UNTYPED,
    ),
    "pair without types": (
        untyped_dimer,
        lambda system: vdw_of(system).addTypePair(0, 0, 0.3, 1.0),
        "type pair 0" + UNTYPED,
    ),
    "alpha without a grid": (
        automatic_dimer,
        lambda system: multipoles_of(system).setAEwald(2.0),
        "alpha of 2 has no effect.*setPMEParameters",
    ),
    "grid without alpha": (
        automatic_dimer,
        lambda system: multipoles_of(system).setPmeGridDimensions([8, 8, 8]),
        "8 x 8 x 8 has no effect.*setPMEParameters",
    ),
}
each_change = pytest.mark.parametrize(("build", "change", "message"), CHANGES.values(), ids=CHANGES)


@each_change
def test_idle_value_is_refused_by_every_route(build, change, message):
    system = build()
    openmmpolar.accelerate(system)
    context = reference_context(system)
    expected = energy_of(context)
    change(system)
    with pytest.raises(OpenMMException, match=message):
        for force in (multipoles_of(system), vdw_of(system)):
            force.updateParametersInContext(context)
    assert energy_of(context) == pytest.approx(expected)
    for use in (reference_context, XmlSerializer.serialize, copy.deepcopy):
        with pytest.raises(OpenMMException, match=message):
            use(system)


@each_change
def test_idle_value_of_a_stock_force_converts_is_stored_and_can_be_written_back(build, change, message):
    plain, system = build(), build()
    change(system)
    for each in (plain, system):
        openmmpolar.accelerate(each)
    xml = XmlSerializer.serialize(system)
    assert xml != XmlSerializer.serialize(plain)
    for each in (system, XmlSerializer.deserialize(xml)):
        set_oxygen(each)
        multipoles_of(each).setPMEParameters(*multipoles_of(each).getPMEParameters())
        assert XmlSerializer.serialize(each) == xml
        assert energy_of(reference_context(each)) == energy_of(reference_context(plain))


@pytest.mark.parametrize("version", [1, 2])
def test_stored_particles_with_idle_values_open(version):
    system = accelerated_dimer()
    xml, count = re.subn(r'<Particle epsilon="0"', '<Particle epsilon="7"', XmlSerializer.serialize(system))
    xml, forces = re.subn(r'(type="BufferedVdwForce".* version=)"\d+"', rf'\1"{version}"', xml)
    assert (count, forces) == (6, 1)
    assert energy_of(reference_context(XmlSerializer.deserialize(xml))) == energy_of(reference_context(system))


def test_writing_the_old_values_back_mends_the_error():
    system = stock_dimer()
    set_oxygen(system, epsilon=7.0)
    openmmpolar.accelerate(system)
    set_oxygen(system, epsilon=8.0)
    set_oxygen(system, scale=0.5)
    with pytest.raises(OpenMMException, match=TYPED):
        reference_context(system)
    set_oxygen(system, epsilon=7.0)
    reference_context(system)


@pytest.mark.parametrize("particle_first", [True, False])
def test_particle_and_type_may_get_the_same_values(particle_first):
    energies = []
    for system in (stock_dimer(), accelerated_dimer()):
        index, sigma, epsilon = oxygen_type(system)
        if particle_first:
            double_epsilon(system)
        vdw_of(system).setParticleTypeParameters(index, sigma, 2 * epsilon)
        if not particle_first:
            set_oxygen(system, sigma=sigma, epsilon=2 * epsilon.in_units_of(unit.kilocalorie_per_mole))
        vdw_of(system).setParticleTypeParameters(index, sigma, 3 * epsilon)
        energies.append(energy_of(reference_context(system)))
    assert energies[1] == pytest.approx(energies[0], rel=1e-6)


def test_alpha_and_grid_may_be_set_one_by_one_and_alpha_0_makes_both_automatic():
    system = automatic_dimer()
    force = openmmpolar.accelerate(system)
    automatic = force.getPMEParametersInContext(reference_context(system))
    force.setAEwald(3.0)
    force.setPmeGridDimensions([8, 10, 12])
    assert force.getPMEParametersInContext(reference_context(system)) == [3.0, 8, 10, 12]
    force.setAEwald(0.0)
    assert force.getPMEParametersInContext(reference_context(system)) == automatic


def test_a_shorter_list_of_exclusions_warns():
    vdw = BufferedVdwForce()
    vdw.addParticle(0, 0.17, 0.4, 0.0)
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        for exclusions in ([], [1, 2], iter([2, 1]), [3]):
            vdw.setParticleExclusions(0, exclusions)
    with pytest.warns(UserWarning, match="no effect on particle 0.*build the force again") as caught:
        vdw.setParticleExclusions(0, [1, 2])
    assert caught[0].filename == __file__


@pytest.mark.parametrize("version", ["0", "-1"])
def test_xml_version_below_1_has_a_remedy_that_fits(version):
    xml = re.sub(r' version="\d+"', f' version="{version}"', XmlSerializer.serialize(BufferedVdwForce()))
    with pytest.raises(OpenMMException, match=f"format version is {version}, but versions start at 1.*Restore"):
        XmlSerializer.deserialize(xml)
