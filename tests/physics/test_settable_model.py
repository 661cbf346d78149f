"""Scale factors and Thole pairs in a field, against dense matrices and stock."""

import numpy as np
import openmm
import pytest

from support import features, synthetic
from support.cases import MULTIPOLE_GROUP, POLARIZATIONS, Stock, plain
from support.checks import assert_close, assert_same
from support.dense import COULOMB, DenseModel
from support.features import FIELD, ION, Force
from support.oracles import stock_result
from support.targets import REFERENCE

LAB_FRAME = ("NoAxisType",)


def components_of(run):
    components = run.multipoles.getEnergyComponents(run.context)
    return np.array([plain(part) for part in (components.permanent, components.polarization, components.external)])


@pytest.mark.exhaustive
@pytest.mark.parametrize(
    "polarization",
    [pytest.param(p, marks=() if p == "Extrapolated" else pytest.mark.exhaustive) for p in POLARIZATIONS],
)
def test_cluster_equals_dense_matrices(target, polarization):
    case = features.molecules("NoCutoff", polarization, LAB_FRAME)
    run, dense = features.start(case, target), DenseModel(features.scaled_by_hand(case))
    response = dense.response()
    induced = (response @ dense.fixed_field(dense.direct).ravel()).reshape(-1, 3)
    permanent_dipole = dense.sites["charge"] @ case.positions + dense.sites["dipole"].sum(0)
    polarization_energy = -0.5 * COULOMB * np.vdot(induced, dense.fixed_field(dense.polar))
    components = [dense.permanent_energy(), polarization_energy, -permanent_dipole @ list(FIELD.values())]

    assert_close(run.query("getInducedDipoles"), induced, target.tolerance, "dipoles")
    assert_close(run.query("getSystemDipole"), permanent_dipole + induced.sum(0), target.tolerance, "system dipole")
    assert_close(components_of(run), components, target.tolerance, "components")
    assert_close(run.energy({MULTIPOLE_GROUP}), sum(components), target.tolerance, "energy")
    tensor = response.reshape(ION + 1, 3, ION + 1, 3).sum((0, 2))
    assert_close(run.query("getPolarizabilityTensor"), tensor, target.tolerance, "polarizability")


@features.variants()
def test_electric_field_and_components(target, method, polarization):
    lambdas = features.LAMBDAS | {"b": 0.0}  # so some particles are not polarizable
    case = features.molecules(method, polarization, LAB_FRAME)
    run, dense = features.start(case, target).set(lambdas), DenseModel(features.scaled_by_hand(case, lambdas))
    induced, everywhere = run.query("getInducedDipoles"), range(ION + 1)
    field = dense.electric_field(induced, [])
    assert_close(run.query("getElectricField", everywhere), field, target.tolerance, "field")
    if polarization == "Mutual":
        assert_close(induced, dense.sites["polarizability"][:, None] * field / COULOMB, target.tolerance, "dipoles")
    for particles, excluded in [([ION, 7, 2, 7], [9, 6, 7, 8, 6]), ([3], [ION])]:
        expected = dense.electric_field(induced, excluded)[particles]
        assert_close(run.query("getElectricField", particles, excluded), expected, target.tolerance, f"{excluded}")
    assert_close(run.query("getElectricField", [4], everywhere), [list(FIELD.values())], target.tolerance, "external")

    components = components_of(run)
    assert_close(components[0], dense.permanent_energy(), target.tolerance, "permanent energy")
    assert_close(components.sum(), run.energy({MULTIPOLE_GROUP}), target.tolerance, "sum")


@pytest.mark.exhaustive
def test_update_changes_the_model_and_restores_it(mixed_target):
    case = features.molecules(frames=LAB_FRAME)
    run = features.start(case, mixed_target, stock_model=True)
    run.evaluate()
    features.change_model(run.multipoles)
    expected = features.start(case, REFERENCE).evaluate(dipoles=True)
    assert_same(run.update().evaluate(dipoles=True), expected, mixed_target.tolerance, "changed")
    for kind in features.SCALE_FACTORS:
        run.multipoles.setScaleFactors(kind, Force().getScaleFactors(kind))
    for index in range(ION + 1):
        run.multipoles.setTholeType(index, 5)
    expected = stock_result(features.scaled_by_hand(case), vdw_lambda=0.75)
    assert_same(run.update().set(dict.fromkeys(FIELD, 0.0)).evaluate(), expected, mixed_target.tolerance, "restored")


@pytest.mark.exhaustive
@pytest.mark.parametrize("distance", [0.0, 0.1])
def test_mutual_factor_of_zero_uncouples_a_pair(mixed_target, distance):
    """Undamped and coupled, these two would coincide or have no stable dipoles."""
    sites = [synthetic.site(0.0, 0.002, damping=0.0)] * 2
    case = synthetic.from_sites(sites, [[0.0, 0.0, 0.0], [distance, 0.0, 0.0]])
    case.multipoles.setCovalentMap(0, Stock.PolarizationCovalent12, [1])
    run = case.start(mixed_target)
    with pytest.raises(openmm.OpenMMException, match="catastrophe" if distance else "coincide"):
        run.query("getPolarizabilityTensor")
    run.multipoles.setScaleFactors(Force.MutualScale, [1, 0, 1, 1])
    assert_close(run.update().query("getPolarizabilityTensor"), 0.004 * np.eye(3), mixed_target.tolerance)
