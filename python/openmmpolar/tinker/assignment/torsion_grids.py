"""Turns a tortors record into the grid that ValenceForce takes."""

from __future__ import annotations

import numpy as np

from ..._util.arrays import Array
from ..files.text import Line

_MAX_SIZE = 361


def read_grid(line: Line, unit: float) -> tuple[int, list[float]]:
    """The size and the values. The unit turns the record's energies into kJ/mol."""
    nx, ny = map(int, line.numbers()[5:7])
    if not 3 <= nx == ny <= _MAX_SIZE:
        raise line.error(
            f"a tortors grid of {nx} by {ny} is not supported. Give a square one of 3 to {_MAX_SIZE} nodes."
        )
    triples = np.array([number for row in line.continued for number in row.numbers()]).reshape(-1, 3)
    nodes = triples[np.lexsort((triples[:, 1], triples[:, 0]))].reshape(nx, nx, 3)
    even = np.linspace(-180, 180, nx)
    if not (np.allclose(nodes[..., 0], even[:, None], 0, 1e-2) and np.allclose(nodes[..., 1], even, 0, 1e-2)):
        raise line.error("this tortors grid is not supported. Give each node once, evenly spaced from -180 to 180.")
    energy = unit * nodes[..., 2]
    if not (np.allclose(energy[0], energy[-1], 0, 1e-5) and np.allclose(energy[:, 0], energy[:, -1], 0, 1e-5)):
        raise line.error("this tortors grid is not periodic. Give it the same energies at -180 and at 180.")
    by_first, by_second = _slopes(energy), _slopes(energy.T).T
    return nx, np.stack([energy, by_first, by_second, _slopes(by_second)], axis=-1).ravel().tolist()


def _slopes(values: Array) -> Array:
    """Slopes per radian of periodic cubic splines along axis 0: s[-1] + 4 s + s[1] = 3 (y[1] - y[-1]) / h."""
    size = len(values) - 1
    identity = np.eye(size)
    after, before = np.roll(identity, 1, axis=1), np.roll(identity, -1, axis=1)
    slopes = np.linalg.solve(before + 4 * identity + after, 3 * size / (2 * np.pi) * (after - before) @ values[:-1])
    return np.concatenate([slopes, slopes[:1]])
