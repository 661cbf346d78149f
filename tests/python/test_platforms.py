"""Choosing a platform and a device."""

import openmm
import pytest

from openmmpolar import platforms
from openmmpolar._core.platforms import probe_devices

POCL, GPU = {"DeviceName": "cpu-haswell-Intel Xeon"}, {"DeviceName": "Radeon"}


class FakePlatform:
    def __init__(self, name, devices, kernels=True):
        self.name, self.devices, self.kernels = name, devices, kernels

    def getName(self):
        return self.name

    def supportsKernels(self, names):
        return self.kernels

    def getPropertyNames(self):
        return ["Precision"] if self.name in platforms.GPU_PLATFORMS else []

    def getDevices(self, filters):
        if self.devices is None:
            raise openmm.OpenMMException("no driver")
        return self.devices


@pytest.mark.parametrize(
    ("name", "opencl", "expected"),
    [
        (None, FakePlatform("OpenCL", [POCL, GPU]), ("OpenCL", {**GPU, "Precision": "mixed"})),
        (None, FakePlatform("OpenCL", [GPU], kernels=False), ("CPU", {})),
        (None, FakePlatform("OpenCL", [POCL]), ("CPU", {})),
        ("CPU", FakePlatform("OpenCL", [GPU]), ("CPU", {})),
        ("OpenCL", FakePlatform("OpenCL", [POCL]), None),
    ],
)
def test_fastest_device_passes_over_what_cannot_be_used(monkeypatch, name, opencl, expected):
    present = [FakePlatform("CPU", [{}]), opencl, FakePlatform("CUDA", None)]
    monkeypatch.setattr(platforms, "all_platforms", lambda: present)
    log = []
    found = platforms.fastest_device(name, log.append)
    assert (found and (found[0].getName(), found[1])) == expected
    assert ("Passing over CUDA: no driver" in log) == (name is None)
    assert any("is a CPU" in line for line in log) == (POCL in opencl.devices)


@pytest.mark.parametrize(("name", "start"), [(None, "No platform can"), ("CUDA", "The platform CUDA cannot")])
def test_the_error_without_a_device_says_what_was_asked_for(monkeypatch, name, start):
    monkeypatch.setattr(platforms, "all_platforms", lambda: [FakePlatform("CUDA", None)])
    with pytest.raises(ValueError, match=rf"^{start} be used\. Passing over CUDA: no driver"):
        platforms.usable_devices(name)


@pytest.mark.skipif(not hasattr(openmm.Platform, "getDevices"), reason="OpenMM 8.4 has no list to compare with")
def test_probing_finds_the_devices_that_openmm_lists(mixed_target):
    platform = openmm.Platform.getPlatformByName(mixed_target.platform)
    assert probe_devices(platform, {}) == [dict(device) for device in platform.getDevices()]
