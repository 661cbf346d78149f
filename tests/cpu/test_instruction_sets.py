"""How the instruction set is chosen."""

from pathlib import Path

import openmm
import pytest

import openmmpolar
from support import amoeba
from support.cases import NONBONDED


def create_context():
    system = amoeba.droplet().keeping(NONBONDED).accelerated(1e-5)
    return openmm.Context(system, openmm.VerletIntegrator(0.001), openmm.Platform.getPlatformByName("CPU"))


def test_the_default_is_the_best_that_the_processor_has():
    has_avx2 = {"avx2", "fma"} <= set(Path("/proc/cpuinfo").read_text().split())
    assert openmmpolar.getDeviceReport(create_context()).compilerVersion == ("avx2" if has_avx2 else "baseline")


def test_an_unknown_one_is_refused(monkeypatch):
    monkeypatch.setenv("OPENMM_POLAR_SIMD", "mmx")
    with pytest.raises(
        openmm.OpenMMException, match=r"OPENMM_POLAR_SIMD is 'mmx', but this processor offers .*baseline"
    ):
        create_context()
