"""Means of correlated series with their standard errors, and whether two of them agree."""

import logging
import math
from dataclasses import dataclass

import numpy as np
from scipy import stats

from openmmpolar._util.arrays import Array

# On import, pymbar prints banners about JAX and about time series.
logging.getLogger("pymbar").setLevel(logging.ERROR)
from pymbar.timeseries import statistical_inefficiency  # noqa: E402

#: A comparison fails with this probability although both runs sample one distribution.
FALSE_ALARM_RATE = 0.01
#: With fewer independent samples, a series cannot tell its own correlation time.
MIN_INDEPENDENT_SAMPLES = 15


@dataclass(frozen=True)
class Estimate:
    """A mean, its standard error, and the number of independent samples that they rest on."""

    mean: float
    error: float
    samples: float

    @classmethod
    def of(cls, series: Array) -> "Estimate":
        """With the statistical inefficiency g, n samples count as n/g independent ones.

        Chodera et al. define g (J. Chem. Theory Comput. 3, 26, 2007).
        """
        samples = len(series) / (statistical_inefficiency(series) if np.ptp(series) > 0 else 1.0)
        return cls(float(series.mean()), math.sqrt(series.var(ddof=1) / samples), samples)

    @property
    def freedom(self) -> float:
        """The error's degrees of freedom. g sums the autocorrelation over a window about 3g wide, so they are n/3g."""
        return self.samples / 3


@dataclass(frozen=True)
class Comparison:
    """Welch's test of two independent estimates (Welch, Biometrika 34, 28, 1947)."""

    first: Estimate
    second: Estimate
    #: So many comparisons share one FALSE_ALARM_RATE (Bonferroni's correction).
    family: int = 1

    @property
    def difference(self) -> float:
        return self.first.mean - self.second.mean

    @property
    def error(self) -> float:
        """The standard error of the difference."""
        return math.hypot(self.first.error, self.second.error)

    @property
    def limit(self) -> float:
        """The largest difference that chance explains."""
        if self.error == 0:
            return 0.0
        freedom = self.error**4 / sum(side.error**4 / side.freedom for side in (self.first, self.second))
        return self.error * float(stats.t.isf(FALSE_ALARM_RATE / (2 * self.family), freedom))

    @property
    def verdict(self) -> str:
        """One of "agree", "differ" and "too short". Wide error bars from too little data do not count as agreement."""
        if not abs(self.difference) <= self.limit:
            return "differ"
        return "agree" if min(self.first.samples, self.second.samples) >= MIN_INDEPENDENT_SAMPLES else "too short"
