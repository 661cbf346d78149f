"""The directory of a run: who may use it, and which of its files are the run's own."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from .._util import files
from . import locking
from .settings import SupervisorError

MANIFEST_VERSION = 1
_PARTIAL = "partial"
_BEFORE_MANIFEST = {locking.LOCK_FILE, locking.OWNER_FILE, _PARTIAL}


class RunDirectory:
    """Output lies in the directory itself, and the supervisor's own files in its subdirectory ``supervisor``."""

    def __init__(self, path: str, descriptor: int | None = None) -> None:
        """The descriptor is that of the directory, in a process that has inherited the lock."""
        #: The user knows the directory by this name, which may come to mean another one.
        self.name = Path(path)
        self.descriptor = descriptor
        #: The run has made the output files of these names. No other file is ever changed.
        self.outputs: list[str] = []
        #: This tells whether there has been a checkpoint.
        self.started = False

    @property
    def path(self) -> Path:
        """A path that leads to the locked directory for as long as it is locked, wherever it is moved."""
        return self.name if self.descriptor is None else Path("/proc/self/fd").resolve() / str(self.descriptor)

    @property
    def private(self) -> Path:
        """The subdirectory of the supervisor's own files."""
        return self.path / "supervisor"

    @property
    def _manifest(self) -> Path:
        return self.private / "manifest.json"

    def reword(self, text: str) -> str:
        """Makes a message call the directory by the user's name for it."""
        return text.replace(str(self.path), str(self.name))

    @contextmanager
    def lock(self) -> Iterator[int]:
        """Takes the directory for this run. The lock lasts while any process holds the descriptor that it gives."""
        with ExitStack() as cleanup:
            try:
                self.name.mkdir(parents=True, exist_ok=True)
                self.descriptor = os.open(self.name, os.O_RDONLY | os.O_DIRECTORY)
                cleanup.callback(os.close, self.descriptor)
                cleanup.callback(setattr, self, "descriptor", None)
                self.private.mkdir(exist_ok=True)
                if not self._manifest.exists() and set(os.listdir(self.private)) - _BEFORE_MANIFEST:
                    raise SupervisorError(
                        self.reword(f"{self.private} holds files of another kind. Choose another directory.")
                    )
                lock = cleanup.enter_context(locking.lock(self.private, self.name))
                if not self._manifest.exists():
                    self._write_manifest()
            except OSError as error:
                raise SupervisorError(self.reword(f"Cannot use {self.name} for the run: {error}.")) from None
            yield lock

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
        with files.write_atomically(path, self.private / _PARTIAL, keep_as) as file:
            file.write(data)
