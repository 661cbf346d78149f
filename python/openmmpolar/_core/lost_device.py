"""Explains the errors that OpenMM's own code raises once a device has failed.

After a sticky fault every call to the device fails, mostly with a message about some array or kernel that had nothing
to do with it.
"""

import functools
from collections.abc import Callable
from typing import Any

import openmm

from . import _openmmpolar, teardown


def install() -> None:
    """Hook into Context.getState and each Integrator's step. Contexts without the plugin's forces are not affected."""
    openmm.Context.getState = _explained(openmm.Context.getState, lambda context: context)
    for member in vars(openmm.openmm).values():
        if isinstance(member, type) and issubclass(member, openmm.Integrator) and "step" in vars(member):
            member.step = _explained(member.step, teardown.find_context)  # type: ignore[attr-defined]


def _explained(method: Callable[..., Any], find_context: Callable[[Any], openmm.Context | None]) -> Callable[..., Any]:
    @functools.wraps(method)
    def explaining(self: Any, *args: Any, **keywords: Any) -> Any:
        try:
            return method(self, *args, **keywords)
        except openmm.OpenMMException as error:
            context = find_context(self)
            if str(error).startswith("openmm-polar") or context is None or _openmmpolar.probeDevice(context):
                raise
            try:
                _openmmpolar.getDeviceReport(context)  # raises, with the device, the step and the first error
            except openmm.OpenMMException as explanation:
                raise explanation from error
            raise

    return explaining
