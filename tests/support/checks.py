"""Comparisons. Each error is the norm of the difference over the norm of the expected value."""

import numpy as np


def relative_error(actual, expected):
    actual, expected = np.asarray(actual), np.asarray(expected)
    assert actual.shape == expected.shape
    difference = np.linalg.norm(actual - expected)
    return 0.0 if difference == 0 else difference / max(np.linalg.norm(expected), np.finfo(float).tiny)


def assert_close(actual, expected, tolerance, what="value"):
    error = relative_error(actual, expected)
    assert error <= tolerance, f"{what}: relative error {error:.3g} exceeds {tolerance:g}"


def assert_same(actual, expected, tolerance, what="result"):
    """Compare two Results: energy and forces, and induced dipoles if the actual one has them."""
    errors = {
        "energy": relative_error(actual.energy, expected.energy),
        "forces": relative_error(actual.forces, expected.forces),
    }
    if actual.induced is not None:
        errors["dipoles"] = relative_error(actual.induced, expected.induced)
    summary = ", ".join(f"{name} {error:.3g}" for name, error in errors.items())
    assert all(error <= tolerance for error in errors.values()), (
        f"{what}: relative errors ({summary}) exceed {tolerance:g}; energy {actual.energy} for {expected.energy}"
    )
