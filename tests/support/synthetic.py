"""Cases with made-up parameters, which reach what the AMOEBA force fields do not use."""

import itertools

import numpy as np
import openmm

from .cases import MULTIPOLE_FIELDS, MULTIPOLE_GROUP, VDW_GROUP, Case, Stock

BOX = np.diag([1.6, 1.7, 1.8])
TRICLINIC_BOX = np.array([[1.6, 0.0, 0.0], [0.5, 1.7, 0.0], [-0.6, 0.7, 1.8]])
# Each kind of frame: its axis type, and how many atoms define it.
FRAMES = {
    "ZThenX": (Stock.ZThenX, 2),
    "chiral": (Stock.ZThenX, 3),
    "Bisector": (Stock.Bisector, 2),
    "ZBisect": (Stock.ZBisect, 3),
    "ThreeFold": (Stock.ThreeFold, 3),
    "ZOnly": (Stock.ZOnly, 1),
    "NoAxisType": (Stock.NoAxisType, 0),
}
# For the other kinds, stock's forces are not the gradient of its energy.
STOCK_FRAMES = ("ZThenX", "chiral", "Bisector", "NoAxisType")
CHAIN_LENGTH = 6


def random_rotation(rng):
    matrix = np.linalg.qr(rng.normal(size=(3, 3))).Q
    return matrix * np.linalg.det(matrix)


def random_quadrupole(rng, size=3e-4):
    matrix = rng.normal(0, size, (3, 3))
    matrix = (matrix + matrix.T) / 2
    return (matrix - np.eye(3) * np.trace(matrix) / 3).ravel().tolist()


def site(charge=0.0, polarizability=0.0, **others):
    """A particle's multipole parameters: a plain ion, unless other MULTIPOLE_FIELDS are given."""
    values = (
        charge,
        [0.0] * 3,
        [0.0] * 9,
        Stock.NoAxisType,
        -1,
        -1,
        -1,
        0.39,
        polarizability ** (1 / 6),
        polarizability,
    )
    return dict(zip(MULTIPOLE_FIELDS, values, strict=True)) | others


def _system(num_particles, box):
    system = openmm.System()
    system.setDefaultPeriodicBoxVectors(*box)
    for _ in range(num_particles):
        system.addParticle(12.0)
    return system


def from_sites(sites, positions, box=BOX):
    """A case of multipoles alone, set up for PME but using NoCutoff and Mutual."""
    force = Stock()
    force.setForceGroup(MULTIPOLE_GROUP)
    force.setCutoffDistance(0.7)
    force.setPMEParameters(4.0, 16, 18, 20)
    for parameters in sites:
        force.addMultipole(*parameters.values())
    system = _system(len(sites), box)
    system.addForce(force)
    return Case(system, np.array(positions, dtype=float))


def nearest_distance(points, others, box):
    images = np.array(list(itertools.product((-1, 0, 1), repeat=3))) @ box
    return np.linalg.norm(points[:, None, None] - others[None, :, None] + images, axis=-1).min()


def _chain(rng):
    """A chain with bonds near 0.14 nm, angles near 110 degrees, and torsions well away from planar."""
    points = [np.zeros(3)]
    axes = random_rotation(rng)
    for _ in range(CHAIN_LENGTH - 1):
        points.append(points[-1] + rng.uniform(0.13, 0.15) * axes[0])
        bend, twist = np.radians(rng.uniform(62, 75)), np.radians(rng.uniform(35, 100)) * rng.choice([-1, 1])
        across = np.cos(twist) * axes[1] + np.sin(twist) * axes[2]
        along, back = np.cos(bend) * axes[0] + np.sin(bend) * across, np.sin(bend) * axes[0] - np.cos(bend) * across
        axes = np.array([along, back, np.cross(along, back)])
    return np.array(points)


def _place_chains(count, box, rng):
    """Chains that lie close to the first, so that they interact strongly, and that cross the faces of the box."""
    positions = _chain(rng)
    while len(positions) < count * CHAIN_LENGTH:
        chain = _chain(rng) + rng.uniform(-0.5, 0.5, 3) @ box
        if 0.27 < nearest_distance(chain, positions, box) < 0.4:
            positions = np.concatenate([positions, chain])
    return positions


def _random_site(index, frame, rng):
    axis, num_atoms = FRAMES[frame]
    start = index - index % CHAIN_LENGTH
    nearest = sorted(range(start, start + CHAIN_LENGTH), key=lambda other: abs(other - index))[1:]
    z, x, y = nearest[:num_atoms] + [-1] * (3 - num_atoms)
    moments = {"dipole": rng.normal(0, 0.005, 3).tolist(), "quadrupole": random_quadrupole(rng)}
    charge, polarizability, thole = rng.normal(0.03, 0.25), rng.uniform(4e-4, 1.4e-3), rng.uniform(0.3, 0.45)
    return site(charge, polarizability, axis=axis, z=z, x=x, y=y, thole=thole, **moments)


def _bond_chain(force, start, rng):
    """Fill in the covalent maps of one chain, which falls into two polarization groups."""
    atoms = range(start, start + CHAIN_LENGTH)
    split = start + rng.choice([1, 2, 4, 5])
    for i in atoms:
        for bonds, relation in enumerate((Stock.Covalent12, Stock.Covalent13, Stock.Covalent14, Stock.Covalent15), 1):
            force.setCovalentMap(i, relation, [j for j in atoms if abs(i - j) == bonds])
        force.setCovalentMap(i, Stock.PolarizationCovalent11, [j for j in atoms if (j < split) == (i < split)])


def random_molecules(seed, count=7, box=BOX, frames=STOCK_FRAMES):
    """Chains with random moments and a net charge. They have every scale factor, so the d and p dipoles differ."""
    rng = np.random.default_rng(seed)
    positions = _place_chains(count, box, rng)
    case = from_sites([_random_site(i, frames[i % len(frames)], rng) for i in range(len(positions))], positions, box)
    for start in range(0, len(positions), CHAIN_LENGTH):
        _bond_chain(case.multipoles, start, rng)
    return case


def _jittered_lattice(count, box, jitter, rng):
    cells = np.array(list(itertools.product(range(count), repeat=3)))
    return cells, cells / count @ box + rng.uniform(-jitter, jitter, cells.shape)


def ions():
    """A loose salt of 64 ions, with no permanent dipole or quadrupole and a net charge of 2."""
    cells, positions = _jittered_lattice(4, BOX, 0.06, np.random.default_rng(4))
    sites = [site(-1.0, 0.004) if cell.sum() % 2 else site(1.0, 0.00012) for cell in cells]
    sites[0] = sites[5] = site(2.0, 0.00008)
    return from_sites(sites, positions)


def vdw_fluid(force_class, box=BOX, count=4, use_types=False):
    """count^3 diatomics under a vdW force alone, of either class. The second atom of each has a reduced site."""
    rng = np.random.default_rng(5)
    _, centers = _jittered_lattice(count, box, 0.04, rng)
    positions = np.concatenate([[center, center + 0.1 * random_rotation(rng)[0]] for center in centers])
    kinds = [(0.17, 0.45), (0.13, 0.06), (0.19, 0.8), (0.11, 0.0), (0.15, 0.3), (0.14, 0.1)]
    force = force_class()
    force.setForceGroup(VDW_GROUP)
    force.setNonbondedMethod(force.CutoffPeriodic)
    force.setCutoffDistance(0.7)
    if use_types:
        for sigma, epsilon in kinds:
            force.addParticleType(sigma, epsilon)
        force.addTypePair(0, 2, 0.41, 1.5)
        force.addTypePair(3, 1, 0.3, 0.4)
    for i in range(len(positions)):
        parent, kind = i - i % 2, i % len(kinds)
        reduction, is_alchemical, scale = rng.uniform(0.7, 0.95) if i % 2 else 0.0, i < 24, rng.uniform(0.8, 1.2)
        force.addParticle(parent, *([kind] if use_types else kinds[kind]), reduction, is_alchemical, scale)
        force.setParticleExclusions(i, [i ^ 1])
    system = _system(len(positions), box)
    system.addForce(force)
    return Case(system, positions)
