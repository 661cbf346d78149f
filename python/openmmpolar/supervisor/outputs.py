"""Notes how far an output file had got at a checkpoint, and takes it back there."""

from __future__ import annotations

import hashlib
import io
import os
from pathlib import Path
from typing import Any, TypedDict

from .._util.files import sync
from .settings import SupervisorError

#: So many bytes at the start of a DCD file hold the counts of frames and steps. All other output is only appended to.
DCD_COUNTS_SIZE = 48
DCD_MAGIC = b"T\0\0\0CORD"
#: So many bytes before the mark tell the file from another one.
DIGEST_SIZE = 4096


class Mark(TypedDict):
    """A file at the moment of a checkpoint."""

    size: int
    #: Later frames overwrite these bytes at the start of the file. They are in hexadecimal.
    header: str
    digest: str


class OutputFile(io.BufferedRandom):
    """An existing file, open at its end. It refuses any change that roll_back() could not undo.

    It is not in the system's append mode, which would put the counts of a DCD file's header at the end of the file.
    """

    mode = "ab"

    def __init__(self, path: Path) -> None:
        super().__init__(io.FileIO(str(path), "r+"))
        self._is_dcd = self.read(len(DCD_MAGIC)) == DCD_MAGIC
        self._end = self.seek(0, os.SEEK_END)

    def write(self, data: Any, /) -> int:
        """Appends, or renews the counts in the header of a DCD file."""
        view, start = memoryview(data), self.tell()
        starts_dcd = isinstance(data, bytes) and data.startswith(DCD_MAGIC)
        if start < self._end and not (self._is_dcd and start + view.nbytes <= DCD_COUNTS_SIZE):
            self._refuse_change()
        if starts_dcd and self._is_dcd and start > 0:
            raise SupervisorError(f"{self.name} has a DCD header already. Give DCDFile append=file.tell() > 0.")
        self._is_dcd |= starts_dcd and start == 0
        self._end = max(self._end, start + view.nbytes)
        return super().write(data)

    def truncate(self, size: int | None = None, /) -> int:
        """Refuses to shorten the file."""
        if (self.tell() if size is None else size) < self._end:
            self._refuse_change()
        return super().truncate(size)

    def _refuse_change(self) -> None:
        raise SupervisorError(
            f"The script changes what it has written to {self.name}, which a restart could not undo. Only append to a "
            "file from stage.open()."
        )


def mark(path: Path) -> Mark:
    """Makes sure that the file is on disk, and describes it."""
    sync(path)
    size = path.stat().st_size
    with path.open("rb") as file:
        start = file.read(DCD_COUNTS_SIZE)
    header = start if start.startswith(DCD_MAGIC) else b""
    return Mark(size=size, header=header.hex(), digest=_digest(path, len(header), size))


def matches(path: Path, old: Mark) -> bool:
    """Whether the file still holds all that it held then."""
    if not path.is_file():
        return old["size"] == 0
    return path.stat().st_size >= old["size"] and _digest(path, len(old["header"]) // 2, old["size"]) == old["digest"]


def roll_back(path: Path, old: Mark | None) -> None:
    """Drops all that was written since. A file without a mark did not exist then."""
    if old is None or old["size"] == 0:
        path.unlink(missing_ok=True)
        return
    with path.open("r+b") as file:
        file.truncate(old["size"])
        file.write(bytes.fromhex(old["header"]))


def _digest(path: Path, header_size: int, size: int) -> str:
    start = max(header_size, size - DIGEST_SIZE)
    with path.open("rb") as file:
        file.seek(start)
        return hashlib.sha256(file.read(size - start)).hexdigest()
