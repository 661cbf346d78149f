"""The signals that ask a run to write a checkpoint and stop."""

from __future__ import annotations

import contextlib
import signal
import threading
import time
from collections.abc import Callable, Iterator
from types import FrameType

#: Batch schedulers warn of a time limit with one of these, and a terminal that closes sends SIGHUP.
_WARNINGS = (signal.SIGHUP, signal.SIGUSR1, signal.SIGUSR2, signal.SIGXCPU)
_REQUESTS = (signal.SIGTERM, signal.SIGINT)
#: A signal that is repeated within so many seconds is the same request, passed on by a scheduler or a wrapper script.
REPEAT_DELAY = 2.0


@contextlib.contextmanager
def handle(handler: Callable[[int, FrameType | None], None]) -> Iterator[None]:
    """Calls the handler for each of these signals during the block. Only the main thread can have signals.

    A warning is left alone if the program handles or ignores it, as it ignores SIGHUP under nohup.
    """
    with contextlib.ExitStack() as restore:
        if threading.current_thread() is threading.main_thread():
            for number in (*_REQUESTS, *(each for each in _WARNINGS if signal.getsignal(each) is signal.SIG_DFL)):
                before = signal.signal(number, handler)
                restore.callback(signal.signal, number, signal.SIG_DFL if before is None else before)
        yield


@contextlib.contextmanager
def collect() -> Iterator[list[int]]:
    """Gives a list that gets the first signal to arrive, and then each deliberate repetition of SIGTERM or SIGINT."""
    signals: list[int] = []
    first_arrivals: dict[int, float] = {}

    def note(number: int, _: FrameType | None) -> None:
        now = time.monotonic()
        is_repeated = now - first_arrivals.setdefault(number, now) > REPEAT_DELAY
        if not signals or (is_repeated and number in _REQUESTS):
            signals.append(number)

    with handle(note):
        yield signals
