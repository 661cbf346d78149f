"""Tools that prepare a System or a structure for simulation."""

from .polarization import addInducedDipoles
from .relaxation import relax

__all__ = ["addInducedDipoles", "relax"]
