"""addInducedDipoles(). The oracle is the NonbondedForce that it converts."""

import copy
import itertools

import numpy as np
import openmm
import pytest
from openmm import NonbondedForce, app, unit

import openmmpolar
from support.checks import assert_close
from support.dense import COULOMB
from support.targets import REFERENCE

GROUP = 3
CHAIN = 6


def chains(method=NonbondedForce.NoCutoff):
    """Eight zigzag chains with a net charge, in a triclinic box, with exceptions of every kind."""
    rng = np.random.default_rng(0)
    system, nonbonded, bonds = openmm.System(), NonbondedForce(), openmm.HarmonicBondForce()
    system.setDefaultPeriodicBoxVectors((2.0, 0, 0), (0.3, 2.0, 0), (-0.2, 0.4, 2.0))
    shape = np.array([(0.12 * i, 0.09 * (i % 2), 0) for i in range(CHAIN)])
    positions = np.concatenate([shape + corner for corner in itertools.product((0, 1.0), repeat=3)])
    positions += rng.normal(0, 0.01, positions.shape)
    for atom in range(len(positions)):
        system.addParticle(12)
        nonbonded.addParticle(0 if atom == 2 else rng.normal(0.05, 0.4), 0.25, 0.4)
        if atom % CHAIN:
            bonds.addBond(atom - 1, atom, 0.15, 0)
    nonbonded.createExceptionsFromBonds(
        [bonds.getBondParameters(i)[:2] for i in range(bonds.getNumBonds())], 5 / 6, 0.5
    )
    nonbonded.addException(6, 9, -0.07, 0.2, 0.1, True)  # a ratio of its own
    nonbonded.addException(12, 15, 0, 0.2, 0.1, True)  # Lennard-Jones alone
    nonbonded.addException(2, 5, 0.1, 0.2, 0, True)  # a charge product, though particle 2 has no charge
    nonbonded.addGlobalParameter("swelling", 0.5)
    nonbonded.addParticleParameterOffset("swelling", 1, 0, 0.02, 0.1)
    nonbonded.setNonbondedMethod(method)
    nonbonded.setCutoffDistance(0.9)
    nonbonded.setPMEParameters(4.0, 48, 48, 48)
    nonbonded.setLJPMEParameters(3.0, 16, 16, 16)
    nonbonded.setForceGroup(GROUP)
    system.addForce(nonbonded)
    system.addForce(bonds)
    return system, positions


def start(system, positions, target=REFERENCE):
    context = target.create_context(system, openmm.VerletIntegrator(0.001))
    context.setPositions(positions)
    context.computeVirtualSites()
    return context


def evaluate(system, positions, target=REFERENCE, groups=-1):
    state = start(system, positions, target).getState(energy=True, forces=True, groups=groups)
    return state.getPotentialEnergy().value_in_unit(unit.kilojoule_per_mole), np.array(state.getForces(asNumpy=True))


def assert_unchanged_by_conversion(system, positions, tolerance, target=REFERENCE, groups=-1, **options):
    energy, forces = evaluate(system, positions, groups=groups)
    openmmpolar.addInducedDipoles(system, np.zeros(len(positions)), **options)
    new_energy, new_forces = evaluate(system, positions, target, groups)
    assert_close(new_energy, energy, tolerance, "energy")
    assert_close(new_forces, forces, tolerance, "forces")


@pytest.mark.exhaustive
@pytest.mark.parametrize("method", ["NoCutoff", "PME", "LJPME"])
def test_zero_polarizabilities_change_nothing(method, mixed_target):
    system, positions = chains(getattr(NonbondedForce, method))
    # The two PMEs have different spline moduli, so they agree only to within their error on this grid.
    tolerance = mixed_target.tolerance if mixed_target.precision == "mixed" else 1e-10 if method == "NoCutoff" else 2e-5
    assert_unchanged_by_conversion(system, positions, tolerance, mixed_target, groups={GROUP})


def test_only_irregular_charge_products_stay_behind():
    system, positions = chains()
    openmmpolar.addInducedDipoles(system, np.zeros(len(positions)))
    nonbonded = system.getForce(0)
    exceptions = [nonbonded.getExceptionParameters(i) for i in range(nonbonded.getNumExceptions())]
    assert {tuple(sorted(entry[:2])) for entry in exceptions if entry[2] != 0 * entry[2]} == {(6, 9), (2, 5)}


def test_periodic_exceptions_may_cross_the_box():
    system, positions = chains(NonbondedForce.PME)
    system.getForce(0).setExceptionsUsePeriodicBoundaryConditions(True)
    positions[[1, 9, 20]] += (0.3, 2.0, 0)
    assert_unchanged_by_conversion(system, positions, 2e-5)


def test_water_with_virtual_sites():
    water = app.Modeller(app.Topology(), [])
    force_field = app.ForceField("tip4pew.xml")
    water.addSolvent(force_field, model="tip4pew", boxSize=openmm.Vec3(1.2, 1.2, 1.2))
    system = force_field.createSystem(water.topology, app.PME, 0.59, ewaldErrorTolerance=1e-5)
    polarizable = copy.deepcopy(system)
    assert_unchanged_by_conversion(system, water.positions, 2e-5)

    alphas = [0.5 if atom.name == "O" else 0 for atom in water.topology.atoms()] * unit.angstrom**3
    openmmpolar.addInducedDipoles(polarizable, alphas)
    assert evaluate(polarizable, water.positions)[0] < evaluate(system, water.positions)[0] - 10


@pytest.mark.parametrize(("exception", "polarizes"), [(None, 1), ((0, 1, 0), 0), ((0, 0.1, 1e-30), 1)])
@pytest.mark.parametrize("thole", [0, 0.39])
def test_a_charge_polarizes_unless_excluded(exception, polarizes, thole):
    system, nonbonded = openmm.System(), NonbondedForce()
    for charge in (1, 0):
        system.addParticle(1)
        nonbonded.addParticle(charge, 1, 0)
    if exception:
        nonbonded.addException(0, 1, *exception)
    system.addForce(nonbonded)
    alpha, r = 1e-3, 0.15
    force = openmmpolar.addInducedDipoles(system, [alpha, alpha], thole)
    force.setPolarizationType(force.Direct)
    field = (1 - np.exp(-thole * r**3 / alpha) if thole else 1) / r**2
    energy, _ = evaluate(system, [(0, 0, 0), (r, 0, 0)])
    assert energy == pytest.approx(-polarizes * COULOMB * alpha * field**2 / 2, rel=1e-10, abs=1e-12)


def test_unbonded_exceptions_can_be_vouched_for():
    system, positions = chains(NonbondedForce.PME)
    system.removeForce(1)
    assert_unchanged_by_conversion(system, positions, 2e-5, assumeShortExceptions=True)


def test_a_periodic_exception_holds_beyond_the_cutoff():
    system, positions = chains(NonbondedForce.PME)
    system.getForce(0).addException(0, 47, 0, 1, 0)
    system.getForce(0).setExceptionsUsePeriodicBoundaryConditions(True)
    assert_unchanged_by_conversion(system, positions, 2e-5)


REFUSALS = {
    "reaction field": lambda _, force: force.setNonbondedMethod(force.CutoffPeriodic),
    "plain Ewald": lambda _, force: force.setNonbondedMethod(force.Ewald),
    "GBSAOBCForce.*implicit": lambda system, _: system.addForce(openmm.GBSAOBCForce()),
    "CustomGBForce.*implicit": lambda system, _: system.addForce(openmm.CustomGBForce()),
    "polarizable already": lambda system, _: system.addForce(openmm.DrudeForce()),
    "PolarizableMultipoleForce already": lambda system, _: openmmpolar.addInducedDipoles(system, np.zeros(48)),
    "2 NonbondedForces": lambda system, _: system.addForce(NonbondedForce()),
    "0 NonbondedForces": lambda system, _: system.removeForce(0),
    "48 particles, and the System 49": lambda system, _: system.addParticle(1),
    "force group 5": lambda _, force: force.setReciprocalSpaceForceGroup(5),
    "direct space": lambda _, force: force.setIncludeDirectSpace(False),
    "charge of particle 7": lambda _, force: force.addParticleParameterOffset("swelling", 7, 0.1, 0, 0),
    "charge of exception 4": lambda _, force: force.addExceptionParameterOffset("swelling", 4, 0.1, 0, 0),
    "particles 0 and 47 .*half the box, 1 nm": lambda _, force: force.addException(0, 47, 0, 1, 0),
    "particles 0 and 48": lambda _, force: force.addException(0, 48, 0, 1, 0),
}


def assert_refused(system, message, *arguments, error=openmm.OpenMMException):
    before = openmm.XmlSerializer.serialize(system)
    with pytest.raises(error, match=message):
        openmmpolar.addInducedDipoles(system, *arguments)
    assert openmm.XmlSerializer.serialize(system) == before


@pytest.mark.parametrize("message", REFUSALS)
def test_refuses_what_it_cannot_convert(message):
    system, _ = chains(NonbondedForce.PME)
    REFUSALS[message](system, system.getForce(0))
    assert_refused(system, message, np.zeros(48))


def test_refuses_bad_values():
    system, _ = chains()
    assert_refused(system, "47 entries", np.zeros(47))
    assert_refused(system, "-0.001 for particle 47", [0] * 47 + [-1e-3])
    assert_refused(system, "thole has the value nan", np.zeros(48), np.nan)
    assert_refused(system, r"nm\^3", np.zeros(48) * unit.nanometer, error=TypeError)
