"""Right answers that owe nothing to the code under test."""

import copy

import numpy as np
import openmm

from .cases import MULTIPOLE_GROUP, NONBONDED, VDW_GROUP, Result, Run, find
from .dispersion import excess_over_stock
from .targets import REFERENCE

STOCK_EPSILON = 1e-9
_results = {}


def _require_stock(case):
    """The plugin's forces are instances of stock's classes, so they would pass for their own oracle."""
    assert {type(case.multipoles), type(case.vdw)} <= {openmm.AmoebaMultipoleForce, openmm.AmoebaVdwForce, type(None)}


def stock_run(case, integrator=None):
    """The case as it is, on stock Reference with a tight solver target."""
    _require_stock(case)
    case = case.copy()
    if case.multipoles is not None:
        case.multipoles.setMutualInducedTargetEpsilon(STOCK_EPSILON)
        case.multipoles.setMutualInducedMaxIterations(200)
    return Run(case.system, case.positions, REFERENCE, integrator)


def stock_result(case, positions=None, box=None, groups=NONBONDED, dipoles=False, vdw_lambda=1.0):
    """What stock Reference gives for the multipoles and vdW. Each answer is computed once per process."""
    _require_stock(case)
    positions = case.positions if positions is None else positions
    box = case.box if box is None else box
    system = openmm.XmlSerializer.serialize(case.system), case.vdw and case.vdw.getUseDispersionCorrection()
    key = (hash(system), positions.tobytes(), box.tobytes(), frozenset(groups), dipoles, vdw_lambda)
    if key not in _results:
        total = Result(0.0, np.zeros_like(positions))
        if MULTIPOLE_GROUP in groups and case.multipoles is not None:
            total = stock_run(case.copy().keeping({MULTIPOLE_GROUP})).move(positions, box).evaluate(dipoles=dipoles)
        if VDW_GROUP in groups and case.vdw is not None:
            vdw = _stock_vdw(case, positions, box, vdw_lambda)
            total = Result(total.energy + vdw.energy, total.forces + vdw.forces, total.induced)
        _results[key] = total
    return copy.deepcopy(_results[key])


def _stock_vdw(case, positions, box, vdw_lambda):
    """Stock Reference cuts on the particles' distance, not the sites'. So it is given the sites as its particles.

    Its dispersion correction ignores lambda and the scale factors, so their share is added.
    """
    system = case.copy().keeping({VDW_GROUP}).system
    force = find(system, openmm.AmoebaVdwForce)
    parents, reductions = np.zeros(len(positions), dtype=int), np.zeros((len(positions), 1))
    for i in range(len(positions)):
        parents[i], sigma, epsilon, reductions[i], *rest = force.getParticleParameters(i)
        force.setParticleParameters(i, i, sigma, epsilon, 0.0, *rest)
    reductions[reductions == 0] = 1  # both leave the site on its particle
    sites = positions[parents] + reductions * (positions - positions[parents])
    run = Run(system, sites, REFERENCE).move(box=box)
    run.context.setParameter(force.Lambda(), vdw_lambda)
    on_sites = run.evaluate()
    forces = reductions * on_sites.forces
    np.add.at(forces, parents, (1 - reductions) * on_sites.forces)
    return Result(on_sites.energy + excess_over_stock(case.vdw, box, vdw_lambda), forces)


def slope(run, positions, direction, step=1e-4):
    """The derivative of the run's energy along a direction, by fourth-order central differences."""
    far_back, back, ahead, far_ahead = (run.move(positions + k * step * direction).energy() for k in (-2, -1, 1, 2))
    run.move(positions)
    return (8 * (ahead - back) - (far_ahead - far_back)) / (12 * step)


def numerical_forces(run, positions):
    """Minus the gradient of the run's energy."""
    directions = np.eye(positions.size).reshape(-1, *positions.shape)
    return -np.array([slope(run, positions, direction) for direction in directions]).reshape(positions.shape)


def parameter_slope(run, name, step, measure=Run.energy):
    """The derivative by a global parameter, by fourth-order differences on one side, so that it works at a limit."""
    start = run.context.getParameter(name)
    values = [measure(run.set({name: start + k * step})) for k in range(5)]
    run.set({name: start})
    return np.tensordot([-25, 48, -36, 16, -3], values, 1) / (12 * step)


def numerical_virial(run, groups, field_names=(), step=1e-4):
    """Minus the derivative of the energy by each element of the strain, by fourth-order central differences.

    OpenMM needs a triangular box, so a periodic System is turned back to that form, and its field with it.
    """
    positions, box = run.positions, run.box
    field = np.array([run.context.getParameter(name) for name in field_names]).reshape(-1, 3)

    def strained_energy(strain):
        deformation, turn = np.eye(3) + strain.T, np.eye(3)
        if run.system.usesPeriodicBoundaryConditions():
            turn, upper = np.linalg.qr((box @ deformation).T)
            turn = turn * np.sign(np.diag(upper))
        run.set(dict(zip(field_names, (field @ turn).ravel(), strict=True)))
        return run.move(positions @ deformation @ turn, np.tril(box @ deformation @ turn)).energy(groups)

    energies = [[strained_energy(k * step * unit.reshape(3, 3)) for k in (-2, -1, 1, 2)] for unit in np.eye(9)]
    run.set(dict(zip(field_names, field.ravel(), strict=True))).move(positions, box)
    return -(np.array(energies) @ [1, -8, 8, -1]).reshape(3, 3) / (12 * step)
