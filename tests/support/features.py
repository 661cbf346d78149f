"""One System that uses everything that stock's forces lack, so that a device compiles few variants of its kernels."""

import numpy as np
import openmm
import pytest

import openmmpolar
from openmmpolar import BufferedVdwForce, PolarizableMultipoleForce

from . import synthetic
from .cases import METHODS, POLARIZATIONS, VDW_GROUP, Run, Stock, find, get_multipole, set_multipole

Force = PolarizableMultipoleForce
ION = 18
MOMENTS = ("charge", "dipole", "quadrupole")
VDW_LAMBDA = BufferedVdwForce.Lambda()
FIELD = {"Ex": 60.0, "Ey": -110.0, "Ez": 85.0}
LAMBDAS = {"a": 0.7, "b": 0.6, "ion": 0.8}
# Particles, and the parameters on their moments and polarizabilities. They overlap, so there are products and a square.
SCALINGS = [
    (range(6), "a", "b"),
    (range(4, 9), "a", None),
    ((5, 13), "b", "a"),
    ((14,), None, "b"),
    ((ION,), "ion", "ion"),
]
SCALE_FACTORS = {
    Force.PermanentScale: (0.05, 0.2, 0.5, 1.0),
    Force.PolarScale: (0.1, 0.3, 0.9, 0.7),
    Force.PolarIntraScale: (0.0, 0.15, 0.4, 0.6),
    Force.DirectScale: (0.25, 0.65, 0.85, 1.0),
    Force.MutualScale: (0.35, 0.0, 0.75, 1.2),
}
THOLE_TYPES = [(7, 300, 12, -1)[i % 4] for i in range(ION + 1)]
THOLE_PAIRS = [(7, 300, 0.9), (12, 12, 0.05), (300, 7, 0.15), (7, 12, 0.55), (7, 99, 0.2)]
# The frames that turn with the atoms alone, whatever the lab's axes.
COVARIANT_FRAMES = ("ZThenX", "chiral", "Bisector", "ZBisect", "ThreeFold")


def variants():
    """Parametrize over methods and polarization types. An OpenCL device that is a CPU gets only two."""
    everywhere = ("PME-Mutual", "NoCutoff-Extrapolated")
    names = [f"{method}-{polarization}" for method in METHODS for polarization in POLARIZATIONS]
    marks = {name: () if name in everywhere else pytest.mark.exhaustive for name in names}
    return pytest.mark.parametrize(
        ("method", "polarization"), [pytest.param(*name.split("-"), marks=marks[name]) for name in names]
    )


def _relate_groups(force):
    """Give each further group relation to some pairs, listed on one side only. Some pairs get two."""

    def relate(i, relation, others):
        own_group = force.getCovalentMap(i, Stock.PolarizationCovalent11)  # stock would let the relation override it
        force.setCovalentMap(i, relation, [j for j in others if j not in own_group])

    for start in range(0, ION, synthetic.CHAIN_LENGTH):
        relate(start, Stock.PolarizationCovalent12, [start + 4, start + 5])
        relate(start + 5, Stock.PolarizationCovalent13, [start, start + 1, start + 2])
        relate(start + 3, Stock.PolarizationCovalent14, [start, start + 5, ION])


def _vdw(periodic):
    force = openmm.AmoebaVdwForce()
    force.setForceGroup(VDW_GROUP)
    force.setNonbondedMethod(force.CutoffPeriodic if periodic else force.NoCutoff)
    force.setCutoffDistance(0.6)
    force.setAlchemicalMethod(force.Decouple)
    for i in range(ION):
        start = i - i % synthetic.CHAIN_LENGTH
        force.addParticle(i - i % 2, 0.13 + 0.02 * (i % 3), 0.2 + 0.1 * (i % 2), 0.9, False, 1.0)
        force.setParticleExclusions(i, range(start, start + synthetic.CHAIN_LENGTH))
    force.addParticle(ION, 0.17, 0.8, 0.0, True, 1.0)
    return force


def molecules(method="PME", polarization="Mutual", frames=tuple(synthetic.FRAMES)):
    """Three chains and an alchemical ion in a triclinic box, under stock's two forces."""
    case = synthetic.random_molecules(7, count=3, box=synthetic.TRICLINIC_BOX, frames=frames)
    case.multipoles.setPMEParameters(4.0, 12, 12, 14)
    case.multipoles.addMultipole(*synthetic.site(1.0, 0.0008).values())
    case.system.addParticle(23.0)
    places = np.random.default_rng(0).uniform(-0.5, 0.5, (200, 1, 3))
    ion = next(p for p in places if 0.26 < synthetic.nearest_distance(p, case.positions, case.box) < 0.3)
    # The shift is off the grid's planes, where the splines' higher derivatives jump.
    case.positions = np.concatenate([case.positions, ion]) + 0.013
    _relate_groups(case.multipoles)
    case.system.addForce(_vdw(method == "PME"))
    return case.using(method, polarization)


def add_controls(force, scalings=SCALINGS):
    """Add the scalings, the field and all their derivatives."""
    for name, value in (LAMBDAS | FIELD).items():
        force.addGlobalParameter(name, value)
        force.addEnergyParameterDerivative(name)
    for particles, multipoles, polarizability in scalings:
        force.addParticleScaling(particles, multipoles=multipoles, polarizability=polarizability)
    force.setExternalFieldParameters(*FIELD)


def change_model(force):
    """Set SCALE_FACTORS and THOLE_PAIRS."""
    for kind, factors in SCALE_FACTORS.items():
        force.setScaleFactors(kind, factors)
    for index, kind in enumerate(THOLE_TYPES):
        force.setTholeType(index, kind)
    for pair in THOLE_PAIRS:
        force.addTholePair(*pair)


def full_system(case, epsilon, stock_model=False):
    system = case.accelerated(epsilon)
    add_controls(openmmpolar.findForce(system))
    if not stock_model:
        change_model(openmmpolar.findForce(system))
    find(system, BufferedVdwForce).addEnergyParameterDerivative(VDW_LAMBDA)
    return system


def start(case, target, integrator=None, stock_model=False):
    """Run the plugin on molecules() with every feature, or with AMOEBA's scale factors and Thole rule."""
    system = full_system(case, target.epsilon, stock_model)
    return Run(system, case.positions, target, integrator).set({VDW_LAMBDA: 0.75})


def scaled_by_hand(case, lambdas=LAMBDAS, scalings=SCALINGS):
    """A copy of the case with the scalings multiplied into its parameters."""
    case = case.copy()
    for particles, multipoles, polarizability in scalings:
        for i in particles:
            old = get_multipole(case.multipoles, i)
            new = {key: np.multiply(old[key], lambdas.get(multipoles, 1.0)).tolist() for key in MOMENTS}
            new["polarizability"] = old["polarizability"] * lambdas.get(polarizability, 1.0)
            set_multipole(case.multipoles, i, **new)
    return case
