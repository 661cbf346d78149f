"""Another name for openmmpolar.modeling.polarization."""

from .modeling.polarization import addInducedDipoles

__all__ = ["addInducedDipoles"]
