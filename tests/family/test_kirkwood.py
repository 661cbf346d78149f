"""Generalized Kirkwood solvent and WCA dispersion."""

from pathlib import Path

import numpy as np
import openmm
import pytest
from openmm import OpenMMException, app

import openmmpolar
from openmmpolar import GeneralizedKirkwoodForce, WcaDispersionForce
from support import amoeba, family, oracles, synthetic
from support.cases import MULTIPOLE_GROUP, Case, Run, find, plain, set_multipole
from support.checks import assert_close, assert_same
from support.targets import REFERENCE

exhaustive = pytest.mark.exhaustive
EVERY_FRAME = tuple(synthetic.FRAMES)


@pytest.mark.parametrize(
    ("polarization", "corrected"),
    [("Mutual", True), pytest.param("Mutual", False, marks=exhaustive), pytest.param("Direct", True, marks=exhaustive)],
)
def test_molecules_equal_stock(target, polarization, corrected):
    case = family.in_solvent(polarization, corrected)
    assert_same(case.start(target).evaluate(), family.stock(case).evaluate(), target.tolerance)


@pytest.fixture(scope="module")
def protein():
    topology, positions = family.villin()
    system = family.grouped(app.ForceField("amoeba2018.xml", "amoeba2018_gk.xml").createSystem(topology))
    case = Case(system, positions).keeping({MULTIPOLE_GROUP})
    return case, family.stock(case).evaluate()


@exhaustive
def test_a_protein_equals_stock(target, protein):
    case, expected = protein
    assert_same(case.start(target).evaluate(), expected, target.tolerance)


@exhaustive
def test_extrapolated_polarization_has_stocks_energy_and_its_true_gradient(target):
    case = family.in_solvent("Extrapolated")
    stock, result = family.stock(case), case.start(target).evaluate()
    direction = np.random.default_rng(0).normal(size=case.positions.shape)
    direction += result.forces - stock.evaluate().forces
    assert_close(result.energy, stock.energy(), target.tolerance)
    expected = -oracles.slope(stock, case.positions, direction, 1e-5)
    bound = target.tolerance * np.linalg.norm(result.forces) * np.linalg.norm(direction)
    assert abs(np.sum(result.forces * direction) - expected) < bound / 3
    assert abs(np.sum(stock.evaluate().forces * direction) - expected) > 1e-6 * abs(expected)


@pytest.mark.parametrize("polarization", ["Mutual", "Extrapolated"])
def test_forces_are_the_gradient_with_every_frame(polarization):
    case = family.in_solvent(polarization, frames=EVERY_FRAME)
    run = case.start(REFERENCE)
    for direction in np.random.default_rng(1).normal(size=(3, *case.positions.shape)):
        assert_close(
            -np.sum(run.evaluate().forces * direction), oracles.slope(run, case.positions, direction, 1e-5), 1e-6
        )


def test_an_ion_has_borns_energy(mixed_target):
    if mixed_target.is_emulated:
        pytest.skip("On PoCL 3.1, OpenMM's kernel for the kinetic energy crashes with a single particle.")
    case = synthetic.from_sites([synthetic.site(charge=2.0)], [[0.1, 0.2, 0.3]]).using("NoCutoff", "Mutual")
    kirkwood = openmm.AmoebaGeneralizedKirkwoodForce()
    kirkwood.addParticle(2.0, 0.18, 0.7)
    kirkwood.setIncludeCavityTerm(0)
    case.system.addForce(kirkwood)
    born = -138.935457644 * 2.0**2 / (2 * 0.18) * (1 - 1 / 78.3)
    assert_close(case.start(mixed_target).energy(-1), born, mixed_target.tolerance)


@pytest.mark.exhaustive
def test_dipoles_are_those_of_the_energy(mixed_target):
    """Stock reports the vacuum's. In a field E the energy changes by minus the dipole times E."""
    case = family.in_solvent()
    system = case.accelerated(mixed_target.epsilon)
    force = openmmpolar.findForce(system)
    for kind in (force.PolarScale, force.PolarIntraScale, force.DirectScale):
        force.setScaleFactors(kind, [1, 1, 1, 1])
    dipole = Run(system, case.positions, mixed_target).query("getSystemDipole")
    force.addGlobalParameter("Ex", 0.0)
    force.setExternalFieldParameters("Ex", None, None)
    force.setMutualInducedTargetEpsilon(1e-9)
    assert_close(-dipole[0], oracles.parameter_slope(Run(system, case.positions, REFERENCE), "Ex", 1.0), 1e-4)


@exhaustive
def test_force_groups_and_terms_tell_the_solvent_from_the_vacuum(mixed_target):
    case = family.in_solvent()
    for group, kind in ((3, openmm.AmoebaGeneralizedKirkwoodForce), (4, openmm.AmoebaWcaDispersionForce)):
        find(case.system, kind).setForceGroup(group)
    whole, dispersion = (family.stock(case).evaluate(groups) for groups in (-1, {4}))
    vacuum = family.stock(case.copy().keeping({MULTIPOLE_GROUP})).evaluate()
    run, tolerance = case.start(mixed_target), 3 * mixed_target.tolerance
    assert_same(run.evaluate({MULTIPOLE_GROUP}), vacuum, tolerance)
    assert_close(run.evaluate({3}).forces, whole.forces - vacuum.forces - dispersion.forces, tolerance)
    assert_same(run.evaluate(-1), whole, tolerance)
    terms = {key: plain(energy) for key, energy in openmmpolar.getEnergyTerms(run.context).items()}
    assert_close(terms["solvation"], whole.energy - vacuum.energy, tolerance)
    assert_close(terms["multipole"] + terms["polarization"], vacuum.energy, tolerance)


@exhaustive
@pytest.mark.parametrize("polarization", ["Mutual", "Extrapolated"])
def test_the_derivative_by_lambda_includes_the_solvent(mixed_target, polarization):
    case = family.in_solvent(polarization)
    system = case.accelerated(mixed_target.epsilon)
    force = openmmpolar.findForce(system)
    force.addGlobalParameter("lambda", 0.6)
    force.addParticleScaling(range(6), "lambda", "lambda")
    force.addEnergyParameterDerivative("lambda")
    run = Run(system, case.positions, mixed_target)
    force.setMutualInducedTargetEpsilon(1e-9)
    reference = Run(system, case.positions, REFERENCE)
    assert_close(run.derivatives()["lambda"], oracles.parameter_slope(reference, "lambda", 1e-2), 1e-4)
    energies = plain(openmmpolar.getEnergies(run.context, [{"lambda": 0.0}, {"lambda": 1.0}]))
    assert_close(energies, [reference.set({"lambda": value}).energy() for value in (0.0, 1.0)], 1e-5)


def change(system):
    kirkwood, dispersion = (
        find(system, kind) for kind in (openmm.AmoebaGeneralizedKirkwoodForce, openmm.AmoebaWcaDispersionForce)
    )
    kirkwood.setParticleParameters(2, kirkwood.getParticleParameters(2)[0], 0.24, 0.5, 0.22, 0.1)
    kirkwood.setSolventDielectric(10.0)
    kirkwood.setProbeRadius(0.2)
    dispersion.setParticleParameters(4, 0.22, 0.9)
    dispersion.setShctd(0.7)
    return kirkwood, dispersion


def test_an_update_applies_the_settings_too(mixed_target):
    case = family.in_solvent()
    run = case.start(mixed_target)
    run.evaluate()
    for force in change(run.system):
        force.updateParametersInContext(run.context)
    change(case.system)
    assert_same(run.evaluate(), family.stock(case).evaluate(), mixed_target.tolerance)


def test_a_refused_update_leaves_the_context_as_it_was(mixed_target):
    run = family.in_solvent().start(mixed_target)
    before = run.evaluate()
    kirkwood, _ = change(run.system)
    kirkwood.setParticleParameters(1, 0.0, -0.1, 0.7, 0.1, 0.0)
    with pytest.raises(OpenMMException, match=r"particle 1.*radius"):
        kirkwood.updateParametersInContext(run.context)
    assert_same(run.evaluate(), before, mixed_target.tolerance)


def test_dispersion_has_a_virial_and_the_solvent_says_that_it_has_none(mixed_target):
    case = family.in_solvent()
    find(case.system, openmm.AmoebaWcaDispersionForce).setForceGroup(4)
    run = case.start(mixed_target)
    virial = plain(find(run.system, WcaDispersionForce).getVirial(run.context, asNumpy=True))
    assert_close(virial, oracles.numerical_virial(family.stock(case), {4}), 1e-4)
    for force in (run.multipoles, find(run.system, GeneralizedKirkwoodForce)):
        with pytest.raises(OpenMMException, match="does not serve implicit solvent"):
            force.getVirial(run.context)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda m, k, w: k.setSoluteDielectric(2.0), "solute dielectric"),
        (lambda m, k, w: k.setSolventDielectric(float("nan")), "solvent dielectric"),
        (lambda m, k, w: k.addParticle(0, 0.1, 0.7), "particles"),
        (lambda m, k, w: k.setParticleParameters(0, k.getParticleParameters(0)[0], 15, 0.7, 0.1, 0), "radius is 15"),
        (lambda m, k, w: set_multipole(m, 5, charge=0.123), r"particle 5.*charge"),
        (lambda m, k, w: m.setNonbondedMethod(m.PME), "NoCutoff"),
        (lambda m, k, w: w.setParticleParameters(3, 0.1, -1.0), r"particle 3.*epsilon"),
        (lambda m, k, w: w.setRmino(0.0), "rmino"),
    ],
)
def test_bad_input_is_named(spoil, message):
    case = family.in_solvent()
    system = case.accelerated(1e-5)
    spoil(openmmpolar.findForce(system), find(system, GeneralizedKirkwoodForce), find(system, WcaDispersionForce))
    with pytest.raises(OpenMMException, match=message):
        Run(system, case.positions, REFERENCE)


def test_the_solvent_needs_the_plugins_multipoles():
    case = family.in_solvent()
    system = case.accelerated(1e-5)
    system.removeForce(0)
    with pytest.raises(OpenMMException, match="needs one PolarizableMultipoleForce"):
        Run(system, case.positions, REFERENCE)


def test_create_system_forgets_earlier_topologies_and_reads_the_cavity_flag(tmp_path):
    text = (Path(app.__file__).parent / "data" / "amoeba2018_gk.xml").read_text()
    (tmp_path / "gk.xml").write_text(text.replace('includeCavityTerm="1"', 'includeCavityTerm="0"'))
    force_field = app.ForceField(str(tmp_path / "gk.xml"), "amoeba2018.xml")
    first, second = (amoeba.from_templates(force_field, chain) for chain in ("ACE ALA NME", "HOH"))
    openmmpolar.createSystem(force_field, first)
    kirkwood = find(openmmpolar.createSystem(force_field, second), GeneralizedKirkwoodForce)
    assert [plain(kirkwood.getParticleParameters(i)[0]) for i in range(3)] == [0.25983, 0.25983, -0.51966]
    assert kirkwood.getIncludeCavityTerm() == 0
