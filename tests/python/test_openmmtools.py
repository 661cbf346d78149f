"""openmmtools drives a lambda of the plugin's. With POLAR_TEST_OPENMMTOOLS=1 its absence is an error."""

import importlib.util
import os

import numpy as np
import openmm
import pytest
from binding_helpers import POSITIONS, accelerated_dimer, energy_of, only_force, reference_context, stock_dimer
from openmm import unit

if os.environ.get("POLAR_TEST_OPENMMTOOLS") != "1" and importlib.util.find_spec("openmmtools") is None:
    pytest.skip("openmmtools is not installed; the package's extra 'test' has it", allow_module_level=True)

from openmmtools import cache, mcmc, multistate, states

SOLUTE = (0, 1, 2)
COUPLINGS = (1.0, 0.6, 0.0)
TEMPERATURE = 300 * unit.kelvin
ITERATIONS = 3


class Coupling(states.GlobalParameterState):
    lambda_electrostatics = states.GlobalParameterState.GlobalParameter("lambda_electrostatics", standard_value=1.0)


def stock_reduced_potential(coupling, positions):
    """Stock has no such parameter, so the solute's moments and polarizabilities are scaled in its force."""
    system = stock_dimer()
    multipoles = only_force(system, openmm.AmoebaMultipoleForce)
    for atom in SOLUTE:
        charge, dipole, quadrupole, *frame, polarizability = multipoles.getMultipoleParameters(atom)
        moments = [np.array(moment._value) * coupling for moment in (dipole, quadrupole)]
        multipoles.setMultipoleParameters(atom, charge * coupling, *moments, *frame, polarizability * coupling)
    thermal_energy = (unit.MOLAR_GAS_CONSTANT_R * TEMPERATURE).value_in_unit(unit.kilojoule_per_mole)
    return energy_of(reference_context(system, positions)) / thermal_energy


def test_replica_exchange_stores_the_reduced_potentials_of_stock(tmp_path):
    system = accelerated_dimer()
    multipoles = only_force(system, openmm.AmoebaMultipoleForce)
    multipoles.addGlobalParameter("lambda_electrostatics", 1.0)
    multipoles.addParticleScaling(SOLUTE, "lambda_electrostatics", "lambda_electrostatics")
    assert Coupling.from_system(system).lambda_electrostatics == 1.0
    thermodynamic_states = [
        states.CompoundThermodynamicState(
            states.ThermodynamicState(system, TEMPERATURE), [Coupling(lambda_electrostatics=coupling)]
        )
        for coupling in COUPLINGS
    ]
    move = mcmc.LangevinDynamicsMove(timestep=0.5 * unit.femtosecond, n_steps=10)
    sampler = multistate.ReplicaExchangeSampler(
        mcmc_moves=move, number_of_iterations=ITERATIONS, online_analysis_interval=None
    )
    contexts = cache.ContextCache(platform=openmm.Platform.getPlatform("Reference"))
    sampler.energy_context_cache = sampler.sampler_context_cache = contexts
    reporter = multistate.MultiStateReporter(str(tmp_path / "exchange.nc"), checkpoint_interval=1)
    start = states.SamplerState(np.array(POSITIONS) * unit.nanometer, box_vectors=system.getDefaultPeriodicBoxVectors())
    sampler.create(thermodynamic_states, start, reporter)
    sampler.run()

    stored = reporter.read_energies()[0]
    assert stored.shape == (ITERATIONS + 1, len(COUPLINGS), len(COUPLINGS))
    assert np.ptp(stored[-1], axis=1).min() > 1
    assert np.abs(stored[-1] - stored[0]).max() > 0.1
    for iteration in range(1, ITERATIONS + 1):
        replicas = reporter.read_sampler_states(iteration)
        expected = [[stock_reduced_potential(coupling, each.positions) for coupling in COUPLINGS] for each in replicas]
        # The file holds the positions in single precision.
        np.testing.assert_allclose(stored[iteration], expected, atol=2e-3)

    # The states come back from the file, with their lambdas and the plugin's forces.
    for state, coupling in zip(reporter.read_thermodynamic_states()[0], COUPLINGS, strict=True):
        assert Coupling.from_system(state.system).lambda_electrostatics == coupling
    reporter.close()
