"""A System of stock forces with its positions, and a Context of the same System with the plugin's forces."""

import copy
from dataclasses import dataclass

import numpy as np
import openmm
from openmm import unit

import openmmpolar

Stock = openmm.AmoebaMultipoleForce
METHODS = {"NoCutoff": Stock.NoCutoff, "PME": Stock.PME}
POLARIZATIONS = {"Direct": Stock.Direct, "Extrapolated": Stock.Extrapolated, "Mutual": Stock.Mutual}
MULTIPOLE_GROUP, VDW_GROUP = 1, 2
NONBONDED = {MULTIPOLE_GROUP, VDW_GROUP}
MULTIPOLE_FIELDS = ("charge", "dipole", "quadrupole", "axis", "z", "x", "y", "thole", "damping", "polarizability")


def plain(value):
    """The value in OpenMM's units, without them."""
    return value.value_in_unit_system(unit.md_unit_system) if unit.is_quantity(value) else value


def as_array(values):
    return np.array(plain(values), dtype=float)


def find(system, force_class):
    """The System's force of a stock or plugin class, or None."""
    for force in system.getForces():
        if isinstance(force, force_class):
            return force
        if hasattr(force_class, "cast") and force_class.isinstance(force):
            return force_class.cast(force)
    return None


def get_multipole(force, index):
    return dict(zip(MULTIPOLE_FIELDS, map(plain, force.getMultipoleParameters(index)), strict=True))


def set_multipole(force, index, **changes):
    """Change some of MULTIPOLE_FIELDS, on a stock or a plugin force."""
    force.setMultipoleParameters(index, *(get_multipole(force, index) | changes).values())


@dataclass
class Case:
    """Builders return a new one each time, so a test may change it."""

    system: openmm.System
    positions: np.ndarray

    @property
    def multipoles(self):
        return find(self.system, Stock)

    @property
    def vdw(self):
        return find(self.system, openmm.AmoebaVdwForce)

    @property
    def box(self):
        return np.array([plain(vector) for vector in self.system.getDefaultPeriodicBoxVectors()])

    def copy(self):
        result = Case(copy.deepcopy(self.system), self.positions.copy())
        if self.vdw is not None:  # stock's XML, by which forces are copied, leaves this setting out
            result.vdw.setUseDispersionCorrection(self.vdw.getUseDispersionCorrection())
        return result

    def using(self, method, polarization):
        """Set the multipoles' nonbonded method and polarization type, by name."""
        self.multipoles.setNonbondedMethod(METHODS[method])
        self.multipoles.setPolarizationType(POLARIZATIONS[polarization])
        return self

    def keeping(self, groups):
        """Remove the forces of all other groups."""
        for index in reversed(range(self.system.getNumForces())):
            if self.system.getForce(index).getForceGroup() not in groups:
                self.system.removeForce(index)
        return self

    def accelerated(self, epsilon):
        """A copy of the System with the plugin's forces."""
        system = self.copy().system
        openmmpolar.accelerate(system).setMutualInducedTargetEpsilon(epsilon)
        return system

    def start(self, target, integrator=None, epsilon=None, **properties):
        """Run the plugin on this case. By default the solver's target is as tight as the precision allows."""
        return Run(self.accelerated(epsilon or target.epsilon), self.positions, target, integrator, **properties)


@dataclass
class Result:
    energy: float
    forces: np.ndarray
    induced: np.ndarray | None = None

    @classmethod
    def of(cls, state):
        return cls(plain(state.getPotentialEnergy()), as_array(state.getForces(asNumpy=True)))


class Run:
    """A Context with all that belongs to it, in plain numbers."""

    def __init__(self, system, positions, target, integrator=None, **properties):
        self.system = system
        self.integrator = integrator or openmm.VerletIntegrator(0.0005)
        self.context = target.create_context(system, self.integrator, **properties)
        self.context.setPositions(positions)
        self.multipoles = find(system, openmmpolar.PolarizableMultipoleForce) or find(system, Stock)
        self.vdw = find(system, openmmpolar.BufferedVdwForce)

    @property
    def positions(self):
        return as_array(self.context.getState(positions=True).getPositions(asNumpy=True))

    @property
    def velocities(self):
        return as_array(self.context.getState(velocities=True).getVelocities(asNumpy=True))

    @property
    def box(self):
        return as_array(self.context.getState().getPeriodicBoxVectors(asNumpy=True))

    @property
    def statistics(self):
        return self.multipoles.getSolverStatistics(self.context)

    def move(self, positions=None, box=None):
        if box is not None:
            self.context.setPeriodicBoxVectors(*box)
        if positions is not None:
            self.context.setPositions(positions)
        return self

    def set(self, parameters):
        for name, value in parameters.items():
            self.context.setParameter(name, value)
        return self

    def derivatives(self, groups=NONBONDED):
        state = self.context.getState(parameterDerivatives=True, groups=groups)
        return dict(state.getEnergyParameterDerivatives())

    def update(self):
        """Apply the parameters of the plugin's forces."""
        for force in (self.multipoles, self.vdw):
            if force is not None:
                force.updateParametersInContext(self.context)
        return self

    def energy(self, groups=NONBONDED):
        """From an evaluation without forces."""
        return plain(self.context.getState(energy=True, groups=groups).getPotentialEnergy())

    def evaluate(self, groups=NONBONDED, dipoles=False):
        result = Result.of(self.context.getState(energy=True, forces=True, groups=groups))
        if dipoles:
            result.induced = self.query("getInducedDipoles")
        return result

    def query(self, method, *arguments):
        return as_array(getattr(self.multipoles, method)(self.context, *arguments))

    def potential(self, points):
        return as_array(self.multipoles.getElectrostaticPotential([openmm.Vec3(*p) for p in points], self.context))
