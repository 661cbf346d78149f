"""Runs the stages of the user's script, in the child process."""

from __future__ import annotations

import dataclasses
import gc
import runpy
import signal
import sys
import time
from collections.abc import Callable, Collection
from pathlib import Path
from typing import Any

from openmm import app

from .._core import hooks
from . import adjustments, checkpoints, description, refusals, signals, version1
from .checkpoints import Checkpoint
from .directory import RunDirectory
from .messages import Kind
from .settings import Settings, SupervisorError
from .snapshot import Snapshot
from .stage import FINAL_STATE_SUFFIX, REPORT_SUFFIXES, Stage, StageFiles

#: Steps are taken in batches of about this many seconds, between which the child shows that it is alive.
BATCH_TIME = 0.2


class Run:
    """Goes on from the last checkpoint to the end of the last stage, or until a signal asks it to stop."""

    def __init__(
        self,
        settings: Settings,
        restarts: int,
        send: Callable[[Kind, str], None],
        directory: RunDirectory,
        has_saved: bool,
    ) -> None:
        """has_saved tells whether an earlier child of the same supervisor has written a checkpoint."""
        self.simulation: app.Simulation | None = None
        self._settings = settings
        self._restarts = restarts
        self._send = send
        self._directory = directory
        self._has_saved = has_saved
        self._checkpoint: Checkpoint | None = None
        self._stop = False
        # These two tell what createSimulation() has built for the current stage.
        self._description: description.Description = {}
        self._initial_parameters: dict[str, float] = {}

    def run(self) -> bool:
        """Returns whether the run has finished."""
        self._directory.read_manifest()
        for stage in self._settings.stages:
            for suffix in (*self._settings.intervals, FINAL_STATE_SUFFIX):
                self._directory.require_free(f"{stage}.{suffix}")
        last = self._checkpoint = checkpoints.recover(self._directory, self._settings, self._log, self._has_saved)
        if last and not last.ended and last.step == self._settings.stages[last.stage]:
            # The stage has been shortened to its checkpoint. Ending it needs no script, so that one may have changed.
            StageFiles(self._directory, last.stage).roll_back(last.marks)
            self._store(dataclasses.replace(last, ended=True))
        completed = self._checkpoint.completed_stages(self._settings) if self._checkpoint else []
        remaining = [stage for stage in self._settings.stages if stage not in completed]
        script = _load_script(self._settings.script) if remaining else {}
        return all(not self._stop and self._run_stage(stage, script) for stage in remaining)

    def _log(self, text: str) -> None:
        self._send(Kind.LOG, text)

    def _run_stage(self, name: str, script: dict[str, Any]) -> bool:
        self._send(Kind.SETTING_UP, "")
        # Until there are steps to save, a signal may as well end the process at once.
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        self.simulation = None
        gc.collect()  # This frees the device memory of the last stage.
        last = self._checkpoint
        resumed = last if last and last.stage == name and (last.step > 0 or self._has_saved) else None
        marks = resumed.marks if resumed else {}
        files = StageFiles(self._directory, name)
        # The script must find its own files as they were at the checkpoint. The others wait until nothing is refused.
        files.roll_back(marks, spare=REPORT_SUFFIXES)
        stage = Stage(name, self._settings.stages[name], self._restarts, files)
        with hooks.record_assigned_parameters() as assigned:
            simulation = script["createSimulation"](stage)
        self._adopt(simulation)
        files.check_reporters(simulation)

        if resumed:
            self._resume(simulation, resumed)
        else:
            self._start(simulation, name, script, assigned)
        files.roll_back(marks)
        files.add_reporters(simulation, self._settings.intervals)
        # A lengthened stage is saved as unfinished, because its files are about to grow beyond the checkpoint.
        if not resumed or resumed.ended:
            self._save(simulation, stage, files)
        with signals.handle(self._request_stop):
            self._take_steps(simulation, stage, files)
            files.close()
        return bool(simulation.currentStep >= stage.steps)

    def _request_stop(self, *_: object) -> None:
        self._stop = True

    def _adopt(self, simulation: app.Simulation) -> None:
        if not isinstance(simulation, app.Simulation):
            raise SupervisorError(f"createSimulation() must return a Simulation, not {type(simulation).__name__}.")
        self.simulation = simulation
        refusals.check_integrator(simulation.integrator)
        self._description = description.describe(simulation)
        self._initial_parameters = dict(simulation.context.getParameters())

    def _resume(self, simulation: app.Simulation, checkpoint: Checkpoint) -> None:
        snapshot, stage, step = checkpoint.snapshot, checkpoint.stage, checkpoint.step
        snapshot.require_same_size(simulation.context)
        if checkpoint.description is None:
            is_exact, changes = version1.restore(snapshot, simulation.context, step)
        else:
            changes = description.find_changes(checkpoint.description, self._description)
            is_exact = not changes and snapshot.restore(simulation.context, step)
        if changes:
            # A stage without steps begins anew when the supervisor is called again.
            remedy = f"end the stage here, as {stage}:{step}, and add a new one" if step else "start the run again"
            raise SupervisorError(
                f"The script builds another simulation for {stage} than the one that reached step {step}: {changes}. "
                f"Undo that, or {remedy}."
            )
        self._log(f"Resuming {stage} at step {step}.")
        if not is_exact:
            lost = "the sequence of random numbers" if snapshot.integrator else "the integrator's own state"
            self._log(f"OpenMM's own checkpoint does not suit this platform or integrator, so {lost} starts anew.")

    def _start(self, simulation: app.Simulation, name: str, script: dict[str, Any], assigned: Collection[str]) -> None:
        if self._checkpoint and name != next(iter(self._settings.stages)):
            self._take_over(simulation, name, self._checkpoint, assigned)
        else:
            self._checkpoint = None
            if "prepare" in script:
                self._prepare(simulation, script["prepare"])
        simulation.context.setStepCount(0)
        simulation.context.setTime(0)

    def _take_over(self, simulation: app.Simulation, name: str, last: Checkpoint, assigned: Collection[str]) -> None:
        context = simulation.context
        last.snapshot.transfer(context)
        adjustments.carry_over(context, last.changed, assigned)
        old = last.snapshot.parameters | last.snapshot.settings
        for setting, value in (dict(context.getParameters()) | adjustments.read_settings(context)).items():
            if old.get(setting, value) != value:
                self._log(f"In {name}, {setting} is {value:.12g}. It was {old[setting]:.12g} before.")

    def _prepare(self, simulation: app.Simulation, prepare: Callable[[app.Simulation], None]) -> None:
        # Any steps that prepare() takes are not part of the stage.
        context, reporters, simulation.reporters = simulation.context, simulation.reporters, []
        prepare(simulation)
        if simulation.reporters:
            raise SupervisorError("prepare() is skipped at a restart. Add reporters in createSimulation().")
        simulation.reporters = reporters
        changes = description.find_changes(self._description, description.describe_system(context.getSystem()))
        if changes or simulation.context is not context:
            raise SupervisorError(
                f"prepare() is skipped at a restart, so this change would be lost: {changes or 'the Context is new'}. "
                "Make it in createSimulation()."
            )

    def _take_steps(self, simulation: app.Simulation, stage: Stage, files: StageFiles) -> None:
        watcher = refusals.StepWatcher()
        simulation.reporters.append(watcher)
        interval = self._settings.checkpointInterval
        batch = 1
        while True:
            step = simulation.currentStep
            count = min(batch, interval - step % interval, stage.steps - step)
            start = time.monotonic()
            watcher.step(simulation, count)
            elapsed = time.monotonic() - start
            batch = max(1, min(2 * batch, int(count * BATCH_TIME / max(elapsed, 1e-6))))
            self._send(Kind.STEPPING, "")
            last = self._stop or step + count == stage.steps
            if last or (step + count) % interval == 0:
                self._save(simulation, stage, files)
            if last:
                return

    def _save(self, simulation: app.Simulation, stage: Stage, files: StageFiles) -> None:
        step, last = simulation.currentStep, self._checkpoint
        snapshot = Snapshot.of(simulation.context)
        progress = {**(last.progress if last else {}), stage.name: step}
        earlier = last.changed if last else {}
        changed = adjustments.find_changed_parameters(self._initial_parameters, snapshot.parameters, earlier)
        if step == 0:  # The stage may yet begin anew, with a script that assigns other parameters.
            changed = earlier | changed
        ended, intervals = step == stage.steps, self._settings.intervals
        self._store(Checkpoint(progress, ended, intervals, files.mark(), snapshot, self._description, changed))

    def _store(self, checkpoint: Checkpoint) -> None:
        stage, step = checkpoint.stage, checkpoint.step
        if checkpoint.ended:
            path = self._directory.claim(f"{stage}.{FINAL_STATE_SUFFIX}")
            self._directory.write_atomically(path, checkpoint.snapshot.to_xml(step).encode())
        checkpoints.save(checkpoint, self._directory)
        self._checkpoint = checkpoint
        self._send(Kind.SAVED, f"Checkpoint of {stage} at step {step} of {self._settings.stages[stage]}.")


def _load_script(path: str) -> dict[str, Any]:
    sys.argv = [path]
    sys.path.insert(0, str(Path(path).parent))
    script = runpy.run_path(path, run_name="__supervised__")
    if not callable(script.get("createSimulation")):
        raise SupervisorError(f"{path} must define createSimulation(stage), which returns a Simulation.")
    return script
