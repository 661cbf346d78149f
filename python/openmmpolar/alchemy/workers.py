"""Carries out tasks in child processes, and starts a new child after a device fault, a hang or a kill.

Whatever runs run_tasks() gets a child of its own: a thread of this process, or a worker of the user's executor.
"""

from __future__ import annotations

import contextlib
import itertools
import multiprocessing
import os
import signal
import threading
import time
import traceback
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from multiprocessing.connection import Connection
from typing import Any

import openmm

from .._util.children import start_child
from ..supervisor.child import die_with, is_device_fault
from ..supervisor.messages import Kind
from . import sampling
from .contexts import get_contexts

#: These limits are the supervisor's defaults. The times are in seconds.
MAX_RETRIES, RETRY_DELAY, HANG_TIMEOUT, SETUP_TIMEOUT = 5, 1.0, 300.0, 7200.0
_TICK = 0.05
_BOOTSTRAP = "from openmmpolar.alchemy.workers import serve; serve(*json.loads(sys.argv[2]))"

#: What a task gave, or why it failed.
Outcome = sampling.Arrays | str


class _Worker(threading.local):
    """A thread's number and how many there are, what tells it to stop, and its child."""

    def __init__(self) -> None:
        self.place = (0, 1)
        self.stop = threading.Event()
        self.child: _Child | None = None


_worker = _Worker()


class _Child:
    def __init__(self) -> None:
        self._pipe, end = multiprocessing.Pipe()
        with end:
            request = [end.fileno(), os.getpid(), *_worker.place]
            # With the default of 8 hardware queues, the streams of different windows would wait for each other.
            environment = {"CUDA_DEVICE_MAX_CONNECTIONS": "32", **os.environ}
            # The child dies with the thread that started it.
            self._process = start_child(_BOOTSTRAP, request, [end.fileno()], environment)

    def call(self, tasks: Sequence[sampling.Task]) -> tuple[Kind, Any]:
        """How the tasks ended, with their outcomes or else the reason."""
        silence, patience = 0.0, SETUP_TIMEOUT
        try:
            self._pipe.send(tasks)
            # This counts ticks and not the clock, so that the time for which the job is suspended is no hang.
            while silence < patience and not _worker.stop.is_set():
                if not self._pipe.poll(_TICK):
                    silence += _TICK
                    continue
                kind, content = self._pipe.recv()
                if kind is not Kind.STEPPING:
                    return kind, content
                silence, patience = 0.0, HANG_TIMEOUT
        except (EOFError, OSError):
            status = self._process.wait()
            return Kind.LOST, f"it died of {signal.strsignal(-status)}" if status < 0 else f"it exited with {status}"
        return Kind.LOST, f"it hung, with no sign of life for {patience:g} s"

    def close(self) -> None:
        self._process.kill()
        self._process.wait()
        self._pipe.close()

    __del__ = close


def run_tasks(tasks: Sequence[sampling.Task]) -> tuple[list[Outcome], list[str]]:
    """Runs tasks of one Setup at the same time. Gives their outcomes, and why each child before the last was lost."""
    losses: list[str] = []
    while True:
        _worker.child = _worker.child or _Child()
        kind, content = _worker.child.call(tasks)
        # A Context is not trusted after an error.
        if kind is not Kind.FINISHED or any(isinstance(outcome, str) for outcome in content):
            _worker.child.close()
            _worker.child = None
        if kind is Kind.FINISHED:
            return content, losses
        if kind is Kind.ERROR:
            return [content] * len(tasks), losses
        losses.append(content)
        if len(losses) > MAX_RETRIES or _worker.stop.wait(RETRY_DELAY * 2 ** (len(losses) - 1)):
            reason = f"Giving up after {len(losses) - 1} restarts in a row. The last time, {content}"
            return [reason] * len(tasks), losses[:-1]


@contextlib.contextmanager
def local_workers(count: int) -> Iterator[Executor]:
    """So many workers on this machine. Their children end with the block."""
    stop, numbers = threading.Event(), itertools.count()

    def initialize() -> None:
        _worker.place, _worker.stop = (next(numbers), count), stop

    executor = ThreadPoolExecutor(count, initializer=initialize)
    try:
        yield executor
    finally:
        stop.set()
        executor.shutdown(cancel_futures=True)


def serve(descriptor: int, parent: int, number: int, count: int) -> None:
    """The child's loop."""
    die_with(parent)
    pipe, last_sign, sending = Connection(descriptor), time.monotonic(), threading.Lock()

    def show_life() -> None:
        nonlocal last_sign
        with sending:
            if time.monotonic() - last_sign > _TICK:
                last_sign = time.monotonic()
                pipe.send((Kind.STEPPING, None))

    with contextlib.suppress(EOFError, BrokenPipeError):
        while True:
            pipe.send(_carry_out_together(pipe.recv(), (number, count), show_life))


def _carry_out_together(
    tasks: Sequence[sampling.Task], worker: tuple[int, int], show_life: Callable[[], None]
) -> tuple[Kind, Any]:
    """Each task gets a thread and a Context. One that fails leaves the others' results, unless the device is lost."""
    try:
        contexts = get_contexts(tasks[0].setup, worker).take(len(tasks))
    except Exception as error:
        return _describe(error, None)
    with ThreadPoolExecutor(len(tasks)) as threads:
        running = [threads.submit(sampling.carry_out, *pair, show_life) for pair in zip(tasks, contexts, strict=True)]
    outcomes: list[Outcome] = []
    for future, context in zip(running, contexts, strict=True):
        failure = future.exception()
        kind, outcome = (Kind.FINISHED, future.result()) if failure is None else _describe(failure, context)
        if kind is Kind.LOST:
            return kind, outcome
        outcomes.append(outcome)
    return Kind.FINISHED, outcomes


def _describe(error: BaseException, context: openmm.Context | None) -> tuple[Kind, Any]:
    if not isinstance(error, openmm.OpenMMException | ValueError):
        return Kind.ERROR, "".join(traceback.format_exception(error))
    return (Kind.LOST, f"device fault: {error}") if is_device_fault(error, context) else (Kind.ERROR, str(error))
