"""The child process: ties its life to the supervisor's, runs the simulation, and tells how that ended."""

from __future__ import annotations

import ctypes
import json
import os
import re
import signal
import sys
import traceback
from multiprocessing.connection import Connection

import openmm

import openmmpolar

from .messages import Kind
from .settings import Settings, SupervisorError
from .simulation import Run

_PR_SET_PDEATHSIG = 1
#: The plugin's own words, CUDA's error names, and OpenCL's as in "clEnqueueReadBuffer (-5)".
_DEVICE_ERROR = re.compile(r"device fault|device is lost|CUDA_ERROR_|\bCL_[A-Z_]{4,}|\bcl[A-Z]\w+ \(-\d+\)")


def main(request_text: str) -> None:
    """Carries out the request that attempt.Attempt makes."""
    request = json.loads(request_text)
    _die_with(request["parent"])
    for descriptor in (request["pipe"], request["lock"]):
        os.set_inheritable(descriptor, False)
    pipe = Connection(request["pipe"], readable=False)
    run = Run(Settings(**request["settings"]), request["restarts"], lambda kind, text: pipe.send((kind, text)))
    try:
        ending = (Kind.FINISHED, "") if run.run() else (Kind.LOST, "it was told to stop, and wrote a checkpoint")
    except BaseException as error:  # the script's sys.exit() too
        if is_device_fault(error, run.simulation and run.simulation.context):
            ending = (Kind.LOST, f"device fault: {error}")
        else:
            ending = (Kind.ERROR, str(error) if isinstance(error, SupervisorError) else traceback.format_exc().strip())
    pipe.send(ending)
    sys.stdout.flush()  # teardown may yet hang or abort


def _die_with(parent: int) -> None:
    """Has the kernel kill this process when the supervisor dies, even in the middle of a call into the driver."""
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, ctypes.c_ulong(signal.SIGKILL))
    if os.getppid() != parent:
        sys.exit(1)


def is_device_fault(error: BaseException, context: openmm.Context | None) -> bool:
    """Whether the device is to blame, rather than the physics or the script."""
    if context is not None and not openmmpolar.probeDevice(context):
        return True
    cause: BaseException | None = error
    while cause is not None:
        if isinstance(cause, openmm.OpenMMException) and _DEVICE_ERROR.search(str(cause)):
            return True
        cause = cause.__cause__
    return False
