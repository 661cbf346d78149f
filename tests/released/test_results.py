"""Every platform still gives the results that the Reference platform of release 0.1.0 gave. See write_results.py."""

import numpy as np
import pytest

from support import stored
from support.checks import relative_error
from support.dispersion import excess_over_stock

# For each precision: the relative error allowed, and a solver target in Debye whose own error is well below that.
# Single precision rounds the vdW sites and the frames at the scale of the box, so its bound is wider.
ACCURACY = {"double": (1e-9, 1e-11), "mixed": (5e-6, 1e-6), "single": (2e-5, 1e-6)}
NAMES = sorted(path.stem for path in stored.DIRECTORY.glob("*.npz"))
# An OpenCL device that is a CPU takes many seconds to compile each variant of the kernels. It therefore gets the cases
# whose variants other tests compile anyway.
REPRESENTATIVE = {"water-PME-Mutual", "chains-NoCutoff-Extrapolated"}
QUERIED_EVERYWHERE = {"features-PME-Mutual", "features-NoCutoff-Extrapolated"}
EVALUATED_EVERYWHERE = {
    *QUERIED_EVERYWHERE,
    *(name for name in NAMES if name.startswith(("chains", "villin"))),
    *("water-PME-Mutual", "ions-PME-Mutual", "triclinic-PME-Mutual", "vdw-types", "vdw-LennardJones"),
}


def cases(everywhere):
    def marks(name):
        if name not in everywhere:
            return pytest.mark.exhaustive
        return pytest.mark.representative if name in REPRESENTATIVE else ()

    return pytest.mark.parametrize("name", [pytest.param(name, marks=marks(name)) for name in NAMES])


def with_weighted_correction(results, run):
    """That release left the sites' scale factors out of the dispersion correction, as stock does."""
    excess = 0.0 if run.vdw is None else excess_over_stock(run.vdw, run.box)
    changes = {"vdw energy": excess, "vdw virial": excess * np.eye(3)}
    return {what: value + changes.get(what, 0.0) for what, value in results.items()}


def assert_reproduced(name, target, measure):
    case, (tolerance, epsilon) = stored.StoredCase.read(name), ACCURACY[target.precision]
    run = case.start(target, epsilon)
    results, expected = measure(run), with_weighted_correction(case.results[measure.__name__], run)
    assert results.keys() == expected.keys()
    errors = {what: relative_error(results[what], expected[what]) for what in expected}
    failures = ", ".join(f"{what} {error:.3g}" for what, error in errors.items() if not error <= tolerance)
    assert not failures, f"relative errors ({failures}) exceed {tolerance:g}"


@cases(EVALUATED_EVERYWHERE)
def test_energies_forces_and_dipoles(target, name):
    assert_reproduced(name, target, stored.evaluate)


@cases(QUERIED_EVERYWHERE)
def test_queries(target, name):
    assert_reproduced(name, target, stored.query)


def test_no_named_case_is_missing():
    assert set(NAMES) >= EVALUATED_EVERYWHERE | REPRESENTATIVE
