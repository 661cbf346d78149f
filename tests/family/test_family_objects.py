"""The forces of implicit solvent, HIPPO and AMOEBA+ as Python objects and as XML."""

import copy
import gc
import inspect
import pickle

import openmm
import pytest
from openmm import OpenMMException, XmlSerializer, unit

import openmmpolar
from openmmpolar import GeneralizedKirkwoodForce, PenetrationForce, WcaDispersionForce
from support import family
from support.cases import Run, find
from support.checks import assert_same
from support.targets import REFERENCE

REPLACED = [
    (GeneralizedKirkwoodForce, openmm.AmoebaGeneralizedKirkwoodForce, family.in_solvent),
    (WcaDispersionForce, openmm.AmoebaWcaDispersionForce, family.in_solvent),
    (PenetrationForce, openmm.HippoNonbondedForce, lambda: family.hippo_molecules(periodic=True)),
]
CASES = {
    "solvent": family.in_solvent,
    "HIPPO": lambda: family.beyond_stock("HIPPO", True, overlap=PenetrationForce.GaussianOverlap),
    "AMOEBA+": lambda: family.beyond_stock("AMOEBA+", True),
}


@pytest.mark.parametrize(("ours", "stock", "build"), REPLACED)
def test_stocks_methods_have_the_same_keywords_and_answers(ours, stock, build):
    case = build()
    old, new = find(case.system, stock), find(system := case.accelerated(1e-5), stock)
    assert type(new) is ours and system.getNumForces() == case.system.getNumForces()
    for name, method in vars(stock).items():
        if name.startswith("_") or not inspect.isfunction(method):
            continue
        keywords = list(inspect.signature(method).parameters)
        assert getattr(ours, name) is not method
        if "args" not in keywords:
            assert list(inspect.signature(getattr(ours, name)).parameters) == keywords, name
        if name.startswith("get") and "context" not in keywords:
            index = [3] * (len(keywords) - 1)
            assert getattr(new, name)(*index) == getattr(old, name)(*index), name


def test_quantities_are_converted_and_wrong_units_refused():
    kirkwood, dispersion, penetration = GeneralizedKirkwoodForce(), WcaDispersionForce(), PenetrationForce()
    kirkwood.addParticle(0.5, 2 * unit.angstrom, 0.7)
    assert kirkwood.getParticleParameters(0)[3] / unit.nanometer == pytest.approx(0.2)
    dispersion.setEpso(1 * unit.kilocalorie_per_mole)
    assert dispersion.getEpso() / unit.kilojoule_per_mole == pytest.approx(4.184)
    penetration.addBondFlux(0, 1, 1 * unit.angstrom, 0.1 * unit.elementary_charge / unit.angstrom)
    assert penetration.getBondFluxParameters(0)[2:] == pytest.approx([0.1, 1.0])
    with pytest.raises(TypeError, match="inputValue"):
        dispersion.setRmino(1 * unit.kilocalorie_per_mole)


def test_fluxes_read_back_as_they_were_set():
    force, bond, angle = PenetrationForce(), [2, 3, 0.2, 0.4], [3, 4, 5, 1.5, 0.11, 0.12, 0.2, 0.3, 0.4, 0.5]
    force.setBondFluxParameters(force.addBondFlux(0, 1, 0.1, 0.1), *bond)
    force.setAngleFluxParameters(force.addAngleFlux(0, 1, 2, 2.0, 0.1, 0.1, 0, 0, 0, 0), *angle)
    assert list(force.getBondFluxParameters(0)) == bond
    assert list(force.getAngleFluxParameters(0)) == angle


def test_components_that_would_not_sum_to_the_energy_are_refused():
    run = CASES["HIPPO"]().start(REFERENCE)
    with pytest.raises(OpenMMException, match=r"no place for repulsion.*getEnergyTerms"):
        run.multipoles.getEnergyComponents(run.context)


@pytest.mark.parametrize("name", CASES)
def test_xml_and_pickles_keep_everything(name):
    case = CASES[name]()
    if name == "solvent":
        openmmpolar.accelerate(case.system)
    expected = Run(case.system, case.positions, REFERENCE).evaluate()
    text = XmlSerializer.serialize(case.system)
    for restored in (XmlSerializer.deserialize(text), pickle.loads(pickle.dumps(case.system))):
        assert XmlSerializer.serialize(restored) == text
        assert_same(Run(restored, case.positions, REFERENCE).evaluate(), expected, 0.0)
    for force in case.system.getForces():
        assert type(copy.deepcopy(force)) is type(force)
        with pytest.raises(OpenMMException, match="version"):
            XmlSerializer.deserialize(XmlSerializer.serialize(force).replace(' version="', ' version="9'))


@pytest.mark.parametrize("name", CASES)
def test_a_context_outlives_the_forces_that_were_removed(name):
    run = CASES[name]().start(REFERENCE)
    before = run.evaluate()
    run.multipoles = None
    while run.system.getNumForces():
        run.system.removeForce(0)
    gc.collect()
    assert_same(run.evaluate(), before, 1e-7)
