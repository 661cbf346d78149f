"""Tinker's files that were written from OpenMM's amoeba2018.xml give what stock gives for that force field."""

import numpy as np
import openmm
import pytest
from openmm import app, unit

import openmmpolar
from openmmpolar import tinker
from support import amoeba
from support.checks import assert_close
from support.tinker_files import EXAMPLES, HEADER, context_of, terms_of, types_from_openmm, write_from_openmm

STOCK_TERMS = {
    "bond": ["AmoebaBondForce"],
    "angle": ["AmoebaAngleForce", "AmoebaInPlaneAngleForce"],
    "strbnd": ["AmoebaStretchBendForce"],
    "ureybrad": ["HarmonicBondForce"],
    "opbend": ["AmoebaOutOfPlaneBendForce"],
    "torsion": ["PeriodicTorsionForce"],
    "pitors": ["AmoebaPiTorsionForce"],
    "strtors": ["AmoebaStretchTorsionForce"],
    "angtors": ["AmoebaAngleTorsionForce"],
    "tortors": ["AmoebaTorsionTorsionForce"],
    "vdw": ["AmoebaVdwForce"],
    "electrostatics": ["AmoebaMultipoleForce"],
}


def evaluate_stock(topology, positions):
    """The terms in kcal/mol, and the forces."""
    system = amoeba.force_field().createSystem(topology, rigidWater=False, mutualInducedTargetEpsilon=1e-8)
    # This rewrites two expressions that take seconds to compile, and only those are kept from it.
    rewritten = openmm.XmlSerializer.clone(system)
    openmmpolar.accelerate(rewritten)
    for force in system.getForces():
        if force.getName() in ("AmoebaInPlaneAngleForce", "AmoebaOutOfPlaneBendForce"):
            force.setEnergyFunction(
                next(f for f in rewritten.getForces() if f.getName() == force.getName()).getEnergyFunction()
            )
        force.setForceGroup(next((n for n, names in enumerate(STOCK_TERMS.values()) if force.getName() in names), 31))
    context = openmm.Context(system, openmm.VerletIntegrator(0.001), openmm.Platform.getPlatformByName("Reference"))
    context.setPositions(positions)
    energies = [context.getState(energy=True, groups={n}).getPotentialEnergy() for n in range(len(STOCK_TERMS))]
    terms = {key: energy / unit.kilocalorie_per_mole for key, energy in zip(STOCK_TERMS, energies, strict=True)}
    return {key: value for key, value in terms.items() if abs(value) > 1e-11}, forces_of(context)


def forces_of(context):
    return context.getState(forces=True).getForces(asNumpy=True)._value


def assert_as_stock(model, topology, positions, keys, tolerance):
    expected, forces = evaluate_stock(topology, positions)
    terms = terms_of(model, mutualInducedTargetEpsilon=1e-8)
    terms["electrostatics"] = terms.pop("multipole") + terms.pop("polarization")
    assert set(keys.split()) <= set(expected)
    assert terms == pytest.approx(expected, rel=tolerance, abs=1e-9)
    assert_close(forces_of(context_of(model, mutualInducedTargetEpsilon=1e-8)), forces, tolerance)


def convert(tmp_path, amoeba2018, topology, positions):
    xyz = write_from_openmm(tmp_path / "test.xyz", topology, positions, types_from_openmm(topology))
    return tinker.load(xyz, parameters=[HEADER, amoeba2018])


def test_a_protein_with_water_and_ions(tmp_path, amoeba2018):
    pdb = app.PDBFile(app.__file__.replace("__init__.py", "data/test.pdb"))
    modeller = app.Modeller(pdb.topology, pdb.positions)
    modeller.delete([residue for residue in pdb.topology.residues() if residue.name == "HOH"][3:])
    modeller.topology.setPeriodicBoxVectors(None)
    positions = np.array(modeller.positions.value_in_unit(unit.nanometer))
    model = convert(tmp_path, amoeba2018, modeller.topology, positions)
    assert_as_stock(model, modeller.topology, positions, "ureybrad opbend pitors tortors", 1e-8)

    def residues(topology):
        return [(r.name.upper(), [(a.element, a.name[:2].upper()) for a in r.atoms()]) for r in topology.residues()]

    heavy = [
        [(name, [atom for atom in atoms if atom[0].symbol not in "HO"]) for name, atoms in residues(topology)]
        for topology in (model.topology, modeller.topology)
    ]
    assert heavy[0] == heavy[1]
    assert [len(list(chain.residues())) for chain in model.topology.chains()] == [35, 5]
    # With the PDB's names, OpenMM finds the bonds and the templates again.
    with (tmp_path / "out.pdb").open("w") as file:
        app.PDBFile.writeFile(model.topology, model.positions, file)
    assert app.PDBFile(str(tmp_path / "out.pdb")).topology.getNumBonds() == modeller.topology.getNumBonds()


def test_nucleic_acids_and_their_residues(tmp_path, amoeba2018):
    topology = amoeba.from_templates(amoeba.force_field(), "RA5 RC3", "DG5 DT3")
    positions = np.random.default_rng(1).normal(0, 0.6, (topology.getNumAtoms(), 3))
    # Springs along the bonds, and a repulsion of all other pairs, make a structure of the random points.
    system, springs, repulsion = openmm.System(), openmm.HarmonicBondForce(), openmm.CustomNonbondedForce("1e-4/r^8")
    for _ in positions:
        system.addParticle(1.0)
        repulsion.addParticle([])
    for first, second in topology.bonds():
        springs.addBond(first.index, second.index, 0.14, 1e5)
        repulsion.addExclusion(first.index, second.index)
    system.addForce(springs)
    system.addForce(repulsion)
    context = openmm.Context(system, openmm.VerletIntegrator(0.001), openmm.Platform.getPlatformByName("Reference"))
    context.setPositions(positions)
    openmm.LocalEnergyMinimizer.minimize(context, maxIterations=200)
    positions = context.getState(positions=True).getPositions(asNumpy=True)._value
    model = convert(tmp_path, amoeba2018, topology, positions)
    assert_as_stock(model, topology, positions, "strtors angtors", 1e-7)
    assert [[r.name for r in chain.residues()] for chain in model.topology.chains()] == [["A", "C"], ["DG", "DT"]]


@pytest.mark.filterwarnings("error")
def test_the_example_ligand():
    pdb = app.PDBFile(str(EXAMPLES / "n_methylacetamide.pdb"))
    model = tinker.load(EXAMPLES / "n_methylacetamide.xyz", parameters=[HEADER])
    positions = np.array(pdb.positions._value) + np.random.default_rng(0).normal(0, 0.005, (12, 3))
    model.positions = positions * unit.nanometer
    assert_as_stock(model, pdb.topology, positions, "opbend pitors", 1e-6)
    assert [residue.name for residue in model.topology.residues()] == ["UNL"]
    assert len({atom.name for atom in model.topology.atoms()}) == 12


@pytest.mark.exhaustive
def test_each_platform_agrees_with_reference(tmp_path, amoeba2018, mixed_target):
    case = amoeba.water()
    topology = amoeba.water_topology(64, case.box[0][0])
    xyz = write_from_openmm(tmp_path / "test.xyz", topology, case.positions, [349, 350, 350] * 64)
    key = (
        f"a-axis {10 * case.box[0][0]}\newald\nvdw-correction\nrestrain-position -1 3 5.0\nrestrain-distance 1 4 2 1\n"
    )
    (tmp_path / "test.key").write_text(key)
    model = tinker.load(xyz, parameters=[HEADER, amoeba2018])
    context = mixed_target.create_context(model.createSystem(), openmm.VerletIntegrator(0.001))
    context.setPositions(model.positions)
    # A GPU platform rounds the molecules that it wraps into the box, which their stiff bonds would show.
    reference = context_of(model)
    reference.setPositions(context.getState(positions=True).getPositions())
    assert_close(forces_of(context), forces_of(reference), mixed_target.usual_tolerance)
