"""The plugin's OpenCL programs get the math flags that OpenMM chooses for the vendor."""

import os
import subprocess
import sys

import pytest
from faults import built_directory

SCRIPT = """
import openmm, openmmpolar
system, force = openmm.System(), openmmpolar.BufferedVdwForce()
for particle in range(2):
    system.addParticle(12.0)
    force.addParticle(particle, 0.2, 0.4, 0.0)
system.addForce(force)
context = openmm.Context(system, openmm.VerletIntegrator(0.001), openmm.Platform.getPlatformByName("OpenCL"))
context.setPositions([(0, 0, 0), (0.4, 0, 0)])
print(context.getState(getEnergy=True).getPotentialEnergy()._value)
"""


@pytest.mark.devices_only
def test_intel_gets_no_math_flags(mixed_target):
    if mixed_target.platform != "OpenCL":
        pytest.skip("only OpenCL has vendors")
    environment = os.environ | {"LD_PRELOAD": str(built_directory() / "libIntelDisguise.so")}
    lines = subprocess.check_output([sys.executable, "-c", SCRIPT], env=environment, text=True).splitlines()
    options = {word for line in lines if line.startswith("options:") for word in line.split()[1:]}
    # Only the plugin silences warnings, so its programs were seen.
    assert options == {"-w"}
    assert [float(line) for line in lines if not line.startswith("options:")] == [pytest.approx(-0.4, rel=1e-5)]
