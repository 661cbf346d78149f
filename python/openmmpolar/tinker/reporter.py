"""Reporters that write a Tinker archive."""

from __future__ import annotations

import os
from typing import IO, Any

import openmm
from openmm import app

from .._core import arguments
from .._util.units import plain
from .errors import Place
from .files.coordinates import Structure, format_structure
from .model import Model


class FrameReporter:
    """Writes frames of a structure's atoms to an open text file."""

    def __init__(self, file: IO[str], reportInterval: int, structure: Structure, digits: int = 0) -> None:
        self._file, self._interval = file, arguments.to_interval(reportInterval)
        self._structure, self._digits = structure, digits

    def describeNextReport(self, simulation: app.Simulation) -> dict[str, Any]:
        """Tells the Simulation when the next frame is due. Tinker's tools take molecules anywhere, so none is moved."""
        steps = self._interval - simulation.currentStep % self._interval
        return {"steps": steps, "periodic": False, "include": ["positions"]}

    def report(self, simulation: app.Simulation, state: openmm.State) -> None:
        """Writes one frame."""
        box = plain(state.getPeriodicBoxVectors(asNumpy=True)) if self._structure.cell else None
        self._file.write(
            format_structure(self._structure.at(plain(state.getPositions(asNumpy=True)), box), self._digits)
        )
        self._file.flush()


class ArcReporter(FrameReporter):
    """Writes a trajectory as an .arc file, with whole molecules."""

    #: OpenMM's reporters have this attribute too. By it the supervisor knows one whose file it cannot roll back.
    _openedFile = False

    def __init__(
        self, file: str | os.PathLike[str] | IO[str], reportInterval: int, model: Model, append: bool = False
    ) -> None:
        """
        Parameters
        ----------
        file
            A path, or a text file that is open for writing.
        reportInterval
            The steps between frames.
        model
            The model that is simulated. It has the atoms' names, types and bonds.
        append
            Whether to go on after the frames that the file at a path has.
        """
        if not isinstance(model, Model):
            raise TypeError(f"model must be what tinker.load() returns, not {type(model).__name__}.")
        # Nothing is opened until all arguments have passed.
        interval, structure = arguments.to_interval(reportInterval), model._writable_structure()
        if isinstance(file, str | os.PathLike):
            if arguments.to_bool(append, "append", "1") and os.path.isfile(file) and os.path.getsize(file):
                _require_whole_frames(file, model)
            file = open(file, "a" if append else "w", encoding="utf-8")  # noqa: SIM115
            self._openedFile = True
        elif not hasattr(file, "write"):
            raise TypeError(f"file must be a path or an open text file, not {type(file).__name__}.")
        super().__init__(file, interval, structure, model.digits)

    def close(self) -> None:
        """Closes the file, if the reporter opened it."""
        if self._openedFile:
            self._file.close()

    def __del__(self) -> None:
        self.close()


def _require_whole_frames(path: str | os.PathLike[str], model: Model) -> None:
    """A frame after one that was cut short, or after those of another model, would spoil the archive."""
    for _ in model.readFrames(path):
        pass
    with open(path, "rb") as file:
        file.seek(-1, os.SEEK_END)
        if file.read() != b"\n":
            raise Place(os.fspath(path)).error("the last line is not complete. End it, or remove the last frame.")
