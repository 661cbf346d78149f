"""The type of the package's arrays, the norm in which their errors are stated, and periodic images."""

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]


def relative_error(forces: Array, exact: Array) -> float:
    """The norm of the difference over that of the exact forces."""
    return float(np.linalg.norm(forces - exact) / np.linalg.norm(exact))


def nearest_image(vectors: Array, boxes: Array) -> Array:
    """Takes displacements to their nearest images, as OpenMM does. A box has its reduced vectors as rows."""
    for axis in (2, 1, 0):
        vectors = vectors - np.round(vectors[..., axis, None] / boxes[..., axis, axis, None]) * boxes[..., axis, :]
    return vectors
