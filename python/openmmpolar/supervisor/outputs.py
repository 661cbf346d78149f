"""Notes how far an output file had got at a checkpoint, and takes it back there."""

from __future__ import annotations

import hashlib
from pathlib import Path
from typing import TypedDict

from .._util.files import sync

#: The start of a DCD file, which holds the counts of frames and steps. All else in any output is only appended to.
DCD_COUNTS_SIZE = 48
#: So many bytes before the mark tell the file from another one.
DIGEST_SIZE = 4096


class Mark(TypedDict):
    """A file at the moment of a checkpoint."""

    size: int
    #: In hexadecimal, the bytes at the start that later frames overwrite.
    header: str
    digest: str


def mark(path: Path) -> Mark:
    """Makes sure that the file is on disk, and describes it."""
    sync(path)
    size = path.stat().st_size
    with path.open("rb") as file:
        header = file.read(DCD_COUNTS_SIZE if path.suffix == ".dcd" else 0)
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
