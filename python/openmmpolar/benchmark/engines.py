"""Runs one case with OpenMM's own forces or with the plugin's. Each method is a phase of the benchmark."""

from __future__ import annotations

import dataclasses
import math
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import openmm

import openmmpolar

from .._util.arrays import Array
from .._util.frames import Frame
from . import accuracy, fixed_charge, masses, observables, systems
from .cache import Cache
from .cases import STOCK_TIMESTEP, Case
from .tiling import Tiles, tile_frame, tile_system

MINIMIZER_ITERATIONS = 100
MAX_PROFILED_STEPS = 50
#: On the CPU platform, OpenMM's own forces take one step for this many of the plugin's.
STOCK_CPU_THINNING = 10


def summarize(samples: Sequence[float]) -> dict[str, float]:
    """The median, and as the spread the distance between the quartiles."""
    low, median, high = np.percentile(samples, [25, 50, 75])
    return {"median": float(median), "spread": float(high - low)}


class Engine:
    """The timing that all engines share. A subclass creates the Context."""

    context: openmm.Context
    force: Any

    def __init__(self, case: Case, cache_directory: Path) -> None:
        self.case = case
        self.cache = Cache(cache_directory, case)

    def build(self) -> None:
        """Makes sure that the cache has the System."""
        self.cache.build_system()

    def _load_system(self, case: Case, tiles: Tiles) -> tuple[openmm.System, Array]:
        system, positions = self.cache.load_system()
        self._velocity_factors = masses.repartition(system, case.hydrogen_mass)
        tile_system(system, tiles)
        systems.configure(system, case)
        return system, positions

    def _advance(self, steps: int) -> float:
        """Takes steps, waits until the device has done them, and returns the seconds that took."""
        start = time.perf_counter()
        self._step(steps)
        self.context.getState(positions=True)
        return time.perf_counter() - start

    def _step(self, steps: int) -> None:
        self.context.getIntegrator().step(steps)

    def _time_blocks(self) -> dict[str, Any]:
        blocks = [1000 * self._advance(self.case.steps) / self.case.steps for _ in range(self.case.blocks)]
        step = summarize(blocks)
        pme = self._pme_parameters()
        return {
            "ms_per_step": step,
            "blocks": blocks,
            "ns_per_day": self.case.timestep / 1000 * 86400 / step["median"],
            "pme_grid": pme and list(pme[1:]),
        }

    def _pme_parameters(self) -> accuracy.PmeParameters | None:
        if not self.force.usesPeriodicBoundaryConditions():
            return None
        return tuple(self.force.getPMEParametersInContext(self.context))


class StockEngine(Engine):
    """OpenMM's own forces."""

    def __init__(self, case: Case, cache_directory: Path) -> None:
        case = case.baseline
        if case.platform == "CPU":
            warmup, steps = (math.ceil(count / STOCK_CPU_THINNING) for count in (case.warmup, case.steps))
            case = dataclasses.replace(case, warmup=warmup, steps=steps)
        super().__init__(case, cache_directory)

    def prepare(self) -> None:
        """Creates the Context."""
        system, _ = self._load_system(self.case, systems.tiles_of(self.case))
        self.force = systems.stock_multipoles(system)
        self.context = systems.create_context(system, systems.create_integrator(), self.case)

    def warm_up(self, frame: Frame) -> None:
        """Starts from the plugin's equilibrated frame."""
        frame.apply(self.context)
        self._advance(self.case.warmup)

    def measure(self) -> dict[str, Any]:
        """Times the steps. Nothing else may use the device meanwhile."""
        self._advance(math.ceil(self.case.warmup / 10))
        return self._time_blocks()

    def force_error(self, frame: Frame, exact: Array) -> float:
        """The error of the slow forces on the frame on which the plugin's was measured."""
        frame.apply(self.context)
        return accuracy.relative_error(accuracy.slow_forces(self.context), exact)


class FixedChargeEngine(Engine):
    """Amber's force field, in each of its variants."""

    def __init__(self, case: Case, cache_directory: Path) -> None:
        super().__init__(case.baseline, cache_directory)

    def prepare(self, frame: Frame) -> None:
        """Creates the Contexts, and warms them up from the plugin's equilibrated frame."""
        self._contexts = {variant: fixed_charge.create_context(self.case, variant) for variant in fixed_charge.VARIANTS}
        for context in self._contexts.values():
            self.context = context
            frame.apply(self.context)
            self.context.applyConstraints(1e-5)
            self._advance(self.case.warmup)

    def measure(self) -> dict[str, Any]:
        """Times the steps. Nothing else may use the device meanwhile."""
        timings = {}
        for variant, context in self._contexts.items():
            self.context = context
            timings[variant] = self._time_blocks()
        return timings

    def _pme_parameters(self) -> accuracy.PmeParameters | None:
        force = next(f for f in self.context.getSystem().getForces() if isinstance(f, openmm.NonbondedForce))
        return tuple(force.getPMEParametersInContext(self.context))


class PluginEngine(Engine):
    """The plugin's forces."""

    def prepare(self) -> Frame:
        """Creates the Context, warms it up, and returns the equilibrated frame, as it is for stock's masses."""
        tiles = systems.tiles_of(self.case)
        differs = math.prod(tiles) > 1 or self.case != self._equilibration_case()
        frame = tile_frame(self.cache.load_frame() or self._equilibrate(), tiles)
        if differs or not hasattr(self, "context"):
            self._create_context(self.case, tiles)
        masses.scale_velocities(frame, self._velocity_factors).apply(self.context)
        self._advance(self.case.warmup)
        return frame

    def fill_cache(self) -> None:
        """Does the work of prepare() that can be kept."""
        if self.case.equilibrate > 0 and self.cache.load_frame() is None:
            self._equilibrate()

    def _create_context(self, case: Case, tiles: Tiles) -> Array:
        self.system, positions = self._load_system(case, tiles)
        self.force = openmmpolar.accelerate(self.system, valence=case.integrator == "polar")
        self.integrator = systems.create_integrator(case)
        self._observe = observables.create_observer(case.observe, self.system)
        if case.integrator == "mts":
            self._let_integrator_keep_forces()
        self.context = systems.create_context(self.system, self.integrator, case)
        return positions

    def _let_integrator_keep_forces(self) -> None:
        """After a step of a CustomIntegrator, getState() would solve anew from another guess.

        While keepForces is 0, this launches nothing.
        """
        self.integrator.addGlobalVariable("keepForces", 0)
        self.integrator.addPerDofVariable("usedForces", 0)
        self.integrator.beginIfBlock("keepForces > 0")
        self.integrator.addComputePerDof("usedForces", f"f{systems.SLOW_GROUP}")
        self.integrator.endBlock()

    def _step(self, steps: int) -> None:
        if self._observe is None:
            super()._step(steps)
            return
        for _ in range(steps):
            self.integrator.step(1)
            self._observed = self._observe(self.context)

    def _equilibration_case(self) -> Case:
        """One cached frame serves every step size and mass, so it is made with stock's."""
        return dataclasses.replace(self.case, timestep=STOCK_TIMESTEP, hydrogen_mass=None)

    def _equilibrate(self) -> Frame:
        positions = self._create_context(self._equilibration_case(), (1, 1, 1))
        self.context.setPositions(positions)
        if self.case.equilibrate > 0:
            iterations = min(MINIMIZER_ITERATIONS, self.case.equilibrate)
            openmm.LocalEnergyMinimizer.minimize(self.context, maxIterations=iterations)
        self.context.setVelocitiesToTemperature(systems.TEMPERATURE, 1)
        self.integrator.step(self.case.equilibrate)
        frame = Frame.of(self.context, wrap=True)
        self.cache.store_frame(frame)
        return frame

    def measure(self) -> dict[str, Any]:
        """Times the steps. Nothing else may use the device meanwhile."""
        self._advance(math.ceil(self.case.warmup / 10))
        before = self.force.getSolverStatistics(self.context)
        result = self._time_blocks()
        after = self.force.getSolverStatistics(self.context)
        solves = after.totalSolves - before.totalSolves
        result["passes_per_solve"] = (after.totalIterations - before.totalIterations) / max(solves, 1)
        result["solves_per_step"] = solves / (self.case.steps * self.case.blocks)
        result["device_memory_bytes"] = openmmpolar.getDeviceReport(self.context).pluginMemory
        if self.case.integrator == "polar":
            result["substeps"] = list(self.integrator.getSubsteps())
        if self._observe is not None:
            result["observed"] = np.ravel(self._observed).tolist()
        if self.case.observe == "energies":
            result["energies"] = observables.compare_energies(self.context, self.case.steps)
        return result

    def describe(self) -> dict[str, Any]:
        """The size of the System, and the device."""
        report = openmmpolar.getDeviceReport(self.context)
        device = {"name": report.deviceName, "driver": report.driverVersion, "compiler": report.compilerVersion}
        return {"atoms": self.system.getNumParticles(), "device": device}

    def sample_forces(self) -> Frame:
        """Goes on for a step, keeps the slow forces that it ended with, and returns their frame."""
        if self.case.integrator == "polar":
            # The step ends with a solve at its final time, which a query repeats from the same guess.
            self._advance(1)
            self._used_forces = accuracy.slow_forces(self.context)
        else:
            self.integrator.setGlobalVariableByName("keepForces", 1)
            self._advance(1)
            self.integrator.setGlobalVariableByName("keepForces", 0)
            self._used_forces = np.array(self.integrator.getPerDofVariableByName("usedForces"))
        self._frame = Frame.of(self.context)
        return self._frame

    def profile(self) -> dict[str, Any]:
        """Times each kernel, in blocks of their own because profiling slows the step."""
        if self.case.platform == "Reference":
            return {}
        steps = min(self.case.steps, MAX_PROFILED_STEPS)
        blocks = [self._profile_block(steps) for _ in range(self.case.blocks)]
        kernels = {name: kernel for block in blocks for name, kernel in block.items()}
        result = {}
        for name, kernel in kernels.items():
            times = [block[name]["microseconds"] / steps if name in block else 0.0 for block in blocks]
            launches = sum(block[name]["launches"] for block in blocks if name in block)
            result[name] = {
                "us_per_step": summarize(times),
                "launches_per_step": launches / (steps * len(blocks)),
                "registers": kernel["registers"] if kernel["registers"] >= 0 else None,
                "spilled_bytes": kernel["spilledBytes"] if kernel["spilledBytes"] >= 0 else None,
            }
        return result

    def _profile_block(self, steps: int) -> dict[str, dict[str, Any]]:
        openmmpolar.setKernelProfiling(self.context, True)
        self._advance(steps)
        report = openmmpolar.getDeviceReport(self.context)
        openmmpolar.setKernelProfiling(self.context, False)
        fields = ("microseconds", "launches", "registers", "spilledBytes")
        return {kernel.name: {field: getattr(kernel, field) for field in fields} for kernel in report.kernels}

    def release(self) -> None:
        """Destroys the timed Context, so that the last two phases may change its System."""
        self._pme = self._pme_parameters()
        if self._pme is not None and isinstance(self.force, openmmpolar.PenetrationForce):
            self.force.setDPMEParameters(*self.force.getDPMEParametersInContext(self.context))
        del self.context, self.integrator, self.force, self._observe

    def drift(self) -> dict[str, float]:
        """The drift of the energy, starting from the sampled frame."""
        return accuracy.measure_drift(self.system, self._frame, self.case)

    def force_error(self) -> tuple[float, Array]:
        """The error of the sampled forces, and the exact ones. This comes last."""
        exact = accuracy.tight_forces(self.system, self._frame, self._pme, self.case)
        return accuracy.relative_error(self._used_forces, exact), exact
