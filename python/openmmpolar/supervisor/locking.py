"""Keeps a second supervisor out of a run's directory."""

from __future__ import annotations

import errno
import fcntl
import os
import socket
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from .settings import SupervisorError

LOCK_FILE, OWNER_FILE = "lock", "owner"
#: A supervisor waits so many seconds for the lock. The child of a killed supervisor holds it until it has died too.
LOCK_PATIENCE = 3.0
_NO_LOCKS = (errno.ENOSYS, errno.ENOLCK, errno.ENOTSUP)


@contextmanager
def lock(private: Path, name: Path) -> Iterator[int]:
    """Locks the supervisor's subdirectory. The lock lasts while any process holds the descriptor that this gives.

    On a file system without locks, a file that only one process can create takes the lock's place. Nothing can tell
    whether a process on another machine is alive, so only the user may remove one that a killed supervisor has left.
    """
    owner = private / OWNER_FILE
    with (private / LOCK_FILE).open("a") as file:
        if _wait_for_lock(file.fileno(), name) and not owner.exists():
            yield file.fileno()
            return
        try:
            owner.touch(exist_ok=False)
        except FileExistsError:
            raise SupervisorError(
                f"{name} was taken by {owner.read_text().strip() or 'another supervisor'}, on a file system without "
                f"locks. If that process has ended, delete {name / private.name / OWNER_FILE}."
            ) from None
        try:
            owner.write_text(f"process {os.getpid()} on {socket.gethostname()}\n")
            yield file.fileno()
        finally:
            owner.unlink(missing_ok=True)


def _wait_for_lock(descriptor: int, name: Path) -> bool:
    """Returns False if the file system has no locks."""
    deadline = time.monotonic() + LOCK_PATIENCE
    while True:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            return True
        except BlockingIOError:
            if time.monotonic() > deadline:
                raise SupervisorError(
                    f"Another supervisor is running in {name}. Stop it, or choose another directory."
                ) from None
            time.sleep(0.1)
        except OSError as error:
            if error.errno not in _NO_LOCKS:
                raise
            return False
