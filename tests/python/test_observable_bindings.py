"""Units, shapes and keywords of the methods for global parameters and observables."""

import copy

import numpy as np
import openmm
import pytest
from binding_helpers import accelerated_dimer, only_force, reference_context
from openmm import unit

import openmmpolar
from openmmpolar import BufferedVdwForce, PolarizableMultipoleForce

FIELD_UNIT = unit.kilojoule_per_mole / unit.nanometer / unit.elementary_charge


@pytest.mark.parametrize(
    ("force_class", "method", "keywords", "shape", "expected_unit"),
    [
        (PolarizableMultipoleForce, "getSystemDipole", {}, (3,), unit.elementary_charge * unit.nanometer),
        (PolarizableMultipoleForce, "getElectricField", {"particles": np.array([4])}, (1, 3), FIELD_UNIT),
        (
            PolarizableMultipoleForce,
            "getElectricField",
            {"particles": (0, 1), "excludedSources": {3}},
            (2, 3),
            FIELD_UNIT,
        ),
        (PolarizableMultipoleForce, "getElectricField", {"particles": []}, (0, 3), FIELD_UNIT),
        (PolarizableMultipoleForce, "getPolarizabilityTensor", {}, (3, 3), unit.nanometer**3),
        (PolarizableMultipoleForce, "getVirial", {}, (3, 3), unit.kilojoule_per_mole),
        (BufferedVdwForce, "getVirial", {}, (3, 3), unit.kilojoule_per_mole),
    ],
)
def test_vectors_have_units_and_may_be_arrays(force_class, method, keywords, shape, expected_unit):
    system = accelerated_dimer()
    getter, context = getattr(only_force(system, force_class), method), reference_context(system)
    vectors, array = getter(context, **keywords), getter(context=context, asNumpy=True, **keywords)
    assert vectors.unit == array.unit == expected_unit
    vectors, array = vectors.value_in_unit(expected_unit), array.value_in_unit(expected_unit)
    assert array.shape == shape
    assert array.ravel().tolist() == np.ravel(vectors).tolist()
    assert all(isinstance(vector, openmm.Vec3) for vector in (vectors if len(shape) == 2 else [vectors]))


def test_components_are_energies_that_sum_to_the_forces():
    system = accelerated_dimer()
    force = openmmpolar.findForce(system)
    force.setForceGroup(9)
    force.addGlobalParameter("E", 0.1 * unit.volt / unit.angstrom * unit.AVOGADRO_CONSTANT_NA)
    assert force.getGlobalParameterDefaultValue(0) == pytest.approx(96.485, rel=1e-5)
    force.setExternalFieldParameters(xName=None, yName="E", zName="")
    context = reference_context(system)
    parts = force.getEnergyComponents(context)
    assert parts == force.getEnergyComponents(context, asNumpy=True)
    assert isinstance(parts, openmmpolar.EnergyComponents)
    assert parts.external != 0 * unit.kilojoule_per_mole
    energy = context.getState(energy=True, groups={9}).getPotentialEnergy()
    assert (parts.permanent + parts.polarization + parts.external) / energy == pytest.approx(1.0, rel=1e-12)


def test_settings_read_back_from_a_copy():
    force = openmmpolar.findForce(accelerated_dimer())
    assert force.addGlobalParameter(name="old", defaultValue=0.5) == 0
    force.addEnergyParameterDerivative("old")
    force.setGlobalParameterName(0, "λ")
    assert force.addParticleScaling(range(3), polarizability="λ") == 0
    assert force.addParticleScaling(np.array([3, 4]), "λ", None) == 1
    force.setParticleScalingParameters(1, particles=[5], multipoles="λ")
    force.setExternalFieldParameters("λ", None, "")
    force.setScaleFactors(force.MutualScale, np.array([0.4, 1, 1, 1]))
    force.setTholeType(2, 350)
    force.setTholePairParameters(force.addTholePair(0, 0, 0.0), 350, 349, thole=0.2)

    other = copy.deepcopy(force)
    assert [other.getParticleScalingParameters(i) for i in range(2)] == [[(0, 1, 2), "", "λ"], [(5,), "λ", ""]]
    assert other.getEnergyParameterDerivativeName(0) == other.getGlobalParameterName(0) == "λ"
    assert other.getExternalFieldParameters() == ["λ", "", ""]
    assert other.getScaleFactors(force.MutualScale) == (0.4, 1, 1, 1)
    assert (other.getTholeType(1), other.getTholeType(2)) == (-1, 350)
    assert other.getTholePairParameters(0) == [350, 349, 0.2]
