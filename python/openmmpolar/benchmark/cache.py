"""Keeps built Systems and equilibrated frames in a directory, which can be carried to another machine."""

from __future__ import annotations

import hashlib
from pathlib import Path
from typing import Any

import numpy as np
import openmm

from .._util.arrays import Array
from .._util.files import write_atomically
from .._util.frames import Frame
from .cases import TILE_ATOMS, BenchmarkError, Case
from .systems import build_system

#: This number is part of every file's key. Raise it when the layout of the files or the settings of the benchmark
#: change.
CACHE_VERSION = 1


class Cache:
    """The files of one case. Several processes may use the directory at once."""

    def __init__(self, directory: Path, case: Case) -> None:
        self._case = case
        stem = "water" if case.pdb is None else Path(case.structure).stem
        stem += "-" + _key(case)
        ensemble = "npt" if case.barostat else "nvt"
        self._system_file = directory / f"{stem}.system.npz"
        self._frame_file = directory / f"{stem}.{case.polarization}-{ensemble}.npz"

    def build_system(self) -> None:
        """Builds and stores the System, unless it is there."""
        if not self._system_file.exists():
            system, positions = build_system(self._case)
            xml = np.frombuffer(openmm.XmlSerializer.serialize(system).encode(), dtype=np.uint8)
            _store(self._system_file, xml=xml, positions=positions)

    def load_system(self) -> tuple[openmm.System, Array]:
        """What systems.build_system() gives."""
        self.build_system()
        xml, positions = _load(self._system_file, "xml", "positions")
        return openmm.XmlSerializer.deserialize(xml.tobytes().decode()), positions

    def load_frame(self) -> Frame | None:
        """A frame that was equilibrated at least as long as the case asks, if there is one."""
        if not self._frame_file.exists():
            return None
        steps, *arrays = _load(self._frame_file, "steps", "positions", "velocities", "box")
        return Frame(*arrays) if steps >= self._case.equilibrate else None

    def store_frame(self, frame: Frame) -> None:
        """Stores the equilibrated frame, before any tiling."""
        _store(self._frame_file, steps=self._case.equilibrate, **vars(frame))


def _key(case: Case) -> str:
    """A digest of all that goes into the System. It depends on the content of files, not on where they are."""
    parts: list[object] = [CACHE_VERSION, openmm.version.short_version, case.nocutoff]
    parts.append(min(case.atoms, TILE_ATOMS) if case.pdb is None else case.pdb.read_bytes())
    parts += [Path(name).read_bytes() if Path(name).is_file() else name for name in case.forcefield]
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:12]


def _store(path: Path, **arrays: Any) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with write_atomically(path) as file:
        np.savez_compressed(file, **arrays)


def _load(path: Path, *names: str) -> list[Any]:
    try:
        with path.open("rb") as file, np.load(file) as archive:
            return [archive[name] for name in names]
    # NumPy, zipfile and zlib each have errors of their own.
    except Exception as error:
        raise BenchmarkError(f"the cached file {path} is damaged ({error}); delete it, and it is made anew") from error
