"""The NVIDIA driver and the run-time compiler, NVRTC, that OpenMM's CUDA platform has loaded.

Nothing here initializes the driver, which would take time and would forbid a later fork.
"""

import contextlib
import ctypes
import os
from pathlib import Path

#: NVRTC is reached through this library, so that it is OpenMM's, whichever others the process has.
_PLATFORM_LIBRARY = "libOpenMMCUDA.so"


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
