"""The keyword arguments of both calculations."""

from __future__ import annotations

import contextlib
import dataclasses
import inspect
import sys
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import Executor
from typing import Any

from .._core import arguments
from ..tinker import Model
from . import analysis
from .protocol import Protocol

_MAX_WINDOWS_PER_WORKER = 32


def _print(text: str) -> None:
    with contextlib.suppress(OSError):  # A closed terminal must not end the calculation.
        print(text, file=sys.stderr, flush=True)


@dataclasses.dataclass(frozen=True, kw_only=True)
class Options:
    """The keyword arguments that Protocol.read does not take."""

    lambdas: Iterable[Any] | None = None
    annihilate: bool | None = None
    solvate: bool | None = None
    padding: Any = None
    ionicStrength: Any = 0.0
    systemArguments: Mapping[str, Any] | None = None
    platform: str | None = None
    workers: int | None = None
    executor: Executor | None = None
    windowsPerWorker: int | None = None
    analyze: bool = True
    log: Callable[[str], None] = _print


def read_options(model: Model, legs: tuple[str, ...], given: Mapping[str, Any]) -> tuple[Protocol, Options]:
    """Checks what can be checked before anything is built."""
    if not isinstance(model, Model):
        raise TypeError(f"model must be what tinker.load() returns, not {type(model).__name__}.")
    of_protocol = list(inspect.signature(Protocol.read).parameters)[1:]
    known = [*of_protocol, *(field.name for field in dataclasses.fields(Options))]
    for name in given:
        if name not in known:
            raise TypeError(f"There is no option {name!r}. The options are {', '.join(known)}.")
    options = Options(**{name: value for name, value in given.items() if name not in of_protocol})
    if options.workers is not None and (options.executor or arguments.to_int(options.workers, "workers", "1") < 1):
        raise ValueError(
            f"workers is {options.workers}. Give 1 or more, and no executor, which has workers of its own."
        )
    together = options.windowsPerWorker
    if together is not None and not 1 <= arguments.to_int(together, "windowsPerWorker", "1") <= _MAX_WINDOWS_PER_WORKER:
        raise ValueError(f"windowsPerWorker is {together}. Give 1 to {_MAX_WINDOWS_PER_WORKER}.")
    if options.analyze:
        analysis.require_libraries()
    return Protocol.read(legs, **{name: given[name] for name in of_protocol if name in given}), options
