"""LocalEnergyMinimizer runs inside a MinimizationScope when the Context holds one of the plugin's forces."""

import copy
from concurrent.futures import ThreadPoolExecutor

import openmm
import pytest
from binding_helpers import (
    POSITIONS,
    accelerated_dimer,
    dimer_topology,
    energy_of,
    only_force,
    reference_context,
    stock_dimer,
)
from openmm import LocalEnergyMinimizer, OpenMMException, app, unit

from openmmpolar import BufferedVdwForce, MinimizationScope, PolarizableMultipoleForce

# The second oxygen lies on the first.
IMPOSSIBLE = [*POSITIONS[:3], POSITIONS[0], *POSITIONS[4:]]


class ScopeWatcher(openmm.MinimizationReporter):
    def __init__(self):
        super().__init__()
        self.seen = set()

    def report(self, iteration, x, grad, args):
        self.seen.add(MinimizationScope.isActive())
        return False


def dimer_with(force_class, depth):
    """The stock dimer plus one of the plugin's forces, inside this many CustomCVForces."""
    source, system = accelerated_dimer(), stock_dimer()
    force = copy.copy(only_force(source, force_class))
    for _ in range(depth):
        inner, force = force, openmm.CustomCVForce("x")
        force.addCollectiveVariable("x", inner)
    system.addForce(force)
    return system


@pytest.mark.parametrize(
    ("create_system", "in_scope"),
    [
        (stock_dimer, False),
        (accelerated_dimer, True),
        (lambda: dimer_with(BufferedVdwForce, 0), True),
        (lambda: dimer_with(PolarizableMultipoleForce, 2), True),
    ],
    ids=["stock", "accelerated", "vdW alone", "nested"],
)
def test_scope_is_open_only_for_the_plugins_forces(create_system, in_scope):
    watcher = ScopeWatcher()
    context = reference_context(create_system())
    LocalEnergyMinimizer.minimize(context=context, maxIterations=2, reporter=watcher)
    assert watcher.seen == {in_scope}
    assert not MinimizationScope.isActive()


def test_simulation_minimizes():
    platform = openmm.Platform.getPlatform("Reference")
    simulation = app.Simulation(dimer_topology(), accelerated_dimer(), openmm.VerletIntegrator(0.001), platform)
    simulation.context.setPositions(POSITIONS)
    before = energy_of(simulation.context)
    simulation.minimizeEnergy(tolerance=1 * unit.kilocalorie_per_mole / unit.angstrom, maxIterations=10)
    assert energy_of(simulation.context) < before


def test_structure_that_stays_impossible_raises_and_can_be_mended():
    system = accelerated_dimer()
    for particle in range(system.getNumParticles()):
        system.setParticleMass(particle, 0.0)  # The minimizer cannot move these.
    context = reference_context(system, IMPOSSIBLE)
    with pytest.raises(OpenMMException, match="particle 0 and particle 3"):
        LocalEnergyMinimizer.minimize(context, maxIterations=5)
    assert not MinimizationScope.isActive()
    context.setPositions(POSITIONS)
    assert energy_of(context) == pytest.approx(energy_of(reference_context(stock_dimer())), rel=1e-6)


def test_force_outside_the_integration_groups_is_not_evaluated():
    system = accelerated_dimer()
    for force_class in (PolarizableMultipoleForce, BufferedVdwForce):
        only_force(system, force_class).setForceGroup(1)
    context = reference_context(system, IMPOSSIBLE)
    context.getIntegrator().setIntegrationForceGroups({0})
    LocalEnergyMinimizer.minimize(context, maxIterations=1)
    assert only_force(system, PolarizableMultipoleForce).getSolverStatistics(context).totalSolves == 0


def test_scope_nests_ends_on_errors_and_belongs_to_one_thread():
    context = reference_context(accelerated_dimer(), IMPOSSIBLE)
    with pytest.raises(KeyError), MinimizationScope() as scope:
        with scope:
            pass
        assert energy_of(context) >= MinimizationScope.RejectedEnergy
        with ThreadPoolExecutor(1) as pool:
            assert not pool.submit(MinimizationScope.isActive).result()
        raise KeyError
    with pytest.raises(OpenMMException, match="particle 0 and particle 3"):
        energy_of(context)
