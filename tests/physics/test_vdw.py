"""BufferedVdwForce against stock Reference, finite differences and its formula."""

import itertools

import numpy as np
import openmm
import pytest

from openmmpolar import BufferedVdwForce
from support import synthetic
from support.cases import VDW_GROUP, Run
from support.checks import assert_close, assert_same, relative_error
from support.oracles import slope, stock_result, stock_run
from support.targets import REFERENCE

Stock = openmm.AmoebaVdwForce
SIGMA_RULES = ("ARITHMETIC", "GEOMETRIC", "CUBIC-MEAN")
EPSILON_RULES = ("ARITHMETIC", "GEOMETRIC", "HARMONIC", "HHG", "W-H")
POTENTIALS = {"Buffered147": Stock.Buffered147, "LennardJones": Stock.LennardJones}
METHODS = {"NoCutoff": Stock.NoCutoff, "CutoffPeriodic": Stock.CutoffPeriodic}
ALCHEMY = {"Decouple": Stock.Decouple, "Annihilate": Stock.Annihilate}


class Twins:
    """The same fluid under stock's force and under the plugin's."""

    def __init__(self, target, method="CutoffPeriodic", **options):
        self.target = target
        self.case = synthetic.vdw_fluid(Stock, **options)
        system = synthetic.vdw_fluid(BufferedVdwForce, **options).system
        for force in (self.case.vdw, BufferedVdwForce.cast(system.getForce(0))):
            force.setNonbondedMethod(METHODS[method])
        self.run = Run(system, self.case.positions, target)

    def set(self, setter, *arguments):
        for force in (self.case.vdw, self.run.vdw):
            getattr(force, f"set{setter}")(*arguments)
        self.run.update()

    def check(self, what, vdw_lambda=1.0, energy_tolerance=None):
        self.run.context.setParameter(BufferedVdwForce.Lambda(), vdw_lambda)
        expected = stock_result(self.case, self.run.positions, self.run.box, vdw_lambda=vdw_lambda)
        result = self.run.evaluate()
        assert_close(result.forces, expected.forces, self.target.tolerance, f"{what}, forces")
        for name, energy in (("energy", result.energy), ("energy alone", self.run.energy())):
            assert_close(energy, expected.energy, energy_tolerance or self.target.tolerance, f"{what}, {name}")


@pytest.mark.parametrize(
    ("method", "use_types"),
    [("NoCutoff", False), pytest.param("CutoffPeriodic", True, marks=[pytest.mark.representative])],
)
def test_potentials_and_combining_rules(target, method, use_types):
    twins = Twins(target, method, use_types=use_types)
    twins.check("defaults")
    for potential, sigma_rule, epsilon_rule in itertools.product(POTENTIALS, SIGMA_RULES, EPSILON_RULES):
        twins.set("PotentialFunction", POTENTIALS[potential])
        twins.set("SigmaCombiningRule", sigma_rule)
        twins.set("EpsilonCombiningRule", epsilon_rule)
        # In this fluid, repulsion and attraction nearly cancel in the total energy, which magnifies rounding errors.
        cancels = use_types and potential == "LennardJones" and target.precision == "mixed"
        twins.check(f"{potential}, {sigma_rule}, {epsilon_rule}", energy_tolerance=1e-4 if cancels else None)


@pytest.mark.parametrize("method", METHODS)
def test_softcore(target, method):
    twins = Twins(target, method)
    twins.check("lambda without an alchemical method", 0.5)
    for potential, alchemy in itertools.product(POTENTIALS, ALCHEMY):
        twins.set("PotentialFunction", POTENTIALS[potential])
        twins.set("AlchemicalMethod", ALCHEMY[alchemy])
        for power, alpha, vdw_lambda in [(5, 0.7, 0.0), (5, 0.7, 0.8), (2, 0.4, 0.35), (2, 0.4, 1.0)]:
            twins.set("SoftcorePower", power)
            twins.set("SoftcoreAlpha", alpha)
            twins.check(f"{potential}, {alchemy}, lambda {vdw_lambda}", vdw_lambda)


def test_stock_itself_agrees_without_a_cutoff(target):
    """This one involves no stand-in for the reduced sites."""
    twins = Twins(target, "NoCutoff", use_types=True)
    assert_same(twins.run.evaluate(), stock_run(twins.case).evaluate(), target.tolerance)


def test_large_triclinic_box(target):
    Twins(target, box=2.0 * synthetic.TRICLINIC_BOX, count=8).check("as built")


def test_cutoff_of_half_a_triclinic_box(target):
    """Stock Reference's neighbor list is wrong here, so the oracle is the formula, summed over all images."""
    twins = Twins(target, box=synthetic.TRICLINIC_BOX)
    positions, force = twins.case.positions, twins.run.vdw
    for i in range(len(positions)):
        force.setParticleParameters(i, i, 0.15, 0.5 * (i % 2), 0.0)
    force.setUseDispersionCorrection(False)
    force.setCutoffDistance(0.8)
    images = np.array(list(itertools.product(range(-2, 3), repeat=3))) @ twins.case.box
    distances = np.linalg.norm(positions[1::2, None, None] - positions[None, 1::2, None] + images, axis=-1)
    distances = distances[(distances > 0) & (distances < 0.8)]
    t = np.clip((distances - 0.72) / 0.08, 0, 1)
    expected = np.sum(buffered(distances) * (1 - 10 * t**3 + 15 * t**4 - 6 * t**5)) / 2
    assert_close(twins.run.update().energy(), expected, target.tolerance)


def test_updates(target):
    twins = Twins(target, use_types=True)
    twins.check("as built")
    for setter, *arguments in [
        ("ParticleTypeParameters", 3, 0.16, 0.9),
        ("TypePairParameters", 0, 4, 2, 0.43, 2.0),
        ("ParticleParameters", 5, 4, 1.0, 0.0, 0.2, False, 2, 3.0),
        ("ParticleParameters", 6, 7, 1.0, 0.0, 0.5, False, 0, 1.0),
        ("ParticleParameters", 9, 8, 1.0, 0.0, 0.0, False, 2, 1.0),
        ("CutoffDistance", 0.5),
        ("CutoffDistance", 0.8),
    ]:
        before = twins.run.evaluate()
        twins.set(setter, *arguments)
        twins.check(setter)
        assert relative_error(twins.run.evaluate().forces, before.forces) > 1e-3
    twins.set("ParticleExclusions", 0, [1, 2, 3])
    twins.set("ParticleExclusions", 2, [0, 3])
    twins.set("ParticleExclusions", 3, [0, 2])
    twins.check("exclusions")


def test_dispersion_correction(target):
    twins = Twins(target)
    with_correction = twins.run.energy()
    twins.run.move(1.1 * twins.case.positions, 1.1 * twins.case.box)
    twins.check("a larger box")
    twins.set("UseDispersionCorrection", False)
    twins.check("no correction")
    assert twins.run.move(twins.case.positions, twins.case.box).energy() > with_correction + 1.0
    assert twins.run.energy({VDW_GROUP + 1}) == 0.0


@pytest.mark.parametrize("potential", POTENTIALS)
def test_forces_are_the_gradient(target, potential):
    """The short cutoff puts many strong pairs in the taper. Differences need double precision, so Reference's."""
    both = Twins(target, box=synthetic.TRICLINIC_BOX), Twins(REFERENCE, box=synthetic.TRICLINIC_BOX)
    for twins in both:
        twins.set("PotentialFunction", POTENTIALS[potential])
        twins.set("AlchemicalMethod", Stock.Decouple)
        twins.set("CutoffDistance", 0.45)
        twins.check("short cutoff", 0.7)
    positions, forces = both[0].case.positions, both[0].run.evaluate().forces
    directions = np.random.default_rng(0).normal(size=(20, *positions.shape))
    slopes = [slope(both[1].run, positions, direction, 1e-6) for direction in directions]
    assert_close(-np.tensordot(directions, forces), slopes, target.tolerance)


def two_sites(target):
    """The site of particle 1 lies halfway to particle 0, which has no epsilon. Particle 2 is alchemical."""
    system, force = openmm.System(), BufferedVdwForce()
    system.setDefaultPeriodicBoxVectors(*3.0 * np.eye(3))
    for parent, epsilon, factor in [(0, 0.0, 0.0), (0, 0.5, 0.5), (2, 0.5, 0.0)]:
        force.addParticle(parent, 0.15, epsilon, factor, system.addParticle(1.0) == 2)
    force.setForceGroup(VDW_GROUP)
    force.setNonbondedMethod(force.CutoffPeriodic)
    force.setCutoffDistance(0.5)
    force.setUseDispersionCorrection(False)
    force.setAlchemicalMethod(force.Decouple)
    system.addForce(force)
    return Run(system, np.eye(3), target)


def on_a_line(*coordinates):
    return np.outer(coordinates, [1.0, 0.0, 0.0])


def buffered(distance, eta=0.0):
    rho = distance / 0.3
    return 0.5 * 1.07**7 / (eta + (rho + 0.07) ** 7) * (1.12 / (eta + rho**7 + 0.12) - 2)


def test_cutoff_applies_to_the_sites(target):
    run = two_sites(target)
    assert_close(run.move(on_a_line(0.0, -0.2, 0.34)).energy(), buffered(0.44), target.tolerance, "atoms beyond")
    assert_close(run.move(on_a_line(0.0, -0.2, 0.375)).energy(), buffered(0.475) / 2, target.tolerance, "mid-taper")
    result = run.move(on_a_line(0.0, 0.2, 0.62)).evaluate()
    assert result.energy == 0.0
    assert not result.forces.any()


def test_sites_at_one_point(target):
    run = two_sites(target).move(on_a_line(0.125, 0.375, 0.25))
    with pytest.raises(openmm.OpenMMException, match=r"BufferedVdwForce.*\b1\b.*\b2\b"):
        run.evaluate()
    for vdw_lambda in (0.5, 0.0):
        run.context.setParameter(BufferedVdwForce.Lambda(), vdw_lambda)
        result = run.evaluate()
        assert_close(result.energy, vdw_lambda**5 * buffered(0.0, 0.7 * (1 - vdw_lambda) ** 2), target.tolerance)
        assert not result.forces.any()
    run.context.setParameter(BufferedVdwForce.Lambda(), 1.0)
    assert_close(run.move(on_a_line(0.125, 0.375, 0.6)).energy(), buffered(0.35), target.tolerance, "mended")
