"""Takes cases through the phases of the benchmark.

Each engine lives in a process of its own. Creating a Context costs seconds on the host, so all do that at once, as
they do the checks at the end. In between they are timed one by one, while the others sleep.
"""

from __future__ import annotations

import multiprocessing
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import asdict
from pathlib import Path
from typing import Any

from .cases import Case
from .engines import Engine, FixedChargeEngine, PluginEngine, StockEngine

#: This maps the name of a baseline case to stock's timing of it, which all cases of a run share.
Baselines = dict[str, dict[str, Any]]

# In a worker process, this list holds its one engine.
_engines: list[Engine] = []


def _start_engine(kind: type[Engine], case: Case, cache: Path) -> None:
    _engines.append(kind(case, cache))


def _call_engine(method: str, *arguments: Any) -> Any:
    return getattr(_engines[0], method)(*arguments)


class Worker:
    """An engine in another process. After its first failure it does nothing more."""

    def __init__(self, kind: type[Engine], case: Case, cache: Path, errors: list[str]) -> None:
        self.pool = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _start_engine, (kind, case, cache))
        self.failed = False
        self._label = {PluginEngine: "plugin", StockEngine: "stock", FixedChargeEngine: "fixed charges"}[kind]
        self._errors = errors

    def call(self, method: str, *arguments: Any) -> Any:
        """The result of the engine's method, or None once it has failed."""
        if self.failed:
            return None
        try:
            return self.pool.submit(_call_engine, method, *arguments).result()
        # Whatever went wrong, the other cases' results are worth having.
        except Exception as error:
            self.failed = True
            self._errors.append(f"{self._label}, in {method}: {type(error).__name__}: {error}")
            return None


def create_result(case: Case) -> dict[str, Any]:
    """The result of a case of which nothing has been measured yet."""
    return {"name": case.name, "settings": {**asdict(case), "pdb": case.pdb and case.pdb.name}, "errors": []}


class CaseRun:
    """One case on its way through the phases. What has been measured so far is in result."""

    def __init__(self, case: Case, cache: Path, cleanup: ExitStack, times_stock: bool = False) -> None:
        self.case = case
        self.times_stock = times_stock
        self.result = create_result(case)
        self.plugin = Worker(PluginEngine, case, cache, self.result["errors"])
        self.stock = Worker(StockEngine, case, cache, self.result["errors"])
        self.fixed = Worker(FixedChargeEngine, case, cache, self.result["errors"])
        for worker in (self.plugin, self.stock, self.fixed):
            cleanup.enter_context(worker.pool)

    def _ask_stock(self, method: str, *arguments: Any) -> Any:
        return self.stock.call(method, *arguments) if self.times_stock and not self.plugin.failed else None

    def fill_cache(self) -> None:
        """Builds and equilibrates, for later runs."""
        self.plugin.call("build")
        self.plugin.call("fill_cache")

    def prepare(self) -> None:
        """Gets both Contexts ready to be timed."""
        self.plugin.call("build")
        with ThreadPoolExecutor(1) as background:
            background.submit(self._ask_stock, "prepare")
            frame = self.plugin.call("prepare")
        self._ask_stock("warm_up", frame)
        if self.case.fixed_charge and not self.plugin.failed:
            self.fixed.call("prepare", frame)
        self.result.update(self.plugin.call("describe") or {})

    def measure(self, baselines: Baselines) -> None:
        """Times both, and the plugin's kernels."""
        plugin = self.result["plugin"] = self.plugin.call("measure")
        if self.case.fixed_charge and plugin:
            self.result["fixed_charge"] = self.fixed.call("measure")
        if timing := self._ask_stock("measure"):
            baselines[self.case.baseline.name] = timing
        stock = self.result["stock"] = None if self.case.plugin_only else baselines.get(self.case.baseline.name)
        if plugin and stock:
            self.result["speedup"] = plugin["ns_per_day"] / stock["ns_per_day"]
        self._frame = self.plugin.call("sample_forces")
        self.result["kernels"] = self.plugin.call("profile") or {}

    def check(self) -> None:
        """Measures drift and force errors."""
        self.plugin.call("release")
        if self.case.drift > 0:
            self.result["drift"] = self.plugin.call("drift")
        if checked := self.plugin.call("force_error"):
            self.result["plugin"]["force_error"], exact = checked
            if self.times_stock and self.result["stock"]:
                self.result["stock"]["force_error"] = self.stock.call("force_error", self._frame, exact)


def _together(phase: Callable[[CaseRun], None], runs: Sequence[CaseRun]) -> None:
    with ThreadPoolExecutor(len(runs)) as threads:
        list(threads.map(phase, runs))


def _progress(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def fill_cache(cases: Sequence[Case], cache: Path) -> list[dict[str, Any]]:
    """Builds and equilibrates the cases at once. The results hold only names and errors."""
    with ExitStack() as cleanup:
        runs = [CaseRun(case, cache, cleanup) for case in cases]
        _together(CaseRun.fill_cache, runs)
    return [run.result for run in runs]


def run_cases(
    cases: Sequence[Case], cache: Path, baselines: Baselines, on_timed: Callable[[list[dict[str, Any]]], None]
) -> list[dict[str, Any]]:
    """Measures cases that the device can hold together. on_timed gets the results before the checks begin.

    The first case that needs a missing baseline times stock, and adds it.
    """
    first = {case.baseline.name: case for case in reversed(cases) if not case.plugin_only}
    timing_stock = [case for name, case in first.items() if name not in baselines]
    with ExitStack() as cleanup:
        runs = [CaseRun(case, cache, cleanup, case in timing_stock) for case in cases]
        results = [run.result for run in runs]
        _progress("Preparing " + "; ".join(case.name for case in cases))
        _together(CaseRun.prepare, runs)
        for run in runs:
            _progress(f"Timing {run.case.name}")
            run.measure(baselines)
        on_timed(results)
        _progress("Checking accuracy")
        _together(CaseRun.check, runs)
    return results
