"""Cases from amoeba2018.xml. Multipoles and vdW have their own force groups; bonds and angles are in group 0."""

import functools
import itertools
from pathlib import Path

import numpy as np
import openmm
from openmm import app

from .cases import MULTIPOLE_GROUP, VDW_GROUP, Case, as_array, plain
from .synthetic import random_rotation
from .targets import REFERENCE

WATER = np.array([[0.0, 0.0, 0.0], [0.0757, 0.0586, 0.0], [-0.0757, 0.0586, 0.0]])
VALENCE = ("AmoebaBondForce", "AmoebaAngleForce", "HarmonicBondForce")  # all that water needs
LINKS = {"C": "N", "O3'": "P"}


def built_once(builder):
    """Keep what a slow builder returns, and hand out copies."""
    cached = functools.cache(builder)
    return functools.wraps(builder)(lambda *args: cached(*args).copy())


def force_field():
    """A new ForceField each time. A used one gives a topology the angle parameters of the topologies before it."""
    return app.ForceField("amoeba2018.xml")


def with_used_types_only(force):
    """For each Context, stock spends a second on the dispersion correction of the force field's 106 types."""
    particles = [force.getParticleParameters(i) for i in range(force.getNumParticles())]
    types = {old: new for new, old in enumerate(sorted({particle[5] for particle in particles}))}
    result = openmm.AmoebaVdwForce()
    for old in types:
        result.addParticleType(*force.getParticleTypeParameters(old))
    for first, second, sigma, epsilon in map(force.getTypePairParameters, range(force.getNumTypePairs())):
        if first in types and second in types:
            result.addTypePair(types[first], types[second], sigma, epsilon)
    for i, (parent, _, _, reduction, is_alchemical, old, scale) in enumerate(particles):
        result.addParticle(parent, types[old], reduction, is_alchemical, scale)
        result.setParticleExclusions(i, force.getParticleExclusions(i))
    result.setNonbondedMethod(force.getNonbondedMethod())
    return result


def _parameterize(topology, positions, cutoff, alpha, grid, vdw_cutoff):
    system = force_field().createSystem(topology, nonbondedMethod=app.PME, nonbondedCutoff=cutoff, rigidWater=False)
    for index, force in reversed(list(enumerate(system.getForces()))):
        if isinstance(force, openmm.AmoebaMultipoleForce):
            force.setForceGroup(MULTIPOLE_GROUP)
            force.setPMEParameters(alpha, *grid)
        elif isinstance(force, openmm.AmoebaVdwForce):
            vdw = with_used_types_only(force)
            vdw.setForceGroup(VDW_GROUP)
            vdw.setCutoffDistance(vdw_cutoff)
            system.removeForce(index)
            system.addForce(vdw)
        elif force.getName() not in VALENCE:
            system.removeForce(index)
    return Case(system, as_array(positions))


def water_topology(num_waters, edge, ions=()):
    """Waters, and then ions of these elements, in a cubic box with this edge in nm."""
    topology = app.Topology()
    chain = topology.addChain()
    for _ in range(num_waters):
        residue = topology.addResidue("HOH", chain)
        oxygen = topology.addAtom("O", app.element.oxygen, residue)
        for name in ("H1", "H2"):
            topology.addBond(oxygen, topology.addAtom(name, app.element.hydrogen, residue))
    for symbol in ions:
        topology.addAtom(symbol, app.Element.getBySymbol(symbol), topology.addResidue(symbol.upper(), chain))
    topology.setUnitCellDimensions([edge] * 3)
    return topology


def _waters_at(centers, rng):
    return np.concatenate([center + WATER @ random_rotation(rng) for center in centers])


def _lattice(count, spacing, rng):
    points = spacing * np.array(list(itertools.product(range(count), repeat=3)), dtype=float)
    return points + rng.uniform(-0.015, 0.015, points.shape)


@built_once
def droplet():
    """Six waters (atoms 0 to 17), Na+ and Cl-. All vdW pairs are short of the taper, and no image is within reach."""
    rng = np.random.default_rng(1)
    corners = _lattice(2, 0.31, rng) + 0.4
    positions = np.concatenate([_waters_at(corners[1:7], rng), corners[[0, 7]]])
    return _parameterize(water_topology(6, 2.0, ("Na", "Cl")), positions, 0.9, 3.5, (16, 16, 16), 0.9)


@built_once
def monomer():
    """One water at the molecule's equilibrium geometry, whose angle is narrower than the force field's ideal one."""
    half = np.radians(104.52 / 2)
    positions = 0.09572 * np.array([[0, 0, 0], [np.sin(half), np.cos(half), 0], [-np.sin(half), np.cos(half), 0]])
    return _parameterize(water_topology(1, 2.0), positions, 0.9, 3.5, (16, 16, 16), 0.9)


@built_once
def fresh_water(edge=1.3):
    """A box just as Modeller fills it, with its close contacts across the faces."""
    modeller = app.Modeller(app.Topology(), [])
    modeller.addSolvent(app.ForceField("tip3p.xml"), boxSize=openmm.Vec3(edge, edge, edge))
    return _parameterize(modeller.topology, modeller.positions, 0.55, 5.0, (16, 16, 16), 0.55)


@built_once
def water():
    """64 waters at liquid density, relaxed enough for dynamics."""
    rng = np.random.default_rng(2)
    positions = _waters_at(_lattice(4, 0.31, rng), rng)
    case = _parameterize(water_topology(64, 1.24), positions, 0.55, 5.0, (16, 16, 16), 0.55)
    run = case.copy().using("PME", "Direct").start(REFERENCE)
    openmm.LocalEnergyMinimizer.minimize(run.context, maxIterations=30)
    return Case(case.system, run.positions)


def heavy_water():
    """water() with hydrogens of 3 amu, which bear steps of 8 fs."""
    case = water()
    for atom in range(len(case.positions)):
        case.system.setParticleMass(atom, 3.0 if atom % 3 else 12.0)
    return case


@built_once
def water_ball():
    """A ball of water with a radius of 2 nm, under cutoffs of 2 nm."""
    rng = np.random.default_rng(3)
    centers = _lattice(13, 0.31, rng) - 6 * 0.31
    centers = centers[np.linalg.norm(centers, axis=1) < 2.0]
    return _parameterize(water_topology(len(centers), 5.0), _waters_at(centers, rng), 2.0, 1.6, (24, 24, 24), 2.0)


@built_once
def villin():
    """The protein and the two ions of OpenMM's test.pdb, without the water. Its valence terms are incomplete."""
    pdb = app.PDBFile(str(Path(app.__file__).parent / "data" / "test.pdb"))
    modeller = app.Modeller(pdb.topology, pdb.positions)
    modeller.deleteWater()
    return _parameterize(modeller.topology, modeller.positions, 0.7, 4.0, (40, 36, 32), 0.9)


def scale_waters(positions, factor):
    """Scale the positions of the oxygens, and move the hydrogens along."""
    return positions + (factor - 1) * np.repeat(positions[::3], 3, axis=0)


def thermal_velocities(system):
    """Seeded velocities at 300 K that are the same on every platform, in nm/ps."""
    masses = np.array([plain(system.getParticleMass(i)) for i in range(system.getNumParticles())])
    return np.random.default_rng(0).normal(size=(len(masses), 3)) * np.sqrt(2.494 / masses)[:, None]


def from_templates(force_field, *chains):
    """A topology with a chain for each string of template names. Peptide and phosphate bonds link its residues."""
    topology = app.Topology()
    for names in chains:
        chain, previous = topology.addChain(), {}
        for name in names.split():
            template, residue = force_field._templates[name], topology.addResidue(name, chain)
            atoms = [topology.addAtom(atom.name, atom.element, residue) for atom in template.atoms]
            for first, second in template.bonds:
                topology.addBond(atoms[first], atoms[second])
            ends = {atoms[index].name: atoms[index] for index in template.externalBonds}
            for tail, head in LINKS.items():
                if tail in previous and head in ends:
                    topology.addBond(previous[tail], ends[head])
            previous = ends
    topology.setUnitCellDimensions([3.0] * 3)
    return topology
