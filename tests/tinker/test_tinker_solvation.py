"""A ligand joins water, ions and a protein."""

import random

import numpy as np
import pytest
from openmm import app, unit

import openmmpolar
from openmmpolar import tinker
from openmmpolar.tinker import TinkerFileError
from support import amoeba
from support.tinker_files import EXAMPLES, HEADER, energy_of, force_of, load_molecule, multipole, terms_of

pytestmark = pytest.mark.filterwarnings("error")

SMALL_BOX = {"boxSize": (1.5, 1.5, 1.5)}
CHEAP = {"nonbondedCutoff": 0.6, "polarization": "direct"}


def add_to_key(xyz, lines):
    key = xyz.with_suffix(".key")
    key.write_text(f"{key.read_text()}{lines}\n")


def test_water_and_ions_are_the_same_from_each_source(ligand, amoeba2018):
    add_to_key(ligand, multipole("-6", -2.7) + "vdwpair 404 93 3.0 0.5\nvdwpair 404 90 3.5 0.3")
    models = []
    for files, force_field in (([HEADER], None), ([HEADER, amoeba2018], None), ([HEADER], amoeba.force_field())):
        random.seed(0)
        models.append(tinker.load(ligand, parameters=files).solvate(force_field, **SMALL_BOX))
    expected = terms_of(models[0], **CHEAP)
    assert [terms_of(model, **CHEAP) for model in models[1:]] == [pytest.approx(expected, rel=1e-7)] * 2
    names = [residue.name for residue in models[0].topology.residues()]
    assert names[:2] + names[-3:] == ["UNL", "HOH", "HOH", "NA", "NA"]

    # The written structure, with the force field's parameter file, is the same model.
    models[0].writeXyz(ligand)
    add_to_key(ligand, "ewald\nvdw-correction")
    assert terms_of(tinker.load(ligand, parameters=[HEADER, amoeba2018]), **CHEAP) == pytest.approx(expected, rel=1e-5)


def test_a_part_of_a_structure_keeps_the_water_of_the_whole(ligand, amoeba2018):
    files = [HEADER, amoeba2018]
    tinker.load(ligand, parameters=files).solvate(**SMALL_BOX).writeXyz(ligand)
    add_to_key(ligand, 'atom 901 90 O "Other water O" 8 15.999 2\natom 902 91 H "Other water H" 1 1.008 1')
    model = tinker.load(ligand, parameters=files)
    for _ in range(2):
        model = model.select(range(12)).solvate(**SMALL_BOX)
    model.writeXyz(ligand)
    assert ligand.read_text().splitlines()[-3].split()[5] == "349"


def test_a_solvated_ligand_is_a_neutral_liquid_under_pme(ligand):
    dry = tinker.load(ligand, parameters=[HEADER])
    model = dry.solvate(padding=1.0 * unit.nanometer, ionicStrength=0.5 * unit.molar, positiveIon="K+")
    assert dry.topology.getNumAtoms() == 12
    assert {residue.name for residue in model.topology.residues()} == {"UNL", "HOH", "K", "CL"}
    system = model.createSystem()
    multipoles, vdw = openmmpolar.findForce(system), force_of(system, openmmpolar.BufferedVdwForce)
    assert multipoles.getNonbondedMethod() == multipoles.PME
    assert vdw.getUseDispersionCorrection()
    count = system.getNumParticles()
    assert sum(multipoles.getMultipoleParameters(i)[0]._value for i in range(count)) == pytest.approx(0, abs=1e-4)
    positions = model.getPositions(asNumpy=True)._value
    oxygens = [atom.index for atom in model.topology.atoms() if atom.residue.name == "HOH" and atom.name == "O"]
    assert np.linalg.norm(positions[oxygens][:, None] - positions[:12], axis=2).min() > 0.29
    assert 0.8 < len(oxygens) / 8 / 33.4 < 1.05
    with pytest.raises(ValueError, match="the model has no box"):
        dry.solvate()
    with pytest.raises(ValueError, match="three sites"):
        dry.solvate(model="tip4pew", padding=1)


def test_a_ligand_and_a_protein_give_what_the_force_field_gives_for_both(ligand):
    # The force field has this pair for the amide's hydrogen, whose class is 4 there.
    add_to_key(ligand, "vdwpair 406 31 3.1 0.04")
    pdb = app.PDBFile(app.__file__.replace("__init__.py", "data/test.pdb"))
    protein = app.Modeller(pdb.topology, pdb.positions)
    protein.delete([residue for residue in pdb.topology.residues() if residue.name == "HOH"])
    protein.topology.setPeriodicBoxVectors(None)
    positions = np.array(protein.positions._value)
    positions += np.array([0.7, 0, 0]) - positions[positions[:, 0].argmin()]
    model = tinker.load(ligand, parameters=[HEADER]).combine(protein.topology, positions, amoeba.force_field())

    same = app.PDBFile(str(EXAMPLES / "n_methylacetamide.pdb"))
    both = app.Modeller(same.topology, same.positions)
    both.add(protein.topology, protein.positions)
    system = openmmpolar.createSystem(amoeba.force_field(), both.topology, polarization="direct")
    expected = terms_of(model, system=system)
    assert "tortors" in expected
    assert terms_of(model, polarization="direct") == pytest.approx(expected, rel=1e-7)
    assert [residue.name for residue in model.topology.residues()][:2] == ["UNL", "LEU"]


@pytest.mark.parametrize("line", ["mpole-14-scale 0.5", "epsilonrule geometric", "vdw-14-scale 0.5", "dielectric 2"])
def test_sources_that_conflict_are_refused(ligand, line):
    add_to_key(ligand, line)
    with pytest.raises(TinkerFileError, match=rf"ligand.key, line \d+: {line.split()[0]} is .*conflict"):
        tinker.load(ligand, parameters=[HEADER]).solvate(**SMALL_BOX)


def test_a_class_or_type_of_the_same_number_in_both_sources_is_kept_apart(tmp_path):
    key = f"{multipole(349, 0)}polarize 349 0 0\nvdwterm only\nvdw 349 4 0.1\nvdw 90 5 0.2\n"
    energies = []
    for pair in ("", "vdwpair 349 90 3 9"):
        load_molecule(tmp_path, "S", [[0, 0, 0]], [], key + pair, types=[349])
        model = tinker.load(tmp_path / "test.xyz", parameters=[HEADER]).solvate(**SMALL_BOX)
        energies.append(energy_of(model, vdwCutoff=0.6))
    assert energies[0] == energies[1]
    with pytest.raises(TinkerFileError, match=r"atom 2 has a type .* for another atom"):
        model.writeXyz(tmp_path / "out.xyz")


def test_the_keys_grid_holds_only_for_its_own_box(ligand):
    key = ligand.with_suffix(".key")
    key.write_text(key.read_text() + "a-axis 12\newald\npme-grid 24\n")
    model = tinker.load(ligand, parameters=[HEADER])

    def grid(solvated):
        return list(openmmpolar.findForce(solvated.createSystem()).getPMEParameters()[1:])

    assert grid(model.solvate()) == [24] * 3
    with pytest.warns(tinker.TinkerWarning, match="pme-grid was chosen for another box"):
        assert grid(model.solvate(**SMALL_BOX)) == [18] * 3


@pytest.mark.parametrize("box", ["", "a-axis 16"])
def test_the_keys_shape_holds_for_the_new_box_or_gets_a_warning(ligand, box):
    add_to_key(ligand, f"dodecahedron\n{box}")
    model = tinker.load(ligand, parameters=[HEADER])
    assert model.solvate(padding=0.8, boxShape="dodecahedron").cellShape == "dodecahedron"
    with pytest.warns(tinker.TinkerWarning, match=r"ligand.key, line \d+: the new box is not the key's dodecahedron"):
        assert model.solvate(**SMALL_BOX).cellShape == ""
