"""The supervisor proper: decides after each child process whether to start another."""

from __future__ import annotations

import contextlib
import functools
import itertools
import os
import sys
import time
from collections.abc import Callable, Mapping
from datetime import datetime
from pathlib import Path

from .attempt import TICK, Attempt
from .directory import RunDirectory
from .messages import CHILD_VARIABLE, Kind
from .settings import RunInterrupted, Settings, SupervisorError
from .signals import collect as collect_signals

MAX_RETRY_DELAY = 300.0


def supervise(
    script: str | os.PathLike[str],
    directory: str | os.PathLike[str],
    stages: Mapping[str, int],
    *,
    checkpointInterval: int = 5000,
    trajectoryInterval: int = 5000,
    energyInterval: int = 500,
    maxRetries: int = 5,
    retryDelay: float = 1.0,
    hangTimeout: float = 300.0,
    setupTimeout: float = 7200.0,
) -> None:
    """Runs a simulation to its end in a child process, and resumes it after a device fault, a hang or a kill.

    Calling it again with the same directory goes on from the last checkpoint.

    Parameters
    ----------
    script
        A Python file that defines ``createSimulation(stage)``, which gets a Stage and returns a Simulation. It may
        also define ``prepare(simulation)``, which sets the starting state and is called before the first step only.
    directory
        Gets STAGE.dcd, STAGE.csv and the final state STAGE.xml of each stage, and the checkpoints and the log.
    stages
        The name and the number of steps of each stage, in order, such as ``{"npt": 50000, "nvt": 500000}``. A stage
        starts from the positions, velocities and box with which the one before ended, and keeps the changes that
        ``prepare`` or a reporter has made to Context parameters.
    checkpointInterval, trajectoryInterval, energyInterval
        Steps between checkpoints, DCD frames and CSV rows. With 0, either file is not written.
    maxRetries
        The most restarts in a row that reach no new checkpoint.
    retryDelay
        Seconds before the first of such restarts. It doubles for each further one.
    hangTimeout
        Seconds without a finished step after which the process counts as hung.
    setupTimeout
        The same for the time from the start of a process or stage to the end of its first step.

    Raises
    ------
    RunInterrupted
        After SIGTERM, SIGINT, SIGHUP, SIGUSR1, SIGUSR2 or SIGXCPU, once the checkpoint is written.
    SupervisorError
        For bad arguments, an error in the script or the physics, a script that has changed a stage under way, a full
        disk, or too many restarts.
    """
    if CHILD_VARIABLE in os.environ:
        raise SupervisorError("A supervised script called supervise(). Put that under if __name__ == '__main__'.")
    if not isinstance(stages, Mapping):
        raise SupervisorError(f"stages is {stages!r}. Give names and steps, such as {{'nvt': 10000}}.")
    settings = Settings(
        os.path.abspath(script),
        os.path.abspath(directory),
        dict(stages),
        checkpointInterval,
        trajectoryInterval,
        energyInterval,
        maxRetries,
        retryDelay,
        hangTimeout,
        setupTimeout,
    )
    run_directory = RunDirectory(settings.directory)
    with run_directory.lock() as lock, collect_signals() as signals:
        log = functools.partial(_write_log, run_directory.private / "log.txt")
        try:
            _run_attempts(settings, lock, run_directory, signals, log)
        except SupervisorError as error:
            log(str(error), echo=False)
            raise


def _run_attempts(
    settings: Settings, lock: int, directory: RunDirectory, signals: list[int], log: Callable[[str], None]
) -> None:
    assert directory.descriptor is not None
    retries, has_saved = 0, False
    for restarts in itertools.count():
        attempt = Attempt(settings, restarts, lock, log, directory.descriptor, has_saved)
        kind, text = attempt.watch(signals)
        if kind is Kind.FINISHED:
            log(f"Finished. Restarts: {restarts}.")
            return
        if kind is Kind.ERROR:
            raise SupervisorError(text)
        log(f"The process ended early: {text}")
        if attempt.progressed:
            retries, has_saved = 0, True
        if not signals:
            if retries == settings.maxRetries:
                raise SupervisorError(
                    f"Giving up after {retries} restarts in a row without a new checkpoint. The last time, {text}"
                )
            delay = min(settings.retryDelay * 2 ** min(retries, 20), MAX_RETRY_DELAY)
            retries += 1
            log(f"Retry {retries} of {settings.maxRetries} in {delay:g} s.")
            _pause(delay, signals)
        if signals:
            raise RunInterrupted(signals[0])


def _pause(seconds: float, signals: list[int]) -> None:
    deadline = time.monotonic() + seconds
    while not signals and time.monotonic() < deadline:
        time.sleep(TICK)


def _write_log(path: Path, text: str, echo: bool = True) -> None:
    """A full disk or a closed terminal must not end the supervisor while its child is still saving."""
    line = f"{datetime.now().astimezone().isoformat(timespec='seconds')} {text}"
    with contextlib.suppress(OSError), path.open("a", encoding="utf-8", errors="backslashreplace") as file:
        print(line, file=file)
    if echo:
        with contextlib.suppress(OSError):
            print(line, file=sys.stderr, flush=True)
