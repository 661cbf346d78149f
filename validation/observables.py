"""What is measured on one frame of water. Molecules are whole, and their atoms are in the order O, H, H."""

import math

import numpy as np
from scipy.spatial import KDTree

from openmmpolar._util.arrays import Array

DEBYE_PER_E_NM = 48.03204


def mean_molecular_dipole(positions: Array, charges: Array, atomic_dipoles: Array) -> float:
    """The mean over the molecules of |Σ (q r + d + μ)|, in Debye. Takes nm, e, and d + μ in e nm."""
    molecular = (charges[:, None] * positions + atomic_dipoles).reshape(-1, 3, 3).sum(axis=1)
    return DEBYE_PER_E_NM * float(np.linalg.norm(molecular, axis=1).mean())


def radial_distribution(points: Array, box: Array, edges: Array) -> Array:
    """g(r) in the bins between the edges, which end within half of the rectangular box with these three lengths.

    It is the number of pairs in each shell, over the number that an ideal gas would have there.
    """
    wrapped = np.mod(points, box)
    # The remainder of a tiny negative number rounds to the length of the box, which KDTree refuses.
    tree = KDTree(np.where(wrapped < box, wrapped, 0.0), boxsize=box)
    first, second = tree.query_pairs(edges[-1], output_type="ndarray").T
    separations = wrapped[first] - wrapped[second]
    pairs, _ = np.histogram(np.linalg.norm(separations - box * np.round(separations / box), axis=1), edges)
    shells = 4 / 3 * np.pi * np.diff(edges**3)
    return pairs / (math.comb(len(points), 2) * shells / np.prod(box))
