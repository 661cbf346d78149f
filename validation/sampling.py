"""Steps a Context and records samples, as every simulation of the validation does."""

import dataclasses
import math
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import openmm

from openmmpolar.benchmark.cases import TILE_ATOMS, Case

from . import files
from .files import Record

_SAVE_INTERVAL = 10.0  # s
_ANALYSIS_THREADS = 4


@dataclasses.dataclass(frozen=True)
class Protocol:
    """How a run is made. The settings of the forces are the benchmark's."""

    #: The box gets about so many atoms.
    atoms: int = 4 * TILE_ATOMS
    temperature: float = 298.15  # K
    pressure: float = 1.0  # bar
    friction: float = 5.0  # 1/ps
    # The step is in ps. The valence forces take steps of about 1 fs in it.
    step: float = 0.002
    barostat_interval: int = 15  # steps; 0 means no barostat
    sample_interval: int = 250  # steps
    seed: int = 1

    def steps_in(self, picoseconds: float) -> int:
        return math.ceil(round(picoseconds / self.step, 6))


def add_barostat(system: openmm.System, protocol: Protocol, seed: int) -> None:
    """Keeps the System at the protocol's pressure."""
    barostat = openmm.MonteCarloBarostat(protocol.pressure, protocol.temperature, protocol.barostat_interval)
    barostat.setRandomNumberSeed(seed)
    system.addForce(barostat)


def describe(context: openmm.Context, case: Case) -> Record:
    """The size of a run, and where it is made."""
    platform = context.getPlatform()
    has_device = "DeviceName" in platform.getPropertyNames()
    return {
        "molecules": context.getSystem().getNumParticles() // 3,
        "platform": case.platform,
        "precision": case.precision,
        "device": platform.getPropertyValue(context, "DeviceName") if has_device else "",
    }


def collect(
    path: Path,
    record: Record,
    context: openmm.Context,
    observe: Callable[[], Record],
    picoseconds: float,
    deadline: float,
) -> None:
    """Steps and observes by turns. The series so far are saved every few seconds, and after an error.

    An observed value may be a function that gives it. Other threads call that while the steps go on.
    """
    protocol = Protocol(**record["protocol"])
    samples: list[Record] = []
    start = time.monotonic()

    def save() -> None:
        series = {name: np.array([_resolve(row[name]) for row in samples]) for name in samples[0]}
        files.save(path, {**record, **series})
        length = len(samples) * protocol.sample_interval * protocol.step
        print(f"{path.name}: {length:g} ps in {time.monotonic() - start:.1f} s", flush=True)

    next_save = start + _SAVE_INTERVAL
    with ThreadPoolExecutor(_ANALYSIS_THREADS) as threads:
        try:
            for _ in range(math.ceil(protocol.steps_in(picoseconds) / protocol.sample_interval)):
                context.getIntegrator().step(protocol.sample_interval)
                samples.append({name: threads.submit(it) if callable(it) else it for name, it in observe().items()})
                if time.monotonic() >= deadline:
                    break
                if time.monotonic() >= next_save:
                    save()
                    next_save = time.monotonic() + _SAVE_INTERVAL
        except openmm.OpenMMException as error:
            record = {**record, "failure": str(error)}
            raise
        finally:
            if samples:
                save()


def _resolve(value: Any) -> Any:
    return value.result() if isinstance(value, Future) else value
