"""The two forces have the Python interface of OpenMM's AMOEBA forces: names, arguments, shapes, units and values."""

import inspect

import numpy as np
import openmm
import pytest
from binding_helpers import accelerated_dimer, only_force, reference_context, stock_dimer
from openmm import unit

from openmmpolar import BufferedVdwForce, PolarizableMultipoleForce

MULTIPOLES = (openmm.AmoebaMultipoleForce, PolarizableMultipoleForce)
VDW = (openmm.AmoebaVdwForce, BufferedVdwForce)
both_forces = pytest.mark.parametrize("classes", [MULTIPOLES, VDW], ids=["multipoles", "vdw"])

CONTEXT = object()
QUADRUPOLE = [1e-4, 2e-5, 0.0, 2e-5, -3e-4, 0.0, 0.0, 0.0, 2e-4]
KCAL = unit.kilocalorie_per_mole

# Arguments for the methods that take any. CONTEXT stands for the force's Context.
GETTER_ARGUMENTS = {
    "getPMEParametersInContext": [CONTEXT],
    "getMultipoleParameters": [0],
    "getCovalentMap": [0, 0],
    "getCovalentMaps": [1],
    "getLabFramePermanentDipoles": [CONTEXT],
    "getInducedDipoles": [CONTEXT],
    "getTotalDipoles": [CONTEXT],
    "getElectrostaticPotential": [np.array([[5.0, 4.0, 3.0], [-2.0, 1.0, 6.0]]) * unit.angstrom, CONTEXT],
    "getSystemMultipoleMoments": [CONTEXT],
    "updateParametersInContext": [CONTEXT],
    "getParticleParameters": [1],
    "getParticleTypeParameters": [0],
    "getTypePairParameters": [0],
    "getParticleExclusions": [1],
}
MULTIPOLE = [
    0.25 * unit.elementary_charge,
    [0.1, 0.0, 0.2] * unit.debye,
    np.array(QUADRUPOLE) * unit.elementary_charge * unit.angstrom**2,
    np.int64(1),
    1,
    2,
    -1,
    np.float32(0.375),
    0.9 * unit.angstrom**0.5,
    0.8 * unit.angstrom**3,
]
SETTER_ARGUMENTS = {
    "addMultipole": MULTIPOLE,
    "setMultipoleParameters": [0, *MULTIPOLE],
    "setPolarizationType": [2],
    "setPMEParameters": [0.3 / unit.angstrom, 20, 24, 30],
    "setAEwald": [0.35 / unit.angstrom],
    "setPmeGridDimensions": [np.array([18, 20, 24])],
    "setCovalentMap": [0, 0, {4}],
    "setMutualInducedMaxIterations": [17],
    "setMutualInducedTargetEpsilon": [1e-3],
    "setExtrapolationCoefficients": [np.array([0.25, 0.75])],
    "setEwaldErrorTolerance": [1e-5],
    "setNonbondedMethod": [0],
    "setCutoffDistance": [8 * unit.angstrom],
    "setCutoff": [7.5 * unit.angstrom],
    "addParticle": [0, 1, 0.9, True, 0.5],
    "setParticleParameters": [1, 0, 3 * unit.angstrom, 0.1 * KCAL, 0.8, True, 0, 0.5],
    "addParticleType": [3 * unit.angstrom, 0.1 * KCAL],
    "setParticleTypeParameters": [0, 2 * unit.angstrom, 0.2 * KCAL],
    "addTypePair": [0, 0, 3 * unit.angstrom, 0.1 * KCAL],
    "setTypePairParameters": [0, 1, 1, 4 * unit.angstrom, 0.3 * KCAL],
    "setSigmaCombiningRule": ["GEOMETRIC"],
    "setEpsilonCombiningRule": ["W-H"],
    "setUseDispersionCorrection": [False],
    "setParticleExclusions": [1, (3, 5)],
    "setPotentialFunction": [1],
    "setSoftcorePower": [3],
    "setSoftcoreAlpha": [0.5],
    "setAlchemicalMethod": [2],
}


def own_names(force_class):
    return sorted(name for name in vars(force_class) if not name.startswith("__") and name != "thisown")


def methods(force_class, setters):
    names = [name for name in own_names(force_class) if callable(getattr(force_class, name))]
    return [name for name in names if name.startswith(("set", "add")) == setters]


def cases(setters):
    return [
        pytest.param(classes, name, id=f"{classes[1].__name__}.{name}")
        for classes in (MULTIPOLES, VDW)
        for name in methods(classes[0], setters)
    ]


def assert_same(ours, stock, tolerance):
    assert type(ours) is type(stock)
    if unit.is_quantity(stock):
        assert ours.unit == stock.unit
        assert_same(ours.value_in_unit(ours.unit), stock.value_in_unit(stock.unit), tolerance)
    elif isinstance(stock, list | tuple):
        for our_item, stock_item in zip(ours, stock, strict=True):
            assert_same(our_item, stock_item, tolerance)
    elif isinstance(stock, float):
        assert ours == pytest.approx(stock, rel=tolerance, abs=tolerance * 1e-3)
    else:
        assert ours == stock


@pytest.fixture
def pair(classes):
    """The stock force and the plugin's, each with its System."""
    systems = (stock_dimer(), accelerated_dimer())
    forces = [only_force(system, force_class) for system, force_class in zip(systems, classes, strict=True)]
    if classes is VDW:
        for force in forces:
            force.addTypePair(0, 1, 0.3, 0.2)
    return list(zip(forces, systems, strict=True))


def call_getter(force, name, system):
    arguments = GETTER_ARGUMENTS.get(name, [])
    return getattr(force, name)(*[reference_context(system) if value is CONTEXT else value for value in arguments])


def settings_of(force, stock_class):
    names = methods(stock_class, setters=False)
    needs_context = [name for name in names if any(value is CONTEXT for value in GETTER_ARGUMENTS.get(name, []))]
    return [call_getter(force, name, None) for name in names if name not in needs_context]


@both_forces
def test_constants_and_signatures(classes):
    stock, ours = classes
    for name in own_names(stock):
        if not callable(getattr(stock, name)):
            assert getattr(ours, name) == getattr(stock, name), name
        elif name != "addParticle":  # Stock's has no signature.
            assert inspect.signature(getattr(ours, name)) == inspect.signature(getattr(stock, name)), name


@both_forces
def test_defaults(classes):
    stock, ours = (force_class() for force_class in classes)
    for name in methods(classes[0], setters=False):
        if name not in GETTER_ARGUMENTS:
            assert_same(getattr(ours, name)(), getattr(stock, name)(), 0.0)


@pytest.mark.parametrize(("classes", "name"), cases(setters=False))
def test_getter(pair, name):
    stock, ours = (call_getter(force, name, system) for force, system in pair)
    assert_same(ours, stock, 1e-6)


@pytest.mark.parametrize(("classes", "name"), cases(setters=True))
def test_setter(classes, pair, name):
    (stock, _), (ours, _) = pair
    before = settings_of(ours, classes[0])
    arguments = SETTER_ARGUMENTS[name]
    assert_same(getattr(ours, name)(*arguments), getattr(stock, name)(*arguments), 0.0)
    assert_same(settings_of(ours, classes[0]), settings_of(stock, classes[0]), 1e-12)
    assert settings_of(ours, classes[0]) != before


@pytest.mark.parametrize(
    "arguments",
    [
        (0, 0.3, 0.4, 0.9),
        (0, 1, 2, 1),
        (0, 3 * unit.angstrom, 0.1 * KCAL, 0.9, True),
        (0, 0.3, 0.4, 0.9, True, 0.5),
        (0, 1, 0.9),
        (0, np.int32(1), 0.9, True),
        (0, 1, 0.9, False, 0.5),
    ],
)
def test_add_particle_takes_the_form_that_stock_takes(arguments):
    stock, ours = (force_class() for force_class in VDW)
    assert ours.addParticle(*arguments) == stock.addParticle(*arguments)
    assert ours.getUseParticleTypes() == stock.getUseParticleTypes()
    assert_same(ours.getParticleParameters(0), stock.getParticleParameters(0), 1e-12)


def test_keywords_and_default_arguments():
    stock, ours = (force_class() for force_class in VDW)
    for force in (stock, ours):
        force.addParticle(0, 0.1, 0.1, 0.0, True, 0.1)
        force.setParticleParameters(0, reductionFactor=0.9, parentIndex=0, epsilon=0.2, sigma=0.3, typeIndex=4)
    assert_same(ours.getParticleParameters(particleIndex=0), stock.getParticleParameters(particleIndex=0), 0.0)


@pytest.mark.parametrize(
    ("args", "kwargs", "positional"),
    [
        ((0,), {"sigma": 0.3, "epsilon": 0.4, "reductionFactor": 0.9}, (0, 0.3, 0.4, 0.9)),
        ((0, 0.3, 0.4), {"reductionFactor": 0.9}, (0, 0.3, 0.4, 0.9)),
        ((0, 2), {"reductionFactor": 0.9}, (0, 2, 0.9)),
        ((0, 2, 0.9), {"scaleFactor": 0.5}, (0, 2, 0.9, False, 0.5)),
    ],
)
def test_add_particle_takes_keywords_too(args, kwargs, positional):
    stock, ours = (force_class() for force_class in VDW)
    stock.addParticle(*positional)
    ours.addParticle(*args, **kwargs)
    assert_same(ours.getParticleParameters(0), stock.getParticleParameters(0), 0.0)
