"""The types in which the benchmark takes and returns states."""

from .._util.arrays import Array
from .._util.frames import Frame

__all__ = ["Array", "Frame"]
