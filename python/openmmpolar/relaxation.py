"""Another name for openmmpolar.modeling.relaxation."""

from .modeling.relaxation import relax

__all__ = ["relax"]
