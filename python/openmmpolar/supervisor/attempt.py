"""Starts one child process, and watches it until it has ended."""

from __future__ import annotations

import contextlib
import multiprocessing
import os
import signal
import time
from collections.abc import Callable
from dataclasses import asdict

from .._util.children import start_child
from .messages import CHILD_VARIABLE, ENDINGS, Kind
from .settings import Settings

#: The supervisor looks at the child every so many seconds.
TICK = 0.05
#: A child gets so many seconds to exit once it has told how it ended. Teardown can hang on a broken device.
EXIT_PATIENCE = 10.0
_BOOTSTRAP = "from openmmpolar.supervisor.child import main; main(sys.argv[2])"


class Attempt:
    """One child process."""

    def __init__(
        self, settings: Settings, restarts: int, lock: int, log: Callable[[str], None], directory: int, has_saved: bool
    ) -> None:
        """The child inherits the descriptors of the lock and of the directory. Run explains has_saved."""
        #: This tells whether the child wrote a checkpoint.
        self.progressed = False
        self._settings = settings
        self._log = log
        self._ending: tuple[Kind, str] | None = None
        self._patience = settings.setupTimeout
        self._pipe, writer = multiprocessing.Pipe(duplex=False)
        with writer:
            request = {"settings": asdict(settings), "restarts": restarts, "parent": os.getpid()}
            request |= {"pipe": writer.fileno(), "lock": lock, "directory": directory, "has_saved": has_saved}
            # The order of a set of strings decides how some force fields number their atom types.
            environment = {"PYTHONHASHSEED": "0", **os.environ, CHILD_VARIABLE: "1"}
            self._process = start_child(_BOOTSTRAP, request, (writer.fileno(), lock, directory), environment)

    def watch(self, signals: list[int]) -> tuple[Kind, str]:
        """Returns how the child ended. The first entry to appear in signals stops it, and a second one kills it."""
        try:
            self._log(f"Started process {self._process.pid}.")
            self._follow(signals)
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(self._process.pid, signal.SIGKILL)
            status = self._process.wait()
            while self._receive(0):
                pass
            self._pipe.close()
        if self._ending:
            return self._ending
        if status < 0:
            return Kind.LOST, f"it died of signal {-status} ({signal.strsignal(-status)})"
        return Kind.ERROR, f"The process exited with status {status} before the run had finished."

    def _follow(self, signals: list[int]) -> None:
        silence = 0.0
        stopping = False
        while self._process.poll() is None and len(signals) < 2:
            if signals and not stopping:
                stopping = True
                self._process.terminate()
            # This counts ticks and not the clock, so that the time for which the whole job is suspended is no hang.
            silence = 0.0 if self._receive(TICK) else silence + TICK
            if silence > self._patience:
                self._ending = self._ending or (Kind.LOST, f"it hung, with no sign of life for {self._patience:g} s")
                return

    def _receive(self, timeout: float) -> bool:
        """Handles the next message, and returns whether there was one."""
        try:
            if not self._pipe.poll(timeout):
                return False
            kind, text = self._pipe.recv()
        except (EOFError, OSError):
            time.sleep(timeout)
            return False
        if kind in ENDINGS:
            self._ending = (kind, text)
            self._patience = EXIT_PATIENCE
        elif kind is Kind.SETTING_UP:
            self._patience = self._settings.setupTimeout
        elif kind is Kind.STEPPING:
            self._patience = self._settings.hangTimeout
        else:
            self.progressed |= kind is Kind.SAVED
            self._log(text)
        return True
