"""Runs a simulation in a child process, and resumes it when that dies: ``python -m openmmpolar run``."""

from .command import add_arguments, main
from .parent import supervise
from .settings import RunInterrupted, SupervisorError
from .stage import Stage

__all__ = ["RunInterrupted", "Stage", "SupervisorError", "add_arguments", "main", "supervise"]
