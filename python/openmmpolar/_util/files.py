"""Writes files so that a crash or a full disk never leaves one half written."""

import errno
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO


def sync(path: Path) -> None:
    """Waits until a file, or a directory's list of names, is on disk."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    except OSError as error:
        # Some network file systems cannot sync a directory. They make a rename durable by themselves or not at all.
        if not (error.errno in (errno.EINVAL, errno.ENOTSUP, errno.ENOSYS) and path.is_dir()):
            raise
    finally:
        os.close(descriptor)


@contextmanager
def write_atomically(path: Path, partial: Path | None = None, keep_as: Path | None = None) -> Iterator[BinaryIO]:
    """Gives a new file, which replaces the path once the block has ended and all of the file is on disk.

    After an error the path is as it was. The new file is written as `partial`, which by default lies beside the path
    and is named after this process. The path's last content is kept as `keep_as`, if that is given.
    """
    partial = partial or path.with_name(f"{path.name}.{os.getpid()}.partial")
    try:
        with partial.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if keep_as is not None and path.exists():
            path.replace(keep_as)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
    sync(path.parent)
