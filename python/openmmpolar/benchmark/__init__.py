"""Times OpenMM's AMOEBA forces and the plugin side by side: ``python -m openmmpolar benchmark``."""

from .command import add_arguments, main

__all__ = ["add_arguments", "main"]
