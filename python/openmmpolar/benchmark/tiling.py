"""Chooses how many copies of the benchmark's small water box make a big one."""

import math

import openmm

from ..modeling import tiling
from ..modeling.tiling import Tiles, tile_frame
from .cases import TILE_ATOMS, BenchmarkError

__all__ = ["Tiles", "choose_tiles", "tile_frame", "tile_system"]


def choose_tiles(atoms: int) -> Tiles:
    """The nearly cubic arrangement of 3 nm boxes whose size is closest to this."""
    edge = max(1, math.floor((atoms / TILE_ATOMS) ** (1 / 3)))
    shapes = [(edge + (extra > 0), edge + (extra > 1), edge + (extra > 2)) for extra in range(4)]
    return min(shapes, key=lambda shape: abs(math.prod(shape) * TILE_ATOMS - atoms))


def tile_system(system: openmm.System, tiles: Tiles) -> None:
    """Extends a System of water in place. One that cannot be tiled is a mistake in the benchmark's input."""
    try:
        tiling.tile_system(system, tiles)
    except openmm.OpenMMException as error:
        raise BenchmarkError(str(error)) from None
