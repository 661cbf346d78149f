"""Dipoles, potentials and moments."""

import numpy as np
import pytest

from support import amoeba, synthetic
from support.cases import MULTIPOLE_GROUP, VDW_GROUP
from support.checks import assert_close
from support.oracles import stock_run

DIPOLE_QUERIES = ("getLabFramePermanentDipoles", "getInducedDipoles", "getTotalDipoles")


def points_around(case, count):
    """Points in and beyond the box, none of them close to an atom."""
    points = np.random.default_rng(0).uniform(-1.0, 1.0, (count, 3)) @ case.box
    return np.array(
        [point for point in points if synthetic.nearest_distance(point[None], case.positions, case.box) > 0.1]
    )


def assert_same_answers(run, stock, points, tolerance):
    for query in DIPOLE_QUERIES:
        assert_close(run.query(query), stock.query(query), tolerance, query)
    assert_close(run.potential(points), stock.potential(points), tolerance, "potential")
    moments, expected = run.query("getSystemMultipoleMoments"), stock.query("getSystemMultipoleMoments")
    assert moments[0] == pytest.approx(expected[0], abs=tolerance)
    assert_close(moments[1:4], expected[1:4], tolerance, "system dipole")
    assert_close(moments[4:], expected[4:], tolerance, "system quadrupole")


@pytest.mark.parametrize(
    ("method", "polarization", "box"),
    [
        pytest.param("NoCutoff", "Extrapolated", synthetic.BOX, id="NoCutoff-Extrapolated"),
        pytest.param("PME", "Direct", synthetic.BOX, id="PME-Direct"),
        pytest.param("PME", "Mutual", synthetic.TRICLINIC_BOX, id="triclinic-Mutual"),
    ],
)
def test_queries_before_any_evaluation(target, method, polarization, box):
    case = synthetic.random_molecules(9, box=box).using(method, polarization)
    for i in range(len(case.positions)):
        case.system.setParticleMass(i, 1.0 + i % 5)
    run = case.start(target)
    assert_same_answers(run, stock_run(case), points_around(case, 300), target.tolerance)
    assert len(run.potential([])) == 0


def test_queries_are_never_stale(mixed_target):
    """Not after a new box or new positions, and not for a force that the integrator leaves out."""
    case = amoeba.droplet().keeping({MULTIPOLE_GROUP, VDW_GROUP})
    run, stock, points = case.start(mixed_target), stock_run(case), points_around(case, 20)
    run.integrator.setIntegrationForceGroups({VDW_GROUP})
    run.evaluate()
    shaken = case.positions + np.random.default_rng(0).normal(0, 0.005, case.positions.shape)
    for change in ({"box": 0.92 * case.box}, {"positions": shaken}):
        assert_same_answers(run.move(**change), stock.move(**change), points, mixed_target.tolerance)
