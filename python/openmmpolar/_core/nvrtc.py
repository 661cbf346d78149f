"""The NVIDIA driver and the run-time compiler, NVRTC, that OpenMM's CUDA platform has loaded.

Nothing here initializes CUDA, which would take time and would forbid a later fork.
"""

import contextlib
import ctypes
import os
from pathlib import Path

#: NVRTC is reached through this library, so that it is OpenMM's, whichever others the process has.
_PLATFORM_LIBRARY = "libOpenMMCUDA.so"
_MANAGEMENT_LIBRARY = "libnvidia-ml.so.1"


def driver_version() -> tuple[int, int] | None:
    """The newest CUDA that the driver supports, or None without a driver."""
    driver, version = _loaded_library("libcuda.so.1"), ctypes.c_int()
    if driver is None or driver.cuDriverGetVersion(ctypes.byref(version)) != 0:
        return None
    return version.value // 1000, version.value % 1000 // 10


def compiler_version() -> tuple[int, int] | None:
    """NVRTC's version, or None without a CUDA platform."""
    platform, major, minor = _loaded_library(_PLATFORM_LIBRARY), ctypes.c_int(), ctypes.c_int()
    if platform is None or not hasattr(platform, "nvrtcVersion"):
        return None
    platform.nvrtcVersion(ctypes.byref(major), ctypes.byref(minor))
    return major.value, minor.value


def compute_capabilities() -> list[tuple[int, int]]:
    """Each GPU's compute capability, from the driver's management library. Without that, the list is empty."""
    try:
        nvml = ctypes.CDLL(_MANAGEMENT_LIBRARY)
    except OSError:
        return []
    if nvml.nvmlInit_v2() != 0:
        return []
    count, device, major, minor = ctypes.c_uint(), ctypes.c_void_p(), ctypes.c_int(), ctypes.c_int()
    nvml.nvmlDeviceGetCount_v2(ctypes.byref(count))
    capabilities = [
        (major.value, minor.value)
        for index in range(count.value)
        if nvml.nvmlDeviceGetHandleByIndex_v2(index, ctypes.byref(device)) == 0
        and nvml.nvmlDeviceGetCudaComputeCapability(device, ctypes.byref(major), ctypes.byref(minor)) == 0
    ]
    nvml.nvmlShutdown()
    return capabilities


def load_builtins() -> None:
    """Load the library that NVRTC needs to compile. That of the 13.0 wheel does not look for it beside itself."""
    version = compiler_version()
    if version is None:
        return
    name = "libnvrtc-builtins.so.{}.{}".format(*version)
    # If this fails NVRTC searches by itself, and its error names the library.
    with contextlib.suppress(OSError):
        mapped = os.fsdecode(Path("/proc/self/maps").read_bytes()).splitlines()
        for compiler in {Path(line.split(maxsplit=5)[-1]) for line in mapped if "/libnvrtc.so" in line}:
            if compiler.with_name(name).exists():
                ctypes.CDLL(str(compiler.with_name(name)))


def _loaded_library(name: str) -> ctypes.CDLL | None:
    try:
        return ctypes.CDLL(name, mode=os.RTLD_NOLOAD)
    except OSError:
        return None
