"""Hands the stretches of all windows to the workers, and stores each as it comes back."""

from __future__ import annotations

import dataclasses
import datetime
import functools
import math
import time
import zlib
from collections.abc import Callable, Sequence
from concurrent import futures
from pathlib import Path
from typing import NamedTuple

import numpy as np

from .._util.frames import Frame
from ..supervisor import RunInterrupted, SupervisorError
from . import store, workers
from .contexts import Setup
from .protocol import Protocol
from .sampling import Arrays, Task
from .schedules import State

_PROGRESS_INTERVAL = 10.0  # s


@dataclasses.dataclass
class Sampling:
    """Windows of one System that each need so many samples."""

    name: str
    setup: Setup
    windows: list[store.Window]
    samples: int
    #: Where a new window starts, and whether that structure has yet to be relaxed.
    start: Frame
    is_raw: bool = False

    @property
    def states(self) -> tuple[State, ...]:
        """The states in which energies are taken. The first equilibration needs none."""
        return () if self.is_raw else tuple(window.state for window in self.windows)


class _Job(NamedTuple):
    """A task, the window or the file that it is for, and what stores its result."""

    task: Task
    path: Path
    keep: Callable[[Arrays], None]


class Runner:
    """Runs until all windows have their samples. One that fails does not stop the others."""

    def __init__(
        self,
        protocol: Protocol,
        executor_for: Callable[[Setup], futures.Executor],
        signals: list[int],
        log: Callable[[str], None],
    ) -> None:
        self._protocol, self._executor_for, self._signals, self._log = protocol, executor_for, signals, log
        self._pending: dict[futures.Future[tuple[list[workers.Outcome], list[str]]], Sequence[_Job]] = {}
        self._failures: dict[Path, str] = {}
        self._busy: set[Path] = set()

    def run(self, samplings: Sequence[Sampling]) -> None:
        """Raises SupervisorError at the end if a window has failed."""
        progress = _Progress(samplings, self._protocol, self._log)
        for sampling in samplings:
            self._evaluate_in_new_states(sampling)
        try:
            while True:
                for sampling in samplings:
                    self._continue_windows(sampling)
                if not self._pending:
                    break
                self._collect()
                progress.show()
        finally:
            for future in self._pending:
                future.cancel()
        if self._failures:
            lines = "".join(f"\n{path}: {reason}" for path, reason in self._failures.items())
            raise SupervisorError(f"Some windows failed. All samples are kept, and the same call goes on.{lines}")

    def _submit(self, jobs: Sequence[_Job], setup: Setup) -> None:
        """The jobs go to the workers in equal groups, as large as the setup allows."""
        groups = math.ceil(len(jobs) / setup.together)
        for group in (jobs[first::groups] for first in range(groups)):
            self._busy.update(job.path for job in group)
            self._pending[self._executor_for(setup).submit(workers.run_tasks, [job.task for job in group])] = group

    def _collect(self) -> None:
        """Waits for at least one group."""
        while not (done := futures.wait(self._pending, 0.1, futures.FIRST_COMPLETED).done) or self._signals:
            if self._signals:
                raise RunInterrupted(self._signals[0])
        for future in done:
            jobs, (outcomes, losses) = self._pending.pop(future), future.result()
            for loss in losses:
                self._log(f"A process for {jobs[0].path} was started again, because {loss}.")
            for job, outcome in zip(jobs, outcomes, strict=True):
                self._busy.remove(job.path)
                if isinstance(outcome, str):
                    self._failures[job.path] = outcome
                    self._log(f"{job.path} failed: {outcome}")
                else:
                    job.keep(outcome)

    def _evaluate_in_new_states(self, sampling: Sampling) -> None:
        """After windows were added, the samples from before lack their energies in those states."""
        for window in sampling.windows if sampling.states else ():
            for path in window.paths:
                if store.energies_in(path, sampling.states) is None:
                    arrays = store.load_arrays(path, ("positions", "boxes"))
                    task = Task(
                        sampling.setup, sampling.states, window.state, frames=(arrays["positions"], arrays["boxes"])
                    )
                    keep = functools.partial(_replace_energies, path, sampling.states)
                    self._submit([_Job(task, path, keep)], sampling.setup)
                    # The frames of all stretches might not fit in memory.
                    while len(self._pending) >= len(sampling.windows):
                        self._collect()
        while self._pending:
            self._collect()

    def _continue_windows(self, sampling: Sampling) -> None:
        # Partners in different groups would break the groups up, unless all wait for each other.
        is_running = any(window.folder in self._busy for window in sampling.windows)
        if is_running and self._protocol.exchanges and sampling.setup.together > 1:
            return
        jobs = []
        for index, window in enumerate(sampling.windows):
            if window.samples >= sampling.samples or window.folder in self._busy or window.folder in self._failures:
                continue
            source = window.paths[-1] if window.paths else None
            if self._protocol.exchanges and source is not None and (partner := self._partner(sampling, index)):
                # The partner is still on its way to the same sample.
                if partner.samples < window.samples and partner.folder not in self._failures:
                    continue
                source = self._exchange(sampling, window, partner)
            # Stretches end at multiples of their length, so that those of all windows meet.
            length = self._protocol.stretch
            samples = min(length - window.samples % length, sampling.samples - window.samples)
            start = sampling.start if source is None else store.last_frame(source)
            is_raw, steps = sampling.is_raw and source is None, self._protocol.steps_per_sample
            task = Task(sampling.setup, sampling.states, window.state, start, is_raw, samples, steps)
            jobs.append(_Job(task, window.folder, functools.partial(window.append, states=sampling.states)))
        self._submit(jobs, sampling.setup)

    def _partner(self, sampling: Sampling, index: int) -> store.Window | None:
        """Even and odd pairs of neighbors take turns."""
        turn, rest = divmod(sampling.windows[index].samples, self._protocol.stretch)
        other = index + (1 if (index + turn) % 2 == 0 else -1)
        return sampling.windows[other] if rest == 0 and 0 <= other < len(sampling.windows) else None

    def _exchange(self, sampling: Sampling, window: store.Window, partner: store.Window) -> Path:
        """The stretch that a window goes on from: its partner's, with Metropolis's probability (Sugita et al. 2000).

        Both windows come to the same decision, also in different calls, since it depends only on stored data.
        """
        own, other = window.paths[-1], partner.ending_at(window.samples)
        if other is None:
            return own
        pair = [window.state, partner.state]
        first, second = (store.energies_in(path, pair) for path in (own, other))
        if first is None or second is None:
            return own
        cost = ((first[-1, 1] - first[-1, 0]) + (second[-1, 0] - second[-1, 1])) / self._protocol.thermal_energy
        seed = [zlib.crc32(text.encode()) for text in (sampling.name, min(pair).name, repr(abs(float(cost))))]
        return other if cost <= 0 or np.random.default_rng([*seed, window.samples]).random() < math.exp(-cost) else own


def _replace_energies(path: Path, states: Sequence[State], new: Arrays) -> None:
    store.save_arrays(path, {**store.load_arrays(path), **new, "states": np.array(states)})


class _Progress:
    """Shows the share that is done, the speed of all windows together, and the time left."""

    def __init__(self, samplings: Sequence[Sampling], protocol: Protocol, log: Callable[[str], None]) -> None:
        self._samplings, self._protocol, self._log = samplings, protocol, log
        self._began = self._shown = time.monotonic()
        self._before = [self._done(sampling) for sampling in samplings]

    @staticmethod
    def _done(sampling: Sampling) -> int:
        return sum(min(window.samples, sampling.samples) for window in sampling.windows)

    def show(self) -> None:
        now, done = time.monotonic(), [self._done(sampling) for sampling in self._samplings]
        totals = [sampling.samples * len(sampling.windows) for sampling in self._samplings]
        if now - self._shown < _PROGRESS_INTERVAL and done != totals:
            return
        self._shown, parts, left = now, [], 0.0
        for sampling, before, count, total in zip(self._samplings, self._before, done, totals, strict=True):
            rate = (count - before) / (now - self._began)
            speed = f" at {rate * self._protocol.interval * 86.4:,.0f} ns/day" if count < total else ""
            parts.append(f"{sampling.name} {count / total:.0%}{speed}")
            left = max(left, 0.0 if count == total else (total - count) / rate if rate else math.inf)
        estimate = f"; {datetime.timedelta(seconds=round(left))} left" if left < math.inf else ""
        self._log(f"{', '.join(parts)}{estimate}")
