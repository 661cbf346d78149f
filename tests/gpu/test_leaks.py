"""Rounds of "move random atoms to random places, minimize, make a new Context" end normally and leak nothing.

POLAR_LEAK_ROUNDS sets their number.
"""

import ctypes
import gc
import os
import resource
from pathlib import Path

import numpy as np
import openmm
import pytest

import openmmpolar
from support import amoeba
from support.cases import Run

ROUNDS = int(os.environ.get("POLAR_LEAK_ROUNDS", "12"))
#: OpenMM and the drivers keep a little for each Context, such as its worker thread. Bytes for each round.
ALLOWED_GROWTH = 100_000


def resident_bytes():
    gc.collect()
    return int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize()


def allocated_bytes():
    """Fields 4 and 7 of glibc's mallinfo2 are the bytes in use: in mapped blocks, and in all arenas."""
    gc.collect()
    query = ctypes.CDLL(None).mallinfo2
    query.restype = type("Usage", (ctypes.Structure,), {"_fields_": [("fields", ctypes.c_size_t * 10)]})
    fields = query().fields
    return fields[4] + fields[7]


@pytest.fixture(params=["resident", "allocated"])
def host_bytes(request, mixed_target):
    """The threads that compile for CUDA take dozens of rounds to fill their arenas of malloc, with about 8 MB.

    So the resident size, which also shows a driver's own pages, is watched on one core, where those threads are absent.
    """
    cores = os.sched_getaffinity(0)
    if mixed_target.platform != "CUDA" and request.param == "allocated":
        pytest.skip("the resident size covers it")
    if mixed_target.platform == "CUDA" and request.param == "resident":
        os.sched_setaffinity(0, {sorted(cores)[os.getpid() % len(cores)]})
    yield resident_bytes if request.param == "resident" else allocated_bytes
    os.sched_setaffinity(0, cores)


@pytest.mark.minimizes
def test_rounds_of_scattering_and_minimizing(mixed_target, host_bytes):
    case = amoeba.water()
    system, rng = case.accelerated(1e-5), np.random.default_rng(0)
    host, device = [], []
    for _ in range(ROUNDS):
        positions = case.positions.copy()
        positions[rng.choice(len(positions), 3, replace=False)] = rng.uniform(size=(3, 3)) @ case.box
        run = Run(system, positions, mixed_target)
        openmm.LocalEnergyMinimizer.minimize(run.context, maxIterations=5)
        with openmmpolar.MinimizationScope() as scope:  # five iterations may stop at a clash
            assert abs(run.energy()) < scope.RejectedEnergy / 2
        device.append(openmmpolar.getDeviceReport(run.context).pluginMemory)
        del run
        host.append(host_bytes())
    half = ROUNDS // 2
    growth = np.median(np.diff(host[half:]))
    assert growth < ALLOWED_GROWTH
    assert max(device) <= 1.5 * device[0]


@pytest.mark.gpu_only
def test_rounds_of_steps_with_middle_steps(mixed_target, host_bytes):
    """Each round has a new Context, and each update makes the integrator build its surrogate anew."""
    case = amoeba.heavy_water()
    openmmpolar.accelerate(case.system, valence=True)
    host = []
    for _ in range(ROUNDS):
        run = Run(case.system, case.positions, mixed_target, openmmpolar.PolarLangevinIntegrator(300, 1, 0.008))
        device = []
        for _ in range(4):
            run.update().integrator.step(3)
            device.append(openmmpolar.getDeviceReport(run.context).pluginMemory)
        assert device[-1] <= 1.05 * device[0]
        del run
        host.append(host_bytes())
    assert np.median(np.diff(host[ROUNDS // 2 :])) < ALLOWED_GROWTH
