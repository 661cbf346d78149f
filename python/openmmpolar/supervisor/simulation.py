"""Runs the stages of the user's script, in the child process."""

from __future__ import annotations

import gc
import runpy
import signal
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import openmm
from openmm import app

from . import checkpoints
from .directory import RunDirectory
from .messages import Kind
from .settings import Settings, SupervisorError
from .snapshot import Snapshot
from .stage import FINAL_STATE_SUFFIX, Stage, StageFiles

#: Steps are taken in batches of about this many seconds, between which the child shows that it is alive.
BATCH_TIME = 0.2


class Run:
    """Goes on from the last checkpoint to the end of the last stage, or until SIGTERM."""

    def __init__(self, settings: Settings, restarts: int, send: Callable[[Kind, str], None]) -> None:
        self.simulation: app.Simulation | None = None
        self._settings = settings
        self._restarts = restarts
        self._send = send
        self._directory = RunDirectory(settings.directory)
        self._checkpoint: checkpoints.Checkpoint | None = None
        self._stop = False

    def run(self) -> bool:
        """Returns whether the run has finished."""
        self._directory.read_manifest()
        for stage in self._settings.stages:
            for suffix in (*self._settings.intervals, FINAL_STATE_SUFFIX):
                self._directory.require_free(f"{stage}.{suffix}")
        self._checkpoint = checkpoints.recover(self._directory, self._settings, self._log)
        completed = self._checkpoint.completed_stages(self._settings) if self._checkpoint else []
        remaining = [stage for stage in self._settings.stages if stage not in completed]
        script = _load_script(self._settings.script) if remaining else {}
        for stage in remaining:
            # Until there are steps to save, SIGTERM may as well end the process at once.
            signal.signal(signal.SIGTERM, signal.SIG_DFL)
            if self._stop or not self._run_stage(stage, script):
                return False
        return True

    def _log(self, text: str) -> None:
        self._send(Kind.LOG, text)

    def _run_stage(self, name: str, script: dict[str, Any]) -> bool:
        self._send(Kind.SETTING_UP, "")
        self.simulation = None
        gc.collect()  # frees the device memory of the last stage
        files = StageFiles(self._directory, name)
        stage = Stage(name, self._settings.stages[name], self._restarts, files)
        simulation = script["createSimulation"](stage)
        if not isinstance(simulation, app.Simulation):
            raise SupervisorError(f"createSimulation() must return a Simulation, not {type(simulation).__name__}.")
        self.simulation = simulation
        files.add_reporters(simulation, self._settings.intervals)

        if self._checkpoint and self._checkpoint.stage == name:
            self._resume(simulation, self._checkpoint)
        else:
            self._start(simulation, script)
            self._save(simulation, stage, files)
        signal.signal(signal.SIGTERM, self._request_stop)
        self._take_steps(simulation, stage, files)
        files.close()
        return bool(simulation.currentStep >= stage.steps)

    def _request_stop(self, *_: object) -> None:
        self._stop = True

    def _resume(self, simulation: app.Simulation, checkpoint: checkpoints.Checkpoint) -> None:
        self._log(f"Resuming {checkpoint.stage} at step {checkpoint.step}.")
        if not checkpoint.snapshot.restore(simulation.context, checkpoint.step):
            self._log("The platform, integrator or parameters have changed, so the integrator's own state starts anew.")

    def _start(self, simulation: app.Simulation, script: dict[str, Any]) -> None:
        if self._checkpoint:
            self._checkpoint.snapshot.transfer(simulation.context)
        elif "prepare" in script:
            # Any steps that prepare() takes are not part of the stage.
            reporters, simulation.reporters = simulation.reporters, []
            script["prepare"](simulation)
            if simulation.reporters:
                raise SupervisorError("prepare() is skipped at a restart. Add reporters in createSimulation().")
            simulation.reporters = reporters
        simulation.context.setStepCount(0)
        simulation.context.setTime(0)

    def _take_steps(self, simulation: app.Simulation, stage: Stage, files: StageFiles) -> None:
        interval = self._settings.checkpointInterval
        batch = 1
        while True:
            step = simulation.currentStep
            count = min(batch, interval - step % interval, stage.steps - step)
            start = time.monotonic()
            simulation.step(count)
            elapsed = time.monotonic() - start
            batch = max(1, min(2 * batch, int(count * BATCH_TIME / max(elapsed, 1e-6))))
            self._send(Kind.STEPPING, "")
            last = self._stop or step + count == stage.steps
            if last or (step + count) % interval == 0:
                self._save(simulation, stage, files)
            if last:
                return

    def _save(self, simulation: app.Simulation, stage: Stage, files: StageFiles) -> None:
        step = simulation.currentStep
        snapshot = Snapshot.of(simulation.context)
        ended = step == stage.steps
        if ended:
            state = simulation.context.getState(positions=True, velocities=True)
            path = self._directory.claim(f"{stage.name}.{FINAL_STATE_SUFFIX}")
            self._directory.write_atomically(path, openmm.XmlSerializer.serialize(state).encode())
        progress = {**(self._checkpoint.progress if self._checkpoint else {}), stage.name: step}
        self._checkpoint = checkpoints.Checkpoint(progress, ended, self._settings.intervals, files.mark(), snapshot)
        checkpoints.save(self._checkpoint, self._directory)
        self._send(Kind.SAVED, f"Checkpoint of {stage.name} at step {step} of {stage.steps}.")


def _load_script(path: str) -> dict[str, Any]:
    sys.argv = [path]
    sys.path.insert(0, str(Path(path).parent))
    script = runpy.run_path(path, run_name="__supervised__")
    if not callable(script.get("createSimulation")):
        raise SupervisorError(f"{path} must define createSimulation(stage), which returns a Simulation.")
    return script
