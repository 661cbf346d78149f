"""The vdW dispersion correction follows whatever scales its pairs: lambda, and the sites' scale factors."""

import numpy as np
import openmm
import pytest

from openmmpolar import BufferedVdwForce
from support import synthetic
from support.cases import Run, as_array, find, plain
from support.checks import assert_close
from support.dispersion import excess_over_stock
from support.features import VDW_LAMBDA
from support.oracles import stock_run

SOLUTE, SOLVENT = range(24), range(24, 128)  # as vdw_fluid() flags them
ALCHEMY = pytest.mark.parametrize("alchemy", ["Decouple", "Annihilate"])


def stock_correction(particles):
    """Stock's correction for these particles of the fluid alone."""
    case, energies = synthetic.vdw_fluid(openmm.AmoebaVdwForce), []
    for i in range(len(case.positions)):
        _, sigma, epsilon, *_ = case.vdw.getParticleParameters(i)
        case.vdw.setParticleParameters(i, i, sigma, plain(epsilon) * (i in particles), 0.0)
    for use in (True, False):
        case.vdw.setUseDispersionCorrection(use)
        energies.append(stock_run(case).energy())
    return energies[0] - energies[1]


def start(target, alchemy, scales=None):
    """The fluid with these scale factors, or else with its own random ones."""
    case = synthetic.vdw_fluid(BufferedVdwForce)
    force = find(case.system, BufferedVdwForce)
    force.setAlchemicalMethod(getattr(force, alchemy))
    force.addEnergyParameterDerivative(VDW_LAMBDA)
    for i, scale in enumerate(scales or ()):
        force.setParticleParameters(i, *force.getParticleParameters(i)[:-1], scale)
    return Run(case.system, case.positions, target)


def share_of_correction(run, measure=Run.energy):
    values = []
    for use in (False, True):
        run.vdw.setUseDispersionCorrection(use)
        values.append(measure(run.update()))
    return values[1] - values[0]


@ALCHEMY
def test_correction_is_linear_between_the_end_states(mixed_target, alchemy):
    run = start(mixed_target, alchemy, [1.0] * 128)
    coupled = stock_correction(range(128))
    apart = stock_correction(SOLVENT) + (stock_correction(SOLUTE) if alchemy == "Decouple" else 0.0)
    for value in (0.0, 0.4, 1.0):
        actual = share_of_correction(run.set({VDW_LAMBDA: value}))
        assert_close(actual, apart + value * (coupled - apart), mixed_target.tolerance, f"lambda {value}")


@ALCHEMY
def test_derivative_and_virial_include_the_correction(mixed_target, alchemy):
    run = start(mixed_target, alchemy).set({VDW_LAMBDA: 0.4})
    slope = excess_over_stock(run.vdw, run.box, 1.0) - excess_over_stock(run.vdw, run.box, 0.0)
    energy = stock_correction(range(128)) + excess_over_stock(run.vdw, run.box, 0.4)
    for what, measure, expected in [
        ("State", lambda run: run.derivatives()[VDW_LAMBDA], slope),
        ("query", lambda run: plain(run.vdw.getEnergyParameterDerivative(run.context, VDW_LAMBDA)), slope),
        ("virial", lambda run: as_array(run.vdw.getVirial(run.context)), energy * np.eye(3)),
    ]:
        assert_close(share_of_correction(run, measure), expected, 10 * mixed_target.tolerance, what)


def test_sites_count_with_their_scale_factors(mixed_target):
    run = start(mixed_target, "Decouple", [0.0] * len(SOLUTE) + [0.5] * len(SOLVENT))
    assert_close(share_of_correction(run), 0.5**2 * stock_correction(SOLVENT), mixed_target.tolerance)
