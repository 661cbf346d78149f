"""Tinker's unit cells, and OpenMM's box vectors for them."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import openmm
from openmm.app.internal import unitcell

from ..._util.arrays import Array
from ..errors import Place
from ..units import ANGSTROM

#: The third lattice vector of these cells is a (1/2, 1/2, height). The others are those of a cube.
HEIGHTS = {"octahedron": 0.5, "dodecahedron": math.sqrt(0.5)}
#: An edge lies between these lengths, in Å.
_SHORTEST, _LONGEST = 1.0, 1e6
#: The six decimals of a box line leave a relative error below this.
_ROUNDING = 2e-7


@dataclass(frozen=True)
class Cell:
    """Edges in Å and angles in degrees, as on a box line. That line does not show a shape from HEIGHTS."""

    edges: tuple[float, ...]
    angles: tuple[float, ...]
    shape: str = ""

    @classmethod
    def read(cls, numbers: Sequence[float], place: Place, shape: str = "") -> Cell | None:
        """Checks up to six numbers. A missing edge equals the longest, a missing angle is 90, and zeros mean no box."""
        padded = [*numbers, *[0.0] * 6]
        if not any(padded[:3]):
            return None
        edges = tuple(edge or max(padded[:3]) for edge in padded[:3])
        angles = tuple(angle or 90.0 for angle in padded[3:6])
        if not all(_SHORTEST <= edge <= _LONGEST for edge in edges):
            raise place.error(f"the box has the edges {edges}. Give lengths from {_SHORTEST:g} to {_LONGEST:g} Å.")
        cosines = np.cos(np.radians(angles))
        squared_volume = 1 - cosines @ cosines + 2 * cosines.prod()
        if not (all(0 < angle < 180 for angle in angles) and squared_volume > 1e-4):
            raise place.error(f"no box has the angles {angles}. Give alpha, beta and gamma in degrees.")
        return cls(edges, angles).with_shape(shape, place)

    def with_shape(self, shape: str, place: Place) -> Cell:
        """The cell that the key makes of this one."""
        if shape and (self.angles != (90.0,) * 3 or self.edges[0] != self.edges[1]):
            raise place.error(f"the key asks for the shape {shape}, but the box is not square. Give only a-axis.")
        return Cell(self.edges, self.angles, shape)

    @classmethod
    def of(cls, vectors: Array, like: Cell | None) -> Cell:
        """The cell of box vectors in nm. It keeps the form of another cell if they are a multiple of that one's."""
        if like is not None:
            factor = vectors[0, 0] / like.vectors()[0, 0]
            if np.allclose(vectors, factor * like.vectors(), rtol=0, atol=1e-6 * vectors[0, 0]):
                return cls(tuple(factor * edge for edge in like.edges), like.angles, like.shape)
        values = unitcell.computeLengthsAndAngles([openmm.Vec3(*row) for row in vectors])
        return cls(tuple(edge / ANGSTROM for edge in values[:3]), tuple(map(math.degrees, values[3:])))

    def lattice(self) -> Array:
        """Tinker's lattice vectors as rows, in nm: a lies along x, and b in the xy plane."""
        a, b, c = (ANGSTROM * edge for edge in self.edges)
        if self.shape:
            return a * np.array([[1, 0, 0], [0, 1, 0], [0.5, 0.5, HEIGHTS[self.shape]]])
        cosines = [0.0 if angle == 90 else math.cos(math.radians(angle)) for angle in self.angles]
        sine = math.sqrt(1 - cosines[2] ** 2)
        x, y = cosines[1], (cosines[0] - cosines[1] * cosines[2]) / sine
        return np.array([[a, 0, 0], [b * cosines[2], b * sine, 0], [c * x, c * y, c * math.sqrt(1 - x * x - y * y)]])

    def vectors(self) -> Array:
        """The same lattice in the reduced form that OpenMM requires.

        Ewald's mesh lies along these vectors. So one that leans by just half an edge, as at 60°, stays as it is.
        """
        rows = self.lattice()
        for row, axis in ((2, 1), (2, 0), (1, 0)):
            edge = rows[axis, axis]
            if abs(lean := rows[row, axis] / edge) > 0.5 + _ROUNDING:
                rows[row] -= round(lean) * rows[axis]
            rows[row, axis] = np.clip(rows[row, axis], -edge / 2, edge / 2)
        return rows

    @property
    def has_tinkers_mesh(self) -> bool:
        """Whether OpenMM's box vectors are those along which Tinker lays Ewald's mesh."""
        return not self.shape and np.allclose(self.vectors(), self.lattice(), rtol=2 * _ROUNDING, atol=0)


def warn_of_lost_shape(shape: str, place: Place) -> None:
    """A box line does not show the shape, so the key would make another cell of what the model writes."""
    place.warn(f"the new box is not the key's {shape}. Remove that line from the key before it reads the new files.")
