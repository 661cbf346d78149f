"""Reads and writes the files of Tinker and Poltype2: .xyz, .arc, .dyn, .key and .prm."""

from .errors import TinkerFileError, TinkerWarning
from .loading import load
from .model import Frame, Model
from .reporter import ArcReporter
from .virial import getInternalVirial

__all__ = ["ArcReporter", "Frame", "Model", "TinkerFileError", "TinkerWarning", "getInternalVirial", "load"]
