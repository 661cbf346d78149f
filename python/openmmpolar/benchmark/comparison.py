"""Finds what became slower between two reports."""

from __future__ import annotations

import json
import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .cases import BenchmarkError
from .report import FORMAT, FORMAT_VERSION

#: A slowdown counts if it reaches this fraction of the old time after the spread has been taken off.
THRESHOLD = 0.05


@dataclass(frozen=True)
class Timing:
    """The median and spread of a step or a kernel."""

    median: float
    spread: float

    def __post_init__(self) -> None:
        for value in (self.median, self.spread):
            if isinstance(value, bool) or not isinstance(value, (int, float)) or not 0 <= value < math.inf:
                raise ValueError(f"{value!r} is not a time")

    def is_slower_than(self, old: Timing) -> bool:
        """Whether the loss, less the larger of the two spreads, reaches the threshold."""
        loss = self.median - old.median - max(self.spread, old.spread)
        return loss > 0 and loss >= THRESHOLD * old.median


@dataclass(frozen=True)
class CaseTimings:
    """The part of a case's result that is compared."""

    #: This is None if the case failed before the plugin was timed.
    step: Timing | None
    kernels: dict[str, Timing]
    #: The device and the versions may explain a difference.
    setting: dict[str, Any]


def timings_of(report: dict[str, Any]) -> dict[str, CaseTimings]:
    """The timings of each case of a report, by name."""

    def timing(entry: dict[str, Any]) -> Timing:
        return Timing(entry["median"], entry["spread"])

    return {
        case["name"]: CaseTimings(
            timing(case["plugin"]["ms_per_step"]) if case.get("plugin") else None,
            {name: timing(kernel["us_per_step"]) for name, kernel in case.get("kernels", {}).items()},
            {**report["versions"], **case.get("device", {})},
        )
        for case in report["cases"]
    }


def read_timings(path: Path) -> dict[str, CaseTimings]:
    """Reads and checks a file that --json wrote."""
    try:
        report = json.loads(path.read_bytes())
        if report["format"] != FORMAT:
            raise ValueError(f"its format is {report['format']!r}")
        if report["version"] > FORMAT_VERSION:
            raise BenchmarkError(f"{path} has format version {report['version']}; update openmm-polar to read it")
        return timings_of(report)
    except OSError as error:
        raise BenchmarkError(f"cannot read {path}: {error.strerror}") from None
    except (AttributeError, KeyError, RecursionError, TypeError, ValueError) as error:
        reason = f"{error} is missing" if isinstance(error, KeyError) else error
        raise BenchmarkError(f"{path} is not a report that --json wrote: {reason}") from None


def require_common_case(old: dict[str, CaseTimings], names: list[str]) -> None:
    """Refuses a comparison that would compare nothing."""
    timed = [name for name, case in old.items() if case.step is not None]
    if not set(timed) & set(names):
        raise BenchmarkError(f"there is no case in common to compare; the old report has: {'; '.join(timed) or 'none'}")


def compare(old: dict[str, CaseTimings], new: dict[str, CaseTimings]) -> tuple[list[str], list[str]]:
    """Returns a line for each regression, and notes on what else differs."""
    require_common_case(old, list(new))
    regressions = []
    notes = [f"{name}: only in the old report" for name in old if name not in new]
    for name, now in new.items():
        before = old.get(name)
        if before is None or before.step is None:
            notes.append(f"{name}: not timed in the old report")
            continue
        if now.step is None:
            regressions.append(f"{name}: failed")
            continue
        if now.step.is_slower_than(before.step):
            regressions.append(f"{name}: {_change(before.step, now.step, 'ms')}")
        for kernel, timing in now.kernels.items():
            if kernel in before.kernels and timing.is_slower_than(before.kernels[kernel]):
                regressions.append(f"{name}, kernel {kernel}: {_change(before.kernels[kernel], timing, 'us')}")
        changed = [key for key, value in now.setting.items() if before.setting.get(key, value) != value]
        notes += [f"{name}: {key} was {before.setting[key]}, is {now.setting[key]}" for key in changed]
    return regressions, notes


def _change(old: Timing, new: Timing, unit: str) -> str:
    percent = f" (+{100 * (new.median / old.median - 1):.0f}%)" if old.median > 0 else ""
    return f"{old.median:.4g} -> {new.median:.4g} {unit} a step{percent}"
