"""Tinker's records for HIPPO, AMOEBA+ and implicit solvent, against stock's forces and closed formulas."""

import os

import numpy as np
import pytest

import openmmpolar
from openmmpolar import GeneralizedKirkwoodForce, PenetrationForce, WcaDispersionForce, tinker
from openmmpolar.__main__ import main
from support import family
from support.cases import plain
from support.tinker_files import (
    COULOMB,
    HEADER,
    context_of,
    force_of,
    load_molecule,
    load_quietly,
    multipole,
    terms_of,
    write_molecule,
)

WATER = """
    d-equals-p
    polar-12-intra 0
    induce-12-scale 0.2
    bond 1 2 556.85 0.9572
    angle 2 1 2 48.7 108.5
    polarize 1 0.795 2
    polarize 2 0.341 1
    chgpen 1 6 4.7075
    chgpen 2 -1 4.7909
    repulsion 1 21.6832 4.3097 2.4233
    repulsion 2 16.0296 4.6450 0.8086
    dispersion 1 18.7737 4.7075
    dispersion 2 4.5670 4.7909
    chgtrn 1 3.993209 0
    chgtrn 2 0 3.5582
"""
MOMENTS = multipole("1 -2 -2", -0.3828, (0, 0, 0.05477), (0.69866, 0, -0.60471, 0, 0, -0.09395)) + multipole(
    "2 1 2", 0.1914, (0, 0, -0.20097), (0.03881, 0, 0.02214, 0, 0, -0.06095)
)
IONS = "nonbondterm none\n" + multipole("1", 1.0) + multipole("2", -1.0)
PAIR = [[0, 0, 0], [2.5, 0, 0]]
SOLVENT = f"""
    parameters {HEADER}
    solvate GK
    valenceterm none
    vdw 1 3.8 0.1
    vdw 2 3.4 0.11
    vdw 3 2.6 0.02 0.9
    polarize 1 1.3 0.39
    polarize 2 0.8 0.39
    polarize 3 0.5 0.39
    solute 1 1 1 4.2 0.12
    solute 2 1 1 3.0 0.2
    solute 3 1 1 2.8 0.3
""" + "".join(multipole(str(kind), charge) for kind, charge in ((1, 0.3), (2, -0.5), (3, 0.2)))


def waters(folder, key="", count=8, box=None):
    positions = 10 * family.hippo_water(False).positions[: 3 * count]
    bonds = [(3 * n + 1, 3 * n + h) for n in range(count) for h in (2, 3)]
    return load_molecule(folder, "OHH" * count, positions, bonds, WATER + MOMENTS + key, [1, 2, 2] * count, box)


def solute(folder, key=""):
    return write_molecule(folder, "COH", [[0, 0, 0], [1.4, 0, 0], [1.8, 0.9, 0]], [(1, 2), (2, 3)], SOLVENT + key)


def test_hippo_water_equals_stock(tmp_path):
    key = "valenceterm none\ncutoff 1e7\npolarization opt2\nopt-coeff 0.042 0.635 0.414"
    expected = family.stock(family.hippo_water(False)).energy() / 4.184
    terms = terms_of(waters(tmp_path, key, count=64))
    assert terms.keys() == {"multipole", "polarization", "repulsion", "dispersion", "chgtrn"}
    assert sum(terms.values()) == pytest.approx(expected, rel=1e-6)


@pytest.mark.parametrize("term", ["multipole", "polarize", "repulsion", "dispersion", "chgtrn"])
def test_a_term_alone_keeps_its_energy_and_the_flux(tmp_path, term):
    key, name = "bndcflux 1 2 -3.0\n", term.replace("polarize", "polarization")
    alone, whole = terms_of(waters(tmp_path, f"{key}{term}term only")), terms_of(waters(tmp_path, key))
    assert alone == {name: pytest.approx(whole[name], rel=1e-7)}


def test_a_dielectric_divides_electrostatics_and_transfer_alone(tmp_path):
    plain_terms, halved = (
        terms_of(waters(tmp_path, f"angcflux 2 1 2 1 1 0 0\ndielectric {value}")) for value in (1, 2)
    )
    factors = {key: halved[key] / energy for key, energy in plain_terms.items()}
    halves = dict.fromkeys(("multipole", "polarization", "chgtrn"), 0.5)
    assert factors == pytest.approx(dict.fromkeys(factors, 1.0) | halves, rel=1e-5)


def test_cutoffs_and_the_dispersions_mesh_have_tinkers_defaults(tmp_path):
    force = openmmpolar.findForce(
        waters(tmp_path, "ewald\ndewald\nchgtrn-taper 5", box=[30, 30, 25, 90, 90, 90]).createSystem()
    )
    ranges = [[plain(length) for length in force.getTermCutoff(term)] for term in range(3)]
    assert np.ravel(ranges) == pytest.approx([0.6, 0.54, 0.7, 0.63, 0.6, 0.5])
    assert force.getDPMEParameters() == [pytest.approx(5.4459, abs=1e-4), 24, 24, 20]
    assert force.getDispersionMethod() == force.TinkerDispersionMesh


@pytest.mark.parametrize(
    ("key", "name"),
    [
        ("dewald", "switchDistance"),
        ("dispersionterm none", "vdwCutoff"),
        ("nonbondterm none\nrepulsionterm", "nonbondedCutoff"),
    ],
)
def test_a_range_that_no_term_takes_is_refused(tmp_path, key, name):
    with pytest.raises(ValueError, match=f"{name} would have no effect.*only the key sets"):
        waters(tmp_path, key, box=[30, 30, 25, 90, 90, 90]).createSystem(**{name: 0.5})


def test_a_shorter_cutoff_keeps_the_accuracy_of_the_dispersions_mesh(tmp_path):
    model = waters(tmp_path, "nonbondterm none\ndispersionterm\ndewald", box=[30, 30, 25, 90, 90, 90])
    usual = openmmpolar.findForce(model.createSystem()).getDPMEParameters()
    short = openmmpolar.findForce(model.createSystem(vdwCutoff=0.4)).getDPMEParameters()
    assert all(size / short[0] >= old / usual[0] for size, old in zip(short[1:], usual[1:], strict=True))
    assert short[0] > 1.5 * usual[0]


def test_simulate_gives_hippo_heavy_hydrogens_sooner_and_refuses_a_long_step_at_once(tmp_path, monkeypatch, capfd):
    monkeypatch.setattr(os, "environ", os.environ.copy())
    command = ["simulate", str(waters(tmp_path).files[0]), "--output", str(tmp_path / "run"), "--platform", "CPU"]
    assert main([*command, "--timestep", "8"]) == 1
    assert "a step of 8 fs is too long" in capfd.readouterr().err
    assert not (tmp_path / "run").exists()
    assert main([*command, "--timestep", "4", "--equilibration", "0.02", "--time", "0.00008"]) == 0


@pytest.mark.parametrize(
    ("rule", "expected"),
    [("separate", -2 * np.exp(-3.5 * 2.5) - 8 * np.exp(-3 * 2.5)), ("combined", -4 * np.exp(-3.25 * 2.5))],
)
def test_charge_transfer(tmp_path, rule, expected):
    key = f"{IONS}chgtrnterm\nchargetransfer {rule}\nchgtrn 1 5 5\nchgtrn -1 2 3\nchgtrn 2 8 3.5"
    assert terms_of(load_molecule(tmp_path, "CO", PAIR, [], key)) == {"chgtrn": pytest.approx(COULOMB * expected)}


def test_amoeba_plus_has_gordons_second_form_and_its_own_direct_damping(tmp_path):
    key = f"{IONS}multipoleterm\npolarizeterm\nd-equals-p\npenetration gordon2\nchgpen 1 1 3\nchgpen 2 7 2\n"
    terms = terms_of(load_molecule(tmp_path, "CO", PAIR, [], key + "polarize 1 0 0.39 0.7\npolarize 2 1 0.39 0.7"))
    assert terms["multipole"] == pytest.approx(COULOMB * (7 - 8 * (1 - np.exp(-2 * 2.5))) / 2.5)
    assert terms["polarization"] == pytest.approx(-COULOMB / 2 / 2.5**4)
    damped = load_molecule(
        tmp_path, "CO", PAIR, [], key + "polarization direct\npolarize 1 1 0.39 0\npolarize 2 1 0.39 0.7"
    )
    assert terms_of(damped)["polarization"] == pytest.approx(-COULOMB * ((1 - np.exp(-0.7 * 2.5**1.5)) / 2.5**2) ** 2)


def test_flux_records_may_name_their_classes_in_either_order(tmp_path):
    def charges(records):
        key = f"valenceterm none\npolarizeterm none\nvdwterm none\n{records}\n"
        key += "bond 1 2 1 1\nbond 2 3 1 1\nangle 1 2 3 1 60\n"
        key += "".join(multipole(str(kind), 0.0) for kind in (1, 2, 3))
        model = load_molecule(tmp_path, "COH", [[1.2, 0, 0], [0, 0, 0], [0, 1.5, 0]], [(1, 2), (2, 3)], key)
        context = context_of(model)
        dipole = plain(openmmpolar.findForce(context.getSystem()).getSystemDipole(context, asNumpy=True))
        return dipole[:2] / [0.12, 0.15]

    for records in ("bndcflux 1 2 0.5", "bndcflux 2 1 -0.5"):
        assert charges(records) == pytest.approx([-0.5 * 0.2, 0])
    for records in ("angcflux 1 2 3 0.1 0.2 0.3 0.4", "angcflux 3 2 1 0.2 0.1 0.4 0.3"):
        assert charges(records) == pytest.approx([0.1 * np.pi / 6 + 0.3 * 0.5, 0.2 * np.pi / 6 + 0.4 * 0.2])


def test_molecules_can_be_selected_and_solvated(tmp_path):
    key = "bndcflux 1 2 -0.03\nexchpol 1 6 0.3 1.6 1"
    assert terms_of(waters(tmp_path, key).select(range(6))) == pytest.approx(terms_of(waters(tmp_path, key, count=2)))
    model = waters(tmp_path, key, count=1).solvate(boxSize=(1.5, 1.5, 1.5))
    force, positions = force_of(model.createSystem(), PenetrationForce), model.getPositions(asNumpy=True)._value
    assert force.getNumBondFluxes() == 2 * len(positions) // 3 > 100
    assert np.linalg.norm(positions[3::3] - positions[0], axis=1).min() > 0.25
    assert force.getDispersionMethod() == force.TinkerDispersionMesh


@pytest.mark.parametrize(
    ("key", "message"),
    [
        ("chgpen 2 1 0", "no chgpen record with an exponent"),
        ("repulsion 1 20 0 3", "exponent is 0"),
        ("dispersion 1 18", "the root of C6 and an exponent"),
        ("exchpol 1 -1 1 1 1", "positive numbers"),
        ("penetration gordon3", "'gordon3' is not supported"),
        ("dewald", "dewald without a box"),
        ("a-axis 20\ndewald\ndpme-order 6", "dpme-order is not supported"),
        ("a-axis 20\ndisp-correction", "disp-correction is not supported"),
        ("ligand 1 2 3\nele-lambda 0.5", "ele-lambda does not serve"),
        ("ligand 1 2 3\nvdw-lambda 0.5", "vdw-lambda does not serve"),
        ("polarize 1 0.8 0.39 0.7 2\npolpair 1 1 0.3 0.5", "polpair does not serve"),
        ("bndcflux 1 2 1\nexternal-field 1 0 0", "charge flux"),
    ],
)
def test_what_hippo_lacks_is_refused_by_name(tmp_path, key, message):
    with pytest.raises(tinker.TinkerFileError, match=message):
        waters(tmp_path, key).createSystem()


@pytest.mark.parametrize(
    ("records", "message"),
    [("chgpen 1 1 3\nchgpen 2 7 2", "no file has d-equals-p"), ("chgtrn 1 1 3", "AMOEBA's polarization")],
)
def test_two_sets_of_dipoles_are_refused_with_these_terms(tmp_path, records, message):
    with pytest.raises(tinker.TinkerFileError, match=message):
        load_molecule(tmp_path, "CO", PAIR, [], f"{IONS}nonbondterm\npolarize 1 1 0.39\npolarize 2 1 0.39\n{records}")


def test_the_solvent_has_tinkers_radii_and_corrections(tmp_path):
    model = tinker.load(solute(tmp_path))
    system = model.createSystem(cavityTerm="openmm")
    kirkwood, dispersion = force_of(system, GeneralizedKirkwoodForce), force_of(system, WcaDispersionForce)
    rows = [[plain(value) for value in kirkwood.getParticleParameters(atom)] for atom in range(3)]
    expected = [[0.3, 0.21, 0.695, 0.19, 0.12], [-0.5, 0.15, 0.7965, 0.17, 0.2], [0.2, 0.14, 0, 0.13, 0.2]]
    assert np.array(rows) == pytest.approx(np.array(expected))
    assert (
        kirkwood.getTanhRescaling() and kirkwood.getIncludeCavityTerm() and plain(kirkwood.getDescreenOffset()) == 0.03
    )
    assert (plain(dispersion.getDispoff()), dispersion.getShctd()) == (0.1056, 0.75)
    assert [plain(value) for value in dispersion.getParticleParameters(2)] == pytest.approx([0.13, 0.02 * 4.184])
    assert terms_of(model, cavityTerm="none")["solvation"] < terms_of(model, cavityTerm="openmm")["solvation"]

    key = "neck-correction FALSE\ntanh-correction false\ndescreen-offset 0.1"
    kirkwood = force_of(tinker.load(solute(tmp_path, key)).createSystem(cavityTerm="none"), GeneralizedKirkwoodForce)
    assert (kirkwood.getParticleParameters(0)[4], kirkwood.getTanhRescaling()) == (0, False)
    assert plain(kirkwood.getDescreenOffset()) == pytest.approx(0.01)


def test_tinkers_cavity_term_is_refused_and_openmms_offered(tmp_path, capsys):
    xyz = str(solute(tmp_path))
    assert main(["analyze", xyz, "--platform", "Reference"]) == 1
    assert "Tinker's cavity term" in capsys.readouterr().err
    assert main(["analyze", xyz, "--platform", "Reference", "--cavity-term", "openmm"]) == 0
    assert "Implicit solvation" in capsys.readouterr().out
    with pytest.raises(ValueError, match="cavityTerm would have no effect"):
        waters(tmp_path).createSystem(cavityTerm="none")


def test_the_virial_of_the_solvent_is_refused(tmp_path, capsys):
    xyz = solute(tmp_path)
    assert main(["analyze", str(xyz), "--cavity-term", "none", "--virial"]) == 1
    assert "Leave out --virial" in capsys.readouterr().err
    with pytest.raises(ValueError, match="no virial for implicit solvent"):
        tinker.getInternalVirial(context_of(load_quietly(xyz), cavityTerm="none"))


@pytest.mark.parametrize(
    "key", ["a-axis 30", "mpole-cutoff 9", "gk-radius bondi", "hct-scale 0.7", "tanh-correction maybe"]
)
def test_what_the_solvent_lacks_is_refused(tmp_path, key):
    with pytest.raises(tinker.TinkerFileError, match=f"solvate GK (does|takes)|{key.split()[0]}"):
        load_quietly(solute(tmp_path, key)).createSystem(cavityTerm="none")


@pytest.mark.parametrize("key", ["surface-tension 0.08", "ele-lambda 0.5\nligand 1 2 3"])
def test_settings_that_act_otherwise_in_tinker_are_reported(tmp_path, key):
    with pytest.warns(tinker.TinkerWarning, match=key.split()[0]):
        load_quietly(solute(tmp_path, key)).createSystem(cavityTerm="none")
