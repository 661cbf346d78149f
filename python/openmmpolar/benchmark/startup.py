"""Times the way from a structure's file to the end of the first step, as a script takes it in a new process."""

from __future__ import annotations

import json
import os
import pickle
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

import openmm
from openmm import app

import openmmpolar

from . import systems
from .cases import BenchmarkError, Case
from .runner import create_result

#: Compiled kernels are kept where these variables say: by OpenMM, by NVIDIA's driver and by PoCL.
_CACHE_VARIABLES = ("OPENMM_CACHE_DIR", "CUDA_CACHE_PATH", "POCL_CACHE_DIR")


def run_cases(cases: Sequence[Case], jobs: int) -> list[dict[str, Any]]:
    """Times the starts of the cases and of their baselines, so many at once."""
    wanted = [{"plugin": case} if case.plugin_only else {"stock": case.baseline, "plugin": case} for case in cases]
    unique = {(engine, case.name): case for engines in wanted for engine, case in engines.items()}
    with ThreadPoolExecutor(jobs) as threads:
        futures = {key: threads.submit(_start_anew, key[0], case) for key, case in unique.items()}
    return [
        _gather(engines["plugin"], {engine: futures[engine, case.name] for engine, case in engines.items()})
        for engines in wanted
    ]


def _gather(case: Case, futures: dict[str, Future[list[dict[str, Any]]]]) -> dict[str, Any]:
    result = {**create_result(case), "startup": {}}
    for engine, future in futures.items():
        try:
            result["startup"][engine] = future.result()
        except BenchmarkError as error:
            result["errors"].append(f"{engine}, in its start: {error}")
    return result


def _start_anew(engine: str, case: Case) -> list[dict[str, Any]]:
    """The first process finds the kernel caches empty. For a warm start, a second finds what the first has left."""
    print(f"Starting {case.name}: {engine}", file=sys.stderr, flush=True)
    command = [sys.executable, "-c", f"import {__name__} as startup; startup.serve()"]
    starts = []
    with tempfile.TemporaryDirectory() as kernels:
        environment = {**os.environ, **dict.fromkeys(_CACHE_VARIABLES, kernels)}
        for state in ("cold", "warm") if case.startup == "warm" else ("cold",):
            child = subprocess.run(command, input=pickle.dumps((engine, case)), capture_output=True, env=environment)
            if child.returncode != 0:
                lines = child.stderr.decode(errors="replace").strip().splitlines()
                raise BenchmarkError(lines[-1] if lines else f"the process ended with status {child.returncode}")
            # A driver may have printed warnings before.
            starts.append({"kernel_cache": state, **json.loads(child.stdout.splitlines()[-1])})
    return starts


def serve() -> None:
    """Runs in the new process: reads an engine and a case from standard input, and prints their start as JSON."""
    print(json.dumps(time_start(*pickle.load(sys.stdin.buffer))))


def time_start(engine: str, case: Case) -> dict[str, Any]:
    """The number of atoms, and the seconds of each phase."""
    seconds: dict[str, float] = {}
    begin = time.perf_counter()

    def end(phase: str) -> None:
        seconds[phase] = time.perf_counter() - begin - sum(seconds.values())

    topology, positions = systems.load_structure(case, whole=True)
    end("structure")
    force_field = systems.load_force_field(case)
    end("force_field")
    system = _create_system(engine, case, force_field, topology)
    end("create_system")
    integrator = systems.create_integrator(case)
    context = systems.create_context(system, integrator, case)
    end("context")
    context.setPositions(positions)
    integrator.step(1)
    context.getState(positions=True)
    end("first_step")
    return {"atoms": len(positions), "seconds": {**seconds, "total": sum(seconds.values())}}


def _create_system(engine: str, case: Case, force_field: app.ForceField, topology: app.Topology) -> openmm.System:
    arguments = systems.arguments_for(force_field, topology, case)
    if case.integrator == "polar":
        system = openmmpolar.createSystem(force_field, topology, hydrogenMass=case.hydrogen_mass, **arguments)
    else:
        system = force_field.createSystem(topology, **arguments)
        systems.group_forces(system)
        if engine == "plugin":
            openmmpolar.accelerate(system)
    systems.add_barostat(system, case)
    return system
