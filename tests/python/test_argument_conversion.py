"""What the bindings make of units, NumPy values and arguments of the wrong kind."""

import inspect
from fractions import Fraction

import numpy as np
import openmm
import pytest
from binding_helpers import accelerated_dimer, only_force, reference_context
from openmm import OpenMMException, Vec3, unit

import openmmpolar
from openmmpolar import BufferedVdwForce, PolarizableMultipoleForce

POINTS = [(0.5, 0.25, 0.75), (-0.5, 0.5, 0.125)]


@pytest.fixture
def force():
    return openmmpolar.findForce(accelerated_dimer())


@pytest.mark.parametrize(
    "points",
    [
        [Vec3(*point) for point in POINTS],
        np.array(POINTS, np.float32),
        np.asfortranarray(POINTS),
        np.array(POINTS, ">f8"),
        np.repeat(POINTS, 2, axis=0)[::2],
        np.array(POINTS) * 10 * unit.angstrom,
        unit.Quantity([Vec3(*point) * 10 for point in POINTS], unit.angstrom),
        [Vec3(*point) * 10 * unit.angstrom for point in POINTS],
        [[1000 * x * unit.picometer for x in point] for point in POINTS],
    ],
)
def test_every_form_of_points_reads_the_same(points):
    system = accelerated_dimer()
    force, context = openmmpolar.findForce(system), reference_context(system)
    expected = force.getElectrostaticPotential(POINTS, context)
    assert force.getElectrostaticPotential(points, context) == pytest.approx(expected, rel=1e-9)


def test_points_need_three_coordinates():
    system = accelerated_dimer()
    force, context = openmmpolar.findForce(system), reference_context(system)
    assert force.getElectrostaticPotential([], context) == ()
    with pytest.raises(OpenMMException, match=r"inputGrid\[0\] has 2 coordinates"):
        force.getElectrostaticPotential(np.ones((3, 2)), context)


@pytest.mark.parametrize("value", [0.5, np.float32(0.5), np.array(0.5), Fraction(1, 2), 5 * unit.angstrom])
def test_every_form_of_a_number_reads_the_same(force, value):
    force.setCutoffDistance(value)
    assert force.getCutoffDistance() / unit.nanometer == pytest.approx(0.5, rel=1e-14)


@pytest.mark.parametrize("atoms", [range(3, 5), np.array([3, 4], np.uint8), np.array([3.0, 4.0]), iter([3, 4])])
def test_every_form_of_indices_reads_the_same(force, atoms):
    force.setCovalentMap(np.int64(0), force.Covalent15, atoms)
    assert force.getCovalentMap(0, force.Covalent15) == (3, 4)


def test_parameters_can_be_set_as_they_were_got(force):
    parameters = force.getMultipoleParameters(0)
    force.setMultipoleParameters(3, *parameters)
    assert force.getMultipoleParameters(3) == parameters


def test_target_epsilon_is_in_debye(force):
    force.setMutualInducedTargetEpsilon(1e-4 * unit.debye)
    assert force.getMutualInducedTargetEpsilon() == pytest.approx(1e-4, rel=1e-14)


@pytest.mark.parametrize(
    ("method", "value", "error", "message"),
    [
        ("setCutoffDistance", 1 * unit.picosecond, TypeError, "distance must have a unit that converts to nm"),
        ("setEwaldErrorTolerance", 1 * unit.nanometer, TypeError, "tol must have no unit"),
        ("setCutoffDistance", "0.9", TypeError, "distance must be a number, not '0.9'"),
        ("setCutoffDistance", np.complex64(1j), TypeError, "distance must be a number"),
        ("setCutoffDistance", np.array([0.9]), TypeError, "distance must be a number"),
        ("setCutoffDistance", 10**400, OpenMMException, "distance is too large"),
        ("setMutualInducedMaxIterations", 1.5, TypeError, "must be a whole number, not 1.5"),
        ("setMutualInducedMaxIterations", float("nan"), TypeError, "must be a whole number, not nan"),
        ("setMutualInducedMaxIterations", 2**32 + 5, OpenMMException, "4294967301, which does not fit"),
        ("setPmeGridDimensions", np.array([2**32 + 8] * 3), OpenMMException, "does not fit"),
        ("setPmeGridDimensions", b"abc", TypeError, "gridDimension must be a sequence"),
        ("setUseDipolePredictor", "no", TypeError, "use must be True or False"),
        ("setPolarizationType", 7, OpenMMException, "7"),
        ("getMultipoleParameters", 6, OpenMMException, "6"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_bad_argument_is_named_and_changes_nothing(force, method, value, error, message):
    before = openmm.XmlSerializer.serialize(force)
    with pytest.raises(error, match=message):
        getattr(force, method)(value)
    assert openmm.XmlSerializer.serialize(force) == before


def test_dipole_emptied_by_multiplying_with_zero_is_refused(force):
    charge, dipole, *others = force.getMultipoleParameters(2)
    with pytest.raises(OpenMMException, match="particle 2"):
        force.setMultipoleParameters(2, charge, dipole * 0, *others)


def wrong_objects():
    return [None, object(), 1j, {1: 2}, [[None]], openmm.HarmonicBondForce(), PolarizableMultipoleForce]


def assert_refuses_wrong_objects(function, valid):
    """Put each wrong object in each place of a valid list of arguments. None may stand for an empty name."""
    for place in range(len(valid)):
        for wrong in wrong_objects():
            if wrong is None and isinstance(valid[place], str) and not valid[place]:
                continue
            with pytest.raises(TypeError):
                function(*valid[:place], wrong, *valid[place + 1 :])


@pytest.mark.parametrize("force_class", [PolarizableMultipoleForce, BufferedVdwForce])
def test_every_parameter_of_every_method_refuses_wrong_objects(force_class):
    system = accelerated_dimer()
    by_name = {"self": only_force(system, force_class), "context": reference_context(system)}
    by_name |= dict.fromkeys(["isAlchemical", "use", "useCorrection", "asNumpy"], True)
    by_name |= dict.fromkeys(["multipoles", "polarizability", "xName", "yName", "zName"], "") | {"name": "lambda"}
    by_name |= dict.fromkeys(["particles", "excludedSources", "factors"], ())
    by_name |= dict.fromkeys(["sigmaCombiningRule", "epsilonCombiningRule"], "GEOMETRIC")
    by_name |= dict.fromkeys(["inputGrid", "covalentAtoms", "exclusions", "coefficients", "gridDimension"], ())
    by_name |= {"molecularDipole": [0.0] * 3, "molecularQuadrupole": [0.0] * 9}
    functions = [value for name, value in vars(force_class).items() if inspect.isfunction(value) and name[:2] != "__"]
    assert len(functions) > 30
    for function in functions:
        if function.__name__ != "addParticle":  # It only chooses between two of the others.
            valid = [by_name.get(name, 0) for name in inspect.signature(function).parameters]
            assert_refuses_wrong_objects(function, valid)


def test_functions_and_constructors_refuse_wrong_objects():
    system = accelerated_dimer()
    context = reference_context(system)
    assert_refuses_wrong_objects(openmmpolar.accelerate, [system])
    assert_refuses_wrong_objects(openmmpolar.findForce, [system])
    assert_refuses_wrong_objects(openmmpolar.getDeviceReport, [context])
    assert_refuses_wrong_objects(openmmpolar.probeDevice, [context])
    assert_refuses_wrong_objects(openmmpolar.setKernelProfiling, [context, True])
    assert_refuses_wrong_objects(PolarizableMultipoleForce, [PolarizableMultipoleForce()])
    assert_refuses_wrong_objects(BufferedVdwForce, [BufferedVdwForce()])
