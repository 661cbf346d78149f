"""The directory of a run: who may use it, and which of its files are the run's own."""

from __future__ import annotations

import fcntl
import json
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from .._util import files
from .settings import SupervisorError

MANIFEST_VERSION = 1
#: How long to wait for the lock, in seconds. The child of a killed supervisor holds it until it has died too.
LOCK_PATIENCE = 3.0


class RunDirectory:
    """Output lies in the directory itself, and the supervisor's own files in its subdirectory ``supervisor``."""

    def __init__(self, path: str) -> None:
        self.path = Path(path)
        self.private = self.path / "supervisor"
        self._manifest = self.private / "manifest.json"
        #: The names of the output files that this run has made. No other file is ever changed.
        self.outputs: list[str] = []
        #: Whether there has been a checkpoint.
        self.started = False

    @contextmanager
    def lock(self) -> Iterator[int]:
        """Takes the directory for this run. The lock lasts while any process holds the descriptor that it gives."""
        try:
            self.private.mkdir(parents=True, exist_ok=True)
            if not self._manifest.exists() and set(os.listdir(self.private)) - {"lock", "partial"}:
                raise SupervisorError(f"{self.private} holds files of another kind. Choose another directory.")
            file = (self.private / "lock").open("a")
        except OSError as error:
            raise SupervisorError(f"Cannot use {self.path} for the run: {error}.") from None
        with file:
            self._wait_for_lock(file.fileno())
            if not self._manifest.exists():
                self._write_manifest()
            yield file.fileno()

    def _wait_for_lock(self, descriptor: int) -> None:
        deadline = time.monotonic() + LOCK_PATIENCE
        while True:
            try:
                fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
                return
            except BlockingIOError:
                if time.monotonic() > deadline:
                    raise SupervisorError(
                        f"Another supervisor is running in {self.path}. Stop it, or choose another directory."
                    ) from None
                time.sleep(0.1)

    def read_manifest(self) -> None:
        """Learns what earlier attempts did."""
        try:
            manifest = json.loads(self._manifest.read_bytes())
            if manifest["version"] > MANIFEST_VERSION:
                raise SupervisorError(f"A newer openmm-polar wrote {self._manifest}. Update it to resume this run.")
            self.outputs = [Path(name).name for name in manifest["outputs"]]
            self.started = manifest["started"]
        except (KeyError, TypeError, ValueError) as error:
            raise SupervisorError(
                f"{self._manifest} is damaged ({error}). Restore it, or start anew in another directory."
            ) from None

    def _write_manifest(self) -> None:
        manifest = {"version": MANIFEST_VERSION, "started": self.started, "outputs": self.outputs}
        self.write_atomically(self._manifest, json.dumps(manifest, indent=2).encode())

    def mark_started(self) -> None:
        """From now on, a missing checkpoint is an error and not a reason to start over."""
        if not self.started:
            self.started = True
            self._write_manifest()

    def outputs_of(self, stage: str) -> list[str]:
        """The names of the files that a stage has made."""
        return [name for name in self.outputs if name.startswith(f"{stage}.")]

    def require_free(self, name: str) -> None:
        """Refuses a file name that something else has taken."""
        if name not in self.outputs and os.path.lexists(self.path / name):
            raise SupervisorError(
                f"{self.path / name} exists, and this run did not write it. Move it, or choose another directory."
            )

    def claim(self, name: str) -> Path:
        """Makes a file name the run's own."""
        self.require_free(name)
        if name not in self.outputs:
            self.outputs.append(name)
            self._write_manifest()
        return self.path / name

    def write_atomically(self, path: Path, data: bytes, keep_as: Path | None = None) -> None:
        """Replaces a file, so that it is never half written. Its last content may be kept under another name."""
        with files.write_atomically(path, self.private / "partial", keep_as) as file:
            file.write(data)
