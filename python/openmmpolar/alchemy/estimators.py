"""Thermodynamic integration (Kirkwood 1935) and MBAR (Shirts and Chodera 2008), on correlated samples.

This is the one module that needs pymbar and SciPy, so it is imported only for an analysis.
"""

from __future__ import annotations

import itertools
import logging
import math
from collections.abc import Sequence

import numpy as np
from scipy import interpolate, special

from .._util.arrays import Array
from .results import Estimate, Leg
from .schedules import State

# On import, pymbar prints banners about JAX and about time series.
logging.getLogger("pymbar").setLevel(logging.ERROR)
import pymbar  # noqa: E402

#: A state whose energy lies so many kT higher has no weight. Larger values only upset the solver.
_HIGHEST = 1e4
_FRACTIONS = 5


def inefficiency(series: Array) -> float:
    """The number of successive samples that are worth one independent sample (Chodera et al. 2007)."""
    is_constant = np.ptp(series) <= 1e-9 * (1 + np.abs(series).max())
    return 1.0 if is_constant else float(pymbar.timeseries.statistical_inefficiency(series))


def mean_of(series: Array) -> Estimate:
    """The mean of a correlated series."""
    return Estimate(float(series.mean()), float(series.std(ddof=1)) * math.sqrt(inefficiency(series) / len(series)))


def thin(rows: Array, spacing: float) -> Array:
    """The samples that are independent."""
    return rows[pymbar.timeseries.subsample_correlated_data(np.arange(len(rows)), g=spacing)]


def solve_mbar(energies: Sequence[Array], thermal_energy: float) -> tuple[Estimate, Array]:
    """The free energy from the first state to the last, and the overlap matrix.

    Each state has an array with a row for each independent sample, or none, and a column for each state, in kJ/mol.
    """
    rows = np.concatenate([(own - own[:, [state]]) / thermal_energy for state, own in enumerate(energies)])
    reduced, counts = np.clip(rows, -_HIGHEST, _HIGHEST).T, [len(own) for own in energies]
    if np.ptp(reduced, axis=1).max() < 1e-9:
        # All states are the same but for a constant, and pymbar's covariance would be singular.
        overlap = np.tile(counts, (len(counts), 1)) / sum(counts)
        return Estimate(thermal_energy * float(rows[0, -1] - rows[0, 0]), 0.0), overlap
    with np.errstate(all="ignore"):
        mbar = pymbar.MBAR(reduced, counts, initial_f_k=_guess_free_energies(reduced, counts), solver_protocol="robust")
        result = mbar.compute_free_energy_differences()
        value, error = (thermal_energy * float(result[key][0, -1]) for key in ("Delta_f", "dDelta_f"))
        return Estimate(value, error if math.isfinite(error) else math.inf), mbar.compute_overlap()["matrix"]


def _guess_free_energies(reduced: Array, counts: Sequence[int]) -> Array:
    """Exponential averages between neighbors, from both sides. pymbar's own start from BAR raises without overlap."""
    steps, owners = [0.0], np.repeat(np.arange(len(counts)), counts)
    for lower, gaps in enumerate(np.diff(reduced, axis=0)):
        sides = [(sign, gaps[owners == state]) for sign, state in ((1, lower), (-1, lower + 1)) if counts[state]]
        guesses = [sign * (math.log(len(own)) - special.logsumexp(-sign * own)) for sign, own in sides]
        steps.append(min(guesses, key=abs, default=0.0))
    return np.cumsum(steps)


def _spline_weights(points: Array, ends: str | tuple[str, str]) -> Array:
    """The weight of each point in the integral of a cubic spline, from the first point to the last."""
    order = np.argsort(points)
    spline = interpolate.CubicSpline(points[order], np.eye(len(points))[order], bc_type=ends)
    return spline.integrate(points[0], points[-1])


def _steric_ends(values: Array) -> tuple[str, str]:
    """The soft core's derivative is flat near 0 and curved near 1. Carrying a curve over a wide gap magnifies noise."""
    gaps = np.abs(np.diff(values))
    return "natural", "not-a-knot" if len(gaps) > 2 and gaps[0] <= 1.5 * gaps[1] else "natural"


def integration_weights(states: Sequence[State]) -> Array:
    """For each window and lambda, the weight of its mean derivative: a cubic spline is integrated along each lambda."""
    points = np.array(states)
    weights, changing = np.zeros(points.shape), np.abs(np.diff(points, axis=0)).argmax(axis=1)
    for axis, group in itertools.groupby(range(len(changing)), changing.__getitem__):
        steps = list(group)
        windows = np.arange(steps[0], steps[-1] + 2)
        values = points[windows, axis]
        if axis == 2 and len(values) > 2:
            # A restraint's derivative falls as 1/lambda, so all but the first step are integrated over ln(lambda).
            weights[windows[:2], axis] += values[1] / 2
            weights[windows[1:], axis] += values[1:] * _spline_weights(np.log(values[1:]), "not-a-knot")
        else:
            weights[windows, axis] += _spline_weights(values, _steric_ends(values) if axis == 1 else "not-a-knot")
    return weights


def analyze_leg(
    states: Sequence[State], derivatives: Sequence[Array], energies: Sequence[Array], thermal_energy: float
) -> Leg:
    """Each window has a row of derivatives and of energies for each sample."""
    terms = [rows @ weights for rows, weights in zip(derivatives, integration_weights(states), strict=True)]
    integration = sum(map(mean_of, terms), Estimate(0.0, 0.0))
    # What MBAR sees of a window is mainly the gap between the energies of its neighbors.
    spacings = []
    for index, own in enumerate(energies):
        gap = own[:, min(index + 1, len(states) - 1)] - own[:, max(index - 1, 0)]
        spacings.append(inefficiency(np.nan_to_num(np.clip(gap, -_HIGHEST, _HIGHEST))))

    def solve(start: float, end: float) -> tuple[Estimate, Array]:
        parts = [own[math.floor(start * len(own)) : math.ceil(end * len(own))] for own in energies]
        return solve_mbar(list(map(thin, parts, spacings)), thermal_energy)

    # Thinning only adds noise to the value, so the error of the thinned samples is on the safe side.
    every, overlap = solve_mbar(energies, thermal_energy)
    whole = Estimate(every.value, solve(0, 1)[0].error)
    shares = [n / _FRACTIONS for n in range(1, _FRACTIONS)]
    return Leg(
        whole,
        integration,
        (solve(0, 0.5)[0], solve(0.5, 1)[0]),
        [(state[0], state[1], state[2]) for state in states],
        [len(thin(own, spacing)) for own, spacing in zip(energies, spacings, strict=True)],
        overlap.tolist(),
        [*(solve(0, share)[0] for share in shares), whole],
        [*(solve(1 - share, 1)[0] for share in shares), whole],
    )
