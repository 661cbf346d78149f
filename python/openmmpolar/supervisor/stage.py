"""One stage of a run, as the user's script sees it, and the files that belong to it."""

from __future__ import annotations

import re
from pathlib import Path
from typing import IO, Any

from openmm import app

from . import outputs
from .directory import RunDirectory
from .settings import SupervisorError

FINAL_STATE_SUFFIX = "xml"
_RESERVED_SUFFIXES = ("dcd", "csv", FINAL_STATE_SUFFIX)
_FILE_REPORTERS = (app.DCDReporter, app.XTCReporter, app.PDBReporter, app.PDBxReporter)


class StageFiles:
    """The output that a stage is writing."""

    def __init__(self, directory: RunDirectory, stage: str) -> None:
        self._directory = directory
        self._stage = stage
        self._paths: list[Path] = []
        self._files: list[IO[Any]] = []

    def track(self, suffix: str) -> Path:
        """Creates the stage's file with this suffix if need be, and makes it a part of every checkpoint."""
        path = self._directory.claim(f"{self._stage}.{suffix}")
        if path in self._paths:
            raise SupervisorError(f"{path.name} is open already. Open each file once in a stage.")
        path.touch()
        self._paths.append(path)
        return path

    def open(self, suffix: str, binary: bool = False) -> IO[Any]:
        """Tracks a file, and opens it for appending."""
        path = self.track(suffix)
        self._files.append(path.open("ab") if binary else path.open("a", encoding="utf-8"))
        return self._files[-1]

    def add_reporters(self, simulation: app.Simulation, intervals: dict[str, int]) -> None:
        """Has the Simulation write the trajectory and the energies."""
        _refuse_file_reporters(simulation)
        if "dcd" in intervals:
            path = self.track("dcd")
            simulation.reporters.append(app.DCDReporter(str(path), intervals["dcd"], append=path.stat().st_size > 0))
        if "csv" in intervals:
            columns = ["step", "time", "potentialEnergy", "kineticEnergy", "totalEnergy", "temperature"]
            if simulation.system.usesPeriodicBoundaryConditions():
                columns += ["volume", "density"]
            file = self.open("csv")
            options = {**dict.fromkeys(columns, True), "append": file.tell() > 0}
            simulation.reporters.append(app.StateDataReporter(file, intervals["csv"], **options))

    def mark(self) -> dict[str, outputs.Mark]:
        """Puts all output on disk, and notes how far it has got."""
        for file in self._files:
            if not file.closed:
                file.flush()
        # This takes in the files of an earlier process that the script has not opened again yet.
        paths = [self._directory.path / name for name in self._directory.outputs_of(self._stage)]
        final_state = f"{self._stage}.{FINAL_STATE_SUFFIX}"
        return {path.name: outputs.mark(path) for path in paths if path.exists() and path.name != final_state}

    def close(self) -> None:
        """Ends the stage."""
        for file in self._files:
            file.close()


class Stage:
    """What the supervisor passes to the script's createSimulation().

    Attributes
    ----------
    name
        The name of the stage.
    steps
        Its length. The step count and the time start at 0 in each stage.
    restarts
        How often this call of the supervisor has had to start a new process.
    """

    def __init__(self, name: str, steps: int, restarts: int, files: StageFiles) -> None:
        self.name = name
        self.steps = steps
        self.restarts = restarts
        self._files = files

    def open(self, suffix: str, binary: bool = False) -> IO[Any]:
        """Opens the file ``STAGE.suffix`` in the run's directory for appending, for a reporter of your own.

        After a restart the file is as it was at the checkpoint, so that it gets every record exactly once. Write a
        header only if ``file.tell() == 0``.
        """
        if not re.fullmatch(r"\w[\w.-]{0,99}", suffix) or suffix in _RESERVED_SUFFIXES:
            raise SupervisorError(
                f"{suffix!r} cannot end the name of a stage's file. Use something like 'dipoles.txt'; "
                f"{', '.join(_RESERVED_SUFFIXES)} are the supervisor's own."
            )
        return self._files.open(suffix, binary)


def _refuse_file_reporters(simulation: app.Simulation) -> None:
    for reporter in simulation.reporters:
        if isinstance(reporter, _FILE_REPORTERS) or getattr(reporter, "_openedFile", False):
            raise SupervisorError(
                f"The script's {type(reporter).__name__} would lose or repeat frames at each restart. Remove it, "
                "since the supervisor writes DCD and CSV files itself, or have a reporter write to stage.open(suffix)."
            )
