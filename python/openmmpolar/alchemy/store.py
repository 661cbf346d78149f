"""The directory of a calculation. docs/guide/free-energy.md describes its format."""

from __future__ import annotations

import contextlib
import json
import os
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from .._util.files import write_atomically
from .._util.frames import Frame
from ..supervisor import SupervisorError, locking
from .sampling import Arrays
from .schedules import State

VERSION = 1
SETTINGS, PLAN, REMARKS = "settings.json", "plan.json", "remarks.json"
_STRETCHES = "[0-9]*-[0-9]*.npz"
_DIGESTS = {"systems": "other atoms, parameters or forces", "pose": "other positions"}
_ANEW = "Repeat its settings, or choose another directory."


def write_text(path: Path, text: str) -> None:
    """The file appears whole or not at all."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with write_atomically(path) as file:
        file.write(text.encode())


def write_json(path: Path, content: Any) -> None:
    """The file appears whole or not at all."""
    write_text(path, json.dumps(content, indent=2) + "\n")


def read_json(path: Path) -> dict[str, Any]:
    """Reads one of the calculation's own files."""
    try:
        return dict(json.loads(path.read_bytes()))
    except FileNotFoundError:
        raise SupervisorError(f"There is no {path}. Give the directory of a calculation that has begun.") from None
    except (ValueError, TypeError) as error:
        raise SupervisorError(f"{path} is damaged ({error}). Restore it, or start anew in another directory.") from None


def read_settings(directory: Path) -> dict[str, Any]:
    """Reads the settings that may not change during a calculation."""
    settings = read_json(directory / SETTINGS)
    if settings.get("version") != VERSION:
        raise SupervisorError(f"{directory} has the format version {settings.get('version')}. Update openmm-polar.")
    return settings


@contextlib.contextmanager
def take(directory: Path, settings: dict[str, Any]) -> Iterator[None]:
    """Locks a directory, which must be new or hold the same calculation."""
    settings = json.loads(json.dumps({"version": VERSION, **settings}))
    directory.mkdir(parents=True, exist_ok=True)
    if not (directory / SETTINGS).exists():
        for name in os.listdir(directory):
            if name not in (locking.LOCK_FILE, locking.OWNER_FILE) and not name.startswith((SETTINGS, ".")):
                raise SupervisorError(f"{directory} holds other files, such as {name}. Choose a new directory.")
    with locking.lock(directory, directory):
        # Without a sample there is nothing to keep, and the settings may have been the reason.
        if not any(directory.glob(f"*/*/{_STRETCHES}")):
            for start in directory.glob("*/start.npz"):
                start.unlink()
            write_json(directory / SETTINGS, settings)
        for name, old in read_settings(directory).items():
            if settings.get(name) != old:
                change = _DIGESTS.get(name, f"{name} = {old}")
                raise SupervisorError(f"The calculation in {directory} was begun with {change}. {_ANEW}")
        for partial in directory.glob("**/*.partial"):
            partial.unlink()
        yield


def save_arrays(path: Path, arrays: Arrays) -> None:
    """The file appears whole or not at all."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with write_atomically(path) as file:
        np.savez(file, allow_pickle=False, **arrays)


def load_arrays(path: Path, names: Iterable[str] | None = None) -> Arrays:
    """Reading an array verifies its checksum."""
    try:
        with path.open("rb") as file, np.load(file) as archive:
            return {name: archive[name] for name in (archive if names is None else names)}
    except (EOFError, KeyError, ValueError, zipfile.BadZipFile) as error:
        raise SupervisorError(f"{path} is damaged ({error}). Delete it and those after it in its folder.") from None


class Window:
    """The stretches of one trajectory. Each file is named by its first sample and the one after its last."""

    def __init__(self, folder: Path, state: State) -> None:
        self.folder, self.state = folder, state
        self.paths = sorted(folder.glob(_STRETCHES))
        self.samples = 0
        for path in self.paths:
            if not path.name.startswith(f"{self.samples:08d}-"):
                raise SupervisorError(
                    f"Samples are missing before {path}. Restore them, or delete the files from it on."
                )
            self.samples = int(path.stem.partition("-")[2])

    def append(self, arrays: Arrays, states: Iterable[State]) -> None:
        """Stores the next stretch."""
        end = self.samples + len(arrays["boxes"])
        path = self.folder / f"{self.samples:08d}-{end:08d}.npz"
        save_arrays(path, {**arrays, "states": np.array(list(states)).reshape(-1, 3)})
        self.paths.append(path)
        self.samples = end

    def ending_at(self, samples: int) -> Path | None:
        """The stretch that ends after so many samples."""
        return next((path for path in reversed(self.paths) if path.stem.endswith(f"-{samples:08d}")), None)

    def series(self, name: str) -> Any:
        """One array of all stretches, joined."""
        return np.concatenate([load_arrays(path, [name])[name] for path in self.paths])


def last_frame(path: Path) -> Frame:
    """Where a stretch ended."""
    arrays = load_arrays(path, ("last_positions", "last_velocities", "boxes"))
    return Frame(arrays["last_positions"], arrays["last_velocities"], arrays["boxes"][-1])


def energies_in(path: Path, states: Iterable[State]) -> Any:
    """A stretch's energies with a column for each state, or None if it lacks one."""
    arrays = load_arrays(path, ("states", "energies"))
    columns = {State(*row): column for column, row in enumerate(arrays["states"].tolist())}
    wanted = [columns.get(state, -1) for state in states]
    return None if -1 in wanted else arrays["energies"][:, wanted]
