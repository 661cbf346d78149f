"""The type of the package's arrays, and the norm in which their errors are stated."""

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]


def relative_error(forces: Array, exact: Array) -> float:
    """The norm of the difference over that of the exact forces."""
    return float(np.linalg.norm(forces - exact) / np.linalg.norm(exact))
