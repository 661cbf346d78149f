"""Bad parameters get the same error by every route, and the Context works again once they are mended."""

import re

import openmm
import pytest

import openmmpolar
from support import amoeba
from support.cases import NONBONDED, Run, Stock, get_multipole, set_multipole
from support.checks import assert_same
from support.oracles import stock_result
from support.targets import REFERENCE

NAN, INF = float("nan"), float("inf")
VDW_FIELDS = ("parent", "sigma", "epsilon", "reduction", "is_alchemical", "type", "scale")


def bad_multipole(message, **changes):
    """Particle 4 is a hydrogen, whose frame atoms are 3 and 5."""

    def spoil(run):
        good = get_multipole(run.multipoles, 4)
        yield lambda: set_multipole(run.multipoles, 4, **changes)
        set_multipole(run.multipoles, 4, **good)

    return spoil, rf"particle 4\b.*{message}"


def bad_vdw(message, **changes):
    def spoil(run):
        good = dict(zip(VDW_FIELDS, run.vdw.getParticleParameters(4), strict=True))
        yield lambda: run.vdw.setParticleParameters(4, *(good | changes).values())
        run.vdw.setParticleParameters(4, *good.values())

    return spoil, rf"particle 4\b.*{message}"


def bad_setting(message, force, name, *arguments):
    """The last argument is the value. Any before it say which entry it belongs to."""

    def spoil(run):
        getter, setter = (getattr(getattr(run, force), prefix + name) for prefix in ("get", "set"))
        good = getter(*arguments[:-1])
        yield lambda: setter(*arguments)
        setter(*arguments[:-1], good)

    return spoil, message


FAULTS = {
    "empty dipole": bad_multipole("dipole", dipole=[]),
    "long dipole": bad_multipole("dipole", dipole=[0.0] * 4),
    "short quadrupole": bad_multipole("quadrupole", quadrupole=[0.0] * 6),
    "quadrupole with a trace": bad_multipole("trace.*0.001", quadrupole=[0.001] + [0.0] * 8),
    "asymmetric quadrupole": bad_multipole("symmetric", quadrupole=[0.0, 0.001] + [0.0] * 7),
    "frame atom out of range": bad_multipole("20", x=20),
    "negative frame atom": bad_multipole("-7", z=-7),
    "missing frame atom": bad_multipole("X frame atom", x=-1),
    "frame atom is the site": bad_multipole("itself", z=4),
    "equal frame atoms": bad_multipole("both particle 3", x=3),
    "unknown axis type": bad_multipole("9", axis=9),
    "NaN charge": bad_multipole("charge.*nan", charge=NAN),
    "infinite dipole": bad_multipole("dipole.*inf", dipole=[0.0, INF, 0.0]),
    "NaN damping": bad_multipole("damping.*nan", damping=NAN),
    "negative polarizability": bad_multipole("polarizability.*-0.001", polarizability=-0.001),
    "negative Thole": bad_multipole("Thole.*-0.39", thole=-0.39),
    "covalent index": bad_setting(r"particle 4\b.*25", "multipoles", "CovalentMap", 4, Stock.Covalent12, [3, 25]),
    "negative cutoff": bad_setting("cutoff.*-0.5", "multipoles", "CutoffDistance", -0.5),
    "cutoff beyond half the box": bad_setting("1.5", "multipoles", "CutoffDistance", 1.5),
    "no coefficients": bad_setting("coefficients", "multipoles", "ExtrapolationCoefficients", []),
    "vdW parent out of range": bad_vdw("20", parent=20),
    "vdW type out of range": bad_vdw("9999", type=9999),
    "vdW NaN reduction": bad_vdw("reduction.*nan", reduction=NAN),
    "vdW negative cutoff": bad_setting("cutoff.*-0.5", "vdw", "CutoffDistance", -0.5),
    "vdW rule": bad_setting("MEDIAN", "vdw", "SigmaCombiningRule", "MEDIAN"),
}


def droplet():
    return amoeba.droplet().keeping(NONBONDED).using("PME", "Extrapolated")


def error_of(*steps):
    """The message of the first step that raises. A setter may refuse a value itself, or leave it to a later check."""
    with pytest.raises(openmm.OpenMMException) as error:
        for step in steps:
            step()
    return str(error.value)


def test_bad_updates_are_refused_and_leave_no_harm(mixed_target):
    case = droplet()
    run, expected = case.start(mixed_target), stock_result(case)
    for name, (spoil, message) in FAULTS.items():
        for set_bad_value in spoil(run):
            assert re.search(message, error_of(set_bad_value, run.update), re.IGNORECASE), name
            assert_same(run.evaluate(), expected, mixed_target.tolerance, f"after refusing {name}")
        assert_same(run.update().evaluate(), expected, mixed_target.tolerance, f"after mending {name}")


@pytest.mark.parametrize("name", FAULTS)
def test_new_context_and_xml_give_the_same_error(name):
    """No platform has a part in these checks."""
    run = droplet().start(REFERENCE)

    def create(system):
        return Run(system, run.positions, REFERENCE)

    def create_from_xml():
        create(openmm.XmlSerializer.deserialize(openmm.XmlSerializer.serialize(run.system)))

    spoil, message = FAULTS[name]
    for set_bad_value in spoil(run):
        assert error_of(set_bad_value, lambda: create(run.system)) == error_of(set_bad_value, run.update)
        assert re.search(message, error_of(set_bad_value, create_from_xml), re.IGNORECASE)


def test_vdw_exclusion_out_of_range():
    """setParticleExclusions() only ever adds to the list, so this one is not among those that can be mended."""
    run = droplet().start(REFERENCE)
    assert re.search(r"particle 4\b.*25", error_of(lambda: run.vdw.setParticleExclusions(4, [25]), run.update))


def test_context_can_be_made_after_a_refusal(mixed_target):
    case = droplet()
    system = case.accelerated(mixed_target.epsilon)
    force = openmmpolar.findForce(system)
    set_multipole(force, 4, thole=-0.39)
    assert "Thole" in error_of(lambda: Run(system, case.positions, mixed_target))
    set_multipole(force, 4, thole=0.39)
    assert_same(Run(system, case.positions, mixed_target).evaluate(), stock_result(case), mixed_target.tolerance)
