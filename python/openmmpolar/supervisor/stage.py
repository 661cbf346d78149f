"""One stage of a run, as the user's script sees it, and the files that belong to it."""

from __future__ import annotations

import io
import re
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import IO, Any

from openmm import app

from . import outputs, refusals
from .directory import RunDirectory
from .settings import SupervisorError

FINAL_STATE_SUFFIX = "xml"
REPORT_SUFFIXES = ("dcd", "csv")
_RESERVED_SUFFIXES = (*REPORT_SUFFIXES, FINAL_STATE_SUFFIX)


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
        file: Any = outputs.OutputFile(self.track(suffix))
        if not binary:
            file = io.TextIOWrapper(file, encoding="utf-8")
            file.mode = "a"
        self._files.append(file)
        return file

    def roll_back(self, marks: Mapping[str, outputs.Mark], spare: Collection[str] = ()) -> None:
        """Takes the files back to a checkpoint, except those with the suffixes to spare."""
        for path in self._growing_files():
            if path.name.partition(".")[2] not in spare and path not in self._paths:
                outputs.roll_back(path, marks.get(path.name))

    def check_reporters(self, simulation: app.Simulation) -> None:
        """Refuses those of the script's reporters that a restart would spoil."""
        refusals.check_reporters(simulation, [file.fileno() for file in self._files if not file.closed])

    def add_reporters(self, simulation: app.Simulation, intervals: dict[str, int]) -> None:
        """Has the Simulation write the trajectory and the energies."""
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
        return {path.name: outputs.mark(path) for path in self._growing_files() if path.exists()}

    def _growing_files(self) -> list[Path]:
        """This takes in the files of an earlier process that the script has not opened again yet.

        It leaves out the final state, which stays as it is until a complete new one replaces it.
        """
        names = set(self._directory.outputs_of(self._stage)) - {f"{self._stage}.{FINAL_STATE_SUFFIX}"}
        return [self._directory.path / name for name in sorted(names)]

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
        header only if ``file.tell() == 0``. What has been written cannot be changed, except by a DCDFile.
        """
        if not re.fullmatch(r"\w[\w.-]{0,99}", suffix) or suffix in _RESERVED_SUFFIXES:
            raise SupervisorError(
                f"{suffix!r} cannot end the name of a stage's file. Use something like 'dipoles.txt'; "
                f"{', '.join(_RESERVED_SUFFIXES)} are the supervisor's own."
            )
        return self._files.open(suffix, binary)
