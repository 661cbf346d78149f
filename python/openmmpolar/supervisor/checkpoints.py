"""Stores checkpoints, and finds the one to resume from."""

from __future__ import annotations

import io
import json
import zipfile
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from . import outputs
from .adjustments import ChangedParameters
from .description import Description
from .directory import RunDirectory
from .settings import Settings, SupervisorError
from .snapshot import Snapshot

CHECKPOINT_VERSION = 2
LATEST, PREVIOUS, REJECTED = "checkpoint.zip", "checkpoint-previous.zip", "checkpoint-rejected.zip"


@dataclass(frozen=True)
class Checkpoint:
    """All that it takes to go on from one step of one stage."""

    #: Each stage so far has done so many steps. The last one is the stage of this checkpoint.
    progress: dict[str, int]
    #: This tells whether that stage had ended, and its final state been written.
    ended: bool
    intervals: dict[str, int]
    #: That stage's output files had got so far.
    marks: dict[str, outputs.Mark]
    snapshot: Snapshot
    #: This is what createSimulation() had built for that stage. Format 1 does not have it.
    description: Description | None = None
    changed: ChangedParameters = field(default_factory=dict)

    @property
    def stage(self) -> str:
        """The name of the stage."""
        return list(self.progress)[-1]

    @property
    def step(self) -> int:
        """The steps done in the stage."""
        return self.progress[self.stage]

    def completed_stages(self, settings: Settings) -> list[str]:
        """The stages with nothing left to do. The last one is not among them if it has been lengthened."""
        complete = self.ended and settings.stages.get(self.stage) == self.step
        return list(self.progress) if complete else list(self.progress)[:-1]


def save(checkpoint: Checkpoint, directory: RunDirectory) -> None:
    """Writes a checkpoint, and keeps the one before."""
    fields = {**vars(checkpoint), "snapshot": dict(vars(checkpoint.snapshot))}
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        archive.writestr("context.chk", fields["snapshot"].pop("native"))
        archive.writestr("vectors.f64", fields["snapshot"].pop("vectors").astype("<f8").tobytes())
        archive.writestr("integrator.xml", fields["snapshot"].pop("integrator"))
        archive.writestr("checkpoint.json", json.dumps({"version": CHECKPOINT_VERSION, **fields}))
    directory.write_atomically(directory.private / LATEST, data.getvalue(), keep_as=directory.private / PREVIOUS)
    directory.mark_started()


def _read(path: Path) -> Checkpoint:
    """Reading a member of the archive verifies its checksum."""
    with zipfile.ZipFile(path) as archive:
        fields = json.loads(archive.read("checkpoint.json"))
        if (version := fields.pop("version")) > CHECKPOINT_VERSION:
            raise SupervisorError(f"A newer openmm-polar wrote {path}. Update it to resume this run.")
        vectors = np.frombuffer(archive.read("vectors.f64"), "<f8").reshape(-1, 3)
        if version > 1:
            fields["snapshot"]["integrator"] = archive.read("integrator.xml").decode()
        snapshot = Snapshot(native=archive.read("context.chk"), vectors=vectors, **fields.pop("snapshot"))
    return Checkpoint(snapshot=snapshot, **fields)


def recover(
    directory: RunDirectory, settings: Settings, log: Callable[[str], None], trust_start: bool = False
) -> Checkpoint | None:
    """Finds the newest usable checkpoint. None means that the run starts.

    A checkpoint at step 0 holds no work, and may hold a start that the user has mended since. Unless trust_start is
    set, it comes without the marks of its files, so that the stage's output begins anew.
    """
    latest = directory.private / LATEST
    problems: list[str] = []
    for path in (latest, directory.private / PREVIOUS):
        found = _examine(path, directory, settings, trust_start)
        if isinstance(found, str):
            problems.append(f"{path.name} {found}")
            continue
        if problems:
            log(f"{problems[0]}. Falling back to the previous checkpoint.")
            if latest.exists():
                latest.replace(directory.private / REJECTED)
        return found
    if directory.started:
        raise SupervisorError(
            f"No checkpoint in {directory.private} can be used: {'; '.join(problems)}. The output is untouched. "
            "Restore those files, or start anew in another directory."
        )
    return None


def _examine(path: Path, directory: RunDirectory, settings: Settings, trust_start: bool) -> Checkpoint | str:
    """The checkpoint, or what is wrong with its file. Raises if an older one would be no remedy."""
    if not path.exists():
        return "is missing"
    try:
        checkpoint = _read(path)
    except SupervisorError:
        raise
    except Exception as error:  # zipfile has half a dozen kinds of error for damaged headers.
        return f"is damaged ({error})"
    _require_same_run(checkpoint, settings)
    if checkpoint.step == 0 and not trust_start:
        return replace(checkpoint, marks={})
    if checkpoint.stage not in checkpoint.completed_stages(settings):
        for name, mark in checkpoint.marks.items():
            if not outputs.matches(directory.path / name, mark):
                raise SupervisorError(
                    f"{directory.path / name} has been cut short, replaced or removed since the checkpoint. Put the "
                    "run's own file back, or start anew in another directory."
                )
    return checkpoint


def _require_same_run(checkpoint: Checkpoint, settings: Settings) -> None:
    *earlier, (stage, step) = checkpoint.progress.items()
    planned = list(settings.stages.items())
    if planned[: len(earlier)] != earlier or [name for name, _ in planned[len(earlier) :][:1]] != [stage]:
        problem = "has other stages"
    elif settings.stages[stage] < step:
        problem = f"is past step {settings.stages[stage]} of {stage}"
    elif settings.intervals != checkpoint.intervals and 0 < step < settings.stages[stage]:
        problem = f"writes its output at other intervals, {checkpoint.intervals}"
    else:
        return
    done = ", ".join(f"{name}:{steps}" for name, steps in checkpoint.progress.items())
    raise SupervisorError(
        f"The run in {settings.directory} {problem}. It has done {done}. Repeat its settings, or choose another "
        "directory."
    )
