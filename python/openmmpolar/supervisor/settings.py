"""What a supervised run is to do, and the errors that it can end in."""

from __future__ import annotations

import numbers
import re
import signal
from dataclasses import dataclass
from pathlib import Path


class SupervisorError(Exception):
    """A supervised run could not be started or finished."""


class RunInterrupted(SupervisorError):
    """The supervisor was told to stop. The same call resumes the run."""

    def __init__(self, signalNumber: int) -> None:
        super().__init__(signalNumber)
        self.signalNumber = signalNumber

    def __str__(self) -> str:
        return f"Stopped by {signal.Signals(self.signalNumber).name}. The same command resumes the run."


@dataclass(frozen=True)
class Settings:
    """The arguments of supervise(), checked. It is made of plain values, so that JSON takes it to the child."""

    script: str
    directory: str
    stages: dict[str, int]
    checkpointInterval: int
    trajectoryInterval: int
    energyInterval: int
    maxRetries: int
    retryDelay: float
    hangTimeout: float
    setupTimeout: float

    def __post_init__(self) -> None:
        if not Path(self.script).is_file():
            raise SupervisorError(f"The script {self.script} is no file.")
        if not self.stages:
            raise SupervisorError("There is no stage to run. Give at least one, with its number of steps.")
        for name, steps in self.stages.items():
            if not isinstance(name, str) or not re.fullmatch(r"\w[\w-]{0,63}", name):
                raise SupervisorError(f"{name!r} cannot name a stage's files. Use up to 64 letters, digits, _ and -.")
            self.stages[name] = _whole_number(f"The length of stage {name}", steps, 1)
        minima = {"checkpointInterval": 1, "trajectoryInterval": 0, "energyInterval": 0, "maxRetries": 0}
        for name, minimum in minima.items():
            object.__setattr__(self, name, _whole_number(name, getattr(self, name), minimum))
        for name in ("retryDelay", "hangTimeout", "setupTimeout"):
            object.__setattr__(self, name, _seconds(name, getattr(self, name), may_be_zero=name == "retryDelay"))

    @property
    def intervals(self) -> dict[str, int]:
        """The steps between frames, by the suffix of each file that the supervisor writes."""
        intervals = {"dcd": self.trajectoryInterval, "csv": self.energyInterval}
        return {suffix: interval for suffix, interval in intervals.items() if interval > 0}


def _whole_number(name: str, value: object, minimum: int) -> int:
    if not isinstance(value, numbers.Real) or not float(value).is_integer() or value < minimum:
        raise SupervisorError(f"{name} is {value!r}. Give a whole number of at least {minimum}.")
    return int(float(value))


def _seconds(name: str, value: object, may_be_zero: bool) -> float:
    if not isinstance(value, numbers.Real) or not (float(value) > 0 or (may_be_zero and value == 0)):
        raise SupervisorError(f"{name} is {value!r}. Give a positive number of seconds.")
    return float(value)
